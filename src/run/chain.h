/* Follows, event by event, a chain of the user's ticks and microtasks that keeps the loop from
 * turning. Nothing can tell whether such a chain will end, only how long it has grown. */
#pragma once

#include "timeline/timeline.h"

/* A zeroed one is ready for the start of a trace. */
typedef struct {
    uint64_t weight;           /* of the jobs since the loop turned, or a test or request ended */
    uint32_t generations;      /* of those jobs, each queued by the one before */
    TraceTask next_generation; /* the first task that is of it */
} Chain;

/* Call it once `timeline` has taken the event. Returns whether the chain has grown so long that
 * following it further would tell nothing new. Jobs that were queued side by side are no chain. */
bool chain_follow(Chain *chain, const Timeline *timeline, const TraceEvent *event);
