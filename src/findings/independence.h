/* Whether two macrotasks belong to separate pieces of work, whose order is nobody's concern. */
#pragma once

#include "order/graph.h"

/* Both are roots that ran. True if they are in different tests or requests, if different input from
 * the network led to them, or if they are steps of two runs of the same code. */
bool independence_holds(const OrderGraph *graph, uint32_t one, uint32_t other);
