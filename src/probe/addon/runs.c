#include "addon/runs.h"

#include "addon/probe.h"
#include "base/mem.h"

#include <sys/param.h>

Run *runs_top(Probe *probe) {
    return probe->runs.count ? &probe->runs.items[probe->runs.count - 1] : NULL;
}

TraceTask runs_current_id(Probe *probe) {
    const Run *run = runs_top(probe);
    return run ? run->task->id : probe->runs.last_id;
}

Run *runs_start_quietly(Probe *probe, Task *task, TraceQueue queue) {
    Runs *runs = &probe->runs;
    bool in_user_code = task->named_for_good || (jobs_is_job(task) && !task->internal);
    /* The frames of an outer run are shown anew by its next sample. */
    stack_unwind(probe, REASON_RETURN);
    runs->items = mem_reserve(runs->items, &runs->capacity, runs->count + 1, sizeof *runs->items);
    if (!runs->count) {
        stalls_begin(probe);
        lines_begin_run(probe);
    }
    runs->items[runs->count++] = (Run){.task = task,
                                       .async_id = task->async_id,
                                       .queue = queue,
                                       .part = MAX(task->part, probe->taken_over),
                                       .in_user_code = in_user_code};
    task->running = true;
    return runs_top(probe);
}

void runs_retract(Probe *probe) {
    runs_top(probe)->task->running = false;
    if (!--probe->runs.count)
        stalls_end(probe);
}

PROBE_HOT_EVENT static void emit_run(Probe *probe, TraceType type, const Task *task, TracePart part,
                                     bool inferred) {
    probe_emit(
        probe,
        &(TraceEvent){
            .type = type, .task = task->id, .run = task->run, .part = part, .inferred = inferred});
}

void runs_show(Probe *probe) {
    Run *run = runs_top(probe);
    if (!run || run->shown)
        return;
    run->shown = true;
    Task *task = run->task;
    if (task->list != TASK_QUEUED && run->queue)
        task_enqueue(probe, task, run->queue, false);
    task->list = TASK_UNLISTED;
    task->run++;
    if (task->announced)
        emit_run(probe, TRACE_START, task, run->part, task->inferred);
    else
        task_emit(probe, task, &(TraceEvent){.type = TRACE_START, .run = task->run});
}

Run *runs_start(Probe *probe, Task *task, TraceQueue queue) {
    Run *run = runs_start_quietly(probe, task, queue);
    runs_show(probe);
    return run;
}

void runs_start_main(Probe *probe, bool is_users) {
    Task *task = task_new(probe, KIND_SCRIPT);
    task->internal = !is_users;
    task->named_for_good = is_users;
    runs_start_quietly(probe, task, QUEUE_NONE)->open_ended = true;
}

void runs_start_unknown(Probe *probe) {
    TraceQueue queue = phases_queue(probe);
    Task *task = task_new(probe, queue ? KIND_OTHER : KIND_HOOK);
    task->inferred = true;
    runs_start(probe, task, queue)->open_ended = true;
}

/* Whether this is a worker that is being torn down. A function that may run JavaScript checks that
 * it can before it checks its arguments. */
static bool is_terminated(const Probe *probe) {
    bool is_throwing = false;
    return probe->kin.thread != 0 &&
           napi_coerce_to_bool(probe->env, NULL, NULL) != napi_invalid_arg &&
           napi_is_exception_pending(probe->env, &is_throwing) == napi_ok && !is_throwing;
}

void runs_end(Probe *probe, bool inferred) {
    /* A callback that was cut off has not returned, so the trace ends inside it. */
    probe->runs.cut_off |= is_terminated(probe);
    Task *task = runs_top(probe)->task;
    pledges_end_run(probe, task);
    stack_unwind(probe, REASON_RETURN);
    emit_run(probe, TRACE_END, task, 0, inferred);
    runs_retract(probe);
    probe->runs.last_id = task->id;
    if (task->async_id && (task->kind == KIND_TIMEOUT || task->kind == KIND_IMMEDIATE))
        probe->runs.ended[task->async_id % RUNS_REMEMBERED] = (RunsEnded){task->async_id, task->id};
    if (!jobs_is_job(task) && !probe->runs.count)
        probe->runs.drain_due = true;

    if (task->life == TASK_REPEATS && task->kind == KIND_INTERVAL)
        timers_wait(probe, task);
    else if (task->life == TASK_REPEATS && task->list == TASK_UNLISTED)
        task_wait(probe, task);
    task_release(probe, task);
    timers_queue_due(probe);
}

void runs_miss(Probe *probe, TraceTask task, TraceReason reason) {
    if (!task || task > probe->runs.task_count)
        return;
    probe_observe(probe);
    if (task != runs_current_id(probe))
        probe_emit(probe, &(TraceEvent){.type = TRACE_MISS, .task = task, .reason = reason});
}

TraceTask runs_find_ended(const Probe *probe, uint64_t async_id) {
    RunsEnded ended = probe->runs.ended[async_id % RUNS_REMEMBERED];
    return ended.async_id == async_id ? ended.id : 0;
}

void runs_end_open_ended(Probe *probe) {
    while (runs_top(probe) && runs_top(probe)->open_ended)
        runs_end(probe, true);
}

void runs_end_all(Probe *probe, TraceReason reason) {
    stack_unwind(probe, reason);
    while (runs_top(probe))
        runs_end(probe, true);
}

PROBE_HOT_EVENT void runs_drain(Probe *probe) {
    if (!probe->runs.drain_due || probe->runs.count)
        return;
    probe->runs.drain_due = false;
    probe_emit(probe, &(TraceEvent){.type = TRACE_DRAIN});
}

bool runs_are_settled(const Probe *probe) {
    return !probe->runs.count && !probe->runs.drain_due;
}

bool runs_in_user_code(Probe *probe) {
    const Run *run = runs_top(probe);
    return run && run->in_user_code;
}

bool runs_wants_name(Probe *probe) {
    const Run *run = runs_top(probe);
    return !run->named && !run->task->named_for_good;
}

void runs_name(Probe *probe, const Sample *sample) {
    if (!runs_wants_name(probe))
        return;
    Run *run = runs_top(probe);
    Task *task = run->task;
    const Place *entry = sample->entry;
    TraceString name = entry->top_level ? entry->site.file : entry->name;
    run->named = true;
    task->errand_api = 0;
    if (!task->internal && task->name == name)
        return;
    task->internal = false;
    task->name = name;
    task_emit(
        probe, task,
        &(TraceEvent){
            .type = TRACE_NAME, .name = name, .site = entry->site, .inferred = !sample->complete});
}
