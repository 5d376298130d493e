/* The traced process and all that it starts: a process group that never outlives us. */
#pragma once

#include "run/launch.h"

#include <sys/types.h>
#include <uv.h>

typedef struct Child Child;

typedef struct {
    int code;
    int signal;
    const char *complaint; /* the end of its stderr, unless that was passed through */
} ChildExit;

typedef void ChildOnExit(void *context);

/* Returns NULL with the reason in `error`. */
Child *child_spawn(uv_loop_t *loop, const Launch *launch, const RunOptions *options,
                   ChildOnExit *on_exit, void *context, Buf *error);
/* Sends a signal to the whole group. */
void child_signal(const Child *child, int signal);
/* NULL while it runs. */
const ChildExit *child_exit(const Child *child);
/* The processor time that the process itself has used. */
uint64_t child_cpu_ms(const Child *child);
/* Kills the group. `on_exit` is not called after this; the loop must turn to free the memory. */
void child_free(Child *child);
