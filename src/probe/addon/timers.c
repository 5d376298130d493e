#include "addon/timers.h"

#include "addon/probe.h"
#include "base/mem.h"

static bool comes_first(Deadline one, Deadline other) {
    return one.due_us != other.due_us ? one.due_us < other.due_us : one.async_id < other.async_id;
}

static void heap_push(Timers *timers, Deadline deadline) {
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

/* NULL if it has gone, or has another deadline by now. */
static Task *timer_of(const Probe *probe, Deadline deadline) {
    Task *timer = map_get(&probe->resources, deadline.async_id);
    return timer && timer->due_us == deadline.due_us ? timer : NULL;
}

/* A server clears most of its timers long before they are due. The heap is built anew in place. */
static void make_room(Probe *probe) {
    Timers *timers = &probe->timers;
    size_t count = timers->count;
    timers->count = 0;
    for (size_t i = 0; i < count; i++)
        if (timer_of(probe, timers->heap[i]))
            heap_push(timers, timers->heap[i]);
    timers->heap =
        mem_reserve(timers->heap, &timers->capacity, 2 * timers->count + 1, sizeof(Deadline));
}

void timers_wait(Probe *probe, Task *timer) {
    if (probe->timers.count == probe->timers.capacity)
        make_room(probe);
    heap_push(&probe->timers, (Deadline){timer->due_us, timer->async_id});
    task_wait(probe, timer);
}

void timers_queue_due(Probe *probe) {
    Timers *timers = &probe->timers;
    while (timers->count && timers->heap[0].due_us <= probe->now_us) {
        Task *timer = timer_of(probe, heap_pop(timers));
        if (timer && timer->list == TASK_WAITING)
            task_enqueue(probe, timer, QUEUE_TIMERS, true);
    }
}
