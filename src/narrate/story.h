/* One step as the narrator sees it, and what can be found out about it. */
#pragma once

#include "playback/state.h"
#include "playback/steps.h"

typedef struct {
    const Steps *steps;
    const Timeline *timeline;
    uint32_t number;
    Step step;
    TraceEvent event;
    TraceEvent news; /* of a promise: see promise_news_of() */
    bool browser;
    bool has_room;           /* for whole labels */
    const State *state;      /* NULL when only the fact is wanted */
    const StateEntry *other; /* what {other} stands for */
} Story;

Story story_of(const Steps *steps, uint32_t number, const State *state);

/* The test or request whose steps these are; there must be one. */
const TimelinePart *story_part(const Story *story);
/* The task that the step is about. */
const TimelineTask *story_task(const Story *story);
/* The promise that the news is about; there must be one. */
const TimelinePromise *story_promise(const Story *story);
/* The subscription that it is about; for any other news, the first that leads to its promise, or 0.
 */
TraceSubscription story_subscription_id(const Story *story);
/* The same, or NULL. */
const TimelineSubscription *story_subscription(const Story *story);
/* Whether that task goes by its kind and line, and whether it is known to call no function. */
bool story_is_unnamed(const Story *story);
bool story_runs_no_code(const Story *story);
/* Whether a task was made by the API of that name. */
bool story_is_from(const Story *story, TraceTask task, const char *api);
/* The run that the step is in, or NULL. A start and an end are in their own. */
const TimelineRun *story_run(const Story *story);
/* The aside of the page's that the step tells; for any other step, a listener that waits for a
 * person, if these steps show the page. Of TRACE_NONE if there is neither. */
TraceEvent story_page_event(const Story *story);
/* How late the timer of the run that the step starts is. */
int64_t story_lateness_us(const Story *story);

/* Each of these looks a bounded way, and gives an event of TRACE_NONE or TIMELINE_NEVER if it finds
 * nothing. */

/* The step's last event of a type before event `end`. A choice counts only if it departs from the
 * default schedule, and a clock event only if it is the cost of output. */
TraceEvent story_find_event(const Story *story, TraceType type, uint32_t end);
/* The latest event about the step's task, before the step's own. */
TraceEvent story_previous_event(const Story *story);
/* The event after the step's. */
TraceEvent story_next_event(const Story *story);
/* For an end: how the run's last function left the stack. */
TraceEvent story_last_return(const Story *story);
/* The call that the step's event makes, ends or happens in. */
uint32_t story_find_call(const Story *story);
