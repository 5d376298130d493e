/* The tick and microtask queues, and the drain that empties them after every callback. */
#include "loop/internal.h"

static TraceTask add(Loop *loop, const LoopOrigin *origin, LoopCallback callback, TraceQueue queue,
                     Chain *chain) {
    Task *task = task_new(loop, sizeof *task, TASK_PLAIN, callback);
    task_enqueue(loop, task, origin, queue, chain);
    return task->entry.key;
}

TraceTask loop_queue_tick(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    return add(loop, origin, callback, QUEUE_TICK, &loop->ticks);
}

TraceTask loop_queue_microtask(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    return add(loop, origin, callback, QUEUE_MICROTASK, &loop->microtasks);
}

void loop_microtasks_first(Loop *loop) {
    loop->microtasks_first = true;
}

/* A microtask that throws does not hold up the others. */
static void run_microtasks(Loop *loop) {
    loop->microtasks_first = false;
    loop->in_microtask = true;
    while (loop->microtasks.first && !loop->stopped)
        task_run_last(loop, task_first(&loop->microtasks), NULL);
    loop->in_microtask = false;
}

static bool report_rejections(Loop *loop) {
    const LoopHost *host = &loop->options.host;
    return !loop->stopped && host->rejections && host->rejections(host->context);
}

LoopOutcome drain(Loop *loop) {
    if (loop->stopped)
        return LOOP_RETURNED;
    loop_report(loop, &(TraceEvent){.type = TRACE_DRAIN});
    if (loop->microtasks_first)
        run_microtasks(loop);
    do {
        while (loop->ticks.first && !loop->stopped) {
            if (task_run_last(loop, task_first(&loop->ticks), NULL) == LOOP_THREW)
                return LOOP_THREW;
        }
        run_microtasks(loop);
    } while (!loop->stopped && (loop->ticks.first || report_rejections(loop)));
    loop->drain_owed = false;
    return LOOP_RETURNED;
}

void drain_leftovers(Loop *loop) {
    if (loop->drain_owed)
        drain(loop);
}

void loop_checkpoint(Loop *loop) {
    if (loop->in_microtask || loop->stopped)
        return;
    loop_report(loop, &(TraceEvent){.type = TRACE_DRAIN});
    run_microtasks(loop);
    if (loop->options.browser)
        report_rejections(loop);
}
