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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_delays_wrap_and_zero_is_zero),
        cmocka_unit_test(test_the_seventh_nested_timer_is_clamped),
        cmocka_unit_test(test_an_interval_keeps_its_beat),
        cmocka_unit_test(test_a_checkpoint_runs_inside_a_task_but_not_a_microtask),
        cmocka_unit_test(test_frame_callbacks_run_as_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
