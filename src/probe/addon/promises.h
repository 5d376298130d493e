/* Which jobs promises will queue, worked out from V8's promise hook.
 *
 * - `init` with a parent is a reaction, from then() or await. Its job is queued at once if the
 *   parent has settled, and otherwise when it does. `before` will name the new promise.
 * - `resolve` comes just before a promise is resolved, so the outcome is read at the next
 *   observation. Settled, it has queued its reactions in order. Still pending, and with the real
 *   queue grown, it was given a thenable and has queued a job to adopt it, for which `before` will
 *   name the promise itself. Otherwise it is undecided: a getter of `then` is running, or the
 *   promise is about to be rejected, with a second `resolve`, or the job went to another queue.
 * - An await of a plain value first wraps it in a promise, whose `init` gives a false parent. That
 *   one is resolved in the very next hook, as the promise of a reaction never is.
 * - Every job ends by resolving the promise that `before` named. That of an await is a dummy, and
 *   if the hook just before was a `resolve` too, it was for the async function's result. */
#pragma once

#include "addon/pledges.h"

/* A `resolve` hook whose outcome is not yet known. */
typedef struct {
    napi_value promise; /* held */
    Stamp *stamp;
    TraceSite site;
    bool is_result; /* of the job that is running */
} Resolution;

typedef struct {
    Map reactions; /* TaskQueues, by the serial number of a pending promise */
    TraceString await_word;
    bool has_entered_vm; /* until then, there is only one queue */

    /* The last hook's business, finished by promises_sync(). */
    Task *reaction;
    V8PromiseState parent_state;
    PledgeWait wait;
    const Place *asker;    /* the frame that made the reaction, if it is outside Node */
    Resolution *resolving; /* a stack, for a getter may resolve other promises */
    size_t resolving_count;
    size_t resolving_capacity;

    Sample sample;       /* taken for the last reaction… */
    bool sample_is_live; /* …which was a wrapper, so the true one comes from the same place */
    uint64_t wrapper;    /* the serial number of the latest */
} Promises;

void promises_start(Probe *probe);
void promises_stop(Probe *probe);
/* `job_taken` is as for jobs_sync(). */
void promises_sync(Probe *probe, bool job_taken);
/* No getter is running, so a promise that is still undecided has its job in another queue. */
void promises_conclude(Probe *probe);

/* The program is about to run code with the vm module. Returns a mark for promises_leave_vm(). */
size_t promises_enter_vm(Probe *probe);
/* That call is over, perhaps by a timeout that left a job or a hook's business unfinished. */
void promises_leave_vm(Probe *probe, size_t mark);

typedef struct {
    napi_value promise, derived;
    napi_value on_fulfilled, on_rejected;
    napi_value callback; /* if it is a function, what both of those stand for, as with finally() */
    TraceString api;
} PromisesThen;

/* The program's call of then() has just returned. */
void promises_then(Probe *probe, const PromisesThen *call);
