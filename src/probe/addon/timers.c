#include "addon/timers.h"

#include "addon/probe.h"
#include "base/mem.h"

static bool comes_first(Deadline one, Deadline other) {
    return one.due_us != other.due_us ? one.due_us < other.due_us : one.async_id < other.async_id;
}

static void heap_push(Timers *timers, Deadline deadline) {
    timers->heap = mem_reserve(timers->heap, &timers->capacity, timers->count + 1, sizeof deadline);
    size_t at = timers->count++;
    for (; at && comes_first(deadline, timers->heap[(at - 1) / 2]); at = (at - 1) / 2)
        timers->heap[at] = timers->heap[(at - 1) / 2];
    timers->heap[at] = deadline;
}

static Deadline heap_pop(Timers *timers) {
    Deadline first = timers->heap[0];
    Deadline last = timers->heap[--timers->count];
    size_t at = 0;
    for (size_t child = 1; child < timers->count; child = 2 * at + 1) {
        if (child + 1 < timers->count && comes_first(timers->heap[child + 1], timers->heap[child]))
            child++;
        if (!comes_first(timers->heap[child], last))
            break;
        timers->heap[at] = timers->heap[child];
        at = child;
    }
    timers->heap[at] = last;
    return first;
}

void timers_restart(Probe *probe, Task *timer) {
    /* Node refreshes the loop's time here as well, so the program cannot tell. */
    uv_update_time(probe->loop);
    timer->due_us = (int64_t)(uv_now(probe->loop) - probe->origin_ms) * 1000 + timer->delay_us;
}

void timers_wait(Probe *probe, Task *timer) {
    heap_push(&probe->timers, (Deadline){timer->due_us, timer->async_id});
    task_wait(probe, timer);
}

void timers_queue_due(Probe *probe) {
    Timers *timers = &probe->timers;
    while (timers->count && timers->heap[0].due_us <= probe->now_us) {
        Deadline deadline = heap_pop(timers);
        Task *timer = map_get(&probe->resources, deadline.async_id);
        if (timer && timer->list == TASK_WAITING && timer->due_us == deadline.due_us)
            task_enqueue(probe, timer, QUEUE_TIMERS, true);
    }
}
