/* One traced run: a child process, or a recording, read into a family of timelines.
 *
 * However the run ends, each timeline's last event is a finish that says how. A producer writes
 * one only to report a limit of its own; otherwise it is made here, from the exit status. */
#pragma once

#include "base/buf.h"
#include "family/family.h"
#include "run/options.h"

#include <uv.h>

typedef struct Run Run;

/* Called from the loop after each batch of events, the last time once the family has its finish. */
typedef void RunObserver(void *context);

/* With `last_us`, a live run moves on to a new family whenever it has twice that much. This is then
 * called with `next`, which the callee owns. The old family stays as it is, with no finish. */
typedef void RunMover(void *context, Family *next);

/* Starts reading into `family`, which must be new and outlive the run. Returns NULL with the
 * reason in `error` for input that cannot be used. A script that does not parse does start: its
 * trace has an error event with REASON_SYNTAX. */
Run *run_start(uv_loop_t *loop, const RunOptions *options, Family *family, RunObserver *observer,
               void *context, Buf *error);
/* Without a mover, the family that the run was given is replaced in place. */
void run_set_mover(Run *run, RunMover *mover);
/* Stops reading once the main timeline has `count` events, until a greater count is given. A
 * program on the virtual clock then waits, and nothing wakes up. It has no effect on a recording,
 * or on a real clock, where waiting would retime the program. The default is TIMELINE_NEVER. */
void run_hold_at(Run *run, uint32_t count);
/* Ends the program, politely at first. What it had written is still read, then the finish comes. */
void run_stop(Run *run);
/* The share of a recording read so far, from 0 to 1; negative for a live program. */
double run_progress(const Run *run);
/* Kills the program if need be. The observer is not called again; the memory goes once the loop
 * has closed the run's handles. */
void run_free(Run *run);

/* For Ctrl-Z: stops this process and every program that it runs, and returns once continued. */
void run_suspend_process(void);

/* Turns the run's loop until the finish has come. Ctrl-C and SIGTERM stop the program and keep the
 * trace so far, with REASON_STOPPED; Ctrl-Z suspends it with us. Returns 0, or -1 with the reason
 * in `error` if the trace was unusable (REASON_FAULT). */
int run_wait(Run *run, Buf *error);
/* run_start(), run_wait() and run_free() on a loop of its own. `observer` may be NULL. With
 * `last_us`, the family is left with just that much, even of a recording. */
int run_to_end(const RunOptions *options, Family *family, RunObserver *observer, void *context,
               Buf *error);
/* The same for a brief run of our own, which leaves signals to whoever has them. If it cannot be
 * started, `family` stays empty. */
void run_aside(const RunOptions *options, Family *family);
