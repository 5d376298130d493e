/* Standing between a library that is loaded already and the system, for the three calls by which
 * libuv learns that something has happened or hands work to another thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

/* Whether this system has a way. */
extern const bool PLATFORM_INTERCEPTS;

/* One wait for descriptors, as the library asked for it. */
typedef struct PlatformPoll PlatformPoll;

/* Each is called in place of the system's function, on any thread. */
typedef struct {
    /* `set` is the descriptor that stands for all that are watched. Returns what the last
     * platform_poll() did; 0 only once `timeout_ms` is over, and never if that is negative. */
    int (*poll)(PlatformPoll *poll, int set, int timeout_ms);
    pid_t (*wait)(pid_t pid, int *status, int options);
    int (*unlock)(pthread_mutex_t *mutex);
} PlatformIntercepts;

/* Redirects the calls of the program or library that holds `address`, for good. Returns NULL, or
 * the name of a call that could not be redirected. */
const char *platform_intercept(const void *address, const PlatformIntercepts *intercepts);

/* Whether to report a descriptor that is ready. One that is left out stays ready. */
typedef bool PlatformPollFilter(void *context, int fd, bool is_writable);
/* Does that wait. Returns how many descriptors are reported, or -1. `filter` may be NULL. */
int platform_poll(PlatformPoll *poll, int timeout_ms, PlatformPollFilter *filter, void *context);
