/* A thread that has the engine interrupted during a long callback, so that its stack can be
 * sampled.
 *
 * It looks every few milliseconds while callbacks run, and sleeps without a timeout once they have
 * ceased. All calls come from the loop's thread. */
#pragma once

#include "platform/wakeup.h"
#include "watchdog/meter.h"

#include <pthread.h>

/* Called on the watchdog's thread. The loop's thread should soon call watchdog_answer(). */
typedef void WatchdogAsk(void *context);

/* A zeroed one never asks. It must stay where it is. */
typedef struct {
    Meter meter;
    Pulse pulse;
    WatchdogAsk *ask;
    void *context;
    bool started, metered;
    pthread_t thread;
    Wakeup alarm;

    atomic_uint serial;            /* counts starts and ends, so it is odd during a callback */
    atomic_int_least64_t asked_us; /* 0 once answered */
    atomic_bool tracing, asleep, stopping;

    int64_t sampled_own_us, sampled_slept_us,
        sampled_machine_us; /* at the last answer, or the callback's start */
} Watchdog;

typedef struct {
    int64_t spent_us; /* the program's own time that this sample stands for, if it is metered */
    int64_t slept_us; /* how much of that it was asleep */
    int64_t away_us;  /* what the machine took besides */
    bool late;        /* the engine could not be interrupted: it was in native code */
} WatchdogSample;

/* Without a thread to be had, it only meters. */
void watchdog_start(Watchdog *dog, bool metered, WatchdogAsk *ask, void *context);
void watchdog_stop(Watchdog *dog);

/* These bracket a callback, and do not nest. */
void watchdog_begin(Watchdog *dog);
void watchdog_end(Watchdog *dog);

/* These stand for meter_enter() and meter_leave(), and keep it from asking in between. */
static inline void watchdog_enter(Watchdog *dog) {
    atomic_store_explicit(&dog->tracing, true, memory_order_relaxed);
    meter_enter(&dog->meter);
}

static inline void watchdog_leave(Watchdog *dog) {
    meter_leave(&dog->meter);
    atomic_store_explicit(&dog->tracing, dog->meter.depth > 0, memory_order_relaxed);
}

static inline bool watchdog_is_asking(const Watchdog *dog) {
    return atomic_load_explicit(&dog->asked_us, memory_order_relaxed) != 0;
}

/* Call it first thing after watchdog_enter(). Returns whether a sample is due. */
bool watchdog_answer(Watchdog *dog, WatchdogSample *sample);
/* From one sample to the next, in a callback that has run for so long. It grows, so that an hour
 * takes a few hundred samples. */
int64_t watchdog_gap_us(int64_t running_us);
