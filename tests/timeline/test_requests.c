/* Where a request's time went, and which outgoing requests wait, on timelines with known times. */
#include "outline/split.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    MS = 1000
};

static Timeline *timeline;

static TimelineStatus try_add(int64_t ms, TraceEvent event) {
    Buf error = {0};
    event.time_us = ms * MS;
    TimelineStatus status = timeline_append(timeline, &event, &error);
    buf_done(&error);
    return status;
}

#define TRY(ms, ...) try_add(ms, (TraceEvent){__VA_ARGS__})
#define AT(ms, ...) assert_int_equal(TRY(ms, __VA_ARGS__), TIMELINE_OK)

static void poll_at(int64_t ms) {
    AT(ms, .type = TRACE_PHASE, .phase = PHASE_POLL);
}

/* A timer if it is due at some time, and otherwise I/O. */
static TraceTask ask(int64_t ms, TracePart part, int64_t due_ms) {
    TraceTask task = timeline_task_count(timeline);
    AT(ms, .type = TRACE_WAIT, .task = task, .kind = due_ms ? KIND_TIMEOUT : KIND_FS, .part = part,
       .due_us = due_ms * MS);
    return task;
}

static void start(int64_t ms, TraceTask task) {
    const TimelineTask *record = timeline_task(timeline, task);
    AT(ms, .type = TRACE_ENQUEUE, .task = task,
       .queue = record->kind == KIND_TIMEOUT ? QUEUE_TIMERS : QUEUE_POLL);
    AT(ms, .type = TRACE_START, .task = task, .run = 1, .part = record->part);
}

static void run(int64_t from_ms, int64_t to_ms, TraceTask task) {
    start(from_ms, task);
    AT(to_ms, .type = TRACE_END, .task = task);
}

static void answer(int64_t ms) {
    AT(ms, .type = TRACE_PART, .stage = STAGE_END, .part = 1, .code = 200);
}

/* A request begins at 10 ms, in task 0. */
static int set_up(void **state) {
    (void)state;
    timeline = timeline_new();
    AT(0, .type = TRACE_BEGIN, .host = HOST_NODE);
    poll_at(5);
    AT(5, .type = TRACE_START, .kind = KIND_SCRIPT, .run = 1);
    AT(10, .type = TRACE_PART, .stage = STAGE_BEGIN, .part = 1, .part_kind = PART_REQUEST);
    AT(10, .type = TRACE_PART, .stage = STAGE_ENTER, .part = 1);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    timeline_free(timeline);
    return 0;
}

static void expect_ms(int64_t now_ms, Split expected) {
    Splitter *splitter = split_start(timeline, now_ms * MS);
    const Split *splits = NULL;
    while (!splits)
        splits = split_advance(splitter, &(size_t){3}, &(uint32_t){0});
    assert_int_equal(splits[1].busy_us, expected.busy_us * MS);
    assert_int_equal(splits[1].io_us, expected.io_us * MS);
    assert_int_equal(splits[1].loop_us, expected.loop_us * MS);
    assert_int_equal(splits[1].unsure_us, expected.unsure_us * MS);
    split_free(splitter);
}

static void a_timer_waits_for_the_loop_once_it_is_due(void **state) {
    (void)state;
    TraceTask own = ask(11, 1, 30);
    TraceTask other = ask(11, 0, 20);
    AT(12, .type = TRACE_END);
    run(20, 100, other);
    start(100, own);
    answer(103);
    AT(150, .type = TRACE_END, .task = own);
    expect_ms(200, (Split){.busy_us = 2 + 3, .io_us = 18, .loop_us = 70});
}

static void waits_that_overlap_count_once(void **state) {
    (void)state;
    TraceTask first = ask(11, 1, 40);
    TraceTask second = ask(11, 1, 20);
    AT(12, .type = TRACE_END);
    run(50, 55, first);
    run(60, 61, second);
    answer(70);
    expect_ms(200, (Split){.busy_us = 2 + 5 + 1, .io_us = 8 + 9, .loop_us = 30 + 5});
}

static void io_is_ready_from_when_poll_woke(void **state) {
    (void)state;
    TraceTask own = ask(11, 1, 0);
    TraceTask other = ask(11, 0, 0);
    AT(12, .type = TRACE_END);
    poll_at(13);
    AT(50, .type = TRACE_CLOCK, .reason = REASON_SLEEP, .delay_us = (int64_t)37 * MS);
    run(50, 80, other);
    run(80, 81, own);
    answer(81);
    expect_ms(200, (Split){.busy_us = 3, .io_us = 38, .loop_us = 30});
}

static void io_behind_a_stall_may_have_come_at_any_time(void **state) {
    (void)state;
    TraceTask own = ask(11, 1, 0);
    TraceTask stall = ask(11, 0, 20);
    AT(12, .type = TRACE_END);
    poll_at(13);
    AT(22, .type = TRACE_CLOCK, .reason = REASON_SLEEP, .delay_us = (int64_t)9 * MS);
    run(22, 522, stall);
    poll_at(522);
    run(522, 523, own);
    answer(523);
    expect_ms(600, (Split){.busy_us = 3, .io_us = 510, .unsure_us = 500});
}

static void an_unanswered_request_counts_to_the_end(void **state) {
    (void)state;
    ask(11, 1, 30);
    TraceTask stall = ask(11, 0, 20);
    AT(12, .type = TRACE_END);
    start(20, stall);
    expect_ms(200, (Split){.busy_us = 2, .io_us = 18, .loop_us = 170});
}

static void outgoing_requests_wait_until_they_end(void **state) {
    (void)state;
    uint32_t before = timeline_count(timeline);
    for (uint32_t sequence = 1; sequence <= 3; sequence++)
        AT(11, .type = TRACE_OUTGOING, .stage = STAGE_BEGIN, .sequence = sequence);
    ask(11, 0, 0);
    AT(12, .type = TRACE_OUTGOING, .stage = STAGE_END, .sequence = 1);
    AT(12, .type = TRACE_OUTGOING, .stage = STAGE_END, .sequence = 3);
    AT(12, .type = TRACE_OUTGOING, .stage = STAGE_BEGIN, .sequence = 4);
    ask(12, 0, 0);
    assert_int_equal(timeline_next_outgoing(timeline, before, 0), 0);
    assert_int_equal(timeline_next_outgoing(timeline, before + 1, 0), 1);
    assert_int_equal(timeline_next_outgoing(timeline, before + 1, 3), 0);
    assert_int_equal(timeline_next_outgoing(timeline, before + 2, 0), 2);
    assert_int_equal(timeline_next_outgoing(timeline, before + 2, 2), 4);

    const TraceEvent refused[] = {{.stage = STAGE_BEGIN, .sequence = 6},
                                  {.stage = STAGE_END, .sequence = 0},
                                  {.stage = STAGE_END, .sequence = 1},
                                  {.stage = STAGE_END, .sequence = 5},
                                  {.stage = STAGE_ENTER, .sequence = 2, .task = 99}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        TraceEvent event = refused[i];
        event.type = TRACE_OUTGOING;
        assert_int_equal(try_add(13, event), TIMELINE_INVALID);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_timer_waits_for_the_loop_once_it_is_due),
        TEST(waits_that_overlap_count_once),
        TEST(io_is_ready_from_when_poll_woke),
        TEST(io_behind_a_stall_may_have_come_at_any_time),
        TEST(an_unanswered_request_counts_to_the_end),
        TEST(outgoing_requests_wait_until_they_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
