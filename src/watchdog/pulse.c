#include "watchdog/pulse.h"

#include <time.h>

/* Longer than a busy machine keeps a thread that has slept waiting. */
enum {
    SILENCE_US = 40000
};

int64_t pulse_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int64_t silence_us(const Pulse *pulse, int64_t now_us) {
    int64_t beat_us = atomic_load(&pulse->beat_us);
    return beat_us && now_us - beat_us >= SILENCE_US ? now_us - beat_us : 0;
}

/* The total grows before the beat moves, and is read after it. So a reader may count one silence
 * twice, but cannot miss it. */
void pulse_beat(Pulse *pulse, int64_t now_us) {
    atomic_fetch_add(&pulse->frozen_us, silence_us(pulse, now_us));
    atomic_store(&pulse->beat_us, now_us);
}

void pulse_rest(Pulse *pulse) {
    atomic_store(&pulse->beat_us, 0);
}

int64_t pulse_frozen_us(const Pulse *pulse, int64_t now_us) {
    int64_t present_us = silence_us(pulse, now_us);
    return present_us + atomic_load(&pulse->frozen_us);
}
