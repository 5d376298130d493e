/* The event loop: Node's on libuv, or a browser's. It knows tasks, which are C callbacks, and
 * nothing of JavaScript.
 *
 * The loop numbers the tasks and writes every event about them but `name`, along with the phase,
 * drain, clock and choice events. Tasks are referred to by id. An id whose task is over is
 * harmless: whatever is asked of it does nothing. Tasks are made only once loop_run() has begun. */
#pragma once

#include "base/buf.h"
#include "trace/writer.h"

typedef struct Loop Loop;

typedef enum {
    LOOP_RETURNED,
    LOOP_THREW, /* the host's `uncaught` is called next */
} LoopOutcome;

/* Both functions get the host's `context` and this `data`. */
typedef struct {
    LoopOutcome (*run)(void *context, void *data);
    /* Optional. Called exactly once and never during `run`: after the last run, on cancelling, or
     * from loop_free(). */
    void (*release)(void *context, void *data);
    void *data;
} LoopCallback;

/* What the first event about a task says. Only `kind` is required. */
typedef struct {
    TraceKind kind;
    TraceString api;
    TraceString name;
    TraceString excerpt;
    TraceSite site;
    TraceTask subscriber;
    bool subscribed;
    TraceTask settler;
    bool settled;
    bool returned;
    TraceReason reason;
    bool internal;
} LoopOrigin;

/* What the loop asks of whoever embeds it. Each function is optional. They are called between
 * tasks, and run the script's listeners through loop_run_hook(). */
typedef struct {
    void *context;
    /* A callback threw, and its task has ended. The error is fatal if this calls loop_stop(), and
     * absorbed otherwise. It is not called again for a hook that throws inside it. */
    void (*uncaught)(void *context);
    /* The tick and microtask queues are empty: time to report rejections. Returns whether it ran
     * anything, in which case the drain starts over. Called at every drain, so keep it quick. */
    bool (*rejections)(void *context);
    /* Node's loop has nothing left to do. A drain follows, and more turns if there is new work. */
    void (*before_exit)(void *context);
    /* A page that loop_invalidate() was called for is being painted. It must run no script. */
    void (*paint)(void *context);
    /* The time given to loop_expect_input() has come. It must run no script. */
    void (*input)(void *context);
    /* These two go together, and are called during a long callback. The first comes from another
     * thread, and asks for a call of loop_answer_interrupt() as soon as the script allows. The
     * second adds the frames that are on the stack, with trace_frames_add(); `late` says that a
     * native call held the answer up. */
    void (*interrupt)(void *context);
    void (*stack)(void *context, bool late, Buf *frames);
} LoopHost;

typedef struct {
    bool browser;
    TraceClock clock;
    const char *schedule; /* NULL for the default one; see schedule.h */
    TraceWriter *writer;  /* must outlive the loop */
    TraceDetail detail;   /* DETAIL_NONE: the loop writes no events of its own */
    bool choices;         /* also write the choice events */
    LoopHost host;
} LoopOptions;

/* Returns NULL with the reason in `error`, such as a schedule that is none. */
Loop *loop_new(const LoopOptions *options, Buf *error);
/* Releases every task that is left. Not to be called from inside loop_run(). */
void loop_free(Loop *loop);

/* Enters the main phase, runs `script` as task 0, then turns until nothing is left to do or
 * loop_stop() is called. The host has written the begin event by then. Call it once. */
void loop_run(Loop *loop, const LoopOrigin *origin, LoopCallback script);
/* From now on no task starts, hooks apart. Those that are running end as they return. */
void loop_stop(Loop *loop);
bool loop_stopped(const Loop *loop);
/* Enters the exit phase, if it has not already: before the 'exit' listeners, whether loop_run() has
 * returned or a callback called process.exit. On a natural end, follow them with
 * loop_checkpoint(). */
void loop_enter_exit(Loop *loop);

/* Runs a task of KIND_HOOK here and now, inside the running task if there is one. No drain
 * follows. If it throws, the host's `uncaught` has been called by the time this returns. */
