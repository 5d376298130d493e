/* What could make the callbacks do other than they did, and so undo a proof.
 *
 * Code does the same again when it starts from the same state. So if each macrotask up to A is sure
 * to follow the one before, and no other can get in ahead of A, then every run is this run as far
 * as A, and B is yet to come. Whatever breaks that line is a condition. A trace does not show what
 * the callbacks share, so only running the program again can tell whether a condition matters. */
#pragma once

#include "order/order.h"

// clang-format off
#define ORDER_CONDITIONS(X) \
    X(RACE, "race")     /* `first` ran before `second`, and need not */ \
    X(INPUT, "input")   /* `first` passes on whatever has arrived, or has been loaded, by then */ \
    X(EFFECT, "effect") /* `first` is a file request, which changes things while other code runs */ \
    X(RANDOM, "random") /* `first` drew a random number at `site` */ \
    X(CLOCK, "clock")   /* `first` read the time at `site`, and may have worked out a delay from it */

#define X(id, word) UNLESS_##id,
typedef enum { ORDER_CONDITIONS(X) } OrderConditionKind;
#undef X
// clang-format on

typedef struct {
    OrderConditionKind kind;
    uint32_t first, second; /* nodes; the same but for a race */
    TraceSite site;
} OrderCondition;

enum {
    ORDER_MAX_CONDITIONS = 4
};

/* Those nearest to A. With none, the order needs no proviso. */
typedef struct {
    OrderCondition conditions[ORDER_MAX_CONDITIONS];
    uint32_t count;
    bool has_more;
} OrderUnless;

OrderUnless order_unless(Order *order, OrderMoment a);
const char *order_condition_word(OrderConditionKind kind);
