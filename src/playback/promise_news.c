#include "playback/promise_news.h"

#include "playback/promise_list.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* The aside that a step tells is among its last few. */
    MAX_ASIDES_SEARCHED = 16
};

/* The subscription whose job the event at `position` queues, or 0. */
static TraceSubscription queued_at(const Timeline *timeline, uint32_t position) {
    if (position >= timeline_count(timeline))
        return 0;
    TraceEvent event = timeline_event(timeline, position);
    return event.type == TRACE_ENQUEUE ? timeline_task(timeline, event.task)->subscription : 0;
}

/* A function's result is told with its return, unless something comes of it. */
static bool settle_is_step(const Timeline *timeline, const TraceEvent *settle, uint32_t position) {
    const TimelinePromise *promise = timeline_promise(timeline, settle->promise);
    TraceSubscription woken = queued_at(timeline, position);
    if (woken && timeline_subscription(timeline, woken)->promise == settle->promise &&
        !settle->late)
        return promise_list_reveals(timeline, woken);
    bool is_result = promise->by == AGENT_ASYNC || promise->by == AGENT_THEN;
    bool has_followed = promise->first_try &&
                        timeline_try(timeline, promise->first_try)->outcome == OUTCOME_ADOPTING;
    return !promise->internal &&
           (!is_result || has_followed || settle->outcome != OUTCOME_FULFILLED);
}

static bool subscribe_is_step(const Timeline *timeline, const TraceEvent *wait, uint32_t position) {
    if (wait->inferred || wait->by == AGENT_COMBINATOR || wait->by == AGENT_HOST ||
        queued_at(timeline, position) == wait->subscription)
        return false;
    bool serves_user = wait->result && !timeline_promise(timeline, wait->result)->internal;
    return (serves_user || !wait->internal) && promise_list_reveals(timeline, wait->subscription);
}

bool promise_news_is_step(const Timeline *timeline, uint32_t nth) {
    TraceEvent aside = timeline_aside(timeline, nth);
    uint32_t position = timeline_aside_position(timeline, nth);
    switch (aside.type) {
    case TRACE_PROMISE:
        return !aside.internal && aside.by != AGENT_ASYNC && aside.by != AGENT_THEN;
    case TRACE_SUBSCRIBE:
        return subscribe_is_step(timeline, &aside, position);
    case TRACE_SETTLE:
        return settle_is_step(timeline, &aside, position);
    default:
        return false;
    }
}

/* Whether `settle` is what came of a function's leaving the stack, just before or after it. The
 * built-in loop settles an async function's promise while its frame is still there. */
static bool is_result_of(const Timeline *timeline, const TraceEvent *left, const TraceEvent *settle,
                         bool is_after) {
    const TimelinePromise *promise = timeline_promise(timeline, settle->promise);
    if (promise->by == AGENT_CONSTRUCTOR)
        return is_after && left->reason == REASON_THROW && settle->outcome == OUTCOME_REJECTED;
    if (left->reason == REASON_AWAIT || settle->late)
        return false;
    return promise->by == AGENT_THEN ||
           (promise->by == AGENT_ASYNC && !promise->api &&
            (!is_after || timeline_begin(timeline)->host == HOST_NODE));
}

bool promise_news_goes_with(const Timeline *timeline, const TraceEvent *before,
                            const TraceEvent *aside) {
    TracePromise joining = before->by != AGENT_COMBINATOR  ? 0
                           : before->type == TRACE_PROMISE ? before->promise
                                                           : before->result;
    switch (aside->type) {
    case TRACE_PROMISE:
        if (joining)
            return aside->by == AGENT_VALUE; /* an input that was no promise */
        return aside->internal || (aside->by == AGENT_ASYNC && before->type == TRACE_CALL);
    case TRACE_SUBSCRIBE:
        if (aside->by == AGENT_AWAIT)
            return before->type == TRACE_RETURN && before->reason == REASON_AWAIT;
        return joining && aside->result == joining;
    case TRACE_SETTLE:
        if (timeline_promise(timeline, aside->promise)->by == AGENT_VALUE)
            return aside->outcome != OUTCOME_ADOPTING &&
                   (joining ||
                    (before->type == TRACE_PROMISE && before->promise == aside->promise));
        return before->type == TRACE_RETURN && !before->inferred &&
               is_result_of(timeline, before, aside, true);
    default:
        return true;
    }
}

