/* What the keys do. */
#include "driver.h"

#include "base/mem.h"
#include "support/random.h"
#include "support/test.h"
#include "ui/session/internal.h"

#include <ctype.h>
#include <string.h>

#define TIMERS "../cases/basics/4-timers-loop-call.js"
#define PROMISE "../cases/basics/5-promise-before-timer.js"

static void it_plays_to_the_end_and_then_rests(void **state) {
    (void)state;
    Driver *driver = driver_open(PROMISE, 80, 24);
    assert_int_equal(session_advance(driver->session, driver->now_ms), SESSION_IDLE);
    driver_press(driver, "space");
    driver_pass(driver, 3000);
    assert_in_range(session_step(driver->session), 2, 6);
    driver_press(driver, "+*4");
    driver_pass(driver, 3000);
    assert_shows(driver, "■ finished");
    assert_int_equal(session_advance(driver->session, driver->now_ms), SESSION_IDLE);
    driver_close(driver);
}

static void timers_count_down_while_the_loop_sleeps(void **state) {
    (void)state;
    Driver *driver =
        driver_open("setTimeout(function a() {}, 1000); setTimeout(function b() {}, 3000)", 80, 24);
    driver_press(driver, "b poll Enter c");
    assert_shows(driver, " 3 s │");
    driver_press(driver, "B space");
    driver_pass(driver, 500);
    assert_shows(driver, "  2.52 s │");
    assert_shows(driver, "asleep");
    driver_close(driver);
}

static void going_to_a_step_and_by_callback(void **state) {
    (void)state;
    Driver *driver = driver_open(PROMISE, 80, 24);
    driver_press(driver, "g 7 Enter");
    assert_int_equal(session_step(driver->session), 7);
    driver_press(driver, "g seven Enter");
    assert_shows(driver, "“seven” is not a step's number");
    driver_press(driver, "↓");
    assert_shows(driver, "boo moves from the microtask queue");
    driver_press(driver, "g 99999999999999999999 Enter ↑");
    assert_shows(driver, "foo moves from the macrotask queue");
    driver_close(driver);
}

static void search_finds_output_and_names_both_ways(void **state) {
    (void)state;
    Driver *driver = driver_open(TIMERS, 80, 24);
    driver_press(driver, "/ boo Enter");
    assert_shows(driver, "boo waits under Web APIs");
    driver_press(driver, "n*3");
    assert_shows(driver, "prints “boo”");
    driver_press(driver, "n");
    assert_shows(driver, "No “boo” after this step");
    driver_press(driver, "N");
    assert_shows(driver, "boo moves from the macrotask queue");
    driver_close(driver);
}

static void breakpoints_stop_seeking_and_playing_both_ways(void **state) {
    (void)state;
    Driver *driver = driver_open(TIMERS, 80, 24);
    driver_press(driver, "b 18 Enter b boo Enter c");
    assert_shows(driver, "Line 18 runs");
    driver_press(driver, "+*6 space");
    driver_pass(driver, 5000);
    assert_shows(driver, "Breakpoint: boo");
    driver_press(driver, "C");
    assert_shows(driver, "Line 18 runs");
    driver_press(driver, "b boo Enter c");
    assert_shows(driver, "No breakpoint is met after this step");
    driver_press(driver, "b timers Enter c");
    assert_shows(driver, "comes to the timers phase");
    driver_close(driver);
}

static void a_breakpoint_needs_a_line_that_the_file_has(void **state) {
    (void)state;
    Driver *driver = driver_open(TIMERS, 80, 24);
    const char *const refused[] = {"b 0 Enter", "b 19 Enter", "b 4294967297 Enter"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        driver_press(driver, refused[i]);
        assert_shows(driver, "that file has lines 1 to 18");
    }
    driver_press(driver, "b later.js:99 Enter");
    assert_shows(driver, "C back to: later.js:99");
    driver_close(driver);
}

static void a_selection_leads_to_its_origin_and_its_run(void **state) {
    (void)state;
    Driver *driver = driver_open(TIMERS, 80, 24);
    driver_press(driver, "End Shift-Tab ↑ o");
    assert_shows(driver, "boo waits under Web APIs");
    driver_press(driver, "Tab*3 ↑ Enter");
    assert_shows(driver, "foo moves from the macrotask queue");
    driver_close(driver);
}

