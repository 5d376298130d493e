/* From one run of an exploration to the next ones: which further departures are worth a run. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

/* Takes one departure, as a schedule writes it. Returns whether it wants more. */
typedef bool ExploreVisitor(void *context, const char *departure);

/* Appends the schedule that the run really took, and a line in plain words for each departure.
 * Returns how many departures there were. The run must have traced its choices. */
uint32_t explore_describe(const Timeline *timeline, Buf *schedule, Buf *because);
/* Visits each departure that comes after the run's last one and that could change the order of its
 * callbacks, either alone or with `spare` more after it. For the default schedule, that takes
 * in each way for one request to be `slack_ms` late. */
void explore_branch(const Timeline *timeline, uint32_t spare, uint64_t slack_ms,
                    ExploreVisitor *visit, void *context);
