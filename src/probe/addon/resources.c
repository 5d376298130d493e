#include "addon/resources.h"

#include "addon/origins.h"
#include "addon/parts.h"
#include "addon/probe.h"

static Task *find(const Probe *probe, uint64_t async_id) {
    return map_get(&probe->resources, async_id);
}

static bool is_timer(const Task *task) {
    return task->kind == KIND_TIMEOUT || task->kind == KIND_INTERVAL;
}

/* Shows who is at work, when the trace is to have the stack. */
static void show_stack(Probe *probe) {
    if (probe->detail != DETAIL_FULL)
        return;
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    stack_show(probe, &sample);
}

/* A callback that the program handed to Node to be called later. */
static Task *new_scheduled(Probe *probe, const Resource *resource) {
    probe_observe(probe);
    Task *task = task_new(probe, resource->kind);
    const Place *callback = places_of_function(probe, resource->callback);
    origins_find(probe, task, callback);
    task_set_callback(task, callback);
    paths_branch(probe, task, callback);
    task_set_async_id(probe, task, resource->async_id);
    return task;
}

/* Whether the running callback of a file request has only started the next one of its series, as
 * fs.readFile() does three times. The user's task then goes on waiting, for the new request. */
static bool continues_request(Probe *probe, const Resource *resource, const Sample *sample) {
    const Run *run = runs_top(probe);
    if (!run || run->shown || run->task->kind != KIND_FS || resource->kind != KIND_FS ||
        resource->type != RESOURCE_REQUEST || sample->count)
        return false;
    task_set_async_id(probe, run->task, resource->async_id);
    runs_retract(probe);
    return true;
}

/* Node makes some resources just before a callback: the socket that a server has accepted. */
static bool is_between_callbacks(Probe *probe) {
    return !runs_top(probe) && !probe->v8.is_running_microtasks(probe->v8.isolate);
}

static Task *new_between_callbacks(Probe *probe, const Resource *resource) {
    probe_read_clock(probe);
    phases_note_wake(probe);
    Task *task = task_new(probe, resource->kind);
    const Task *trigger = find(probe, resource->trigger_id);
    if (trigger && trigger->announced) {
        task->parent = trigger->id;
        task->site = trigger->site;
        task->part = trigger->part;
        task->path = trigger->path;
        task->asked_by_user = trigger->asked_by_user;
    }
    paths_branch(probe, task, NULL);
    return task;
}

static Task *new_asked_for(Probe *probe, const Resource *resource, const Sample *sample) {
    probe_observe(probe);
    stack_show(probe, sample);
    runs_top(probe)->in_user_code = false;
    Task *task = task_new(probe, resource->kind);
    task_set_origin(probe, task, sample);
    paths_branch(probe, task, sample->count && !resource->earlier_id ? sample->frames[0] : NULL);
    if (resource->type != RESOURCE_REQUEST) {
        task->errand_api = 0;
    } else if (stack_user_asked(sample)) {
        task->errand_api = task->api;
        task->errand_site = task->site;
    } else if (task->errand_api) {
        task->api = task->errand_api;
        task->site = task->errand_site;
    }
    task->internal = !stack_user_asked(sample) && !task->errand_api;
    const Place *callback = places_of_function(probe, resource->callback);
    if (places_is_user(callback))
        task_set_callback(task, callback);
    return task;
}

/* Work that Node does outside JavaScript. It is the user's if the user's code asked for it, or if
 * it is a later step of a request that was. */
static void init_io(Probe *probe, const Resource *resource) {
    /* Sampling each use of a pooled socket would be the largest cost of tracing HTTP. Without
     * the stack it stays one task, with the line that opened it. */
    Task *socket = find(probe, resource->earlier_id);
    if (socket && probe->detail != DETAIL_FULL) {
        task_set_async_id(probe, socket, resource->async_id);
        socket->path = paths_current(probe);
        paths_branch(probe, socket, NULL);
        parts_assign(probe, resource->async_id, parts_current(probe));
        return;
    }
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    if (continues_request(probe, resource, &sample))
        return;
    Task *task = is_between_callbacks(probe) ? new_between_callbacks(probe, resource)
                                             : new_asked_for(probe, resource, &sample);
    task_set_async_id(probe, task, resource->async_id);
    if (resource->type == RESOURCE_SERVER) {
        task->internal = false;
        task->api = trace_intern(probe->writer, "Server.listen");
    }
    task->life = resource->type == RESOURCE_REQUEST ? TASK_ONCE : TASK_REPEATS;
    task->ref = resource->ref;
    task->is_pooled = resource->is_pooled;
    task_wait(probe, task);
}

static void init_timer(Probe *probe, const Resource *resource) {
    Task *timer = new_scheduled(probe, resource);
    timer->life = resource->kind == KIND_INTERVAL ? TASK_REPEATS : TASK_ONCE;
    timer->ref = resource->ref;
    timer->delay_us = (int64_t)resource->delay_ms * 1000;
    timer->asked_us = (int64_t)(resource->asked_ms * 1000);
    sharing_release(probe, timer);
    timers_restart(probe, timer);
    timers_wait(probe, timer);
    operations_note_timer(probe, timer);
}

static void init_source(Probe *probe, const Resource *resource) {
    runs_show(probe);
    Task *source = task_new(probe, resource->kind);
    source->life = TASK_SPAWNS;
    if (runs_top(probe))
        source->site = runs_top(probe)->task->site;
    source->errand_api = 0;
    paths_branch(probe, source, NULL);
    task_set_async_id(probe, source, resource->async_id);
}