static void the_mouse_selects_and_then_jumps(void **state) {
    (void)state;
    Driver *driver = driver_open(TIMERS, 80, 24);
    driver_press(driver, "→*11");
    driver_click(driver, "2.5 s");
    assert_shows(driver, "▶ Web APIs");
    driver_click(driver, "2.5 s");
    assert_shows(driver, "boo moves from the macrotask queue");
    driver_close(driver);
}

static void an_endless_program_is_held_ahead_of_the_playhead(void **state) {
    (void)state;
    Driver *driver = driver_start(driver_options("setInterval(() => console.log(1), 10)"), 80, 24);
    driver_press(driver, "g 50000 Enter");
    driver_wait_for(driver, "step 50000/");
    for (int i = 0; i < 100; i++) {
        uv_sleep(1);
        uv_run(&driver->loop, UV_RUN_NOWAIT);
        driver_pass(driver, 1);
    }
    uint32_t position = steps_get(session_steps(driver->session), 50000).position;
    assert_in_range(timeline_count(session_timeline(driver->session)) - position, 1, 100000);
    driver_press(driver, "K End");
    driver_wait_for(driver, "was stopped before its end");
    driver_close(driver);
}

static void the_console_joins_writes_into_lines(void **state) {
    (void)state;
    Driver *driver =
        driver_open("for (const s of ['a', 'b\\nc', 'd\\r\\n']) process.stdout.write(s)", 80, 24);
    driver_press(driver, "End");
    assert_shows(driver, "│  ab  ");
    assert_shows(driver, "│  cd  ");
    driver_close(driver);
}

static void an_uncaught_error_shows_with_its_stack(void **state) {
    (void)state;
    Driver *driver = driver_open(
        "function deep() { throw new Error('boom'); }\nsetTimeout(function outer() { deep(); });",
        80, 24);
    driver_press(driver, "↓*3");
    assert_shows(driver, "Nothing catches “Error: boom”");
    assert_shows(driver, "at deep");
    driver_press(driver, "End");
    assert_shows(driver, "│  Error: boom");
    assert_shows(driver, "│▶ 1 ");
    assert_hides(driver, "^");
    driver_press(driver, "z");
    assert_shows(driver, "at outer");
    driver_close(driver);
}

static void an_await_is_marked_until_every_call_has_resumed(void **state) {
    (void)state;
    Driver *driver = driver_open("async function f() {\n  await 0;\n}\nf();\nf();", 80, 24);
    assert_hides(driver, "2‖");
    driver_press(driver, "→*5");
    assert_shows(driver, "f pauses at await");
    assert_shows(driver, "▸ 2‖");
    driver_press(driver, "↓");
    assert_shows(driver, "2‖");
    driver_press(driver, "↓");
    assert_hides(driver, "2‖");
    driver_close(driver);
}

static void the_stack_is_empty_between_the_listeners_of_a_real_click(void **state) {
    (void)state;
    RunOptions options = driver_options("const go = document.getElementById('go');\n"
                                        "go.addEventListener('click', function one() {});\n"
                                        "go.addEventListener('click', function two() {});");
    options.host = HOST_BROWSER;
    options.clicks = (const char *const[]){"go", NULL};
    Driver *driver = driver_start(options, 80, 24);
    driver_press(driver, "/ two Enter");
    driver_wait_for(driver, "two is called. No code of yours called it");
    assert_hides(driver, "│ one");
    driver_press(driver, "←");
    assert_shows(driver, " empty  ");
    driver_close(driver);
}

static void a_stuck_program_says_so_and_how_to_stop_it(void **state) {
    (void)state;
    Driver *driver = driver_start(driver_options("for (;;) {}"), 80, 24);
    driver_press(driver, "↓*2");
    driver_wait_for(driver, "still running");
    assert_shows(driver, "K stop the program");
    driver_press(driver, "K");
    driver_wait_for(driver, "was stopped before its end");
    driver_close(driver);
}

static void a_label_keeps_its_end_and_a_timer_its_time(void **state) {
    (void)state;
    Driver *driver =
        driver_open("function aNameFarTooLongForAnyPanelInAWindowAsSmallAsThisOne() {}\n"
                    "for (const ms of [800, 900])\n"
                    "  setTimeout(aNameFarTooLongForAnyPanelInAWindowAsSmallAsThisOne, ms);\n"
                    "aNameFarTooLongForAnyPanelInAWindowAsSmallAsThisOne();",
                    80, 24);
    driver_press(driver, "b poll Enter c");
    assert_shows(driver, "│ aName");
    assert_shows(driver, "One (900 ms) ");
    assert_shows(driver, " 899 ms │");
    driver_close(driver);
}

