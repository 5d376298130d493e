#include "report/findings.h"

#include "report/answer_json.h"
#include "timeline/phrase.h"

void findings_add_text(Buf *out, const Timeline *timeline, const Findings *findings) {
    Phrases words = {.timeline = timeline};
    Answer answer = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (i > 0) {
            answer_add_blank(&answer);
        }
        answer_printf(&answer, ANSWER_HEADLINE, finding->event, "%s%s%s: %s%s",
                      phrase_site(&words, finding->site), finding->site.file != 0 ? ": " : "",
                      findings_kind_word(finding->kind), finding->title,
                      finding->times > 1 ? phrase_printf(&words, " (%u times)", finding->times)
                                         : "");
        answer_add_source(&answer, timeline, finding->site, finding->event);
        answer_printf(&answer, ANSWER_TEXT, finding->event, "%s", finding->explanation);
    }
    if (findings->left_out > 0) {
        answer_add_blank(&answer);
        answer_printf(&answer, ANSWER_TEXT, TIMELINE_NEVER,
                      "%zu more of these kinds are not shown.", findings->left_out);
    }
    answer_add_text(out, &answer);
    answer_done(&answer);
    phrase_done(&words);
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
        answer_json_add_line(out, object);
    }
}
