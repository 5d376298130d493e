#include "watchdog/watchdog.h"

#include <signal.h>

enum {
    /* The shortest stall worth a finding then has eight samples. */
    TICK_US = 5000,
    /* A sample stands for no less than this fraction of its callback so far. */
    GAP_DIVISOR = 32,
    /* JavaScript comes to a check for interrupts within microseconds. */
    LATE_US = 2000,
};

int64_t watchdog_gap_us(int64_t running_us) {
    return running_us / GAP_DIVISOR > TICK_US ? running_us / GAP_DIVISOR : TICK_US;
}

/* With no meter to keep a pulse for, there is nothing to do until an answer comes either: the
 * program may be waiting for a paused viewer. */
static bool has_work(const Watchdog *dog, unsigned seen) {
    bool waits = !dog->metered && atomic_load(&dog->asked_us) != 0;
    return atomic_load(&dog->stopping) || atomic_load(&dog->serial) != seen || (seen % 2 && !waits);
}

/* The sleeper sets its flag and then looks for work; the waker makes work and then looks at the
 * flag. All four accesses are sequentially consistent, so no wake-up is lost. */
static void sleep_until_woken(Watchdog *dog, unsigned seen) {
    pulse_rest(&dog->pulse);
    atomic_store(&dog->asleep, true);
    if (has_work(dog, seen) && atomic_exchange(&dog->asleep, false))
        return;
    wakeup_wait(&dog->alarm, WAKEUP_FOREVER);
}

static void wake(Watchdog *dog) {
    if (atomic_load(&dog->asleep) && atomic_exchange(&dog->asleep, false)) {
        pulse_beat(&dog->pulse, pulse_now_us());
        wakeup_post(&dog->alarm);
    }
}

static void *keep_watch(void *data) {
    Watchdog *dog = data;
    unsigned seen = 0;
    int64_t since_us = 0;
    int64_t due_us = 0;
    while (!atomic_load(&dog->stopping)) {
        int64_t now_us = pulse_now_us();
        pulse_beat(&dog->pulse, now_us);
        unsigned serial = atomic_load(&dog->serial);
        if (serial != seen) {
            seen = serial;
            since_us = due_us = now_us;
        } else if (!has_work(dog, seen)) {
            sleep_until_woken(dog, seen);
            continue;
        } else if (now_us >= due_us && !watchdog_is_asking(dog) && !atomic_load(&dog->tracing)) {
            atomic_store(&dog->asked_us, now_us);
            dog->ask(dog->context);
            due_us = now_us + watchdog_gap_us(now_us - since_us);
        }
        wakeup_wait(&dog->alarm, TICK_US);
    }
    return NULL;
}

void watchdog_start(Watchdog *dog, bool metered, WatchdogAsk *ask, void *context) {
    dog->ask = ask;
    dog->context = context;
    dog->metered = metered;
    if (metered)
        meter_start(&dog->meter, &dog->pulse);
    wakeup_init(&dog->alarm);
    /* The program's signals are for its own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    dog->started = pthread_create(&dog->thread, NULL, keep_watch, dog) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void watchdog_stop(Watchdog *dog) {
    meter_stop(&dog->meter);
    if (!dog->started)
        return;
    dog->started = false;
    atomic_store(&dog->stopping, true);
    wakeup_post(&dog->alarm);
    pthread_join(dog->thread, NULL);
    atomic_store(&dog->asleep, false);
    atomic_store(&dog->asked_us, 0);
    wakeup_done(&dog->alarm);
}

static void mark_sample(Watchdog *dog) {
    dog->sampled_own_us = dog->metered ? meter_own_us(&dog->meter) : 0;
    dog->sampled_slept_us = dog->meter.slept_us;
    dog->sampled_machine_us = dog->meter.machine_us;
}

void watchdog_begin(Watchdog *dog) {
    atomic_store_explicit(&dog->asked_us, 0, memory_order_relaxed);
    atomic_fetch_add(&dog->serial, 1);
    wake(dog);
    mark_sample(dog);
}

void watchdog_end(Watchdog *dog) {
    unsigned serial = atomic_load_explicit(&dog->serial, memory_order_relaxed);
    atomic_store_explicit(&dog->serial, serial + 1, memory_order_relaxed);
}

bool watchdog_answer(Watchdog *dog, WatchdogSample *sample) {
    int64_t asked_us = atomic_exchange(&dog->asked_us, 0);
    wake(dog);
    if (!asked_us || atomic_load(&dog->serial) % 2 == 0 || dog->meter.depth > 1)
        return false;
    Meter *meter = &dog->meter;
    *sample = (WatchdogSample){.late = meter_now_us(meter) - asked_us - meter->away_us >= LATE_US};
    if (!dog->metered)
        return true;
    sample->spent_us = meter_own_us(meter) - dog->sampled_own_us;
    int64_t slept_us = meter->slept_us - dog->sampled_slept_us;
    sample->slept_us = slept_us < sample->spent_us ? slept_us : sample->spent_us;
    sample->away_us = meter->machine_us - dog->sampled_machine_us;
    if (sample->spent_us < TICK_US / 2)
        return false;
    mark_sample(dog);
    return true;
}
