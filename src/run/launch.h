/* How the process behind a run is started: one function for each kind of host. */
#pragma once

#include "base/buf.h"
#include "run/options.h"

typedef struct Launch Launch;

struct Launch {
    char **argv; /* ended by NULL, each one allocated; argv[0] is looked up on PATH */
    char **env;  /* likewise: "NAME=value" to set on top of our own environment; may be NULL */
    /* Optional. Called once the child has exited and its ring is read: appends a sentence for the
     * finish event. `attached` is whether any process took the ring, and `complaint` the end of the
     * child's stderr, if that was not passed through. Returns -1 if the run is of no use. */
    int (*conclude)(Launch *launch, bool attached, const char *complaint, Buf *remark);
    /* Optional. Releases `context`. */
    void (*release)(Launch *launch);
    void *context;
};

/* Each fills a zeroed `launch` and returns 0, or -1 with one line in `error`. `ring_address` is
 * what the producer passes to trace_writer_attach(), from any process of the same user. */
int launch_builtin(Launch *launch, const RunOptions *options, const char *ring_address, Buf *error);
int launch_node(Launch *launch, const RunOptions *options, const char *ring_address, Buf *error);
void launch_done(Launch *launch);
