/* The moments of a trace that are worth a picture.
 *
 * A step is a few events that read as one thing and change something on screen. Empty turns of the
 * loop, long repeats and the work of Node itself fold into the steps around them. Step 0 is the
 * moment before the script starts, and always exists.
 *
 * Some steps are about an aside (promise_news.h). Such a one lies between two events: its `event`
 * is the one before, and its position may be that of its neighbours.
 *
 * The steps of one test or request start where it begins. All that other code does between two of
 * them is one step, and nothing follows the last thing that the part itself does.
 *
 * The steps of a trace do not depend on the batches in which it arrived. Only those within
 * STEPS_LOOKAHEAD events of the end of an unfinished trace can still change. */
#pragma once

#include "timeline/timeline.h"

enum {
    /* How far past a step its picture may read, to name a job that is still in its queue. */
    STEPS_LOOKAHEAD = 4096
};

/* The types of a part's steps that are about no single event. */
enum {
    STEP_PART_BEGIN = TRACE_TYPE_COUNT,
    STEP_PART_END,
    STEP_OTHERS, /* other code cut in, from `event` on, with `folded` + 1 callbacks */
    STEP_TYPE_COUNT
};

typedef struct {
    uint32_t event;    /* the index of the event that it is about */
    uint32_t position; /* how many events its picture has applied: pass it to cursor_seek() */
    uint32_t site_at;  /* the latest event at a place in the source, or TIMELINE_NEVER */
    uint16_t folded;   /* how many more events like that one the step stands for */
    uint8_t type;      /* the TraceType of `event`, or one of the above; or that of its aside */
    uint32_t asides;   /* how many of those its picture has applied: see cursor_seek_with() */
    uint32_t aside;    /* the one that it is about, if it is about one */
} Step;

typedef struct Steps Steps;

enum {
    STEPS_UNFOLDED = 1 << 0, /* repeats and internal work are steps too */
    /* For lessons that have not come to these yet. */
    STEPS_NO_PHASES = 1 << 1,
    STEPS_NO_DRAINS = 1 << 2,
    STEPS_OTHERS_UNFOLDED = 1 << 3, /* while the part lasts, other code has its own steps */
    STEPS_OWN_CLOCK = 1 << 4,       /* times are told from the timeline's first event */
    STEPS_NO_PROMISES = 1 << 5,     /* like the two for lessons */
    STEPS_NO_PAGE = 1 << 6,
};

/* `timeline` must outlive the steps. `options` is a union of the above. */
Steps *steps_new(const Timeline *timeline, unsigned options);
/* The same for a part that has begun, or with 0 for the whole timeline. */
Steps *steps_new_within(const Timeline *timeline, unsigned options, TracePart part);
void steps_free(Steps *steps);
/* Reads about `max_events` more of the timeline (TIMELINE_NEVER: all). Returns whether it has
 * caught up. */
bool steps_update(Steps *steps, uint32_t max_events);

const Timeline *steps_timeline(const Steps *steps);
unsigned steps_options(const Steps *steps);
TracePart steps_part(const Steps *steps);
/* Appends a time on the clock of these steps. One that counts from the start of a part or a process
 * has a sign: "+3 ms". */
void steps_add_time(Buf *out, const Steps *steps, int64_t time_us);
/* The number of the last step so far. */
uint32_t steps_last(const Steps *steps);
/* Whether no more can come. */
bool steps_complete(const Steps *steps);
Step steps_get(const Steps *steps, uint32_t number);
/* The event or aside that a step is about; of TRACE_NONE for step 0, and where there is no single
 * one. */
TraceEvent steps_event(const Steps *steps, uint32_t number);
/* The time at which a step ends. */
int64_t steps_time_us(const Steps *steps, Step step);
/* The first step whose picture includes event `index`, or the last step. */
uint32_t steps_find(const Steps *steps, uint32_t index);
/* The last step whose picture has no more than `position` events. Steps near the end of a trace are
 * made anew as it grows, so this is how to carry on from one of them. */
uint32_t steps_find_within(const Steps *steps, uint32_t position);

/* Whether a function pauses at an await in that step. Its event's site is then the await's. */
bool steps_is_pause(const Steps *steps, Step step);
/* Whether event `index` queues the rest of the function that the event before it paused. */
bool steps_follows_pause(const Timeline *timeline, uint32_t index);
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
