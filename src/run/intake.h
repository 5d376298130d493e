/* Takes a stream of records that cannot be trusted into a timeline, within limits, and sees to it
 * that whatever goes wrong ends the timeline with a finish event that says so. */
#pragma once

#include "run/chain.h"
#include "run/options.h"
#include "timeline/timeline.h"
#include "trace/reader.h"
#include "window/relay.h"

typedef struct {
    Timeline *timeline;
    Relay *relay;       /* optional, and its own: the way in to a timeline that may lose its past */
    TraceReader reader; /* feed this, then call intake_drain() */
    RunLimits limits;
    const char *fault_prefix; /* put before what is wrong with a stream */
    uint64_t event_count, aside_count;
    uint64_t output_bytes;
    Chain chain;
} Intake;

void intake_done(Intake *intake);
/* Appends one event. */
void intake_take(Intake *intake, const TraceEvent *event);
/* Appends the whole events that have been fed. */
void intake_drain(Intake *intake);
/* Ends the timeline, at the time of its last event, unless it has ended. */
void intake_finish(Intake *intake, TraceEvent finish, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
