/* The tests and requests of a timeline, and which of them the running code was in at each event. */
#pragma once

#include "storage/spool.h"
#include "timeline/timeline.h"

typedef struct {
    Spool parts;
    Spool switches;
    TracePart *open; /* for each run that has started and not ended, the part that it is in */
    size_t open_count, open_capacity;
    int64_t charged_us; /* the time up to which running has been counted */
    int64_t busy_us;
    bool is_spare; /* see TRACE_SPARE */
} Parts;

void parts_init(Parts *parts);
void parts_done(Parts *parts);
/* NULL if `event` can come next; otherwise what is wrong with it. */
const char *parts_check(const Parts *parts, const TraceEvent *event);
/* Makes sure that there is room for `event`; false with errno set if not. */
bool parts_reserve(Parts *parts, const TraceEvent *event);
/* `position` is the event's index, or for an aside that of the next event. `text` is a copy of its
 * text that lasts. */
void parts_apply(Parts *parts, const TraceEvent *event, uint32_t position, const char *text);

uint32_t parts_count(const Parts *parts);
TimelinePart *parts_get(const Parts *parts, TracePart part);
bool parts_within(const Parts *parts, TracePart part, TracePart outer);
TracePart parts_current(const Parts *parts);
TracePart parts_at(const Parts *parts, uint32_t index);
bool parts_touch(const Parts *parts, uint32_t first, uint32_t last, TracePart outer);
