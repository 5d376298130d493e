#include "steer/pool.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>

enum {
    MAX_SLEEPERS = 64
};

/* libuv's own ring of links, whose type goes by different names in its releases. */
typedef struct Link Link;
struct Link {
    Link *next, *previous;
};

typedef struct uv__work Job;

typedef struct {
    _Atomic(Job *) job; /* NULL once it has started */
    void (*work)(Job *job);
    PoolHold hold;
} Sleeper;

static _Atomic(pthread_mutex_t *) pool_lock;
static Link *queue, *lookup_queue;
static Sleeper sleepers[MAX_SLEEPERS];
static atomic_size_t sleeper_count;

static _Thread_local struct {
    Job *job; /* that is being posted */
    pthread_mutex_t *lock;
    Link *queue;
} trial;

static Link *link_of(Job *job) {
    return (Link *)&job->wq;
}

bool pool_is_unlocking(pthread_mutex_t *mutex) {
    if (mutex == atomic_load_explicit(&pool_lock, memory_order_acquire))
        return true;
    /* What follows the tail of a ring is its head. */
    if (trial.job && link_of(trial.job)->next) {
        trial.lock = mutex;
        trial.queue = link_of(trial.job)->next;
        trial.job = NULL;
    }
    return false;
}

static void do_nothing(uv_work_t *request) {
    (void)request;
}

static void on_named(uv_getnameinfo_t *request, int status, const char *host, const char *service) {
    (void)request, (void)status, (void)host, (void)service;
}

/* The process cannot end until the pool's threads have. */
static void wake_all(void) {
    for (size_t i = 0; i < sleeper_count; i++)
        wakeup_post(sleepers[i].hold.go);
}

/* They run on a loop of their own, and the lookup only spells out a number. */
static void run_trials(void) {
    uv_loop_t loop;
    uv_work_t work = {0};
    uv_getnameinfo_t lookup = {0};
    if (uv_loop_init(&loop) < 0)
        return;
    trial.job = &work.work_req;
    uv_queue_work(&loop, &work, do_nothing, NULL);
    pthread_mutex_t *lock = trial.lock;
    queue = trial.queue;

    trial.job = &lookup.work_req;
    uv_getnameinfo(&loop, &lookup, on_named,
                   (const struct sockaddr *)&(struct sockaddr_in){.sin_family = AF_INET},
                   NI_NUMERICHOST | NI_NUMERICSERV);
    lookup_queue = trial.queue;
    trial.job = NULL;
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    if (lock && lock == trial.lock && queue != lookup_queue && atexit(wake_all) == 0)
        pool_lock = lock;
}

bool pool_find(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, run_trials);
    return pool_lock != NULL;
}

static void sleep_through(const PoolHold *hold) {
    wakeup_wait(hold->go, (int64_t)hold->max_ms * 1000);
}

static void work_slowly(Job *job) {
    /* The newest, since one that was cancelled never starts, and its memory is used again. */
    Sleeper *sleeper = &sleepers[sleeper_count - 1];
    while (sleeper->job != job)
        sleeper--;
    sleeper->job = NULL;
    if (!sleeper->hold.after_work)
        sleep_through(&sleeper->hold);
    sleeper->work(job);
    if (sleeper->hold.after_work)
        sleep_through(&sleeper->hold);
}

bool pool_hold_newest(const uv_loop_t *loop, bool is_lookup, PoolHold hold) {
    Link *head = is_lookup ? lookup_queue : queue;
    if (head->previous == head || sleeper_count == MAX_SLEEPERS)
        return false;
    Job *job = (Job *)((char *)head->previous - offsetof(Job, wq));
    if (job->loop != loop || job->work == work_slowly)
        return false;
    Sleeper *sleeper = &sleepers[sleeper_count];
    sleeper->work = job->work;
    sleeper->hold = hold;
    sleeper->job = job;
    sleeper_count++;
    job->work = work_slowly;
    return true;
}
