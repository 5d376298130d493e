/* Takes events into a timeline that lacks their past. It numbers tasks, parts, promises and strings
 * anew, so that the timeline is an ordinary one, and takes out what points to the part that is
 * gone: a cause becomes task 0, and news of a forgotten promise or request is left out. */
#pragma once

#include "timeline/timeline.h"

typedef struct Relay Relay;

/* For a producer. It keeps each string and source, since any may be used again, but `timeline` gets
 * only those that its events use. */
Relay *relay_new(Timeline *timeline);
/* For the events of `from`, which must outlive it. */
Relay *relay_new_from(Timeline *timeline, const Timeline *from);
void relay_free(Relay *relay);

/* As timeline_append(). */
TimelineStatus relay_take(Relay *relay, TraceEvent event, Buf *error);
bool relay_knows_task(const Relay *relay, TraceTask task);
/* Passes on the sources that came only after their file had been named. */
TimelineStatus relay_catch_up(Relay *relay, Buf *error);
/* `copy` has had all of `relay`'s timeline that is to be kept. `relay` goes on where that left off.
 */
void relay_follow(Relay *relay, const Relay *copy);
