/* The loop as a whole: its life, the main script, hooks, errors and choices. */
#include "loop/internal.h"

#include "base/mem.h"

#include <stdlib.h>

Loop *loop_new(const LoopOptions *options, Buf *error) {
    if (options->schedule && options->clock == TRACE_CLOCK_REAL) {
        buf_puts(error, "a schedule needs the virtual clock: on the real one, timing decides");
        return NULL;
    }
    Loop *loop = mem_alloc(1, sizeof *loop);
    loop->options = *options;
    loop->timers.wake_us = NEVER_US;
    if ((options->schedule && schedule_parse(&loop->schedule, options->schedule, error) < 0) ||
        turns_init(loop, error) < 0) {
        schedule_done(&loop->schedule);
        free(loop);
        return NULL;
    }
    clock_start(loop);
    return loop;
}

void loop_free(Loop *loop) {
    if (!loop)
        return;
    /* What is released now was not cancelled: the trace ends with it still waiting. */
    loop->options.detail = DETAIL_NONE;
    loop->stopped = true;
    stalls_done(loop);
    pool_close(loop);
    size_t cursor = 0;
    for (TableNode *node; (node = table_any(&loop->tasks, &cursor));)
        task_retire(loop, ITEM_OF(node, Task, entry));
    task_retire_all(loop, &loop->ticks);
    task_retire_all(loop, &loop->microtasks);
    task_retire_all(loop, &loop->immediates);
    task_retire_all(loop, &loop->checking);
    ports_done(loop);
    turns_done(loop);
    pool_done(loop);
    timer_lists_done(loop);
    heap_done(&loop->timers.deadlines);
    table_done(&loop->tasks);
    schedule_done(&loop->schedule);
    free(loop);
}

void loop_run(Loop *loop, const LoopOrigin *origin, LoopCallback script) {
    clock_start(loop);
    stalls_start(loop);
    loop_enter(loop, PHASE_MAIN);
    task_run_last(loop, task_new(loop, sizeof(Task), TASK_PLAIN, script), origin);
    if (loop->stopped)
        return;
    if (loop->options.browser) {
        page_run(loop);
        return;
    }
    clock_spend_startup(loop);
    drain(loop);
    turns_run(loop);
}

void loop_stop(Loop *loop) {
    loop->stopped = true;
}

bool loop_stopped(const Loop *loop) {
    return loop->stopped;
}

void loop_enter_exit(Loop *loop) {
    if (loop->phase != PHASE_EXIT)
        loop_enter(loop, PHASE_EXIT);
}

LoopOutcome loop_run_hook(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    return task_run_last(loop, task_new(loop, sizeof(Task), TASK_PLAIN, callback), origin);
}

void loop_raise(Loop *loop) {
    if (loop->in_uncaught)
        return;
    loop->in_uncaught = true;
    if (loop->options.host.uncaught)
        loop->options.host.uncaught(loop->options.host.context);
    loop->in_uncaught = false;
    if (!loop->stopped && !loop->options.browser)
        immediates_add_empty(loop);
}

TracePhase loop_phase(const Loop *loop) {
    return loop->phase;
}

TraceTask loop_current_task(const Loop *loop) {
    return loop->current;
}

static void write_event(Loop *loop, TraceEvent *event) {
    clock_report_computing(loop);
    event->time_us = loop->clock.now_us;
    /* Only a text can be long enough to take time. */
    if (event->text_len)
        loop_note_own_work(loop, true);
    if (loop->stalls.dog.metered)
        stalls_write_metered(loop, event);
    else
        trace_write(loop->options.writer, event);
    if (event->text_len)
        loop_note_own_work(loop, false);
}

void loop_emit(Loop *loop, TraceEvent *event) {
    clock_sync(loop);
    write_event(loop, event);
}

void loop_report(Loop *loop, TraceEvent *event) {
    if (loop->options.detail != DETAIL_NONE)
        write_event(loop, event);
}

void loop_enter(Loop *loop, TracePhase phase) {
    clock_sync(loop);
    loop->phase = phase;
    loop_report(loop, &(TraceEvent){.type = TRACE_PHASE, .phase = phase, .turn = loop->turn});
}

static bool is_a_choice(const Loop *loop, uint32_t options) {
    return options > 1 && !loop->clock.real && loop->phase != PHASE_EXIT;
}

uint32_t loop_take(Loop *loop, Choice choice, uint32_t options) {
    return is_a_choice(loop, options) ? schedule_take(&loop->schedule, choice, options) : 0;
}

/* A departure is always told of, as it explains what follows. */
void loop_report_choice(Loop *loop, Choice choice, TraceTask task, uint32_t options,
                        uint32_t taken) {
    if (loop->options.detail == DETAIL_NONE || !is_a_choice(loop, options) ||
        !(taken || loop->options.choices))
        return;
    Buf text = {0};
    if (taken)
        schedule_describe(&text, choice, taken);
    loop_report(loop, &(TraceEvent){
                          .type = TRACE_CHOICE,
                          .name = trace_intern(loop->options.writer, schedule_choice_word(choice)),
                          .task = task,
                          .taken = taken,
                          .options = options,
                          .delay_us = schedule_choice_only_shifts(choice) ? US_PER_MS : 0,
                          .text = text.data,
                          .text_len = text.len,
                      });
    buf_done(&text);
}

uint32_t loop_choose(Loop *loop, Choice choice, TraceTask task, uint32_t options) {
    uint32_t taken = loop_take(loop, choice, options);
    loop_report_choice(loop, choice, task, options, taken);
    return taken;
}

bool loop_pinned(const Loop *loop) {
    return loop->options.schedule != NULL;
}

int loop_check_schedule(const Loop *loop, Buf *error) {
    return schedule_check_taken(&loop->schedule, error);
}
