/* One step as the narrator sees it, and which phrase tells it. */
#pragma once

#include "timeline/narrate_phrases.h"
#include "timeline/state.h"
#include "timeline/steps.h"

#define X(id, fact, rule) SAY_##id,
typedef enum {
    NARRATE_PHRASES(X)
} Phrase;
#undef X

typedef struct {
    const Steps *steps;
    const Timeline *timeline;
    uint32_t number;
    Step step;
    TraceEvent event;
    bool browser;
    const State *state;      /* NULL when only the fact is wanted */
    const StateEntry *other; /* what {other} stands for */
} Story;

/* Sets `other` if the phrase needs it. */
Phrase story_choose(Story *story);

/* The task that the step is about, the run that it is in, and how late that run's timer was. */
const TimelineTask *story_task(const Story *story);
const TimelineRun *story_run(const Story *story);
int64_t story_lateness_us(const Story *story);
/* Whether that task goes by its kind and line, and whether it is known to call no function. */
bool story_is_unnamed(const Story *story);
bool story_runs_no_code(const Story *story);
/* The step's last event of a type before event `end`, or one of TRACE_NONE. A choice counts only if
 * it departs from the default schedule. */
TraceEvent story_find_event(const Story *story, TraceType type, uint32_t end);
