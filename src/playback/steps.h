/* The moments of a trace that are worth a picture.
 *
 * A step is a few events that read as one thing and change something on screen. Empty turns of the
 * loop, long repeats and the work of Node itself fold into the steps around them. Step 0 is the
 * moment before the script starts, and always exists.
 *
 * The steps of a trace do not depend on the batches in which it arrived. Only those within
 * STEPS_LOOKAHEAD events of the end of an unfinished trace can still change. */
#pragma once

#include "timeline/timeline.h"

enum {
    /* How far past a step its picture may read, to name a job that is still in its queue. */
    STEPS_LOOKAHEAD = 4096
};

typedef struct {
    uint32_t event;    /* the index of the event that it is about */
    uint32_t position; /* how many events its picture has applied: pass it to cursor_seek() */
    uint32_t site_at;  /* the latest event at a place in the source, or TIMELINE_NEVER */
    uint16_t folded;   /* how many more events like that one the step stands for */
    uint8_t type;      /* the TraceType of `event` */
} Step;

typedef struct Steps Steps;

enum {
    STEPS_UNFOLDED = 1 << 0, /* repeats and internal work are steps too */
    /* For lessons that have not come to these yet. */
    STEPS_NO_PHASES = 1 << 1,
    STEPS_NO_DRAINS = 1 << 2,
};

/* `timeline` must outlive the steps. `options` is a union of the above. */
Steps *steps_new(const Timeline *timeline, unsigned options);
void steps_free(Steps *steps);
/* Reads about `max_events` more of the timeline (TIMELINE_NEVER: all). Returns whether it has
 * caught up. */
bool steps_update(Steps *steps, uint32_t max_events);

const Timeline *steps_timeline(const Steps *steps);
unsigned steps_options(const Steps *steps);
/* The number of the last step so far. */
uint32_t steps_last(const Steps *steps);
/* Whether that step is the finish. */
bool steps_complete(const Steps *steps);
Step steps_get(const Steps *steps, uint32_t number);
/* The first step whose picture includes event `index`, or the last step. */
uint32_t steps_find(const Steps *steps, uint32_t index);
/* The last step whose picture has no more than `position` events. Steps near the end of a trace are
 * made anew as it grows, so this is how to carry on from one of them. */
uint32_t steps_find_within(const Steps *steps, uint32_t position);

/* Whether a function pauses at an await in that step. Its event's site is then the await's. */
bool steps_is_pause(const Steps *steps, Step step);
/* The horizon that a step passes to label_add_task(), so that it always looks the same. */
uint32_t steps_horizon(Step step);
/* Whether `task` is the work of Node or node_modules, going by the events before `horizon`… */
bool steps_is_internal(const Steps *steps, TraceTask task, uint32_t horizon);
/* …and whether these steps fold it away for that. */
bool steps_hides(const Steps *steps, TraceTask task, uint32_t horizon);
/* How long a step stays on screen when playing at normal speed… */
uint32_t steps_duration_ms(const Steps *steps, uint32_t number);
/* …and how much of that, at its start, is spent on movement. 0 if nothing moves. */
uint32_t steps_motion_ms(const Steps *steps, uint32_t number);
