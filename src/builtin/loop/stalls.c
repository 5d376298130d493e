/* Where a long callback spends its time, and how much of that is not its own: the `sample` and
 * `lost` events.
 *
 * On the virtual clock a callback grows long in two ways. Computing is sampled when the watchdog
 * interrupts it. Reading the clock over and over is sampled by the count of readings, so that a
 * busy-wait gives the same trace on every run. */
#include "loop/internal.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Samples are written only once their callback has run this long. */
    STALL_US = 50000,
    /* On the real clock, a shorter stretch between two traced steps is the cost of watching… */
    STEP_US = 200,
    /* …unless the callback has read the clock this often: it waits for a time, however it is run.
     */
    WAITING_READINGS = 10,
};

void stalls_start(Loop *loop) {
    const LoopHost *host = &loop->options.host;
    loop->stalls.active = host->interrupt && loop->options.detail != DETAIL_NONE;
    if (loop->stalls.active)
        watchdog_start(&loop->stalls.dog, loop->clock.real, host->interrupt, host->context);
}

static void drop_held(Stalls *stalls) {
    while (stalls->count > 0)
        buf_done(&stalls->held[--stalls->count].frames);
}

void stalls_done(Loop *loop) {
    watchdog_stop(&loop->stalls.dog);
    drop_held(&loop->stalls);
    free(loop->stalls.held);
}

static void write_held(Loop *loop) {
    Stalls *stalls = &loop->stalls;
    int64_t now_us = clock_peek_us(loop);
    if (now_us - stalls->began_us < STALL_US)
        return;
    for (const HeldSample *held = stalls->held; held < stalls->held + stalls->count; held++)
        trace_write(loop->options.writer, &(TraceEvent){.type = TRACE_SAMPLE,
                                                        .time_us = now_us,
                                                        .reason = held->reason,
                                                        .delay_us = held->spent_us,
                                                        .text = held->frames.data,
                                                        .text_len = held->frames.len});
    drop_held(stalls);
}

static void take_sample(Loop *loop, int64_t spent_us, TraceReason reason) {
    Stalls *stalls = &loop->stalls;
    const LoopHost *host = &loop->options.host;
    loop_note_own_work(loop, true);
    stalls->held =
        mem_reserve(stalls->held, &stalls->capacity, stalls->count + 1, sizeof(HeldSample));
    HeldSample *held = &stalls->held[stalls->count++];
    *held = (HeldSample){.reason = reason, .spent_us = spent_us};
    host->stack(host->context, reason == REASON_NATIVE, &held->frames);
    write_held(loop);
    loop_note_own_work(loop, false);
}

static int64_t gap_us(const Loop *loop) {
    return watchdog_gap_us(loop->clock.now_us - loop->stalls.began_us);
}

/* All that the stopwatch has measured, charged or not. */
static int64_t worked_us(const Loop *loop) {
    const Clock *clock = &loop->clock;
    return clock->worked_us + clock->watch.owed_us + clock_peek_us(loop) - clock->now_us;
}

void stalls_begin(Loop *loop) {
    Stalls *stalls = &loop->stalls;
    if (!stalls->active)
        return;
    stalls->began_us = loop->clock.now_us;
    stalls->readings = 0;
    stalls->sampled_work_us = loop->clock.worked_us + loop->clock.watch.owed_us;
    stalls->arrears_us = loop->clock.watch.owed_us;
    stalls->payments = loop->clock.watch.payments;
    watchdog_begin(&stalls->dog);
}

void stalls_end(Loop *loop) {
    Stalls *stalls = &loop->stalls;
    if (!stalls->active)
        return;
    watchdog_end(&stalls->dog);
    if (stalls->count > 0)
        write_held(loop);
    drop_held(stalls);
    if (stalls->arrears_us > 0 && stalls->payments != loop->clock.watch.payments)
        trace_write(loop->options.writer, &(TraceEvent){.type = TRACE_LOST,
                                                        .time_us = loop->clock.now_us,
                                                        .reason = REASON_COMPUTE,
                                                        .delay_us = stalls->arrears_us});
}

void stalls_note_reading(Loop *loop, int64_t cost_us) {
    Stalls *stalls = &loop->stalls;
    int64_t spent_us = ++stalls->readings * cost_us;
    if (!stalls->active || loop->depth == 0 || spent_us < gap_us(loop))
        return;
    stalls->readings = 0;
    take_sample(loop, spent_us, REASON_COMPUTE);
}

void loop_answer_interrupt(Loop *loop) {
    Stalls *stalls = &loop->stalls;
    WatchdogSample due;
    watchdog_enter(&stalls->dog);
    bool is_due = watchdog_answer(&stalls->dog, &due);
    if (is_due && !loop->clock.real) {
        due.spent_us = worked_us(loop) - stalls->sampled_work_us;
        is_due = due.spent_us >= gap_us(loop);
        stalls->sampled_work_us += is_due ? due.spent_us : 0;
        /* With no meter, a busy machine makes an answer late too. */
        due.late &= due.spent_us > 2 * watchdog_gap_us(clock_peek_us(loop) - stalls->began_us);
    }
    if (is_due)
        take_sample(loop, due.spent_us, due.late ? REASON_NATIVE : REASON_COMPUTE);
    watchdog_leave(&stalls->dog);
}

void stalls_write_metered(Loop *loop, const TraceEvent *event) {
    Stalls *stalls = &loop->stalls;
    Meter *meter = &stalls->dog.meter;
    watchdog_enter(&stalls->dog);
    int64_t stretch_us = meter_own_us(meter) - stalls->written_us;
    bool is_step = event->type == TRACE_LINE || event->type == TRACE_CALL ||
                   event->type == TRACE_RETURN || event->type == TRACE_VARIABLES;
    if (is_step && stretch_us > 0 && stretch_us < STEP_US && stalls->readings < WAITING_READINGS)
        meter_charge(meter, REASON_TRACING, stretch_us);
    for (TraceEvent lost; meter_take_loss(meter, &lost);) {
        lost.time_us = event->time_us;
        trace_write(loop->options.writer, &lost);
    }
    trace_write(loop->options.writer, event);
    watchdog_leave(&stalls->dog);
    stalls->written_us = meter_own_us(meter);
}
