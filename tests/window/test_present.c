/* The viewer under --last, and its answers about a trace that goes on growing. */
#include "../ui/driver.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BEATS[] =
    "let n = 0;\n"
    "setTimeout(function distant() {}, 2e9);\n"
    "setInterval(function beat() { console.log('pul' + 'se ' + ++n + '.'); }, 1);";

static Driver *start(TraceClock clock, int64_t last_ms) {
    RunOptions options = driver_options(BEATS);
    options.clock = clock;
    options.last_us = last_ms * 1000;
    options.limits.events = options.limits.time_ms = 0;
    return driver_start(options, 120, 36);
}

static int64_t dropped_us(const Driver *driver) {
    const TimelineDropped *dropped = timeline_dropped(session_timeline(driver->session));
    return dropped ? dropped->until_us : 0;
}

static void a_paused_step_stays_while_the_program_runs_on(void **state) {
    (void)state;
    Driver *driver = start(TRACE_CLOCK_REAL, 100);
    assert_shows(driver, "● following");
    driver_wait_for(driver, "pulse ");
    driver_press(driver, "↑");
    driver_wait_for(driver, "in the past");
    uint32_t step = session_step(driver->session);
    int64_t then_us = dropped_us(driver);
    driver_press(driver, "w");
    assert_shows(driver, "─ Why ─");
    driver_press(driver, "Esc / nowhere Enter");
    assert_shows(driver, "No “nowhere” after this step");
    assert_int_equal(session_step(driver->session), step);
    assert_int_equal(dropped_us(driver), then_us);

    driver_press(driver, "End");
    assert_shows(driver, "● following");
    assert_true(dropped_us(driver) > then_us);
    driver_press(driver, "Home");
    assert_shows(driver, "The earlier past was dropped");
    assert_shows(driver, "distant  ");
    driver_press(driver, "f");
    assert_shows(driver, "- the past before");
    driver_close(driver);
}

/* There the program waits for the reader, so a search passes through every window. */
static void on_the_virtual_clock_nothing_is_missed(void **state) {
    (void)state;
    Driver *driver = start(TRACE_CLOCK_VIRTUAL, 500);
    driver_wait_for(driver, "in the past");
    driver_press(driver, "/ 9000. Enter");
    driver_wait_for(driver, "prints “pulse 9000.”");
    assert_true(dropped_us(driver) > 0);
    driver_close(driver);
}

/* Without a copy of its own, the child would read tables that point past the end of its trace. */
static void an_answer_is_about_the_trace_as_it_was(void **state) {
    (void)state;
    RunOptions options = driver_options("let n = 0; (function beat() { if (++n == 60000) "
                                        "console.log('far'); setTimeout(beat); })()");
    options.detail = DETAIL_TASKS;
    Driver *driver = driver_start(options, 120, 36);
    driver_press(driver, "/ far Enter");
    driver_wait_for(driver, "“far”");
    uint32_t count = timeline_count(session_timeline(driver->session));
    session_key(driver->session, (Key){.code = KEYCODE_END});
    session_advance(driver->session, driver->now_ms);
    session_key(driver->session, (Key){.code = 'f'});
    while (timeline_count(session_timeline(driver->session)) < 2 * count)
        uv_run(&driver->loop, UV_RUN_ONCE);
    driver_wait_for(driver, "beat is keeping the loop alive");
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_step_stays_while_the_program_runs_on),
        cmocka_unit_test(on_the_virtual_clock_nothing_is_missed),
        cmocka_unit_test(an_answer_is_about_the_trace_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
