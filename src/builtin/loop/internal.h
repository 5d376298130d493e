/* The loop's insides, shared by the files of this folder and by nothing else. */
#pragma once

#include "loop/containers.h"
#include "loop/io.h"
#include "loop/stopwatch.h"
#include "trace/schedule.h"
#include "watchdog/watchdog.h"

#define NEVER_US INT64_MAX

enum {
    US_PER_MS = 1000
};

typedef enum {
    TASK_PLAIN, /* nobody can refer to it: the script, a hook, a tick, a microtask, a request */
    TASK_TIMER,
    TASK_IMMEDIATE,
    TASK_WATCH,
    TASK_POSTED, /* a browser's task or frame callback */
    TASK_MESSAGE,
} TaskSort;

typedef struct {
    TableNode entry; /* its key is the id */
    Link link;       /* in the queue that it is to run from */
    LoopCallback callback;
    TaskSort sort;
    TraceQueue queue; /* where the trace has it; QUEUE_NONE if it waits or runs */
    uint32_t runs;
    uint32_t holds; /* callers that need it to outlive its end */
    bool ref;
    bool waiting;
    bool repeats;
    bool over;
} Task;

typedef struct {
    Task task;
    HeapNode deadline; /* its key is the due time, in µs; in the heap until then */
    Link in_list;      /* in Node's list for its duration */
    uint64_t started;  /* counts the starts of all timers */
    int64_t delay_us;
    int64_t asked_us;
    uint32_t nesting;
    bool is_input; /* in a browser: it stands for what a person does */
} Timer;

typedef struct {
    bool real;
    int64_t now_us;
    int64_t origin_wall_us;
    int64_t epoch_us;
    int64_t computed_us; /* not yet reported in a clock event */
    int64_t worked_us;   /* all that the stopwatch has charged */
    Stopwatch watch;
    bool has_output;
} Clock;

typedef struct {
    Buf frames;
    TraceReason reason;
    int64_t spent_us;
} HeldSample;

typedef struct {
    bool active;
    Watchdog dog;
    int64_t written_us; /* the meter's own time at the last event */

    /* Of the running callback. */
    int64_t began_us;
    int64_t readings; /* of the clock, since they were last sampled */
    int64_t sampled_work_us;
    int64_t arrears_us; /* what the stopwatch was owed as it began… */
    unsigned payments;  /* …and how often it had been paid */
    HeldSample *held;
    size_t count, capacity;
} Stalls;

typedef struct {
    Heap deadlines; /* the timers that are not yet due */
    Chain due;      /* Node's that are, in the order that the trace shows */
    uint64_t starts;

    /* Node's lists. */
    Table lists;
    Heap expiries;
    uint64_t serials;
    int64_t read_us; /* libuv's cached time: the whole millisecond at which it last looked */
    int64_t wake_us; /* when Node's one libuv timer fires */
    bool in_pass;
    int64_t tardy_us; /* what a schedule adds to every delay */
} Timers;

typedef struct {
    uv_loop_t uv;
    uv_idle_t idle;
    uv_prepare_t prepare;
    uv_check_t check;
    uv_timer_t wake;
    int sockets;
    int64_t asleep_since_wall_us; /* 0 unless poll is really waiting */
} Turns;

typedef struct {
    Chain tasks;
    Table ports;
    Chain frame_requests;
    Chain frame; /* the callbacks of the frame being rendered */
    int64_t next_frame_us;
    int64_t frame_us;
    bool has_beat;
    bool is_invalid;
    int64_t
        paint_us; /* when it is to be painted, if it is invalid and no callback awaits a frame */
    bool expects_input;
    int64_t input_us;
    Chain idle_requests;
    int64_t idle_end_us;
    /* Values of Timers.starts, which tell the idle requests that were made before… */
    uint64_t before_period; /* …the last idle period began */
    uint64_t before_frame;  /* …the last frame ended */
    bool in_idle_callback;
    bool in_input;
    uint32_t nesting; /* of the timer whose task is running, or 0 */
} Page;

