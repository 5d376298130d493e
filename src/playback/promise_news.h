/* Which of the asides about promises are steps, and which aside a step of another kind tells.
 *
 * Most go with the event beside them: an await with its function's pause, a result with its return,
 * a new promise with the call of its executor. The others are steps between two events. */
#pragma once

#include "playback/steps.h"

/* Whether a step should tell aside `nth`, if no other takes it along. */
bool promise_news_is_step(const Timeline *timeline, uint32_t nth);
/* Whether `aside` reads as one thing with `before`, the event or aside that a step is about. */
bool promise_news_goes_with(const Timeline *timeline, const TraceEvent *before,
                            const TraceEvent *aside);
/* The aside that a step tells, or an event of TRACE_NONE. For a job that is queued or starts it is
 * a react, with the promise and the result of its subscription. */
TraceEvent promise_news_of(const Steps *steps, uint32_t number);
/* Whether the call event `call_at` is that of the executor of a promise of the user's. */
bool promise_news_is_executor(const Timeline *timeline, uint32_t call_at);
/* Whether it is the first of an async function. */
bool promise_news_is_async_call(const Timeline *timeline, uint32_t call_at);
