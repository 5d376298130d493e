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
    Buf part = {0};
    Buf process = {0};
    const char *text = _("In {process}.");
    if (place.process)
        outline_add_title(&process, place.process);
    if (place.part) {
        outline_add_title(&part, place.part);
        if (place.part->kind == PART_TEST)
            text =
                place.process ? _("In the test {part}, of {process}.") : _("In the test {part}.");
        else
            text = place.process ? _("In the request {part}, of {process}.")
                                 : _("In the request {part}.");
    }
    if (place.part || place.process)
        answer_say(answer, ANSWER_TEXT, event, text, {"part", part.data},
                   {"process", process.data});
    buf_done(&part);
    buf_done(&process);
}

/* The first line is left unwrapped, in the form that editors know from compilers. */
void findings_add_text(Buf *out, const Timeline *timeline, const Finding *finding,
                       FindingPlace place) {
    label_add_site(out, timeline, finding->site);
    buf_printf(out, "%s%s: ", finding->site.file != 0 ? ": " : "",
               findings_kind_word(finding->kind));
    lang_add(out,
             finding->times > 1
                 ? P_("{title} ({count} time)", "{title} ({count} times)", finding->times)
                 : "{title}",
             {"title", finding->title}, {"count", NUMBER(finding->times)});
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
