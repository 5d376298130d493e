/* Which jobs promises will queue, worked out from V8's promise hook.
 *
 * - `init` with a parent is a reaction, from then() or await. Its job is queued at once if the
 *   parent has settled, and otherwise when it does. `before` will name the new promise.
 * - `resolve` comes just before a promise is resolved, so the outcome is read at the next
 *   observation. Settled, it has queued its reactions in order. Still pending, it was given a
 *   thenable and has queued a job to adopt it, for which `before` will name the promise itself.
 * - An await of a plain value first wraps it in a promise, whose `init` gives a false parent. That
 *   one is resolved in the very next hook, as the promise of a reaction never is.
 * - Every job ends by resolving the promise that `before` named. That of an await is a dummy, and
 *   if the hook just before was a `resolve` too, it was for the async function's result. */
#pragma once

#include "addon/task.h"

typedef struct {
    /* Functions of preload/promises.js, which keeps a serial number and a settler in each promise.
     */
    napi_ref identify;
    napi_ref settler_of;
    Map reactions; /* TaskQueues, by the serial number of a pending promise */
    TraceString await_word;

    /* The last hook's business, finished by promises_sync(). */
    Task *reaction;
    V8PromiseState parent_state;
    uint64_t parent;
    const Place *asker; /* the frame that made the reaction, if it is outside Node */
    napi_ref resolving;
    uint64_t resolving_serial;
    TraceSite resolving_site;
    bool resolving_result; /* it is the result of the job that is running */

    Sample sample;       /* taken for the last reaction… */
    bool sample_is_live; /* …which was a wrapper, so the true one comes from the same place */
} Promises;

void promises_start(Probe *probe);
void promises_sync(Probe *probe);

typedef struct {
    napi_value promise, derived;
    napi_value on_fulfilled, on_rejected;
    TraceString api;
} PromisesThen;

/* The program's call of then() has just returned. */
void promises_then(Probe *probe, const PromisesThen *call);
