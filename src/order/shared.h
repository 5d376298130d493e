/* Catches a branch on a variable that a racing callback sets: a flag that is polled, or a cache
 * that makes a function answer at once. Variables are matched by name alone. */
#pragma once

#include "order/branch.h"

/* Such a branch on the way to `a` or to `b` from their common cause. */
OrderBranch order_shared_find(Order *order, OrderMoment a, OrderMoment b);
