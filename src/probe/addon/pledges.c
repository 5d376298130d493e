#include "addon/pledges.h"

#include "addon/js.h"
#include "addon/parts.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Finding who makes a promise costs a sample. Only a hot loop makes more than this without a
     * turn of the loop, and at `--detail tasks` the rest of its promises are made unseen. */
    MAX_STREAK = 10000
};

struct Pledge {
    Pledge *older, *newer; /* until it is reported */
    TracePromise id;       /* 0 until then */
    TraceAgent by;
    TraceString api;
    const Place *maker, *caller;
    bool is_adopting;
    bool is_lost;       /* it was collected before it was reported */
    bool concerns_user; /* their code made it, asked for it or waits on it */
};

static Pledge *find(const Pledges *pledges, uint64_t serial) {
    return serial ? map_get(&pledges->pending, serial) : NULL;
}

static void unlist(Pledges *pledges, const Pledge *pledge) {
    *(pledge->older ? &pledge->older->newer : &pledges->oldest) = pledge->newer;
    *(pledge->newer ? &pledge->newer->older : &pledges->newest) = pledge->older;
}

/* `value` may be NULL. */
static void emit_settle(Probe *probe, TraceEvent *settle, napi_value value) {
    Buf text = {0};
    if (value)
        js_to_bytes(probe->env, probe_call(probe, probe->pledges.preview, 1, &value), &text);
    settle->type = TRACE_SETTLE;
    settle->text = text.data;
    settle->text_len = text.len;
    probe_emit(probe, settle);
    buf_done(&text);
}

static void report_oldest(Probe *probe) {
    Pledges *pledges = &probe->pledges;
    Pledge *pledge = pledges->oldest;
    unlist(pledges, pledge);
    pledge->id = probe_next_number(&pledges->count);
    TraceEvent event = {.type = TRACE_PROMISE,
                        .promise = pledge->id,
                        .by = pledge->by,
                        .api = pledge->api,
                        .internal = !places_is_user(pledge->maker)};
    if (pledge->maker) {
        event.name = pledge->maker->name;
        event.site = pledge->maker->site;
    }
    if (places_is_user(pledge->caller)) {
        event.caller = pledge->caller->name;
        event.caller_site = pledge->caller->site;
    }
    probe_emit(probe, &event);
    if (pledge->is_adopting)
        emit_settle(probe, &(TraceEvent){.promise = pledge->id, .outcome = OUTCOME_ADOPTING}, NULL);
    if (pledge->is_lost)
        free(pledge);
}

/* Returns its number; 0 for NULL. */
static TracePromise report(Probe *probe, const Pledge *pledge) {
    while (pledge && !pledge->id)
        report_oldest(probe);
    return pledge ? pledge->id : 0;
}

static Pledge *add(Probe *probe, uint64_t serial, Pledge facts) {
    Pledges *pledges = &probe->pledges;
    Pledge *pledge = mem_check(malloc(sizeof *pledge));
    *pledge = facts;
    pledge->concerns_user = places_is_user(facts.maker) || places_is_user(facts.caller);
    pledge->older = pledges->newest;
    *(pledges->newest ? &pledges->newest->newer : &pledges->oldest) = pledge;
    pledges->newest = pledge;
    map_put(&pledges->pending, serial, pledge);
    /* That of an async function comes after its call, which the function has yet to tell of. */
    bool is_early = facts.by == AGENT_ASYNC && facts.maker && facts.maker->is_rewritten &&
                    lines_are_followed(&probe->lines);
    if (probe->detail == DETAIL_FULL && !is_early)
        report(probe, pledge);
    return pledge;
}

static bool is_within_budget(Probe *probe) {
    Pledges *pledges = &probe->pledges;
    if (pledges->streak_part != parts_current(probe)) {
        pledges->streak_part = parts_current(probe);
        pledges->streak = 0;
    }
    if (probe->detail == DETAIL_FULL || pledges->streak < MAX_STREAK)
        return true;
    if (!pledges->has_lost)
        probe_emit(probe, &(TraceEvent){.type = TRACE_UNWATCHED});
    pledges->has_lost = true;
    return false;
}

static Pledge made_by_code(Probe *probe, const Sample *sample, TraceAgent by, TraceString api) {
    probe->pledges.streak++;
    const Place *maker = sample->count ? sample->frames[0] : NULL;
    const Place *next = sample->count > 1 ? sample->frames[1] : NULL;
    return (Pledge){.by = by,
                    .api = api,
                    .maker = maker,
                    .caller = places_is_user(maker) ? next : sample->user};
}

