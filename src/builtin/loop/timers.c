/* What the timers of both models share: the delay, the deadline, and coming due. */
#include "loop/internal.h"

#include <math.h>

/* Delays are 32-bit signed numbers of milliseconds, in Node and in browsers. */
static const double MAX_DELAY_MS = INT32_MAX;
static const double DELAY_WRAP_MS = 0x1p32;
/* Keeps an absurd delay's microseconds inside what a JSON reader holds exactly. */
static const double MAX_ASKED_MS = 0x1p42;

enum {
    BARELY_BEGUN_US = 100
};

static int64_t node_delay_ms(double asked_ms) {
    return asked_ms >= 1 && asked_ms <= MAX_DELAY_MS ? (int64_t)asked_ms : 1;
}

static int64_t browser_delay_ms(double asked_ms) {
    if (!isfinite(asked_ms))
        return 0;
    int32_t wrapped = (int32_t)(uint32_t)(int64_t)fmod(asked_ms, DELAY_WRAP_MS);
    return wrapped > 0 ? wrapped : 0;
}

static bool is_ticking(const Loop *loop) {
    return loop->timers.deadlines.count > 0;
}

/* The time from which a delay that starts now is counted, and the choice that went into it. */
typedef struct {
    int64_t time_us;
    uint32_t options, taken;
} Start;

static Start read_start(Loop *loop) {
    /* With no other timer to overtake, and a millisecond barely begun, its end changes nothing. */
    bool matters = clock_sync(loop) % US_PER_MS >= BARELY_BEGUN_US || is_ticking(loop);
    Start start = {.options = matters ? 2 : 1};
    start.taken = loop_take(loop, CHOICE_TIMER, start.options);
    if (start.taken)
        clock_end_millisecond(loop);
    start.time_us = loop->clock.now_us;
    if (!loop->options.browser) {
        start.time_us -= start.time_us % US_PER_MS;
        loop->timers.read_us = start.time_us;
    }
    return start;
}

static void report_start(Loop *loop, const Timer *timer, Start start) {
    loop_report_choice(loop, CHOICE_TIMER, timer->task.entry.key, start.options, start.taken);
}

int64_t timer_read_restart(Loop *loop, const Timer *timer) {
    Start start = read_start(loop);
    report_start(loop, timer, start);
    return start.time_us;
}

void timer_report_wait(Loop *loop, Timer *timer, const LoopOrigin *origin) {
    task_wait(loop, &timer->task, origin,
              (TraceEvent){.due_us = timer->deadline.key,
                           .delay_us = timer->delay_us,
                           .asked_us = timer->asked_us});
}

void timer_start(Loop *loop, Timer *timer, const LoopOrigin *origin, int64_t start_us) {
    Timers *timers = &loop->timers;
    timer->started = timers->starts++;
    /* A browser's clock is so fine that of two timers due together, the older is due first. */
    heap_set(&timers->deadlines, &timer->deadline, start_us + timer->delay_us,
             timer->task.entry.key);
    if (!loop->options.browser)
        timer_lists_add(loop, timer);
    timer_report_wait(loop, timer, origin);
    /* With no delay it is an ordinary task, and goes ahead of timers that came due meanwhile. */
    if (timer->delay_us == 0)
        page_queue_timer(loop, timer);
    clock_sync(loop);
}

void timer_stop(Loop *loop, Timer *timer) {
    heap_remove(&loop->timers.deadlines, &timer->deadline);
    chain_remove(&timer->in_list);
}

Timer *timer_new(Loop *loop, LoopCallback callback, double delay_ms) {
    Timer *timer = (Timer *)task_new(loop, sizeof *timer, TASK_TIMER, callback);
    timer->asked_us = delay_ms > 0 ? llround(fmin(delay_ms, MAX_ASKED_MS) * US_PER_MS) : 0;
    timer->delay_us =
        (loop->options.browser ? browser_delay_ms(delay_ms) : node_delay_ms(delay_ms)) * US_PER_MS;
    task_count_ref(loop, &timer->task, true);
    return timer;
}

static int64_t take_us(Loop *loop, Choice choice) {
    return (int64_t)loop_take(loop, choice, SCHEDULE_ANY_MS) * US_PER_MS;
}

TraceTask loop_set_timer(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                         double delay_ms) {
    bool is_scripts = origin->kind == KIND_TIMEOUT || origin->kind == KIND_INTERVAL;
    clock_stall(loop, is_scripts ? take_us(loop, CHOICE_PAUSE) : 0);
    Start start = read_start(loop);
    Timer *timer = timer_new(loop, callback, delay_ms);
    if (is_scripts) {
        loop->timers.tardy_us += take_us(loop, CHOICE_TARDY);
        timer->delay_us += loop->timers.tardy_us;
    }
    timer->task.repeats = origin->kind == KIND_INTERVAL;
    timer->is_input = origin->kind == KIND_EVENT;
    if (loop->options.browser && !timer->is_input)
        page_nest_timer(loop, timer);
    timer_start(loop, timer, origin, start.time_us);
    report_start(loop, timer, start);
    clock_stall(loop, is_scripts ? take_us(loop, CHOICE_DWELL) : 0);
    return timer->task.entry.key;
}

bool loop_refresh_timer(Loop *loop, TraceTask timer) {
    Task *task = task_find(loop, timer);
    if (!task || task->sort != TASK_TIMER)
        return false;
    timer_start(loop, (Timer *)task, NULL, timer_read_restart(loop, (Timer *)task));
    return true;
}

int64_t timers_next_due_us(const Loop *loop) {
    return is_ticking(loop) ? heap_top(&loop->timers.deadlines)->key : NEVER_US;
}

Timer *timers_take_due(Loop *loop) {
    if (timers_next_due_us(loop) > loop->clock.now_us)
        return NULL;
    HeapNode *deadline = heap_top(&loop->timers.deadlines);
    heap_remove(&loop->timers.deadlines, deadline);
    return ITEM_OF(deadline, Timer, deadline);
}
