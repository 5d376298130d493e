/* The phases of Node's own libuv loop, marked by handles that neither keep it alive nor awake.
 *
 * A prepare handle marks the start of poll. Node runs its immediates from a check handle, so one
 * ahead of that marks check and one behind it close. A 0 ms timer, started there, marks timers. No
 * handle can mark pending: it is what follows the timers when a callback is no timer. */
#pragma once

#include "addon/task.h"

#include <uv.h>

typedef struct {
    uv_prepare_t before_poll;
    uv_check_t before_check;
    uv_check_t after_check;
    uv_timer_t in_timers;
    TracePhase current;
    uint32_t turn;
    int64_t poll_since_us; /* while poll has run nothing yet; otherwise 0 */
    int64_t idle_us;       /* all that the loop had slept by then */
} Phases;

void phases_start(Probe *probe);
void phases_stop(Probe *probe);
/* Node aborts if a worker's loop still has a handle at its end. */
void phases_close(Probe *probe);
/* Goes round the ring to `phase`, if the loop is not there already. */
void phases_enter(Probe *probe, TracePhase phase, bool inferred);
/* Something has happened, so any sleep in poll is over. */
void phases_note_wake(Probe *probe);
/* The loop is about to run this callback, which may tell the phase before any handle does. Returns
 * the queue that it comes from. */
TraceQueue phases_admit(Probe *probe, const Task *task);
/* The queue of the current phase; none while the loop is not turning. */
TraceQueue phases_queue(const Probe *probe);
