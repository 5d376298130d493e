/* "Which runs next?": the question to ask before a callback, on any trace. */
#pragma once

#include "playback/state.h"

enum {
    PREDICT_MAX_CANDIDATES = 5 /* with "nothing", what fits under the panels at 80x24 */
};

typedef struct {
    TraceTask task;
    TraceQueue queue; /* QUEUE_NONE while it waits under Web APIs */
    int64_t left_us;  /* until a timer is due; otherwise 0 */
} PredictCandidate;

typedef struct {
    /* Ask after this many events: as the callback before has ended, while the loop has yet to
     * give the answer away by moving it to a queue. */
    uint32_t position;
    uint32_t run; /* the index of the run that comes next */
    /* In the order they were made, which says nothing about the order they will run in. */
    PredictCandidate candidates[PREDICT_MAX_CANDIDATES];
    int candidate_count;
    int answer;
} Prediction;

/* Finds the first question whose position is from `from` to `to`, both included. The work of Node
 * itself and of node_modules is neither asked about nor offered. May move `cursor`. */
bool predict_find(const Timeline *timeline, Cursor *cursor, uint32_t from, uint32_t to,
                  Prediction *prediction);
