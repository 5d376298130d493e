#include "addon/promises.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>

/* V8 passes its promise hook no data. */
static _Thread_local Probe *hooked_probe;

static void expect_reaction(Probe *probe, Task *job, V8PromiseState state) {
    job->outcome = state == V8_FULFILLED ? REASON_RETURN : REASON_REJECTION;
    task_set_callback(job, state == V8_FULFILLED ? job->on_fulfilled : job->on_rejected);
    jobs_expect(probe, job);
}

/* A reaction that no call of then() has claimed is an await, or the work of Node or the engine. */
static void complete_await(Probe *probe, Task *job) {
    const Place *asker = probe->promises.asker;
    if (!asker)
        return;
    job->kind = KIND_AWAIT;
    job->api = probe->promises.await_word;
    task_set_callback(job, asker);
    /* What runs on is the caller of the function that awaits. */
    const Sample *sample = &probe->promises.sample;
    if (sample->count > 1 && runs_top(probe))
        runs_top(probe)->in_user_code = places_is_user(sample->frames[1]);
    if (probe->detail == DETAIL_FULL) {
        job->resumes = asker;
        job->frame = stack_suspend(probe, asker, (uint32_t)job->promise);
    }
}

static void file_reaction(Probe *probe) {
    Promises *promises = &probe->promises;
    Task *job = promises->reaction;
    promises->reaction = NULL;
    complete_await(probe, job);
    pledges_subscribe(probe, job, &promises->wait, &promises->sample);
    if (promises->parent_state != V8_PENDING) {
        expect_reaction(probe, job, promises->parent_state);
    } else if (promises->wait.promise) {
        TaskQueue *reactions = map_get(&promises->reactions, promises->wait.promise);
        if (!reactions) {
            reactions = mem_alloc(1, sizeof *reactions);
            map_put(&promises->reactions, promises->wait.promise, reactions);
        }
        task_queue_push(reactions, job);
    } else {
        task_release(probe, job);
    }
}

static Resolution *last_resolution(const Promises *promises) {
    return promises->resolving_count ? &promises->resolving[promises->resolving_count - 1] : NULL;
}

static void pop_resolution(Probe *probe) {
    probe->v8.let_go(last_resolution(&probe->promises)->promise);
    probe->promises.resolving_count--;
}

static void expect_adoption(Probe *probe, const Resolution *resolution, bool elsewhere) {
    pledges_settle(probe, resolution->stamp, resolution->promise, OUTCOME_ADOPTING,
                   resolution->site);
    Task *job = task_new(probe, KIND_THENABLE);
    job->promise = resolution->stamp->serial;
    job->returned = resolution->is_result;
    job->site = resolution->site;
    job->internal = !runs_in_user_code(probe);
    job->elsewhere = elsewhere;
    paths_branch(probe, job, NULL);
    jobs_expect(probe, job);
}

static void expect_reactions(Probe *probe, const Resolution *resolution, V8PromiseState state) {
    pledges_settle(probe, resolution->stamp, resolution->promise,
                   state == V8_FULFILLED ? OUTCOME_FULFILLED : OUTCOME_REJECTED, resolution->site);
    TaskQueue *reactions = map_take(&probe->promises.reactions, resolution->stamp->serial);
    while (reactions && reactions->count) {
        reactions->first->returned = resolution->is_result;
        expect_reaction(probe, task_queue_shift(reactions), state);
    }
    free(reactions);
    resolution->stamp->is_settled = true;
}

/* Its reactions went with it, and will never run. */
static void forget(Probe *probe, uint64_t serial) {
    TaskQueue *reactions = map_take(&probe->promises.reactions, serial);
    while (reactions && reactions->count) {
        stack_forget(probe, reactions->first->frame);
        task_release(probe, task_queue_shift(reactions));
    }
    free(reactions);
    pledges_forget(probe, serial);
}

