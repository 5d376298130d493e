#include "runtime/memory_watch.h"

#include "base/mem.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    BYTES_PER_RUSAGE_UNIT = 1024,
    /* Of processor time: a process that rests cannot grow, and is not woken to be measured. */
    PERIOD_NS = 10 * 1000 * 1000,
};

struct MemoryWatch {
    Engine *engine;
    uint64_t max_bytes;
    pthread_t thread;
};

static void *keep_watch(void *data) {
    const MemoryWatch *watch = data;
    const struct timespec period = {.tv_nsec = PERIOD_NS};
    struct rusage usage;
    do {
        int failure = clock_nanosleep(CLOCK_PROCESS_CPUTIME_ID, 0, &period, NULL);
        if (failure && failure != EINTR)
            return NULL;
        getrusage(RUSAGE_SELF, &usage);
    } while ((uint64_t)usage.ru_maxrss * BYTES_PER_RUSAGE_UNIT <= watch->max_bytes);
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
