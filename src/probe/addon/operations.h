/* The operations that can be held back: gives each its name as it comes up, writes the `operation`
 * and `hold` events, and has steer/ hold those that the schedule names.
 *
 * What a thread does itself, such as sending a message or starting a timer, is held by stalling
 * that thread, as a busy machine would. Until operations_start(), none of this does anything. */
#pragma once

#include "addon/map.h"
#include "addon/resources.h"
#include "steer/steer.h"

typedef struct {
    bool started;
    bool lists_all; /* there is an event for each, and not only for those that are held */
    bool has_pool;
    Holds holds;
    TraceEvent begun[HOLDS_MAX]; /* the event of each hold that has begun */
    bool is_imminent[HOLDS_MAX]; /* a stall, as soon as the loop is about to wait */
    Steer steer;

    /* Async ids. */
    uint64_t request;           /* of the one whose job is about to be posted */
    uint64_t timers[HOLDS_MAX]; /* of those that wait to be held as they fall due */
    Map descriptors;            /* of handles, by descriptor + 1 */
    Map connections;            /* of the requests to connect, likewise */
    Map children;               /* by process id */
    TraceEvent unclaimed;       /* a job that was posted before its task was made */
} Operations;

/* `schedule` has been checked. `is_spawned`: traced code started this process or thread. */
void operations_start(Probe *probe, const char *schedule, bool lists_all, bool is_spawned);

/* Node has made a resource, which may lead to a job. */
void operations_note_resource(Probe *probe, const Resource *resource);
/* `connection` is the async id of a request to connect it, or 0. */
void operations_note_descriptor(Probe *probe, uint64_t async_id, int fd, uint64_t connection);
void operations_note_child(Probe *probe, uint64_t async_id, pid_t pid);
void operations_note_worker(Probe *probe, TraceSite site);
/* These three may stall. */
void operations_before_send(Probe *probe, TraceSite site);
void operations_note_timer(Probe *probe, Task *timer);
void operations_before_run(Probe *probe, const Task *task);
