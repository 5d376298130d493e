/* What a program can read that differs from run to run: random numbers and the time. The trace is
 * told of the first reading of each, and a schedule may turn the first few. */
#include "loop/internal.h"

static bool is_first(Loop *loop, Chance *chance, Choice choice, uint32_t options) {
    if (chance->readings++ > 0)
        return false;
    chance->option = loop_take(loop, choice, options);
    return true;
}

/* SplitMix64, of which a double takes the top 53 bits. */
static double draw(Loop *loop) {
    uint64_t bits = loop->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

double loop_random(Loop *loop, bool *first) {
    *first = is_first(loop, &loop->draws, CHOICE_RANDOM, SCHEDULE_RANDOM_OPTIONS);
    if (*first && !loop_pinned(loop))
        loop->random = uv_hrtime();
    return schedule_lean(loop->draws.option, loop->draws.readings - 1, draw(loop));
}

int64_t loop_tell_time_us(Loop *loop, bool *first) {
    *first = is_first(loop, &loop->looks, CHOICE_CLOCK, SCHEDULE_ANY_MS);
    if (!loop->looks.option || loop->looks.readings > SCHEDULE_TURNED_READINGS)
        return loop_read_clock_us(loop);
    int64_t pause_us = (int64_t)loop->looks.option * US_PER_MS;
    clock_stall(loop, pause_us);
    int64_t time_us = loop_read_clock_us(loop);
    clock_stall(loop, *first ? pause_us : 0);
    return time_us;
}
