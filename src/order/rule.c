/* Picks the rule to tell. Only the prover can make an order guaranteed. */
#include "order/rule.h"

#include "order/name.h"

enum {
    /* How many generations of causes are searched for the race that an order goes back to. */
    MAX_GENERATIONS = 256,
    /* Two whose common cause lies further back count as having none in the trace. */
    MAX_STEPS_TO_COMMON_CAUSE = 4096,
};

const char *order_rule_word(OrderRule rule) {
#define X(id, name, word) word,
    static const char *const words[] = {ORDER_RULES(X)};
#undef X
    return words[rule];
}

static bool is_root(const OrderGraph *graph, uint32_t node) {
    return graph->nodes[node].root == node;
}

static int64_t due_us(const OrderGraph *graph, uint32_t timer) {
    return timeline_event(graph->timeline, graph->nodes[timer].made_at).due_us;
}

static int64_t start_us(const OrderGraph *graph, uint32_t run) {
    return timeline_event(graph->timeline, graph->nodes[run].left_at).time_us;
}

/* Whether `node` takes up the very function that `run` left at an await. */
static bool resumes(const OrderGraph *graph, uint32_t node, uint32_t run) {
    const OrderNode *job = &graph->nodes[node];
    TraceString name = timeline_task(graph->timeline, job->task)->name;
    return job->kind == KIND_AWAIT && job->subscriber == run && name != 0 &&
           name == timeline_task(graph->timeline, graph->nodes[run].task)->name;
}

/* The cause of `node`, or the node itself, that `first` made or that was waiting when it came. */
static uint32_t contender(const OrderGraph *graph, OrderMoment first, uint32_t node,
                          bool by_subscriber) {
    for (;;) {
        const OrderNode *info = &graph->nodes[node];
        uint32_t cause = info->maker;
        if (by_subscriber && info->subscriber != TIMELINE_NEVER && info->subscriber >= first.node) {
            cause = info->subscriber;
        }
        bool listener = info->kind == KIND_HOOK &&
                        (info->root == node || info->root == graph->nodes[first.node].root);
        if (info->made_at < first.event || cause <= first.node || listener) {
            return node;
        }
        node = cause;
    }
}

static OrderRule rule_for_jobs(const OrderGraph *graph, uint32_t a, uint32_t b) {
    bool a_ticks = graph->nodes[a].kind == KIND_TICK;
    bool b_ticks = graph->nodes[b].kind == KIND_TICK;
    if (graph->nodes[b].kind == KIND_HOOK) {
        return RULE_LAST;
    }
    if (graph->nodes[a].kind == KIND_HOOK) {
        return RULE_NESTED;
    }
    if (a_ticks == b_ticks) {
        return RULE_QUEUE;
    }
    return a_ticks ? RULE_TICKS_FIRST : RULE_MICROTASKS_FINISH;
}

static OrderRule rule_for_timers(const OrderGraph *graph, uint32_t a, uint32_t b, bool guaranteed) {
    const OrderNode *first = &graph->nodes[a];
    const OrderNode *second = &graph->nodes[b];
    if (!guaranteed && ((first->flags | second->flags) & NODE_MOVABLE)) {
        return RULE_REFRESH;
    }
    if (!guaranteed && graph->host == HOST_BROWSER &&
        graph->nodes[second->maker].task == second->task) {
        return RULE_BEAT;
    }
    if (first->delay_ms == second->delay_ms) {
        return RULE_SAME_DELAY;
    }
    if (first->delay_ms < second->delay_ms && first->made_at < second->made_at) {
        return RULE_SHORTER_DELAY;
    }
    if (guaranteed) {
        return RULE_DELAYS_ADD;
    }
    return due_us(graph, a) > due_us(graph, b) ? RULE_TIMER_LISTS : RULE_DEADLINES;
}

