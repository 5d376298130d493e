/* A task's life, and the events that tell of it. */
#include "loop/internal.h"

#include "base/mem.h"

#include <stdlib.h>

/* A script that stays under watch can use up 32 bits. Ids then start again, past 0 and those in
 * use. */
static TraceTask next_id(Loop *loop) {
    while (loop->next_id > UINT32_MAX &&
           (!(TraceTask)loop->next_id || task_find(loop, (TraceTask)loop->next_id)))
        loop->next_id++;
    return (TraceTask)loop->next_id++;
}

Task *task_new(Loop *loop, size_t size, TaskSort sort, LoopCallback callback) {
    /* Whatever the clock has to report comes first, so that ids appear in order. */
    clock_sync(loop);
    Task *task = mem_alloc(1, size);
    task->entry.key = next_id(loop);
    task->sort = sort;
    task->callback = callback;
    if (sort != TASK_PLAIN)
        table_add(&loop->tasks, &task->entry);
    return task;
}

Task *task_find(const Loop *loop, TraceTask id) {
    return ITEM_OF(table_find(&loop->tasks, id), Task, entry);
}

void task_report(Loop *loop, const Task *task, const LoopOrigin *origin, TraceEvent *event) {
    event->task = task->entry.key;
    if (origin) {
        event->kind = origin->kind;
        event->parent = loop->current;
        event->api = origin->api;
        event->name = origin->name;
        event->excerpt = origin->excerpt;
        event->site = origin->site;
        event->subscriber = origin->subscriber;
        event->subscribed = origin->subscribed;
        event->settler = origin->settler;
        event->settled = origin->settled;
        event->returned = origin->returned;
        event->reason = origin->reason;
        event->internal = origin->internal;
    }
    loop_report(loop, event);
}

void task_wait(Loop *loop, Task *task, const LoopOrigin *origin, TraceEvent event) {
    chain_remove(&task->link);
    task->queue = QUEUE_NONE;
    task->waiting = true;
    event.type = TRACE_WAIT;
    event.ref = task->ref;
    task_report(loop, task, origin, &event);
}

void task_enqueue(Loop *loop, Task *task, const LoopOrigin *origin, TraceQueue queue,
                  Chain *chain) {
    if (chain)
        chain_append(chain, &task->link);
    task->queue = queue;
    task->waiting = false;
    if (loop->options.detail != DETAIL_NONE)
        task_report(loop, task, origin, &(TraceEvent){.type = TRACE_ENQUEUE, .queue = queue});
}

static void report_run(Loop *loop, const Task *task, const LoopOrigin *origin, TraceType type) {
    if (loop->options.detail != DETAIL_NONE)
        task_report(loop, task, origin, &(TraceEvent){.type = type, .run = task->runs});
}

void task_begin(Loop *loop, Task *task, const LoopOrigin *origin) {
    chain_remove(&task->link);
    task->queue = QUEUE_NONE;
    task->runs++;
    loop->drain_owed = true;
    report_run(loop, task, origin, TRACE_START);
}

LoopOutcome task_call(Loop *loop, Task *task) {
    TraceTask outer = loop->current;
    loop->current = task->entry.key;
    if (loop->depth++ == 0) {
        stalls_begin(loop);
        stopwatch_start(&loop->clock.watch);
    }
    LoopOutcome outcome = task->callback.run(loop->options.host.context, task->callback.data);
    clock_sync(loop);
    if (--loop->depth > 0)
        loop->current = outer;
    else
        stalls_end(loop);

    report_run(loop, task, NULL, TRACE_END);
    return outcome;
}

LoopOutcome task_run(Loop *loop, Task *task, const LoopOrigin *origin) {
    task_begin(loop, task, origin);
    return task_call(loop, task);
}

void task_count_ref(Loop *loop, Task *task, bool ref) {
    if (task->ref == ref)
        return;
    task->ref = ref;
    size_t change = ref ? 1 : (size_t)-1;
    if (task->sort == TASK_TIMER || task->sort == TASK_IMMEDIATE)
        loop->refs += change;
    if (task->sort == TASK_IMMEDIATE)
        loop->immediate_refs += change;
}

static void mark_over(Loop *loop, Task *task) {
    task->over = true;
    chain_remove(&task->link);
    if (task->sort == TASK_TIMER)
        timer_stop(loop, (Timer *)task);
    if (task->sort != TASK_PLAIN)
        table_remove(&loop->tasks, &task->entry);
    task_count_ref(loop, task, false);
}

static void free_if_unwanted(Loop *loop, Task *task) {
    if (!task->over || task->holds > 0)
        return;
    if (task->callback.release)
        task->callback.release(loop->options.host.context, task->callback.data);
    free(task);
}

void task_retire(Loop *loop, Task *task) {
    mark_over(loop, task);
    free_if_unwanted(loop, task);
}

void task_retire_all(Loop *loop, Chain *chain) {
    for (Link *link = chain->first, *next; link; link = next) {
        next = link->next;
        task_retire(loop, ITEM_OF(link, Task, link));
    }
}

void task_hold(Task *task) {
    task->holds++;
}

void task_drop(Loop *loop, Task *task) {
    task->holds--;
    free_if_unwanted(loop, task);
}

LoopOutcome task_run_last(Loop *loop, Task *task, const LoopOrigin *origin) {
    task_hold(task);
    mark_over(loop, task);
    LoopOutcome outcome = task_run(loop, task, origin);
    task_drop(loop, task);
    if (outcome == LOOP_THREW)
        loop_raise(loop);
    return outcome;
}

void loop_report_miss(Loop *loop, TraceTask id, TraceReason reason) {
    if (id != 0 && id != loop->current && id < loop->next_id)
        loop_report(loop, &(TraceEvent){.type = TRACE_MISS, .task = id, .reason = reason});
}

void loop_set_ref(Loop *loop, TraceTask id, bool ref) {
    clock_sync(loop);
    Task *task = task_find(loop, id);
    if (!task && !ref)
        loop_report_miss(loop, id, REASON_UNREF);
    if (!task || task->ref == ref || task->sort == TASK_POSTED)
        return;
    task_count_ref(loop, task, ref);
    if (task->waiting && task->sort == TASK_TIMER)
        timer_report_wait(loop, (Timer *)task, NULL);
    else if (task->waiting)
        task_wait(loop, task, NULL, (TraceEvent){0});
}

void loop_cancel(Loop *loop, TraceTask id) {
    clock_sync(loop);
    Task *task = task_find(loop, id);
    if (!task) {
        loop_report_miss(loop, id, REASON_CLEAR);
        return;
    }
    /* A timeout that clears itself as it runs has called nothing off. */
    if (task->waiting || task->queue != QUEUE_NONE || task->repeats)
        task_report(loop, task, NULL, &(TraceEvent){.type = TRACE_CANCEL});
    if (task->sort == TASK_TIMER) {
        timer_stop(loop, (Timer *)task);
        timer_lists_forget(loop, (Timer *)task);
    }
    task_retire(loop, task);
}
