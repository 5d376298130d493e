/* Picks, from the events before a cut, the few that tell of what was alive at it: waiting and
 * queued tasks, the running callbacks with their frames, open requests and tests, and pending
 * promises with those who wait on them. Taken in by themselves, they lead to the same state. */
#pragma once

#include "timeline/timeline.h"

enum {
    /* Promises that never settle would pile up for ever, as would the waits on one. So only the
     * newest are picked: this many of each. */
    PROLOGUE_MAX_PENDING = 20000
};

/* A place between the events and asides of a timeline: how many of each lie before it. */
typedef struct {
    uint32_t position, asides;
} Cut;

typedef struct {
    uint32_t index;
    bool is_aside;
} Pick;

typedef struct {
    Pick *picks; /* the latest first */
    size_t count, capacity;
    uint32_t forgotten; /* for want of room */

    /* The walk, which goes back from the cut. */
    const Timeline *timeline;
    Cut cut, at;
    uint8_t *tasks;        /* a TaskSearch for each */
    uint32_t closed_runs;  /* those around this place that ended before the cut… */
    uint32_t closed_calls; /* …and likewise */
    uint32_t promise_count, wait_count;
    bool has[TRACE_TYPE_COUNT][REASON_COUNT]; /* where only the latest counts */
} Prologue;

void prologue_init(Prologue *prologue, const Timeline *timeline, Cut cut);
void prologue_done(Prologue *prologue);
/* Looks at one more event. Returns false instead if it has seen them all. */
bool prologue_step(Prologue *prologue);
