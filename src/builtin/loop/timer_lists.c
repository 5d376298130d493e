/* Node's timers. Those of one duration form a list, oldest first, and the lists are ordered by when
 * they expire. A pass runs every due timer of one list before it looks at the next, so when the
 * loop is late the order is not that of the deadlines. */
#include "loop/internal.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* A due timer can overtake others that the trace shows queued, which are then queued again
     * behind it. Past this many that waits for the pass, or it could take quadratic time. */
    MAX_RESHUFFLED = 64
};

typedef struct {
    Chain timers;
    TableNode entry; /* its key is the duration in ms */
    HeapNode expiry; /* never later than its first timer is due, but it may be earlier */
    bool in_use;     /* by the pass, which frees it if it is dropped meanwhile */
} TimerList;

static TimerList *find_list(const Loop *loop, const Timer *timer) {
    uint32_t duration_ms = (uint32_t)(timer->delay_us / US_PER_MS);
    return ITEM_OF(table_find(&loop->timers.lists, duration_ms), TimerList, entry);
}

static TimerList *first_list(const Loop *loop) {
    return ITEM_OF(heap_top(&loop->timers.expiries), TimerList, expiry);
}

static void set_expiry(Timers *timers, TimerList *list, int64_t expiry_us) {
    heap_set(&timers->expiries, &list->expiry, expiry_us, timers->serials++);
}

static void detach_list(Timers *timers, TimerList *list) {
    heap_remove(&timers->expiries, &list->expiry);
    table_remove(&timers->lists, &list->entry);
}

static void drop_list(Timers *timers, TimerList *list) {
    detach_list(timers, list);
    if (!list->in_use)
        free(list);
}

void timer_lists_add(Loop *loop, Timer *timer) {
    Timers *timers = &loop->timers;
    TimerList *list = find_list(loop, timer);
    if (!list) {
        list = mem_alloc(1, sizeof *list);
        list->entry.key = (uint32_t)(timer->delay_us / US_PER_MS);
        table_add(&timers->lists, &list->entry);
        set_expiry(timers, list, timer->deadline.key);
        if (timer->deadline.key < timers->wake_us)
            timers->wake_us = timer->deadline.key;
    }
    chain_append(&list->timers, &timer->in_list);
}

/* Node keeps the empty list of an unref'd timer, as sockets' timeouts come and go so often. */
void timer_lists_forget(Loop *loop, const Timer *timer) {
    TimerList *list = find_list(loop, timer);
    if (list && timer->task.ref && !list->timers.first)
        drop_list(&loop->timers, list);
}

void timer_lists_done(Loop *loop) {
    for (TimerList *list; (list = first_list(loop));)
        drop_list(&loop->timers, list);
    heap_done(&loop->timers.expiries);
    table_done(&loop->timers.lists);
}

/* The timers queue of the trace. */

typedef struct {
    Timer *timer;
    const HeapNode *expiry; /* of its list */
    size_t shown_at;        /* its place in the queue so far, from 1; 0 if it has just come due */
} Place;

typedef struct {
    Place *items;
    size_t count, capacity;
} Places;

static void add_place(Places *places, Timer *timer, size_t shown_at) {
    const TimerList *list = ITEM_OF(timer->in_list.chain, TimerList, timers);
    places->items = mem_reserve(places->items, &places->capacity, places->count + 1, sizeof(Place));
    places->items[places->count++] = (Place){timer, &list->expiry, shown_at};
}

static int compare_places(const void *left_place, const void *right_place) {
    const Place *left = left_place;
    const Place *right = right_place;
    if (left->expiry != right->expiry)
        return heap_precedes(left->expiry, right->expiry) ? -1 : 1;
    return left->timer->started < right->timer->started ? -1 : 1;
}

/* Queues the timers that have come due, in the order that a pass would run them. With `reshuffle`
 * that order takes in those queued before, and any that is out of place goes to the tail again. */
