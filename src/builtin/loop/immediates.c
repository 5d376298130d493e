/* Immediates, and the check phase that runs them. */
#include "loop/internal.h"

#include "base/mem.h"

TraceTask loop_set_immediate(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Task *task = task_new(loop, sizeof *task, TASK_IMMEDIATE, callback);
    task_count_ref(loop, task, true);
    task_enqueue(loop, task, origin, QUEUE_CHECK, &loop->immediates);
    return task->entry.key;
}

void immediates_add_empty(Loop *loop) {
    Task *task = mem_alloc(1, sizeof *task);
    task->sort = TASK_IMMEDIATE;
    task_count_ref(loop, task, true);
    chain_append(&loop->immediates, &task->link);
}

/* Runs the batch until it is done or something throws. */
static LoopOutcome run_batch(Loop *loop) {
    while (loop->checking.first && !loop->stopped) {
        Task *task = task_first(&loop->checking);
        if (!task->callback.run)
            task_retire(loop, task);
        else if (task_run_last(loop, task, NULL) == LOOP_THREW)
            return LOOP_THREW;
        if (loop->checking.first && loop->drain_owed && drain(loop) == LOOP_THREW)
            return LOOP_THREW;
    }
    return LOOP_RETURNED;
}

void immediates_run(Loop *loop) {
    drain_leftovers(loop);
    /* After a throw Node goes straight on with the rest of the batch, ahead of any drain. If none
     * of it is left, it takes the next batch in this same phase. */
    do {
        if (!loop->checking.first) {
            while (loop->immediates.first)
                chain_append(&loop->checking, loop->immediates.first);
        }
    } while (run_batch(loop) == LOOP_THREW);
    drain_leftovers(loop);
}
