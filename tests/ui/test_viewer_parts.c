/* The outline, and the steps of one process, test or request.
 *
 * The recordings carry their sources. SEATS is docs/seats.js, asked for /ada and then for /bob.
 * SUITE is two files under `node --test`, with --max-processes 2. */
#include "driver.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEATS "../recordings/v2-seats.loop"
#define SUITE "../recordings/v2-suite.loop"

static Driver *launch(const char *recording, const char *only) {
    return driver_launch((SessionConfig){.run = driver_options(recording), .only = only}, 80, 24);
}

static Driver *launch_command(const char **args, const char *only) {
    RunOptions options = run_options_default();
    options.self_path = getenv("LOOPSCOPE");
    options.host = HOST_NODE;
    options.clock = TRACE_CLOCK_REAL;
    options.args = args;
    return driver_launch((SessionConfig){.run = options, .only = only}, 80, 24);
}

/* A whole command whose tests each wait for a file, so that the test decides when they end. */
static Driver *launch_gated(const char *folder, const char *only) {
    static const char *args[] = {"node", "fixtures/gated.js", NULL, NULL};
    args[2] = folder;
    return launch_command(args, only);
}

static void touch(const char *folder, const char *name, bool exists) {
    Buf path = {0};
    buf_printf(&path, "%s/%s", folder, name);
    assert_int_equal(exists ? fclose(fopen(path.data, "w")) : unlink(path.data), 0);
    buf_done(&path);
}

static void two_keys_show_who_cut_in_and_what_they_printed(void **state) {
    (void)state;
    Driver *driver = launch(SEATS, NULL);
    driver_press(driver, "Enter ↓");
    assert_shows(driver, "seats.js › GET /ada");
    assert_shows(driver, "GET /bob and other code ran here: 2 callbacks.");
    assert_shows(driver, "“bob sees 1 free”");
    driver_press(driver, "End");
    assert_shows(driver, "The request is answered with 200");
    assert_shows(driver, "■ finished");
    assert_hides(driver, "bob booked");
    driver_close(driver);
}

static void those_who_cut_in_can_be_unfolded_or_entered(void **state) {
    (void)state;
    Driver *driver = launch(SEATS, "/ada");
    driver_press(driver, "↓ u / bob Enter");
    assert_shows(driver, "In GET /bob: console.log prints “bob sees 1 free”");
    driver_press(driver, "u");
    assert_shows(driver, "ran here");
    driver_press(driver, "Enter");
    assert_shows(driver, "› GET /bob");
    assert_shows(driver, "console.log prints “bob sees 1 free”");
    driver_press(driver, "↓");
    assert_shows(driver, "GET /ada ran here");
    assert_shows(driver, "“ada booked, 0 left”");
    driver_close(driver);
}

static void a_parts_clock_starts_with_it_and_a_cause_outside_it_opens_the_process(void **state) {
    (void)state;
    Driver *driver = launch(SEATS, "/bob");
    assert_shows(driver, "The request GET /bob comes in.");
    assert_shows(driver, " +0 ms");
    driver_press(driver, "w");
    assert_shows(driver, "─ Why ─");
    driver_press(driver, "Esc o");
    assert_shows(driver, "That is outside the request");
    assert_hides(driver, "› GET");
    driver_close(driver);
}

static void coming_back_keeps_the_selection_and_the_step(void **state) {
    (void)state;
    Driver *driver = launch(SUITE, NULL);
    driver_press(driver, "↓*2 Enter →*2");
    assert_shows(driver, "› the warehouse answers");
    driver_press(driver, "Tab Esc");
    assert_hides(driver, "─ Outline ─");
    driver_press(driver, "Esc");
    assert_shows(driver, "▶   the warehouse answers");
    driver_press(driver, "Enter");
    assert_int_equal(session_step(driver->session), 2);
    driver_press(driver, "Tab O");
    assert_shows(driver, "▶   the warehouse answers");
    driver_close(driver);
}

