/* A part's share of a timeline: which events are its own, and whose the others are. */
#pragma once

#include "playback/steps.h"

/* Whether event `index` is the doing of `part` or of a part inside it, or happens to a callback of
 * theirs. */
bool share_has_event(const Timeline *timeline, TracePart part, uint32_t index);
/* The same, or whether it came while the part lasted. */
bool share_spans_event(const Timeline *timeline, TracePart part, uint32_t index);
/* The part that event `index` is best said to belong to, or 0. */
TracePart share_owner(const Timeline *timeline, uint32_t index);

/* Who cut in during a step of STEP_OTHERS. */
typedef struct {
    TracePart part;    /* the first part to print, or else to run; 0 if only other code ran */
    uint32_t event;    /* where it did */
    uint32_t more;     /* how many other parts ran… */
    bool uncounted;    /* …at least, for the step is too long to look through */
    bool has_partless; /* so did code that is in no part */
} ShareOthers;

ShareOthers share_others(const Steps *steps, Step step);
/* The console entries that such a step wrote are those from `*first` up to the one returned. */
uint32_t share_console_range(const Timeline *timeline, Step step, uint32_t *first);
