/* Being told of the script's promises: who makes each, who waits on it, and how it settles. */
#pragma once

#include "engine/host.h"

typedef enum {
    ENGINE_BY_UNKNOWN,
    ENGINE_BY_CONSTRUCTOR,
    ENGINE_BY_ASYNC,
    ENGINE_BY_THEN,
    ENGINE_BY_COMBINATOR,
    ENGINE_BY_VALUE,
    ENGINE_BY_HOST,
    ENGINE_BY_AWAIT,
    ENGINE_BY_ADOPTION,
} EngineAgent;

typedef enum {
    ENGINE_PENDING,
    ENGINE_FULFILLED,
    ENGINE_REJECTED,
    ENGINE_ADOPTING,
} EngineOutcome;

/* Promises and subscriptions are each numbered from 1, in the order that they are told of. Strings
 * are never NULL, and last for the call. */
typedef struct {
    uint32_t id;
    EngineAgent by;
    const char *api;
    const char *name, *caller;
    EngineSite site, caller_site; /* the first is unknown if the runtime made it */
} EnginePromise;

typedef struct {
    uint32_t id;
    uint32_t promise, result; /* 0 where not known */
    EngineAgent by;
    const char *api;
    const char *name;
    uint32_t excerpt; /* of a callback with no name: see engine_function_excerpt() */
    EngineSite site;
    EngineOutcome only; /* if it has a callback for just one */
    bool is_users;
    bool is_belated; /* it happened some time ago */
} EngineSubscription;

typedef struct {
    uint32_t promise;
    EngineOutcome outcome;
    bool is_late;      /* it had been resolved already, so this did nothing */
    EngineSite site;   /* where known */
    const char *value; /* in short, if the watcher wants all */
} EngineTry;

/* None of these may call back into the engine. */
typedef struct {
    void *context;
    uint32_t budget; /* the most promises to follow; `lost` may be called sooner */
    bool wants_all; /* otherwise what is settled within one callback is left out, unless rejected */
    void (*made)(void *context, const EnginePromise *promise);
    void (*subscribed)(void *context, const EngineSubscription *subscription);
    void (*settled)(void *context, const EngineTry *attempt);
    void (*lost)(void *context);
} EnginePromiseWatcher;

/* Call it once, after engine_describe_jobs() and before any script runs. */
void engine_follow_promises(Engine *engine, const EnginePromiseWatcher *watcher);
/* Tells of the promises that have been made and not yet told of. Call it as a callback ends. */
void engine_conclude_promises(Engine *engine);
/* Tells of the awaits that have gone unnoticed. It is slow: call it as the run ends. */
void engine_find_awaits(Engine *engine);
/* The number of `promise`, or 0 if it has none. */
uint32_t engine_promise_number(Engine *engine, EngineValue promise);