void promises_sync(Probe *probe, bool job_taken) {
    Promises *promises = &probe->promises;
    if (promises->reaction)
        file_reaction(probe);
    for (uint64_t serial; (serial = stamps_take_lost(&probe->stamps));)
        forget(probe, serial);
    for (const Resolution *last; (last = last_resolution(promises)); pop_resolution(probe)) {
        V8PromiseState state = probe->v8.promise_state(last->promise);
        if (state != V8_PENDING) {
            expect_reactions(probe, last, state);
        } else if (jobs_have_surplus(probe, job_taken)) {
            expect_adoption(probe, last, false);
        } else {
            promises->sample_is_live = false;
            break;
        }
    }
}

void promises_conclude(Probe *probe) {
    Promises *promises = &probe->promises;
    for (const Resolution *last; (last = last_resolution(promises)); pop_resolution(probe)) {
        if (promises->has_entered_vm && probe->v8.promise_state(last->promise) == V8_PENDING)
            expect_adoption(probe, last, true);
    }
}

size_t promises_enter_vm(Probe *probe) {
    probe->promises.has_entered_vm = true;
    return probe->runs.count;
}

void promises_leave_vm(Probe *probe, size_t mark) {
    /* A main script that has shown nothing yet may still turn out not to parse. */
    if (runs_top(probe) && !runs_top(probe)->shown)
        return;
    probe_observe(probe);
    jobs_conclude(probe);
    probe->promises.sample_is_live = false;
    while (probe->runs.count > mark && runs_top(probe)->task->elsewhere)
        runs_end(probe, true);
}

static bool is_elsewhere(const Probe *probe, napi_value handler) {
    return probe->promises.has_entered_vm && v8_has_own_queue(&probe->v8, probe->env, handler);
}

static void note_parent(Probe *probe, Task *job, napi_value parent, const Stamp *stamp) {
    Promises *promises = &probe->promises;
    promises->wait = (PledgeWait){0};
    promises->parent_state = probe->v8.promise_state(parent);
    if (promises->parent_state == V8_PENDING) {
        promises->wait.promise = stamp->serial;
        return;
    }
    job->settled = stamp->is_resolved;
    job->settler = stamp->settler;
    /* With other timing it might still have been pending. */
    if (probe->detail == DETAIL_FULL || job->settler != runs_current_id(probe))
        promises->wait.number = stamp->number;
}

static void begin_reaction(Probe *probe, const Stamp *derived, napi_value parent) {
    Promises *promises = &probe->promises;
    const Sample *sample = &promises->sample;
    if (!promises->sample_is_live) {
        stack_sample(probe, STACK_REACH_PROMISE, &promises->sample);
        stack_show(probe, sample);
    }
    if (sample->api)
        runs_top(probe)->in_user_code = false;
    promises->sample_is_live = false;
    promises->asker = sample->count && !sample->api ? sample->frames[0] : NULL;

    Task *job = task_new(probe, KIND_PROMISE);
    job->promise = derived ? derived->serial : 0;
    job->subscriber = runs_current_id(probe);
    job->subscribed = true;
    job->elsewhere = is_elsewhere(probe, NULL);
    job->internal = sample->empty ? !runs_in_user_code(probe) : !places_is_user(promises->asker);
    if (promises->asker || sample->empty)
        task_set_origin(probe, job, sample);
    paths_branch(probe, job, promises->asker);
    Stamp *awaited = stamps_of(probe, parent);
    note_parent(probe, job, parent, awaited);
    if (awaited->serial == promises->wrapper && awaited->is_settled)
        stamps_discard(probe, awaited);
    promises->reaction = job;
}

