#include "playback/predict.h"

#include <stdlib.h>
#include <sys/param.h>

/* How far down a list to look for the user's callbacks among Node's own. */
enum {
    MAX_ENTRIES_TRIED = 256
};

static bool is_asked_about(const Timeline *timeline, const TimelineRun *run) {
    return run->enqueued_at != TIMELINE_NEVER && !timeline_task(timeline, run->task)->internal;
}

/* The position after a run, by when an interval or a socket has gone back to waiting. */
static uint32_t position_after(const Timeline *timeline, const TimelineRun *run) {
    TraceEvent next = timeline_event(timeline, run->ended_at + 1);
    return run->ended_at + (next.type == TRACE_WAIT && next.task == run->task ? 2 : 1);
}

/* After both the user's callback before it and its own first sign. */
static uint32_t position_of(const Timeline *timeline, uint32_t index) {
    const TimelineRun *run = timeline_run(timeline, index);
    uint32_t seen_at = run->waited_at < run->enqueued_at ? run->waited_at : run->enqueued_at;
    for (uint32_t earlier = index; earlier-- > 0;) {
        const TimelineRun *before = timeline_run(timeline, earlier);
        if (timeline_task(timeline, before->task)->internal)
            continue;
        if (before->ended_at > run->started_at)
            return run->started_at; /* nested in it, as between a browser's listeners */
        if (before->outer != TIMELINE_NEVER &&
            timeline_run(timeline, before->outer)->ended_at < run->started_at)
            before = timeline_run(timeline, before->outer);
        return MAX(position_after(timeline, before), seen_at + 1);
    }
    return seen_at + 1;
}

static const StateEntry *first_rival_from(const StateEntry *entry, TraceTask answer) {
    for (int tried = 0; entry && tried < MAX_ENTRIES_TRIED; tried++, entry = entry->next)
        if (!entry->internal && entry->task != answer)
            return entry;
    return NULL;
}

static PredictCandidate candidate_of(const StateEntry *entry, const State *state) {
    return (PredictCandidate){entry->task, entry->queue, MAX(entry->due_us - state->time_us, 0)};
}

/* Takes one from each list in turn, so that a long list cannot crowd the others out. The queues
 * come before Web APIs, and ticks and microtasks first of all: those are the likeliest guesses. */
static void add_rivals(Prediction *prediction, const State *state) {
    const StateEntry *next[QUEUE_COUNT] = {[QUEUE_COUNT - 1] = state->waiting.first};
    for (int queue = QUEUE_TICK; queue < QUEUE_COUNT; queue++)
        next[queue - QUEUE_TICK] = state->queues[queue].first;
    for (int round = 0; round < PREDICT_MAX_CANDIDATES; round++) {
        for (int list = 0; list < QUEUE_COUNT; list++) {
            const StateEntry *rival = first_rival_from(next[list], prediction->candidates[0].task);
            next[list] = rival ? rival->next : NULL;
            if (rival && prediction->candidate_count < PREDICT_MAX_CANDIDATES)
                prediction->candidates[prediction->candidate_count++] = candidate_of(rival, state);
        }
    }
}

static int by_task(const void *left, const void *right) {
    TraceTask a = ((const PredictCandidate *)left)->task;
    TraceTask b = ((const PredictCandidate *)right)->task;
    return (a > b) - (a < b);
}

static void fill(Prediction *prediction, const Timeline *timeline, Cursor *cursor) {
    TraceTask task = timeline_run(timeline, prediction->run)->task;
    const State *state = cursor_seek(cursor, prediction->position);
    const StateEntry *entry = cursor_find(cursor, task);
    prediction->candidates[prediction->candidate_count++] =
        entry ? candidate_of(entry, state) : (PredictCandidate){.task = task};
    add_rivals(prediction, state);
    qsort(prediction->candidates, (size_t)prediction->candidate_count, sizeof(PredictCandidate),
          by_task);
    while (prediction->candidates[prediction->answer].task != task)
        prediction->answer++;
}

bool predict_find(const Timeline *timeline, Cursor *cursor, uint32_t from, uint32_t to,
                  Prediction *prediction) {
    for (uint32_t run = timeline_first_run_from(timeline, from); run < timeline_run_count(timeline);
         run++) {
        if (!is_asked_about(timeline, timeline_run(timeline, run)))
            continue;
        uint32_t position = position_of(timeline, run);
        if (position > to)
            return false;
        if (position >= from) {
            *prediction = (Prediction){.position = position, .run = run};
            fill(prediction, timeline, cursor);
            return true;
        }
    }
    return false;
}
