/* Catches a script that branches on who won a race, which the prover assumes that none does.
 *
 * The usual shape is one function that two racing callbacks both call, and that acts for only one
 * of them: `if (--pending === 0) finish()`, or `if (!settled) { settled = true; … }`. What it did
 * for the one, it might then have done for the other. */
#pragma once

#include "timeline/order.h"

typedef struct {
    uint32_t run;      /* in which the function acted; TIMELINE_NEVER if there is no such branch */
    uint32_t stand_in; /* which raced with that run and called the function too, to less effect */
    TraceString function;
} OrderBranch;

/* A branch that could undo the guaranteed order of `a` and `b`. Only a trace of calls shows any. */
OrderBranch order_find_branch(Order *order, OrderMoment a, OrderMoment b);
