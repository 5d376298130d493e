/* When timers fall due. Node keeps no queue of due timers, so their move from waiting to queued is
 * deduced from the clock. */
#pragma once

#include "addon/task.h"

typedef struct {
    int64_t due_us;
    uint64_t async_id;
} Deadline;

typedef struct {
    Deadline *heap; /* earliest first; one whose timer has gone or moved is skipped in its turn */
    size_t count;
    size_t capacity;
} Timers;

/* Sets the timer's deadline to its delay from now, on the clock that Node reads for that. */
void timers_restart(Probe *probe, Task *timer);
/* Shows the timer as waiting for its deadline. */
void timers_wait(Probe *probe, Task *timer);
void timers_queue_due(Probe *probe);
