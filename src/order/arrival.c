#include "order/arrival.h"

#include "order/lex.h"

#include <string.h>

/* The ticks that announce a child or a listening server wait for no input. */
static bool only_announces(const Timeline *timeline, const TimelineTask *task) {
    const char *name = timeline_string(timeline, timeline_event(timeline, task->created_at).name);
    return strcmp(name, "onSpawnNT") == 0 || strcasestr(name, "listen") ||
           strstr(timeline_string(timeline, task->api), ".listen");
}

static bool is_hosts_tick(const OrderGraph *graph, uint32_t node) {
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[node].task);
    return task->kind == KIND_TICK && !order_graph_is_untimed(graph, node) &&
           (task->born_internal || !order_graph_api_has(graph, node, "nextTick")) &&
           !only_announces(graph->timeline, task);
}

static bool is_delivery(const OrderGraph *graph, uint32_t node) {
    TraceKind kind = graph->nodes[node].kind;
    return kind == KIND_NET || kind == KIND_CHILD ||
           (kind == KIND_MESSAGE && graph->host == HOST_NODE) || is_hosts_tick(graph, node);
}

/* A sampled stack takes two anonymous listeners for one call that has moved. It is another if it
 * has gone back, or past the parenthesis that closes the argument which the first was. */
static bool may_be_another_call(const Timeline *timeline, TraceSite from, TraceSite to) {
    LexCursor cursor = lex_cursor_at(timeline, from);
    size_t end = lex_cursor_at(timeline, to).at;
    int depth = 0;
    for (size_t at = cursor.at; at < end && depth >= 0; at++) {
        char byte = cursor.file.text[at];
        if (byte == '\'' || byte == '"')
            at = lex_string_end(cursor.file, at);
        depth += (byte == '(') - (byte == ')');
    }
    return end < cursor.at || depth < 0;
}

/* Whether the host may have made another call of the user's code between two moments of a run. */
static bool may_span_calls(const OrderGraph *graph, OrderMoment early, OrderMoment late) {
    if (timeline_begin(graph->timeline)->detail != DETAIL_FULL)
        return true;
    uint32_t depth = 0; /* counted from the user's outermost frame */
    TraceSite place = {0};
    for (uint32_t at = graph->nodes[early.node].left_at; at < late.event; at++) {
        TraceEvent event = timeline_event(graph->timeline, at);
        bool is_users = event.site.file != 0 && !event.internal;
        bool anew = false;
        if (event.type == TRACE_CALL && (depth > 0 || is_users)) {
            anew = depth++ == 0;
            place = anew ? event.site : place;
        } else if (event.type == TRACE_RETURN && depth > 0) {
            depth--;
        } else if (event.type == TRACE_LINE && depth == 1 && graph->host == HOST_NODE) {
            anew = at > early.event && may_be_another_call(graph->timeline, place, event.site);
            place = event.site;
        }
        if (at > early.event && (anew || event.type == TRACE_SKIP))
            return true;
    }
    return false;
}

/* Follows the causes of both back to the run that they share. */
uint32_t order_arrival_find(const Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    while (a.node != b.node) {
        if (a.node > b.node && is_hosts_tick(graph, a.node))
            return a.node;
        OrderMoment *later = a.node > b.node ? &a : &b;
        *later = order_making(order, later->node);
    }
    bool inside = b.event > graph->nodes[b.node].left_at;
    bool parted =
        inside && b.event < a.event && is_delivery(graph, a.node) && may_span_calls(graph, b, a);
    return parted ? a.node : TIMELINE_NEVER;
}

bool order_arrival_is_late_write(const Order *order, OrderMoment moment) {
    TraceEvent event = timeline_event(order_graph(order)->timeline, moment.event);
    return event.type == TRACE_OUTPUT && event.inferred;
}
