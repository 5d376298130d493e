#include "report/findings.h"

#include "report/answer.h"
#include "report/answer_json.h"
#include "report/async_stack.h"
#include "words/label.h"

enum {
    /* Enough to say how it came about, and few enough to read past. */
    MAX_STACK_LINES = 4
};

void findings_tell_place(Answer *answer, FindingPlace place, uint32_t event) {
    Buf text = {0};
    if (place.part) {
        buf_printf(&text, "In the %s ", trace_part_kind_word(place.part->kind));
        outline_add_title(&text, place.part);
    }
    if (place.process) {
        buf_puts(&text, place.part ? ", of " : "In ");
        outline_add_title(&text, place.process);
    }
    if (text.len) {
        buf_putc(&text, '.');
        answer_add(answer, ANSWER_TEXT, event, &text);
    }
}

/* The first line is left unwrapped, in the form that editors know from compilers. */
void findings_add_text(Buf *out, const Timeline *timeline, const Finding *finding,
                       FindingPlace place) {
    label_add_site(out, timeline, finding->site);
    buf_printf(out, "%s%s: %s", finding->site.file != 0 ? ": " : "",
               findings_kind_word(finding->kind), finding->title);
    if (finding->times > 1) {
        buf_printf(out, " (%u times)", finding->times);
    }
    buf_putc(out, '\n');
    Answer answer = {0};
    answer_add_source(&answer, timeline, finding->site, finding->event);
    findings_tell_place(&answer, place, finding->event);
    answer_printf(&answer, ANSWER_TEXT, finding->event, "%s", finding->explanation);
    async_stack_add_answer(&answer, timeline, &finding->stack, MAX_STACK_LINES);
    answer_add_text(out, &answer);
    answer_done(&answer);
}

void findings_add_json(Buf *out, const Timeline *timeline, const Finding *finding,
                       FindingPlace place) {
    json_t *object = json_pack("{ss ss ss sI sf}", "finding", findings_kind_word(finding->kind),
                               "title", finding->title, "explanation", finding->explanation,
                               "times", (json_int_t)finding->times, "time",
                               answer_json_ms(timeline_event(timeline, finding->event).time_us));
    answer_json_set_site(object, timeline, finding->site);
    if (place.process)
        json_object_set_new(object, "process", json_string(place.process->id));
    if (place.part) {
        json_object_set_new(object, "part", json_string(place.part->id));
        json_object_set_new(object, trace_part_kind_word(place.part->kind),
                            json_string(place.part->name));
    }
    if (finding->origin.file) {
        json_t *origin = json_object();
        answer_json_set_site(origin, timeline, finding->origin);
        json_object_set_new(object, "origin", origin);
    }
    async_stack_set_json(object, timeline, &finding->stack);
    jsontext_add_line(out, object);
}
