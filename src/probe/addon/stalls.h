/* Where a long callback spends its time, and how much of that is not its own: the `sample` and
 * `lost` events.
 *
 * Samples are taken in V8's interrupts, and held until the next observation, when JavaScript can
 * place their frames. As that may never come, some are also written at once, marked as inferred. */
#pragma once

#include "addon/spots.h"
#include "watchdog/watchdog.h"

typedef struct {
    SpotStack stack;
    TraceReason reason;
    TracePart part;
    int64_t spent_us;
} HeldSample;

typedef struct {
    Watchdog dog;
    Spots spots;
    HeldSample *held;
    size_t count, capacity;
    unsigned taken;       /* since the last observation */
    int64_t unwritten_us; /* what no sample that was written stands for */
    int64_t sampled_us;   /* what all of the running callback's stand for */
} Stalls;

void stalls_start(Probe *probe, TraceString main_file);
void stalls_stop(Probe *probe);

/* These bracket the outermost run. */
void stalls_begin(Probe *probe);
void stalls_end(Probe *probe);
/* These bracket the probe's own work, each time that JavaScript or V8 calls on it. */
void stalls_enter(Probe *probe);
void stalls_leave(Probe *probe);

static inline bool stalls_have_news(const Stalls *stalls) {
    return stalls->taken || meter_has_loss(&stalls->dog.meter);
}

/* Writes that news. It may call the preload, so not from an interrupt. */
void stalls_write(Probe *probe);