typedef struct Pool Pool;

typedef struct {
    uint64_t readings;
    uint32_t option; /* of the schedule's */
} Chance;

struct Loop {
    LoopOptions options;
    Schedule schedule;
    uint64_t random;
    Chance draws, looks; /* of random numbers, and at the clock */
    Clock clock;
    Stalls stalls;

    Table tasks; /* those that can be referred to */
    uint64_t next_id;
    TraceTask current;
    uint32_t depth; /* of running tasks */
    size_t refs;    /* timers and immediates that keep the loop alive */
    size_t immediate_refs;
    TracePhase phase;
    uint32_t turn;
    bool stopped;
    bool in_uncaught;

    Chain ticks, microtasks;
    bool microtasks_first;
    bool in_microtask;
    bool drain_owed; /* a task has run since the last whole drain */
    Chain immediates;
    Chain checking; /* the immediates of this check phase */

    Timers timers;
    Turns turns;
    Page page;
    Pool *pool; /* NULL until the first request */
};

/* task.c: a task's life, and the events that tell of it. */

/* `size` is that of the struct that begins with the Task. Its first event takes the `origin`. */
Task *task_new(Loop *loop, size_t size, TaskSort sort, LoopCallback callback);
/* NULL if it is over, or of the plain sort. */
Task *task_find(const Loop *loop, TraceTask id);
/* Writes `event` about the task. `origin` is NULL for all but its first. */
void task_report(Loop *loop, const Task *task, const LoopOrigin *origin, TraceEvent *event);
/* Takes it out of any queue, and reports a wait; `event` has a timer's fields, or none. */
void task_wait(Loop *loop, Task *task, const LoopOrigin *origin, TraceEvent event);
/* Reports it in `queue`, and puts it at the tail of `chain` if there is one. */
void task_enqueue(Loop *loop, Task *task, const LoopOrigin *origin, TraceQueue queue, Chain *chain);
/* Runs a task that the caller holds. The host has not yet heard of a throw. */
LoopOutcome task_run(Loop *loop, Task *task, const LoopOrigin *origin);
/* Its two halves. */
void task_begin(Loop *loop, Task *task, const LoopOrigin *origin);
LoopOutcome task_call(Loop *loop, Task *task);
/* Runs it for the last time, and has the host deal with a throw. */
LoopOutcome task_run_last(Loop *loop, Task *task, const LoopOrigin *origin);
void task_count_ref(Loop *loop, Task *task, bool ref);
/* It will not run again. It is released and freed as soon as nobody holds it. */
void task_retire(Loop *loop, Task *task);
void task_retire_all(Loop *loop, Chain *chain);
void task_hold(Task *task);
void task_drop(Loop *loop, Task *task);

static inline Task *task_first(const Chain *chain) {
    return ITEM_OF(chain->first, Task, link);
}

/* loop.c */

void loop_enter(Loop *loop, TracePhase phase);
/* Lets the schedule pick one of `options`; 0 on a real clock. `task` is the one it concerns. */
uint32_t loop_choose(Loop *loop, Choice choice, TraceTask task, uint32_t options);
/* Its two halves, for a choice that is settled before its task is known. */
uint32_t loop_take(Loop *loop, Choice choice, uint32_t options);
void loop_report_choice(Loop *loop, Choice choice, TraceTask task, uint32_t options,
                        uint32_t taken);

/* clock.c */

void clock_start(Loop *loop);
/* Brings the time up to date, and queues the timers that have come due. Returns the time. */
int64_t clock_sync(Loop *loop);
/* The time as a reading would give it, but the clock stays as it is. */
int64_t clock_peek_us(const Loop *loop);
/* The machine pauses in the middle of a callback. */
void clock_stall(Loop *loop, int64_t pause_us);
/* Moves a virtual clock on, with a clock event if there is a reason. */
void clock_spend(Loop *loop, int64_t cost_us, TraceReason reason);
void clock_spend_turn(Loop *loop);
void clock_spend_startup(Loop *loop);
/* Moves a virtual clock to the start of the next millisecond. */
void clock_end_millisecond(Loop *loop);
/* Sleeps, really or not, until that time. */
void clock_sleep_until(Loop *loop, int64_t wake_us);
/* Accounts for a real sleep that was to end at `wake_us` at the latest. */
void clock_slept(Loop *loop, int64_t slept_us, int64_t wake_us);
/* Writes the clock event that a computation has earned, ahead of any other event. */
void clock_report_computing(Loop *loop);

