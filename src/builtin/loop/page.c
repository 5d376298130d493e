/* A browser's loop: take a task, run it, empty the microtask queue, and now and then render. Where
 * the HTML standard leaves a choice, this does what Chromium does. */
#include "loop/internal.h"

enum {
    FRAME_US = 16667, /* 60 a second */
    /* A timer set from one nested deeper than this waits at least the clamp. */
    MAX_PROMPT_NESTING = 5,
    CLAMP_US = 4 * US_PER_MS,
    MAX_IDLE_US = 50 * US_PER_MS,
};

void page_nest_timer(Loop *loop, Timer *timer) {
    if (loop->page.nesting > MAX_PROMPT_NESTING && timer->delay_us < CLAMP_US)
        timer->delay_us = CLAMP_US;
    timer->nesting = loop->page.nesting + 1;
}

void page_queue_timer(Loop *loop, Timer *timer) {
    timer_stop(loop, timer);
    task_enqueue(loop, &timer->task, NULL, QUEUE_TASK, &loop->page.tasks);
}

static void queue_due_timers(Loop *loop) {
    for (Timer *timer; (timer = timers_take_due(loop));)
        page_queue_timer(loop, timer);
}

TraceTask loop_post_task(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Task *task = task_new(loop, sizeof *task, TASK_POSTED, callback);
    task_enqueue(loop, task, origin, QUEUE_TASK, &loop->page.tasks);
    return task->entry.key;
}

TraceTask loop_await_reply(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                           double delay_ms) {
    Timer *timer = timer_new(loop, callback, delay_ms);
    uint32_t late_ms = loop_take(loop, CHOICE_REPLY, SCHEDULE_ANY_MS);
    timer->delay_us += (int64_t)late_ms * US_PER_MS;
    timer_start(loop, timer, origin, loop->clock.now_us);
    loop_report_choice(loop, CHOICE_REPLY, timer->task.entry.key, SCHEDULE_ANY_MS, late_ms);
    return timer->task.entry.key;
}

void loop_expect_input(Loop *loop, int64_t time_us) {
    loop->page.expects_input = true;
    loop->page.input_us = time_us;
}

TraceTask loop_post_input(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Timer *timer = timer_new(loop, callback, 0);
    timer->is_input = true;
    task_enqueue(loop, &timer->task, origin, QUEUE_TASK, &loop->page.tasks);
    return timer->task.entry.key;
}

static int64_t next_input_us(const Page *page) {
    return page->expects_input ? page->input_us : NEVER_US;
}

static void queue_due_inputs(Loop *loop) {
    while (next_input_us(&loop->page) <= loop->clock.now_us && !loop->stopped) {
        loop->page.expects_input = false;
        loop->options.host.input(loop->options.host.context);
    }
}

static int64_t next_beat_us(const Page *page, int64_t now_us) {
    return now_us + FRAME_US - (now_us - page->frame_us) % FRAME_US;
}

void loop_invalidate(Loop *loop) {
    Page *page = &loop->page;
    if (page->is_invalid || loop->options.detail == DETAIL_NONE)
        return;
    int64_t now_us = loop->clock.now_us;
    page->paint_us = page->in_input ? now_us : next_beat_us(page, now_us);
    page->is_invalid = true;
}

void loop_report_paint(Loop *loop, const char *text, size_t len) {
    int64_t now_us = loop->clock.now_us;
    clock_report_computing(loop);
    /* The frame may fall within the sleep that comes next. */
    if (!loop->clock.real && loop->page.paint_us > now_us)
        loop->clock.now_us = loop->page.paint_us;
    loop_report(loop, &(TraceEvent){.type = TRACE_PAINT, .text = text, .text_len = len});
    loop->clock.now_us = now_us;
}

static void paint(Loop *loop) {
    if (loop->page.is_invalid && !loop->stopped && loop->options.host.paint)
        loop->options.host.paint(loop->options.host.context);
    loop->page.is_invalid = false;
}

/* A frame that has callbacks is rendered in its turn, and paints after them. */
static void paint_if_due_by(Loop *loop, int64_t time_us) {
    if (!loop->page.frame_requests.first && loop->page.paint_us <= time_us)
        paint(loop);
}

static void paint_at_once(Loop *loop) {
    loop->page.paint_us = loop->clock.now_us;
    paint(loop);
}

/* Frames keep a beat, which the first one sets. One that answers a person's input comes at once. */
static void plan_frame(Loop *loop) {
    Page *page = &loop->page;
    int64_t now_us = clock_sync(loop);
    if (page->in_input || (!page->has_beat && loop_choose(loop, CHOICE_FRAME, loop->current, 2)))
        page->next_frame_us = now_us;
    else
        page->next_frame_us = next_beat_us(page, now_us);
    page->has_beat = true;
}

TraceTask loop_request_frame(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Page *page = &loop->page;
    if (!page->frame_requests.first)
        plan_frame(loop);
    Task *task = task_new(loop, sizeof *task, TASK_POSTED, callback);
    task->ref = true;
    int64_t left_us = page->next_frame_us - loop->clock.now_us;
    task_wait(loop, task, origin,
              (TraceEvent){.due_us = page->next_frame_us, .delay_us = left_us > 0 ? left_us : 0});
    chain_append(&page->frame_requests, &task->link);
    return task->entry.key;
}

int64_t loop_frame_time_us(const Loop *loop) {
    return loop->page.frame_us;
}

/* The last beat, at or before now, of those that fall `period_us` apart from `beat_us`. */
static int64_t last_beat_us(const Loop *loop, int64_t beat_us, int64_t period_us) {
    int64_t now_us = loop->clock.now_us;
    return period_us > 0 ? now_us - (now_us - beat_us) % period_us : now_us;
}

