/* The rules for ticks and microtasks. Given which jobs a drain has, their order is fixed; so what
 * has to be shown is that a job, and each of its causes, is tied to the run that queued it. */
#include "order/proof.h"

#include "base/mem.h"

#include <stdlib.h>

/* Asks `doubt` once for each job, and keeps the answer. While the question is open its answer is
 * no, so that no proof can rest on itself. */
static bool prove_no_doubt(Order *order, uint32_t job, OrderDoubt (*doubt)(Order *, uint32_t),
                           unsigned asked, unsigned answer) {
    OrderMemo *memo = &order->memos[job];
    if (order_graph_is_past(&order->graph, order->graph.nodes[job].maker)) {
        return false;
    }
    if (order_graph_is_untimed(&order->graph, job)) {
        return true;
    }
    if (!(memo->bits & asked)) {
        memo->bits |= asked;
        bool beyond = doubt(order, job).kind == DOUBT_NONE;
        if (order->unwinding) {
            memo->bits &= ~asked;
        } else if (beyond) {
            memo->bits |= answer;
        }
    }
    return memo->bits & answer;
}

bool order_drain_follows_maker(Order *order, uint32_t job) {
    return prove_no_doubt(order, job, order_promise_doubt_sooner, ASKED_SOONER, NO_SOONER);
}

/* Both ways matter even to the job that is to come first: a rival may resolve its promise with
 * another that is still pending. */
static bool is_tied_to_maker(Order *order, uint32_t job) {
    return order_drain_follows_maker(order, job) &&
           prove_no_doubt(order, job, order_promise_doubt_later, ASKED_LATER, NO_LATER);
}

/* After a throw that a listener absorbs, Node may start the next macrotask before it drains. */
static bool is_drain_put_off(const OrderGraph *graph, uint32_t root) {
    return graph->tick_threw || (graph->nodes[root].flags & NODE_THREW);
}

/* Settles the question for `node` and its causes, the oldest first. Returns the oldest that is not
 * tied to its maker, if that was found on this call. */
static uint32_t anchor_chain(Order *order, uint32_t node, unsigned stop_at) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t *chain = NULL;
    size_t count = 0;
    size_t capacity = 0;
    while (nodes[node].root != node && !(order->memos[node].bits & stop_at)) {
        chain = mem_reserve(chain, &capacity, count + 1, sizeof *chain);
        chain[count++] = node;
        node = nodes[node].maker;
        order->allowance--;
    }
    bool anchored = nodes[node].root == node || (order->memos[node].bits & ANCHORED);
    uint32_t loose = TIMELINE_NEVER;
    while (count > 0 && !order->unwinding) {
        node = chain[--count];
        if (anchored && !is_tied_to_maker(order, node)) {
            anchored = false;
            loose = node;
        }
        if (!order->unwinding) {
            order->memos[node].bits |= ASKED_ANCHORED | (anchored ? ANCHORED : 0);
        }
    }
    free(chain);
    return loose;
}

bool order_drain_is_anchored(Order *order, uint32_t node) {
    uint32_t root = order->graph.nodes[node].root;
    if (root == node) {
        return true;
    }
    if (is_drain_put_off(&order->graph, root)) {
        return false;
    }
    anchor_chain(order, node, ASKED_ANCHORED);
    return order->memos[node].bits & ANCHORED;
}

bool order_drain_is_tied_to(Order *order, uint32_t job, uint32_t cause) {
    const OrderNode *nodes = order->graph.nodes;
    if (cause == nodes[job].root) {
        return order_drain_is_anchored(order, job);
    }
    while (job > cause && order_step(order) && is_tied_to_maker(order, job)) {
        job = nodes[job].maker;
    }
    return job == cause && !order->graph.threw;
}

OrderDoubt order_drain_doubt(Order *order, uint32_t node) {
    uint32_t root = order->graph.nodes[node].root;
    if (root != node && is_drain_put_off(&order->graph, root)) {
        return (OrderDoubt){DOUBT_THROW, node, root};
    }
    uint32_t loose = anchor_chain(order, node, ANCHORED);
    if (loose == TIMELINE_NEVER) {
        return (OrderDoubt){.kind = DOUBT_NONE};
    }
    OrderDoubt doubt = order_promise_doubt_sooner(order, loose);
    return doubt.kind != DOUBT_NONE ? doubt : order_promise_doubt_later(order, loose);
}

/* The reactions to one promise are queued in the order they were subscribed. */
static bool are_subscribed_in_order(Order *order, const OrderNode *a, const OrderNode *b) {
    if (!order_is_reaction(a) || !order_is_reaction(b) || a->subscriber == a->maker ||
        b->subscriber == b->maker) {
        return true;
    }
    if (a->subscriber == TIMELINE_NEVER || b->subscriber == TIMELINE_NEVER) {
        return false;
    }
    return order_precedes_or_is(order, a->subscriber, b->subscriber) ||
           order_precedes(order, b->subscriber, a->subscriber);
}

/* Wherever their common cause runs, the two keep their order if `a` cannot fall behind it and `b`
 * cannot get ahead. */
bool order_drain_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t root = nodes[a].root;
    const OrderNode *last_a = NULL;
    const OrderNode *last_b = NULL;
    while (a != b) {
        if (!order_step(order) || a < root || b < root) {
            return false;
        }
        if (a > b ? !is_tied_to_maker(order, a) : !order_drain_follows_maker(order, b)) {
            return false;
        }
        if (a > b) {
            last_a = &nodes[a];
            a = last_a->maker;
        } else {
            last_b = &nodes[b];
            b = last_b->maker;
        }
    }
    return last_a == NULL || last_b == NULL || are_subscribed_in_order(order, last_a, last_b);
}
