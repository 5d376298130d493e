/* The clocks, and the schedules that steer the virtual one. */
#include "stage.h"

#include "base/mem.h"
#include "trace/schedule.h"

#include <string.h>
#include <time.h>

static int64_t cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void compute(int64_t duration_us) {
    for (int64_t until_us = cpu_us() + duration_us; cpu_us() < until_us;) {
    }
}

static void timer_and_immediate(Stage *stage) {
    set_timeout(stage, "timer", stage->count, NULL);
    set_immediate(stage, "immediate", NULL);
}

static void computes(Stage *stage) {
    timer_and_immediate(stage);
    compute(60000);
}

static void computes_for_us(Stage *stage) {
    loop_pause_clock(stage->loop);
    computes(stage);
    loop_resume_clock(stage->loop);
}

static void collects_garbage(Stage *stage) {
    timer_and_immediate(stage);
    loop_note_own_work(stage->loop, true);
    loop_note_own_work(stage->loop, true);
    loop_note_own_work(stage->loop, false);
    compute(60000);
    loop_note_own_work(stage->loop, false);
}

static void computes_between_collections(Stage *stage) {
    timer_and_immediate(stage);
    for (int slice = 0; slice < 30; slice++) {
        compute(2000);
        loop_note_own_work(stage->loop, true);
        loop_note_own_work(stage->loop, false);
    }
}

static void is_held_up(Stage *stage) {
    timer_and_immediate(stage);
    uv_sleep(60);
}

static void is_traced(Stage *stage) {
    timer_and_immediate(stage);
    for (int64_t until_us = cpu_us() + 60000; cpu_us() < until_us;)
        loop_emit(stage->loop, &(TraceEvent){.type = TRACE_LINE});
}

static void test_only_a_long_computation_makes_timers_late(void **state) {
    (void)state;
    stage_expect((Stage){.count = 20}, computes, "timer immediate");
    stage_expect((Stage){.count = 20}, computes_for_us, "immediate timer");
    stage_expect((Stage){.count = 20}, collects_garbage, "immediate timer");
    stage_expect((Stage){.count = 20}, computes_between_collections, "timer immediate");
    stage_expect((Stage){.count = 20}, is_held_up, "immediate timer");
    stage_expect((Stage){.count = 20}, is_traced, "immediate timer");
}

static void works_between_readings(Stage *stage) {
    for (; loop_read_clock_us(stage->loop) < 50000; stage->count++)
        compute(100);
}

static void test_work_between_readings_counts(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, works_between_readings);
    assert_in_range(stage.count, 1, 1000);
    stage_assert_traced(&stage, ~0U, "start:main clock:compute end:main");
    stage_done(&stage);
}

static void stops(Stage *stage) {
    loop_stop(stage->loop);
}

static void slice(Stage *stage) {
    compute(2000);
    stage->count++;
    set_immediate(stage, NULL, slice);
}

static void sliced(Stage *stage) {
    set_timeout(stage, "timer", 100, stops);
    slice(stage);
}

static void test_work_in_slices_counts(void **state) {
    (void)state;
    Stage stage = {0};
    stage_run(&stage, sliced);
    assert_in_range(stage.count, 1, 500); /* by the cost of turns alone it would be 10,000 */
    stage_done(&stage);
}

static void prints(Stage *stage) {
    timer_and_immediate(stage);
    loop_note_output(stage->loop);
    loop_note_output(stage->loop);
}

static void expect(const char *schedule, int delay_ms, Body *script, const char *ran) {
    stage_expect((Stage){.options.schedule = schedule, .count = delay_ms}, script, ran);
}

static void test_only_the_first_output_takes_time(void **state) {
    (void)state;
    expect(NULL, 6, prints, "timer immediate");
    expect(NULL, 7, prints, "immediate timer");
    expect("quick1:1", 6, prints, "immediate timer");
    expect("slow1:15", 21, prints, "timer immediate");
}

static void two_then_one(Stage *stage) {
    set_timeout(stage, "two", 2, NULL);
    set_timeout(stage, "one", 1, NULL);
}

static void test_a_schedule_moves_the_end_of_a_millisecond(void **state) {
    (void)state;
    expect("default", 1, timer_and_immediate, "timer immediate");
    expect("startup1:1", 1, timer_and_immediate, "immediate timer");
    expect("default", 2, timer_and_immediate, "immediate timer");
    expect("turn1:1", 2, timer_and_immediate, "timer immediate");
    expect("default", 0, two_then_one, "one two");
    expect("timer1:1", 0, two_then_one, "two one");
}

static void test_a_schedule_for_another_script_is_reported(void **state) {
    (void)state;
    const char *const schedules[] = {"timer9:1", "timer1:2"};
    for (size_t i = 0; i < COUNT_OF(schedules); i++) {
        Stage stage = {.options.schedule = schedules[i]};
        stage_run(&stage, two_then_one);
        assert_non_null(strstr(buf_text(&stage.misfit), schedules[i]));
        stage_done(&stage);
    }
}

static void test_what_is_no_schedule_is_refused(void **state) {
    (void)state;
    const char *const texts[] = {"",
                                 "fast",
                                 "timer",
                                 "timer1",
                                 "timer0:1",
                                 "timer1:0",
                                 "timer-1:1",
                                 "timer1:1,",
                                 "timer1:1x",
                                 "timer1: 1",
                                 "timer1:1,timer1:1",
                                 "timer4294967297:1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Buf error = {0};
        assert_null(loop_new(&(LoopOptions){.schedule = texts[i]}, &error));
        assert_non_null(strstr(buf_text(&error), "a schedule is 'default' or"));
        buf_done(&error);
    }
}

static void notes_date_and_random(Stage *stage) {
    double random = loop_random(stage->loop, &(bool){false});
    assert_true(random >= 0 && random < 1 && random != loop_random(stage->loop, &(bool){false}));
    buf_printf(&stage->ran, "%lld %a", (long long)loop_epoch_us(stage->loop), random);
    uv_sleep(2);
}

static void test_a_schedule_pins_the_date_and_random_numbers(void **state) {
    (void)state;
    Stage first = {.options.schedule = "default"};
    stage_run(&first, notes_date_and_random);
    expect("default", 0, notes_date_and_random, buf_text(&first.ran));
    stage_done(&first);
}

static void test_the_real_clock_waits_without_spinning(void **state) {
    (void)state;
    Stage stage = {.options.clock = TRACE_CLOCK_REAL, .count = 50};
    uint64_t began_ns = uv_hrtime();
    stage_run(&stage, timer_and_immediate);
    assert_true(uv_hrtime() - began_ns >= UINT64_C(49) * 1000 * 1000);
    assert_true(stage_started_us(&stage, "timer", 1) >= 50000);
    assert_in_range(stage.event_count, 1, 60);
    stage_done(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_a_long_computation_makes_timers_late),
        cmocka_unit_test(test_work_between_readings_counts),
        cmocka_unit_test(test_work_in_slices_counts),
        cmocka_unit_test(test_only_the_first_output_takes_time),
        cmocka_unit_test(test_a_schedule_moves_the_end_of_a_millisecond),
        cmocka_unit_test(test_a_schedule_for_another_script_is_reported),
        cmocka_unit_test(test_what_is_no_schedule_is_refused),
        cmocka_unit_test(test_a_schedule_pins_the_date_and_random_numbers),
        cmocka_unit_test(test_the_real_clock_waits_without_spinning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
