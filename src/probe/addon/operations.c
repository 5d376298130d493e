#include "addon/operations.h"

#include "addon/parts.h"
#include "addon/probe.h"

#include <string.h>
#include <sys/param.h>

enum {
    US_PER_MS = 1000,
    /* libuv rounds its waits to whole milliseconds, so one may end this far from a deadline. */
    DEADLINE_MARGIN_MS = 1,
};

/* Unlike probe_read_clock(), this runs no JavaScript. */
static void emit(Probe *probe, TraceEvent event) {
    if (probe->closed)
        return;
    probe->now_us =
        MAX(probe->now_us, (int64_t)(uv_hrtime() / 1000 - probe->origin_ms * US_PER_MS));
    probe_emit(probe, &event);
}

static void refuse(Probe *probe, const char *obstacle) {
    if (obstacle)
        emit(probe, (TraceEvent){.type = TRACE_HOLD,
                                 .reason = REASON_UNSUPPORTED,
                                 .text = obstacle,
                                 .text_len = strlen(obstacle)});
}

static void set_task(TraceEvent *operation, const Task *task) {
    operation->task = task->id;
    operation->site = task->site;
    operation->part = task->part;
    operation->own = !task->internal || task->asked_by_user;
    operation->inferred = false;
}

/* One of the running code's, until it is given a task of its own. */
static TraceEvent new_operation(Probe *probe, HoldSort sort, uint64_t from) {
    TraceEvent operation = {
        .type = TRACE_OPERATION,
        .code = sort,
        .sequence = (uint32_t)(paths_next(probe, from, KIND_COUNT + sort) >> 32) & ~UINT32_C(1),
    };
    if (runs_top(probe) && runs_top(probe)->task->announced)
        set_task(&operation, runs_top(probe)->task);
    operation.part = parts_current(probe);
    operation.inferred = true;
    return operation;
}

static TraceEvent operation_of(Probe *probe, HoldSort sort, const Task *task) {
    TraceEvent operation = new_operation(probe, sort, task->path);
    set_task(&operation, task);
    return operation;
}

static const Hold *find_hold(const Probe *probe, const TraceEvent *operation, bool later_end) {
    if (later_end && !hold_has_two_ends(operation->code))
        return NULL;
    return holds_find(&probe->operations.holds, operation->sequence + later_end);
}

static TraceEvent *event_of(Probe *probe, const Hold *hold) {
    return &probe->operations.begun[hold - probe->operations.holds.items];
}

static void prepare_hold(Probe *probe, const TraceEvent *operation, const Hold *hold) {
    TraceEvent *event = event_of(probe, hold);
    *event = *operation;
    event->type = TRACE_HOLD;
    event->stage = STAGE_BEGIN;
    event->code += hold->name - operation->sequence;
    event->sequence = hold->name;
    event->delay_us = (int64_t)hold->ms * US_PER_MS;
}

static void list(Probe *probe, const TraceEvent *operation) {
    if (probe->operations.lists_all)
        emit(probe, *operation);
}

/* Lists it, and returns the hold that begins, if any. */
static const Hold *offer(Probe *probe, const TraceEvent *operation) {
    const Hold *hold = find_hold(probe, operation, false);
    if (!hold && operation->code == HOLD_WORK)
        hold = find_hold(probe, operation, true);
    list(probe, operation);
    if (hold) {
        prepare_hold(probe, operation, hold);
        emit(probe, *event_of(probe, hold));
    }
    return hold;
}

static void offer_unclaimed(Probe *probe) {
    Operations *operations = &probe->operations;
    if (operations->unclaimed.type)
        offer(probe, &operations->unclaimed);
    operations->unclaimed.type = TRACE_NONE;
}

static void on_release(void *context, const Hold *hold) {
    Probe *probe = context;
    offer_unclaimed(probe);
    event_of(probe, hold)->stage = STAGE_END;
    emit(probe, *event_of(probe, hold));
}

