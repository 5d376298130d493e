#include "narrate/choose_promise.h"

#include "base/mem.h"
#include "playback/promise_news.h"
#include "words/promise_label.h"

#include <string.h>

typedef struct {
    const char *api;
    Phrase begins, fulfilled, rejected;
} Combinator;

static const Combinator *combinator_of(const Story *story) {
    static const Combinator rows[] = {
        {"Promise.all", SAY_JOIN_ALL, SAY_JOINED_ALL, SAY_JOIN_FAILED_ALL},
        {"Promise.allSettled", SAY_JOIN_ALL_SETTLED, SAY_JOINED_ALL_SETTLED, SAY_JOIN_FAILED},
        {"Promise.any", SAY_JOIN_ANY, SAY_JOINED_ANY, SAY_JOIN_FAILED_ANY},
        {"Promise.race", SAY_JOIN_RACE, SAY_JOINED_RACE, SAY_JOIN_FAILED_RACE},
    };
    const char *api = timeline_string(story->timeline, story_promise(story)->api);
    const Combinator *row = rows;
    while (row + 1 < rows + COUNT_OF(rows) && strcmp(row->api, api) != 0)
        row++;
    return row;
}

static bool is_named(const Story *story, TraceString api, const char *name) {
    return strcmp(timeline_string(story->timeline, api), name) == 0;
}

static Phrase choose_made(const Story *story) {
    const TimelinePromise *promise = story_promise(story);
    if (promise->by == AGENT_COMBINATOR)
        return promise->source_count ? combinator_of(story)->begins : SAY_MADE;
    if (promise->by == AGENT_VALUE && promise->first_try &&
        timeline_try(story->timeline, promise->first_try)->outcome != OUTCOME_ADOPTING)
        return promise->outcome == OUTCOME_REJECTED ? SAY_MADE_REJECTED : SAY_MADE_FULFILLED;
    if (story->event.type == TRACE_CALL)
        return promise->by == AGENT_ASYNC ? SAY_CALL_ASYNC : SAY_CALL_EXECUTOR;
    return is_named(story, promise->api, "new Promise") ? SAY_MADE_NEW : SAY_MADE;
}

static Phrase choose_subscribed(const Story *story, Phrase plain) {
    switch (story->news.by) {
    case AGENT_AWAIT:
        if (plain == SAY_AWAIT_UNWRITTEN || plain == SAY_AWAIT_UNWRITTEN_SETTLING)
            return plain;
        return story->event.type == TRACE_RETURN ? SAY_AWAIT_PROMISE : SAY_AWAIT_PROMISE_SEEN;
    case AGENT_ADOPTION:
        return SAY_FOLLOWS;
    default:
        return story->news.outcome == OUTCOME_REJECTED ? SAY_CATCH_WAITS : SAY_THEN_WAITS;
    }
}

static Phrase choose_queued(const Story *story, Phrase plain) {
    const TimelineSubscription *wait = story_subscription(story);
    const TimelinePromise *promise = story_promise(story);
    bool rejected = promise->outcome == OUTCOME_REJECTED;
    if (steps_is_pause(story->steps, story->step))
        return plain == SAY_AWAIT_READY ? SAY_AWAIT_SETTLED : plain;
    if (wait->made.aside > promise->settled.aside) {
        if (wait->by == AGENT_AWAIT)
            return SAY_AWAIT_SETTLED_SEEN;
        return rejected ? SAY_READY_REJECTED : SAY_READY_FULFILLED;
    }
    bool goes_by_call =
        wait->result && timeline_promise(story->timeline, wait->result)->call.arguments;
    if (wait->by == AGENT_AWAIT && (goes_by_call || !story_is_unnamed(story)))
        return SAY_WOKEN_AWAIT;
    if (wait->by == AGENT_COMBINATOR)
        return SAY_WOKEN_COMBINATOR;
    if (wait->by == AGENT_ADOPTION)
        return SAY_WOKEN_FOLLOWER;
    if (label_is_passed_by(story->timeline, wait))
        return rejected ? SAY_WOKEN_NO_CATCH : SAY_WOKEN_NO_THEN;
    return SAY_WOKEN;
}

static Phrase choose_started(const Story *story, Phrase plain) {
    const TimelineSubscription *wait = story_subscription(story);
    bool rejected = story_promise(story)->outcome == OUTCOME_REJECTED;
    TimelineText value = label_promise_value(story->timeline, wait->promise);
    if (wait->by == AGENT_COMBINATOR) {
        const TimelinePromise *result =
            wait->result ? timeline_promise(story->timeline, wait->result) : NULL;
        return result && result->settled.position > story->step.event ? SAY_START_COUNTED
                                                                      : SAY_START_COMBINATOR;
    }
    if (label_is_passed_by(story->timeline, wait))
        return rejected ? SAY_START_PASS_REJECTION : SAY_START_PASS_VALUE;
    bool says_nothing = !value.len || (!rejected && value.len == strlen("undefined") &&
                                       memcmp(value.text, "undefined", value.len) == 0);
    if (says_nothing || wait->internal || wait->by == AGENT_ADOPTION ||
        is_named(story, wait->api, "finally"))
        return plain;
    if (wait->by == AGENT_AWAIT)
        return rejected ? SAY_START_AWAIT_THROWS : SAY_START_AWAIT_GIVES;
    return rejected ? SAY_START_CATCHES : SAY_START_GIVEN;
}

/* An executor is no frame of its own on a sampled stack, but what it throws is put down to `new`.
 */
static bool is_thrown_by_executor(const Story *story) {
    TraceSite site = story_promise(story)->site;
    return story->event.type == TRACE_RETURN ||
           (story->news.outcome == OUTCOME_REJECTED &&
            memcmp(&site, &story->news.site, sizeof site) == 0);
}

