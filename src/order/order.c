/* The search for a proof that one node precedes another.
 *
 * It walks back from the later node through the causes that it cannot run without, and succeeds on
 * reaching the earlier node, or a node that some rule puts after it. */
#include "order/proof.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Steps of work: enough to walk the whole trace many times over, and about a second's worth
     * for a small one that is tangled. */
    ALLOWANCE_BASE = 20 * 1000 * 1000,
    ALLOWANCE_PER_NODE = 32,
    /* Nested proofs. Each takes a few hundred bytes of stack. */
    MAX_DEPTH = 400,
    /* Causes in hand at once. Dropping one past this only loses a proof. */
    MAX_FRONTIER = 16,
};

typedef struct {
    uint32_t node;
    bool past_drain; /* on the way here was a root that is later than the earlier node's */
} Lead;

/* Sorted by node, so that paths which meet are followed once. */
typedef struct {
    Lead leads[MAX_FRONTIER];
    size_t count;
    uint32_t floor;
} Frontier;

static void frontier_add(Frontier *frontier, uint32_t node, bool past_drain) {
    if (node == TIMELINE_NEVER || node < frontier->floor) {
        return;
    }
    size_t at = 0;
    while (at < frontier->count && frontier->leads[at].node < node) {
        at++;
    }
    Lead *slot = &frontier->leads[at];
    if (at < frontier->count && slot->node == node) {
        slot->past_drain |= past_drain;
    } else if (frontier->count < MAX_FRONTIER) {
        memmove(slot + 1, slot, (frontier->count++ - at) * sizeof *slot);
        *slot = (Lead){node, past_drain};
    }
}

static uint32_t first_run_like(const Order *order, uint32_t run) {
    if (run == TIMELINE_NEVER) {
        return run;
    }
    return timeline_task(order->graph.timeline, order->graph.nodes[run].task)->first_run;
}

/* Where only the task that subscribed is known, it may have done so in any of its runs. */
static uint32_t sure_subscriber(const Order *order, const OrderNode *job) {
    const Timeline *timeline = order->graph.timeline;
    TraceSubscription id = timeline_task(timeline, job->task)->subscription;
    bool exact = id != 0 && !timeline_subscription(timeline, id)->inferred;
    return exact ? job->subscriber : first_run_like(order, job->subscriber);
}

static uint32_t sure_cause_of_root(const Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *node = &graph->nodes[index];
    uint32_t creator = timeline_task(graph->timeline, node->task)->parent_run;
    if (node->kind == KIND_HOOK || order_graph_api_has(graph, index, "refresh")) {
        return TIMELINE_NEVER;
    }
    bool steady = (node->kind == KIND_INTERVAL && !(node->flags & NODE_MOVABLE)) ||
                  order_graph_is_stream(graph, index);
    if (steady || (creator >= index && first_run_like(order, index) >= index)) {
        return node->maker;
    }
    return creator < index ? creator : graph->nodes[first_run_like(order, index)].maker;
}

uint32_t order_sure_cause(Order *order, uint32_t node, uint32_t floor) {
    const OrderNode *info = &order->graph.nodes[node];
    if (info->maker < floor) {
        return TIMELINE_NEVER;
    }
    if (info->root == node) {
        return sure_cause_of_root(order, node);
    }
    return order_drain_follows_maker(order, node) ? info->maker : sure_subscriber(order, info);
}

/* The cause that takes no proof, such as the await before this one; or TIMELINE_NEVER. */
static uint32_t plain_cause(const Order *order, uint32_t index) {
    const OrderNode *node = &order->graph.nodes[index];
    uint32_t cause = node->maker;
    if (node->root == index) {
        cause = sure_cause_of_root(order, index);
    } else if (order_is_reaction(node) || node->kind == KIND_HOOK) {
        cause = sure_subscriber(order, node);
    }
    return cause < index ? cause : TIMELINE_NEVER;
}

