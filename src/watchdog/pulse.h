/* Notices that the whole process stood still, as it does after SIGSTOP or Ctrl-Z.
 *
 * To the thread that was stopped, that looks like any sleep. But another thread, which beats every
 * few milliseconds, misses its beats as well. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    atomic_int_least64_t beat_us;   /* the latest; 0 while none is expected */
    atomic_int_least64_t frozen_us; /* the silences before it */
} Pulse;

/* The monotonic clock. */
int64_t pulse_now_us(void);
/* The next beat is expected soon. */
void pulse_beat(Pulse *pulse, int64_t now_us);
/* None is, for the time being. */
void pulse_rest(Pulse *pulse);
/* All the silences so far, a present one included. Any thread may ask. */
int64_t pulse_frozen_us(const Pulse *pulse, int64_t now_us);
