#include "order/name.h"

#include "words/label.h"

#include <string.h>

uint32_t order_name_woken(const OrderGraph *graph, uint32_t node) {
    const OrderNode *info = &graph->nodes[node];
    if ((info->flags & (NODE_USER | NODE_SETTLES)) != NODE_SETTLES ||
        (!order_is_timer(info) && info->kind != KIND_IMMEDIATE)) {
        return TIMELINE_NEVER;
    }
    for (uint32_t i = node + 1; i < graph->run_count && graph->nodes[i].root == node; i++) {
        if (graph->nodes[i].flags & NODE_USER) {
            return i;
        }
    }
    return TIMELINE_NEVER;
}

bool order_name_is_hidden(const OrderGraph *graph, uint32_t node) {
    const OrderNode *info = &graph->nodes[node];
    return node < graph->run_count && (info->kind == KIND_PROMISE || info->kind == KIND_THENABLE) &&
           !(info->flags & NODE_WRITES) && !order_graph_may_be_users(graph, node);
}

static const char *run_label(Phrases *words, const OrderGraph *graph, uint32_t node) {
    TraceTask task = graph->nodes[node].task;
    uint32_t woken = order_name_woken(graph, node);
    if (woken != TIMELINE_NEVER &&
        timeline_known_by(timeline_task(graph->timeline, task)) == KNOWN_BY_LINE) {
        return phrase_say(words,
                          order_is_timer(&graph->nodes[node]) ? _("{task}'s timer")
                                                              : _("{task}'s immediate"),
                          {"task", phrase_task(words, graph->nodes[woken].task)});
    }
    if (graph->nodes[node].kind == KIND_PROMISE && order_name_is_hidden(graph, node)) {
        return order_graph_is_join(graph, node) ? phrase_task(words, task)
                                                : _("a hidden promise job");
    }
    /* One event may call many listeners, so it does not go by the name of the first. */
    TraceString api = timeline_task(graph->timeline, task)->api;
    if (graph->nodes[node].kind == KIND_EVENT && api != 0) {
        return phrase_say(words, _("the {event} event"), {"event", phrase_string(words, api)});
    }
    if (graph->nodes[node].kind == KIND_AWAIT &&
        label_task_name(graph->timeline, task, TIMELINE_NEVER) != 0) {
        return phrase_say(words, _("the rest of {function}"),
                          {"function", phrase_task(words, task)});
    }
    if (node < graph->run_count) {
        return phrase_run(words, task, timeline_run(graph->timeline, node)->run);
    }
    uint32_t last = timeline_task(graph->timeline, task)->last_run;
    return phrase_run(words, task,
                      last != TIMELINE_NEVER ? timeline_run(graph->timeline, last)->run + 1 : 0);
}

const char *order_name(Phrases *words, const OrderGraph *graph, uint32_t node, uint32_t beside) {
    const char *label = run_label(words, graph, node);
    if (beside == node || strcmp(label, run_label(words, graph, beside)) != 0) {
        return label;
    }
    uint32_t line = timeline_task(graph->timeline, graph->nodes[node].task)->site.line;
    uint32_t other_line = timeline_task(graph->timeline, graph->nodes[beside].task)->site.line;
    if (line != other_line && line != 0 && other_line != 0) {
        return phrase_say(words, _("{name} (line {line})"), {"name", label},
                          {"line", NUMBER(line)});
    }
    const OrderNode *info = &graph->nodes[node];
    if (order_is_timer(info) && order_is_timer(&graph->nodes[beside]) &&
        info->delay_ms != graph->nodes[beside].delay_ms) {
        int64_t delay_us = timeline_event(graph->timeline, info->made_at).delay_us;
        return phrase_aside(words, label, DURATION(delay_us));
    }
    return phrase_printf(words, "%s@%u", label, info->task);
}
