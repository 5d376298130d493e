/* Turns what the engine sees into call, return, line, name, variables and skip events.
 *
 * Watching is some hundreds of times slower than running, so each callback has a budget. Past it
 * the tracer writes `skip` and lets the script go; the returns that it missed are written when the
 * callback ends, and it watches again from the next. */
#pragma once

#include "engine/host.h"
#include "loop/loop.h"
#include "runtime/runtime.h"

typedef struct {
    Engine *engine;
    Loop *loop;
    TraceWriter *writer;
    TraceDetail detail;
    bool variables;

    bool watching;
    uint32_t depth; /* calls written and not yet returned */
    uint32_t steps; /* spent by the running callback */
    uint32_t unseen_calls;
    bool is_lenient; /* such calls are the page's parsing or painting, and do not count */
    bool wants_name; /* the running task is named after the next function that it enters */
    TraceString api; /* the top frame, if it is an API that has called nothing back */
} Tracer;

void tracer_init(Tracer *tracer, Engine *engine, Loop *loop, TraceWriter *writer,
                 const JobOptions *options);

/* These bracket each callback, and may nest. The task is named after `function` if that is the
 * user's, and otherwise after the first function of the user's that it is seen to enter; with
 * ENGINE_NULL it is not named. tracer_end() takes what tracer_begin() returned. */
uint32_t tracer_begin(Tracer *tracer, EngineValue function);
void tracer_end(Tracer *tracer, uint32_t base_depth, bool threw);

/* The user's frames that are on the stack, for a sample. It need not be watching. */
void tracer_add_stack(const Tracer *tracer, bool late, Buf *frames);

/* The engine's ids for the user's files are the trace's own. */
TraceSite tracer_site(EngineSite site);
