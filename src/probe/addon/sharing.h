/* The parts of work that inheritance would get wrong, because many requests share what does it: a
 * connection, a pooled socket, Node's own timers, a pool's queue of callbacks. */
#pragma once

#include "addon/map.h"
#include "addon/task.h"

typedef struct {
    uint64_t async_id;
    TracePart outer; /* the part that it was entered from */
} SharingScope;

typedef struct {
    Map open, tests; /* sets of parts: the requests that have not ended, and all that are none */
    Map scopes;      /* the parts of the AsyncResources that requests have made, by async id */
    SharingScope *entered; /* outermost first */
    size_t entered_count;
    size_t entered_capacity;
} Sharing;

void sharing_begin_part(Probe *probe, TracePart part, TracePartKind kind);
void sharing_end_part(Probe *probe, TracePart part);

/* Call before a task waits or runs. What stays open or repeats is a request's only for as long as
 * that lasts, and so is a timer that Node keeps for itself. */
void sharing_release(Probe *probe, Task *task);
/* The running code writes to this socket, so what it reads next is for that code's part. If two
 * parts write before it has answered, nothing tells which answer is whose, and it is in neither. */
void sharing_note_write(Probe *probe, uint64_t async_id);

/* An AsyncResource is how a pool says whom a callback is for: the request that made it. */
void sharing_add_scope(Probe *probe, uint64_t async_id);
void sharing_remove_scope(Probe *probe, uint64_t async_id);
/* A callback inside the running one is no run of its own, but it is in its own request: that of
 * `task`, or if that is NULL, of the AsyncResource. An HTTP/2 session calls its streams so. */
void sharing_enter_scope(Probe *probe, uint64_t async_id, const Task *task);
void sharing_leave_scope(Probe *probe, uint64_t async_id);
