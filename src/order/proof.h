/* What the parts of the prover share: the search (order.c) and the rules for macrotasks
 * (loop.c), drains (drain.c) and promises (promise.c). They call one another,
 * since each order rests on the order of its causes. */
#pragma once

#include "order/order.h"

enum {
    ORDER_CACHE_SLOTS = 1 << 16
};

typedef struct {
    uint32_t first, second;
} OrderPair;

typedef struct {
    OrderPair pair;
    bool precedes;
} OrderCached;

/* A question about a node takes two bits: whether it has been asked, and the answer. */
enum {
    ASKED_SOONER = 1 << 0,
    NO_SOONER = 1 << 1,
    ASKED_LATER = 1 << 2,
    NO_LATER = 1 << 3,
    ASKED_ANCHORED = 1 << 4,
    ANCHORED = 1 << 5,
    AFTER_SETTLERS = 1 << 6, /* every earlier run that may have settled a promise precedes it */
    LEADS_TO_RIVAL = 1 << 7, /* it, or something that it led to, may have settled one in vain */
};

/* What has been worked out about a node. */
typedef struct {
    uint32_t next_rival;
    uint32_t rival_count;
    uint16_t bits;
} OrderMemo;

typedef struct {
    uint32_t delay_ms;
    uint32_t made_at;
    uint32_t node;
    uint8_t in_line; /* on the first timer of each delay: see are_in_line() */
} OrderTimer;

struct Order {
    OrderGraph graph;
    OrderMemo *memos; /* by node */
    Spool memo_storage;
    OrderTimer *timers; /* by delay, then in the order they were set */
    size_t timer_count;
    uint32_t last_timer_set_in_timers_drain; /* a node; 0 for none */

    int64_t allowance;
    unsigned depth;
    /* Set when a proof nests too deep for the stack. All that is under way then unwinds without
     * remembering anything, and `deferred` is proved first. */
    bool unwinding;
    OrderPair deferred;
    OrderCached cache[ORDER_CACHE_SLOTS];
};

/* Pays for one step. Returns false if the proof must be given up. */
static inline bool order_step(Order *order) {
    return !order->unwinding && --order->allowance > 0;
}

/* Whether node `a` is sure to start before node `b`, and the same for moments. */
bool order_precedes(Order *order, uint32_t a, uint32_t b);
bool order_moment_precedes(Order *order, OrderMoment a, OrderMoment b);
/* The nearest node that `node` cannot run without, or TIMELINE_NEVER. No effort is spent on causes
 * before `floor`. */
uint32_t order_sure_cause(Order *order, uint32_t node, uint32_t floor);

static inline bool order_precedes_or_is(Order *order, uint32_t a, uint32_t b) {
    return a == b || order_precedes(order, a, b);
}

void order_promise_prepare(Order *order);
/* Why a job might be queued sooner than its maker runs, or later. */
OrderDoubt order_promise_doubt_sooner(Order *order, uint32_t index);
OrderDoubt order_promise_doubt_later(Order *order, uint32_t index);
/* Whether `job` waits on a Promise.all, one of whose inputs is sure to come after `a`. */
bool order_promise_joins(Order *order, uint32_t a, uint32_t job);

/* Whether a job is sure to be queued no sooner than its maker runs. */
bool order_drain_follows_maker(Order *order, uint32_t job);
/* Whether a node is sure to run in the drain that it ran in. A root always does. */
bool order_drain_is_anchored(Order *order, uint32_t node);
/* Whether `job` is sure to run in the same drain as `cause`, whichever drain that is. */
bool order_drain_is_tied_to(Order *order, uint32_t job, uint32_t cause);
/* Whether two jobs of one drain, neither a cause of the other, are sure to keep their order. */
bool order_drain_precedes(Order *order, uint32_t a, uint32_t b);
OrderDoubt order_drain_doubt(Order *order, uint32_t node);

void order_loop_prepare(Order *order);
/* Whether a rule of the loop puts the root `a` before the root `b`. */
bool order_loop_precedes(Order *order, uint32_t a, uint32_t b);
