/* Catches orders that held only because of how input and output happened to be batched.
 *
 * The prover takes each callback to do what it did in this run. But the host's callback for a
 * socket, a pipe or a port passes on whatever has arrived by then: two lines, or the data and its
 * end. Had the second come later, the listener call for it would have too. Likewise a tick of the
 * host's own, such as the one that ends a stream, is queued only once its input is there. */
#pragma once

#include "order/order.h"

/* The run whose share in `a` could have been put off until after `b`, or TIMELINE_NEVER. */
uint32_t order_arrival_find(const Order *order, OrderMoment a, OrderMoment b);
/* Whether `moment` is output that was only asked for then, and is written by the thread pool. */
bool order_arrival_is_late_write(const Order *order, OrderMoment moment);
