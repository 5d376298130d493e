#include "order/graph.h"

#include <string.h>

static uint32_t node_scheduled_at(const OrderGraph *graph, TraceTask task, uint32_t event) {
    uint32_t found = timeline_task(graph->timeline, task)->first_run;
    while (found < graph->run_count && graph->nodes[found].left_at < event)
        found = timeline_run(graph->timeline, found)->next;
    for (uint32_t i = graph->count; found >= graph->run_count && i-- > graph->run_count;)
        if (graph->nodes[i].task == task)
            return i;
    return found;
}

uint32_t order_graph_node_at(const OrderGraph *graph, uint32_t event) {
    TraceEvent about = timeline_event(graph->timeline, event);
    uint32_t node = about.type == TRACE_WAIT || about.type == TRACE_ENQUEUE
                        ? node_scheduled_at(graph, about.task, event)
                        : timeline_run_around(graph->timeline, event);
    if (node < graph->count)
        return node;
    node = timeline_first_run_from(graph->timeline, event + 1);
    return node > 0 ? node - 1 : 0;
}

uint32_t order_graph_event_of(const OrderGraph *graph, uint32_t node) {
    return node < graph->run_count ? graph->nodes[node].left_at : graph->nodes[node].made_at;
}

uint32_t order_graph_drain_end(const OrderGraph *graph, uint32_t root) {
    uint32_t last = root;
    while (last + 1 < graph->run_count && graph->nodes[last + 1].root == root)
        last++;
    return last;
}

bool order_graph_may_be_users(const OrderGraph *graph, uint32_t node) {
    const OrderNode *info = &graph->nodes[node];
    bool unseen = graph->host == HOST_NODE || (!graph->has_lines && order_is_io(info));
    return (info->flags & NODE_USER) ||
           (unseen && !timeline_task(graph->timeline, info->task)->internal &&
            info->kind != KIND_THENABLE && !order_graph_api_has(graph, node, "Promise.") &&
            !order_graph_api_has(graph, node, "promises"));
}

bool order_graph_is_join(const OrderGraph *graph, uint32_t node) {
    const OrderNode *info = &graph->nodes[node];
    return info->kind == KIND_PROMISE && !(info->flags & NODE_USER) &&
           order_graph_api_has(
               graph, node, (info->flags & NODE_FULFILLED) ? "Promise.all" : "Promise.allSettled");
}

size_t order_graph_first_try(const OrderGraph *graph, TracePromise promise) {
    size_t from = 0;
    for (size_t to = graph->try_count; from < to;) {
        size_t middle = from + (to - from) / 2;
        if (graph->tries[middle].promise < promise)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

/* A server's runs are its connections, and a UDP socket's are packets: those come in any order. */
bool order_graph_is_stream(const OrderGraph *graph, uint32_t node) {
    TraceKind kind = graph->nodes[node].kind;
    return (kind == KIND_NET || kind == KIND_CHILD || kind == KIND_MESSAGE) &&
           !order_graph_api_has(graph, node, "listen") &&
           !order_graph_api_has(graph, node, "dgram");
}

bool order_graph_are_alike(const OrderGraph *graph, uint32_t a, uint32_t b) {
    const TimelineTask *left = timeline_task(graph->timeline, graph->nodes[a].task);
    const TimelineTask *right = timeline_task(graph->timeline, graph->nodes[b].task);
    return left->kind == right->kind && memcmp(&left->site, &right->site, sizeof left->site) == 0;
}

bool order_graph_api_has(const OrderGraph *graph, uint32_t node, const char *word) {
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[node].task);
    return strstr(timeline_string(graph->timeline, task->api), word) != NULL;
}
