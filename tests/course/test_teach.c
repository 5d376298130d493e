/* Notes, questions and predict mode, as a reader and an author meet them in the viewer. */
#include "../ui/driver.h"
#include "support/test.h"

#include "base/mem.h"

#include <stdio.h>
#include <string.h>

#define CODE                              \
    "setTimeout(function foo() {}, 0);\n" \
    "Promise.resolve().then(function boo() {});\n"
#define LESSON                                                   \
    CODE "/* loopscope\ntitle: Two queues\npanels: stack apis\n" \
         "@ foo: wait\n# Opening\nfirst note\n"                  \
         "@ foo: wait\nsecond note\n"                            \
         "@ script: end\n? Who is next?\n[ ] the timer\n[x] the promise\nSecret reason.\n*/"

enum {
    LONG_ENOUGH_MS = 60000
};

static void play(Driver *driver) {
    driver_press(driver, "space");
    driver_pass(driver, LONG_ENOUGH_MS);
}

static void press_ctrl(Driver *driver, char letter) {
    session_key(driver->session, (Key){.code = KEYCODE_CTRL(letter)});
}

static void a_lesson_shows_its_panels_and_not_its_comment(void **state) {
    (void)state;
    Driver *driver = driver_open(LESSON, 100, 50);
    assert_shows(driver, "Two queues");
    assert_shows(driver, "Web APIs");
    assert_hides(driver, "Phase ring");
    assert_hides(driver, "Secret reason");
    driver_close(driver);
}

static void playing_stops_at_each_note_and_a_question_keeps_its_answer(void **state) {
    (void)state;
    Driver *driver = driver_open(LESSON, 80, 24);
    play(driver);
    assert_shows(driver, "first note");
    play(driver);
    assert_shows(driver, "second note");
    play(driver);
    assert_shows(driver, "Who is next?");
    play(driver);
    assert_shows(driver, "Answer first");
    assert_hides(driver, "Secret reason");
    driver_press(driver, "1");
    assert_shows(driver, "Not quite. The answer is: the promise");
    assert_shows(driver, "Secret reason");
    driver_press(driver, "←");
    driver_click(driver, "the promise");
    assert_shows(driver, "Right: the promise");
    driver_press(driver, "]");
    assert_shows(driver, "no note after");
    driver_press(driver, "[");
    assert_shows(driver, "first note");
    driver_close(driver);
}

static void predict_asks_before_each_callback_and_explains(void **state) {
    (void)state;
    Driver *driver = driver_open(CODE, 80, 24);
    driver_press(driver, "p");
    play(driver);
    assert_shows(driver, "[1] foo   [2] boo");
    driver_press(driver, "1");
    assert_shows(driver, "The answer is: boo");
    assert_shows(driver, "macrotask");
    driver_press(driver, "← 2");
    assert_shows(driver, "0 of 1 right");
    play(driver);
    assert_shows(driver, "[1] foo   [2] none");
    driver_press(driver, "1 p");
    assert_shows(driver, "You had 1 of 2 right");
    driver_close(driver);
}

static void a_guess_that_lost_a_race_is_not_called_wrong(void **state) {
    (void)state;
    Driver *driver =
        driver_open("setTimeout(function a() {}); setImmediate(function b() {});", 80, 24);
    driver_press(driver, "p");
    play(driver);
    driver_press(driver, "2");
    assert_shows(driver, "In this run: a");
    assert_hides(driver, "0 of 1");
    driver_close(driver);
}

static void a_timer_with_seconds_to_spare_is_a_wrong_guess(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"const wait = (ms) => new Promise((go) => setTimeout(go, ms));\nwait(3500); wait(1000);",
         "[1] wait(3500)   [2] wait(1000)", "The answer is: wait(1000)",
         "wait(3500) is not due for another 3.5 s, and wait(1000) is due in"},
        {"setTimeout(function a() {}, 3500); require('fs').stat('.', function b() {});",
         "[1] a   [2] b", "The answer is: b", "and b is ready before that"},
    };
    for (int i = 0; i < 2; i++) {
        Driver *driver = driver_open(cases[i][0], 80, 24);
        driver_press(driver, "p");
        play(driver);
        assert_shows(driver, cases[i][1]);
        driver_press(driver, "1");
        assert_shows(driver, cases[i][2]);
        assert_shows(driver, cases[i][3]);
        assert_shows(driver, "0 of 1 right");
        driver_close(driver);
    }
}

static void an_author_writes_mends_and_removes_a_note(void **state) {
    (void)state;
    Driver *driver = driver_open(CODE, 80, 24);
    driver_press(driver, "→*3 a [x]quite");
    press_ctrl(driver, 'd');
    assert_shows(driver, "a choice needs a \"? question\" line");
    driver_press(driver, "Home Delete*3 Esc");
    assert_shows(driver, "Esc again discards");
    press_ctrl(driver, 'd');
    driver_press(driver, "Home ]");
    assert_int_equal(session_step(driver->session), 3);
    assert_shows(driver, "quite");
    driver_press(driver, "a");
    press_ctrl(driver, 'x');
    press_ctrl(driver, 'd');
    assert_int_equal(notes_count(session_notes(driver->session)), 0);
    driver_close(driver);
}

