/* The rules for macrotasks: what Node's loop, or a browser's, promises about two of them. */
#include "order/proof.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Places on the ring of phases, counted on from turn to turn. The pending phase counts as
     * poll, since libuv may report the same I/O in either. */
    PLACE_TIMERS,
    PLACE_POLL,
    PLACE_CHECK,
    PLACE_CLOSE,
    PLACES_PER_TURN,
    PLACE_UNKNOWN = -1,
    /* How many timers back the end of a line is looked for. */
    LINE_REACH = 32,
    /* How many macrotasks back the phases are counted. */
    MAX_PHASE_STEPS = 64,
    /* Before this Node (libuv 1.48), a timers phase could run on into timers set during it. */
    FIRST_NODE_WITH_FIXED_TIMERS_PASS = 22,
};

static int compare_timers(const void *left, const void *right) {
    const OrderTimer *a = left;
    const OrderTimer *b = right;
    if (a->delay_ms != b->delay_ms) {
        return a->delay_ms < b->delay_ms ? -1 : 1;
    }
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    return (a->made_at > b->made_at) - (a->made_at < b->made_at);
}

/* The index of the first timer that is not before this delay, line and moment. */
static size_t find_timer(const Order *order, uint32_t delay_ms, uint32_t line, uint32_t made_at) {
    const OrderTimer wanted = {.delay_ms = delay_ms, .line = line, .made_at = made_at};
    size_t from = 0;
    size_t to = order->timer_count;
    while (from < to) {
        size_t middle = from + (to - from) / 2;
        if (compare_timers(&order->timers[middle], &wanted) < 0) {
            from = middle + 1;
        } else {
            to = middle;
        }
    }
    return from;
}

static bool plainly_follows(const Order *order, uint32_t later, uint32_t earlier) {
    const OrderNode *a = &order->graph.nodes[earlier];
    const OrderNode *b = &order->graph.nodes[later];
    if (a->delay_ms != b->delay_ms || ((a->flags | b->flags) & NODE_MOVABLE) ||
        order_graph_is_past(&order->graph, a->maker)) {
        return false;
    }
    if (!((a->flags | b->flags) & NODE_CANCELLED)) {
        return order_is_plain_cause(order, a->maker, b->maker);
    }
    uint32_t left_in = a->left_at < b->made_at && (a->flags & NODE_REF)
                           ? timeline_run_around(order->graph.timeline, a->left_at)
                           : TIMELINE_NEVER;
    return left_in != TIMELINE_NEVER && order_is_plain_cause(order, left_in, b->maker);
}

/* A line is numbered after its first timer. */
static void form_lines(Order *order) {
    OrderTimer *timers = order->timers;
    uint32_t *last_of = mem_alloc(order->timer_count, sizeof *last_of);
    for (uint32_t i = 0; i < order->timer_count; i++) {
        timers[i].line = i;
        for (uint32_t end = i; end-- > 0 && i - end <= LINE_REACH;) {
            if (last_of[timers[end].line] == end &&
                plainly_follows(order, timers[i].node, timers[end].node)) {
                timers[i].line = timers[end].line;
                timers[i].follows_cleared =
                    timers[end].follows_cleared ||
                    (order->graph.nodes[timers[end].node].flags & NODE_CANCELLED);
                break;
            }
        }
        last_of[timers[i].line] = i;
    }
    free(last_of);
}

/* A job that is not tied to its drain might run in a timer's. While that is asked, all might. */
static void find_last_set_in_timers_drain(Order *order) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t last = 0;
    order->last_timer_set_in_timers_drain = TIMELINE_NEVER;
    for (size_t i = order->timer_count; i-- > 0;) {
        const OrderNode *timer = &nodes[order->timers[i].node];
        uint32_t root = nodes[timer->maker].root;
        if (root != timer->maker && (last == 0 || timer->made_at > nodes[last].made_at) &&
            (order_is_timer(&nodes[root]) || order_doubt(order, timer->maker).kind != DOUBT_NONE)) {
            last = order->timers[i].node;
        }
    }
    order->last_timer_set_in_timers_drain = last;
}

void order_loop_prepare(Order *order) {
    const OrderGraph *graph = &order->graph;
    size_t capacity = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        const OrderNode *node = &graph->nodes[i];
        if (!order_is_timer(node) || node->maker == TIMELINE_NEVER) {
            continue;
        }
        order->timers =
            mem_reserve(order->timers, &capacity, order->timer_count + 1, sizeof(OrderTimer));
        order->timers[order->timer_count++] =
            (OrderTimer){.delay_ms = node->delay_ms, .made_at = node->made_at, .node = i};
    }
    if (order->timers != NULL) {
        qsort(order->timers, order->timer_count, sizeof(OrderTimer), compare_timers);
        form_lines(order);
        qsort(order->timers, order->timer_count, sizeof(OrderTimer), compare_timers);
        find_last_set_in_timers_drain(order);
    }
}

