/* How the process behind a run is started: one function for each kind of host. */
#pragma once

#include "base/buf.h"
#include "door/door.h"
#include "run/options.h"

/* A list of allocated strings, ended by NULL. All zeros is an empty one, with no `items`. */
typedef struct {
    char **items;
    size_t count;
    size_t capacity;
} LaunchWords;

typedef struct Launch Launch;

struct Launch {
    const char *producer; /* what to call it: "the built-in loop" */
    LaunchWords argv;     /* the first is looked up on PATH */
    LaunchWords env;      /* "NAME=value", to set on top of our own environment */
    int job_fd;           /* handed to the producer with its ring; or -1 */
    /* Optional. Unless output is passed through, this variable is set to "DEVICE:INODE" of the
     * child's stderr, so that a descendant can tell whether its own is still that pipe. */
    const char *sink_variable;
    /* Optional. Called with each call at the door, and whether it was given the ring. */
    void (*hear)(Launch *launch, const DoorCall *call, bool admitted);
    /* Called once the child has exited and its ring is read: appends a sentence for the finish
     * event. `attached` is whether any process took the ring, without which the run is of no use,
     * and `complaint` the end of the child's stderr, if that was not passed through. */
    void (*conclude)(Launch *launch, bool attached, const char *complaint, Buf *remark);
    /* Optional. Releases `context`. */
    void (*release)(Launch *launch);
    void *context;
};

/* Each fills a `launch` from launch_init() and returns 0, or -1 with one line in `error`. `address`
 * is that of the door. */
int launch_builtin(Launch *launch, const RunOptions *options, const char *address, Buf *error);
int launch_node(Launch *launch, const RunOptions *options, const char *address, Buf *error);

void launch_init(Launch *launch);
void launch_done(Launch *launch);
void launch_add(LaunchWords *words, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The path of a file that is installed with loopscope, which the caller frees; or NULL, with the
 * folder where it should be appended to `folder`. */
char *launch_find(const RunOptions *options, const char *name, Buf *folder);