/* A built-in function with no name is the resolve() of another promise, which then waits too. */
static void note_callback(Probe *probe, const PromisesThen *call, const Task *job) {
    PledgeWait *wait = &probe->promises.wait;
    wait->is_then = true;
    if (!wait->promise && !wait->number && probe->detail != DETAIL_FULL)
        return;
    bool fulfils = js_type(probe->env, call->on_fulfilled) == napi_function;
    if (fulfils != (js_type(probe->env, call->on_rejected) == napi_function))
        wait->only = fulfils ? OUTCOME_FULFILLED : OUTCOME_REJECTED;
    const Place *callback = fulfils ? job->on_fulfilled : job->on_rejected;
    wait->excerpt = callback ? callback->excerpt : 0;
    if (callback)
        wait->callback = callback->name;
    else if (fulfils && !job->internal)
        wait->callback = probe_intern(probe, probe->v8.function_name(call->on_fulfilled));
    wait->has_users_callback = places_is_user(callback) || (!job->internal && wait->callback);
}

/* Once the callback of a finally() has returned, the engine calls then() on its result. */
static bool is_finallys_own(Probe *probe) {
    const Run *run = runs_top(probe);
    return run && !probe->promises.sample.count && run->task->kind == KIND_PROMISE &&
           run->task->api == trace_intern(probe->writer, "finally");
}

void promises_then(Probe *probe, const PromisesThen *call) {
    Promises *promises = &probe->promises;
    /* A subclass makes the new promise with its own constructor, which gives V8 no parent. By now
     * the job may be in the real queue, so it must be expected before the queues are compared. */
    if (!promises->reaction) {
        if (!runs_top(probe) || !runs_top(probe)->shown)
            probe_observe(probe);
        promises_sync(probe, false);
        /* Such a constructor may return what is no promise. */
        bool is_promise = false;
        napi_is_promise(probe->env, call->derived, &is_promise);
        begin_reaction(probe, is_promise ? stamps_of(probe, call->derived) : NULL, call->promise);
    }
    Task *job = promises->reaction;
    promises->asker = NULL;
    job->api = is_finallys_own(probe) ? runs_top(probe)->task->api : call->api;
    if (js_type(probe->env, call->callback) == napi_function) {
        job->on_fulfilled = job->on_rejected = places_of_function(probe, call->callback);
    } else {
        job->on_fulfilled = places_of_function(probe, call->on_fulfilled);
        job->on_rejected = places_of_function(probe, call->on_rejected);
    }
    if (js_type(probe->env, call->on_fulfilled) == napi_function)
        job->elsewhere = is_elsewhere(probe, call->on_fulfilled);
    else if (js_type(probe->env, call->on_rejected) == napi_function)
        job->elsewhere = is_elsewhere(probe, call->on_rejected);
    note_callback(probe, call, job);
    probe_observe(probe);
}

/* The line that resolves a promise, in case that queues a job. */
static TraceSite find_resolver(Probe *probe, uint64_t serial) {
    Promises *promises = &probe->promises;
    const Sample *sample = &promises->sample;
    const Task *running = runs_top(probe)->task;
    bool is_result = serial == running->promise;
    bool is_awaited = probe->detail == DETAIL_FULL && map_get(&promises->reactions, serial);
    bool wants_sample = probe->detail == DETAIL_FULL && (is_awaited || !is_result);
    if (wants_sample && !promises->sample_is_live)
        stack_sample(probe, STACK_REACH_PROMISE, &promises->sample);
    if (is_awaited)
        stack_show(probe, sample);

    if ((wants_sample || promises->sample_is_live) && sample->user)
        return sample->user->site;
    return is_result ? running->site : (TraceSite){0};
}