static bool is_made_before(Order *order, uint32_t a, uint32_t b) {
    return order_moment_precedes(order, order_making(order, a), order_making(order, b));
}

/* The nearest root before `node` that it cannot run without, or TIMELINE_NEVER. */
static uint32_t root_behind(Order *order, uint32_t node, uint32_t floor) {
    do {
        node = order_step(order) ? order_sure_cause(order, node, floor) : TIMELINE_NEVER;
    } while (node != TIMELINE_NEVER && order->graph.nodes[node].root != node);
    return node;
}

static bool is_steady_timer(const OrderNode *node) {
    return order_is_timer(node) && !(node->flags & NODE_MOVABLE) && node->maker != TIMELINE_NEVER;
}

static bool is_repeat(const Order *order, uint32_t timer) {
    const OrderNode *node = &order->graph.nodes[timer];
    return order->graph.nodes[node->maker].task == node->task;
}

/* A browser may count an interval's beats from when it was set, so a late one shortens the next. */
static bool keeps_beat(const Order *order, uint32_t timer) {
    return order->graph.host == HOST_BROWSER && is_repeat(order, timer);
}

/* The earliest that a timer's delay can count from. Node restarts an interval from just before its
 * callback. */
static OrderMoment earliest_start(const Order *order, uint32_t timer) {
    return is_repeat(order, timer) ? order_start(order, order->graph.nodes[timer].maker)
                                   : order_making(order, timer);
}

/* Whether the delays of `b` and of the timers that led to it, all begun after `a` was set, add up
 * to more than the delay of `a`. */
static bool is_due_before(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    uint64_t sum_ms = 0;
    for (; b != TIMELINE_NEVER && nodes[b].made_at > nodes[a].made_at;
         b = root_behind(order, b, nodes[a].maker)) {
        sum_ms += is_steady_timer(&nodes[b]) ? nodes[b].delay_ms : 0;
        if (sum_ms > nodes[a].delay_ms && !keeps_beat(order, b)) {
            return order_moment_precedes(order, order_making(order, a), earliest_start(order, b));
        }
    }
    return false;
}

static bool has_left_list_before(Order *order, uint32_t mate, uint32_t a, uint32_t b) {
    const OrderNode *node = &order->graph.nodes[mate];
    if (mate < order->graph.run_count) {
        return node->task == order->graph.nodes[b].task ||
               order_moment_precedes(order, order_start(order, mate), order_making(order, b));
    }
    /* Clearing a timer leaves its list's expiry as it was, unless the list is then dropped. */
    if (!(node->flags & NODE_CANCELLED) || !(node->flags & NODE_REF) ||
        (node->flags & NODE_MOVABLE)) {
        return false;
    }
    OrderMoment cleared = {timeline_run_around(order->graph.timeline, node->left_at),
                           node->left_at};
    return cleared.node != TIMELINE_NEVER &&
           order_moment_precedes(order, cleared, order_making(order, a));
}

static bool is_too_late_to_lead(Order *order, uint32_t mate, uint32_t a, uint32_t b) {
    return mate == b || is_made_before(order, b, mate) ||
           (is_steady_timer(&order->graph.nodes[mate]) && is_due_before(order, a, mate));
}

/* Whether a timer of the line [from, to) could take `b` ahead of `a`. */
static bool line_can_lead(Order *order, size_t from, size_t to, uint32_t a, uint32_t b) {
    const OrderTimer *timers = order->timers;
    size_t at =
        find_timer(order, timers[from].delay_ms, timers[from].line, order->graph.nodes[b].made_at);
    if (at < to && !is_too_late_to_lead(order, timers[at].node, a, b)) {
        return true;
    }
    while (at-- > from && order_step(order)) {
        uint32_t mate = timers[at].node;
        if (!has_left_list_before(order, mate, a, b)) {
            if (!is_too_late_to_lead(order, mate, a, b)) {
                return true;
            }
        } else if (!timers[at].follows_cleared || is_made_before(order, mate, a)) {
            break;
        }
    }
    return !order_step(order);
}

/* Node keeps one list for each delay, and when it is late it runs all that is due in one list
 * before it looks at the next. So `b` can overtake `a` by riding behind an older timer. */
