/* Requests on libuv's thread pool.
 *
 * On the real clock a trip starts when it is asked for, and is delivered at the first poll after it
 * ends. On the virtual clock it is made at the poll that is to deliver it, one trip at a time, so
 * that its effects fall in the same order on every run. The trips belong to a second libuv loop,
 * which can be waited on without turning the first. */
#include "loop/internal.h"

#include "base/mem.h"
#include "base/pool_size.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* What a trip typically costs Node, and what it does once the pool is warm. */
    TRIP_US = 300,
    QUICK_TRIP_US = 50,
    /* How long poll waits for a real result on the virtual clock. A read from a pipe may never
     * end, but a loaded machine must not be mistaken for one. */
    PATIENCE_MS = 1000,
    /* How late a schedule can make a request: as many polls as a whole file read takes, and no
     * sleeping past this long after it was asked for. */
    MAX_MISSED_POLLS = 4,
    MAX_LATE_US = 5 * US_PER_MS,
};

typedef struct {
    Task task; /* its link is in one of the pool's chains */
    Pool *pool;
    LoopWork work;
    uv_work_t trip;
    int64_t asked_us; /* when this trip was */
    uint32_t polls_to_miss;
    bool lateness_chosen;
    bool stall_chosen;     /* for this trip */
    bool is_over;          /* it has made its last trip */
    int64_t held_until_us; /* while it is in `held` */
} Request;

struct Pool {
    uv_loop_t uv;
    uv_timer_t patience;
    /* On the main loop: each has results delivered from inside libuv's poll. */
    uv_async_t collected;
    uv_poll_t ended;

    Chain asked;    /* the trip has not started */
    Chain working;  /* it has */
    Chain returned; /* it has ended */
    Chain finished; /* and was the last one */
    Chain held;     /* the schedule has put off its next trip, or its result */
    Chain queued;   /* the trace has the task in the poll queue */
    size_t count;
    int64_t trip_us; /* 0 until a choice has settled it */
    uint64_t ever_asked;
    int64_t linger_us;
};

static Request *first_request(const Chain *chain) {
    return (Request *)task_first(chain);
}

static void on_work(uv_work_t *trip) {
    Request *request = trip->data;
    request->work.work(request->task.callback.data);
}

static void on_work_done(uv_work_t *trip, int status) {
    (void)status;
    Request *request = trip->data;
    chain_append(&request->pool->returned, &request->task.link);
}

static void start_trip(Pool *pool, Request *request) {
    chain_append(&pool->working, &request->task.link);
    request->trip.data = request;
    uv_queue_work(&pool->uv, &request->trip, on_work, on_work_done);
}

static void ask_for_trip(Loop *loop, Request *request) {
    request->asked_us = loop->clock.now_us;
    request->stall_chosen = false;
    if (loop->clock.real)
        start_trip(loop->pool, request);
    else
        chain_append(&loop->pool->asked, &request->task.link);
}

static void on_impatience(uv_timer_t *patience) {
    /* On libuv 1.44 the timer can fire ahead of the wait that it was meant to end. */
    uv_stop(patience->loop);
}

static void await_trip(Pool *pool, const Request *request) {
    uv_update_time(&pool->uv);
    uv_timer_start(&pool->patience, on_impatience, PATIENCE_MS, 0);
    while (request->task.link.chain == &pool->working &&
           uv_is_active((uv_handle_t *)&pool->patience))
        uv_run(&pool->uv, UV_RUN_ONCE);
    uv_timer_stop(&pool->patience);
}

static void make_trip(Pool *pool, Request *request) {
    start_trip(pool, request);
    await_trip(pool, request);
}

/* A schedule may let a request take effect before the code that asked for it goes on. */
static void linger(Loop *loop, Request *request) {
    Pool *pool = loop->pool;
    if (pool->ever_asked++ == 0)
        pool->linger_us = (int64_t)loop_take(loop, CHOICE_LINGER, SCHEDULE_ANY_MS) * US_PER_MS;
    if (!pool->linger_us || pool->ever_asked > SCHEDULE_TURNED_READINGS)
        return;
    make_trip(pool, request);
    clock_stall(loop, pool->linger_us);
}

