/* Whether a run failed for want of its code, which says more of where it ran than of what it does:
 * a module that is missing or does not parse, or a built-in that the host lacks. */
#pragma once

#include "timeline/timeline.h"

/* Finds the first such error that nothing caught. */
bool unloaded_find(const Timeline *timeline, TraceEvent *error);
