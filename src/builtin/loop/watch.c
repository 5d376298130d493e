/* Watches: tasks that wait for a libuv callback of someone else's. */
#include "loop/internal.h"

uv_loop_t *loop_uv(Loop *loop) {
    return &loop->turns.uv;
}

void loop_count_socket(Loop *loop, int change) {
    loop->turns.sockets += change;
}

TraceTask loop_watch(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Task *task = task_new(loop, sizeof *task, TASK_WATCH, callback);
    task->ref = true;
    task_wait(loop, task, origin, (TraceEvent){0});
    return task->entry.key;
}

void loop_ready(Loop *loop, TraceTask watch, TraceQueue queue) {
    Task *task = task_find(loop, watch);
    if (task && task->queue != queue)
        task_enqueue(loop, task, NULL, queue, NULL);
}

static TraceQueue queue_of(TracePhase phase) {
    if (phase == PHASE_PENDING)
        return QUEUE_PENDING;
    return phase == PHASE_CLOSE ? QUEUE_CLOSE : QUEUE_POLL;
}

void loop_fire(Loop *loop, TraceTask watch, bool again) {
    Task *task = task_find(loop, watch);
    if (!task || loop->stopped)
        return;
    turns_wake(loop);
    loop_ready(loop, watch, queue_of(loop->phase));
    task->repeats = again;
    task_hold(task);
    LoopOutcome outcome = task_run(loop, task, NULL);
    if (!again)
        task_retire(loop, task);
    else if (!task->over && !loop->stopped && task->queue == QUEUE_NONE)
        task_wait(loop, task, NULL, (TraceEvent){0});
    task_drop(loop, task);
    if (outcome == LOOP_THREW)
        loop_raise(loop);
    else
        drain(loop);
}