/* Gives each node a range of places, which holds the ranges of its effects. */
static void number_plain_causes(Order *order) {
    OrderMemo *memos = order->memos;
    uint32_t taken = 0; /* by the nodes that have no cause */
    for (uint32_t i = order->graph.count; i-- > 0;) {
        uint32_t cause = plain_cause(order, i);
        uint32_t *total = cause != TIMELINE_NEVER ? &memos[cause].span : &taken;
        memos[i].place = *total;
        *total += ++memos[i].span;
    }
    for (uint32_t i = 0; i < order->graph.count; i++) {
        uint32_t cause = plain_cause(order, i);
        memos[i].place += cause != TIMELINE_NEVER ? memos[cause].place + 1 : 0;
    }
}

static bool is_known_ahead(const Order *order, uint32_t a, uint32_t b) {
    uint32_t known = order->memos[a].ahead_of;
    return order_is_plain_cause(order, a, b) ||
           (known != 0 && order_is_plain_cause(order, known, b));
}

static bool is_known_not_ahead(const Order *order, uint32_t a, uint32_t b) {
    uint32_t known = order->memos[a].not_ahead_of;
    return known != 0 && order_is_plain_cause(order, b, known) &&
           !order_is_plain_cause(order, a, b);
}

static OrderCached *cache_slot(Order *order, uint32_t a, uint32_t b) {
    return &order->cache[(a * 40503U + b) % ORDER_CACHE_SLOTS];
}

static const OrderCached *cache_find(Order *order, uint32_t a, uint32_t b) {
    const OrderCached *slot = cache_slot(order, a, b);
    return slot->pair.first == a && slot->pair.second == b ? slot : NULL;
}

/* Whether `a` is sure to come before what led the search to `lead`, without going further back. */
static bool lead_proves(Order *order, uint32_t a, Lead lead) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t root = nodes[a].root;
    const OrderCached *known = lead.node > a ? cache_find(order, a, lead.node) : NULL;
    if (is_known_ahead(order, a, lead.node) || (known != NULL && known->precedes)) {
        return true;
    }
    if (lead.past_drain && lead.node < a && order_drain_is_tied_to(order, a, lead.node)) {
        return true;
    }
    if (nodes[lead.node].root != lead.node && order_promise_follows(order, a, lead.node)) {
        return true;
    }
    if (nodes[lead.node].root == root) {
        return a != root && lead.node > a && order_drain_precedes(order, a, lead.node);
    }
    return nodes[lead.node].root == lead.node && order_drain_is_anchored(order, a) &&
           order_loop_precedes(order, root, lead.node);
}

static bool search(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    Frontier frontier = {.floor = nodes[a].root};
    frontier_add(&frontier, b, false);
    while (frontier.count > 0 && order_step(order)) {
        Lead lead = frontier.leads[--frontier.count];
        if (lead_proves(order, a, lead)) {
            return true;
        }
        /* What the cause of `a` does not precede, nor does `a`. This keeps two long chains from
         * being compared link against link. */
        uint32_t cause = nodes[nodes[a].root].maker;
        if (cause != TIMELINE_NEVER && is_known_not_ahead(order, cause, lead.node) &&
            (a == nodes[a].root || (order->memos[a].bits & ANCHORED))) {
            continue;
        }
        const OrderNode *node = &nodes[lead.node];
        bool past_drain = lead.past_drain || node->root == lead.node;
        frontier_add(&frontier, order_sure_cause(order, lead.node, frontier.floor), past_drain);
        frontier_add(&frontier, sure_subscriber(order, node), past_drain);
    }
    return false;
}

bool order_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    if (a >= b || a >= order->graph.run_count || b == TIMELINE_NEVER) {
        return false;
    }
    /* The dropped past is many callbacks, any of which might have come later. */
    if (order_graph_is_past(&order->graph, a)) {
        return false;
    }
    if (a == 0 || (order_graph_is_untimed(&order->graph, a) && !(nodes[0].flags & NODE_THREW))) {
        return true;
    }
    if (is_known_ahead(order, a, b)) {
        return true;
    }
    const OrderCached *known = cache_find(order, a, b);
    if (known != NULL || is_known_not_ahead(order, a, b)) {
        return known != NULL && known->precedes;
    }
    if (order->depth == MAX_DEPTH && !order->unwinding) {
        order->unwinding = true;
        order->deferred = (OrderPair){a, b};
    }
    order->depth++;
    bool precedes = search(order, a, b) && !order->unwinding;
    order->depth--;
    if (!order->unwinding) {
        *cache_slot(order, a, b) = (OrderCached){{a, b}, precedes};
        *(precedes ? &order->memos[a].ahead_of : &order->memos[a].not_ahead_of) = b;
    }
    return precedes;
}

