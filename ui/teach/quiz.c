#include "ui/teach/quiz.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "order/rule.h"
#include "report/why.h"
#include "words/label.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A pause this long could swap two timers, but a learner is right to count on there being none.
     */
    AMPLE_MARGIN_US = 20000
};

bool quiz_find(const Steps *steps, Cursor *cursor, uint32_t step, Prediction *prediction) {
    /* The last picture that shows nothing past the question's position. */
    return step < steps_last(steps) &&
           predict_find(steps_timeline(steps), cursor, steps_get(steps, step).position,
                        steps_get(steps, step + 1).position - 1, prediction);
}

void quiz_init(Quiz *quiz, const Steps *steps, uint32_t step, const Prediction *prediction) {
    const Timeline *timeline = steps_timeline(steps);
    *quiz = (Quiz){.prediction = *prediction};
    Note *note = &quiz->note;
    note->question = mem_strdup(_("Which callback runs next?"));
    note->answer = prediction->answer;
    for (int i = 0; i < prediction->candidate_count; i++) {
        Buf name = {0};
        TraceTask task = prediction->candidates[i].task;
        label_add_task(&name, timeline, task, steps_horizon(steps_get(steps, step)));
        note->choices[note->choice_count++] = buf_take(&name);
    }
    if (note->choice_count == 1)
        note->choices[note->choice_count++] = mem_strdup(_("none: the program ends"));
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

/* The choice to hold the answer against: the one picked, or else the one that runs next. */
typedef struct {
    int choice;
    uint32_t moment; /* TIMELINE_NEVER if there is none */
} Rival;

static Rival find_rival(const Prediction *prediction, const Timeline *timeline, int picked) {
    Rival best = {.moment = TIMELINE_NEVER};
    bool best_runs = false;
    for (int i = 0; i < prediction->candidate_count; i++) {
        if (i == prediction->answer)
            continue;
        bool runs = false;
        Rival rival = {
            i, moment_of(timeline, prediction->candidates[i].task, prediction->position, &runs)};
        if (i == picked)
            return rival;
        if (runs == best_runs ? rival.moment < best.moment : runs) {
            best = rival;
            best_runs = runs;
        }
    }
    return best;
}

static bool has_ample_margin(const Timeline *timeline, uint32_t first, uint32_t second) {
    Order *order = order_new(timeline);
    OrderMoment a = order_moment(order, first);
    OrderMoment b = order_moment(order, second);
    bool is_ample = order_observed(a, b) && order_decide(order, a, b).margin_us >= AMPLE_MARGIN_US;
    order_free(order);
    return is_ample;
}

/* Whole milliseconds, as under Web APIs. */
static int64_t rounded_up(int64_t left_us) {
    return howmany(left_us, 1000) * 1000;
}

/* Returns whether the rival is a timer that is simply far from due. */
static bool explain_plainly(Buf *out, const Quiz *quiz, const Timeline *timeline, Rival rival) {
    const Prediction *prediction = &quiz->prediction;
    int64_t rival_left_us = prediction->candidates[rival.choice].left_us;
    int64_t left_us = prediction->candidates[prediction->answer].left_us;
    if (rival_left_us <= left_us ||
        !has_ample_margin(timeline, timeline_run(timeline, prediction->run)->started_at,
                          rival.moment))
        return false;
    lang_add(out,
             left_us ? _("{rival} is not due for another {rival_time}, and {task} is due in "
                         "{time}. Timers run as they fall due, whichever was set first.")
                     : _("{rival} is not due for another {rival_time}, and {task} is ready before "
                         "that. The loop runs what is ready, and waits for no timer."),
             {"rival", quiz->note.choices[rival.choice]},
             {"rival_time", DURATION(rounded_up(rival_left_us))},
             {"task", quiz->note.choices[prediction->answer]},
             {"time", DURATION(rounded_up(left_us))});
    return true;
}

bool quiz_explain(Quiz *quiz, const Timeline *timeline, int picked) {
    const Prediction *prediction = &quiz->prediction;
    Rival rival = find_rival(prediction, timeline, picked);
    Buf text = {0};
    bool by_timing = false;
    if (rival.moment != TIMELINE_NEVER)
        by_timing =
            !explain_plainly(&text, quiz, timeline, rival) &&
            !why_add_rule(&text, timeline, timeline_run(timeline, prediction->run)->started_at,
                          rival.moment);
    else if (prediction->candidates[0].queue == QUEUE_NONE)
        lang_add(&text,
                 _("Nothing is queued, but the host still holds {task}. The loop keeps turning for "
                   "as long as there is something to wait for."),
                 {"task", quiz->note.choices[0]});
    else
        lang_add(&text,
                 _("{task} is in a queue with nothing ahead of it. An empty stack does not end the "
                   "program: it lets the next callback start."),
                 {"task", quiz->note.choices[0]});
    free(quiz->note.text);
    quiz->note.text = buf_take(&text);
    return by_timing;
}
