/* Golden screens, and the laws that every screen obeys. The `golden-screens` target of the build
 * writes the golden files anew; read the difference before you accept it. */
#include "driver.h"

#include "base/mem.h"
#include "narrate/narrate.h"
#include "support/test.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BASICS "cases/basics/"
#define SEATS "recordings/v2-seats.loop"
#define SUITE "recordings/v2-suite.loop"

typedef struct {
    const char *name, *script;
    int columns, rows;
    const char *keys;
} Golden;

static const Golden goldens[] = {
    {"start", BASICS "2-zero-timeout.js", 80, 24, ""},
    {"zero-means-one", BASICS "2-zero-timeout.js", 80, 24, "→*5"},
    {"both-queues", BASICS "5-promise-before-timer.js", 80, 24, "↓*2 ←"},
    {"three-timers", BASICS "4-timers-loop-call.js", 120, 36, "→*11"},
    {"large", BASICS "4-timers-loop-call.js", 200, 50, "↓*3 →"},
    {"focus", BASICS "4-timers-loop-call.js", 80, 24, "b 4 Enter End Shift-Tab ↑"},
    {"wide-characters", "ui/fixtures/wide.js", 80, 24, "↓*2 → v"},
    {"crowd", "ui/fixtures/crowd.js", 80, 24, "↓*2"},
    {"browser", "cases/browser/task-and-microtask.js", 80, 24, "↓*2"},
    {"syntax-error", "let a = 1;\nlet b = (a +;\n", 80, 24, ""},
    {"help", BASICS "2-zero-timeout.js", 120, 36, "?"},
    {"too-small", BASICS "2-zero-timeout.js", 40, 10, ""},
    {"outline", SUITE, 80, 24, ""},
    {"outline-wide", SUITE, 120, 36, "↓"},
    {"failed-test", SUITE, 80, 24, "Enter End"},
    {"cut-in", SEATS, 80, 24, "Enter ↓"},
    {"request-wide", SEATS, 120, 36, "Enter End"},
};

static void matches_its_golden_file(void **state) {
    const Golden *golden = *state;
    Driver *driver = driver_open(golden->script, golden->columns, golden->rows);
    driver_press(driver, golden->keys);
    Buf screen = {0};
    Buf path = {0};
    Buf expected = {0};
    driver_dump(&screen, session_draw(driver->session));
    buf_printf(&path, "ui/golden/%s.txt", golden->name);
    FILE *file = getenv("UPDATE_GOLDEN") ? fopen(path.data, "w") : NULL;
    if (file) {
        fputs(screen.data, file);
        fclose(file);
    }
    assert_int_equal(buf_read_file(&expected, path.data, SIZE_MAX), 0);
    if (strcmp(screen.data, buf_text(&expected)) != 0) {
        fputs(screen.data, stderr);
        fail_msg("the screen above is not %s", path.data);
    }
    buf_done(&screen);
    buf_done(&path);
    buf_done(&expected);
    driver_close(driver);
}

static void for_each_case(void (*check)(const char *script)) {
    glob_t found;
    assert_int_equal(
        glob("cases/{basics,async,errors,browser}/[0-9a-f]*.js", GLOB_BRACE, NULL, &found), 0);
    assert_int_equal(
        glob("cases/{microtasks,errors}/t*.js", GLOB_BRACE | GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check(found.gl_pathv[i]);
    globfree(&found);
}

static char *dump(Driver *driver) {
    Buf screen = {0};
    driver_dump(&screen, session_draw(driver->session));
    return buf_take(&screen);
}

static void check_back_equals_forward(const char *script) {
    Driver *driver = driver_open(script, 120, 36);
    uint32_t last = steps_last(session_steps(driver->session));
    char **screens = mem_alloc(last, sizeof *screens);
    for (uint32_t step = 0; step < last; step++) {
        screens[step] = dump(driver);
        driver_press(driver, "→");
    }
    for (uint32_t step = last; step-- > 0;) {
        driver_press(driver, "←");
        char *screen = dump(driver);
        assert_string_equal(screen, screens[step]);
        free(screen);
        free(screens[step]);
    }
    free((void *)screens);
    driver_close(driver);
}

static void stepping_back_gives_the_screen_that_stepping_forward_gave(void **state) {
    (void)state;
    for_each_case(check_back_equals_forward);
}

/* The panels alone: the status row and the sentence change whatever happens. */
static char *dump_panels(Driver *driver) {
    Canvas *canvas = session_draw(driver->session);
    Layout layout = layout_compute(canvas->columns, canvas->rows, &(LayoutRequest){0});
    const Rect others[] = {layout.status, layout.caption, layout.hints};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        canvas_fill(canvas, others[i], PLAIN(ROLE_TEXT), " ");
    Buf screen = {0};
    driver_dump(&screen, canvas);
    return buf_take(&screen);
}

static void check_sentence_fits(Driver *driver, uint32_t step) {
    const Steps *steps = session_steps(driver->session);
    Buf sentence = {0};
    narrate_add_fact(&sentence, steps, step);
    buf_putc(&sentence, ' ');
    narrate_add_rule(&sentence, steps, step, session_state(driver->session, step));
    if (canvas_wrap(NULL, (Rect){.width = 78}, PLAIN(ROLE_TEXT), sentence.data) > 2)
        fail_msg("too long for 80 columns: %s", sentence.data);
    buf_done(&sentence);
}

static void check_each_step(const char *script) {
    Driver *driver = driver_open(script, 80, 24);
    char *before = dump_panels(driver);
    /* The finish is told by the status row. */
    for (uint32_t step = 1; step < steps_last(session_steps(driver->session)); step++) {
        driver_press(driver, "→");
        char *after = dump_panels(driver);
        if (strcmp(before, after) == 0)
            fail_msg("%s: step %u changes no panel", script, step);
        free(before);
        before = after;
        check_sentence_fits(driver, step);
    }
    free(before);
    driver_close(driver);
}

static void every_step_changes_a_panel_and_its_sentence_fits(void **state) {
    (void)state;
    for_each_case(check_each_step);
}

static void every_glyph_has_an_ascii_twin(void **state) {
    (void)state;
    Driver *driver = driver_open(BASICS "4-timers-loop-call.js", 120, 36);
    driver_press(driver, "b 18 Enter");
    Buf text = {0};
    while (session_step(driver->session) < steps_last(session_steps(driver->session))) {
        driver_press(driver, "→");
        Canvas *canvas = session_draw(driver->session);
        canvas_make_ascii(canvas);
        buf_truncate(&text, 0);
        canvas_add_text(&text, canvas);
        assert_ptr_equal(strchr(text.data, '?'), strstr(text.data, "? help"));
    }
    buf_done(&text);
    driver_close(driver);
}

int main(void) {
    enum {
        LAW_COUNT = 3
    };
    struct CMUnitTest tests[LAW_COUNT + COUNT_OF(goldens)] = {
        cmocka_unit_test(stepping_back_gives_the_screen_that_stepping_forward_gave),
        cmocka_unit_test(every_step_changes_a_panel_and_its_sentence_fits),
        cmocka_unit_test(every_glyph_has_an_ascii_twin),
    };
    for (size_t i = 0; i < COUNT_OF(goldens); i++)
        tests[LAW_COUNT + i] = (struct CMUnitTest){.name = goldens[i].name,
                                                   .test_func = matches_its_golden_file,
                                                   .initial_state = (void *)&goldens[i]};
    /* From there the scripts have short names, which are the same in every checkout. */
    if (chdir("..") != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
