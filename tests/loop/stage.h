/* Drives the loop with C callbacks, and keeps what ran and what was traced. */
#pragma once

#include "loop/io.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct Stage Stage;
typedef void Body(Stage *stage);

struct Stage {
    /* Set by the test. */
    LoopOptions options; /* the stage fills in the writer and the host */
    bool untraced;
    bool absorbs;      /* as an 'uncaughtException' listener does */
    Body *before_exit; /* each runs as a hook */
    Body *rejection;   /* once, at the next chance */
    void *scratch;
    TraceTask ids[2];
    int count;

    Loop *loop;
    bool throwing; /* a body sets this to throw */
    Buf ran;       /* the callbacks' names, with spaces between */
    Buf misfit;    /* what loop_check_schedule() said */
    Buf stream;
    TraceEvent *events; /* with no text */
    size_t event_count;
    const char **names; /* by task, for those made with stage_origin() */
    char **strings;
    size_t string_count;
    int unreleased;
};

/* Runs `script` to the end. Fails unless every callback was released, and every task but the script
 * and hooks started from the head of its queue. */
void stage_run(Stage *stage, Body *script);
void stage_done(Stage *stage);
/* Both of those, checking the names that ran. */
void stage_expect(Stage stage, Body *script, const char *ran);
/* The events of the types in `mask`, as "wait:a enqueue:a phase:poll clock:sleep". Fails unless
 * that contains `part`. */
void stage_assert_traced(const Stage *stage, unsigned mask, const char *part);
/* When the named task started for the `run`th time. */
int64_t stage_started_us(const Stage *stage, const char *name, uint32_t run);

#define ONLY(type) (1U << TRACE_##type)

/* A callback that notes its name and then calls `body`. Either may be NULL. */
LoopCallback stage_callback(Stage *stage, const char *name, Body *body);
LoopOrigin stage_origin(Stage *stage, TraceKind kind, const char *name);

TraceTask set_timeout(Stage *stage, const char *name, double delay_ms, Body *body);
TraceTask set_interval(Stage *stage, const char *name, double delay_ms, Body *body);
TraceTask set_immediate(Stage *stage, const char *name, Body *body);
void queue_tick(Stage *stage, const char *name, Body *body);
void queue_microtask(Stage *stage, const char *name, Body *body);
void run_hook(Stage *stage, const char *name, Body *body);
/* Busy-waits on the loop's clock. */
void block(Stage *stage, int duration_ms);
void throw_error(Stage *stage);
