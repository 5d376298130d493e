/* The traced process and all that it starts: a process group that never outlives us. */
#pragma once

#include "run/launch.h"

#include <sys/types.h>
#include <uv.h>

typedef struct Child Child;

typedef struct {
    int code;
    int signal;
    const char *complaint; /* the end of its stderr, from a word on; empty if passed through */
} ChildExit;

typedef struct {
    void *context;
    /* The process has exited. What it left running is killed once this returns. */
    void (*on_exit)(void *context);
    /* Optional. Gets what the group prints, unless that is passed through. */
    void (*on_output)(void *context, TraceStream stream, const char *bytes, size_t len);
} ChildOwner;

/* Returns NULL with the reason in `error`. */
Child *child_spawn(uv_loop_t *loop, Launch *launch, const RunOptions *options, ChildOwner owner,
                   Buf *error);
pid_t child_pid(const Child *child);
/* Hands the owner what has been printed, without waiting for the loop to notice it. */
void child_catch_up(Child *child);
/* Sends a signal to the whole group. */
void child_signal(const Child *child, int signal);
/* NULL while it runs. */
const ChildExit *child_exit(const Child *child);
/* The processor time that the process itself has used. */
uint64_t child_cpu_ms(const Child *child);
/* Kills the group. The owner is not called after this; the loop must turn to free the memory. */
void child_free(Child *child);