LoopOutcome loop_run_hook(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* Acts as if a callback had just thrown: for a rejection that becomes an uncaught exception. */
void loop_raise(Loop *loop);

/* It is still PHASE_MAIN during the drain that follows the main script. */
TracePhase loop_phase(const Loop *loop);
/* The innermost running task; between tasks, the one that ran last. */
TraceTask loop_current_task(const Loop *loop);
/* Writes one of the host's events (call, line, output, error…) with the time filled in, whatever
 * the detail. Use it rather than trace_write(): it keeps the cost of tracing off the clock. */
void loop_emit(Loop *loop, TraceEvent *event);
/* Samples the stack, if that is due. It runs no script, and does not move the clock. */
void loop_answer_interrupt(Loop *loop);
/* Writes an event at the time as last brought up to date, so that it has no effect on the clock. */
void loop_report(Loop *loop, TraceEvent *event);

/* Ticks and microtasks. */

TraceTask loop_queue_tick(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
TraceTask loop_queue_microtask(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* The next drain begins with the microtasks, as it does after the body of an ES module. */
void loop_microtasks_first(Loop *loop);
/* Runs the microtasks now, and no ticks: between the listeners of an event that a browser fired,
 * and after Node's 'exit' listeners. Does nothing inside a microtask. */
void loop_checkpoint(Loop *loop);

/* Timers, in either model, and immediates. All start out ref'd. */

/* Repeats if the origin's kind is KIND_INTERVAL. `delay_ms` is the number that the script passed,
 * NaN for none: the loop applies Node's or the browser's rules to it. In a browser, a timer of
 * KIND_EVENT stands for something that a person does later, and is outside the nesting rule. */
TraceTask loop_set_timer(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                         double delay_ms);
/* Starts a timer's delay over, from its own callback too. Returns false if the timer is over: to
 * revive one that has fired, set a new one. */
bool loop_refresh_timer(Loop *loop, TraceTask timer);
TraceTask loop_set_immediate(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* Whether a timer, an immediate or a watch (see io.h) keeps the loop alive. */
void loop_set_ref(Loop *loop, TraceTask id, bool ref);
/* Clears a timer, immediate, watch, posted task or frame callback, even from inside its own run. */
void loop_cancel(Loop *loop, TraceTask id);
/* Reports that something came too late for a task, unless that is 0 or is the running one. */
void loop_report_miss(Loop *loop, TraceTask id, TraceReason reason);

/* The browser model only. A checkpoint follows each of these callbacks. */

/* Queues a task: a message, a click, a rejection event. */
TraceTask loop_post_task(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* A task for the MessagePort numbered `port`. If that has one queued or running, this one waits
 * until the port's next delivery is over. It must not be cancelled. */
TraceTask loop_post_message(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                            uint32_t port);
/* A simulated answer from outside the page, which becomes a task after `delay_ms`, or as much later
 * as the schedule says. */
TraceTask loop_await_reply(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                           double delay_ms);
/* Has the host's `input` called once, at the first turn from `time_us` on. The trace has no sign of
 * it before, so up to there it is the trace of a run without. */
void loop_expect_input(Loop *loop, int64_t time_us);
/* Queues a task for what a person has just done. */
TraceTask loop_post_input(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* The page has changed, and is to be painted at the next frame. That moves no task and no clock. */
void loop_invalidate(Loop *loop);
/* Writes the event for a paint, at the time of its frame. For the host's `paint`. */
void loop_report_paint(Loop *loop, const char *text, size_t len);
TraceTask loop_request_frame(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
/* When the frame being rendered began: what its callbacks are passed. */
int64_t loop_frame_time_us(const Loop *loop);
/* Waits for an idle period: no task is queued, and any frame that it was to wait for is rendered.
 * With a `timeout_ms` of 1 or more it becomes an ordinary task after that long. */
TraceTask loop_request_idle(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                            double timeout_ms);
/* Inside such a callback: reads the clock, and gives what is left of the idle period. Gives -1 if
 * the callback runs because of its timeout. */
int64_t loop_idle_left_us(Loop *loop);

/* The clock. docs/clock.md has what moves the virtual one. */

/* The script reads the time: microseconds since it began. Add loop_epoch_us() for a Date. */
int64_t loop_read_clock_us(Loop *loop);
/* The Unix time at which the script began: the real one, unless a schedule pins it. */
int64_t loop_epoch_us(const Loop *loop);
/* Call after each write to stdout or stderr, whatever the detail: the first one takes time. */
void loop_note_output(Loop *loop);
/* The script has got on, though no event says so: what it did so far is judged by itself. */
void loop_end_stretch(Loop *loop);
/* Brackets work that is ours rather than the script's (compiling, loading a built-in module,
 * the debugger), so that it is never taken for a long computation. Pairs may nest. */
void loop_pause_clock(Loop *loop);
void loop_resume_clock(Loop *loop);
/* The same for what comes in the middle of the script's work, as a garbage collection does. It does
 * not end a stretch, and writes no event, so it may be called at any moment. */
void loop_note_own_work(Loop *loop, bool begins);
/* Whether a schedule was given. Math.random must then be loop_random(). */
bool loop_pinned(const Loop *loop);
/* After the run: returns 0, or -1 with the reason in `error` if the schedule was for another script
 * and some of it went unused. */
int loop_check_schedule(const Loop *loop, Buf *error);
/* The program draws a number in [0, 1), which a schedule takes from a fixed sequence; or it asks
 * for the time, which is loop_read_clock_us(). `*first` is set if it has not done so before. */
double loop_random(Loop *loop, bool *first);
int64_t loop_tell_time_us(Loop *loop, bool *first);
