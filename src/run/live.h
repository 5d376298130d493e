/* A running program as a source of events: its processes, their rings and its time limit. */
#pragma once

#include "run/run.h"

typedef struct Live Live;

typedef struct {
    void *context;
    RunObserver *observer;
    /* Takes over `next`, and returns the family that now holds what is in it. */
    Family *(*turn_over)(void *context, Family *next);
} LiveOwner;

/* As run_start(). */
Live *live_start(uv_loop_t *loop, const RunOptions *options, Family *family, LiveOwner owner,
                 Buf *error);
void live_hold_at(Live *live, uint32_t count);
/* Sends `signal`. A program that is still there after `grace_ms` (0: never), or that is stopped a
 * second time, is killed. */
void live_stop(Live *live, int signal, uint64_t grace_ms);
/* Sends a signal that need not end the program. */
void live_signal(const Live *live, int signal);
/* Freezes every program and the clock of its time limit, or lets them go on. */
void live_suspend_all(bool suspended);
void live_free(Live *live);