static void on_resolve(Probe *probe, napi_value promise) {
    Promises *promises = &probe->promises;
    const Task *running = runs_top(probe) ? runs_top(probe)->task : NULL;
    uint64_t own = running ? running->promise : 0;
    Stamp *stamp = stamps_of(probe, promise);
    uint64_t serial = stamp->serial;
    Resolution *last = last_resolution(promises);
    if (own && running->kind == KIND_AWAIT && last &&
        map_get(&promises->reactions, last->stamp->serial))
        last->is_result = serial == own;
    /* With no length to go by, a second hook is the only sign that the first queued nothing. */
    if (last && !probe->v8.queue_length && last->stamp == stamp)
        pop_resolution(probe);
    if (!promises->reaction)
        probe_observe(probe);
    stamp->settler = runs_current_id(probe);
    stamp->is_resolved = true;
    if (promises->reaction && promises->reaction->promise == serial) {
        task_release(probe, promises->reaction);
        promises->reaction = NULL;
        promises->sample_is_live = true;
        promises->wrapper = serial;
    } else if (promises->reaction) {
        probe_observe(probe);
    }
    Resolution resolution = {.promise = v8_hold(&probe->v8, promise),
                             .stamp = stamp,
                             .site = find_resolver(probe, serial),
                             .is_result = serial == own};
    if (promises->resolving_count == promises->resolving_capacity)
        promises->resolving = mem_reserve(promises->resolving, &promises->resolving_capacity,
                                          promises->resolving_count + 1, sizeof resolution);
    promises->resolving[promises->resolving_count++] = resolution;
}

static void on_before(Probe *probe, napi_value promise) {
    if (is_elsewhere(probe, NULL)) {
        probe_observe(probe);
        jobs_conclude(probe);
        jobs_start_elsewhere(probe, stamps_of(probe, promise)->serial);
    } else if (probe->v8.is_running_microtasks(probe->v8.isolate)) {
        probe_boundary(probe, true);
        jobs_start_promise(probe, stamps_of(probe, promise)->serial);
    }
}

static void on_after(Probe *probe) {
    const Run *run = runs_top(probe);
    if (!run || !jobs_is_job(run->task) || run->async_id ||
        !(run->task->elsewhere || probe->v8.is_running_microtasks(probe->v8.isolate)))
        return;
    probe_observe(probe);
    runs_end(probe, false);
}

/* V8 has opened a scope for the handles of this call. */
static void on_promise(V8HookType type, napi_value promise, napi_value parent) {
    Probe *probe = hooked_probe;
    stalls_enter(probe);
    switch (type) {
    case V8_HOOK_INIT:
        probe_observe(probe);
        if (v8_address(parent) != probe->v8.undefined)
            begin_reaction(probe, stamps_add(probe, promise), parent);
        else
            pledges_make(probe, stamps_add(probe, promise)->serial);
        break;
    case V8_HOOK_RESOLVE:
        on_resolve(probe, promise);
        break;
    case V8_HOOK_BEFORE:
        on_before(probe, promise);
        break;
    case V8_HOOK_AFTER:
        on_after(probe);
        break;
    }
    stalls_leave(probe);
}

/* V8 tells Node alone of a late try, so this stands in between. */
static void on_reject_message(V8RejectMessage message) {
    Probe *probe = hooked_probe;
    bool is_late =
        message.event == V8_REJECT_AFTER_RESOLVED || message.event == V8_RESOLVE_AFTER_RESOLVED;
    if (is_late && runs_top(probe) && runs_top(probe)->shown) {
        napi_handle_scope scope = NULL;
        napi_open_handle_scope(probe->env, &scope);
        probe_observe(probe);
        pledges_try_late(probe, message.promise,
                         message.event == V8_REJECT_AFTER_RESOLVED ? OUTCOME_REJECTED
                                                                   : OUTCOME_FULFILLED,
                         message.value);
        napi_close_handle_scope(probe->env, scope);
    }
    probe->v8.node_reject_hook(message);
}

void promises_start(Probe *probe) {
    hooked_probe = probe;
    probe->promises.await_word = trace_intern(probe->writer, "await");
    probe->v8.set_promise_hook(probe->v8.isolate, on_promise);
    if (probe->v8.node_reject_hook)
        probe->v8.set_reject_hook(probe->v8.isolate, on_reject_message);
}

void promises_stop(Probe *probe) {
    probe->v8.set_promise_hook(probe->v8.isolate, NULL);
    if (probe->v8.node_reject_hook)
        probe->v8.set_reject_hook(probe->v8.isolate, probe->v8.node_reject_hook);
}
