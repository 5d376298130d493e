/* The tasks that are running: usually one, and more only when a program drains the queues by hand,
 * enters a vm context with a queue of its own, or emits one of the process's events in a callback.
 */
#pragma once

#include "addon/map.h"
#include "addon/task.h"

typedef struct {
    Task *task;
    uint64_t async_id;  /* what Node's `after` hook will be called with */
    uint32_t reentries; /* calls into it from within itself, which are no runs of their own */
    TraceQueue queue;   /* where it passes through as it starts, if it is not queued yet */
    TracePart part;
    bool shown;        /* its start has been written */
    bool named;        /* a sample has named it */
    bool in_user_code; /* as far as the last sample tells */
    bool open_ended;   /* nothing reports its end: that is deduced from what comes next */
} Run;

enum {
    /* A clear that comes later than this many timers and immediates was no close call. */
    RUNS_REMEMBERED = 256
};

typedef struct {
    uint64_t async_id;
    TraceTask id;
} RunsEnded;

typedef struct {
    Run *items; /* outermost first */
    size_t count;
    size_t capacity;
    uint64_t task_count;              /* besides the main script */
    Map held_over;                    /* the ids that were in use when the count last wrapped */
    TraceTask last_id;                /* of the task that ended last */
    RunsEnded ended[RUNS_REMEMBERED]; /* timers and immediates, by async id */
    bool drain_due;
    bool cut_off; /* the thread was terminated in a run, and nothing more is traced */
} Runs;

/* NULL if none. Valid until the next start. */
Run *runs_top(Probe *probe);
/* The running task, or between two callbacks the last one. */
TraceTask runs_current_id(Probe *probe);

/* Starts a task. If it is in no queue yet, it passes through `queue` first; a hook has none. */
Run *runs_start(Probe *probe, Task *task, TraceQueue queue);
/* The same, but nothing is written before the next observation, so runs_retract() can undo it. */
Run *runs_start_quietly(Probe *probe, Task *task, TraceQueue queue);
void runs_retract(Probe *probe);
/* Writes the start of a task that started quietly. */
void runs_show(Probe *probe);
/* `is_users`: the process runs a script of the user's, rather than a tool that loads one. */
void runs_start_main(Probe *probe, bool is_users);
/* For JavaScript that runs although no hook announced a callback. */
void runs_start_unknown(Probe *probe);

/* Ends the innermost run. Its task waits again or is released. */
void runs_end(Probe *probe, bool inferred);
/* Reports that something came too late for a task, unless that is 0 or is the running one. */
void runs_miss(Probe *probe, TraceTask task, TraceReason reason);
/* The timer or immediate that ended lately under that id, or 0. */
TraceTask runs_find_ended(const Probe *probe, uint64_t async_id);
void runs_end_open_ended(Probe *probe);
/* For a throw that nothing caught, and for process.exit(). */
void runs_end_all(Probe *probe, TraceReason reason);

/* Notes that the loop has turned to the tick and microtask queues, once after each macrotask. */
void runs_drain(Probe *probe);
/* Whether nothing runs and the last drain has been noted. */
bool runs_are_settled(const Probe *probe);
/* Whether what the engine does now, with no frame to tell, is done for the user's code. */
bool runs_in_user_code(Probe *probe);
/* Whether a sample could give the running task a better name. */
bool runs_wants_name(Probe *probe);
/* Calls the running task after the sample's outermost function of the user's, and unfolds it. */
void runs_name(Probe *probe, const Sample *sample);