static OrderRule rule_for_roots(const OrderGraph *graph, uint32_t a, uint32_t b, bool guaranteed) {
    const OrderNode *first = &graph->nodes[a];
    const OrderNode *second = &graph->nodes[b];
    if (second->kind == KIND_HOOK) {
        return guaranteed ? RULE_LAST : RULE_UNPROVED;
    }
    if (order_is_timer(first) && order_is_timer(second)) {
        return rule_for_timers(graph, a, b, guaranteed);
    }
    if (first->kind == second->kind &&
        (first->kind == KIND_IMMEDIATE || first->kind == KIND_FRAME)) {
        return RULE_QUEUE;
    }
    if (first->kind == KIND_CLOSE && second->kind == KIND_CLOSE) {
        if (!guaranteed) {
            return RULE_CLOSING;
        }
        return first->made_at > second->made_at ? RULE_NEWEST_FIRST : RULE_PHASES;
    }
    if (guaranteed && (first->task == second->task || first->channel != 0)) {
        return RULE_STREAM;
    }
    if (guaranteed) {
        bool by_phase =
            first->kind == KIND_IMMEDIATE || first->kind == KIND_CLOSE || first->kind == KIND_FRAME;
        return by_phase ? RULE_PHASES : RULE_INDIRECT;
    }
    if (first->task == second->task ||
        (first->kind == KIND_MESSAGE && second->kind == KIND_MESSAGE)) {
        return RULE_CHANNEL;
    }
    if (graph->host == HOST_BROWSER) {
        return RULE_TASK_SOURCES;
    }
    if (second->kind == KIND_NET || second->kind == KIND_CHILD) {
        return RULE_REPLY;
    }
    if (order_is_io(first) || order_is_io(second)) {
        return RULE_IO;
    }
    if (order_is_timer(first)) {
        return RULE_TIMER_DUE;
    }
    return order_is_timer(second) ? RULE_TIMER_NOT_DUE : RULE_UNPROVED;
}

/* The rule that puts `first` ahead of `b`, which was made by it or was waiting when it came. */
static OrderReason reason_against(const OrderGraph *graph, OrderMoment first, uint32_t b,
                                  bool guaranteed) {
    uint32_t a = first.node;
    const OrderNode *second = &graph->nodes[b];
    bool inside = first.event > graph->nodes[a].left_at || a == 0;
    if (second->kind != KIND_HOOK && (second->maker == a || second->subscriber == a)) {
        bool waited = order_is_reaction(second) && second->subscriber != a;
        OrderRule rule =
            inside && !waited && !resumes(graph, b, a) ? RULE_RUN_TO_COMPLETION : RULE_CAUSE;
        if (second->task == graph->nodes[a].task) {
            rule = !guaranteed ? RULE_CHANNEL : order_is_timer(second) ? RULE_REPEAT : RULE_STREAM;
        }
        return (OrderReason){rule, a, b};
    }
    if (!is_root(graph, b)) {
        if (second->root != graph->nodes[a].root) {
            return (OrderReason){RULE_INDIRECT, a, b};
        }
        return (OrderReason){
            is_root(graph, a) ? RULE_RUN_TO_COMPLETION : rule_for_jobs(graph, a, b), a, b};
    }
    if (!is_root(graph, a)) {
        return (OrderReason){RULE_DRAIN, a, b};
    }
    if (second->kind != KIND_HOOK && graph->nodes[second->maker].root == a) {
        return (OrderReason){RULE_CAUSE, a, b};
    }
    return (OrderReason){rule_for_roots(graph, a, b, guaranteed), a, b};
}

/* The job among the causes of `node` that completed a Promise.all after `first`, if there is one.
 */
static uint32_t find_join(const OrderGraph *graph, uint32_t first, uint32_t node) {
    for (uint32_t at = node; at > first; at = graph->nodes[at].maker) {
        if (order_graph_is_join(graph, graph->nodes[at].maker)) {
            return at;
        }
    }
    return TIMELINE_NEVER;
}

static OrderReason guaranteed_reason(Order *order, OrderMoment first, uint32_t last) {
    const OrderGraph *graph = order_graph(order);
    uint32_t subscribed = contender(graph, first, last, true);
    uint32_t made = contender(graph, first, last, false);
    const OrderNode *node = &graph->nodes[subscribed];
    bool caused = node->subscriber == first.node &&
                  (!is_root(graph, first.node) || resumes(graph, subscribed, first.node));
    uint32_t choices[] = {caused ? subscribed : made, subscribed, graph->nodes[last].root, last};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        uint32_t b = choices[i];
        if (!order_guaranteed(order, first, order_start(order, b))) {
            continue;
        }
        OrderReason reason = reason_against(graph, first, b, true);
        /* The engine's own jobs mean nothing to the reader. */
        if ((reason.rule == RULE_CAUSE || reason.rule == RULE_RUN_TO_COMPLETION) &&
            first.node != 0 && order_name_is_hidden(graph, b)) {
            return (OrderReason){RULE_CAUSE, first.node, last};
        }
        uint32_t joined = find_join(graph, first.node, last);
        if (reason.rule == RULE_INDIRECT && joined != TIMELINE_NEVER) {
            return (OrderReason){RULE_JOIN, first.node, joined};
        }
        /* Between the drains of two macrotasks, it is the macrotasks' order that counts. */
        uint32_t root = graph->nodes[first.node].root;
        bool next_in_line = b == last && graph->nodes[b].kind == graph->nodes[root].kind;
        if (reason.rule == RULE_DRAIN && !next_in_line && root != 0 &&
            graph->nodes[b].made_at < graph->nodes[root].left_at) {
            return reason_against(graph, order_start(order, root), b, true);
        }
        return reason;
    }
    return (OrderReason){RULE_INDIRECT, first.node, last};
}