/* The stack that V8 gives an addon leaves built-in functions out, so JavaScript is asked, once. */
static void learn_maker(Probe *probe, Place *place) {
    napi_value found = probe_call(probe, probe->pledges.name_maker, 0, NULL);
    place->makes = (TraceAgent)js_to_id(probe->env, js_field(probe->env, found, "by"));
    place->makes_with = probe_intern(probe, js_field(probe->env, found, "api"));
}

static Pledge describe(Probe *probe, const Sample *sample) {
    if (sample->api || !sample->count)
        return (Pledge){
            .by = AGENT_HOST, .api = sample->api ? sample->api->name : 0, .caller = sample->user};
    if (!sample->top->makes)
        learn_maker(probe, sample->top);
    Pledge facts = made_by_code(probe, sample, sample->top->makes, sample->top->makes_with);
    /* A request to an async generator is made in the frame of the code that asks. */
    if (facts.by == AGENT_HOST || (facts.by == AGENT_ASYNC && facts.api)) {
        facts.caller = facts.maker;
        facts.maker = NULL;
    }
    return facts;
}

void pledges_make(Probe *probe, uint64_t serial) {
    Pledges *pledges = &probe->pledges;
    bool joins = pledges->joining_api && !pledges->joining;
    bool is_seen = is_within_budget(probe);
    if (!joins && !is_seen)
        return;
    Sample sample;
    sample.count = 0;
    sample.user = NULL;
    if (is_seen)
        stack_glance(probe, &sample);
    if (joins) {
        pledges->joining = serial;
        add(probe, serial, made_by_code(probe, &sample, AGENT_COMBINATOR, pledges->joining_api));
    } else if (add(probe, serial, describe(probe, &sample))->by == AGENT_ASYNC) {
        pledges->calls = mem_reserve(pledges->calls, &pledges->call_capacity,
                                     pledges->call_count + 1, sizeof *pledges->calls);
        pledges->calls[pledges->call_count++] = serial;
    }
}

void pledges_join(Probe *probe, TraceString api) {
    probe->pledges.joining_api = api;
    probe->pledges.joining = 0;
}

static uint64_t awaiting_call(Probe *probe, const PledgeWait *wait, const Sample *sample) {
    Pledges *pledges = &probe->pledges;
    while (pledges->call_count) {
        uint64_t serial = pledges->calls[--pledges->call_count];
        const Pledge *call = find(pledges, serial);
        if (call && !call->is_adopting && serial != wait->promise &&
            (!call->maker || call->maker->name == sample->frames[0]->name))
            return serial;
    }
    return sample->count == 1 ? runs_top(probe)->task->call : 0;
}

/* Sets what subscribes, and returns the promise that it will go on to settle. */
static uint64_t find_result(Probe *probe, Task *job, const PledgeWait *wait, const Sample *sample,
                            TraceEvent *event) {
    Pledges *pledges = &probe->pledges;
    const Task *running = runs_top(probe)->task;
    if (job->kind == KIND_AWAIT) {
        event->by = AGENT_AWAIT;
        return job->call = awaiting_call(probe, wait, sample);
    }
    if (!wait->is_then) {
        event->by = AGENT_HOST;
        return 0;
    }
    if (running->kind == KIND_THENABLE && !sample->count) {
        event->by = AGENT_ADOPTION;
        return running->promise;
    }
    if (job->api == pledges->joining_api) {
        event->by = AGENT_COMBINATOR;
        return pledges->joining;
    }
    event->by = AGENT_THEN;
    if (job->promise && !find(pledges, job->promise) && is_within_budget(probe))
        add(probe, job->promise, made_by_code(probe, sample, AGENT_THEN, job->api));
    return job->promise;
}

/* Promise.race() passes on any outcome at once, all() a rejection, and any() a fulfilment. */
static void expect_try(Probe *probe, Task *job, uint64_t result, TracePromise number) {
    if (job->api == trace_intern(probe->writer, "Promise.allSettled"))
        return;
    job->joins = result;
    job->joins_number = number;
    job->counts = job->api == trace_intern(probe->writer, "Promise.all")   ? REASON_RETURN
                  : job->api == trace_intern(probe->writer, "Promise.any") ? REASON_REJECTION
                                                                           : REASON_NONE;
}

