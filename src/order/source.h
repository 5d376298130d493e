/* What the text of a script rules out.
 *
 * No engine reports a call to a promise's resolve or reject function, and one that comes too late
 * leaves no mark at all. A callback is cleared of such a call only if each call written on the
 * lines that it ran is accounted for: a well-known API, or a function that the trace shows being
 * entered. Whatever this reading cannot follow counts as unknown, which only ever withholds a
 * guarantee. */
#pragma once

#include "timeline/timeline.h"

typedef struct OrderSource OrderSource;

OrderSource *order_source_new(const Timeline *timeline);
void order_source_free(OrderSource *source);

/* Takes each event of a trace that has line events, in order. Returns true when the running
 * callback turns out to have made a call that is not accounted for. */
bool order_source_observe(OrderSource *source, const TraceEvent *event);
/* For a trace without line events: whether any line of any file has such a call. */
bool order_source_has_unknown_calls(OrderSource *source);

/* Whether any file has this text. */
bool order_source_mentions(const Timeline *timeline, const char *text);
