#include "watchdog/meter.h"

#include <unistd.h>

enum {
    /* Settling takes about 2 µs. A loss can be put down to a callback that began this much later.
     */
    SETTLE_US = 2000
};

static int64_t clamp(int64_t value, int64_t most) {
    return value < 0 || most < 0 ? 0 : value > most ? most : value;
}

void meter_start(Meter *meter, const Pulse *pulse) {
    meter->pulse = pulse;
    meter->times_fd = platform_open_thread_times();
    meter->times = platform_thread_times(meter->times_fd);
    meter->settled_us = meter->entered_us = ticker_now_us(&meter->ticker);
}

void meter_stop(Meter *meter) {
    if (meter->pulse && meter->times_fd >= 0)
        close(meter->times_fd);
    meter->pulse = NULL;
}

/* A thread that never slept was kept off its core for all the time that it did not run, be it by a
 * hypervisor, of which the kernel's queue knows nothing. `bracket_us` is how much of the period is
 * one bracket that ends now: the machine's share fell there, and must not count twice. */
static void settle(Meter *meter, int64_t now_us, int64_t bracket_us) {
    PlatformThreadTimes times = platform_thread_times(meter->times_fd);
    int64_t frozen_us = pulse_frozen_us(meter->pulse, now_us);
    int64_t period_us = now_us - meter->settled_us;
    int64_t off_us = clamp(period_us - (times.running_us - meter->times.running_us), period_us);
    int64_t away_us = off_us;
    if (times.sleeps != meter->times.sleeps)
        away_us = clamp(times.queued_us - meter->times.queued_us +
                            clamp(frozen_us - meter->frozen_us, off_us),
                        off_us);
    int64_t tracing_us = clamp(meter->tracing_us - clamp(away_us, bracket_us), period_us - away_us);

    meter->settled_us = now_us;
    meter->times = times;
    meter->frozen_us = frozen_us;
    meter->tracing_us = 0;
    meter->away_us = away_us;
    meter->lost_us += away_us + tracing_us;
    meter->slept_us += clamp(off_us - away_us - bracket_us, off_us);
    meter->machine_us += away_us;
    meter->untold_machine_us += away_us;
    meter->untold_tracing_us += tracing_us;
}

void meter_enter(Meter *meter) {
    if (meter->depth++ || !meter->pulse)
        return;
    meter->entered_us = ticker_now_us(&meter->ticker);
    if (meter->entered_us - meter->settled_us >= SETTLE_US)
        settle(meter, meter->entered_us, 0);
}

void meter_leave(Meter *meter) {
    if (--meter->depth || !meter->pulse)
        return;
    int64_t now_us = ticker_now_us(&meter->ticker);
    meter->tracing_us += now_us - meter->entered_us;
    if (now_us - meter->settled_us >= SETTLE_US)
        settle(meter, now_us, now_us - meter->entered_us);
}

void meter_charge(Meter *meter, TraceReason reason, int64_t spent_us) {
    *(reason == REASON_MACHINE ? &meter->untold_machine_us : &meter->untold_tracing_us) += spent_us;
}

int64_t meter_now_us(Meter *meter) {
    return meter->depth && meter->pulse ? meter->entered_us : ticker_now_us(&meter->ticker);
}

int64_t meter_own_us(Meter *meter) {
    return meter_now_us(meter) - meter->lost_us - meter->tracing_us;
}

bool meter_take_loss(Meter *meter, TraceEvent *event) {
    if (meter->has_told && !meter_has_loss(meter))
        return false;
    bool machine = meter->untold_machine_us > meter->untold_tracing_us;
    int64_t *untold_us = machine ? &meter->untold_machine_us : &meter->untold_tracing_us;
    *event = (TraceEvent){.type = TRACE_LOST,
                          .reason = machine ? REASON_MACHINE : REASON_TRACING,
                          .delay_us = *untold_us};
    *untold_us = 0;
    meter->has_told = true;
    return true;
}
