/* The program's time, real or virtual. docs/clock.md explains the costs. */
#include "loop/internal.h"

#include <time.h>

enum {
    /* What each thing typically costs Node. */
    TURN_US = 10,
    READING_US = 1,
    FIRST_OUTPUT_MS = 5,
    SLOWEST_FIRST_OUTPUT_MS = 20,
    STARTUP_US = 1000,
    /* The least computing or real sleep that is worth a clock event. */
    NOTABLE_US = 1000,
};

/* 2025-01-01T00:00:00Z: the Date of every run under a schedule. */
static const int64_t PINNED_EPOCH_US = INT64_C(1735689600) * 1000 * 1000;

void clock_start(Loop *loop) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    /* A whole millisecond, so that Date and the timers see one end at the same moment. */
    int64_t epoch_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    loop->clock.real = loop->options.clock == TRACE_CLOCK_REAL;
    loop->clock.epoch_us = loop_pinned(loop) ? PINNED_EPOCH_US : epoch_ms * US_PER_MS;
    loop->clock.origin_wall_us = stopwatch_wall_us();
    loop->clock.now_us = 0;
}

/* A browser queues its timers only between tasks, and does that itself. */
static void queue_due_timers(Loop *loop) {
    if (timers_next_due_us(loop) > loop->clock.now_us || loop->options.browser ||
        loop->phase == PHASE_EXIT)
        return;
    timer_lists_queue_due(loop);
    stopwatch_start(&loop->clock.watch);
}

static void compute(Clock *clock, int64_t cost_us) {
    clock->now_us += cost_us;
    clock->computed_us += cost_us;
}

static int64_t count_work(Clock *clock, int64_t bill_us) {
    clock->worked_us += bill_us;
    return bill_us;
}

static void read_wall(Loop *loop) {
    /* The program's time starts with the main script. */
    if (loop->phase != PHASE_NONE)
        loop->clock.now_us = stopwatch_wall_us() - loop->clock.origin_wall_us;
}

int64_t clock_sync(Loop *loop) {
    Clock *clock = &loop->clock;
    if (clock->real)
        read_wall(loop);
    else if (loop->depth > 0)
        compute(clock, count_work(clock, stopwatch_lap(&clock->watch)));
    queue_due_timers(loop);
    return clock->now_us;
}

int64_t clock_peek_us(const Loop *loop) {
    const Clock *clock = &loop->clock;
    Stopwatch copy = clock->watch;
    return clock->real ? stopwatch_wall_us() - clock->origin_wall_us
                       : clock->now_us + stopwatch_check(&copy, 0);
}

int64_t loop_read_clock_us(Loop *loop) {
    Clock *clock = &loop->clock;
    stalls_note_reading(loop, clock->real ? 0 : READING_US);
    if (clock->real)
        return clock_sync(loop);
    /* A reading does not end the stretch, or work between frequent readings would all be free. */
    if (loop->depth > 0)
        compute(clock, READING_US + count_work(clock, stopwatch_check(&clock->watch, READING_US)));
    queue_due_timers(loop);
    return clock->now_us;
}

void clock_stall(Loop *loop, int64_t pause_us) {
    compute(&loop->clock, pause_us);
}

int64_t loop_epoch_us(const Loop *loop) {
    return loop->clock.epoch_us;
}

void loop_end_stretch(Loop *loop) {
    clock_sync(loop);
}

void loop_pause_clock(Loop *loop) {
    loop_end_stretch(loop);
    stopwatch_hold(&loop->clock.watch);
    watchdog_enter(&loop->stalls.dog);
}

void loop_resume_clock(Loop *loop) {
    watchdog_leave(&loop->stalls.dog);
    stopwatch_release(&loop->clock.watch);
}

void loop_note_own_work(Loop *loop, bool begins) {
    if (begins)
        stopwatch_hold(&loop->clock.watch);
    else
        stopwatch_release(&loop->clock.watch);
}

static void report_move(Loop *loop, int64_t by_us, TraceReason reason) {
    loop_report(loop, &(TraceEvent){.type = TRACE_CLOCK, .reason = reason, .delay_us = by_us});
}

void clock_report_computing(Loop *loop) {
    int64_t computed_us = loop->clock.computed_us;
    loop->clock.computed_us = 0;
    if (computed_us >= NOTABLE_US)
        report_move(loop, computed_us, REASON_COMPUTE);
}

void clock_spend(Loop *loop, int64_t cost_us, TraceReason reason) {
    if (loop->clock.real || cost_us <= 0)
        return;
    clock_report_computing(loop);
    loop->clock.now_us += cost_us;
    if (reason != REASON_NONE)
        report_move(loop, cost_us, reason);
    queue_due_timers(loop);
}

void clock_spend_turn(Loop *loop) {
    clock_spend(loop, TURN_US, REASON_NONE);
}

/* A cost is a choice only while a timer is counting. Otherwise it puts off everything alike. */
static uint32_t choose_cost(Loop *loop, Choice choice, uint32_t options) {
    return timers_next_due_us(loop) == NEVER_US ? 0
                                                : loop_choose(loop, choice, loop->current, options);
}

void clock_spend_startup(Loop *loop) {
    if (!choose_cost(loop, CHOICE_STARTUP, 2))
        clock_spend(loop, STARTUP_US, REASON_STARTUP);
}

void loop_note_output(Loop *loop) {
    clock_sync(loop);
    /* It is Node that sets its streams up on first use; a browser's console is ready. */
    if (loop->clock.has_output || loop->options.browser)
        return;
    loop->clock.has_output = true;
    int64_t cost_ms = FIRST_OUTPUT_MS - choose_cost(loop, CHOICE_QUICK, FIRST_OUTPUT_MS + 1);
    if (cost_ms == FIRST_OUTPUT_MS)
        cost_ms += choose_cost(loop, CHOICE_SLOW, SLOWEST_FIRST_OUTPUT_MS - FIRST_OUTPUT_MS + 1);
    clock_spend(loop, cost_ms * US_PER_MS, REASON_OUTPUT);
}

void clock_end_millisecond(Loop *loop) {
    clock_spend(loop, US_PER_MS - loop->clock.now_us % US_PER_MS, REASON_NONE);
}

void clock_sleep_until(Loop *loop, int64_t wake_us) {
    int64_t sleep_us = wake_us - clock_sync(loop);
    if (sleep_us <= 0)
        return;
    if (loop->clock.real)
        uv_sleep((unsigned)((sleep_us + US_PER_MS - 1) / US_PER_MS));
    clock_slept(loop, sleep_us, wake_us);
}

void clock_slept(Loop *loop, int64_t slept_us, int64_t wake_us) {
    Clock *clock = &loop->clock;
    stopwatch_forgive(&clock->watch);
    if (!clock->real) {
        int64_t left_us = wake_us - clock->now_us;
        bool cut_short = slept_us < left_us;
        clock_spend(loop, cut_short ? slept_us : left_us,
                    cut_short && slept_us < NOTABLE_US ? REASON_NONE : REASON_SLEEP);
        return;
    }
    read_wall(loop);
    if (slept_us >= NOTABLE_US)
        report_move(loop, slept_us, REASON_SLEEP);
    queue_due_timers(loop);
}