static bool can_ride_ahead(Order *order, uint32_t a, uint32_t b) {
    uint32_t delay_ms = order->graph.nodes[b].delay_ms;
    size_t end = find_timer(order, delay_ms, TIMELINE_NEVER, 0);
    for (size_t from = find_timer(order, delay_ms, 0, 0), to; from < end; from = to) {
        to = find_timer(order, delay_ms, order->timers[from].line + 1, 0);
        if (line_can_lead(order, from, to, a, b)) {
            return true;
        }
    }
    return false;
}

static bool timer_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    if (!is_steady_timer(&nodes[a]) || !is_steady_timer(&nodes[b])) {
        return false;
    }
    if (nodes[a].delay_ms == nodes[b].delay_ms && !keeps_beat(order, b)) {
        return is_made_before(order, a, b);
    }
    return is_due_before(order, a, b) &&
           (order->graph.host == HOST_BROWSER || !can_ride_ahead(order, a, b));
}

static int place_of(const OrderGraph *graph, uint32_t root) {
    const OrderNode *node = &graph->nodes[root];
    TracePhase expected = node->kind == KIND_CLOSE ? PHASE_CLOSE : PHASE_POLL;
    TracePhase phase =
        root < graph->run_count ? timeline_run(graph->timeline, root)->phase : expected;
    if (order_is_timer(node)) {
        return PLACE_TIMERS;
    }
    if (node->kind == KIND_IMMEDIATE) {
        return PLACE_CHECK;
    }
    /* The loop's first act after the main script is to look at the timers. */
    if (root == 0 || (node->kind == KIND_CLOSE && phase == PHASE_CLOSE)) {
        return PLACE_CLOSE;
    }
    bool polled = phase == PHASE_POLL || phase == PHASE_PENDING;
    return order_is_io(node) && polled ? PLACE_POLL : PLACE_UNKNOWN;
}

/* The last place at or before `limit` at which `root` could run. */
static int latest_place(const OrderGraph *graph, uint32_t root, int limit) {
    int place = place_of(graph, root);
    if (place == PLACE_UNKNOWN) {
        return limit;
    }
    return limit - ((limit - place) % PLACES_PER_TURN + PLACES_PER_TURN) % PLACES_PER_TURN;
}

/* Whether every other timer is sure to have fired before `timer` is set, or to be set after it. */
static bool is_only_timer(Order *order, uint32_t timer) {
    uint32_t maker = order->graph.nodes[timer].maker;
    for (size_t i = 0; i < order->timer_count; i++) {
        uint32_t other = order->timers[i].node;
        if (!order_step(order) || (other != timer && !order_precedes(order, other, maker) &&
                                   !is_made_before(order, timer, other))) {
            return false;
        }
    }
    return true;
}

/* It takes a tick or a microtask that sets a timer, and so reads the clock, while another is armed.
 * The built-in loop answers for every Node. */
bool order_timers_may_run_on(Order *order, uint32_t timer) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t last = order->last_timer_set_in_timers_drain;
    if (last == 0 || (last == timer && is_only_timer(order, timer)) ||
        (last != TIMELINE_NEVER && !(nodes[timer].flags & NODE_MOVABLE) &&
         nodes[last].made_at < nodes[timer].made_at &&
         order_precedes(order, nodes[last].maker, nodes[nodes[timer].maker].root))) {
        return false;
    }
    const TraceEvent *begin = timeline_begin(order->graph.timeline);
    char *version = mem_dup(begin->text, begin->text_len);
    long major = version[0] == 'v' ? strtol(version + 1, NULL, 10) : 0;
    free(version);
    return major < FIRST_NODE_WITH_FIXED_TIMERS_PASS;
}

/* A close callback whose place in line is known, since the call of close() was seen. A port that
 * its other end closed shows only as it calls back. */
static bool is_seen_closing(const OrderGraph *graph, uint32_t root) {
    const OrderNode *node = &graph->nodes[root];
    return node->kind == KIND_CLOSE && place_of(graph, root) == PLACE_CLOSE &&
           timeline_run_around(graph->timeline, node->made_at) != TIMELINE_NEVER;
}

/* Whether `root` cannot run in the very phase in which its `cause` ran. */
static bool waits_for_next_phase(Order *order, uint32_t root, uint32_t cause) {
    const OrderGraph *graph = &order->graph;
    switch (place_of(graph, root)) {
    case PLACE_TIMERS:
        return !order_timers_may_run_on(order, root);
    case PLACE_POLL: /* the thread pool's results are collected once a poll */
        return order_is_request(&graph->nodes[root]) && order_is_request(&graph->nodes[cause]);
    case PLACE_CHECK: /* after a throw, Node takes up the queue of immediates anew */
        return !graph->threw;
    case PLACE_CLOSE: /* libuv takes the list of closing handles once, as the phase begins */
        return is_seen_closing(graph, root);
    default:
        return false;
    }
}

