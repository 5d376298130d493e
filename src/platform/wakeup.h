/* A semaphore between threads. macOS has no sem_init(), and no wait for one that times out. */
#pragma once

#include <pthread.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    clockid_t clock;
    unsigned count;
} Wakeup;

#define WAKEUP_FOREVER INT64_C(-1)

void wakeup_init(Wakeup *wakeup);
void wakeup_done(Wakeup *wakeup);
void wakeup_post(Wakeup *wakeup);
/* Takes one post, unless none has come after that long. */
void wakeup_wait(Wakeup *wakeup, int64_t timeout_us);
