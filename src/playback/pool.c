#include "playback/pool.h"

#include <sys/param.h>

PoolLoad pool_load(const State *state) {
    uint32_t count = state->waiting.pooled_count;
    PoolLoad load = {.waits_from = TIMELINE_NEVER};
    /* From the newest, since jobs are short and most of what has waited long is something else. */
    const StateEntry *entry = state->waiting.last;
    while (count && !entry->threads)
        entry = entry->previous;
    load.threads = count ? entry->threads : 0;
    load.working = MIN(count, load.threads);
    load.waiting = count - load.working;
    for (uint32_t left = load.waiting; left; entry = entry->previous) {
        load.waits_from = entry->since_at;
        left -= entry->threads > 0;
    }
    return load;
}
