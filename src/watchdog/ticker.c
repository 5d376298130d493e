#include "watchdog/ticker.h"

#include <time.h>

enum {
    TRUSTED_NS = 100 * 1000,
    /* A third of a millisecond at 3 GHz, whatever rate was measured. */
    MAX_TRUSTED_TICKS = 1 << 20,
    /* A reading that takes longer was interrupted, and does not tell where the counter stood. */
    MAX_READING_TICKS = 2000,
};

int64_t ticker_reset_us(Ticker *ticker) {
    struct timespec now;
    uint64_t before = ticker_count();
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t ticks = ticker_count();
    int64_t ns = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    ticker->trusted = 0;
    if (!ticks || ticks - before > MAX_READING_TICKS || ns - ticker->ns < TRUSTED_NS / 2)
        return ns / 1000;

    if (ticker->ticks && ticks > ticker->ticks) {
        double tick_ns = (double)(ns - ticker->ns) / (double)(ticks - ticker->ticks);
        double trusted = TRUSTED_NS / tick_ns;
        ticker->rate = (uint64_t)(tick_ns * 0x1p32 / 1000);
        ticker->trusted = trusted < MAX_TRUSTED_TICKS ? (uint64_t)trusted : MAX_TRUSTED_TICKS;
    }
    ticker->ticks = ticks;
    ticker->ns = ns;
    ticker->start = ((uint64_t)(ns % 1000) << 32) / 1000;
    return ticker->base_us = ns / 1000;
}
