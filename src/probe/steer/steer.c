#include "steer/steer.h"

#include "platform/intercept.h"
#include "steer/pool.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NS_PER_MS = 1000000,
    /* A hidden descriptor ends every wait at once, so the loop naps between them. */
    NAP_MS = 1,
};

static _Thread_local Steer *steered;
static _Thread_local bool has_polled;
static const char *problem;

static Held *begin(Steer *steer, const Hold *hold, HeldThing thing, int number) {
    if (!hold || steer->held_count == HOLDS_MAX)
        return NULL;
    Held *held = &steer->held[steer->held_count++];
    *held = (Held){.hold = hold, .thing = thing, .number = number, .began_ns = uv_hrtime()};
    return held;
}

static Held *find(Steer *steer, HeldThing thing, int number) {
    for (Held *held = steer->held; held < steer->held + steer->held_count; held++) {
        if (held->thing == thing && held->number == number && held->stage != HELD_REPORTED)
            return held;
    }
    return NULL;
}

/* Whether what is held must go on being hidden. Once released, it is reported without more ado. */
static bool stays_hidden(Held *held) {
    if (held && held->stage == HELD_RELEASED)
        held->stage = HELD_REPORTED;
    return held && held->stage == HELD_BACK;
}

static void release(Steer *steer, Held *held) {
    held->stage = HELD_RELEASED;
    steer->client.on_release(steer->client.context, held->hold);
    if (held->thing == HELD_JOB)
        wakeup_post(&held->go);
    else if (held->thing == HELD_CHILD)
        kill(getpid(), SIGCHLD);
}

void steer_forget(Steer *steer, int fd) {
    Held *held = find(steer, HELD_DESCRIPTOR, fd);
    if (held && held->stage == HELD_BACK)
        release(steer, held);
    stays_hidden(held);
}

/* Either may be -1, for no limit. */
static int sooner(int one_ms, int other_ms) {
    return one_ms < 0 || other_ms < 0 ? MAX(one_ms, other_ms) : MIN(one_ms, other_ms);
}

static int ms_left(uint64_t whole_ns, uint64_t spent_ns) {
    return spent_ns >= whole_ns ? 0 : (int)((whole_ns - spent_ns + NS_PER_MS - 1) / NS_PER_MS);
}

/* Returns in how many ms the next one may be over, or -1. */
static int release_those_over(Steer *steer) {
    int next_ms = -1;
    for (Held *held = steer->held; held < steer->held + steer->held_count; held++) {
        if (held->stage != HELD_BACK)
            continue;
        uint64_t whole_ns = (uint64_t)held->hold->ms * NS_PER_MS;
        int left_ms = MIN(ms_left(whole_ns, held->idle_ns),
                          ms_left(whole_ns * STEER_PATIENCE, uv_hrtime() - held->began_ns));
        if (left_ms)
            next_ms = sooner(next_ms, left_ms);
        else
            release(steer, held);
    }
    return next_ms;
}

/* A wait that overran was kept from its core, which is no time for anything else to use. */
static void count_idle(Steer *steer, uint64_t since_ns, int asked_ms) {
    uint64_t spent_ns = MIN(uv_hrtime() - since_ns, (uint64_t)asked_ms * NS_PER_MS);
    unsigned requests = 0;
    for (size_t i = 0; i < steer->held_count; i++)
        requests += steer->held[i].stage == HELD_BACK && steer->held[i].is_request;
    for (size_t i = 0; i < steer->held_count && steer->loop->active_reqs.count <= requests; i++) {
        if (steer->held[i].began_ns <= since_ns)
            steer->held[i].idle_ns += spent_ns;
    }
}

static bool may_report(void *context, int fd, bool is_writable) {
    Steer *steer = context;
    Held *held = find(steer, HELD_DESCRIPTOR, fd);
    if (!held)
        held = begin(steer, steer->client.on_ready(steer->client.context, fd), HELD_DESCRIPTOR, fd);
    if (!stays_hidden(held))
        return true;
    held->is_request = is_writable;
    steer->has_hidden = true;
    return false;
}

static int on_poll(PlatformPoll *poll, int set, int timeout_ms) {
    Steer *steer = steered;
    has_polled = true;
    if (!steer || set != uv_backend_fd(steer->loop))
        return platform_poll(poll, timeout_ms, NULL, NULL);
    uint64_t began_ns = uv_hrtime();
    for (;;) {
        int wait_ms =
            sooner(steer->client.before_wait(steer->client.context), release_those_over(steer));
        uint64_t since_ns = uv_hrtime();
        int left_ms =
            timeout_ms < 0 ? -1 : ms_left((uint64_t)timeout_ms * NS_PER_MS, since_ns - began_ns);
        wait_ms = sooner(wait_ms, left_ms);
        steer->has_hidden = false;
        int count = platform_poll(poll, wait_ms, may_report, steer);
        if (count == 0 && steer->has_hidden && left_ms)
            uv_sleep(NAP_MS);
        if (count >= 0 && wait_ms > 0)
            count_idle(steer, since_ns, wait_ms);
        if (count != 0 || left_ms == 0)
            return count;
    }
}

static bool has_exited(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == pid;
}

static pid_t on_wait(pid_t pid, int *status, int options) {
    Steer *steer = steered;
    if (!steer || pid <= 0 || options != WNOHANG)
        return waitpid(pid, status, options);
    Held *held = find(steer, HELD_CHILD, pid);
    if (!held && has_exited(pid))
        held = begin(steer, steer->client.on_exit(steer->client.context, pid), HELD_CHILD, pid);
    return stays_hidden(held) ? 0 : waitpid(pid, status, options);
}

static void offer_job(Steer *steer) {
    SteerJob job = steer->client.on_job(steer->client.context);
    Held *held = begin(steer, job.hold, HELD_JOB, 0);
    if (!held)
        return;
    held->is_request = true;
    wakeup_init(&held->go);
    PoolHold hold = {&held->go, job.hold->ms * STEER_PATIENCE, job.after_work};
    if (!pool_hold_newest(steer->loop, job.is_lookup, hold))
        release(steer, held);
}

static int on_unlock(pthread_mutex_t *mutex) {
    if (pool_is_unlocking(mutex) && steered)
        offer_job(steered);
    return pthread_mutex_unlock(mutex);
}

static bool sees_polls(void) {
    uv_loop_t loop;
    uv_async_t wake;
    if (uv_loop_init(&loop) < 0)
        return false;
    uv_async_init(&loop, &wake, NULL);
    uv_run(&loop, UV_RUN_NOWAIT);
    uv_close((uv_handle_t *)&wake, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return has_polled;
}

static void intercept(void) {
    int (*inside)(uv_loop_t *, uv_run_mode) = uv_run;
    problem =
        platform_intercept(*(void **)&inside, &(PlatformIntercepts){on_poll, on_wait, on_unlock});
    if (!problem && !sees_polls())
        problem = "its wait for events";
}

const char *steer_start(Steer *steer, uv_loop_t *loop, SteerClient client) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, intercept);
    *steer = (Steer){.client = client, .loop = loop};
    steered = problem ? NULL : steer;
    return problem;
}

const char *steer_start_pool(void) {
    return pool_find() ? NULL : "its thread pool";
}
