/* The browser's loop. */
#include "stage.h"

static const Stage PAGE = {.options.browser = true, .absorbs = true};

static void post(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_EVENT, name);
    loop_post_task(stage->loop, &origin, stage_callback(stage, name, body));
}

static TraceTask request_frame(Stage *stage, const char *name, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_FRAME, name);
    return loop_request_frame(stage->loop, &origin, stage_callback(stage, name, body));
}

static void odd_delays(Stage *stage) {
    set_timeout(stage, "wraps-to-two", 0x1p32 + 2, NULL);
    set_timeout(stage, "one", 1, NULL);
    set_timeout(stage, "zero", 0.9, NULL);
    set_timeout(stage, "wraps-below-zero", 0x1p31, NULL);
}

static void test_delays_wrap_and_zero_is_zero(void **state) {
    (void)state;
    stage_expect(PAGE, odd_delays, "zero wraps-below-zero one wraps-to-two");
}

static void nests(Stage *stage) {
    if (++stage->count <= 7)
        set_timeout(stage,
                    stage->count == 7   ? "seventh"
                    : stage->count == 6 ? "sixth"
                                        : NULL,
                    0, nests);
}

static void test_the_seventh_nested_timer_is_clamped(void **state) {
    (void)state;
    Stage stage = PAGE;
    stage_run(&stage, nests);
    assert_in_range(stage_started_us(&stage, "sixth", 1), 0, 999);
    assert_in_range(stage_started_us(&stage, "seventh", 1), 4000, 4999);
    stage_done(&stage);
}

static void beats(Stage *stage) {
    block(stage, stage->count == 0 ? 25 : 1);
    if (++stage->count == 3)
        loop_cancel(stage->loop, stage->ids[0]);
}

static void slow_interval(Stage *stage) {
    stage->ids[0] = set_interval(stage, "beat", 10, beats);
}

static void test_an_interval_keeps_its_beat(void **state) {
    (void)state;
    Stage stage = PAGE;
    stage_run(&stage, slow_interval);
    assert_int_equal(stage_started_us(&stage, "beat", 2) / 1000, 35);
    assert_int_equal(stage_started_us(&stage, "beat", 3), 40000);
    stage_done(&stage);
}

static void checkpoints(Stage *stage) {
    loop_checkpoint(stage->loop);
    buf_puts(&stage->ran, " after");
}

static void two_listeners(Stage *stage) {
    queue_microtask(stage, "a", checkpoints);
    queue_microtask(stage, "b", NULL);
    checkpoints(stage);
    queue_microtask(stage, "c", NULL);
    throw_error(stage);
}

static void click(Stage *stage) {
    post(stage, "click", two_listeners);
    post(stage, "next", NULL);
}

static void test_a_checkpoint_runs_inside_a_task_but_not_a_microtask(void **state) {
    (void)state;
    stage_expect(PAGE, click, "click a after b after caught c next");
}

static void in_frame(Stage *stage) {
    request_frame(stage, "next-frame", NULL);
    set_timeout(stage, "timer", 0, NULL);
    queue_microtask(stage, "job", NULL);
    loop_cancel(stage->loop, stage->ids[0]);
}

static void frames(Stage *stage) {
    request_frame(stage, "a", in_frame);
    stage->ids[0] = request_frame(stage, "cancelled", NULL);
    request_frame(stage, "b", NULL);
    set_timeout(stage, "soon", 5, NULL);
}

static void test_frame_callbacks_run_as_a_batch(void **state) {
    (void)state;
    Stage stage = PAGE;
    stage_run(&stage, frames);
    assert_string_equal(buf_text(&stage.ran), "soon a job b timer next-frame");
    assert_int_equal(stage_started_us(&stage, "next-frame", 1), 2 * 16667);
    stage_assert_traced(&stage, ONLY(PHASE) | ONLY(START), "phase:render start:a");
    stage_done(&stage);

    stage = PAGE;
    stage.options.schedule = "frame1:1";
    stage_expect(stage, frames, "a job b timer soon next-frame");
}

static void zero_after_blocking(Stage *stage) {
    set_timeout(stage, "one", 1, NULL);
    block(stage, 5);
    set_timeout(stage, "zero", 0, NULL);
}

static void frame_after_blocking(Stage *stage) {
    set_timeout(stage, "timer", 0, NULL);
    request_frame(stage, "frame", NULL);
    block(stage, 40);
}

static void beats_twice(Stage *stage) {
    if (++stage->count == 2)
        loop_cancel(stage->loop, stage->ids[0]);
    else
        set_timeout(stage, "inner", 0, NULL);
}

static void zero_interval(Stage *stage) {
    stage->ids[0] = set_interval(stage, "beat", 0, beats_twice);
    set_timeout(stage, "zero", 0, NULL);
}

/* The standard allows other orders. These are the ones that Chromium gave. */
static void test_chromiums_choices(void **state) {
    (void)state;
    stage_expect(PAGE, zero_after_blocking, "zero one");
    stage_expect(PAGE, frame_after_blocking, "frame timer");
    stage_expect(PAGE, zero_interval, "beat zero beat inner");
}

static void request_idle(Stage *stage, const char *name, double timeout_ms, Body *body) {
    LoopOrigin origin = stage_origin(stage, KIND_OTHER, name);
    loop_request_idle(stage->loop, &origin, stage_callback(stage, name, body), timeout_ms);
}

static void when_idle(Stage *stage) {
    assert_in_range(loop_idle_left_us(stage->loop), 49000, 50000);
    request_idle(stage, "next-period", 0, NULL);
    set_timeout(stage, "zero", 0, NULL);
    set_timeout(stage, "ten", 10, NULL);
}

static void timed_out(Stage *stage) {
    assert_int_equal(loop_idle_left_us(stage->loop), -1);
}

static void idle_requests(Stage *stage) {
    request_idle(stage, "a", 0, when_idle);
    request_idle(stage, "timed-out", 5, timed_out);
    request_idle(stage, "b", 1000, NULL);
    request_frame(stage, "frame", NULL);
}

static void test_idle_callbacks_wait_for_all_else(void **state) {
    (void)state;
    stage_expect(PAGE, idle_requests, "timed-out frame a zero b ten next-period");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_delays_wrap_and_zero_is_zero),
        cmocka_unit_test(test_the_seventh_nested_timer_is_clamped),
        cmocka_unit_test(test_an_interval_keeps_its_beat),
        cmocka_unit_test(test_a_checkpoint_runs_inside_a_task_but_not_a_microtask),
        cmocka_unit_test(test_frame_callbacks_run_as_a_batch),
        cmocka_unit_test(test_chromiums_choices),
        cmocka_unit_test(test_idle_callbacks_wait_for_all_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
