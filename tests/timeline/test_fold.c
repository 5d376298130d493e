#include "playback/state.h"
#include "words/label.h"

#include "support/random.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
    FILE_NAME = 1,
    FOO,
};

static TimelineStatus try_event(Timeline *timeline, TraceEvent event) {
    Buf error = {0};
    TimelineStatus status = timeline_append(timeline, &event, &error);
    assert_int_equal(error.len > 0, status != TIMELINE_OK);
    buf_done(&error);
    return status;
}

#define TRY(...) try_event(timeline, (TraceEvent){.type = __VA_ARGS__})
#define ADD(...) assert_int_equal(TRY(__VA_ARGS__), TIMELINE_OK)
#define TEXT(literal) .text = (literal), .text_len = sizeof(literal) - 1

static int begin_timeline(void **state) {
    Timeline *timeline = *state = timeline_new();
    ADD(TRACE_STRING, TEXT("app.js"));
    ADD(TRACE_STRING, TEXT("foo"));
    ADD(TRACE_BEGIN, .version = TRACE_VERSION);
    ADD(TRACE_PHASE, .phase = PHASE_MAIN);
    ADD(TRACE_START, .kind = KIND_SCRIPT, .run = 1);
    return 0;
}

static int free_timeline(void **state) {
    timeline_free(*state);
    return 0;
}

static void describe_list(Buf *out, const char *name, const StateList *list) {
    uint32_t count = 0;
    for (const StateEntry *entry = list->first; entry; entry = entry->next, count++)
        buf_printf(out, " %s:%u", name, entry->task);
    assert_int_equal(count, list->count);
}

static char *describe(const State *state) {
    Buf out = {0};
    buf_printf(&out, "%s%s", trace_phase_word(state->phase), state->draining ? " drain" : "");
    for (uint32_t i = 0; i < state->running_count; i++)
        buf_printf(&out, " run:%u", state->running[i].task);
    for (uint32_t i = 0; i < state->frame_count; i++)
        buf_printf(&out, " line:%u", state->frames[i].site.line);
    describe_list(&out, "wait", &state->waiting);
    for (TraceQueue queue = 1; queue < QUEUE_COUNT; queue++)
        describe_list(&out, trace_queue_word(queue), &state->queues[queue]);
    buf_printf(&out, " out:%u", state->console_count);
    return buf_take(&out);
}

static void expect_state(const Timeline *timeline, const char *expected) {
    Cursor *cursor = cursor_new(timeline);
    char *got = describe(cursor_seek(cursor, timeline_count(timeline)));
    assert_string_equal(got, expected);
    free(got);
    cursor_free(cursor);
}

static void a_timer_moves_from_the_host_to_its_queue_to_the_stack(void **state) {
    Timeline *timeline = *state;
    ADD(TRACE_CALL, .site = {FILE_NAME, 1, 1});
    ADD(TRACE_LINE, .site = {FILE_NAME, 2, 1});
    ADD(TRACE_WAIT, .task = 1, .kind = KIND_INTERVAL, .name = FOO, .due_us = 1000);
    ADD(TRACE_WAIT, .task = 2, .kind = KIND_TIMEOUT, .due_us = 5000);
    ADD(TRACE_WAIT, .task = 1, .due_us = 1000, .ref = true);
    ADD(TRACE_ENQUEUE, .task = 3, .kind = KIND_PROMISE, .queue = QUEUE_MICROTASK);
    expect_state(timeline, "main run:0 line:2 wait:1 wait:2 microtask:3 out:0");
    ADD(TRACE_END, .task = 0);
    ADD(TRACE_ENQUEUE, .task = 1, .queue = QUEUE_TIMERS);
    ADD(TRACE_DRAIN);
    ADD(TRACE_START, .task = 3);
    ADD(TRACE_OUTPUT, TEXT("boo\n"));
    ADD(TRACE_ERROR, .caught = true);
    ADD(TRACE_CANCEL, .task = 2);
    expect_state(timeline, "main drain run:3 timers:1 out:1");
    ADD(TRACE_END, .task = 3);
    ADD(TRACE_PHASE, .phase = PHASE_TIMERS, .turn = 1);
    ADD(TRACE_START, .task = 1, .run = 1);
    ADD(TRACE_WAIT, .task = 1, .due_us = 2000);
    expect_state(timeline, "timers run:1 wait:1 out:1");

    const TimelineRun *run = timeline_run(timeline, timeline_task(timeline, 1)->first_run);
    assert_int_equal(run->queue, QUEUE_TIMERS);
    assert_int_equal(timeline_event(timeline, run->waited_at).due_us, 1000);
    assert_int_equal(timeline_run_around(timeline, run->started_at), 2);
    assert_int_equal(timeline_run_around(timeline, run->enqueued_at), TIMELINE_NEVER);
}

static void the_close_queue_is_in_the_order_that_it_runs(void **state) {
    Timeline *timeline = *state;
    ADD(TRACE_ENQUEUE, .task = 1, .kind = KIND_CLOSE, .queue = QUEUE_CLOSE);
    ADD(TRACE_ENQUEUE, .task = 2, .kind = KIND_CLOSE, .queue = QUEUE_CLOSE);
    expect_state(timeline, "main run:0 close:2 close:1 out:0");
    ADD(TRACE_END, .task = 0);
    ADD(TRACE_PHASE, .phase = PHASE_CLOSE);
    ADD(TRACE_START, .task = 2);
    ADD(TRACE_ENQUEUE, .task = 3, .kind = KIND_CLOSE, .queue = QUEUE_CLOSE);
    ADD(TRACE_ENQUEUE, .task = 4, .kind = KIND_CLOSE, .queue = QUEUE_CLOSE);
    ADD(TRACE_END, .task = 2);
    expect_state(timeline, "close close:1 close:4 close:3 out:0");
    /* A write that closing cancels is reported there and then. */
    ADD(TRACE_ENQUEUE, .task = 5, .kind = KIND_NET, .queue = QUEUE_CLOSE);
    expect_state(timeline, "close close:5 close:1 close:4 close:3 out:0");
    ADD(TRACE_CANCEL, .task = 5);
    ADD(TRACE_CANCEL, .task = 1);
    ADD(TRACE_PHASE, .phase = PHASE_TIMERS);
    ADD(TRACE_ENQUEUE, .task = 6, .kind = KIND_CLOSE, .queue = QUEUE_CLOSE);
    expect_state(timeline, "timers close:6 close:4 close:3 out:0");
}