/* Immediates and close callbacks run the next time that their phase comes round. */
static bool is_punctual(Order *order, uint32_t root) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *node = &graph->nodes[root];
    return (node->kind == KIND_IMMEDIATE || is_seen_closing(graph, root)) &&
           node->maker != TIMELINE_NEVER && !order_graph_is_past(graph, node->maker) &&
           order_drain_is_anchored(order, node->maker);
}

/* Suppose that `b` ran no later than the phase of `a`. Counting phases back gives the latest that
 * each cause of `b` can have run, and the earliest that each cause of `a` can have. If that puts a
 * cause of `b` before a cause of `a` which it is known not to precede, the supposition is false. */
static bool phase_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderGraph *graph = &order->graph;
    int earliest = place_of(graph, a);
    int latest = latest_place(graph, b, earliest);
    for (int steps = 0; steps < MAX_PHASE_STEPS && is_punctual(order, a); steps++) {
        /* The cause of `a` ran since the last time that the phase of `a` began. */
        earliest = latest_place(graph, a, earliest + PLACES_PER_TURN - 1) - PLACES_PER_TURN;
        a = graph->nodes[graph->nodes[a].maker].root;
        while (latest >= earliest) {
            uint32_t cause = root_behind(order, b, 0);
            if (cause == TIMELINE_NEVER || order_graph_is_past(graph, cause) ||
                steps++ == MAX_PHASE_STEPS) {
                return false;
            }
            latest = latest_place(graph, cause, latest - waits_for_next_phase(order, b, cause));
            b = cause;
        }
        if (a == b || order_precedes(order, a, b)) {
            return true;
        }
    }
    return false;
}

/* The handles that are closed between one close phase and the next call back newest first. So `a`
 * goes first if it is closed after `b`, and before the phase in which `b` calls back begins. */
static bool close_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *nodes = graph->nodes;
    if (!is_seen_closing(graph, b) || !is_punctual(order, a) || !is_made_before(order, b, a)) {
        return false;
    }
    uint32_t closer = nodes[nodes[a].maker].root;
    if (closer == nodes[nodes[b].maker].root) {
        return order_drain_is_anchored(order, nodes[b].maker);
    }
    int place = place_of(graph, closer);
    return place != PLACE_UNKNOWN && place != PLACE_CLOSE && order_precedes(order, closer, b);
}

/* The callbacks of one frame run as a batch, so all come before any task that one of them makes. */
static bool frame_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderNode *nodes = order->graph.nodes;
    uint32_t cause = nodes[a].kind == KIND_FRAME ? root_behind(order, b, 0) : TIMELINE_NEVER;
    return cause != TIMELINE_NEVER && nodes[cause].kind == KIND_FRAME &&
           nodes[cause].maker == nodes[a].maker;
}

/* 'beforeExit' is emitted only when nothing that keeps the loop alive is left. */
static bool holds_loop_open(Order *order, uint32_t root, uint32_t hook) {
    const OrderNode *nodes = order->graph.nodes;
    while (root != 0 && nodes[root].kind != KIND_HOOK) {
        uint32_t maker = nodes[root].maker;
        if (!order_step(order) || !(nodes[root].flags & NODE_REF) ||
            !order_is_sure_to_run(order, root) || !order_drain_is_anchored(order, maker)) {
            return false;
        }
        root = nodes[maker].root;
    }
    return root < hook;
}

bool order_loop_precedes(Order *order, uint32_t a, uint32_t b) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *first = &graph->nodes[a];
    const OrderNode *second = &graph->nodes[b];
    if (second->kind == KIND_HOOK && b < graph->run_count) {
        bool final = timeline_run(graph->timeline, b)->phase == PHASE_EXIT &&
                     !order_graph_api_has(graph, b, "beforeExit");
        return final || holds_loop_open(order, a, b);
    }
    if (first->maker == TIMELINE_NEVER || second->maker == TIMELINE_NEVER ||
        order_graph_is_past(graph, first->maker)) {
        return false;
    }
    if (order_is_timer(first) && order_is_timer(second)) {
        return timer_precedes(order, a, b);
    }
    bool in_line = first->kind == KIND_IMMEDIATE || first->kind == KIND_FRAME ||
                   (first->channel != 0 && first->channel == second->channel);
    if (in_line && first->kind == second->kind && is_made_before(order, a, b)) {
        return true;
    }
    if (first->kind == KIND_CLOSE && close_precedes(order, a, b)) {
        return true;
    }
    return graph->host == HOST_BROWSER ? frame_precedes(order, a, b) : phase_precedes(order, a, b);
}
