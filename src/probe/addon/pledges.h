/* What the trace is told of promises themselves: who made each, who waits on it, how it settles.
 * promises.c, which works out their jobs, says when.
 *
 * A pending promise has a Pledge. At full detail it is reported as it is made. Otherwise that waits
 * until it matters: it is rejected, something waits on it, or the callback that made it ends. Those
 * made before it are reported first, so the numbers keep to the order of making.
 *
 * V8 does not say which async call an await belongs to. It is the innermost that has yet to await
 * or end, or failing that the one that the running job resumed. */
#pragma once

#include "addon/stamps.h"
#include "addon/task.h"

typedef struct Pledge Pledge;

typedef struct {
    /* Functions of preload/promises.js. */
    napi_ref name_maker;
    napi_ref preview;
    Map pending;             /* by serial number */
    Pledge *oldest, *newest; /* those that have not been reported */
    uint64_t *calls;         /* the async calls that have yet to await, outermost first */
    size_t call_count, call_capacity;
    TraceString joining_api; /* the combinator that was called last… */
    uint64_t joining;        /* …and its promise, once that is made */
    uint64_t count, subscription_count;
    uint32_t streak; /* how many have been made since the loop turned, or the part changed */
    TracePart streak_part;
    bool has_lost;
    bool hears_late_tries; /* from V8; otherwise only the losers of a combinator are known */
} Pledges;

/* A subscription that is being made. */
typedef struct {
    uint64_t promise;    /* its serial number, if it is pending… */
    TracePromise number; /* …or else its number in the trace, if it has one */
    bool is_then;
    TraceOutcome only;
    TraceString callback, excerpt;
    bool has_users_callback;
} PledgeWait;

/* A promise has been made, other than by then() or await. */
void pledges_make(Probe *probe, uint64_t serial);
/* The next promise to be made is the result of this combinator. */
void pledges_join(Probe *probe, TraceString api);
/* `job` is to run once the promise settles. `sample` shows who asked. */
void pledges_subscribe(Probe *probe, Task *job, const PledgeWait *wait, const Sample *sample);
void pledges_settle(Probe *probe, Stamp *stamp, napi_value promise, TraceOutcome outcome,
                    TraceSite site);
/* Something has tried to settle a promise that was resolved already. */
void pledges_try_late(Probe *probe, napi_value promise, TraceOutcome outcome, napi_value value);
/* A job has started. */
void pledges_start_job(Probe *probe, const Task *job);
/* Reports those that have been made, and not yet reported. */
void pledges_report_made(Probe *probe);
/* Node is about to report its rejection. */
void pledges_report_unhandled(Probe *probe, napi_value promise);
/* It has been collected, and never settled. */
void pledges_forget(Probe *probe, uint64_t serial);
void pledges_end_run(Probe *probe, const Task *task);
