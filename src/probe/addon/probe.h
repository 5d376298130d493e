/* The probe: a Node-API addon that turns what the user's own Node does into a trace.
 *
 * Node tells it things through four channels: libuv handles that mark the phases (phases.c),
 * async_hooks (resources.c), V8's promise hook (promises.c), and a few functions that the preload
 * wraps (preload/). Each such moment is an observation, which starts with probe_observe() or
 * probe_boundary(). Each thread has a Probe of its own, which lives until the process ends. */
#pragma once

#include "addon/disguise.h"
#include "addon/jobs.h"
#include "addon/kin.h"
#include "addon/lines.h"
#include "addon/map.h"
#include "addon/operations.h"
#include "addon/paths.h"
#include "addon/phases.h"
#include "addon/places.h"
#include "addon/pledges.h"
#include "addon/promises.h"
#include "addon/recall.h"
#include "addon/runs.h"
#include "addon/sharing.h"
#include "addon/stack.h"
#include "addon/stalls.h"
#include "addon/stamps.h"
#include "addon/timers.h"
#include "addon/v8.h"
#include "base/buf.h"
#include "trace/writer.h"

struct Probe {
    napi_env env;
    uv_loop_t *loop;
    V8 v8;
    TraceWriter *writer;
    TraceDetail detail;
    /* The monotonic clock at the run's time 0. It is a whole millisecond, so that timers fall due
     * at whole times, as they do on libuv's clock. */
    uint64_t origin_ms;
    int64_t now_us;        /* the time of the current observation */
    bool closed;           /* nothing more is traced */
    unsigned failed_calls; /* of probe_call() */
    Buf scratch;
    uint64_t part_count;
    TracePart taken_over; /* see parts_take_over() */
    uint64_t outgoing_count;

    Map resources; /* Tasks, by async id */
    Map habits;    /* of origins.c, by the Place of a function */
    Kin kin;
    Places places;
    Stack stack;
    Recall recall;
    Lines lines;
    Disguise disguise;
    Runs runs;
    Jobs jobs;
    Stamps stamps;
    Promises promises;
    Pledges pledges;
    Timers timers;
    Phases phases;
    Sharing sharing;
    Stalls stalls;
    Paths paths;
    Operations operations;
};

/* Writes the opening events and starts to watch. `env`, `loop`, `v8`, `writer` and `detail` are
 * set, as are the functions that `places` and `promises` call. Unless `main_file` `is_entry`, the
 * process is a tool that is about to load it. */
void probe_start(Probe *probe, TraceString main_file, bool is_entry, const char *node_version);
/* Lets go of V8 and libuv. */
void probe_close(Probe *probe);
/* The thread is ending: gives back its handles and its ring too. */
void probe_leave(Probe *probe);

/* Begins an observation of running JavaScript: afterwards the queues are up to date, and some task
 * is shown as running. */
void probe_observe(Probe *probe);
/* Begins an observation made between two callbacks. `job_taken` is whether V8 has just taken a job
 * off the microtask queue. */
void probe_boundary(Probe *probe, bool job_taken);
/* Also writes what stalls.c has gathered since the last reading. */
void probe_read_clock(Probe *probe);

/* Calls a function of the probe's own, for which a NULL argument is undefined. Returns NULL if it
 * threw, as any function may when the program has used up the stack, or if it was terminated. */
napi_value probe_call(Probe *probe, napi_ref function, size_t count, napi_value *args);
/* For a function that writes one of the commonest events. With the encoder compiled into it, all
 * that concerns the fields which it leaves out falls away. */
#define PROBE_HOT_EVENT __attribute__((flatten, noinline))

/* Writes an event at the time of the current observation. */
void probe_emit(Probe *probe, TraceEvent *event);
/* The id of a JavaScript string; 0 for any other value. */
TraceString probe_intern(Probe *probe, napi_value string);

/* Counts one more, and gives its number. A program that stays under watch can use up 32 bits in
 * hours. Numbers then start again, but never at 0, and `*count` stays above them all. */
static inline uint32_t probe_next_number(uint64_t *count) {
    *count += 1 + ((uint32_t)*count == UINT32_MAX);
    return (uint32_t)*count;
}
