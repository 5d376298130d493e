/* Tells a long computation from ordinary code, for the virtual clock.
 *
 * The script's work is cut into stretches, each ending where the loop or the tracer hears from it.
 * An ordinary stretch costs nothing, which keeps a run repeatable. One that uses a good deal of
 * processor time costs what it used. Processor time, because the wall clock also counts a loaded
 * machine and a full ring. */
#pragma once

#include <stdint.h>

typedef struct {
    /* Reading the processor's time is a system call, so a recent sample stands in for it. */
    int64_t sample_cpu_us, sample_wall_us;
    int64_t counted_wall_us;
    int64_t used_us;   /* by this stretch, up to `counted_wall_us` */
    int64_t billed_us; /* how far the clock has moved during it */
    int64_t owed_us;   /* by earlier stretches, each too short to be billed alone */
    unsigned payments; /* how often that has been billed */
    unsigned holds;
} Stopwatch;

/* The monotonic wall clock. */
int64_t stopwatch_wall_us(void);
/* Begins a stretch. What the last one used, if it was not checked, is forgotten. */
void stopwatch_start(Stopwatch *watch);
/* How far the clock should move for the stretch so far, given that it has just moved by `moved_us`
 * for another reason. The stretch goes on. */
int64_t stopwatch_check(Stopwatch *watch, int64_t moved_us);
/* The same, but the stretch ends and the next begins. */
int64_t stopwatch_lap(Stopwatch *watch);
/* The time between these two is left out of the stretch. Pairs may nest. */
void stopwatch_hold(Stopwatch *watch);
void stopwatch_release(Stopwatch *watch);
/* Forgets the short stretches so far: the loop has slept, so they made nothing late. */
void stopwatch_forgive(Stopwatch *watch);
