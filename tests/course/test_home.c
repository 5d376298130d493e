#include "support/test.h"

#include "base/text.h"
#include "ui/home/home.h"
#include "ui/input/editor.h"

#include <string.h>

static HomeResult press(Home *home, uint32_t code) {
    return home_key(home, (Key){.code = code});
}

static void enter(Home *home, const char *text, bool pasted) {
    while (*text) {
        TextChar next = text_next(text, strlen(text));
        uint32_t code = *text == '\n' || *text == '\t' ? (uint32_t)*text : next.code;
        assert_int_equal(home_key(home, (Key){.code = code, .pasted = pasted}), HOME_STAY);
        text += next.len_bytes;
    }
}

static RunOptions run_with(Home *home, uint32_t code) {
    assert_int_equal(press(home, code), HOME_RUN);
    RunOptions options = run_options_default();
    home_options(home, &options);
    return options;
}

static const char *snippet_of(Home *home) {
    return run_with(home, KEYCODE_CTRL('r')).source;
}

static bool shows(Home *home, const char *text) {
    Canvas canvas = {0};
    Buf screen = {0};
    canvas_reset(&canvas, 80, 24);
    home_draw(home, &canvas);
    canvas_add_text(&screen, &canvas);
    bool found = strstr(buf_text(&screen), text);
    buf_done(&screen);
    canvas_done(&canvas);
    return found;
}

static int set_up(void **state) {
    *state = home_new();
    return 0;
}

static int tear_down(void **state) {
    home_free(*state);
    return 0;
}

static void the_list_runs_from_the_basics_to_the_browser(void **state) {
    Home *home = *state;
    press(home, KEYCODE_UP);
    assert_string_equal(run_with(home, KEYCODE_ENTER).path, "1-sync-logs.js");
    press(home, KEYCODE_END);
    assert_true(shows(home, "19 A click, real and scripted"));
    RunOptions options = run_with(home, KEYCODE_ENTER);
    assert_int_equal(options.host, HOST_BROWSER);
    assert_string_equal(options.clicks[0], "go");
}

static void a_paste_is_text_wherever_the_focus_is(void **state) {
    const char *code = "q();\n\tif (a) {\n  e('世界');\n}\n";
    enter(*state, code, true);
    assert_string_equal(snippet_of(*state), code);
}

static void the_caret_moves_by_whole_characters_and_keeps_its_column(void **state) {
    Home *home = *state;
    press(home, KEYCODE_TAB);
    enter(home, "  世界x\ne\u0301e\u0301", false);
    press(home, KEYCODE_BACKSPACE);
    enter(home, "y", false);
    press(home, KEYCODE_UP);
    press(home, KEYCODE_DELETE);
    assert_string_equal(snippet_of(home), "  世x\n  e\u0301y");
}

static void after_an_error_the_text_is_there_to_mend(void **state) {
    Home *home = *state;
    enter(home, "a();\nb(;\nc();", true);
    snippet_of(home);
    home_report(home, "expected expression", 2, 3);
    enter(home, ")", false);
    assert_true(shows(home, "▶  2 b();"));
    assert_true(shows(home, "expected expression"));
    assert_string_equal(snippet_of(home), "a();\nb();\nc();");
    assert_false(shows(home, "expected expression"));
}

static void cleared_text_can_be_brought_back(void **state) {
    Home *home = *state;
    enter(home, "mine();", true);
    press(home, KEYCODE_CTRL('x'));
    assert_int_equal(press(home, KEYCODE_CTRL('r')), HOME_STAY);
    assert_true(shows(home, "nothing to run"));
    press(home, KEYCODE_CTRL('y'));
    assert_string_equal(snippet_of(home), "mine();");
}

static void a_paste_past_the_limit_says_so(void **state) {
    for (int i = 0; i <= EDITOR_MAX_BYTES; i++)
        enter(*state, i % 50 ? "x" : "\n", true);
    assert_true(shows(*state, "256 KiB at most"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_list_runs_from_the_basics_to_the_browser, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_paste_is_text_wherever_the_focus_is, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_caret_moves_by_whole_characters_and_keeps_its_column,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(after_an_error_the_text_is_there_to_mend, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(cleared_text_can_be_brought_back, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_paste_past_the_limit_says_so, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
