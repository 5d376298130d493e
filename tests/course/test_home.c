#include "support/test.h"

#include "base/mem.h"
#include "base/text.h"
#include "ui/home/home.h"
#include "ui/input/editor.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    *state = home_new(NULL, NULL);
    return 0;
}

static int tear_down(void **state) {
    home_free(*state);
    return 0;
}

static void select_lesson(Home *home, const char *path) {
    press(home, KEYCODE_HOME);
    for (int i = 0; i < 100 && !strstr(home_selected_path(home), path); i++)
        press(home, KEYCODE_DOWN);
}

static void the_lessons_keep_their_numbers_and_their_options(void **state) {
    Home *home = *state;
    press(home, KEYCODE_UP);
    assert_string_equal(run_with(home, KEYCODE_ENTER).path, "1-sync-logs.js");
    select_lesson(home, "course/19-clicks.js");
    assert_true(shows(home, "19 A click, real and scripted"));
    RunOptions options = run_with(home, KEYCODE_ENTER);
    assert_int_equal(options.host, HOST_BROWSER);
    assert_string_equal(options.clicks[0], "go");
}

static void a_copy_has_the_code_and_its_responses_but_no_notes(void **state) {
    select_lesson(*state, "stale-response");
    press(*state, 'e');
    const char *code = snippet_of(*state);
    assert_non_null(strstr(code, "300);\n\n/* loopscope\nfetch: /q/1 "));
    assert_null(strstr(code, "@ "));
}

/* Each test below works in a folder of its own, which also holds the state. */
static int enter_scratch(void **state) {
    char *folder = mem_strdup(P_tmpdir "/loopscope-test-XXXXXX");
    *state = folder;
    return !mkdtemp(folder) || chdir(folder) || setenv("XDG_STATE_HOME", folder, 1);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int leave_scratch(void **state) {
    int status = chdir("/") || nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status || setenv("XDG_STATE_HOME", "/dev/null", 1);
}

static void put(const char *path, const char *bytes, size_t len) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fwrite(bytes, 1, len, file);
    assert_int_equal(fclose(file), 0);
}

#define PUT(path, literal) put(path, literal, sizeof(literal) - 1)

static void finish(const char *folder, const char *path) {
    Home *home = home_new(folder, NULL);
    select_lesson(home, path);
    home_mark_finished(home);
    assert_true(shows(home, "✓│"));
    home_free(home);
}

static void check_opens_on(const char *folder, const char *path, const char *tally) {
    Home *home = home_new(folder, NULL);
    assert_string_equal(home_selected_path(home), path);
    assert_true(tally ? shows(home, tally) : !shows(home, "✓"));
    home_free(home);
}

static void the_list_remembers_what_was_finished(void **state) {
    (void)state;
    check_opens_on(NULL, "1-sync-logs.js", NULL);
    assert_int_not_equal(access("loopscope", F_OK), 0);
    Home *meanwhile = home_new(NULL, NULL);
    finish(NULL, "01-call");
    select_lesson(meanwhile, "03-web");
    home_mark_finished(meanwhile);
    home_free(meanwhile);
    check_opens_on(NULL, "course/02-heap.js", "✓ 2/");
}

static void state_that_is_damaged_or_cannot_be_written_does_no_harm(void **state) {
    (void)state;
    PUT("loopscope", "a file in the folder's place");
    finish(NULL, "01-call");
    check_opens_on(NULL, "1-sync-logs.js", NULL);

    assert_int_equal(remove("loopscope") || mkdir("loopscope", 0700), 0);
    assert_int_equal(mkfifo("loopscope/finished", 0600), 0);
    finish(NULL, "01-call");
    check_opens_on(NULL, "1-sync-logs.js", NULL);

    assert_int_equal(remove("loopscope/finished"), 0);
    PUT("loopscope/finished", "\xff\0{\ncourse/02-heap.js\ncourse/03-w");
    finish(NULL, "01-call");
    check_opens_on(NULL, "course/03-web-apis.js", "✓ 2/");
}

static void a_folder_lists_its_lessons_and_runs_none_unasked(void **state) {
    Buf error = {0};
    assert_null(home_new(".", &error));
    assert_non_null(strstr(error.data, "has no lessons"));
    buf_done(&error);

    PUT("10.js", "a();\n/* loopscope\ntitle: Ten\nrun: --browser\n*/\n");
    PUT("2.mjs", "\xEF\xBB\xBF/* loopscope\r\ntitle: Two\r\n@ begin\r\nSecret\r\n*/\r\nb();\r\n");
    PUT("3.html", "<script>\n/* loopscope\ntitle: Three\n*/\n</script>");
    PUT("4.loop", "");
    PUT("plain.js", "c();");
    PUT("export.html", "<!doctype html>");
    PUT(".hidden.js", "");
    assert_int_equal(mkfifo("pipe.js", 0600), 0);
    Home *home = home_new(".", NULL);
    static const char *const rows[] = {"▶ plain.js", " 1 Two", " 2 Three", " 3 4.loop", " 4 Ten"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_true(shows(home, rows[i]));
    assert_false(shows(home, "export") || shows(home, "hidden") || shows(home, "pipe"));
    assert_int_equal(home_preview_area(home).width, 0);
    select_lesson(home, "2.mjs");
    assert_true(shows(home, "b(); ") && !shows(home, "Secret"));
    assert_null(run_with(home, KEYCODE_ENTER).source);
    select_lesson(home, "10.js");
    assert_int_equal(run_with(home, KEYCODE_ENTER).host, HOST_BROWSER);
    home_free(home);

    finish(*state, "2.mjs");
    check_opens_on(".", "./3.html", "✓ 1/4");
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
    setenv("XDG_STATE_HOME", "/dev/null", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_lessons_keep_their_numbers_and_their_options, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_copy_has_the_code_and_its_responses_but_no_notes, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_list_remembers_what_was_finished, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(state_that_is_damaged_or_cannot_be_written_does_no_harm,
                                        enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_folder_lists_its_lessons_and_runs_none_unasked,
                                        enter_scratch, leave_scratch),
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
