/* The causal paths of one timeline: a tree of who asked for what.
 *
 * A node is something that was asked for, whether or not it ever ran: a task, a subscription whose
 * job never came, or a test or request, which stands over all that was asked for in it. Its step
 * from its asker says what it is, where it was asked for, and how many such that asker had asked
 * for before. No step says when anything ran, so timing does not change a path.
 *
 * A promise job hangs from whoever subscribed, never from whoever settled the promise, since that
 * is what a race decides. And all runs of a task are one asker, since timing also decides how a
 * socket's bytes are cut into runs. */
#pragma once

#include "timeline/timeline.h"

/* An index of nodes. An asker comes before what it asked for. */
typedef uint32_t PathId;

enum {
    PATH_NONE = 0,
    PATH_ROOT = 1,
};

typedef struct {
    uint64_t what; /* its kind and its place */
    uint64_t step; /* that, and its ordinal */
    /* For a task of Node's or a package's that went on to call the user's code, and otherwise 0: */
    uint64_t callee; /* that function's name, and the test that it began */
    uint64_t entry;  /* that, and outside a test's beginning the first line that was seen to run */
    PathId asker;
    PathId scope;   /* the test or request that it was asked for in, or the root */
    TraceTask task; /* TIMELINE_NEVER if it has none */
    bool is_part;
    bool is_users;
    bool is_job; /* a tick or a microtask, as against an operation or a timer */
} PathNode;

typedef struct {
    const Timeline *timeline;
    PathNode *nodes;
    size_t count, capacity;
    PathId *of_task;
} Paths;

/* The steps say only what `other` would say alike: no line numbers in a file that it has another
 * text for. Hosts and levels of detail see different steps on the way to a callback, so if `other`
 * differs in those, all hang from the root, by kind and line. */
Paths paths_build(const Timeline *timeline, const Timeline *other);
void paths_done(Paths *paths);
/* Whether one host made both, at one level of detail. */
bool paths_are_alike(const Timeline *a, const Timeline *b);