static void render(Loop *loop) {
    Page *page = &loop->page;
    page->frame_us = last_beat_us(loop, page->next_frame_us, FRAME_US);
    loop_enter(loop, PHASE_RENDER);
    while (page->frame_requests.first)
        task_enqueue(loop, task_first(&page->frame_requests), NULL, QUEUE_FRAME, &page->frame);
    while (page->frame.first && !loop->stopped) {
        task_run_last(loop, task_first(&page->frame), NULL);
        loop_checkpoint(loop);
    }
    page->before_frame = loop->timers.starts;
    paint_at_once(loop);
}

static void run_timer(Loop *loop, Timer *timer) {
    Task *task = &timer->task;
    loop->page.nesting = timer->nesting;
    loop->page.in_input = timer->is_input;
    if (timer->is_input && loop->page.frame_requests.first)
        plan_frame(loop);
    if (timer->is_input)
        loop->page.paint_us = loop->clock.now_us;
    task_hold(task);
    task_begin(loop, task, NULL);
    /* An interval is set again ahead of its callback. It keeps its beat however late this run is,
     * and skips the beats that it has missed. */
    if (task->repeats) {
        int64_t beat_us = last_beat_us(loop, timer->deadline.key, timer->delay_us);
        page_nest_timer(loop, timer);
        timer_start(loop, timer, NULL, beat_us);
    } else {
        task_retire(loop, task);
    }
    LoopOutcome outcome = task_call(loop, task);
    task_drop(loop, task);
    if (outcome == LOOP_THREW)
        loop_raise(loop);
    loop_checkpoint(loop);
    loop->page.nesting = 0;
    loop->page.in_input = false;
}

static void run_task(Loop *loop, Task *task) {
    if (task->sort == TASK_TIMER) {
        run_timer(loop, (Timer *)task);
    } else if (task->sort == TASK_MESSAGE) {
        ports_deliver(loop, task);
    } else {
        task_run_last(loop, task, NULL);
        loop_checkpoint(loop);
    }
}

/* It is a timer for the sake of its timeout, whose coming due takes it out of the idle requests. */
TraceTask loop_request_idle(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                            double timeout_ms) {
    Timer *timer = timer_new(loop, callback, timeout_ms);
    if (timer->delay_us > 0) {
        timer_start(loop, timer, origin, loop->clock.now_us);
    } else {
        timer->started = loop->timers.starts++;
        timer_report_wait(loop, timer, origin);
    }
    chain_append(&loop->page.idle_requests, &timer->task.link);
    return timer->task.entry.key;
}

static int64_t earlier(int64_t left_us, int64_t right_us) {
    return left_us < right_us ? left_us : right_us;
}

static int64_t next_frame_us(const Page *page) {
    return page->frame_requests.first ? page->next_frame_us : NEVER_US;
}

static int64_t next_work_us(const Loop *loop) {
    return earlier(next_frame_us(&loop->page), timers_next_due_us(loop));
}

int64_t loop_idle_left_us(Loop *loop) {
    if (!loop->page.in_idle_callback)
        return -1;
    int64_t now_us = loop_read_clock_us(loop);
    int64_t end_us = earlier(loop->page.idle_end_us, next_work_us(loop));
    return end_us > now_us ? end_us - now_us : 0;
}

/* When the first idle request may run, if nothing else is ready by then. */
static int64_t next_idle_us(const Page *page) {
    const Timer *first = (Timer *)task_first(&page->idle_requests);
    if (!first || (page->frame_requests.first && first->started >= page->before_frame))
        return NEVER_US;
    return first->started < page->before_period ? 0 : page->idle_end_us;
}

static void run_idle_callback(Loop *loop) {
    Page *page = &loop->page;
    if (loop->clock.now_us >= page->idle_end_us) {
        page->idle_end_us = earlier(loop->clock.now_us + MAX_IDLE_US, next_work_us(loop));
        page->before_period = loop->timers.starts;
    }
    Timer *timer = (Timer *)task_first(&page->idle_requests);
    page_queue_timer(loop, timer);
    page->in_idle_callback = true;
    run_timer(loop, timer);
    page->in_idle_callback = false;
}

static void take_turn(Loop *loop) {
    Page *page = &loop->page;
    bool just_rendered = loop->phase == PHASE_RENDER;
    paint_if_due_by(loop, loop->clock.now_us);
    loop->turn++;
    clock_spend_turn(loop);
    loop_enter(loop, PHASE_TASK);
    if (!page->tasks.first) {
        int64_t wake_us =
            earlier(earlier(next_work_us(loop), next_idle_us(page)), next_input_us(page));
        paint_if_due_by(loop, wake_us);
        clock_sleep_until(loop, wake_us);
    }
    queue_due_inputs(loop);
    queue_due_timers(loop);
    /* A frame that is due goes ahead of the tasks, but slow frames must not starve them. */
    Task *task = task_first(&page->tasks);
    if (next_frame_us(page) <= loop->clock.now_us && !(task && just_rendered))
        render(loop);
    else if (task)
        run_task(loop, task);
    else if (next_idle_us(page) <= loop->clock.now_us)
        run_idle_callback(loop);
}

void page_run(Loop *loop) {
    const Page *page = &loop->page;
    loop_checkpoint(loop);
    while (!loop->stopped && (page->tasks.first || page->frame_requests.first || loop->refs > 0 ||
                              page->expects_input))
        take_turn(loop);
    paint_at_once(loop);
}