void resources_init(Probe *probe, const Resource *resource) {
    /* The preload announces some requests itself, under the id of a resource that makes many. */
    Task *earlier = find(probe, resource->async_id);
    if (earlier) {
        task_set_async_id(probe, earlier, 0);
        task_release(probe, earlier);
    }
    switch (resource->type) {
    case RESOURCE_TICK:
        jobs_add_tick(probe, new_scheduled(probe, resource));
        break;
    case RESOURCE_MICROTASK:
        jobs_expect(probe, new_scheduled(probe, resource));
        break;
    case RESOURCE_TIMER:
        init_timer(probe, resource);
        break;
    case RESOURCE_IMMEDIATE:
        task_enqueue(probe, new_scheduled(probe, resource), QUEUE_CHECK, false);
        break;
    case RESOURCE_REQUEST:
    case RESOURCE_HANDLE:
    case RESOURCE_SERVER:
        init_io(probe, resource);
        operations_note_resource(probe, resource);
        break;
    case RESOURCE_SOURCE:
        init_source(probe, resource);
        operations_note_resource(probe, resource);
        break;
    }
}

/* The task for a handle's close callback, which takes its place. */
static Task *replace_with_closing(Probe *probe, Task *handle) {
    uint64_t async_id = handle->async_id;
    Task *closing = task_new(probe, KIND_CLOSE);
    closing->site = handle->site;
    sharing_release(probe, handle);
    closing->part = handle->part;
    closing->path = handle->path;
    paths_branch(probe, closing, NULL);
    task_set_async_id(probe, handle, 0);
    task_set_async_id(probe, closing, async_id);
    task_cancel(probe, handle, false);
    task_enqueue(probe, closing, QUEUE_CLOSE, false);
    return closing;
}

static void start_macrotask(Probe *probe, Task *task) {
    uint64_t async_id = task->async_id;
    sharing_release(probe, task);
    task->awaits_answer = false;
    if (task->life == TASK_SPAWNS) {
        const Task *source = task;
        task = task_new(probe, source->kind);
        task->parent = source->parent;
        task->site = source->site;
        task->part = source->part;
        task->path = source->path;
    }
    TraceQueue queue = phases_admit(probe, task);
    probe->runs.drain_due = false;
    if (task->kind == KIND_INTERVAL)
        timers_restart(probe, task);
    /* A port that its other end closed calls back one last time, with no call of close(). */
    else if (queue == QUEUE_CLOSE && task->life == TASK_REPEATS)
        task = replace_with_closing(probe, task);
    bool may_continue = task->kind == KIND_FS && task->named_for_good;
    runs_start_quietly(probe, task, queue)->async_id = async_id;
    if (!may_continue)
        runs_show(probe);
}

bool resources_before(Probe *probe, uint64_t async_id) {
    Task *task = find(probe, async_id);
    Run *run = runs_top(probe);
    if (task && jobs_is_job(task) && !task->running) {
        probe_boundary(probe, task->kind == KIND_MICROTASK);
        task = find(probe, async_id);
        if (task)
            jobs_start(probe, task);
        return true;
    }
    /* Native code that JavaScript called may call back at once. That is no turn of the loop. */
    if (run && (!run->open_ended || (task && run->task->kind == KIND_SCRIPT))) {
        run->reentries += run->async_id == async_id;
        sharing_enter_scope(probe, async_id, task);
        return true;
    }
    if (!task)
        return false;
    probe_boundary(probe, false);
    operations_before_run(probe, task);
    start_macrotask(probe, task);
    return true;
}

void resources_after(Probe *probe, uint64_t async_id) {
    sharing_leave_scope(probe, async_id);
    Run *run = runs_top(probe);
    if (!run || run->async_id != async_id)
        return;
    if (run->reentries) {
        run->reentries--;
        return;
    }
    probe_observe(probe);
    runs_end(probe, false);
}

void resources_destroy(Probe *probe, uint64_t async_id) {
    sharing_remove_scope(probe, async_id);
    Task *task = find(probe, async_id);
    if (!task || jobs_is_job(task) || task->running)
        return;
    if (task->list != TASK_UNLISTED) {
        runs_show(probe);
        probe_read_clock(probe);
    }
    task_cancel(probe, task, true);
}

void resources_clear(Probe *probe, uint64_t async_id) {
    Task *task = find(probe, async_id);
    if (!task)
        runs_miss(probe, runs_find_ended(probe, async_id), REASON_CLEAR);
    if (!task || (!is_timer(task) && task->kind != KIND_IMMEDIATE))
        return;
    probe_observe(probe);
    show_stack(probe);
    task_set_async_id(probe, task, 0);
    task_cancel(probe, task, false);
}

void resources_refresh(Probe *probe, uint64_t async_id) {
    Task *timer = find(probe, async_id);
    /* An interval restarts from the start of its callback, whatever the callback does. */
    if (!timer || !is_timer(timer) || (timer->running && timer->life == TASK_REPEATS))
        return;
    probe_observe(probe);
    if (parts_current(probe))
        timer->part = parts_current(probe);
    timers_restart(probe, timer);
    timers_wait(probe, timer);
}

void resources_set_ref(Probe *probe, uint64_t async_id, bool ref) {
    Task *task = find(probe, async_id);
    if (!task && !ref)
        runs_miss(probe, runs_find_ended(probe, async_id), REASON_UNREF);
    if (!task || task->ref == ref)
        return;
    probe_observe(probe);
    task->ref = ref;
    if (task->list == TASK_WAITING)
        task_wait(probe, task);
}

void resources_close(Probe *probe, uint64_t async_id, bool calls_back) {
    Task *handle = find(probe, async_id);
    if (!handle || handle->life != TASK_REPEATS)
        return;
    probe_observe(probe);
    show_stack(probe);
    if (calls_back) {
        replace_with_closing(probe, handle);
    } else {
        task_set_async_id(probe, handle, 0);
        task_cancel(probe, handle, false);
    }
}