static bool find_doubt(Order *order, OrderDecision *decision, uint32_t node, uint32_t floor) {
    const OrderGraph *graph = order_graph(order);
    for (int i = 0; i < MAX_GENERATIONS && node != TIMELINE_NEVER && node >= floor; i++) {
        decision->doubt = order_doubt(order, node);
        if (decision->doubt.kind != DOUBT_NONE) {
            decision->reason.rule = RULE_PROMISE;
            return true;
        }
        node = graph->nodes[graph->nodes[node].root].maker;
    }
    return false;
}

/* Two callbacks that a queue keeps in order are only as sure as the order they joined it in. */
static bool passes_order_on(OrderRule rule) {
    return rule == RULE_QUEUE || rule == RULE_SAME_DELAY || rule == RULE_SHORTER_DELAY;
}

static OrderRule rule_for_late_timer(Order *order, uint32_t first, uint32_t timer) {
    const OrderNode *nodes = order_graph(order)->nodes;
    uint32_t origin = nodes[nodes[timer].maker].root;
    if (nodes[timer].flags & NODE_MOVABLE) {
        return RULE_REFRESH;
    }
    bool by_phase = nodes[first].kind == KIND_IMMEDIATE && order_is_timer(&nodes[origin]) &&
                    nodes[nodes[first].maker].root == origin &&
                    order_doubt(order, nodes[first].maker).kind == DOUBT_NONE &&
                    order_doubt(order, nodes[timer].maker).kind == DOUBT_NONE;
    return by_phase && order_timers_may_run_on(order, timer) ? RULE_OLD_NODE : RULE_TIMER_NOT_DUE;
}

/* Follows an order that is not guaranteed back to where timing came in. */
static void find_race(Order *order, OrderDecision *decision) {
    const OrderGraph *graph = order_graph(order);
    OrderMoment first = decision->first;
    uint32_t last = decision->second.node;
    for (int generation = 0; generation < MAX_GENERATIONS; generation++) {
        if (order_graph_is_past(graph, first.node) || order_graph_is_past(graph, last)) {
            return;
        }
        OrderMoment root = order_start(order, graph->nodes[first.node].root);
        uint32_t rival = contender(graph, root, last, false);
        decision->reason = (OrderReason){RULE_UNPROVED, first.node, last};
        if (rival <= root.node || !is_root(graph, rival) ||
            order_guaranteed(order, root, order_start(order, rival))) {
            if (graph->nodes[graph->nodes[last].root].flags & NODE_MOVABLE) {
                decision->reason = (OrderReason){RULE_REFRESH, first.node, graph->nodes[last].root};
            } else if (!find_doubt(order, decision, first.node, first.node)) {
                find_doubt(order, decision, last, root.node);
            }
            return;
        }
        decision->reason = reason_against(graph, root, rival, false);
        if (decision->reason.rule == RULE_TIMER_NOT_DUE) {
            decision->reason.rule = rule_for_late_timer(order, root.node, rival);
        }
        if (!passes_order_on(decision->reason.rule)) {
            return;
        }
        first = order_making(order, root.node);
        OrderMoment second = order_making(order, rival);
        if (!order_observed(first, second) || order_guaranteed(order, first, second)) {
            bool timers = decision->reason.rule == RULE_SHORTER_DELAY;
            decision->reason.rule = timers ? RULE_TIMER_LISTS : RULE_UNPROVED;
            return;
        }
        last = second.node;
    }
}

static int64_t margin_us(const OrderGraph *graph, OrderReason reason) {
    bool first_timer = order_is_timer(&graph->nodes[reason.first]);
    bool second_timer = order_is_timer(&graph->nodes[reason.second]);
    int64_t margin = 0;
    if (reason.rule >= RULE_PROMISE || reason.rule == RULE_REFRESH || reason.rule == RULE_BEAT ||
        reason.rule == RULE_OLD_NODE || (!first_timer && !second_timer)) {
        return -1;
    }
    if (first_timer && second_timer) {
        margin = due_us(graph, reason.second) - due_us(graph, reason.first);
    } else if (second_timer) {
        margin = due_us(graph, reason.second) - start_us(graph, reason.first);
    } else if (order_is_io(&graph->nodes[reason.second]) && reason.second < graph->run_count) {
        margin = start_us(graph, reason.second) - due_us(graph, reason.first);
    } else {
        margin = start_us(graph, reason.first) - due_us(graph, reason.first);
    }
    return margin > 0 ? margin : 0;
}