bool order_is_sure_to_run(Order *order, uint32_t run) {
    uint32_t missed_by = order->graph.nodes[run].missed_by;
    return missed_by == TIMELINE_NEVER || order_precedes_or_is(order, run, missed_by);
}

bool order_moment_precedes(Order *order, OrderMoment a, OrderMoment b) {
    if (!order_observed(a, b)) {
        return false;
    }
    if (a.node == b.node) {
        return !order_graph_is_past(&order->graph, a.node);
    }
    /* If `a` started later yet came first, it ran in the middle of `b`. */
    return a.node < b.node ? order_precedes(order, a.node, b.node)
                           : order_drain_is_anchored(order, a.node);
}

/* Proves the deferred pair, and whatever that defers in its turn, so that the cache has it. Returns
 * false if nothing was deferred. */
static bool catch_up(Order *order) {
    OrderPair *stack = NULL;
    size_t count = 0;
    size_t capacity = 0;
    while (order->unwinding || count > 0) {
        if (order->unwinding) {
            stack = mem_reserve(stack, &capacity, count + 1, sizeof *stack);
            stack[count++] = order->deferred;
            order->unwinding = false;
        }
        order_precedes(order, stack[count - 1].first, stack[count - 1].second);
        count -= order->unwinding ? 0 : 1;
    }
    free(stack);
    return capacity > 0;
}

bool order_guaranteed(Order *order, OrderMoment a, OrderMoment b) {
    if (order_graph_is_past(&order->graph, a.node)) {
        return false;
    }
    if (order_observed(a, b) && order_is_plain_cause(order, a.node, b.node)) {
        return true;
    }
    bool guaranteed;
    do {
        guaranteed = order_moment_precedes(order, a, b);
    } while (catch_up(order));
    return guaranteed;
}

OrderDoubt order_doubt(Order *order, uint32_t node) {
    OrderDoubt doubt;
    do {
        doubt = order_drain_doubt(order, node);
    } while (catch_up(order));
    return doubt;
}

bool order_exhausted(const Order *order) {
    return order->allowance <= 0;
}

OrderMoment order_start(const Order *order, uint32_t node) {
    bool ran = node < order->graph.run_count;
    return (OrderMoment){node, ran ? order->graph.nodes[node].left_at : TIMELINE_NEVER};
}

OrderMoment order_moment(const Order *order, uint32_t event) {
    uint32_t node = order_graph_node_at(&order->graph, event);
    OrderMoment start = order_start(order, node);
    return event > start.event ? (OrderMoment){node, event} : start;
}

OrderMoment order_making(const Order *order, uint32_t node) {
    return (OrderMoment){order->graph.nodes[node].maker, order->graph.nodes[node].made_at};
}

bool order_observed(OrderMoment a, OrderMoment b) {
    return a.event < b.event;
}

Order *order_new(const Timeline *timeline) {
    Order *order = mem_alloc(1, sizeof *order);
    order_graph_init(&order->graph, timeline);
    order->allowance = ALLOWANCE_BASE + (int64_t)ALLOWANCE_PER_NODE * order->graph.count;
    spool_init(&order->memo_storage);
    order->memos = spool_grow_scratch(&order->memo_storage, order->graph.count * sizeof(OrderMemo));
    number_plain_causes(order);
    order_loop_prepare(order);
    return order;
}

void order_free(Order *order) {
    free(order->timers);
    spool_done(&order->memo_storage);
    order_graph_done(&order->graph);
    free(order);
}

const OrderGraph *order_graph(const Order *order) {
    return &order->graph;
}