static void what_was_not_traced_says_why(void **state) {
    (void)state;
    Driver *driver = launch(SUITE, NULL);
    driver_press(driver, "↓ Enter");
    assert_shows(driver, "That was not traced: it came after the limit of 2");
    driver_press(driver, "/ --test Enter Enter");
    assert_shows(driver, "That ran none of your code");
    driver_close(driver);
}

static void the_filter_follows_each_letter(void **state) {
    (void)state;
    Driver *driver = launch(SUITE, NULL);
    driver_press(driver, "/ skip");
    assert_shows(driver, "Matches (1)");
    assert_shows(driver, "▶   stock is counted at night");
    driver_press(driver, "x");
    assert_shows(driver, "No process, test or request has “skipx” in it.");
    driver_press(driver, "Enter Enter ↓ Esc / total Enter");
    assert_shows(driver, "▶ ✗ a coupon is applied once");
    assert_hides(driver, "warehouse");
    driver_press(driver, "Esc");
    assert_shows(driver, "warehouse");
    driver_close(driver);
}

static void a_finding_leads_to_its_process_and_moment(void **state) {
    (void)state;
    Driver *driver = launch(SUITE, NULL);
    driver_press(driver, "f ↓ Enter");
    assert_shows(driver, "› a reservation expires");
    assert_shows(driver, "expire moves from the macrotask queue");
    driver_press(driver, "←*30 ↓*2 f");
    assert_shows(driver, "Covered: only p3.t1");
    assert_hides(driver, "blocked the loop");
    driver_close(driver);
}

static void the_terminal_opens_and_is_searched(void **state) {
    (void)state;
    Driver *driver = launch(SUITE, NULL);
    driver_press(driver, "T");
    assert_shows(driver, "The coupon was applied twice.");
    assert_hides(driver, "Call stack");
    driver_press(driver, "/ nowhere Enter");
    assert_shows(driver, "No “nowhere” before this step.");
    driver_press(driver, "Esc Enter");
    assert_shows(driver, "Call stack");
    driver_close(driver);
}

static void breakpoints_diff_and_notes_work_in_any_process_and_all_is_saved(void **state) {
    (void)state;
    char folder[] = "/tmp/loopscope-parts-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Buf path = {0};
    buf_printf(&path, "%s/copy.loop", folder);
    Driver *driver = launch(SUITE, "p3");
    driver_press(driver, "b expire Enter c");
    assert_shows(driver, "Breakpoint: expire");
    driver_press(driver, "d " SUITE " Enter");
    driver_wait_for(driver, "No difference between");
    driver_press(driver, "Esc a remember");
    session_key(driver->session, (Key){.code = KEYCODE_CTRL('d')});
    driver_press(driver, "O Home Enter s");
    session_key(driver->session, (Key){.code = KEYCODE_CTRL('u')});
    driver_press(driver, path.data);
    driver_press(driver, "Enter");
    assert_shows(driver, "Saved");
    driver_close(driver);

    driver = launch(path.data, "p3");
    driver_press(driver, "]");
    assert_shows(driver, "remember");
    driver_press(driver, "Esc");
    assert_shows(driver, "2 processes, with 5 tests, 1 failed");
    driver_close(driver);
    touch(folder, "copy.loop", false);
    rmdir(folder);
    buf_done(&path);
}

static void an_unknown_or_ambiguous_part_is_refused(void **state) {
    (void)state;
    Driver *driver = launch(SEATS, "/eve");
    assert_non_null(strstr(session_refusal(driver->session), "is called '/eve'"));
    driver_close(driver);
    driver = launch(SEATS, "GET");
    assert_non_null(strstr(session_refusal(driver->session), "matches 2 parts"));
    driver_close(driver);
}

static void a_recording_with_no_parts_opens_on_its_steps(void **state) {
    (void)state;
    Driver *driver = launch("../recordings/v1-node.loop", NULL);
    assert_shows(driver, "Nothing has run yet.");
    driver_press(driver, "Esc");
    assert_hides(driver, "utline");
    driver_press(driver, "O");
    assert_shows(driver, "─ Outline ─");
    driver_press(driver, "Esc");
    assert_shows(driver, "Nothing has run yet.");
    driver_close(driver);
}

