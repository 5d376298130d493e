/* Events as `trace --json` prints them; docs/trace-format.md describes each field. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

/* Set the first four, and leave the rest zero. */
typedef struct {
    const Timeline *timeline;
    const char *process; /* an id to put on each line, or NULL */
    TracePart only;      /* unless 0, what happens outside this part is folded into `fold` lines */
    const TraceEvent *finish; /* printed in place of the timeline's own; or NULL */
    uint32_t position;        /* the next event… */
    uint32_t aside;           /* …and the next aside */
    uint32_t folded;          /* runs left out since the last line */
    int64_t folded_since_us, folded_until_us;
} JsonListing;

/* The time of what json_advance() would take next, or -1 if it has to wait for more. */
int64_t json_next_time_us(const JsonListing *listing);
/* Takes one event or aside, and appends its line if it has one. Returns false if there is none. */
bool json_advance(JsonListing *listing, Buf *out);
