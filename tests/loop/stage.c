#include "stage.h"

#include "base/mem.h"
#include "loop/containers.h"
#include "trace/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    Body *body;
} Act;

static LoopOutcome run_act(void *context, void *data) {
    Stage *stage = context;
    const Act *act = data;
    if (act->name)
        buf_printf(&stage->ran, "%s%s", stage->ran.len ? " " : "", act->name);
    if (act->body)
        act->body(stage);
    bool threw = stage->throwing;
    stage->throwing = false;
    return threw ? LOOP_THREW : LOOP_RETURNED;
}

static void release_act(void *context, void *data) {
    ((Stage *)context)->unreleased--;
    free(data);
}

LoopCallback stage_callback(Stage *stage, const char *name, Body *body) {
    Act *act = mem_alloc(1, sizeof *act);
    *act = (Act){name, body};
    stage->unreleased++;
    return (LoopCallback){run_act, release_act, act};
}

LoopOrigin stage_origin(Stage *stage, TraceKind kind, const char *name) {
    return (LoopOrigin){.kind = kind, .name = name ? trace_intern(stage->options.writer, name) : 0};
}

TraceTask set_timeout(Stage *stage, const char *name, double delay_ms, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_TIMEOUT, name);
    return loop_set_timer(stage->loop, &origin, stage_callback(stage, name, body), delay_ms);
}

TraceTask set_interval(Stage *stage, const char *name, double delay_ms, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_INTERVAL, name);
    return loop_set_timer(stage->loop, &origin, stage_callback(stage, name, body), delay_ms);
}

TraceTask set_immediate(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_IMMEDIATE, name);
    return loop_set_immediate(stage->loop, &origin, stage_callback(stage, name, body));
}

void queue_tick(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_TICK, name);
    loop_queue_tick(stage->loop, &origin, stage_callback(stage, name, body));
}

void queue_microtask(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_MICROTASK, name);
    loop_queue_microtask(stage->loop, &origin, stage_callback(stage, name, body));
}

void run_hook(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_HOOK, name);
    loop_run_hook(stage->loop, &origin, stage_callback(stage, name, body));
}

void block(Stage *stage, int duration_ms) {
    int64_t until_us = loop_read_clock_us(stage->loop) + (int64_t)duration_ms * 1000;
    while (loop_read_clock_us(stage->loop) < until_us) {
    }
}

void throw_error(Stage *stage) {
    stage->throwing = true;
}

static void on_uncaught(void *context) {
    Stage *stage = context;
    if (stage->absorbs)
        run_hook(stage, "caught", NULL);
    else
        loop_stop(stage->loop);
}

static bool on_rejections(void *context) {
    Stage *stage = context;
    Body *body = stage->rejection;
    stage->rejection = NULL;
    if (body)
        run_hook(stage, "rejection", body);
    return body != NULL;
}

static void on_before_exit(void *context) {
    Stage *stage = context;
    if (stage->before_exit)
        run_hook(stage, "beforeExit", stage->before_exit);
}

static void keep_bytes(void *context, const void *bytes, size_t len) {
    buf_add(context, bytes, len);
}

static void read_events(Stage *stage) {
    TraceReader reader = {0};
    trace_reader_feed(&reader, buf_text(&stage->stream), stage->stream.len);
    /* No record is shorter than a byte. */
    stage->strings = (char **)mem_alloc(stage->stream.len + 1, sizeof(char *));
    stage->names = (const char **)mem_alloc(stage->stream.len + 1, sizeof(char *));
    stage->strings[stage->string_count++] = mem_strdup("");
    size_t capacity = 0;
    TraceTask next_task = 0;
    for (TraceEvent event; trace_reader_next(&reader, &event) > 0;) {
        if (event.type == TRACE_STRING) {
            stage->strings[stage->string_count++] = mem_dup(event.text, event.text_len);
            continue;
        }
        if (event.kind) {
            assert_int_equal(event.task, next_task++);
            stage->names[event.task] = stage->strings[event.name];
        }
        event.text = NULL;
        stage->events = mem_reserve(stage->events, &capacity, stage->event_count + 1, sizeof event);
        stage->events[stage->event_count++] = event;
    }
    trace_reader_done(&reader);
}

static void assert_queues_are_true(const Stage *stage) {
    Chain queues[QUEUE_COUNT] = {0};
    Link *links = mem_alloc(stage->event_count + 1, sizeof *links);
    for (size_t i = 0; i < stage->event_count; i++) {
        const TraceEvent *event = &stage->events[i];
        Link *link = &links[event->task];
        if (event->type == TRACE_START && !event->kind)
            assert_true(link->chain && link->chain->first == link);
        if (event->type == TRACE_ENQUEUE)
            chain_append(&queues[event->queue], link);
        if (event->type == TRACE_START || event->type == TRACE_WAIT || event->type == TRACE_CANCEL)
            chain_remove(link);
    }
    free(links);
}

void stage_run(Stage *stage, Body *script) {
    stage->options.writer = trace_writer_new(keep_bytes, &stage->stream);
    stage->options.detail = stage->untraced ? DETAIL_NONE : DETAIL_TASKS;
    stage->options.host = (LoopHost){.context = stage,
                                     .uncaught = on_uncaught,
                                     .rejections = on_rejections,
                                     .before_exit = on_before_exit};
    Buf error = {0};
    stage->loop = loop_new(&stage->options, &error);
    assert_non_null(stage->loop);
    LoopOrigin origin = stage_origin(stage, KIND_SCRIPT, "main");
    loop_run(stage->loop, &origin, stage_callback(stage, NULL, script));
    loop_check_schedule(stage->loop, &stage->misfit);
    loop_free(stage->loop);
    trace_writer_free(stage->options.writer);

    assert_int_equal(stage->unreleased, 0);
    read_events(stage);
    assert_queues_are_true(stage);
}

void stage_done(Stage *stage) {
    for (size_t i = 0; i < stage->string_count; i++)
        free(stage->strings[i]);
    free((void *)stage->strings);
    free((void *)stage->names);
    free(stage->events);
    buf_done(&stage->ran);
    buf_done(&stage->misfit);
    buf_done(&stage->stream);
}

void stage_expect(Stage stage, Body *script, const char *ran) {
    stage_run(&stage, script);
    assert_string_equal(buf_text(&stage.ran), ran);
    assert_string_equal(buf_text(&stage.misfit), "");
    stage_done(&stage);
}

void stage_assert_traced(const Stage *stage, unsigned mask, const char *part) {
    Buf text = {0};
    for (size_t i = 0; i < stage->event_count; i++) {
        const TraceEvent *event = &stage->events[i];
        if (mask & (1U << event->type))
            buf_printf(&text, "%s:%s%s%s ", trace_type_word(event->type),
                       trace_type_has_task(event->type) ? stage->names[event->task] : "",
                       trace_phase_word(event->phase), trace_reason_word(event->reason));
    }
    if (!strstr(buf_text(&text), part))
        fail_msg("\n%s\nis not in\n%s", part, buf_text(&text));
    buf_done(&text);
}

int64_t stage_started_us(const Stage *stage, const char *name, uint32_t run) {
    for (size_t i = 0; i < stage->event_count; i++) {
        const TraceEvent *event = &stage->events[i];
        if (event->type == TRACE_START && event->run == run &&
            strcmp(stage->names[event->task], name) == 0)
            return event->time_us;
    }
    fail_msg("%s never started", name);
    return -1;
}
