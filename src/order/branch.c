#include "order/branch.h"

#include "order/contended.h"
#include "order/shared.h"
#include "order/source.h"

#include <string.h>

enum {
    /* How far the search goes: in enclosing calls, in events to either side, in other calls of one
     * function, and in causes. Callbacks that race are seldom far apart. */
    MAX_FRAMES = 4,
    WINDOW_EVENTS = 20000,
    MAX_CANDIDATES = 64,
    MAX_GENERATIONS = 16,
};

static const OrderBranch no_branch = {.run = TIMELINE_NEVER, .stand_in = TIMELINE_NEVER};

/* Output, or the scheduling of a task. */
static bool is_effect(const TraceEvent *event) {
    return event->type == TRACE_OUTPUT || event->kind != KIND_NONE;
}

/* Whether the call at event `at` is seen to return with fewer than `wanted` effects. */
static bool has_fewer_effects(const Timeline *timeline, uint32_t at, uint32_t wanted) {
    for (uint32_t depth = 1, count = timeline_count(timeline); wanted > 0 && ++at < count;) {
        TraceEvent event = timeline_event(timeline, at);
        wanted -= is_effect(&event);
        depth += event.type == TRACE_CALL;
        if (event.type == TRACE_SKIP || (event.type == TRACE_RETURN && --depth == 0)) {
            return event.type == TRACE_RETURN;
        }
    }
    return false;
}

bool order_branch_are_racing(Order *order, uint32_t a, uint32_t b) {
    OrderMoment first = order_start(order, a < b ? a : b);
    OrderMoment second = order_start(order, a < b ? b : a);
    return a != b && !order_guaranteed(order, first, second);
}

/* A run that races with `run`, and in which the function called at `call_at` has fewer effects. */
static uint32_t find_stand_in(Order *order, uint32_t run, uint32_t call_at, uint32_t effects) {
    const Timeline *timeline = order_graph(order)->timeline;
    TraceEvent call = timeline_event(timeline, call_at);
    TraceSite site = call.site;
    uint32_t candidates = 0;
    for (uint32_t step = 2; step < 2 * WINDOW_EVENTS && candidates < MAX_CANDIDATES; step++) {
        uint32_t distance = step / 2;
        if (distance > call_at && call_at + distance >= timeline_count(timeline)) {
            break;
        }
        uint32_t at = step % 2 == 0 ? call_at + distance : call_at - distance;
        TraceEvent event =
            at < timeline_count(timeline) ? timeline_event(timeline, at) : (TraceEvent){0};
        if (event.type != TRACE_CALL || event.resumed || event.name != call.name ||
            event.site.file != site.file || event.site.line != site.line ||
            event.site.column != site.column) {
            continue;
        }
        candidates++;
        uint32_t other = order_graph_node_at(order_graph(order), at);
        if (has_fewer_effects(timeline, at, effects) &&
            order_branch_are_racing(order, run, other)) {
            return other;
        }
    }
    return TIMELINE_NEVER;
}

/* A function of the user's; or emit(), since a listener from once() hears only the first. */
static bool may_branch(const Timeline *timeline, const TraceEvent *call) {
    if (call->site.file != 0) {
        return !call->resumed;
    }
    return strcmp(timeline_string(timeline, call->name), "emitter.emit") == 0 &&
           order_source_mentions(timeline, ".once(");
}

