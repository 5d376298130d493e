/* Tells the program's own time, on one thread, from time that it lost.
 *
 * It loses time to the machine, while it waits for a core or is stopped, and to tracing. A sleep
 * that it asked for is its own. All calls come from that thread, and times are monotonic. */
#pragma once

#include "platform/platform.h"
#include "trace/event.h"
#include "watchdog/pulse.h"
#include "watchdog/ticker.h"

/* A zeroed one loses nothing. */
typedef struct {
    const Pulse *pulse; /* NULL unless it is started */
    Ticker ticker;
    int times_fd;
    unsigned depth; /* of meter_enter() */
    int64_t entered_us;

    /* The books are settled every few milliseconds, since that takes system calls. */
    int64_t settled_us;
    PlatformThreadTimes times;
    int64_t frozen_us;
    int64_t tracing_us; /* since then */
    int64_t away_us;    /* what the machine took in the period that ended then */

    int64_t lost_us, machine_us, slept_us; /* totals */
    int64_t untold_machine_us, untold_tracing_us;
    bool has_told;
} Meter;

void meter_start(Meter *meter, const Pulse *pulse);
void meter_stop(Meter *meter);

/* These bracket the work of tracing, a wait for a full ring included. Pairs may nest. */
void meter_enter(Meter *meter);
void meter_leave(Meter *meter);
/* Time that had passed for the program's own turns out to be the machine's, or tracing's. */
void meter_charge(Meter *meter, TraceReason reason, int64_t spent_us);

/* The time, which stands still inside a bracket. */
int64_t meter_now_us(Meter *meter);
/* The same, less all that was lost. */
int64_t meter_own_us(Meter *meter);
/* Gives a `lost` event, but for its time, if there is enough to tell. The first call always does,
 * which shows a reader that the trace has been metered. */
bool meter_take_loss(Meter *meter, TraceEvent *event);

static inline bool meter_has_loss(const Meter *meter) {
    enum {
        NOTABLE_US = 1000
    };
    return meter->untold_machine_us >= NOTABLE_US || meter->untold_tracing_us >= NOTABLE_US;
}
