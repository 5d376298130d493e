/* Whether an order that a trace shows would hold however the timing fell.
 *
 * "A is guaranteed before B" means here: in every run in which both happen, and each callback makes
 * the same calls as it did in this one, A comes first. The machine may pause for any time at any
 * point, and I/O may take any time. An order that cannot be proved is not guaranteed. Whether the
 * callbacks are sure to make the same calls is the question of unless.h. */
#pragma once

#include "order/graph.h"

typedef struct Order Order;

/* An event inside a node, or the node's start. */
typedef struct {
    uint32_t node;
    uint32_t event;
} OrderMoment;

/* Why a tick or a microtask might run in another drain than the one it ran in. */
typedef enum {
    DOUBT_NONE,
    DOUBT_RIVAL,      /* `other`, which came later, might settle its promise first */
    DOUBT_SUBSCRIBER, /* `other` might subscribe to the promise only after it has settled */
    DOUBT_INPUT,      /* its promise might still be waiting for `other` */
    DOUBT_IMPORT,     /* it loads a module, which may take any number of turns */
    DOUBT_THROW,      /* an absorbed exception put the drain off */
} OrderDoubtKind;

typedef struct {
    OrderDoubtKind kind;
    uint32_t job;
    uint32_t other;
} OrderDoubt;

/* Reads the whole timeline, which must outlive the result. */
Order *order_new(const Timeline *timeline);
void order_free(Order *order);
const OrderGraph *order_graph(const Order *order);

/* The moment of an event, as order_graph_node_at() has it; and the moment that a node starts. */
OrderMoment order_moment(const Order *order, uint32_t event);
OrderMoment order_start(const Order *order, uint32_t node);
/* The moment at which a node was set or queued. It must have a maker. */
OrderMoment order_making(const Order *order, uint32_t node);
/* Whether `a` came before `b` in this run. What never ran comes after all that did. */
bool order_observed(OrderMoment a, OrderMoment b);

bool order_guaranteed(Order *order, OrderMoment a, OrderMoment b);
/* The first doubt about `node` or its causes within its drain. */
OrderDoubt order_doubt(Order *order, uint32_t node);
/* Whether a timers phase in which `timer` is set might run on into it, as one could before Node 22.
 */
bool order_timers_may_run_on(Order *order, uint32_t timer);

/* All questions share an allowance of work, which bounds the time that any trace can take. Once it
 * is spent, nothing more is proved. */
bool order_exhausted(const Order *order);
