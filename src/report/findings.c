#include "report/findings.h"

#include "report/answer.h"
#include "report/answer_json.h"
#include "words/label.h"

/* The first line is left unwrapped, in the form that editors know from compilers. */
static void add_finding(Buf *out, const Timeline *timeline, const Finding *finding) {
    label_add_site(out, timeline, finding->site);
    buf_printf(out, "%s%s: %s", finding->site.file != 0 ? ": " : "",
               findings_kind_word(finding->kind), finding->title);
    if (finding->times > 1) {
        buf_printf(out, " (%u times)", finding->times);
    }
    buf_putc(out, '\n');
    Answer answer = {0};
    answer_add_source(&answer, timeline, finding->site, finding->event);
    answer_printf(&answer, ANSWER_TEXT, finding->event, "%s", finding->explanation);
    answer_add_text(out, &answer);
    answer_done(&answer);
}

void findings_add_text(Buf *out, const Timeline *timeline, const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        buf_puts(out, i > 0 ? "\n" : "");
        add_finding(out, timeline, &findings->items[i]);
    }
    if (findings->left_out > 0) {
        buf_printf(out, "\nNot shown: %zu more of these kinds.\n", findings->left_out);
    }
}

void findings_add_gap(Buf *out, const Timeline *timeline) {
    label_add_gap(out, timeline);
    if (timeline_is_cut(timeline)) {
        buf_puts(out, " So is all that only the end of a run shows: a callback that never returns, "
                      "an await that never resumes, and what keeps the loop alive.");
    }
}

void findings_add_conclusion(Buf *out, const Timeline *timeline, const Findings *findings) {
    if (timeline_is_complete(timeline)) {
        buf_puts(out, findings->count == 0 ? "No findings in this run.\n" : "");
        return;
    }
    buf_puts(out, findings->count == 0 ? "No findings as far as the trace goes.\n" : "\n");
    Buf gap = {0};
    findings_add_gap(&gap, timeline);
    Answer answer = {0};
    answer_add(&answer, ANSWER_TEXT, TIMELINE_NEVER, &gap);
    answer_add_text(out, &answer);
    answer_done(&answer);
}

void findings_add_json(Buf *out, const Timeline *timeline, const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        json_t *object =
            json_pack("{ss ss ss sI sf}", "finding", findings_kind_word(finding->kind), "title",
                      finding->title, "explanation", finding->explanation, "times",
                      (json_int_t)finding->times, "time",
                      answer_json_ms(timeline_event(timeline, finding->event).time_us));
        answer_json_set_site(object, timeline, finding->site);
        jsontext_add_line(out, object);
    }
}
