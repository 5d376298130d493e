/* Holds each built-in lesson to its trace, and reads it through at 80x24 in every language. A
 * question is checked by its wording, from the step on which it is asked, so one that this file
 * cannot check fails. */
#include "../ui/driver.h"
#include "support/test.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "ui/home/catalog.h"
#include "ui/home/home.h"
#include "ui/lesson/card.h"
#include "ui/lesson/lesson.h"
#include "words/label.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 80,
    ROWS = 24
};

static void add_outputs(Buf *out, const Timeline *timeline, uint32_t position, bool all) {
    for (uint32_t nth = 0; nth < timeline_console_count(timeline) && (all || !out->len); nth++) {
        uint32_t index = timeline_console_event(timeline, nth);
        TraceEvent event = timeline_event(timeline, index);
        if (index >= position)
            buf_printf(out, "%s%.*s", out->len ? ", " : "", (int)event.text_len - 1, event.text);
    }
}

static const TimelineRun *next_run(const Timeline *timeline, uint32_t position, const char *name) {
    for (uint32_t nth = 0; nth < timeline_run_count(timeline); nth++) {
        const TimelineRun *run = timeline_run(timeline, nth);
        const TimelineTask *task = timeline_task(timeline, run->task);
        if (run->started_at >= position && !task->internal &&
            (!name || strcmp(name, timeline_string(timeline, task->name)) == 0))
            return run;
    }
    return NULL;
}

static void add_next_paint(Buf *out, const Timeline *timeline, uint32_t position) {
    for (uint32_t nth = timeline_first_aside_from(timeline, position);
         nth < timeline_aside_count(timeline) && !out->len; nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        if (aside.type != TRACE_PAINT)
            continue;
        json_t *rows = json_loadb(aside.text, aside.text_len, 0, NULL);
        buf_puts(out, json_string_value(json_object_get(json_array_get(rows, 0), "text")));
        json_decref(rows);
    }
}

/* As the script ends. */
static void add_jobs_without_thread(Buf *out, const Timeline *timeline) {
    int jobs = 0;
    int threads = 0;
    for (uint32_t at = 0; at < timeline_run(timeline, 0)->ended_at; at++) {
        TraceEvent event = timeline_event(timeline, at);
        jobs += event.threads > 0;
        threads = event.threads ? (int)event.threads : threads;
    }
    buf_printf(out, "%d", jobs - threads);
}

static void add_true_answer(Buf *out, const Timeline *timeline, const char *question,
                            uint32_t position) {
    static const char about_phase[] = "In which phase does ";
    const char *phase = strstr(question, about_phase);
    if (strstr(question, "What is printed next?")) {
        add_outputs(out, timeline, position, false);
    } else if (strstr(question, "In which order are the lines printed")) {
        add_outputs(out, timeline, position, true);
    } else if (strstr(question, "Which callback runs next?")) {
        const TimelineRun *run = next_run(timeline, position, NULL);
        if (run)
            label_add_task(out, timeline, run->task, TIMELINE_NEVER);
    } else if (strstr(question, "What is painted next?")) {
        add_next_paint(out, timeline, position);
    } else if (strstr(question, "How many jobs are left waiting for a thread?")) {
        add_jobs_without_thread(out, timeline);
    } else if (strstr(question, "When does onMicro run?")) {
        bool is_in_frame = next_run(timeline, position, "onMicro")->phase == PHASE_RENDER;
        buf_puts(out, is_in_frame ? "Before the page is drawn." : "After it is drawn.");
    } else if (phase) {
        phase += strlen(about_phase);
        char *name = mem_dup(phase, strcspn(phase, " "));
        const TimelineRun *run = next_run(timeline, position, name);
        buf_puts(out, run ? trace_phase_word(run->phase) : "");
        free(name);
    }
}

