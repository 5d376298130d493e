/* The monotonic clock, for a thread that reads it millions of times a second.
 *
 * The processor's counter takes less than half as long to read. So the real clock is read every
 * tenth of a millisecond, and the counter tells the time in between, at the rate that it was last
 * seen to have. A counter that jumps or changes its rate can thus mislead by no more than that. */
#pragma once

#include <stdint.h>

/* A zeroed one is ready. */
typedef struct {
    uint64_t ticks; /* the counter, as it stood… */
    int64_t ns;     /* …at this time */
    uint64_t rate;  /* in 2^-32 µs a tick */
    uint64_t start; /* in the same unit, how far `ns` is past `base_us` */
    int64_t base_us;
    uint64_t trusted; /* for how many ticks */
    int64_t latest_us;
} Ticker;

/* 0 where there is no such counter. */
static inline uint64_t ticker_count(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

int64_t ticker_reset_us(Ticker *ticker);

/* It never goes back. */
static inline int64_t ticker_now_us(Ticker *ticker) {
    uint64_t gone = ticker_count() - ticker->ticks;
    int64_t now_us = gone < ticker->trusted
                         ? ticker->base_us + (int64_t)((ticker->start + gone * ticker->rate) >> 32)
                         : ticker_reset_us(ticker);
    return ticker->latest_us = now_us > ticker->latest_us ? now_us : ticker->latest_us;
}
