/* Which jobs have a thread of libuv's pool. That is not seen, but follows from the pool's size: it
 * takes them in the order that they were asked for. A job counts until the loop hears that it is
 * done. */
#pragma once

#include "playback/state.h"

typedef struct {
    uint32_t threads; /* 0 while there is no job */
    uint32_t working, waiting;
    uint32_t waits_from; /* those whose `since_at` is this or later have no thread yet */
} PoolLoad;

PoolLoad pool_load(const State *state);
