#include "loop/stopwatch.h"

#include "watchdog/ticker.h"

#include <time.h>

enum {
    /* Below this a stretch is free: a statement, a traced step, a console.log. */
    TRIFLE_US = 200,
    /* From this on it is billed. Cold code stays well below. */
    LONG_US = 10 * 1000,
    /* Stretches between the two are billed together once they reach this, so that work cut into
     * slices still lets timers come due. */
    LONG_IN_SLICES_US = 200 * 1000,
};

static int64_t read_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t stopwatch_wall_us(void) {
    static _Thread_local Ticker ticker;
    return ticker_now_us(&ticker);
}

static void count_from(Stopwatch *watch, int64_t wall_us) {
    if (wall_us - watch->sample_wall_us >= TRIFLE_US) {
        watch->sample_cpu_us = read_us(CLOCK_THREAD_CPUTIME_ID);
        watch->sample_wall_us = wall_us;
    }
    watch->counted_wall_us = wall_us;
}

/* For a trifle the wall clock is near enough. */
static void count_until(Stopwatch *watch, int64_t wall_us) {
    int64_t spent_us = wall_us - watch->counted_wall_us;
    int64_t began_cpu_us = watch->sample_cpu_us + watch->counted_wall_us - watch->sample_wall_us;
    count_from(watch, wall_us);
    int64_t cpu_us = watch->sample_cpu_us - began_cpu_us;
    /* Some kernels count processor time in coarse ticks, which can exceed the time gone by. */
    if (spent_us >= TRIFLE_US && cpu_us < spent_us)
        spent_us = cpu_us > 0 ? cpu_us : 0;
    watch->used_us += spent_us;
}

static void start_at(Stopwatch *watch, int64_t wall_us) {
    count_from(watch, wall_us);
    watch->used_us = watch->billed_us = 0;
}

static int64_t check_at(Stopwatch *watch, int64_t wall_us) {
    if (!watch->holds && wall_us - watch->counted_wall_us >= TRIFLE_US)
        count_until(watch, wall_us);
    if (watch->used_us < LONG_US || watch->used_us <= watch->billed_us)
        return 0;
    int64_t bill_us = watch->used_us - watch->billed_us;
    watch->billed_us = watch->used_us;
    return bill_us;
}

void stopwatch_start(Stopwatch *watch) {
    start_at(watch, stopwatch_wall_us());
}

int64_t stopwatch_check(Stopwatch *watch, int64_t moved_us) {
    watch->billed_us += moved_us;
    return check_at(watch, stopwatch_wall_us());
}

int64_t stopwatch_lap(Stopwatch *watch) {
    int64_t wall_us = stopwatch_wall_us();
    int64_t bill_us = check_at(watch, wall_us);
    if (watch->used_us - watch->billed_us >= TRIFLE_US)
        watch->owed_us += watch->used_us - watch->billed_us;
    if (watch->owed_us >= LONG_IN_SLICES_US) {
        bill_us += watch->owed_us;
        watch->owed_us = 0;
        watch->payments++;
    }
    start_at(watch, wall_us);
    return bill_us;
}

void stopwatch_hold(Stopwatch *watch) {
    if (watch->holds++ == 0)
        count_until(watch, stopwatch_wall_us());
}

void stopwatch_release(Stopwatch *watch) {
    if (--watch->holds == 0)
        count_from(watch, stopwatch_wall_us());
}

void stopwatch_forgive(Stopwatch *watch) {
    watch->owed_us = 0;
}
