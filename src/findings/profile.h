/* Where the samples of one run say that its time went. Loading modules is left out. */
#pragma once

#include "timeline/timeline.h"
#include "trace/frames.h"

typedef struct {
    int64_t functions_us; /* in the user's functions, and in what they called */
    int64_t top_level_us; /* in the statements at the top level of the user's files */
    int64_t others_us;    /* in Node and in packages, with no function of the user's below */

    /* The sample that speaks for the rest; of TRACE_NONE if there is none. */
    TraceEvent sample;
    uint32_t position;
    /* The frame in it that is at fault, if one is `found`: the innermost function of the user's
     * that was on the stack for at least half the time, at the line that it was on most. */
    size_t depth;
    bool found;
} Profile;

Profile profile_of_run(const Timeline *timeline, const TimelineRun *run);
bool profile_is_top_level(const Timeline *timeline, TraceFrame frame);
