#include "base/pool_size.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    DEFAULT_THREADS = 4,
    MAX_THREADS = 1024,
};

uint32_t pool_size(void) {
    static atomic_uint known;
    if (!known) {
        const char *text = getenv("UV_THREADPOOL_SIZE");
        unsigned asked = text ? (unsigned)strtol(text, NULL, 10) : DEFAULT_THREADS;
        known = asked == 0 ? 1 : asked > MAX_THREADS ? MAX_THREADS : asked;
    }
    return known;
}
