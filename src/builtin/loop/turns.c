/* Node's six phases, on libuv.
 *
 * Each uv_run() is one turn from pending to close, with real handles to mark where idle, poll and
 * check begin. Timers run from here, between turns, rather than from a libuv timer: libuv 1.45
 * moved its own timer pass, and the order must be Node's whichever version is installed. The one
 * libuv timer does nothing but end poll's wait. */
#include "loop/internal.h"

enum {
    /* A timer this near can be brought forward by the few milliseconds that explore adds. */
    NEAR_US = 3 * US_PER_MS
};

static bool is_alive(Loop *loop) {
    return !loop->stopped &&
           (loop->refs > 0 || pool_request_count(loop) > 0 || uv_loop_alive(&loop->turns.uv));
}

static void on_idle(uv_idle_t *idle) {
    Loop *loop = idle->data;
    uv_idle_stop(idle);
    if (!loop->stopped)
        loop_enter(loop, PHASE_IDLE);
}

static void on_wake(uv_timer_t *wake) {
    (void)wake;
}

static void note_closing(uv_handle_t *handle, void *closing) {
    *(bool *)closing |= uv_is_closing(handle) != 0;
}

static bool has_closing_handle(Loop *loop) {
    bool closing = false;
    uv_walk(&loop->turns.uv, note_closing, &closing);
    return closing;
}

static int64_t next_wake_us(const Loop *loop) {
    int64_t held_us = pool_wake_us(loop);
    return held_us < loop->timers.wake_us ? held_us : loop->timers.wake_us;
}

/* Decides how long libuv's poll may block, in ms. A virtual wait is over by the time it returns. */
static uint64_t plan_poll(Loop *loop) {
    bool idle = is_alive(loop) && loop->immediate_refs == 0;
    if (pool_collect(loop, idle) || !idle)
        return 0;
    int64_t wake_us = next_wake_us(loop);
    int64_t left_us = wake_us - loop->clock.now_us;
    if (left_us <= 0)
        return 0;
    if (!loop->clock.real && loop->turns.sockets == 0 && !pool_is_working(loop) &&
        wake_us != NEVER_US) {
        if (!has_closing_handle(loop))
            clock_sleep_until(loop, wake_us);
        return 0;
    }
    loop->turns.asleep_since_wall_us = stopwatch_wall_us();
    return (uint64_t)(left_us - 1) / US_PER_MS + 1;
}

static void on_prepare(uv_prepare_t *prepare) {
    Loop *loop = prepare->data;
    uint64_t timeout_ms = 0;
    if (!loop->stopped) {
        loop_enter(loop, PHASE_POLL);
        timeout_ms = plan_poll(loop);
    }
    if (timeout_ms > 0)
        uv_update_time(&loop->turns.uv);
    uv_timer_start(&loop->turns.wake, on_wake, timeout_ms, 0);
    /* It also keeps poll waiting for timers and requests, which libuv knows nothing about. */
    if (loop->refs > 0 || pool_request_count(loop) > 0)
        uv_ref((uv_handle_t *)&loop->turns.wake);
    else
        uv_unref((uv_handle_t *)&loop->turns.wake);
}

void turns_wake(Loop *loop) {
    int64_t since_us = loop->turns.asleep_since_wall_us;
    loop->turns.asleep_since_wall_us = 0;
    if (since_us)
        clock_slept(loop, stopwatch_wall_us() - since_us, next_wake_us(loop));
    clock_sync(loop);
}

static void on_check(uv_check_t *check) {
    Loop *loop = check->data;
    uv_timer_stop(&loop->turns.wake);
    uv_stop(&loop->turns.uv);
    if (loop->stopped)
        return;
    turns_wake(loop);
    loop_enter(loop, PHASE_CHECK);
    immediates_run(loop);
    if (!loop->stopped)
        loop_enter(loop, PHASE_CLOSE);
}

int turns_init(Loop *loop, Buf *error) {
    Turns *turns = &loop->turns;
    int status = uv_loop_init(&turns->uv);
    if (status < 0) {
        buf_printf(error, "cannot make an event loop: %s", uv_strerror(status));
        return -1;
    }
    uv_idle_init(&turns->uv, &turns->idle);
    uv_prepare_init(&turns->uv, &turns->prepare);
    uv_check_init(&turns->uv, &turns->check);
    uv_timer_init(&turns->uv, &turns->wake);
    turns->idle.data = turns->prepare.data = turns->check.data = loop;
    uv_prepare_start(&turns->prepare, on_prepare);
    uv_check_start(&turns->check, on_check);
    uv_unref((uv_handle_t *)&turns->prepare);
    uv_unref((uv_handle_t *)&turns->check);
    return 0;
}

static void run_timers_phase(Loop *loop) {
    /* A millisecond's end matters here only if the loop would not simply sleep through it. */
    int64_t now_us = loop->clock.now_us;
    bool busy = loop->immediate_refs > 0 || pool_request_count(loop) > 0 ||
                loop->timers.wake_us <= now_us || !is_alive(loop);
    if (busy && timers_next_due_us(loop) - now_us <= NEAR_US &&
        loop_choose(loop, CHOICE_TURN, loop->current, 2))
        clock_end_millisecond(loop);
    /* Even a loop that has just died gives its unref'd timers this last look. */
    if (!is_alive(loop) && loop->timers.wake_us > loop->clock.now_us)
        return;
    loop->turn++;
    loop_enter(loop, PHASE_TIMERS);
    timer_lists_run(loop);
}

static void run_other_phases(Loop *loop) {
    clock_spend_turn(loop);
    loop_enter(loop, PHASE_PENDING);
    /* Started and ref'd, the marker also makes libuv take the turn with nothing else alive. */
    uv_idle_start(&loop->turns.idle, on_idle);
    uv_run(&loop->turns.uv, UV_RUN_DEFAULT);
    clock_sync(loop);
}

/* What one uv_run() does in Node: an opening timer pass, then at least one whole turn. */
static void run_while_alive(Loop *loop) {
    if (!is_alive(loop))
        return;
    run_timers_phase(loop);
    while (!loop->stopped) {
        run_other_phases(loop);
        if (!loop->stopped)
            run_timers_phase(loop);
        if (!is_alive(loop))
            return;
    }
}

void turns_run(Loop *loop) {
    const LoopHost *host = &loop->options.host;
    do {
        run_while_alive(loop);
        if (!loop->stopped && host->before_exit)
            host->before_exit(host->context);
        drain_leftovers(loop);
    } while (is_alive(loop));
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void turns_done(Loop *loop) {
    uv_walk(&loop->turns.uv, close_handle, NULL);
    uv_run(&loop->turns.uv, UV_RUN_DEFAULT);
    uv_loop_close(&loop->turns.uv);
}