static void queue_in_order(Loop *loop, bool reshuffle) {
    Places places = {0};
    for (Link *link = loop->timers.due.first; reshuffle && link; link = link->next)
        add_place(&places, (Timer *)ITEM_OF(link, Task, link), places.count + 1);
    for (Timer *timer; (timer = timers_take_due(loop));)
        add_place(&places, timer, 0);
    if (places.count > 1)
        qsort(places.items, places.count, sizeof(Place), compare_places);

    size_t kept = 0;
    for (size_t last_at = 0; kept < places.count && places.items[kept].shown_at > last_at; kept++)
        last_at = places.items[kept].shown_at;
    for (size_t i = kept; i < places.count; i++)
        task_enqueue(loop, &places.items[i].timer->task, NULL, QUEUE_TIMERS, &loop->timers.due);
    free(places.items);
}

void timer_lists_queue_due(Loop *loop) {
    /* What comes due during a pass is for the next one, so it overtakes nothing of this one. */
    queue_in_order(loop, !loop->timers.in_pass && loop->timers.due.count <= MAX_RESHUFFLED);
}

/* The pass. */

static LoopOutcome fire(Loop *loop, Timer *timer) {
    Task *task = &timer->task;
    /* It was refreshed after it had been picked, which does not stop it. */
    if (task->waiting)
        task_enqueue(loop, task, NULL, QUEUE_TIMERS, NULL);
    timer_stop(loop, timer);
    int64_t restart_us = task->repeats ? timer_read_restart(loop, timer) : 0;
    LoopOutcome outcome = task_run(loop, task, NULL);
    if (task->repeats && !task->over && !loop->stopped)
        timer_start(loop, timer, NULL, restart_us);
    else if (!timer->in_list.chain)
        task_retire(loop, task);
    if (outcome == LOOP_THREW)
        loop_raise(loop);
    return outcome;
}

/* Node picks each timer before the drain that follows the last one. A throw, even an absorbed one,
 * abandons the list with that drain still owed. */
static LoopOutcome run_list(Loop *loop, TimerList *list, int64_t now_us) {
    LoopOutcome outcome = LOOP_RETURNED;
    for (bool first = true; outcome == LOOP_RETURNED && !loop->stopped; first = false) {
        Timer *timer = ITEM_OF(list->timers.first, Timer, in_list);
        if (!timer) {
            detach_list(&loop->timers, list);
            break;
        }
        if (timer->deadline.key > now_us) {
            set_expiry(&loop->timers, list, timer->deadline.key);
            break;
        }
        task_hold(&timer->task);
        if (!first && loop->drain_owed)
            outcome = drain(loop);
        if (outcome == LOOP_RETURNED && !timer->task.over && !loop->stopped)
            outcome = fire(loop, timer);
        task_drop(loop, &timer->task);
    }
    return outcome;
}

void timer_lists_run(Loop *loop) {
    Timers *timers = &loop->timers;
    int64_t now_us = loop->clock.now_us - loop->clock.now_us % US_PER_MS;
    if (timers->wake_us > now_us)
        return;
    timers->read_us = now_us;
    queue_in_order(loop, true);
    timers->in_pass = true;

    bool first = true;
    for (TimerList *list; (list = first_list(loop)) && list->expiry.key <= now_us;) {
        list->in_use = true;
        LoopOutcome outcome = !first && loop->drain_owed ? drain(loop) : LOOP_RETURNED;
        if (outcome == LOOP_RETURNED)
            outcome = run_list(loop, list, now_us);
        /* After a throw the pass starts over, so the next timer runs ahead of any drain. */
        first = outcome == LOOP_THREW;
        list->in_use = false;
        if (!list->expiry.place)
            free(list);
        if (loop->stopped)
            return;
    }

    /* The libuv timer is set again, never for the millisecond that libuv believes it to be. */
    const TimerList *next = first_list(loop);
    int64_t soonest_us = timers->read_us + US_PER_MS;
    timers->wake_us = !next                           ? NEVER_US
                      : next->expiry.key < soonest_us ? soonest_us
                                                      : next->expiry.key;
    timers->in_pass = false;
    timer_lists_queue_due(loop);
    drain_leftovers(loop);
}