static void every_glyph_has_an_ascii_twin(void **state) {
    (void)state;
    Driver *driver = driver_launch((SessionConfig){.run = driver_options(SUITE)}, 120, 36);
    const char *const keys[] = {"", "/ a Enter", "Enter", "End"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        driver_press(driver, keys[i]);
        Canvas *canvas = session_draw(driver->session);
        canvas_make_ascii(canvas);
        Buf text = {0};
        canvas_add_text(&text, canvas);
        assert_ptr_equal(strchr(text.data, '?'), strstr(text.data, "? help"));
        buf_done(&text);
    }
    driver_close(driver);
}

static void a_live_outline_grows_around_its_selection(void **state) {
    (void)state;
    char folder[] = "/tmp/loopscope-parts-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Driver *driver = launch_gated(folder, NULL);
    driver_wait_for(driver, "with 1 test");
    driver_press(driver, "/ p1 Enter Home Esc");
    assert_shows(driver, "▶   node");
    touch(folder, "first", true);
    driver_wait_for(driver, "with 2 tests, 1 failed");
    assert_shows(driver, "↳ the gate was open");
    assert_shows(driver, "▶   node");
    driver_close(driver);
    touch(folder, "first", false);
    rmdir(folder);
}

static void a_live_run_waits_for_its_part_and_comes_back_to_it(void **state) {
    (void)state;
    char folder[] = "/tmp/loopscope-parts-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Driver *driver = launch_gated(folder, "second");
    driver_wait_for(driver, "with 1 test");
    assert_shows(driver, "waiting for “second”");
    touch(folder, "first", true);
    driver_wait_for(driver, "The test “second” begins.");
    driver_press(driver, "r");
    assert_shows(driver, "waiting for “second”");
    driver_wait_for(driver, "The test “second” begins.");
    touch(folder, "second", true);
    driver_press(driver, "End");
    driver_wait_for(driver, "■ finished");
    assert_shows(driver, "The test passes");
    driver_close(driver);

    driver = launch_gated(folder, "third");
    driver_wait_for(driver, "no process, test or request is called 'third'");
    assert_non_null(session_refusal(driver->session));
    driver_close(driver);
    touch(folder, "first", false);
    touch(folder, "second", false);
    rmdir(folder);
}

static void an_error_that_a_test_asked_for_is_no_failure(void **state) {
    (void)state;
    static const char *args[] = {"node", "fixtures/expects-errors.js", NULL};
    Driver *driver = launch_command(args, NULL);
    driver_wait_for(driver, "■ finished");
    assert_shows(driver, "GET /broken");
    assert_shows(driver, "▶   errors are reported");
    assert_hides(driver, "Went wrong");
    assert_hides(driver, "failed");
    driver_close(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_keys_show_who_cut_in_and_what_they_printed),
        cmocka_unit_test(those_who_cut_in_can_be_unfolded_or_entered),
        cmocka_unit_test(a_parts_clock_starts_with_it_and_a_cause_outside_it_opens_the_process),
        cmocka_unit_test(coming_back_keeps_the_selection_and_the_step),
        cmocka_unit_test(what_was_not_traced_says_why),
        cmocka_unit_test(the_filter_follows_each_letter),
        cmocka_unit_test(a_finding_leads_to_its_process_and_moment),
        cmocka_unit_test(the_terminal_opens_and_is_searched),
        cmocka_unit_test(breakpoints_diff_and_notes_work_in_any_process_and_all_is_saved),
        cmocka_unit_test(an_unknown_or_ambiguous_part_is_refused),
        cmocka_unit_test(a_recording_with_no_parts_opens_on_its_steps),
        cmocka_unit_test(every_glyph_has_an_ascii_twin),
        cmocka_unit_test(an_error_that_a_test_asked_for_is_no_failure),
        cmocka_unit_test(a_live_outline_grows_around_its_selection),
        cmocka_unit_test(a_live_run_waits_for_its_part_and_comes_back_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
