/* A hold on a job of libuv's thread pool: files, lookups, zlib, crypto and addons alike.
 *
 * libuv puts a new job at the tail of a queue and then unlocks the pool. At that moment no thread
 * can have taken it, so its function can be swapped for one that also sleeps. Neither the lock nor
 * the queues are exported: two trial jobs show where they are. */
#pragma once

#include "platform/wakeup.h"

#include <stdbool.h>
#include <uv.h>

typedef struct {
    Wakeup *go;      /* ends the sleep */
    uint32_t max_ms; /* and so does this, in case the loop never comes round */
    bool after_work;
} PoolHold;

/* Runs the trial jobs, the first time. Returns whether the pool is as expected. */
bool pool_find(void);
/* To be told of each lock that is about to be unlocked. Returns whether it is the pool's. */
bool pool_is_unlocking(pthread_mutex_t *mutex);
/* Only while the pool is still locked. Returns false if the newest job is not that loop's. */
bool pool_hold_newest(const uv_loop_t *loop, bool is_lookup, PoolHold hold);
