#include "order/unless.h"

#include <sys/param.h>

typedef struct {
    Order *order;
    const OrderGraph *graph;
    bool compares_delays;
    OrderUnless unless;
} Search;

const char *order_condition_word(OrderConditionKind kind) {
#define X(id, word) word,
    static const char *const words[] = {ORDER_CONDITIONS(X)};
#undef X
    return words[kind];
}

/* What recurs between the same lines is named once. */
static void add(Search *search, OrderCondition new) {
    OrderUnless *unless = &search->unless;
    for (const OrderCondition *old = unless->conditions; old < unless->conditions + unless->count;
         old++) {
        bool same = order_graph_are_alike(search->graph, old->first, new.first) &&
                    order_graph_are_alike(search->graph, old->second, new.second);
        bool mirrored = order_graph_are_alike(search->graph, old->first, new.second) &&
                        order_graph_are_alike(search->graph, old->second, new.first);
        if (old->kind == new.kind && (same || mirrored)) {
            return;
        }
    }
    unless->has_more |= unless->count == ORDER_MAX_CONDITIONS;
    if (!unless->has_more) {
        unless->conditions[unless->count++] = new;
    }
}

/* Whether a node is a macrotask that the program asked for, if only through a package, or one that
 * led to the program's code. The host's housekeeping is neither. */
static bool is_programs(const Search *search, uint32_t index) {
    const OrderGraph *graph = search->graph;
    const OrderNode *node = &graph->nodes[index];
    const TimelineTask *task = timeline_task(graph->timeline, node->task);
    if (node->root != index || order_graph_is_past(graph, index)) {
        return false;
    }
    bool is_work = order_is_timer(node) || order_is_request(node) || node->kind == KIND_IMMEDIATE;
    if (!task->internal || (task->site.file != 0 && (is_work || index < graph->run_count) &&
                            node->kind != KIND_CLOSE)) {
        return true;
    }
    for (uint32_t i = index; i < graph->run_count && graph->nodes[i].root == index; i++) {
        if (graph->nodes[i].flags & (NODE_USER | NODE_WRITES)) {
            return true;
        }
    }
    return false;
}

static void check_pair(Search *search, uint32_t first, uint32_t second) {
    const OrderGraph *graph = search->graph;
    const OrderNode *a = &graph->nodes[first];
    const OrderNode *b = &graph->nodes[second];
    /* After a throw, the next macrotask may start before the drain. */
    uint32_t last = (a->flags & NODE_THREW) ? order_graph_drain_end(graph, first) : first;
    if (!order_guaranteed(search->order, order_start(search->order, last),
                          order_start(search->order, second))) {
        add(search, (OrderCondition){UNLESS_RACE, first, second, {0}});
    }
    search->compares_delays |= order_is_timer(a) && order_is_timer(b) && b->made_at < a->left_at &&
                               MAX(a->made_at, b->made_at) >= graph->clock.event;
}

/* Each macrotask that was still to come when `root` ran, or that had been called off by then. One
 * that a later macrotask of the program's asked for can be no earlier than that one. */
static void check_waiting(Search *search, uint32_t root) {
    const OrderGraph *graph = search->graph;
    for (uint32_t i = root + 1; i < graph->count && !search->unless.has_more; i++) {
        if (!is_programs(search, i)) {
            continue;
        }
        uint32_t asker = graph->nodes[graph->nodes[i].maker].root;
        while (asker > root && !is_programs(search, asker)) {
            asker = graph->nodes[graph->nodes[asker].maker].root;
        }
        uint32_t ahead = root;
        if ((graph->nodes[i].flags & NODE_CANCELLED) &&
            graph->nodes[i].left_at < graph->nodes[root].left_at &&
            graph->nodes[i].left_at > graph->nodes[0].left_at) {
            ahead =
                graph->nodes[timeline_first_run_from(graph->timeline, graph->nodes[i].left_at) - 1]
                    .root;
        }
        if (asker < ahead) {
            check_pair(search, ahead, i);
        }
    }
}

/* Each macrotask up to that of `a`, against the next. */
static void check_line(Search *search, uint32_t a) {
    const OrderGraph *graph = search->graph;
    uint32_t next = TIMELINE_NEVER;
    for (uint32_t i = a + 1; i-- > 0 && !search->unless.has_more;) {
        TraceKind kind = graph->nodes[i].kind;
        bool counts = is_programs(search, i);
        if (counts && next != TIMELINE_NEVER) {
            check_pair(search, i, next);
        }
        if ((counts && (kind == KIND_NET || kind == KIND_CHILD)) || kind == KIND_MODULE) {
            add(search, (OrderCondition){UNLESS_INPUT, i, i, {0}});
        }
        next = counts ? i : next;
    }
}

static bool only_looks(const OrderGraph *graph, uint32_t request) {
    static const char *const lookers[] = {"stat",     "readFile", "readdir", "readlink",
                                          "realpath", "access",   "exists",  "opendir"};
    for (size_t i = 0; i < sizeof lookers / sizeof *lookers; i++) {
        if (order_graph_api_has(graph, request, lookers[i])) {
            return true;
        }
    }
    return false;
}

/* A request takes effect on another thread, at any moment from its making to its callback. The
 * code that runs meanwhile, if only the rest of what made it, may see that or not. */
static void check_effects(Search *search, OrderMoment a) {
    const OrderGraph *graph = search->graph;
    for (uint32_t i = graph->count; i-- > 0 && !search->unless.has_more;) {
        if (graph->nodes[i].kind == KIND_FS && graph->nodes[i].made_at < a.event &&
            is_programs(search, i) && !only_looks(graph, i)) {
            add(search,
                (OrderCondition){UNLESS_EFFECT, i, i,
                                 timeline_task(graph->timeline, graph->nodes[i].task)->site});
        }
    }
}

static void check_reading(Search *search, OrderConditionKind kind, OrderReading reading,
                          OrderMoment a) {
    if (reading.run != TIMELINE_NEVER && reading.event <= a.event) {
        add(search, (OrderCondition){kind, reading.run, reading.run, reading.site});
    }
}

OrderUnless order_unless(Order *order, OrderMoment a) {
    const OrderGraph *graph = order_graph(order);
    Search search = {.order = order, .graph = graph};
    check_reading(&search, UNLESS_RANDOM, graph->random, a);
    check_waiting(&search, graph->nodes[a.node].root);
    check_line(&search, a.node);
    if (search.compares_delays) {
        check_reading(&search, UNLESS_CLOCK, graph->clock, a);
    }
    check_effects(&search, a);
    return search.unless;
}
