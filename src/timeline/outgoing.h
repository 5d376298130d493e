/* The HTTP requests that the program has made. */
#pragma once

#include "storage/spool.h"
#include "timeline/timeline.h"

/* `requests` holds TimelineOutgoings. NULL if the event can come next; otherwise what is wrong. */
const char *outgoing_check(const Spool *requests, const TraceEvent *event);
/* `text` is the timeline's copy of the event's. There must be room for one more request. */
void outgoing_apply(Spool *requests, const TraceEvent *event, TimelineMoment now, const char *text);

uint32_t outgoing_count(const Spool *requests);
TimelineOutgoing *outgoing_get(const Spool *requests, uint32_t sequence);
uint32_t outgoing_next_waiting(const Spool *requests, uint32_t position, uint32_t after);
