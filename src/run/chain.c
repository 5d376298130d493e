#include "run/chain.h"

enum {
    /* From this many on, the `starvation` finding takes a chain that is cut off for a loop. */
    MIN_GENERATIONS = 1000,
    /* About two seconds' work. A loop of awaits is everyday code, so those weigh half as much as
     * other jobs, and a million of them come to their end. */
    MAX_WEIGHT = 1 << 20,
};

static bool is_job(TraceKind kind) {
    return kind == KIND_TICK || kind == KIND_MICROTASK || kind == KIND_PROMISE ||
           kind == KIND_AWAIT || kind == KIND_THENABLE;
}

/* Jobs run in the order they were queued, so a generation is over once a job starts that was queued
 * during it. */
bool chain_follow(Chain *chain, const Timeline *timeline, const TraceEvent *event) {
    if (event->type == TRACE_PART && event->stage == STAGE_END)
        *chain = (Chain){0};
    if (event->type != TRACE_START)
        return false;
    const TimelineTask *task = timeline_task(timeline, event->task);
    if (!is_job(task->kind)) {
        *chain = (Chain){0};
    } else if (!task->internal) {
        chain->weight += task->kind == KIND_AWAIT ? 1 : 2;
        if (event->task >= chain->next_generation) {
            chain->generations++;
            chain->next_generation = timeline_task_count(timeline);
        }
    }
    return chain->generations >= MIN_GENERATIONS && chain->weight > MAX_WEIGHT;
}