static void problems_with_notes_are_shown_on_the_first_step(void **state) {
    (void)state;
    Driver *driver = driver_open(CODE "/* loopscope\n@ bar: start\nlost\n*/", 80, 24);
    assert_shows(driver, "[eval]:4: nothing in this run matches");
    driver_close(driver);
}

static void a_reader_is_spared_the_warnings_until_they_write_a_note(void **state) {
    (void)state;
    RunOptions options = driver_options(CODE "/* loopscope\n@ bar: start\nlost\n*/");
    Driver *driver = driver_launch((SessionConfig){.run = options, .from_home = true}, 80, 24);
    driver_read_all(driver);
    assert_hides(driver, "mending");
    driver_press(driver, "→ a mine");
    press_ctrl(driver, 'd');
    assert_shows(driver, "Some notes need mending");
    driver_press(driver, "Home");
    assert_shows(driver, "nothing in this run matches");
    driver_close(driver);
}

static void the_key_for_the_next_note_waits_for_it(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {LESSON, "first note"},
        {"for (let i = 0; i < 30000; i++) setImmediate(() => {});\n/* loopscope\n@ finish\nfar "
         "off\n*/",
         "far off"},
        {"require('node:crypto');\n/* loopscope\n@ finish\non Node\n*/", "on Node\n"},
        {CODE, "There are no notes"},
        {"setInterval(() => {}, 1);", "There are no notes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RunOptions options = driver_options(cases[i][0]);
        Driver *driver = driver_launch((SessionConfig){.run = options}, 80, 24);
        driver_press(driver, "]");
        assert_hides(driver, "no notes");
        driver_wait_for(driver, cases[i][1]);
        driver_close(driver);
    }
}

static void a_lesson_says_when_the_run_is_not_the_one_it_was_written_for(void **state) {
    (void)state;
    RunOptions options = driver_options(CODE "/* loopscope\n@ begin\nAll.\n[viewer] Press H.\n*/");
    Driver *driver = driver_launch((SessionConfig){.run = options, .from_home = true}, 80, 24);
    driver_wait_for(driver, "All. Press H.");
    assert_hides(driver, "original run");
    driver_press(driver, "H");
    driver_wait_for(driver, "Written for the original run");
    driver_close(driver);
}

/* Numbered words, so that a test can tell whether each was shown. */
static void add_words(Buf *out, const char *stem, int count) {
    for (int i = 0; i < count; i++)
        buf_printf(out, "%s%03d ", stem, i);
}

static void read_every_word(Driver *driver, const char *stem, int count) {
    for (int i = 0; i < count; i++) {
        char word[32];
        snprintf(word, sizeof word, "%s%03d", stem, i);
        if (!strstr(driver_screen(driver), word)) {
            assert_shows(driver, "→ next page");
            driver_press(driver, "→");
        }
        assert_shows(driver, word);
    }
    assert_hides(driver, "→ next page");
}

static void a_text_too_long_for_the_screen_has_pages(void **state) {
    (void)state;
    Buf script = {0};
    buf_puts(&script, CODE "/* loopscope\n@ begin\n? ");
    add_words(&script, "ask", 300);
    buf_puts(&script, "\n[ ] no\n[x] ");
    add_words(&script, "yes", 20);
    buf_puts(&script, "\n");
    add_words(&script, "why", 600);
    buf_puts(&script, "\n*/");
    Driver *driver = driver_open(script.data, 80, 24);
    assert_shows(driver, "(page 1 of 2)");
    read_every_word(driver, "ask", 300);
    read_every_word(driver, "yes", 20);
    driver_click(driver, "yes019");
    assert_shows(driver, "Right: [2] yes000");
    read_every_word(driver, "why", 600);
    driver_press(driver, "← ←");
    assert_shows(driver, "why000");
    driver_press(driver, "→*2");
    assert_int_equal(session_step(driver->session), 0);
    session_resize(driver->session, 120, 60);
    assert_shows(driver, "why000");
    assert_shows(driver, "why599");
    driver_press(driver, "→");
    assert_int_equal(session_step(driver->session), 1);
    driver_close(driver);
    buf_done(&script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesson_shows_its_panels_and_not_its_comment),
        cmocka_unit_test(playing_stops_at_each_note_and_a_question_keeps_its_answer),
        cmocka_unit_test(predict_asks_before_each_callback_and_explains),
        cmocka_unit_test(a_guess_that_lost_a_race_is_not_called_wrong),
        cmocka_unit_test(a_timer_with_seconds_to_spare_is_a_wrong_guess),
        cmocka_unit_test(an_author_writes_mends_and_removes_a_note),
        cmocka_unit_test(a_text_too_long_for_the_screen_has_pages),
        cmocka_unit_test(a_reader_is_spared_the_warnings_until_they_write_a_note),
        cmocka_unit_test(the_key_for_the_next_note_waits_for_it),
        cmocka_unit_test(a_lesson_says_when_the_run_is_not_the_one_it_was_written_for),
        cmocka_unit_test(problems_with_notes_are_shown_on_the_first_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
