#include "report/async_stack.h"

#include "report/answer_json.h"
#include "words/label.h"
#include "words/phrase.h"

#include <string.h>

void async_stack_add_answer(Answer *answer, const Timeline *timeline, const AsyncStack *stack,
                            uint32_t max_frames) {
    if (!stack->count)
        return;
    Phrases words = {.timeline = timeline};
    uint32_t shown = stack->count < max_frames ? stack->count : max_frames;
    answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER, _("Async stack:"));
    for (uint32_t i = 0; i < shown; i++) {
        const AsyncFrame *frame = &stack->frames[i];
        Buf text = {0};
        label_add_async_frame(&text, timeline, frame);
        const char *often =
            stack->goes_on ? P_("{frame}{at}, at {time} (at least {count} time)",
                                "{frame}{at}, at {time} (at least {count} times)", frame->times)
                           : P_("{frame}{at}, at {time} ({count} time)",
                                "{frame}{at}, at {time} ({count} times)", frame->times);
        answer_say(answer, ANSWER_ITEM, frame->event,
                   frame->times > 1 ? often : _("{frame}{at}, at {time}"),
                   {"frame", phrase_keep(&words, &text)}, {"at", phrase_at(&words, frame->site)},
                   {"time", DURATION(frame->time_us)}, {"count", NUMBER(frame->times)});
    }
    uint32_t rest = stack->count - shown;
    if (stack->goes_on || rest)
        answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER,
                   stack->goes_on ? _("(and more)") : P_("({count} more)", "({count} more)", rest),
                   {"count", NUMBER(rest)});
    phrase_done(&words);
}

static void set_string(json_t *object, const char *key, const Timeline *timeline, TraceString id) {
    const char *text = timeline_string(timeline, id);
    if (id)
        json_object_set_new(object, key, jsontext_string(text, strlen(text)));
}

void async_stack_set_json(json_t *object, const Timeline *timeline, const AsyncStack *stack) {
    static const char *const acts[] = {
        [ASYNC_CALL] = "call", [ASYNC_AWAIT] = "await", [ASYNC_SCHEDULE] = "schedule"};
    json_t *frames = json_array();
    for (uint32_t i = 0; i < stack->count; i++) {
        const AsyncFrame *frame = &stack->frames[i];
        json_t *entry =
            json_pack("{ss sf sI}", "act", acts[frame->act], "time", answer_json_ms(frame->time_us),
                      "times", (json_int_t)frame->times);
        set_string(entry, "api", timeline, frame->api);
        set_string(entry, "name", timeline,
                   label_is_function(timeline, frame->name) ? frame->name : 0);
        answer_json_set_site(entry, timeline, frame->site);
        json_array_append_new(frames, entry);
    }
    if (stack->goes_on)
        json_array_append_new(frames, json_pack("{ss}", "act", "more"));
    json_object_set_new(object, "async_stack", frames);
}
