/* What an author may call a callback: its function's name, or any label that it has on screen, in
 * whichever language the author's screen was. */
#pragma once

#include "timeline/timeline.h"

/* Says whether `text` fits one of the names. */
typedef bool NameTest(const char *text, const char *name);

/* Tries the names that `task` has once `position` events have come, and those it ends up with. */
bool names_fit_task(const Timeline *timeline, TraceTask task, uint32_t position, NameTest *fits,
                    const char *text);
/* The same for the frame that the call event `called_at` began. */
bool names_fit_call(const Timeline *timeline, uint32_t called_at, NameTest *fits, const char *text);

/* Two such tests: the text is the name, perhaps in backticks or followed by "()"… */
NameTest names_is;
/* …or it has the name in it, as a word of its own. */
NameTest names_mentions;
