/* What the probe knows of each promise, for as long as that promise lives.
 *
 * A field of the promise would take a call into JavaScript to read, several times for each await.
 * So a stamp is found by the promise's address, and a weak handle tells where a collection has
 * moved the promise to, or that it is gone. No callback runs for that, so the loop is left alone.
 */
#pragma once

#include "addon/map.h"
#include "addon/v8.h"
#include "trace/event.h"

typedef struct Probe Probe;

typedef struct Stamp {
    napi_value promise;  /* a weak handle, which V8 sets to NULL */
    uintptr_t filed_at;  /* its key in `by_address`, if it is filed there */
    uint64_t serial;     /* from 1 */
    TraceTask settler;   /* the task that resolved it… */
    bool is_resolved;    /* …if one has */
    bool is_settled;     /* the probe has let go of all else that it kept for it */
    uint8_t age;         /* how many sweeps it has outlived, up to a few */
    TracePromise number; /* in the trace, once it is resolved; or 0 */
} Stamp;

enum {
    STAMPS_SHAPES = 16,
};

typedef struct {
    napi_ref notice; /* of preload/promises.js */
    Stamp **all;     /* oldest first */
    size_t count, capacity;
    size_t spare_count; /* those of promises that are gone, kept past `count` for another use */
    size_t old_count;   /* the first so many seldom move */
    /* Most promises are only ever asked about while they are new, and are never filed. */
    Map by_address;
    size_t filed_count;
    V8Collections swept_at;
    uint64_t refiled_at; /* the count of collections then */
    uint64_t last_serial;
    uintptr_t shapes[STAMPS_SHAPES]; /* of promises that the preload has been shown */
    uint64_t *lost;                  /* the serial numbers of those that went without settling */
    size_t lost_count, lost_capacity;
} Stamps;

/* For a promise that V8 has just made. A stamp is valid for as long as its promise is held. */
Stamp *stamps_add(Probe *probe, napi_value promise);
/* Adds one if the promise has none. */
Stamp *stamps_of(Probe *probe, napi_value promise);
/* The serial number of a promise that was collected before it settled, each once; then 0. */
static inline uint64_t stamps_take_lost(Stamps *stamps) {
    return stamps->lost_count ? stamps->lost[--stamps->lost_count] : 0;
}

/* For a settled promise that nothing will ask about again. It spares V8 a handle to look at. */
void stamps_discard(Probe *probe, Stamp *stamp);
void stamps_stop(Probe *probe);