static void a_ticks_rule_is_true_of_an_es_module_too(void **state) {
    (void)state;
    const char *const scripts[][2] = {
        {"process.nextTick(function mine() {}); queueMicrotask(() => {});", "Ticks run as soon as"},
        {"process.nextTick(function mine() {}); queueMicrotask(() => {}); export {};",
         "An ES module runs"},
    };
    for (int i = 0; i < 2; i++) {
        Driver *driver = driver_open(scripts[i][0], 200, 24);
        driver_press(driver, "/ mine Enter");
        assert_shows(driver, scripts[i][1]);
        driver_close(driver);
    }
}

static void why_explains_the_step_and_compares_it(void **state) {
    (void)state;
    Driver *driver = driver_open(PROMISE, 80, 24);
    driver_press(driver, "↓*3 w");
    assert_shows(driver, "─ Why ─");
    assert_shows(driver, "setTimeout");
    driver_press(driver, "Esc W Enter");
    assert_shows(driver, "Guaranteed");
    driver_press(driver, "Esc f");
    assert_shows(driver, "None: no starved queue");
    driver_close(driver);
}

static void explore_replays_the_other_order_and_diff_compares_it(void **state) {
    (void)state;
    Driver *driver = driver_open("../cases/races/timeout-vs-immediate.js", 120, 36);
    driver_press(driver, "d previous Enter");
    assert_shows(driver, "This is the first run");
    driver_press(driver, "x Enter");
    driver_wait_for(driver, "Output 2");
    driver_press(driver, "↓ Enter End");
    driver_wait_for(driver, "■ finished");
    const char *screen = driver_screen(driver);
    assert_non_null(strstr(screen, "· immediate"));
    assert_true(strstr(screen, "· immediate") < strstr(screen, "· timeout"));
    driver_press(driver, "d previous Enter");
    assert_shows(driver, "this run");
    assert_hides(driver, "Waiting");
    driver_close(driver);
}

static void a_long_line_wraps_and_a_longer_one_moves_aside(void **state) {
    (void)state;
    Buf script = {0};
    buf_printf(&script,
               "const 名前 = 'はじめのことば'; const other = 'a line that goes on for a while', "
               "end = 'THE-END';\n"
               "let a; /* %0400d */ setTimeout(() => console.log('the far end'), 5); // done",
               0);
    Driver *driver = driver_open(script.data, 80, 24);
    assert_shows(driver, "'THE-END';");
    assert_hides(driver, "'the far end'), 5");
    driver_press(driver, "↓*2 →");
    assert_shows(driver, "console.log('the far end'), 5");
    assert_hides(driver, "let a");
    driver_press(driver, ">*9");
    assert_shows(driver, "// done│");
    driver_press(driver, "<*99");
    assert_shows(driver, "2 let a");
    driver_press(driver, "→ ←");
    assert_shows(driver, "console.log('the far end'), 5");
    driver_close(driver);
    buf_done(&script);
}

static void the_panels_hold_still_from_the_first_step_to_the_last(void **state) {
    (void)state;
    static const char *const together[] = {"│ wait(300) ", "│ wait(200) ", "│ wait(100) ", "‖ boil",
                                           "‖ toast",      "‖ fry",        "0 of 3"};
    static const int sizes[][2] = {{80, 24}, {120, 36}, {200, 50}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Driver *driver = driver_open("fixtures/breakfast.js", sizes[i][0], sizes[i][1]);
        assert_shows(driver, "'breakfast'));");
        Layout first = driver->session->map->layout;
        bool has_all_three = false;
        while (!session_is_at_finish(driver->session)) {
            driver_press(driver, "→");
            const char *screen = driver_screen(driver);
            size_t seen = 0;
            while (seen < COUNT_OF(together) && strstr(screen, together[seen]))
                seen++;
            has_all_three |= seen == COUNT_OF(together);
            assert_memory_equal(first.panels, driver->session->map->layout.panels,
                                sizeof first.panels);
        }
        assert_true(has_all_three);
        driver_close(driver);
    }
}

static void the_pool_has_four_working_and_the_rest_waiting(void **state) {
    (void)state;
    Driver *driver =
        driver_open("setTimeout(function no() {}, 50);\n"
                    "for (let i = 0; i < 6; i++) require('fs').stat('.', function job() {});",
                    120, 36);
    driver_press(driver, "b poll Enter c");
    assert_shows(driver, "pool: 4 working, 2 waiting");
    const char *fifth = strstr(driver_screen(driver), "│ job (5th)");
    assert_true(strstr(strstr(driver_screen(driver), "│ job (4th)"), " working │") < fifth);
    assert_true(strstr(driver_screen(driver), " waiting │") > fifth);
    driver_press(driver, "End");
    assert_hides(driver, "pool:");
    driver_close(driver);
}

