/* How a run's options and script reach the child that hosts the built-in loop. That child is this
 * same program, started as `loopscope --host RING JOB`; launch_builtin() writes the job. */
#pragma once

#include "base/buf.h"
#include "run/options.h"

#define JOB_HOST_FLAG "--host"

typedef struct {
    RunOptions options; /* `source` is always set */
    bool in_file;
    Buf bytes; /* what the strings point into */
    const char **lists;
} Job;

/* Returns 0, or -1 if there is no job at `address`. Call job_done() either way. */
int job_read(Job *job, const char *address);
void job_done(Job *job);