static int64_t trip_cost_us(Loop *loop, const Request *request) {
    Pool *pool = loop->pool;
    if (!pool->trip_us && timers_next_due_us(loop) != NEVER_US) {
        bool quick = loop_choose(loop, CHOICE_POOL, request->task.entry.key, 2);
        pool->trip_us = quick ? QUICK_TRIP_US : TRIP_US;
    }
    return pool->trip_us ? pool->trip_us : TRIP_US;
}

/* The next of the finished requests to call back: the oldest, unless the schedule says otherwise.
 */
static Task *pick_finished(Loop *loop) {
    const Chain *finished = &loop->pool->finished;
    Link *link = finished->first;
    uint32_t overtaken = loop_take(loop, CHOICE_ORDER, (uint32_t)finished->count);
    for (uint32_t i = 0; i < overtaken; i++)
        link = link->next;
    Task *task = ITEM_OF(link, Task, link);
    loop_report_choice(loop, CHOICE_ORDER, task->entry.key, (uint32_t)finished->count, overtaken);
    return task;
}

/* Returns whether the schedule holds the request back here. */
static bool hold(Loop *loop, Request *request, Choice choice) {
    int64_t delay_ms = loop_choose(loop, choice, request->task.entry.key, SCHEDULE_ANY_MS);
    if (delay_ms == 0)
        return false;
    request->held_until_us = loop->clock.now_us + delay_ms * US_PER_MS;
    chain_append(&loop->pool->held, &request->task.link);
    return true;
}

static void release_held(Loop *loop) {
    Pool *pool = loop->pool;
    for (Link *link = pool->held.first, *next; link; link = next) {
        next = link->next;
        Request *request = (Request *)ITEM_OF(link, Task, link);
        if (request->held_until_us > loop->clock.now_us)
            continue;
        request->asked_us = loop->clock.now_us;
        chain_append(request->is_over ? &pool->finished : &pool->asked, link);
    }
}

int64_t pool_wake_us(const Loop *loop) {
    int64_t wake_us = NEVER_US;
    for (Link *link = loop->pool ? loop->pool->held.first : NULL; link; link = link->next) {
        const Request *request = (Request *)ITEM_OF(link, Task, link);
        wake_us = request->held_until_us < wake_us ? request->held_until_us : wake_us;
    }
    return wake_us;
}

static void deliver(Loop *loop) {
    Pool *pool = loop->pool;
    if (loop->stopped)
        return;
    turns_wake(loop);
    int64_t cost_us = 0;
    for (Request *request; (request = first_request(&pool->returned));) {
        cost_us += trip_cost_us(loop, request);
        request->is_over =
            !request->work.again || !request->work.again(request->task.callback.data);
        if (!request->is_over)
            ask_for_trip(loop, request);
        else if (!hold(loop, request, CHOICE_LAG))
            chain_append(&pool->finished, &request->task.link);
    }
    clock_spend(loop, cost_us, REASON_IO);
    while (pool->finished.first)
        task_enqueue(loop, pick_finished(loop), NULL, QUEUE_POLL, &pool->queued);
    while (pool->queued.first && !loop->stopped) {
        pool->count--;
        if (task_run_last(loop, task_first(&pool->queued), NULL) == LOOP_RETURNED)
            drain(loop);
    }
}

static void on_collected(uv_async_t *collected) {
    deliver(collected->data);
}

static void on_ended(uv_poll_t *ended, int status, int events) {
    (void)status;
    (void)events;
    Loop *loop = ended->data;
    uv_run(&loop->pool->uv, UV_RUN_NOWAIT);
    deliver(loop);
}

/* These fail only for want of descriptors or memory, and get the policy for the latter. */
static void require(int status) {
    if (status < 0) {
        (void)fprintf(stderr, "loopscope: cannot use the thread pool: %s\n", uv_strerror(status));
        abort();
    }
}

static Pool *pool_new(Loop *loop) {
    Pool *pool = mem_alloc(1, sizeof *pool);
    require(uv_loop_init(&pool->uv));
    uv_timer_init(&pool->uv, &pool->patience);
    /* One turn, for the loop to start watching the descriptor on which threads report. */
    uv_timer_start(&pool->patience, on_impatience, PATIENCE_MS, 0);
    uv_run(&pool->uv, UV_RUN_NOWAIT);
    uv_timer_stop(&pool->patience);

    require(uv_async_init(loop_uv(loop), &pool->collected, on_collected));
    require(uv_poll_init(loop_uv(loop), &pool->ended, uv_backend_fd(&pool->uv)));
    pool->collected.data = pool->ended.data = loop;
    uv_unref((uv_handle_t *)&pool->collected);
    uv_unref((uv_handle_t *)&pool->ended);
    return pool;
}

