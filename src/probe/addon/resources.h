/* Tasks for what async_hooks reports: ticks, timers, immediates, requests and handles. Promises are
 * not among them. Every function ignores an async id that it does not know. */
#pragma once

#include "addon/task.h"

/* How Node treats a resource. preload/resources.js has the same list. */
typedef enum {
    RESOURCE_TICK,
    RESOURCE_MICROTASK,
    RESOURCE_IMMEDIATE,
    RESOURCE_REQUEST, /* waits from the start, and calls back once */
    RESOURCE_HANDLE,  /* waits until it is closed, and calls back any number of times */
    RESOURCE_SERVER,  /* a handle that is shown whoever opened it: it is what a program waits for */
    RESOURCE_SOURCE,  /* calls back now and then, and nothing tells whether it is waiting */
    RESOURCE_TIMER,
} ResourceType;

typedef struct {
    uint64_t async_id;
    uint64_t trigger_id; /* the resource that Node gives as its cause */
    uint64_t earlier_id; /* the id that a pooled socket had before it was put to use again */
    ResourceType type;
    TraceKind kind;
    napi_value callback; /* any value */
    bool ref;
    bool is_pooled; /* a job for the thread pool */
    double delay_ms, asked_ms;
} Resource;

void resources_init(Probe *probe, const Resource *resource);
/* Returns false for an unknown id, unless it only enters a scope inside a running callback. */
bool resources_before(Probe *probe, uint64_t async_id);
void resources_after(Probe *probe, uint64_t async_id);
/* Node reports this a turn late, so it only catches what no other function here was told. */
void resources_destroy(Probe *probe, uint64_t async_id);

/* A timer or an immediate was cleared. */
void resources_clear(Probe *probe, uint64_t async_id);
void resources_refresh(Probe *probe, uint64_t async_id);
void resources_set_ref(Probe *probe, uint64_t async_id, bool ref);
/* A handle is being closed, and will call back in the close phase if `calls_back` is set. */
void resources_close(Probe *probe, uint64_t async_id, bool calls_back);
