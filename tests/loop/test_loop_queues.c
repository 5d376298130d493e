/* Phases, the drain, immediates, errors and the end of a program. */
#include "stage.h"

static void one_timer(Stage *stage) {
    set_timeout(stage, "timer", 6500, NULL);
}

static void test_phases_come_in_ring_order(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, one_timer);
    stage_assert_traced(&stage, ~0U,
                        "phase:main start:main wait:timer end:main clock:startup drain: "
                        "phase:timers phase:pending phase:idle phase:poll clock:sleep "
                        "enqueue:timer phase:check phase:close "
                        "phase:timers start:timer end:timer drain: ");
    assert_int_equal(stage_started_us(&stage, "timer", 1), 6500000);
    stage_done(&stage);
}

static void test_nothing_is_traced_at_no_detail(void **state) {
    (void)state;
    Stage stage = {.untraced = true};
    stage_run(&stage, one_timer);
    assert_string_equal(buf_text(&stage.ran), "timer");
    assert_int_equal(stage.event_count, 0);
    stage_done(&stage);
}

static void adds_both(Stage *stage) {
    queue_microtask(stage, "job", NULL);
    queue_tick(stage, "tick", NULL);
}

static void nested(Stage *stage) {
    queue_microtask(stage, "m", adds_both);
    queue_tick(stage, "t", adds_both);
}

static void test_each_queue_is_emptied_before_the_other(void **state) {
    (void)state;
    stage_expect((Stage){0}, nested, "t tick m job job tick");
}

static void module_body(Stage *stage) {
    loop_microtasks_first(stage->loop);
    adds_both(stage);
    set_immediate(stage, "immediate", adds_both);
}

static void test_a_module_puts_microtasks_first_once(void **state) {
    (void)state;
    stage_expect((Stage){0}, module_body, "job tick immediate tick job");
}

static void test_rejections_wait_for_both_queues(void **state) {
    (void)state;
    stage_expect((Stage){.rejection = adds_both}, nested,
                 "t tick m job job tick rejection tick job");
}

static void adds_immediate_and_timer(Stage *stage) {
    set_immediate(stage, "next-turn", NULL);
    set_timeout(stage, "timer", 1, NULL);
    loop_cancel(stage->loop, stage->ids[0]);
    block(stage, 2);
}

static void immediates(Stage *stage) {
    set_immediate(stage, "a", adds_immediate_and_timer);
    stage->ids[0] = set_immediate(stage, "cleared", NULL);
    set_immediate(stage, "b", NULL);
}

static void test_a_new_immediate_waits_a_turn(void **state) {
    (void)state;
    stage_expect((Stage){0}, immediates, "a b timer next-turn");
}

static void ticks_and_throws(Stage *stage) {
    queue_tick(stage, "tick", NULL);
    throw_error(stage);
}

static void throwing_timer(Stage *stage) {
    set_timeout(stage, "a", 5, ticks_and_throws);
    set_timeout(stage, "b", 5, NULL);
}

static void throwing_immediate(Stage *stage) {
    set_immediate(stage, "a", ticks_and_throws);
    set_immediate(stage, "b", NULL);
}

static void throwing_tick(Stage *stage) {
    set_timeout(stage, "timer", 0, NULL);
    queue_tick(stage, "a", throw_error);
    queue_tick(stage, "b", NULL);
}

static void throwing_microtask(Stage *stage) {
    set_timeout(stage, "timer", 0, NULL);
    queue_microtask(stage, "a", throw_error);
    queue_microtask(stage, "b", NULL);
}

static void test_what_follows_an_absorbed_throw(void **state) {
    (void)state;
    stage_expect((Stage){.absorbs = true}, throwing_timer, "a caught b tick");
    stage_expect((Stage){.absorbs = true}, throwing_immediate, "a caught b tick");
    stage_expect((Stage){.absorbs = true}, throwing_tick, "a caught timer b");
    stage_expect((Stage){.absorbs = true}, throwing_microtask, "a caught b timer");
    stage_expect((Stage){.absorbs = true}, ticks_and_throws, "caught tick");
}

static void test_nothing_follows_a_fatal_throw(void **state) {
    (void)state;
    stage_expect((Stage){.before_exit = adds_both}, throwing_timer, "a");
    stage_expect((Stage){0}, throwing_immediate, "a");
    stage_expect((Stage){0}, throwing_tick, "a");
    stage_expect((Stage){0}, throwing_microtask, "a");
}

static void exits(Stage *stage) {
    loop_enter_exit(stage->loop);
    run_hook(stage, "exit", adds_both);
    loop_stop(stage->loop);
    loop_checkpoint(stage->loop);
}

static void exit_in_interval(Stage *stage) {
    set_interval(stage, "a", 5, exits);
    set_timeout(stage, "b", 5, NULL);
}

static void test_exit_stops_at_once(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, exit_in_interval);
    assert_string_equal(buf_text(&stage.ran), "a exit");
    stage_assert_traced(&stage, ~0U, "start:a phase:exit start:exit");
    assert_int_equal(stage.events[stage.event_count - 1].type, TRACE_END);
    stage_done(&stage);
}

static void revives_once(Stage *stage) {
    queue_tick(stage, "tick", NULL);
    if (stage->count++ == 0)
        set_immediate(stage, "immediate", NULL);
}

static void test_only_new_work_earns_another_before_exit(void **state) {
    (void)state;
    stage_expect((Stage){.before_exit = revives_once}, NULL,
                 "beforeExit tick immediate beforeExit tick");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_phases_come_in_ring_order),
        cmocka_unit_test(test_nothing_is_traced_at_no_detail),
        cmocka_unit_test(test_each_queue_is_emptied_before_the_other),
        cmocka_unit_test(test_a_module_puts_microtasks_first_once),
        cmocka_unit_test(test_rejections_wait_for_both_queues),
        cmocka_unit_test(test_a_new_immediate_waits_a_turn),
        cmocka_unit_test(test_what_follows_an_absorbed_throw),
        cmocka_unit_test(test_nothing_follows_a_fatal_throw),
        cmocka_unit_test(test_exit_stops_at_once),
        cmocka_unit_test(test_only_new_work_earns_another_before_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