/* An export has other keys, or none. */
static void check_names_no_key(const char *text) {
    static const char *const signs[] = {"ress ", "arrow", " key", "→", "←", "Enter", "Esc", "Ctrl"};
    for (size_t i = 0; text && i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            fail_msg("a key belongs after [viewer]: %s", text);
}

static void check_truth(const Note *note, const Steps *steps) {
    check_names_no_key(note->text);
    check_names_no_key(note->question);
    /* What would happen in another run is for lesson-output.test.js, which makes it happen. */
    if (!note->question || strstr(note->question, "Suppose that"))
        return;
    Buf answer = {0};
    add_true_answer(&answer, steps_timeline(steps), note->question,
                    steps_get(steps, lesson_step_of(note, steps)).position);
    assert_string_equal(note->choices[note->answer], buf_text(&answer));
    assert_non_null(note->text);
    buf_done(&answer);
}

/* cmocka would cut a screen short. */
static void fail_on(const char *screen, const char *fault, const char *text) {
    fputs(screen, stderr);
    fail_msg("%s: %s", fault, text);
}

static void add_unbroken(Buf *out, const char *text) {
    static const char NO_BREAK_SPACE[] = "\u00A0";
    for (; *text; text++) {
        if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
            text++;
        else if (*text != ' ' && *text != '\n')
            buf_putc(out, *text);
    }
}

/* All of it, wherever its rows are broken. */
static void check_shows(const char *screen, const char *text) {
    Buf all = {0};
    Buf part = {0};
    add_unbroken(&all, screen);
    add_unbroken(&part, text ? text : "");
    if (!strstr(buf_text(&all), buf_text(&part)))
        fail_on(screen, "not whole", text);
    buf_done(&all);
    buf_done(&part);
}

static void check_no_english(const char *screen) {
    static const char *const words[] = {" the ", "The ", " is ", " and ", " with ", "step "};
    for (size_t i = 0; lang_current() != ENGLISH && i < COUNT_OF(words); i++)
        if (strstr(screen, words[i]))
            fail_on(screen, "English", words[i]);
}

static void check_card(Driver *driver, const CatalogEntry *entry, Card card) {
    const Note *note = card.note;
    const char *screen = driver_screen(driver);
    if (card_caption_rows(&card, &(Canvas){.columns = COLUMNS, .rows = ROWS}) > CARD_USUAL_ROWS)
        fail_on(screen, "it squeezes the panels", note->written);
    check_no_english(screen);
    check_shows(screen, entry->header.title);
    check_shows(screen, card_is_asking(&card) ? note->question : card.text);
    check_shows(screen, card.revealed ? note->choices[note->answer] : note->chapter);
    for (int i = 0; card_is_asking(&card) && i < note->choice_count; i++)
        check_shows(screen, note->choices[i]);
    /* A question can be answered only by someone who sees all of the code. */
    for (const char *line = entry->code; *line && *line != '\n'; line = strchr(line, '\n') + 1) {
        char *code = mem_dup(line, strcspn(line, "\n"));
        if (!strstr(screen, code))
            fail_on(screen, "not whole", code);
        free(code);
    }
}

/* A wrong answer has the longest heading. */
static void read_through(Driver *driver, const CatalogEntry *entry) {
    const Notes *notes = session_notes(driver->session);
    for (size_t nth = 0; nth < notes_count(notes); nth++) {
        const Note *note = notes_get(notes, nth);
        Buf text = {0};
        notes_add_viewer_text(&text, note);
        Card card = {.note = note, .text = buf_text(&text)};
        check_card(driver, entry, card);
        if (note->question) {
            driver_press(driver, note->answer ? "1" : "2");
            card.revealed = true;
            check_card(driver, entry, card);
        }
        driver_press(driver, "]");
        buf_done(&text);
    }
}

static void check_listed(const CatalogEntry *entry, int index) {
    Home *home = home_new(NULL, NULL);
    for (int i = 0; i < index; i++)
        home_key(home, (Key){.code = KEYCODE_DOWN});
    Canvas canvas = {0};
    Buf screen = {0};
    canvas_reset(&canvas, COLUMNS, ROWS);
    home_draw(home, &canvas);
    canvas_add_text(&screen, &canvas);
    check_shows(screen.data, entry->header.title);
    check_shows(screen.data, entry->header.section);
    check_shows(screen.data, entry->header.about);
    check_no_english(screen.data);
    buf_done(&screen);
    canvas_done(&canvas);
    home_free(home);
}

static void check_run(const CatalogEntry *entry) {
    RunOptions options = driver_options(entry->source);
    options.path = entry->path;
    lesson_apply_header(&options, &entry->header);
    Driver *driver = driver_start(options, COLUMNS, ROWS);
    driver_read_all(driver);
    const Notes *notes = session_notes(driver->session);
    Buf problems = {0};
    notes_add_problems(notes, &problems);
    assert_string_equal(buf_text(&problems), "");
    assert_int_equal(notes_count(notes) > 0, entry->lesson > 0);
    for (size_t nth = 0; lang_current() == ENGLISH && nth < notes_count(notes); nth++)
        check_truth(notes_get(notes, nth), session_steps(driver->session));
    read_through(driver, entry);
    buf_done(&problems);
    driver_close(driver);
}

typedef struct {
    const Catalog *catalog;
    int index;
} Subject;

static void check_lesson(void **state) {
    const Subject *subject = *state;
    check_listed(&subject->catalog->entries[subject->index], subject->index);
    check_run(&subject->catalog->entries[subject->index]);
}

/* An argument such as "ja course/2*" picks some of them. */
int main(int argc, char **argv) {
    setenv("XDG_STATE_HOME", "/dev/null", 1);
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    int failed = 0;
    for (const Language *language = LANGUAGES; language->code; language++) {
        lang_use(language);
        Catalog catalog;
        catalog_init(&catalog);
        failed += catalog.lesson_count == 0;
        for (int i = 0; i < catalog.count; i++) {
            Buf name = {0};
            buf_printf(&name, "%s %s", language->code, catalog.entries[i].path);
            const struct CMUnitTest tests[] = {{.name = name.data,
                                                .test_func = check_lesson,
                                                .initial_state = &(Subject){&catalog, i}}};
            failed += cmocka_run_group_tests(tests, NULL, NULL);
            buf_done(&name);
        }
        catalog_done(&catalog);
    }
    return failed > 0;
}