static void enter_on_a_line_goes_to_its_next_run_or_else_its_last(void **state) {
    (void)state;
    Driver *driver = driver_open("for (const n of [1, 2])\n  console.log(n);\n// no code", 80, 24);
    driver_press(driver, "Tab ↓ Enter");
    assert_shows(driver, "prints “1”");
    driver_press(driver, "End Tab ↑*3 ↓ Enter");
    assert_shows(driver, "prints “2”");
    driver_press(driver, "Tab ↓ Enter");
    assert_shows(driver, "No step so far is on line 3.");
    driver_close(driver);
}

static void the_timeline_keeps_what_is_to_come_until_it_is_entered(void **state) {
    (void)state;
    Driver *driver = driver_open("setTimeout(() => console.log(1));", 120, 36);
    assert_hides(driver, "=> log(1)");
    driver_press(driver, "t");
    assert_shows(driver, "=> log(1)");
    driver_press(driver, "p");
    assert_hides(driver, "=> log(1)");
    driver_close(driver);
}

static void long_work_shows_that_it_is_under_way(void **state) {
    (void)state;
    Driver *driver = driver_start(
        driver_options(
            "(async () => { for (let i = 0; i < 70000; i++) await 0; console.log('end'); })()"),
        80, 24);
    driver_press(driver, "/ end Enter");
    driver_wait_for(driver, "prints “end”");
    session_key(driver->session, (Key){.code = 'i'});
    assert_shows(driver, "seeking");
    driver_wait_for(driver, "prints “end”");
    assert_true(session_step(driver->session) > 70000);

    session_key(driver->session, (Key){.code = 'f'});
    assert_shows(driver, "Esc cancels");
    driver_pass(driver, SESSION_FRAME_MS);
    assert_shows(driver, "─ Findings ─");

    driver_press(driver, "Esc");
    uint32_t step = session_step(driver->session);
    session_key(driver->session, (Key){.code = 'w'});
    session_key(driver->session, (Key){.code = KEYCODE_HOME});
    assert_shows(driver, "Working it out");
    session_key(driver->session, (Key){.code = KEYCODE_ESCAPE});
    driver_pass(driver, SESSION_FRAME_MS);
    assert_hides(driver, "Working it out");
    assert_hides(driver, "─ Why ─");
    assert_int_equal(session_step(driver->session), step);
    driver_press(driver, "w");
    assert_shows(driver, "─ Why ─");
    driver_close(driver);
}

static void variables_has_a_place_if_there_are_any_or_it_is_asked_for(void **state) {
    (void)state;
    Driver *driver = driver_open("setTimeout(() => console.log('none'), 5);", 120, 36);
    assert_hides(driver, "Variables");
    driver_press(driver, "v");
    assert_shows(driver, "Variables");
    assert_shows(driver, "Phase ring");
    driver_close(driver);

    driver = driver_open("let n = 1;\nsetTimeout(() => console.log(n), 5);", 120, 36);
    assert_shows(driver, "Variables");
    driver_close(driver);
}

static void the_heap_shows_no_private_field_of_the_runtime(void **state) {
    (void)state;
    Driver *driver = driver_open("class Job extends AbortController { #tries = 3 }\n"
                                 "const job = new Job(), timer = setTimeout(() => {});\n"
                                 "console.log('set');",
                                 200, 50);
    driver_press(driver, "b 3 Enter c");
    const char *screen = driver_screen(driver);
    assert_non_null(strstr(screen, "#tries: 3"));
    for (const char *at = screen; (at = strchr(at, '#')); at++)
        assert_true(isdigit((unsigned char)at[1]) || strncmp(at, "#tries", 6) == 0);
    driver_close(driver);
}

static void why_tells_what_the_panels_call_a_callback(void **state) {
    (void)state;
    Driver *driver = driver_open("(async function load() {\n"
                                 "  await new Promise((resolve) => setTimeout(resolve, 5));\n"
                                 "})()",
                                 100, 36);
    driver_press(driver, "↓*2");
    assert_shows(driver, "timeout in load moves");
    driver_press(driver, "w");
    assert_shows(driver, "timeout in load is a timer of 5 ms");
    driver_close(driver);
}

