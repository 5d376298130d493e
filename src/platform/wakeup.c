#include "platform/wakeup.h"

#include "platform/platform.h"

enum {
    NS_PER_S = 1000000000
};

void wakeup_init(Wakeup *wakeup) {
    pthread_mutex_init(&wakeup->lock, NULL);
    wakeup->clock = platform_condition_init(&wakeup->posted);
    wakeup->count = 0;
}

void wakeup_done(Wakeup *wakeup) {
    pthread_cond_destroy(&wakeup->posted);
    pthread_mutex_destroy(&wakeup->lock);
}

void wakeup_post(Wakeup *wakeup) {
    pthread_mutex_lock(&wakeup->lock);
    wakeup->count++;
    pthread_mutex_unlock(&wakeup->lock);
    pthread_cond_signal(&wakeup->posted);
}

void wakeup_wait(Wakeup *wakeup, int64_t timeout_us) {
    struct timespec end;
    clock_gettime(wakeup->clock, &end);
    int64_t ns = end.tv_nsec + timeout_us * 1000;
    end = (struct timespec){end.tv_sec + ns / NS_PER_S, ns % NS_PER_S};
    pthread_mutex_lock(&wakeup->lock);
    for (int failure = 0; !wakeup->count && !failure;) {
        failure = timeout_us == WAKEUP_FOREVER
                      ? pthread_cond_wait(&wakeup->posted, &wakeup->lock)
                      : pthread_cond_timedwait(&wakeup->posted, &wakeup->lock, &end);
    }
    wakeup->count -= wakeup->count > 0;
    pthread_mutex_unlock(&wakeup->lock);
}