void pledges_subscribe(Probe *probe, Task *job, const PledgeWait *wait, const Sample *sample) {
    Pledges *pledges = &probe->pledges;
    if (!runs_top(probe))
        return;
    TraceEvent event = {.type = TRACE_SUBSCRIBE, .promise = wait->number};
    uint64_t result = find_result(probe, job, wait, sample, &event);
    if (probe->detail != DETAIL_FULL &&
        ((!wait->promise && !wait->number) || event.by == AGENT_HOST))
        return;
    if (wait->promise) {
        Pledge *awaited = find(pledges, wait->promise);
        awaited = awaited ? awaited : add(probe, wait->promise, (Pledge){0});
        awaited->concerns_user |= !job->internal || wait->has_users_callback;
        event.promise = report(probe, awaited);
    }
    event.result = report(probe, find(pledges, result));
    if (event.by == AGENT_COMBINATOR && event.result && !pledges->hears_late_tries)
        expect_try(probe, job, result, event.result);
    event.subscription = job->subscription = probe_next_number(&pledges->subscription_count);
    event.api = job->api;
    event.site = job->site;
    event.name = event.by == AGENT_AWAIT ? job->name : wait->callback;
    event.excerpt = wait->excerpt;
    event.outcome = wait->only;
    event.internal = event.by == AGENT_THEN ? !wait->has_users_callback : job->internal;
    probe_emit(probe, &event);
}

/* Returns its number. */
static TracePromise tell_settled(Probe *probe, const Pledge *pledge, napi_value promise,
                                 TraceEvent *settle) {
    settle->promise = report(probe, pledge);
    if (probe->detail != DETAIL_FULL || !pledge->concerns_user ||
        settle->outcome == OUTCOME_ADOPTING) {
        emit_settle(probe, settle, NULL);
        return settle->promise;
    }
    napi_handle_scope scope = NULL;
    napi_open_handle_scope(probe->env, &scope);
    emit_settle(probe, settle, probe->v8.promise_result(promise));
    napi_close_handle_scope(probe->env, scope);
    return settle->promise;
}

void pledges_settle(Probe *probe, Stamp *stamp, napi_value promise, TraceOutcome outcome,
                    TraceSite site) {
    Pledges *pledges = &probe->pledges;
    uint64_t serial = stamp->serial;
    Pledge *pledge = find(pledges, serial);
    if (!pledge)
        return;
    if (pledges->call_count && pledges->calls[pledges->call_count - 1] == serial)
        pledges->call_count--;
    /* Its promise keeps its number, for those who come to it later. */
    if (pledge->id || outcome == OUTCOME_REJECTED)
        stamp->number =
            tell_settled(probe, pledge, promise, &(TraceEvent){.outcome = outcome, .site = site});
    pledge->is_adopting = outcome == OUTCOME_ADOPTING;
    if (pledge->is_adopting)
        return;
    if (!pledge->id)
        unlist(pledges, pledge);
    free(map_take(&pledges->pending, serial));
}

/* When it is reported must not depend on when V8 collects. */
void pledges_forget(Probe *probe, uint64_t serial) {
    Pledge *pledge = map_take(&probe->pledges.pending, serial);
    if (pledge && !pledge->id)
        pledge->is_lost = true;
    else
        free(pledge);
}

void pledges_try_late(Probe *probe, napi_value promise, TraceOutcome outcome, napi_value value) {
    TraceEvent event = {
        .promise = stamps_of(probe, promise)->number, .outcome = outcome, .late = true};
    if (!event.promise) /* it may be adopting */
        event.promise = report(probe, find(&probe->pledges, stamps_of(probe, promise)->serial));
    if (!event.promise)
        return;
    if (probe->detail == DETAIL_FULL) {
        Sample sample;
        stack_sample(probe, STACK_REACH_PROMISE, &sample);
        event.site = sample.user ? sample.user->site : event.site;
    }
    emit_settle(probe, &event, event.site.file ? value : NULL);
}

void pledges_start_job(Probe *probe, const Task *job) {
    if (job->outcome == job->counts || find(&probe->pledges, job->joins))
        return;
    TraceOutcome outcome = job->outcome == REASON_RETURN ? OUTCOME_FULFILLED : OUTCOME_REJECTED;
    probe_emit(probe, &(TraceEvent){.type = TRACE_SETTLE,
                                    .promise = job->joins_number,
                                    .outcome = outcome,
                                    .late = true});
}

void pledges_report_unhandled(Probe *probe, napi_value promise) {
    promises_sync(probe, false);
    TraceEvent event = {.type = TRACE_UNHANDLED, .promise = stamps_of(probe, promise)->number};
    if (event.promise)
        probe_emit(probe, &event);
}

void pledges_report_made(Probe *probe) {
    while (probe->pledges.oldest)
        report_oldest(probe);
}

void pledges_end_run(Probe *probe, const Task *task) {
    Pledges *pledges = &probe->pledges;
    pledges_report_made(probe);
    pledges->call_count = 0;
    if (!jobs_is_job(task))
        pledges->streak = 0;
}