static void stall(Probe *probe, const Hold *hold) {
    if (!hold)
        return;
    uv_sleep(hold->ms);
    on_release(probe, hold);
}

static const Task *find_waiting(const Probe *probe, uint64_t async_id) {
    const Task *task = async_id ? map_get(&probe->resources, async_id) : NULL;
    return task && task->announced && task->list != TASK_UNLISTED && task->kind != KIND_CLOSE
               ? task
               : NULL;
}

static SteerJob on_job(void *context) {
    Probe *probe = context;
    Operations *operations = &probe->operations;
    const Task *task = find_waiting(probe, operations->request);
    operations->request = 0;
    offer_unclaimed(probe);
    TraceEvent job = task ? operation_of(probe, HOLD_WORK, task)
                          : new_operation(probe, HOLD_WORK, paths_current(probe));
    if (task)
        offer(probe, &job);
    else
        operations->unclaimed = job;
    const Hold *before = find_hold(probe, &job, false);
    return (SteerJob){.hold = before ? before : find_hold(probe, &job, true),
                      .after_work = !before,
                      .is_lookup = task && task->kind == KIND_DNS};
}

static const Hold *offer_event(Probe *probe, HoldSort sort, const Task *task) {
    if (!task)
        return NULL;
    TraceEvent operation = operation_of(probe, sort, task);
    return offer(probe, &operation);
}

static const Hold *on_ready(void *context, int fd) {
    Probe *probe = context;
    Operations *operations = &probe->operations;
    uint64_t key = (uint64_t)fd + 1;
    const Task *task = find_waiting(probe, (uintptr_t)map_take(&operations->connections, key));
    if (!task)
        task = find_waiting(probe, (uintptr_t)map_get(&operations->descriptors, key));
    return offer_event(probe, HOLD_SOCKET, task);
}

static const Hold *on_exit_of(void *context, pid_t pid) {
    Probe *probe = context;
    uint64_t async_id = (uintptr_t)map_take(&probe->operations.children, (uint64_t)pid);
    return offer_event(probe, HOLD_EXIT, find_waiting(probe, async_id));
}

static void stall_for_deadline(Probe *probe, size_t nth, const Task *timer) {
    Operations *operations = &probe->operations;
    operations->timers[nth] = 0;
    set_task(&operations->begun[nth], timer);
    emit(probe, operations->begun[nth]);
    stall(probe, &operations->holds.items[nth]);
}

/* A stall in poll lets what arrives meanwhile go ahead of the timer. */
static int before_wait(void *context) {
    Probe *probe = context;
    Operations *operations = &probe->operations;
    int next_ms = -1;
    operations->request = 0;
    offer_unclaimed(probe);
    for (size_t i = 0; i < operations->holds.count; i++) {
        if (operations->is_imminent[i]) {
            operations->is_imminent[i] = false;
            emit(probe, operations->begun[i]);
            stall(probe, &operations->holds.items[i]);
        }
        const Task *timer = find_waiting(probe, operations->timers[i]);
        if (!timer)
            continue;
        int64_t now_ms = (int64_t)(uv_hrtime() / 1000 / US_PER_MS - probe->origin_ms);
        int64_t left_ms = timer->due_us / US_PER_MS - now_ms - DEADLINE_MARGIN_MS;
        if (left_ms <= 0)
            stall_for_deadline(probe, i, timer);
        else if (next_ms < 0 || left_ms < next_ms)
            next_ms = (int)left_ms;
    }
    return next_ms;
}