static Key random_key(uint64_t *random) {
    /* These reach outside the session: an editor, a file, other runs. */
    static const char left_out[] = "esxd";
    if (random_below(random, 6) == 0)
        return (Key){KEYCODE_CLICK + random_below(random, 3), false, (int)random_below(random, 130),
                     (int)random_below(random, 40)};
    uint32_t code = keys_binding(1 + random_below(random, ACTION_COUNT - 1))->codes[0];
    bool usable = code > '~' || !strchr(left_out, (int)code);
    return (Key){.code = usable && random_below(random, 3) ? code : KEYCODE_RIGHT};
}

static void any_keys_at_any_size_leave_a_sound_screen(void **state) {
    (void)state;
    const char *const scripts[] = {TIMERS,
                                   "fixtures/wide.js",
                                   "fixtures/crowd.js",
                                   "throw 1",
                                   "(",
                                   "",
                                   "../../examples/course/02-heap.js",
                                   "../cases/browser/animation-frames.js"};
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        Driver *driver = driver_open(scripts[i], 80, 24);
        for (int presses = 0; presses < 400; presses++) {
            if (presses % 20 == 0)
                session_resize(driver->session, 68 + (int)random_below(&random, 60),
                               18 + (int)random_below(&random, 22));
            session_key(driver->session, random_key(&random));
            uv_run(&driver->loop, UV_RUN_NOWAIT);
            driver_pass(driver, random_below(&random, 200));
            assert_in_range(session_step(driver->session), 0,
                            steps_last(session_steps(driver->session)));
            assert_null(strchr(driver_screen(driver), '\033'));
        }
        driver_close(driver);
    }
}

static void a_function_of_one_line_shows_its_arguments(void **state) {
    (void)state;
    Driver *driver = driver_open("const twice = (n) => n * 2;\ntwice(21);", 160, 40);
    while (!strstr(driver_screen(driver), "twice is called") &&
           !session_is_at_finish(driver->session))
        driver_press(driver, "→");
    assert_shows(driver, "n = 21");
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_of_one_line_shows_its_arguments),
        cmocka_unit_test(it_plays_to_the_end_and_then_rests),
        cmocka_unit_test(timers_count_down_while_the_loop_sleeps),
        cmocka_unit_test(going_to_a_step_and_by_callback),
        cmocka_unit_test(search_finds_output_and_names_both_ways),
        cmocka_unit_test(breakpoints_stop_seeking_and_playing_both_ways),
        cmocka_unit_test(a_breakpoint_needs_a_line_that_the_file_has),
        cmocka_unit_test(a_selection_leads_to_its_origin_and_its_run),
        cmocka_unit_test(the_mouse_selects_and_then_jumps),
        cmocka_unit_test(an_endless_program_is_held_ahead_of_the_playhead),
        cmocka_unit_test(the_console_joins_writes_into_lines),
        cmocka_unit_test(an_uncaught_error_shows_with_its_stack),
        cmocka_unit_test(an_await_is_marked_until_every_call_has_resumed),
        cmocka_unit_test(the_stack_is_empty_between_the_listeners_of_a_real_click),
        cmocka_unit_test(a_stuck_program_says_so_and_how_to_stop_it),
        cmocka_unit_test(a_label_keeps_its_end_and_a_timer_its_time),
        cmocka_unit_test(a_ticks_rule_is_true_of_an_es_module_too),
        cmocka_unit_test(why_explains_the_step_and_compares_it),
        cmocka_unit_test(explore_replays_the_other_order_and_diff_compares_it),
        cmocka_unit_test(a_long_line_wraps_and_a_longer_one_moves_aside),
        cmocka_unit_test(the_panels_hold_still_from_the_first_step_to_the_last),
        cmocka_unit_test(the_pool_has_four_working_and_the_rest_waiting),
        cmocka_unit_test(enter_on_a_line_goes_to_its_next_run_or_else_its_last),
        cmocka_unit_test(the_timeline_keeps_what_is_to_come_until_it_is_entered),
        cmocka_unit_test(long_work_shows_that_it_is_under_way),
        cmocka_unit_test(variables_has_a_place_if_there_are_any_or_it_is_asked_for),
        cmocka_unit_test(the_heap_shows_no_private_field_of_the_runtime),
        cmocka_unit_test(why_tells_what_the_panels_call_a_callback),
        cmocka_unit_test(any_keys_at_any_size_leave_a_sound_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
