/* How the process behind a run is started: one function for each kind of host. */
#pragma once

#include "base/buf.h"
#include "family/family.h"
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
    int shelf_fd;         /* where the probes share the code that they have rewritten; or -1 */
    /* Optional. Set to "DEVICE:INODE" of each pipe that takes the child's output to us. */
    const char *outlets_variable;
    /* Appends why no process came for a ring. `complaint` is the end of the child's stderr, if that
     * was not passed through. */
    void (*explain_absence)(const Launch *launch, const Family *family, const char *complaint,
                            Buf *out);
    bool whole_command;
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
