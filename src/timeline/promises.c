#include "timeline/promises.h"

#include <assert.h>

void promises_init(Promises *promises) {
    spool_init(&promises->promises);
    spool_init(&promises->subscriptions);
    spool_init(&promises->tries);
}

void promises_done(Promises *promises) {
    spool_done(&promises->promises);
    spool_done(&promises->subscriptions);
    spool_done(&promises->tries);
}

uint32_t promises_count(const Promises *promises) {
    return (uint32_t)(promises->promises.len_bytes / sizeof(TimelinePromise));
}

TimelinePromise *promises_get(const Promises *promises, TracePromise promise) {
    assert(promise >= 1 && promise <= promises_count(promises));
    return (TimelinePromise *)promises->promises.data + (promise - 1);
}

uint32_t promises_subscription_count(const Promises *promises) {
    return (uint32_t)(promises->subscriptions.len_bytes / sizeof(TimelineSubscription));
}

TimelineSubscription *promises_subscription(const Promises *promises,
                                            TraceSubscription subscription) {
    assert(subscription >= 1 && subscription <= promises_subscription_count(promises));
    return (TimelineSubscription *)promises->subscriptions.data + (subscription - 1);
}

TimelineTry *promises_try(const Promises *promises, TimelineTryId id) {
    assert(id >= 1 && id <= promises->tries.len_bytes / sizeof(TimelineTry));
    return (TimelineTry *)promises->tries.data + (id - 1);
}

static const char *check_reaction(const Promises *promises, const TraceEvent *react) {
    if (!react->subscription || react->subscription > promises_subscription_count(promises))
        return "is about an unknown subscription";
    bool has_job = promises_subscription(promises, react->subscription)->job != 0;
    return has_job || !react->task ? "gives a subscription a job that it cannot have" : NULL;
}

const char *promises_check(const Promises *promises, const TraceEvent *aside) {
    static const char unknown[] = "is about an unknown promise";
    uint32_t count = promises_count(promises);
    bool is_known = aside->promise >= 1 && aside->promise <= count;
    if ((aside->type == TRACE_PROMISE || aside->type == TRACE_SETTLE) &&
        (aside->subscription || aside->result))
        return "has the fields of a subscription";
    switch (aside->type) {
    case TRACE_PROMISE:
        return aside->promise == count + 1 ? NULL : "makes a promise out of turn";
    case TRACE_SUBSCRIBE:
        if (aside->subscription != promises_subscription_count(promises) + 1)
            return "subscribes out of turn";
        return aside->promise <= count && aside->result <= count ? NULL : unknown;
    case TRACE_SETTLE:
        if (!is_known)
            return unknown;
        if (!aside->outcome)
            return "names no outcome";
        return aside->late || timeline_is_pending(promises_get(promises, aside->promise))
                   ? NULL
                   : "settles a promise a second time";
    case TRACE_REACT:
        return check_reaction(promises, aside);
    case TRACE_UNHANDLED:
        return is_known ? NULL : unknown;
    default:
        return NULL;
    }
}

bool promises_reserve(Promises *promises, const TraceEvent *aside) {
    if (aside->type == TRACE_PROMISE)
        return spool_reserve(&promises->promises, sizeof(TimelinePromise));
    if (aside->type == TRACE_SETTLE)
        return spool_reserve(&promises->tries, sizeof(TimelineTry));
    return aside->type != TRACE_SUBSCRIBE ||
           spool_reserve(&promises->subscriptions, sizeof(TimelineSubscription));
}

static void make(Promises *promises, const TraceEvent *event, TimelineMoment now) {
    TimelinePromise *promise = spool_grow(&promises->promises, sizeof *promise);
    *promise = (TimelinePromise){
        .by = event->by,
        .api = event->api,
        .name = event->name,
        .caller = event->caller,
        .site = event->site,
        .caller_site = event->caller_site,
        .made = now,
        .settled.position = TIMELINE_NEVER,
        .internal = event->internal,
    };
}

static void subscribe(Promises *promises, const TraceEvent *event, TimelineMoment now) {
    TimelineSubscription *subscription = spool_grow(&promises->subscriptions, sizeof *subscription);
    *subscription = (TimelineSubscription){
        .promise = event->promise,
        .result = event->result,
        .by = event->by,
        .api = event->api,
        .name = event->name,
        .excerpt = event->excerpt,
        .site = event->site,
        .made = now,
        .only = event->outcome,
        .internal = event->internal,
        .inferred = event->inferred,
    };
    if (event->promise) {
        TimelinePromise *promise = promises_get(promises, event->promise);
        if (promise->last_waiter)
            promises_subscription(promises, promise->last_waiter)->next_waiter =
                event->subscription;
        else
            promise->first_waiter = event->subscription;
        promise->last_waiter = event->subscription;
    }
    if (event->result) {
        TimelinePromise *result = promises_get(promises, event->result);
        subscription->previous_source = result->last_source;
        result->last_source = event->subscription;
        if (!result->source_count++)
            result->first_source = event->subscription;
    }
}

static void settle(Promises *promises, const TraceEvent *event, TimelineMoment now) {
    TimelinePromise *promise = promises_get(promises, event->promise);
    /* A getter of `then` can try again while the first try is still under way. */
    if (event->late && !promise->outcome)
        return;
    TimelineTry *attempt = spool_grow(&promises->tries, sizeof *attempt);
    *attempt = (TimelineTry){now, event->outcome, .late = event->late};
    TimelineTryId id = (TimelineTryId)(promises->tries.len_bytes / sizeof *attempt);
    *(promise->last_try ? &promises_try(promises, promise->last_try)->next : &promise->first_try) =
        id;
    promise->last_try = id;
    if (event->late)
        return;
    promise->outcome = event->outcome;
    if (event->outcome != OUTCOME_ADOPTING)
        promise->settled = now;
}

void promises_apply(Promises *promises, const TraceEvent *aside, TimelineMoment now) {
    if (aside->type == TRACE_PROMISE)
        make(promises, aside, now);
    else if (aside->type == TRACE_SUBSCRIBE)
        subscribe(promises, aside, now);
    else if (aside->type == TRACE_SETTLE)
        settle(promises, aside, now);
    else if (aside->type == TRACE_REACT)
        promises_subscription(promises, aside->subscription)->job = aside->task;
}