/* Tries each of the user's calls that enclose the moment, from the innermost. */
static OrderBranch branch_behind(Order *order, OrderMoment moment) {
    const OrderGraph *graph = order_graph(order);
    uint32_t started_at = order_start(order, moment.node).event;
    if (graph->nodes[moment.node].root == 0 || moment.event <= started_at) {
        return no_branch;
    }
    TraceEvent own = timeline_event(graph->timeline, moment.event);
    uint32_t effects = is_effect(&own);
    uint32_t finished = 0; /* calls that had returned by then */
    uint32_t frames = 0;
    for (uint32_t at = moment.event; effects > 0 && --at > started_at && frames < MAX_FRAMES;) {
        TraceEvent event = timeline_event(graph->timeline, at);
        effects += is_effect(&event);
        finished += event.type == TRACE_RETURN;
        if (event.type == TRACE_CALL && finished > 0) {
            finished--;
        } else if (event.type == TRACE_CALL && may_branch(graph->timeline, &event)) {
            frames++;
            uint32_t stand_in = find_stand_in(order, moment.node, at, effects);
            if (stand_in != TIMELINE_NEVER) {
                return (OrderBranch){
                    .run = moment.node, .stand_in = stand_in, .function = event.name};
            }
        }
    }
    return no_branch;
}

/* If `b` would follow `a` even from the stand-in, the branch does no harm. */
static OrderBranch unless_after(Order *order, OrderBranch branch, OrderMoment a) {
    bool harmless = branch.run != TIMELINE_NEVER &&
                    order_guaranteed(order, a, order_start(order, branch.stand_in));
    return harmless ? no_branch : branch;
}

static OrderBranch find_function(Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    const OrderMoment first = a;
    if (!graph->has_lines) {
        return no_branch;
    }
    for (int generation = 0; generation < MAX_GENERATIONS && a.node != b.node; generation++) {
        OrderMoment *later = a.node > b.node ? &a : &b;
        OrderBranch branch = branch_behind(order, *later);
        branch = later == &b ? unless_after(order, branch, first) : branch;
        if (branch.run != TIMELINE_NEVER) {
            return branch;
        }
        *later = order_making(order, later->node);
    }
    if (a.node != b.node) {
        return no_branch;
    }
    /* Two effects of one branch move together. */
    OrderBranch behind_a = branch_behind(order, a);
    OrderBranch behind_b = branch_behind(order, b);
    if (behind_a.stand_in == behind_b.stand_in) {
        return no_branch;
    }
    return behind_a.run != TIMELINE_NEVER ? behind_a : unless_after(order, behind_b, first);
}

static bool is_same_timer(const OrderGraph *graph, uint32_t a, uint32_t b) {
    const TimelineTask *left = timeline_task(graph->timeline, graph->nodes[a].task);
    const TimelineTask *right = timeline_task(graph->timeline, graph->nodes[b].task);
    return left->kind == KIND_TIMEOUT && right->kind == KIND_TIMEOUT && left != right &&
           !left->internal && left->name == right->name &&
           (left->name != 0 || memcmp(&left->site, &right->site, sizeof left->site) == 0);
}

/* A timer with the same callback that was cleared before `timer` was set, and need not follow `a`.
 */
static OrderBranch find_replaced(Order *order, OrderMoment a, uint32_t timer) {
    const OrderGraph *graph = order_graph(order);
    const OrderNode *node = &graph->nodes[timer];
    for (uint32_t i = graph->run_count; node->kind == KIND_TIMEOUT && i < graph->count; i++) {
        uint32_t cleared_at = graph->nodes[i].left_at;
        if (cleared_at < node->made_at && is_same_timer(graph, i, timer) &&
            !order_guaranteed(order, a, order_start(order, i)) &&
            !order_guaranteed(order, order_moment(order, cleared_at), order_start(order, i))) {
            return (OrderBranch){.kind = BRANCH_TIMER, .run = timer, .stand_in = i};
        }
    }
    return no_branch;
}

OrderBranch order_find_branch(Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    if (order_graph_is_untimed(graph, a.node)) {
        return no_branch;
    }
    uint32_t root = graph->nodes[b.node].root;
    OrderBranch branch = find_function(order, a, b);
    if (branch.run == TIMELINE_NEVER && root != graph->nodes[a.node].root) {
        branch = find_replaced(order, a, root);
    }
    if (branch.run == TIMELINE_NEVER) {
        branch = order_shared_find(order, a, b);
    }
    return branch.run != TIMELINE_NEVER ? branch : order_contended_find(order, a, b);
}
