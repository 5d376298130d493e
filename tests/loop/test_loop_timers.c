/* Node's timers: delays, lists, intervals, refresh, ref and clear. */
#include "stage.h"

#include <math.h>

static void odd_delays(Stage *stage) {
    set_timeout(stage, "two", 2, NULL);
    set_timeout(stage, "fraction", 1.9, NULL);
    set_timeout(stage, "zero", 0, NULL);
    set_timeout(stage, "nan", NAN, NULL);
    set_timeout(stage, "huge", 0x1p31, NULL);
    set_timeout(stage, "negative", -5, NULL);
}

static void test_delays_out_of_range_become_one(void **state) {
    (void)state;
    stage_expect((Stage){0}, odd_delays, "fraction zero nan huge negative two");
}

static void late_lists(Stage *stage) {
    set_timeout(stage, "a", 10, NULL);
    set_timeout(stage, "b", 15, NULL);
    block(stage, 12);
    set_timeout(stage, "c", 10, NULL);
    block(stage, 30);
}

static void test_a_late_loop_runs_one_list_at_a_time(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, late_lists);
    assert_string_equal(buf_text(&stage.ran), "a c b");
    stage_assert_traced(&stage, ONLY(ENQUEUE) | ONLY(END),
                        "enqueue:a enqueue:b enqueue:c enqueue:b end:main");
    stage_done(&stage);
}

static void late_long_lists(Stage *stage) {
    set_timeout(stage, "a", 10, NULL);
    for (int i = 0; i < 1000; i++)
        set_timeout(stage, NULL, 15, NULL);
    set_timeout(stage, "b", 15, NULL);
    for (int i = 0; i < 100; i++) {
        set_timeout(stage, NULL, 10, NULL);
        block(stage, 1);
    }
}

static void test_a_long_queue_is_put_in_order_only_once(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, late_long_lists);
    assert_string_equal(buf_text(&stage.ran), "a b");
    assert_in_range(stage.event_count, 1, 1102 * 7);
    stage_done(&stage);
}

static void timer_and_microtask(Stage *stage) {
    set_timeout(stage, "foo", 0, NULL);
    queue_microtask(stage, "boo", NULL);
}

static void test_a_due_timer_is_queued_while_microtasks_run(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, timer_and_microtask);
    stage_assert_traced(&stage, ~0U, "end:main clock:startup enqueue:foo drain: start:boo");
    stage_done(&stage);
}

static void adds_microtask(Stage *stage) {
    queue_microtask(stage, "job", NULL);
}

static void timers_with_microtasks(Stage *stage) {
    set_timeout(stage, "a", 1, adds_microtask);
    set_timeout(stage, "b", 1, adds_microtask);
    set_timeout(stage, "c", 2, adds_microtask);
    block(stage, 3);
}

static void test_a_drain_follows_each_timer(void **state) {
    (void)state;
    stage_expect((Stage){0}, timers_with_microtasks, "a job b job c job");
}

static void blocks_with_immediate(Stage *stage) {
    set_immediate(stage, "immediate", NULL);
    block(stage, 10);
}

static void timer_due_during_pass(Stage *stage) {
    set_timeout(stage, "first", 5, blocks_with_immediate);
    set_timeout(stage, "second", 8, NULL);
}

static void test_a_pass_reads_the_time_once(void **state) {
    (void)state;
    stage_expect((Stage){0}, timer_due_during_pass, "first immediate second");
}

static void sets_from_tick(Stage *stage) {
    set_timeout(stage, "from-tick", 10, NULL);
}

static void beats(Stage *stage) {
    if (++stage->count == 2) {
        loop_cancel(stage->loop, stage->ids[0]);
        return;
    }
    set_timeout(stage, "from-callback", 10, NULL);
    queue_tick(stage, NULL, sets_from_tick);
}

static void interval(Stage *stage) {
    stage->ids[0] = set_interval(stage, "beat", 10, beats);
}

static void test_an_interval_rejoins_between_callback_and_drain(void **state) {
    (void)state;
    stage_expect((Stage){0}, interval, "beat from-callback beat from-tick");
}

