/* A browser's loop: take a task, run it, empty the microtask queue, and now and then render. Where
 * the HTML standard leaves a choice, this does what Chromium does. */
#include "loop/internal.h"

enum {
    FRAME_US = 16667, /* 60 a second */
    /* A timer set from one nested deeper than this waits at least the clamp. */
    MAX_PROMPT_NESTING = 5,
    CLAMP_US = 4 * US_PER_MS,
};

void page_nest_timer(Loop *loop, Timer *timer) {
    if (loop->page.nesting > MAX_PROMPT_NESTING && timer->delay_us < CLAMP_US)
        timer->delay_us = CLAMP_US;
    timer->nesting = loop->page.nesting + 1;
}

void page_queue_due(Loop *loop) {
    for (Timer *timer; (timer = timers_take_due(loop));) {
        timer->task.ready_us = timer->deadline.key;
        task_enqueue(loop, &timer->task, NULL, QUEUE_TASK, &loop->page.tasks);
    }
}

TraceTask loop_post_task(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    Task *task = task_new(loop, sizeof *task, TASK_POSTED, callback);
    task->ready_us = loop->clock.now_us;
    task_enqueue(loop, task, origin, QUEUE_TASK, &loop->page.tasks);
    return task->entry.key;
}

/* Frames keep a beat, which the first one sets. */
static void plan_frame(Loop *loop) {
    Page *page = &loop->page;
    int64_t now_us = clock_sync(loop);
    if (!page->has_beat && loop_choose(loop, CHOICE_FRAME, loop->current, 2))
        page->next_frame_us = now_us;
    else
        page->next_frame_us = now_us + FRAME_US - (now_us - page->frame_us) % FRAME_US;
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
}

static void run_timer(Loop *loop, Timer *timer) {
    Task *task = &timer->task;
    /* An interval keeps its beat, however late this run is, and skips the beats that it missed. */
    int64_t restart_us = last_beat_us(loop, timer->deadline.key, timer->delay_us);
    loop->page.nesting = timer->nesting;
    task_hold(task);
    if (task_run(loop, task, NULL) == LOOP_THREW)
        loop_raise(loop);
    loop_checkpoint(loop);
    if (task->repeats && !task->over && !loop->stopped) {
        page_nest_timer(loop, timer);
        timer_start(loop, timer, NULL, restart_us);
    } else {
        task_retire(loop, task);
    }
    task_drop(loop, task);
    loop->page.nesting = 0;
}

static void run_task(Loop *loop, Task *task) {
    if (task->sort == TASK_TIMER) {
        run_timer(loop, (Timer *)task);
        return;
    }
    task_run_last(loop, task, NULL);
    loop_checkpoint(loop);
}

void page_run(Loop *loop) {
    Page *page = &loop->page;
    loop_checkpoint(loop);
    while (!loop->stopped && (page->tasks.first || page->frame_requests.first || loop->refs > 0)) {
        loop->turn++;
        clock_spend_turn(loop);
        loop_enter(loop, PHASE_TASK);
        int64_t frame_us = page->frame_requests.first ? page->next_frame_us : NEVER_US;
        int64_t timer_us = timers_next_due_us(loop);
        if (!page->tasks.first)
            clock_sleep_until(loop, frame_us < timer_us ? frame_us : timer_us);
        /* Rendering is a task too, and takes its turn behind those that were ready before it. */
        Task *task = task_first(&page->tasks);
        if (task && task->ready_us < frame_us)
            run_task(loop, task);
        else if (frame_us <= loop->clock.now_us)
            render(loop);
    }
}
