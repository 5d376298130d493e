/* Keeps a live run's family short: once it reaches back twice as far as is wanted, it is replaced
 * by one that has only that much. The work is done in slices between reads, so nobody waits for it.
 */
#pragma once

#include "window/turnover.h"

#include <uv.h>

typedef struct Janitor Janitor;

typedef struct {
    void *context;
    int64_t (*tell_time)(void *context); /* on the family's clock */
    /* Takes over both, and returns the family to look after from now on. */
    Family *(*move_to)(void *context, Family *next, Turnover *turnover);
} JanitorOwner;

Janitor *janitor_new(uv_loop_t *loop, Family *family, int64_t span_us, JanitorOwner owner);
/* The family has grown. */
void janitor_wake(Janitor *janitor);
/* The memory goes once the loop has turned. */
void janitor_free(Janitor *janitor);