static void a_late_name_is_used_only_past_its_horizon(void **state) {
    Timeline *timeline = *state;
    ADD(TRACE_CALL, .site = {FILE_NAME, 7, 1});
    ADD(TRACE_ENQUEUE, .task = 1, .kind = KIND_PROMISE, .queue = QUEUE_MICROTASK);
    uint32_t named_at = timeline_count(timeline);
    ADD(TRACE_NAME, .task = 1, .name = FOO);
    Buf labels = {0};
    label_add_task(&labels, timeline, 1, named_at);
    buf_putc(&labels, ' ');
    label_add_task(&labels, timeline, 1, named_at + 1);
    assert_string_equal(labels.data, "then at app.js:7 foo");
    buf_done(&labels);
}

static void contradictions_are_refused_and_change_nothing(void **state) {
    Timeline *timeline = *state;
    uint32_t count = timeline_count(timeline);
    assert_int_equal(TRY(TRACE_START, .task = 1), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_WAIT, .task = 2, .kind = KIND_FS), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_WAIT, .task = 1, .kind = KIND_FS, .parent = 1), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_ENQUEUE, .task = 0), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_RETURN), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_CALL, .name = FOO + 1), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_BEGIN), TIMELINE_INVALID);
    assert_int_equal(TRY(TRACE_PROMISE, .promise = 1, .subscription = 1), TIMELINE_INVALID);
    assert_int_equal(timeline_count(timeline), count);
    ADD(TRACE_END);
    assert_int_equal(TRY(TRACE_END), TIMELINE_INVALID);
    ADD(TRACE_FINISH);
    assert_int_equal(TRY(TRACE_DRAIN), TIMELINE_INVALID);
}

static void source_lines_end_as_in_javascript(void **state) {
    Timeline *timeline = *state;
    ADD(TRACE_SOURCE, .site.file = FILE_NAME, TEXT("\uFEFFa\r\nb\rc\u2028\n日"));
    const char *const lines[] = {"a", "b", "c", "", "日", ""};
    assert_int_equal(timeline_source_line_count(timeline, FILE_NAME), 5);
    for (uint32_t i = 0; i < 6; i++) {
        TimelineText line = timeline_source_line(timeline, FILE_NAME, i + 1);
        assert_int_equal(line.len, strlen(lines[i]));
        assert_memory_equal(line.text, lines[i], line.len);
    }
    assert_null(timeline_source(timeline, FOO).text);
}

/* Offers events at random, and lets the timeline refuse those that make no sense. */
static void add_random_events(Timeline *timeline, uint32_t count, uint64_t *seed) {
    while (timeline_count(timeline) < count) {
        uint32_t task_count = timeline_task_count(timeline);
        bool fresh = random_below(seed, 12) == 0;
        uint32_t run = timeline_run_around(timeline, timeline_count(timeline));
        TraceType type = TRACE_PHASE + random_below(seed, TRACE_SKIP - TRACE_PHASE + 1);
        TraceTask task = fresh ? task_count : random_below(seed, task_count);
        if (type == TRACE_END && run != TIMELINE_NEVER)
            task = timeline_run(timeline, run)->task;
        TRY(type, .task = task, .kind = fresh ? KIND_OTHER : KIND_NONE,
            .queue = random_below(seed, QUEUE_COUNT), .phase = random_below(seed, PHASE_COUNT),
            .due_us = random_below(seed, 3), .site.line = random_below(seed, 99));
    }
}

static void any_route_to_a_position_gives_the_same_state(void **state) {
    Timeline *timeline = *state;
    enum {
        COUNT = 12000
    };
    uint64_t seed = 3;
    add_random_events(timeline, COUNT, &seed);
    Cursor *walker = cursor_new(timeline);
    char **seen = calloc(COUNT + 1, sizeof *seen);
    for (uint32_t position = 0; position <= COUNT; position++)
        seen[position] = describe(cursor_seek(walker, position));
    cursor_free(walker);

    Cursor *jumper = cursor_new(timeline);
    uint32_t position = 0;
    for (int i = 0; i < 1500; i++) {
        position = i % 3 && position ? position - 1 : random_below(&seed, COUNT + 1);
        char *got = describe(cursor_seek(jumper, position));
        assert_string_equal(got, seen[position]);
        free(got);
    }
    cursor_free(jumper);
    for (position = 0; position <= COUNT; position++)
        free(seen[position]);
    free(seen);
}

int main(void) {
#define ON_TIMELINE(test) cmocka_unit_test_setup_teardown(test, begin_timeline, free_timeline)
    const struct CMUnitTest tests[] = {
        ON_TIMELINE(a_timer_moves_from_the_host_to_its_queue_to_the_stack),
        ON_TIMELINE(the_close_queue_is_in_the_order_that_it_runs),
        ON_TIMELINE(a_late_name_is_used_only_past_its_horizon),
        ON_TIMELINE(contradictions_are_refused_and_change_nothing),
        ON_TIMELINE(source_lines_end_as_in_javascript),
        ON_TIMELINE(any_route_to_a_position_gives_the_same_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