/* Whether the host called the user's code anew between two events of a run, or may have. */
static bool spans_calls(const OrderGraph *graph, uint32_t run, uint32_t from, uint32_t to) {
    uint32_t depth = 0; /* counted from the user's outermost frame */
    for (uint32_t at = graph->nodes[run].left_at; at < to; at++) {
        TraceEvent event = timeline_event(graph->timeline, at);
        bool enters =
            event.type == TRACE_CALL && (depth > 0 || (event.site.file && !event.internal));
        if (at > from && ((enters && depth == 0) || event.type == TRACE_SKIP)) {
            return true;
        }
        depth += enters - (event.type == TRACE_RETURN && depth > 0);
    }
    return timeline_begin(graph->timeline)->detail != DETAIL_FULL;
}

/* The host's callback for a socket or a pipe passes on whatever has arrived by then: two lines, or
 * the data and its end. Had the second come later, so would the listener's call, or the host's own
 * tick, for it. Returns the run whose share in `a` could so fall behind `b`, or TIMELINE_NEVER. */
static uint32_t find_batch(const Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    TraceTask b_came_by = 0;
    while (a.node != b.node) {
        const OrderNode *node = &graph->nodes[a.node];
        if (a.node < b.node) {
            b_came_by = graph->nodes[b.node].task;
            b = order_making(order, b.node);
        } else if (node->kind == KIND_TICK && order_graph_is_stream(graph, node->root) &&
                   b_came_by != graph->nodes[node->root].task &&
                   (timeline_task(graph->timeline, node->task)->born_internal ||
                    !order_graph_api_has(graph, a.node, "nextTick"))) {
            return a.node;
        } else {
            a = order_making(order, a.node);
        }
    }
    bool parted = b.event > graph->nodes[b.node].left_at && b.event < a.event &&
                  order_graph_is_stream(graph, a.node) && graph->host != HOST_BROWSER &&
                  b_came_by != graph->nodes[a.node].task &&
                  spans_calls(graph, a.node, b.event, a.event);
    return parted ? a.node : TIMELINE_NEVER;
}

/* Whether the causes of the two meet only in what was dropped, which may have held them in order.
 */
static bool goes_back_to_past(const OrderGraph *graph, OrderReason reason) {
    if (!order_graph_is_past(graph, 0)) {
        return false;
    }
    /* That is what is left when some earlier timer of the same delay cannot be ruled out. */
    if (reason.rule == RULE_TIMER_LISTS) {
        return true;
    }
    uint32_t a = reason.first;
    uint32_t b = reason.second;
    for (int step = 0; a != b && a != 0 && b != 0 && step < MAX_STEPS_TO_COMMON_CAUSE; step++) {
        uint32_t *later = a > b ? &a : &b;
        *later = graph->nodes[*later].maker;
    }
    return a != b || a == 0;
}

OrderDecision order_decide(Order *order, OrderMoment first, OrderMoment second) {
    OrderDecision decision = {.first = first,
                              .second = second,
                              .guaranteed = first.node == second.node ||
                                            order_guaranteed(order, first, second),
                              .reason = {RULE_SAME_CALLBACK, first.node, second.node},
                              .margin_us = -1};
    if (!decision.guaranteed) {
        find_race(order, &decision);
        if (order_exhausted(order)) {
            decision.reason = (OrderReason){RULE_TOO_TANGLED, first.node, second.node};
        } else if (goes_back_to_past(order_graph(order), decision.reason)) {
            decision.reason = (OrderReason){RULE_DROPPED, first.node, second.node};
        } else if (decision.reason.rule < RULE_DEADLINES) {
            decision.reason = (OrderReason){RULE_UNPROVED, first.node, second.node};
        }
        decision.margin_us = margin_us(order_graph(order), decision.reason);
        return decision;
    }
    uint32_t batch = find_batch(order, first, second);
    TraceEvent event = timeline_event(order_graph(order)->timeline, first.event);
    if (event.type == TRACE_OUTPUT && event.inferred) {
        decision.reason.rule = RULE_LATE_WRITE;
    } else if (batch != TIMELINE_NEVER) {
        decision.reason = (OrderReason){RULE_ARRIVAL, batch, second.node};
    } else if (first.node > second.node) {
        decision.reason.rule = RULE_NESTED;
    } else if (first.node < second.node) {
        decision.reason = guaranteed_reason(order, first, second.node);
    }
    decision.guaranteed = decision.reason.rule < RULE_DEADLINES;
    /* The runs of one task are told apart by nothing but their order. */
    const OrderNode *nodes = order_graph(order)->nodes;
    bool is_counted = nodes[first.node].task == nodes[second.node].task &&
                      first.event == nodes[first.node].left_at &&
                      second.event == nodes[second.node].left_at;
    if (decision.guaranteed && !is_counted) {
        decision.unless = order_unless(order, first);
    }
    return decision;
}
