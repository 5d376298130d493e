/* Catches a script that branches on who won a race, which the prover assumes that none does.
 *
 * The usual shape is one function that two racing callbacks both call, and that acts for only one
 * of them: `if (--pending === 0) finish()`, or `if (!settled) { settled = true; … }`. What it did
 * for the one, it might then have done for the other. A debounced timer is much the same, and
 * shared.h and contended.h have two more shapes. */
#pragma once

#include "order/order.h"

typedef enum {
    BRANCH_FUNCTION, /* `run` and `stand_in` both called `function`, which did less for the second
                      */
    BRANCH_TIMER, /* the timer `run` replaced `stand_in`, which was cleared but might have fired */
    BRANCH_VARIABLE,  /* `run` tested `variable`, which `stand_in` sets */
    BRANCH_CONTENDED, /* `run` and `stand_in` both change `variable` */
} OrderBranchKind;

typedef struct {
    OrderBranchKind kind;
    uint32_t run; /* TIMELINE_NEVER if there is no such branch */
    uint32_t stand_in;
    TraceString function;
    TimelineText variable;
} OrderBranch;

/* Whether two runs could come in either order. */
bool order_branch_are_racing(Order *order, uint32_t a, uint32_t b);
/* A branch that could undo the guaranteed order of `a` and `b`. */
OrderBranch order_find_branch(Order *order, OrderMoment a, OrderMoment b);
