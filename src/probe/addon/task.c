#include "addon/task.h"

#include "addon/parts.h"
#include "addon/probe.h"
#include "base/mem.h"
#include "base/pool_size.h"

#include <stdlib.h>

Task *task_new(Probe *probe, TraceKind kind) {
    /* Unlike a zeroed block, this comes from the allocator's per-thread cache. */
    Task *task = mem_check(malloc(sizeof *task));
    *task = (Task){.kind = kind, .internal = true, .ref = true, .part = parts_current(probe)};
    task->path = paths_current(probe);
    task_set_parent(probe, task);
    return task;
}

void task_set_parent(Probe *probe, Task *task) {
    const Run *run = runs_top(probe);
    task->parent = runs_current_id(probe);
    if (run && run->task->errand_api && task->internal) {
        task->errand_api = run->task->errand_api;
        task->errand_site = run->task->errand_site;
    }
}

void task_set_async_id(Probe *probe, Task *task, uint64_t async_id) {
    if (task->async_id)
        map_take(&probe->resources, task->async_id);
    task->async_id = async_id;
    if (async_id)
        map_put(&probe->resources, async_id, task);
}

void task_release(Probe *probe, Task *task) {
    if (task->running || task->list != TASK_UNLISTED)
        return;
    task_set_async_id(probe, task, 0);
    free(task);
}

void task_set_origin(Probe *probe, Task *task, const Sample *sample) {
    if (!sample->count) {
        task->site = runs_top(probe)->task->site;
        task->asked_by_user = runs_top(probe)->task->asked_by_user;
        return;
    }
    task->asked_by_user = sample->user != NULL;
    task->site = sample->user ? sample->user->site : sample->frames[0]->site;
    task->api = sample->api ? sample->api->name : 0;
    task->errand_api = 0;
}

void task_set_callback(Task *task, const Place *callback) {
    if (!callback)
        return;
    task->name = callback->name;
    task->excerpt = callback->excerpt;
    if (places_is_user(callback)) {
        task->internal = false;
        task->named_for_good = true;
    }
}

static void describe(const Task *task, TraceEvent *event) {
    event->kind = task->kind;
    event->name = task->name;
    event->excerpt = task->excerpt;
    event->api = task->api;
    event->site = task->site;
    event->parent = task->parent;
    event->part = task->part;
    event->internal = task->internal;
    event->own = task->part && task->named_for_good;
    event->inferred |= task->inferred || task->site_inferred;
    event->subscriber = task->subscriber;
    event->subscribed = task->subscribed;
    event->settler = task->settler;
    event->settled = task->settled;
    event->returned = task->returned;
    event->reason = task->outcome;
}

/* A server's socket, or an interval, can outlast four billion other tasks. */
static TraceTask next_id(Probe *probe) {
    Runs *runs = &probe->runs;
    if ((uint32_t)runs->task_count == UINT32_MAX) {
        for (size_t i = 0; i < probe->resources.capacity; i++) {
            Task *task = probe->resources.slots[i].value;
            if (task && task->id)
                map_put(&runs->held_over, task->id, runs);
        }
    }
    TraceTask id = probe_next_number(&runs->task_count);
    while (map_take(&runs->held_over, id))
        id = probe_next_number(&runs->task_count);
    return id;
}

void task_emit(Probe *probe, Task *task, TraceEvent *event) {
    bool is_first = !task->announced;
    if (is_first) {
        task->announced = true;
        task->id = task->kind == KIND_SCRIPT ? 0 : next_id(probe);
        describe(task, event);
    }
    event->task = task->id;
    probe_emit(probe, event);
    if (is_first && task->subscription)
        probe_emit(probe, &(TraceEvent){.type = TRACE_REACT,
                                        .task = task->id,
                                        .subscription = task->subscription});
}

void task_wait(Probe *probe, Task *task) {
    task->list = TASK_WAITING;
    task_emit(probe, task,
              &(TraceEvent){.type = TRACE_WAIT,
                            .ref = task->ref,
                            .threads = task->is_pooled ? pool_size() : 0,
                            .due_us = task->due_us,
                            .delay_us = task->delay_us,
                            .asked_us = task->asked_us});
}

PROBE_HOT_EVENT void task_enqueue(Probe *probe, Task *task, TraceQueue queue, bool inferred) {
    task->list = TASK_QUEUED;
    task_emit(probe, task,
              &(TraceEvent){.type = TRACE_ENQUEUE, .queue = queue, .inferred = inferred});
}

void task_cancel(Probe *probe, Task *task, bool inferred) {
    if (task->list != TASK_UNLISTED || (task->running && task->life == TASK_REPEATS))
        task_emit(probe, task, &(TraceEvent){.type = TRACE_CANCEL, .inferred = inferred});
    task->list = TASK_UNLISTED;
    task->life = TASK_ONCE;
    task_release(probe, task);
}

void task_queue_push(TaskQueue *queue, Task *task) {
    task->next = NULL;
    if (queue->count++)
        queue->last->next = task;
    else
        queue->first = task;
    queue->last = task;
}

Task *task_queue_shift(TaskQueue *queue) {
    Task *task = queue->first;
    if (task) {
        queue->first = task->next;
        queue->count--;
    }
    return task;
}
