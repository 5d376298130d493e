#include "addon/promises.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>

/* V8 passes its promise hook no data. */
static Probe *hooked_probe;

/* `resolver` is the task that resolves it now, or NULL. Returns 0 if the stack is used up. */
static uint64_t identify(Probe *probe, napi_value promise, napi_value resolver) {
    napi_value args[] = {promise, resolver};
    return js_to_id(probe->env,
                    js_call(probe->env, probe->promises.identify, COUNT_OF(args), args));
}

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
    if (probe->detail == DETAIL_FULL && probe->stack.count) {
        job->resumes = asker;
        stack_suspend(probe, (uint32_t)job->promise);
    }
}

static void file_reaction(Probe *probe) {
    Promises *promises = &probe->promises;
    Task *job = promises->reaction;
    promises->reaction = NULL;
    complete_await(probe, job);
    if (promises->parent_state != V8_PENDING) {
        expect_reaction(probe, job, promises->parent_state);
    } else if (promises->parent) {
        TaskQueue *reactions = map_get(&promises->reactions, promises->parent);
        if (!reactions) {
            reactions = mem_alloc(1, sizeof *reactions);
            map_put(&promises->reactions, promises->parent, reactions);
        }
        task_queue_push(reactions, job);
    } else {
        task_release(probe, job);
    }
}

static void finish_resolving(Probe *probe) {
    Promises *promises = &probe->promises;
    napi_handle_scope scope = NULL;
    napi_value promise = NULL;
    napi_open_handle_scope(probe->env, &scope);
    napi_get_reference_value(probe->env, promises->resolving, &promise);
    V8PromiseState state = probe->v8.promise_state(promise);
    napi_close_handle_scope(probe->env, scope);
    napi_delete_reference(probe->env, promises->resolving);
    promises->resolving = NULL;

    if (state == V8_PENDING) {
        Task *job = task_new(probe, KIND_THENABLE);
        job->promise = promises->resolving_serial;
        job->returned = promises->resolving_result;
        job->site = promises->resolving_site;
        job->internal = !runs_in_user_code(probe);
        jobs_expect(probe, job);
        return;
    }
    TaskQueue *reactions = map_take(&promises->reactions, promises->resolving_serial);
    while (reactions && reactions->count) {
        reactions->first->returned = promises->resolving_result;
        expect_reaction(probe, task_queue_shift(reactions), state);
    }
    free(reactions);
}

void promises_sync(Probe *probe) {
    if (probe->promises.reaction)
        file_reaction(probe);
    if (probe->promises.resolving)
        finish_resolving(probe);
}

static void note_parent(Probe *probe, Task *job, napi_value parent) {
    Promises *promises = &probe->promises;
    promises->parent_state = probe->v8.promise_state(parent);
    if (promises->parent_state == V8_PENDING) {
        promises->parent = identify(probe, parent, NULL);
        return;
    }
    napi_value settler = js_call(probe->env, promises->settler_of, 1, &parent);
    job->settled = js_type(probe->env, settler) == napi_number;
    job->settler = (TraceTask)js_to_id(probe->env, settler);
}

static void begin_reaction(Probe *probe, napi_value derived, napi_value parent) {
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
    job->promise = identify(probe, derived, NULL);
    job->subscriber = runs_current_id(probe);
    job->subscribed = true;
    job->internal = sample->empty ? !runs_in_user_code(probe) : !places_is_user(promises->asker);
    if (promises->asker || sample->empty)
        task_set_origin(probe, job, sample);
    note_parent(probe, job, parent);
    promises->reaction = job;
}

void promises_then(Probe *probe, const PromisesThen *call) {
    Promises *promises = &probe->promises;
    /* A subclass makes the new promise with its own constructor, which gives V8 no parent. By now
     * the job may be in the real queue, so it must be expected before the queues are compared. */
    if (!promises->reaction) {
        if (!runs_top(probe) || !runs_top(probe)->shown)
            probe_observe(probe);
        promises_sync(probe);
        begin_reaction(probe, call->derived, call->promise);
    }
    Task *job = promises->reaction;
    promises->asker = NULL;
    job->api = call->api;
    job->on_fulfilled = places_of_function(probe, call->on_fulfilled);
    job->on_rejected = places_of_function(probe, call->on_rejected);
    probe_observe(probe);
}

/* Finds the line that resolves a promise, in case that queues a job. */
static void note_resolver(Probe *probe, uint64_t serial) {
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
        promises->resolving_site = sample->user->site;
    else
        promises->resolving_site = is_result ? running->site : (TraceSite){0};
}

static void on_resolve(Probe *probe, napi_value promise) {
    Promises *promises = &probe->promises;
    const Task *running = runs_top(probe) ? runs_top(probe)->task : NULL;
    uint64_t own = running ? running->promise : 0;
    if (own && running->kind == KIND_AWAIT && promises->resolving &&
        map_get(&promises->reactions, promises->resolving_serial))
        promises->resolving_result = identify(probe, promise, NULL) == own;
    if (!promises->reaction)
        probe_observe(probe);
    uint64_t serial = identify(probe, promise, js_number(probe->env, runs_current_id(probe)));
    if (promises->reaction && promises->reaction->promise == serial) {
        task_release(probe, promises->reaction);
        promises->reaction = NULL;
        promises->sample_is_live = true;
    } else if (promises->reaction) {
        probe_observe(probe);
    }
    note_resolver(probe, serial);
    promises->resolving_serial = serial;
    promises->resolving_result = serial == own;
    napi_create_reference(probe->env, promise, 1, &promises->resolving);
}

static void on_before(Probe *probe, napi_value promise) {
    /* A vm context may have a queue of its own, whose jobs run inside the call that entered it. */
    if (!probe->v8.is_running_microtasks(probe->v8.isolate))
        return;
    probe_boundary(probe, true);
    jobs_start_promise(probe, identify(probe, promise, NULL));
}

static void on_after(Probe *probe) {
    const Run *run = runs_top(probe);
    if (!run || !jobs_is_job(run->task) || run->async_id ||
        !probe->v8.is_running_microtasks(probe->v8.isolate))
        return;
    probe_observe(probe);
    runs_end(probe, false);
}

static void on_promise(V8HookType type, napi_value promise, napi_value parent) {
    Probe *probe = hooked_probe;
    napi_handle_scope scope = NULL;
    napi_open_handle_scope(probe->env, &scope);
    switch (type) {
    case V8_HOOK_INIT:
        probe_observe(probe);
        if (js_type(probe->env, parent) == napi_object)
            begin_reaction(probe, promise, parent);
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
    napi_close_handle_scope(probe->env, scope);
}

void promises_start(Probe *probe) {
    hooked_probe = probe;
    probe->promises.await_word = trace_intern(probe->writer, "await");
    probe->v8.set_promise_hook(probe->v8.isolate, on_promise);
}