static Phrase choose_late(const Story *story) {
    if (story_promise(story)->by == AGENT_COMBINATOR)
        return SAY_LATE_INPUT;
    if (is_thrown_by_executor(story))
        return SAY_LATE_THROW;
    return story->news.outcome == OUTCOME_REJECTED ? SAY_LATE_REJECT : SAY_LATE_RESOLVE;
}

static Phrase choose_resolved(const Story *story, bool is_awaited) {
    if (story->news.outcome == OUTCOME_ADOPTING)
        return SAY_RESOLVE_ADOPTS;
    if (story->news.outcome == OUTCOME_FULFILLED)
        return is_awaited ? SAY_RESOLVE : SAY_RESOLVE_UNHEARD;
    if (is_thrown_by_executor(story))
        return SAY_EXECUTOR_THROWS;
    return is_awaited ? SAY_REJECT : SAY_REJECT_UNHEARD;
}

static Phrase choose_call_result(const Story *story, bool is_awaited) {
    if (story->news.outcome == OUTCOME_ADOPTING)
        return SAY_ASYNC_ADOPTS;
    if (story->news.outcome == OUTCOME_REJECTED)
        return is_awaited ? SAY_ASYNC_THROWS : SAY_ASYNC_THROWS_UNHEARD;
    return story->event.type == TRACE_END ? SAY_ASYNC_ENDS : SAY_ASYNC_RETURNS;
}

static Phrase choose_handler_result(const Story *story, bool is_awaited) {
    const TimelineSubscription *source = story_subscription(story);
    bool rejected = story->news.outcome == OUTCOME_REJECTED;
    if (source && label_is_passed_by(story->timeline, source))
        return !rejected    ? SAY_PASSES_VALUE
               : is_awaited ? SAY_PASSES_REJECTION
                            : SAY_PASSES_REJECTION_UNHEARD;
    if (story->news.outcome == OUTCOME_ADOPTING)
        return is_named(story, story_promise(story)->api, "finally") ? SAY_FINALLY_ADOPTS
                                                                     : SAY_HANDLER_ADOPTS;
    if (rejected)
        return is_awaited ? SAY_HANDLER_THROWS : SAY_HANDLER_THROWS_UNHEARD;
    if (story->event.type == TRACE_END)
        return SAY_HANDLER_ENDS;
    return source && source->only == OUTCOME_REJECTED ? SAY_HANDLER_RECOVERS : SAY_HANDLER_RETURNS;
}

static Phrase choose_settled(const Story *story) {
    const TimelinePromise *promise = story_promise(story);
    TraceOutcome outcome = story->news.outcome;
    bool rejected = outcome == OUTCOME_REJECTED;
    bool is_awaited = promise->first_waiter &&
                      timeline_subscription(story->timeline, promise->first_waiter)->made.aside <
                          promise->settled.aside;
    if (story->news.late)
        return choose_late(story);
    if (outcome != OUTCOME_ADOPTING &&
        timeline_try(story->timeline, promise->first_try)->outcome == OUTCOME_ADOPTING)
        return rejected ? SAY_FOLLOWED_REJECTION : SAY_FOLLOWED_VALUE;
    if (promise->by == AGENT_ASYNC && promise->api)
        return rejected ? SAY_REJECTED_REQUEST : SAY_FULFILLED_REQUEST;
    switch (promise->internal ? AGENT_HOST : promise->by) {
    case AGENT_CONSTRUCTOR:
        return choose_resolved(story, is_awaited);
    case AGENT_ASYNC:
        return choose_call_result(story, is_awaited);
    case AGENT_THEN:
        return choose_handler_result(story, is_awaited);
    case AGENT_COMBINATOR:
        return rejected ? combinator_of(story)->rejected : combinator_of(story)->fulfilled;
    case AGENT_VALUE:
        return outcome == OUTCOME_ADOPTING ? SAY_RESOLVE_ADOPTS
               : rejected                  ? SAY_MADE_REJECTED
                                           : SAY_MADE_FULFILLED;
    default:
        return rejected ? SAY_REJECTED : SAY_FULFILLED;
    }
}

/* The return of a function whose promise is no news in this step. */
static Phrase choose_return(const Story *story, Phrase plain) {
    uint32_t call_at = story_find_call(story);
    if (call_at == TIMELINE_NEVER || steps_options(story->steps) & STEPS_NO_PROMISES)
        return plain;
    if (promise_news_is_async_call(story->timeline, call_at))
        return SAY_RETURN_ASYNC;
    return plain == SAY_RETURN && promise_news_is_executor(story->timeline, call_at)
               ? SAY_RETURN_EXECUTOR
               : plain;
}

static Phrase choose_exit(const State *state) {
    for (uint32_t i = 0; state && i < state->promise_slots; i++)
        if (state->promises[i].holds_users_code && !state_is_settled(&state->promises[i]))
            return SAY_PHASE_EXIT_PENDING;
    return SAY_PHASE_EXIT;
}

Phrase narrate_choose_promise(const Story *story, Phrase plain) {
    switch (story->news.type) {
    case TRACE_PROMISE:
        return choose_made(story);
    case TRACE_SUBSCRIBE:
        return choose_subscribed(story, plain);
    case TRACE_SETTLE:
        return choose_settled(story);
    case TRACE_REACT:
        return story->event.type == TRACE_START ? choose_started(story, plain)
                                                : choose_queued(story, plain);
    default:
        if (plain == SAY_PHASE_EXIT)
            return choose_exit(story->state);
        return plain == SAY_RETURN || plain == SAY_THROW ? choose_return(story, plain) : plain;
    }
}
