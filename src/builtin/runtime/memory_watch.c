#include "runtime/memory_watch.h"

#include "base/mem.h"
#include "platform/platform.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* Of processor time: a process that rests cannot grow, and is not woken to be measured. */
    PERIOD_MS = 10,
};

struct MemoryWatch {
    Engine *engine;
    uint64_t max_bytes;
    pthread_t thread;
};

static void *keep_watch(void *data) {
    const MemoryWatch *watch = data;
    do {
        if (platform_await_own_cpu(PERIOD_MS) < 0)
            return NULL;
    } while (platform_peak_memory_bytes() <= watch->max_bytes);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    engine_deny_memory(watch->engine);
    return NULL;
}

MemoryWatch *memory_watch_start(Engine *engine, uint64_t max_bytes) {
    if (!max_bytes)
        return NULL;
    MemoryWatch *watch = mem_alloc(1, sizeof *watch);
    *watch = (MemoryWatch){.engine = engine, .max_bytes = max_bytes};
    return mem_check(pthread_create(&watch->thread, NULL, keep_watch, watch) == 0 ? watch : NULL);
}

void memory_watch_stop(MemoryWatch *watch) {
    if (!watch)
        return;
    pthread_cancel(watch->thread);
    pthread_join(watch->thread, NULL);
    free(watch);
}
