/* libuv has no call that tells the size of its thread pool. */
#pragma once

#include <stdint.h>

/* What libuv makes of UV_THREADPOOL_SIZE. It reads that once, at the first job of the process, so
 * call this with every job. */
uint32_t pool_size(void);