bool promise_news_is_executor(const Timeline *timeline, uint32_t call_at) {
    TraceEvent before = {0};
    for (uint32_t nth = timeline_first_aside_from(timeline, call_at + 1), searched = 0;
         nth-- > 0 && searched++ < MAX_ASIDES_SEARCHED &&
         timeline_aside_position(timeline, nth) == call_at;) {
        before = timeline_aside(timeline, nth);
        if (before.type == TRACE_PROMISE || before.type == TRACE_SUBSCRIBE ||
            before.type == TRACE_SETTLE)
            break;
    }
    return before.type == TRACE_PROMISE && before.by == AGENT_CONSTRUCTOR && !before.internal &&
           strcmp(timeline_string(timeline, before.api), "new Promise") == 0;
}

static bool is_made_by(const TraceEvent *made, const TraceEvent *call) {
    return made->type == TRACE_PROMISE && made->by == AGENT_ASYNC && !made->api &&
           !made->internal && !call->resumed && made->name == call->name &&
           made->site.file == call->site.file && made->site.line == call->site.line;
}

/* V8 makes the promise just before the call's first event, and SpiderMonkey just after. */
bool promise_news_is_async_call(const Timeline *timeline, uint32_t call_at) {
    TraceEvent call = timeline_event(timeline, call_at);
    uint32_t nth = timeline_first_aside_from(timeline, call_at);
    uint32_t end = MIN(nth + MAX_ASIDES_SEARCHED, timeline_first_aside_from(timeline, call_at + 2));
    for (; nth < end; nth++) {
        TraceEvent made = timeline_aside(timeline, nth);
        if (is_made_by(&made, &call))
            return true;
    }
    return false;
}

static TraceEvent reaction_of(const Timeline *timeline, TraceTask job) {
    TraceSubscription id = timeline_task(timeline, job)->subscription;
    if (!id || !promise_list_reveals(timeline, id))
        return (TraceEvent){0};
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    return (TraceEvent){.type = TRACE_REACT,
                        .task = job,
                        .subscription = id,
                        .promise = wait->promise,
                        .result = wait->result,
                        .by = wait->by};
}

static bool is_told_by(const Timeline *timeline, Step step, const TraceEvent *event, uint32_t nth) {
    TraceEvent aside = timeline_aside(timeline, nth);
    uint32_t position = timeline_aside_position(timeline, nth);
    if (event->type == TRACE_CALL && aside.type == TRACE_PROMISE && !aside.internal)
        return aside.by == AGENT_ASYNC
                   ? position >= step.event && is_made_by(&aside, event)
                   : position == step.event && promise_news_is_executor(timeline, step.event);
    if (event->type == TRACE_CALL)
        return false;
    if (aside.type == TRACE_SUBSCRIBE)
        return event->reason == REASON_AWAIT && aside.by == AGENT_AWAIT && position > step.event &&
               promise_list_reveals(timeline, aside.subscription);
    return aside.type == TRACE_SETTLE && !timeline_promise(timeline, aside.promise)->internal &&
           is_result_of(timeline, event, &aside, position > step.event);
}

TraceEvent promise_news_of(const Steps *steps, uint32_t number) {
    const Timeline *timeline = steps_timeline(steps);
    Step step = steps_get(steps, number);
    TraceEvent event = steps_event(steps, number);
    if (step.folded || steps_options(steps) & STEPS_NO_PROMISES || !promise_list_is_kept(timeline))
        return (TraceEvent){0};
    if (trace_type_is_aside(event.type))
        return trace_type_is_of_page(event.type) ? (TraceEvent){0} : event;
    if (event.type == TRACE_ENQUEUE || event.type == TRACE_START)
        return reaction_of(timeline, event.task);
    if (event.type != TRACE_CALL && event.type != TRACE_RETURN && event.type != TRACE_END)
        return (TraceEvent){0};
    uint32_t first = steps_get(steps, number - 1).asides;
    for (uint32_t nth = step.asides; nth-- > first && step.asides - nth <= MAX_ASIDES_SEARCHED;)
        if (is_told_by(timeline, step, &event, nth))
            return timeline_aside(timeline, nth);
    return (TraceEvent){0};
}
