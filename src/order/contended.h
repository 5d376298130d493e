/* Catches an order that racing callbacks left behind in a variable: a queue that both push to, a
 * chain of promises that both extend, an emitter that both listen to, a signal that both abort.
 * Each callback then makes the same calls whoever wins. Variables are matched by name alone. */
#pragma once

#include "order/branch.h"

/* Such a variable, that the code on the way to `a` and to `b` takes its order from. */
OrderBranch order_contended_find(Order *order, OrderMoment a, OrderMoment b);
