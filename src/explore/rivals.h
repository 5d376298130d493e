/* What could overtake a callback of one timeline, at each moment, if it came late. */
#pragma once

#include "timeline/timeline.h"

/* A better one is greater. */
typedef enum {
    RIVAL_NONE,
    RIVAL_POSSIBLE, /* an open socket or port, or a timer that was cleared in time */
    RIVAL_CERTAIN,  /* a request, a child, an immediate, or a timer that is due within the slack */
} Rival;

typedef struct Rivals Rivals;

/* `timeline` must be finished, and outlive it. */
Rivals *rivals_new(const Timeline *timeline, int64_t slack_us);
void rivals_free(Rivals *rivals);

/* The best of those that wait once `position` events have come, other than `task`. */
Rival rivals_waiting(const Rivals *rivals, uint32_t position, TraceTask task);
/* Whether an immediate or a job of the thread pool is among them. */
bool rivals_are_quick(const Rivals *rivals, uint32_t position);
/* Whether the loop ran another of the program's callbacks between two positions. */
bool rivals_ran(const Rivals *rivals, uint32_t from, uint32_t to);
/* The event at which `task` next starts from `position` on, or TIMELINE_NEVER. For one task,
 * `position` must not go back. */
uint32_t rivals_next_start(Rivals *rivals, TraceTask task, uint32_t position);
