#include "ui/teach/quiz.h"

#include "base/mem.h"
#include "report/why.h"
#include "words/label.h"

#include <stdlib.h>

bool quiz_find(const Steps *steps, Cursor *cursor, uint32_t step, Prediction *prediction) {
    /* The last picture that shows nothing past the question's position. */
    return step < steps_last(steps) &&
           predict_find(steps_timeline(steps), cursor, steps_get(steps, step).position,
                        steps_get(steps, step + 1).position - 1, prediction);
}

void quiz_init(Quiz *quiz, const Timeline *timeline, const Prediction *prediction) {
    *quiz = (Quiz){.prediction = *prediction};
    Note *note = &quiz->note;
    note->question = mem_strdup("Which callback runs next?");
    note->answer = prediction->answer;
    for (int i = 0; i < prediction->candidate_count; i++) {
        Buf name = {0};
        TraceTask task = prediction->candidates[i].task;
        label_add_task(&name, timeline, task, TIMELINE_NEVER);
        note->choices[note->choice_count++] = buf_take(&name);
    }
    if (note->choice_count == 1)
        note->choices[note->choice_count++] = mem_strdup("none: the program ends");
}

void quiz_done(Quiz *quiz) {
    notes_body_done(&quiz->note);
}

/* The moment that stands for a rival: its next start, or else the last that was seen of it. */
static uint32_t moment_of(const Timeline *timeline, TraceTask rival, uint32_t after, bool *runs) {
    const TimelineTask *task = timeline_task(timeline, rival);
    uint32_t run = task->first_run;
    while (run != TIMELINE_NEVER && timeline_run(timeline, run)->started_at < after)
        run = timeline_run(timeline, run)->next;
    *runs = run != TIMELINE_NEVER;
    if (*runs)
        return timeline_run(timeline, run)->started_at;
    return task->last_wait_at != TIMELINE_NEVER ? task->last_wait_at : task->last_enqueue_at;
}

static uint32_t rival_moment(const Prediction *prediction, const Timeline *timeline, int picked) {
    uint32_t best = TIMELINE_NEVER;
    bool best_runs = false;
    for (int i = 0; i < prediction->candidate_count; i++) {
        if (i == prediction->answer)
            continue;
        bool runs = false;
        uint32_t moment =
            moment_of(timeline, prediction->candidates[i].task, prediction->position, &runs);
        if (i == picked)
            return moment;
        if (runs == best_runs ? moment < best : runs) {
            best = moment;
            best_runs = runs;
        }
    }
    return best;
}

bool quiz_explain(Quiz *quiz, const Timeline *timeline, int picked) {
    const Prediction *prediction = &quiz->prediction;
    uint32_t rival = rival_moment(prediction, timeline, picked);
    Buf text = {0};
    bool by_timing = false;
    if (rival != TIMELINE_NEVER)
        by_timing = !why_add_rule(&text, timeline,
                                  timeline_run(timeline, prediction->run)->started_at, rival);
    else if (prediction->candidates[0].queue == QUEUE_NONE)
        buf_printf(&text,
                   "Nothing is queued, but the host still holds %s. The loop keeps turning for as "
                   "long as there is something to wait for.",
                   quiz->note.choices[0]);
    else
        buf_printf(&text,
                   "%s is in a queue with nothing ahead of it. An empty stack does not end the "
                   "program: it lets the next callback start.",
                   quiz->note.choices[0]);
    free(quiz->note.text);
    quiz->note.text = buf_take(&text);
    return by_timing;
}
