/* Tests and requests. The preload says where each begins and ends, and when the running code enters
 * one. A task is then in the part that the code which made it was in, and for a promise job that is
 * the code which subscribed. There is no "current test" that a late callback could be blamed on. */
#pragma once

#include "addon/task.h"

/* The part that the running code is in. */
TracePart parts_current(Probe *probe);
/* `begin` has the kind, name and whatever else describes it. Returns the new part. */
TracePart parts_begin(Probe *probe, TraceEvent *begin);
/* `end` has the part and its result. */
void parts_end(Probe *probe, TraceEvent *end);
/* A test that has ended is tried again. */
void parts_reopen(Probe *probe, TracePart part);
/* The rest of this run is in `part`, which may be 0. Returns the one that it was in. */
TracePart parts_enter(Probe *probe, TracePart part);
/* From here on, all that is not in a later part is in this one. It is for a test file whose runner
 * cannot be followed: that runs one file at a time, from code that the file did not cause. */
void parts_take_over(Probe *probe, TracePart part);
/* The later callbacks of a resource that outlasts its parts, such as a socket, are in this one. */
void parts_assign(Probe *probe, uint64_t async_id, TracePart part);
