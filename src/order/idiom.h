/* Ways of writing a promise that leave no doubt about who settles it. */
#pragma once

#include "timeline/timeline.h"

/* Whether the then() or await at `site` is plainly on a value that was never pending, as in
 * `Promise.resolve().then(…)` and `await null`. */
bool order_idiom_is_then_on_settled(const Timeline *timeline, TraceSite site);
bool order_idiom_is_await_of_settled(const Timeline *timeline, TraceSite site);
/* Whether the call at `site` is the operand of an await, as in `await timers.setTimeout(5)`. */
bool order_idiom_is_awaited_call(const Timeline *timeline, TraceSite site);
/* Whether the call of `api` at `site` is all that a promise's executor does, and its callback calls
 * no unknown function, as in `new Promise((resolve) => setTimeout(resolve, 5))`. */
bool order_idiom_is_whole_executor(const Timeline *timeline, TraceSite site, const char *api);
