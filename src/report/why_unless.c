#include "report/why_unless.h"

#include "base/jsontext.h"
#include "order/rule.h"
#include "report/answer_json.h"
#include "report/why_subject.h"

#include <string.h>

const char *why_unless_verdict(const OrderUnless *unless, const WhyRetest *retest) {
    if (unless->count == 0)
        return _("Guaranteed: {reason}");
    return retest && retest->schedule
               ? _("Timing, since the code can take another path. On this one, {reason}")
               : _("Guaranteed, unless the code takes another path: {reason}");
}

void why_unless_add_list(Buf *out, const OrderGraph *graph, const OrderUnless *unless) {
    for (uint32_t i = 0; i < unless->count; i++) {
        Buf item = {0};
        order_add_condition(&item, graph, &unless->conditions[i]);
        bool is_last = i + 1 == unless->count && !unless->has_more;
        prose_join(out, is_last ? _("{list}; or {item}") : _("{list}; {item}"), item.data);
        buf_done(&item);
    }
    if (unless->has_more)
        prose_join(out, _("{list}; or {item}"), _("others like these"));
}

void why_unless_add(Answer *answer, const char *list, const WhyRetest *retest) {
    answer_add_blank(answer);
    if (!retest || !retest->schedule)
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER,
                   _("It holds unless what the code does depends on {conditions}."),
                   {"conditions", list});
    if (retest && retest->summary) {
        answer_printf(answer, ANSWER_TEXT, TIMELINE_NEVER, "%s", retest->summary);
    } else if (retest && retest->command) {
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER,
                   _("To test that, by running the program many times:"));
    } else {
        answer_say(
            answer, ANSWER_TEXT, TIMELINE_NEVER,
            _("`loopscope why --require-guaranteed` tests that, by running the program again."));
    }
    if (retest && retest->command)
        answer_printf(answer, ANSWER_SOURCE, TIMELINE_NEVER, "%s", retest->command);
}

static json_t *condition_json(const OrderGraph *graph, const OrderCondition *condition) {
    Buf text = {0};
    order_add_condition(&text, graph, condition);
    json_t *callbacks = json_pack("[o]", why_node_json(graph, condition->first));
    if (condition->kind == UNLESS_RACE)
        json_array_append_new(callbacks, why_node_json(graph, condition->second));
    json_t *object =
        json_pack("{ss so so}", "condition", order_condition_word(condition->kind), "text",
                  jsontext_string(buf_text(&text), text.len), "callbacks", callbacks);
    answer_json_set_site(object, graph->timeline, condition->site);
    buf_done(&text);
    return object;
}

void why_unless_set_json(json_t *object, const OrderGraph *graph, const OrderUnless *unless,
                         const WhyRetest *retest) {
    if (unless->count == 0)
        return;
    if (!json_object_get(object, "unless"))
        json_object_set_new(object, "unless", json_array());
    for (uint32_t i = 0; i < unless->count; i++)
        json_array_append_new(json_object_get(object, "unless"),
                              condition_json(graph, &unless->conditions[i]));
    if (retest && retest->runs)
        json_object_set_new(object, "runs", json_integer((json_int_t)retest->runs));
    if (retest && retest->schedule)
        json_object_update_new(
            object, json_pack("{ss ss ss so}", "verdict", "timing", "rule", "branch", "schedule",
                              retest->schedule, "reason",
                              jsontext_string(retest->summary, strlen(retest->summary))));
}