TraceTask loop_request(Loop *loop, const LoopOrigin *origin, LoopCallback callback, LoopWork work) {
    if (!loop->pool)
        loop->pool = pool_new(loop);
    Request *request = (Request *)task_new(loop, sizeof *request, TASK_PLAIN, callback);
    request->pool = loop->pool;
    request->work = work;
    request->task.ref = true;
    loop->pool->count++;
    task_wait(loop, &request->task, origin, (TraceEvent){.threads = pool_size()});
    ask_for_trip(loop, request);
    linger(loop, request);
    return request->task.entry.key;
}

size_t pool_request_count(const Loop *loop) {
    return loop->pool ? loop->pool->count : 0;
}

bool pool_is_working(const Loop *loop) {
    return loop->pool && loop->pool->working.first;
}

static bool can_outwait_timer(const Loop *loop, const Request *request) {
    return loop->timers.wake_us - request->asked_us <= MAX_LATE_US;
}

/* A request is late once at most: from the first poll at which something could overtake it. */
static bool misses_poll(Loop *loop, Request *request, bool idle) {
    bool has_rival = !idle || loop->pool->count > 1 || can_outwait_timer(loop, request);
    if (has_rival && !request->lateness_chosen) {
        request->lateness_chosen = true;
        request->polls_to_miss =
            loop_choose(loop, CHOICE_LATE, request->task.entry.key, MAX_MISSED_POLLS + 1);
    }
    if (request->polls_to_miss == 0)
        return false;
    request->polls_to_miss--;
    return true;
}

static bool stalls(Loop *loop, Request *request) {
    bool is_first_look = !request->stall_chosen;
    request->stall_chosen = true;
    return is_first_look && hold(loop, request, CHOICE_STALL);
}

bool pool_collect(Loop *loop, bool idle) {
    Pool *pool = loop->pool;
    if (!pool)
        return false;
    release_held(loop);
    for (Link *link = pool->asked.first, *next; link; link = next) {
        next = link->next;
        Request *request = (Request *)ITEM_OF(link, Task, link);
        if (!stalls(loop, request) && !misses_poll(loop, request, idle))
            make_trip(pool, request);
    }
    /* With only late requests left, poll sleeps until a timer if that is near. If it is not, the
     * oldest request is what wakes it. */
    Request *late = first_request(&pool->asked);
    if (late && idle && !pool->returned.first && !can_outwait_timer(loop, late)) {
        late->polls_to_miss = 0;
        make_trip(pool, late);
    }

    if (pool->working.first)
        uv_poll_start(&pool->ended, UV_READABLE, on_ended);
    else
        uv_poll_stop(&pool->ended);
    bool has_results = pool->returned.first || pool->finished.first;
    if (has_results)
        uv_async_send(&pool->collected);
    /* A late request that is behind a blocked one must not be slept on for ever. */
    return has_results || (pool->asked.first && loop->timers.wake_us == NEVER_US);
}

void pool_close(Loop *loop) {
    Pool *pool = loop->pool;
    if (!pool)
        return;
    /* Node's threads would have taken these up already, and it lets them finish. */
    if (pool->working.first && loop->clock.real)
        await_trip(pool, (Request *)ITEM_OF(pool->working.last, Task, link));
    for (Request *request; (request = first_request(&pool->held));)
        chain_append(request->is_over ? &pool->returned : &pool->asked, &request->task.link);
    while (pool->asked.first)
        make_trip(pool, first_request(&pool->asked));
    task_retire_all(loop, &pool->returned);
    task_retire_all(loop, &pool->finished);
    task_retire_all(loop, &pool->queued);
}

void pool_done(Loop *loop) {
    Pool *pool = loop->pool;
    /* A thread that is still blocked will report to the pool, which must then be there. */
    if (!pool || pool->working.first)
        return;
    uv_close((uv_handle_t *)&pool->patience, NULL);
    uv_run(&pool->uv, UV_RUN_DEFAULT);
    uv_loop_close(&pool->uv);
    free(pool);
}