void operations_start(Probe *probe, const char *schedule, bool lists_all, bool is_spawned) {
    Operations *operations = &probe->operations;
    Buf ignored = {0};
    holds_parse(&operations->holds, schedule, &ignored);
    buf_done(&ignored);
    operations->holds.file = NULL;
    operations->started = true;
    operations->lists_all = lists_all;
    SteerClient client = {probe, on_job, on_ready, on_exit_of, on_release, before_wait};
    refuse(probe, steer_start(&operations->steer, probe->loop, client));
    if (!is_spawned)
        return;
    TraceEvent start = new_operation(probe, HOLD_START, probe->paths.root);
    start.own = !runs_top(probe)->task->internal;
    stalls_enter(probe);
    stall(probe, offer(probe, &start));
    stalls_leave(probe);
}

void operations_note_resource(Probe *probe, const Resource *resource) {
    Operations *operations = &probe->operations;
    if (!operations->started)
        return;
    TraceKind kind = resource->kind;
    const Task *task =
        resource->type == RESOURCE_REQUEST ? find_waiting(probe, resource->async_id) : NULL;
    bool is_pooled = kind == KIND_FS || kind == KIND_DNS;
    if (!operations->has_pool && (is_pooled || kind == KIND_WORK || kind == KIND_OTHER)) {
        operations->has_pool = true;
        refuse(probe, steer_start_pool());
    }
    operations->request = task && is_pooled ? task->async_id : 0;
    if (task && kind == KIND_WORK)
        set_task(&operations->unclaimed, task);
    offer_unclaimed(probe);
}

static void put_id(Map *map, uint64_t key, uint64_t async_id) {
    map_put(map, key, (void *)(uintptr_t)async_id); // NOLINT(performance-no-int-to-ptr)
}

void operations_note_descriptor(Probe *probe, uint64_t async_id, int fd, uint64_t connection) {
    Operations *operations = &probe->operations;
    uint64_t key = (uint64_t)fd + 1;
    if (fd < 0)
        return;
    if ((uintptr_t)map_get(&operations->descriptors, key) != async_id)
        steer_forget(&operations->steer, fd);
    put_id(&operations->descriptors, key, async_id);
    if (connection)
        put_id(&operations->connections, key, connection);
}

void operations_note_child(Probe *probe, uint64_t async_id, pid_t pid) {
    if (pid > 0)
        put_id(&probe->operations.children, (uint64_t)pid, async_id);
}

static void stall_before_wait(Probe *probe, const TraceEvent *operation, const Hold *hold) {
    if (!hold)
        return;
    prepare_hold(probe, operation, hold);
    probe->operations.is_imminent[hold - probe->operations.holds.items] = true;
}

void operations_before_send(Probe *probe, TraceSite site) {
    if (!probe->operations.started)
        return;
    TraceEvent send = new_operation(probe, HOLD_MESSAGE, paths_current(probe));
    send.site = site;
    send.own = site.file != 0;
    stall(probe, offer(probe, &send));
    stall_before_wait(probe, &send, find_hold(probe, &send, true));
}

void operations_note_worker(Probe *probe, TraceSite site) {
    if (!probe->operations.started)
        return;
    TraceEvent start = new_operation(probe, HOLD_REPLY, paths_current(probe));
    start.site = site;
    start.own = site.file != 0;
    list(probe, &start);
    stall_before_wait(probe, &start, find_hold(probe, &start, false));
}

void operations_note_timer(Probe *probe, Task *timer) {
    Operations *operations = &probe->operations;
    if (!operations->started)
        return;
    TraceEvent start = operation_of(probe, HOLD_TIMER, timer);
    const Hold *hold = offer(probe, &start);
    if (hold) {
        stall(probe, hold);
        timers_restart(probe, timer);
        timers_wait(probe, timer);
    }
    hold = find_hold(probe, &start, true);
    if (hold) {
        prepare_hold(probe, &start, hold);
        operations->timers[hold - operations->holds.items] = timer->async_id;
    }
}

void operations_before_run(Probe *probe, const Task *task) {
    for (size_t i = 0; i < probe->operations.holds.count; i++) {
        if (task->async_id && probe->operations.timers[i] == task->async_id)
            stall_for_deadline(probe, i, task);
    }
}