static void clears(Stage *stage) {
    loop_cancel(stage->loop, stage->ids[0]);
    loop_cancel(stage->loop, stage->ids[0]);
    loop_set_ref(stage->loop, stage->ids[0], true);
    assert_false(loop_refresh_timer(stage->loop, stage->ids[0]));
}

static void clears_in_tick(Stage *stage) {
    queue_tick(stage, "tick", clears);
}

static void picked_then_cleared(Stage *stage) {
    set_timeout(stage, "a", 5, clears_in_tick);
    stage->ids[0] = set_timeout(stage, "cleared", 5, NULL);
    set_timeout(stage, "c", 5, NULL);
}

static void test_a_drain_can_clear_the_next_timer(void **state) {
    (void)state;
    stage_expect((Stage){0}, picked_then_cleared, "a tick c");
}

static void refreshes(Stage *stage) {
    if (stage->count++ < 2)
        assert_true(loop_refresh_timer(stage->loop, stage->ids[0]));
}

static void refreshed(Stage *stage) {
    stage->ids[0] = set_timeout(stage, "refreshed", 20, refreshes);
    set_timeout(stage, "early", 15, refreshes);
}

static void test_refresh_postpones_and_repeats(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, refreshed);
    assert_int_equal(stage_started_us(&stage, "refreshed", 1), 35000);
    assert_int_equal(stage_started_us(&stage, "refreshed", 2), 55000);
    stage_done(&stage);
}

static void only_unrefd(Stage *stage) {
    loop_set_ref(stage->loop, set_timeout(stage, "overdue", 1, NULL), false);
    loop_set_ref(stage->loop, set_immediate(stage, "immediate", NULL), false);
    block(stage, 5);
}

static void unrefd_beside_refd(Stage *stage) {
    loop_set_ref(stage->loop, set_timeout(stage, "early", 5, NULL), false);
    loop_set_ref(stage->loop, set_timeout(stage, "late", 50, NULL), false);
    set_timeout(stage, "ref", 10, NULL);
}

static void blocks(Stage *stage) {
    block(stage, 10);
}

static void unrefd_due_at_the_end(Stage *stage) {
    loop_set_ref(stage->loop, set_timeout(stage, "unref", 5, NULL), false);
    set_immediate(stage, "immediate", blocks);
}

static void test_unrefd_work_runs_only_if_a_turn_happens_anyway(void **state) {
    (void)state;
    stage_expect((Stage){0}, only_unrefd, "");
    stage_expect((Stage){0}, unrefd_beside_refd, "early ref");
    stage_expect((Stage){0}, unrefd_due_at_the_end, "immediate unref");
}

enum {
    MANY = 100000
};

static void counts(Stage *stage) {
    stage->count++;
}

static void many(Stage *stage) {
    for (int i = 0; i < MANY; i++) {
        TraceTask timer = set_timeout(stage, NULL, 1 + i * 7 % 5000, counts);
        if (i % 2)
            loop_cancel(stage->loop, timer);
        else
            queue_microtask(stage, NULL, counts);
    }
}

static void test_a_hundred_thousand_at_once(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, many);
    assert_int_equal(stage.count, MANY);
    stage_done(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_delays_out_of_range_become_one),
        cmocka_unit_test(test_a_late_loop_runs_one_list_at_a_time),
        cmocka_unit_test(test_a_long_queue_is_put_in_order_only_once),
        cmocka_unit_test(test_a_due_timer_is_queued_while_microtasks_run),
        cmocka_unit_test(test_a_drain_follows_each_timer),
        cmocka_unit_test(test_a_pass_reads_the_time_once),
        cmocka_unit_test(test_an_interval_rejoins_between_callback_and_drain),
        cmocka_unit_test(test_a_drain_can_clear_the_next_timer),
        cmocka_unit_test(test_refresh_postpones_and_repeats),
        cmocka_unit_test(test_unrefd_work_runs_only_if_a_turn_happens_anyway),
        cmocka_unit_test(test_a_hundred_thousand_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
