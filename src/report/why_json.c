/* The answers of why, as JSON; docs/debugging.md describes the fields. */
#include "report/why_subject.h"

#include "report/answer_json.h"
#include "report/async_stack.h"
#include "report/why_unless.h"
#include "words/label.h"

#include <string.h>

static void set_time(json_t *object, const char *key, const Timeline *timeline, uint32_t event) {
    json_object_set_new(object, key,
                        json_real(answer_json_ms(timeline_event(timeline, event).time_us)));
}

json_t *why_node_json(const OrderGraph *graph, uint32_t index) {
    const Timeline *timeline = graph->timeline;
    const OrderNode *node = &graph->nodes[index];
    const TimelineTask *task = timeline_task(timeline, node->task);
    const char *api = timeline_string(timeline, task->api);
    Buf label = {0};
    label_add_task_handle(&label, timeline, node->task);
    json_t *object = json_pack("{sI ss ss so sb sb sb}", "task", (json_int_t)node->task, "name",
                               buf_text(&label), "kind", trace_kind_word(task->kind), "api",
                               jsontext_string(api, strlen(api)), "ran", index < graph->run_count,
                               "internal", task->internal, "inferred", task->inferred);
    buf_truncate(&label, 0);
    label_add_task(&label, timeline, node->task, TIMELINE_NEVER);
    json_object_set_new(object, "label", json_string(buf_text(&label)));
    buf_done(&label);
    answer_json_set_site(object, timeline, task->site);
    if (index < graph->run_count) {
        const TimelineRun *run = timeline_run(timeline, index);
        json_object_set_new(object, "run", json_integer(run->run));
        json_object_set_new(object, "phase", json_string(trace_phase_word(run->phase)));
        json_object_set_new(object, "turn", json_integer(run->turn));
        set_time(object, "time", timeline, run->started_at);
    }
    return object;
}

json_t *why_subject_json(const OrderGraph *graph, WhySubject subject) {
    json_t *object = why_node_json(graph, order_graph_node_at(graph, subject.event));
    WhySubjectKind kind = why_subject_kind(graph->timeline, subject);
    if (kind == SUBJECT_LINE) {
        TimelineText line = why_subject_line(graph->timeline, subject);
        json_object_set_new(object, "text", jsontext_string(line.text, line.len));
    } else if (kind == SUBJECT_CALL) {
        const char *name =
            timeline_string(graph->timeline, timeline_event(graph->timeline, subject.event).name);
        json_object_set_new(object, "call", jsontext_string(name, strlen(name)));
    }
    return object;
}

static json_t *list_json(const OrderGraph *graph, const WhyList *list) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < list->count; i++) {
        if (i == WHY_LIST_HEAD && list->left_out > 0) {
            json_array_append_new(array, json_pack("{sI}", "left_out", (json_int_t)list->left_out));
        }
        json_t *entry = why_node_json(graph, list->entries[i].node);
        json_object_set_new(entry, "times", json_integer(list->entries[i].times));
        json_array_append_new(array, entry);
    }
    return array;
}

json_t *why_explain_json(const Timeline *timeline, WhySubject subject) {
    OrderGraph graph;
    order_graph_init(&graph, timeline);
    WhyHistory history = why_history(&graph, order_graph_node_at(&graph, subject.event), true);
    json_t *object = why_subject_json(&graph, subject);
    if (history.ready_at != TIMELINE_NEVER) {
        json_object_set_new(object, "ready", json_real(answer_json_ms(history.ready_us)));
    }
    json_object_set_new(object, "causes", list_json(&graph, &history.causes));
    json_object_set_new(object, "behind", list_json(&graph, &history.ahead));
    AsyncStack stack = async_stack_at(timeline, subject.event, ASYNC_STACK_FAR);
    async_stack_set_json(object, timeline, &stack);
    order_graph_done(&graph);
    return object;
}

static WhyVerdict set_decision(json_t *object, Order *order, WhySubject first, WhySubject second,
                               const WhyRetest *retest) {
    OrderDecision decision =
        order_decide(order, order_moment(order, first.event), order_moment(order, second.event));
    Buf reason = {0};
    order_add_reason(&reason, order, &decision);
    json_object_set_new(object, "verdict",
                        json_string(decision.guaranteed ? "guaranteed" : "timing"));
    json_object_set_new(object, "rule", json_string(order_rule_word(decision.reason.rule)));
    json_object_set_new(object, "reason", json_string(buf_text(&reason)));
    if (decision.margin_us >= 0) {
        json_object_set_new(object, "margin", json_real(answer_json_ms(decision.margin_us)));
    }
    buf_done(&reason);
    why_unless_set_json(object, order_graph(order), &decision.unless, retest);
    return why_verdict(order_graph(order), &decision);
}

json_t *why_compare_json(const Timeline *timeline, WhySubject a, WhySubject b,
                         const WhyRetest *retest, WhyVerdict *verdict) {
    Order *order = order_new(timeline);
    const OrderGraph *graph = order_graph(order);
    json_t *object =
        json_pack("{so so}", "a", why_subject_json(graph, a), "b", why_subject_json(graph, b));
    *verdict = WHY_NOT_GUARANTEED;
    if (why_is_before(order, a, b)) {
        json_object_set_new(object, "first", json_string("a"));
        *verdict = set_decision(object, order, a, b, retest);
    } else if (why_is_before(order, b, a)) {
        json_object_set_new(object, "first", json_string("b"));
        set_decision(object, order, b, a, NULL);
    }
    order_free(order);
    return object;
}
