/* How files and sockets reach the loop: as requests on the thread pool, and as watches. */
#pragma once

#include "loop/loop.h"

#include <uv.h>

/* A request makes one or more trips to the thread pool, each ending in a different turn's poll
 * phase, and is one task throughout. Both functions get the callback's `data`. */
typedef struct {
    /* One trip, on a thread of the pool. It blocks (uv_fs_* with no callback will do) and touches
     * nothing but `data`. */
    void (*work)(void *data);
    /* Optional. Back on the loop's thread after each trip: whether to make another. */
    bool (*again)(void *data);
} LoopWork;

/* The task waits until its last trip is delivered, then runs in the poll phase. It keeps the loop
 * alive and cannot be cancelled. If a trip is still blocked at loop_free(), the callback is not
 * released. */
TraceTask loop_request(Loop *loop, const LoopOrigin *origin, LoopCallback callback, LoopWork work);

/* The libuv loop, for handles of your own. They keep the loop alive as libuv has it. Close them
 * when their watch is released: loop_free() releases every task, then lets the closing finish. */
uv_loop_t *loop_uv(Loop *loop);
/* Counts an open socket in (+1) or out (-1). While there is one, waits take real time. */
void loop_count_socket(Loop *loop, int change);

/* A task that waits for a libuv callback of yours. loop_set_ref() on it only tells the trace, so
 * call uv_ref() or uv_unref() too. loop_cancel() ends it. */
TraceTask loop_watch(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* Optional: shows a watch in the queue where it is now sure to run, ahead of loop_fire(). */
void loop_ready(Loop *loop, TraceTask watch, TraceQueue queue);
/* From a libuv callback, never from inside a task: queues the watch in the current phase (pending,
 * poll or close), runs it, and drains. With `again` it then waits anew, unless it was cancelled;
 * otherwise it is released. Once the loop is stopped this does nothing. */
void loop_fire(Loop *loop, TraceTask watch, bool again);
