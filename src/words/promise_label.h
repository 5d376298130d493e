/* What a promise, its value and those who wait on it are called. The text is safe to print. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

/* What made it: "boil()", "wait(300)", "then(show)", "Promise.all"; and if another would go by the
 * same words, what tells them apart. `horizon` is as for label_add_task(). */
void label_add_promise(Buf *out, const Timeline *timeline, TracePromise id, uint32_t horizon);
/* What follows "the promise of": its label, or "line 3" where that would only say "new Promise". */
void label_add_promise_origin(Buf *out, const Timeline *timeline, TracePromise id,
                              uint32_t horizon);
/* For a job with no function of its own to go by: "Promise.all", "show (skipped)", "resolve of
 * load()". Returns false, having added nothing, if its subscription says no more. */
bool label_add_job(Buf *out, const Timeline *timeline, TraceSubscription id, uint32_t horizon);
/* Whether it has no callback for how its promise settled. */
bool label_is_passed_by(const Timeline *timeline, const TimelineSubscription *wait);
/* The callback, or the function that awaits; for a combinator or an adoption, its promise. */
void label_add_waiter(Buf *out, const Timeline *timeline, TraceSubscription id, uint32_t horizon);
/* The value or the reason of a settled promise; empty if the trace does not have it. */
TimelineText label_promise_value(const Timeline *timeline, TracePromise id);