/* drain.c */

/* Ticks, microtasks and rejections until none is left. A tick that throws cuts it short. */
LoopOutcome drain(Loop *loop);
/* The same, but only if one is owed. */
void drain_leftovers(Loop *loop);

/* timers.c: what both models share. */

/* A timer with the delay that the model makes of `delay_ms`. It has not started. */
Timer *timer_new(Loop *loop, LoopCallback callback, double delay_ms);
/* Starts the delay at `start_us`. */
void timer_start(Loop *loop, Timer *timer, const LoopOrigin *origin, int64_t start_us);
void timer_report_wait(Loop *loop, Timer *timer, const LoopOrigin *origin);
/* The time from which a delay that starts over now is counted. */
int64_t timer_read_restart(Loop *loop, const Timer *timer);
/* Takes a timer out of the heap and its list. */
void timer_stop(Loop *loop, Timer *timer);
/* The earliest time at which a timer that is not yet due will be, or NEVER_US. */
int64_t timers_next_due_us(const Loop *loop);
/* Removes from the heap the next timer that is due, or returns NULL. */
Timer *timers_take_due(Loop *loop);

/* timer_lists.c: Node's timers. */

void timer_lists_add(Loop *loop, Timer *timer);
/* The timer was cleared: its list may go too. */
void timer_lists_forget(Loop *loop, const Timer *timer);
void timer_lists_queue_due(Loop *loop);
/* The timers phase. */
void timer_lists_run(Loop *loop);
void timer_lists_done(Loop *loop);

/* immediates.c */

/* Queues an immediate that does nothing and is in no trace, for the sake of one more turn. */
void immediates_add_empty(Loop *loop);
/* The check phase. */
void immediates_run(Loop *loop);

/* turns.c: Node's phases on libuv. */

int turns_init(Loop *loop, Buf *error);
void turns_run(Loop *loop);
/* Call first in any libuv callback that may be what ended poll's wait. */
void turns_wake(Loop *loop);
void turns_done(Loop *loop);

/* pool.c: requests. */

size_t pool_request_count(const Loop *loop);
/* Whether a thread is at work whose result can only be waited for in real time. */
bool pool_is_working(const Loop *loop);
/* When a request that the schedule holds back goes on, or NEVER_US. */
int64_t pool_wake_us(const Loop *loop);
/* At the start of poll. `idle` is whether the loop would otherwise sleep. Returns whether there are
 * results, which are delivered during this poll. */
bool pool_collect(Loop *loop, bool idle);
/* Releases the requests. */
void pool_close(Loop *loop);
/* Once the main loop's handles have closed. */
void pool_done(Loop *loop);

/* page.c: the browser's loop. */

void page_queue_timer(Loop *loop, Timer *timer);
/* Applies the nesting clamp to a timer that is about to start. */
void page_nest_timer(Loop *loop, Timer *timer);
void page_run(Loop *loop);

/* ports.c: a browser's message ports. */

void ports_deliver(Loop *loop, Task *message);
/* Once every task has been retired. */
void ports_done(Loop *loop);

/* stalls.c */

void stalls_start(Loop *loop);
void stalls_done(Loop *loop);
/* These bracket the outermost task. */
void stalls_begin(Loop *loop);
void stalls_end(Loop *loop);
/* The script has read the clock, which moved it by `cost_us`. */
void stalls_note_reading(Loop *loop, int64_t cost_us);
/* Writes an event on the real clock, after any time that has been lost. */
void stalls_write_metered(Loop *loop, const TraceEvent *event);
