/* Holds each built-in lesson to its trace. A question is checked by its wording, from the step on
 * which it is asked, so one that this file cannot check fails. */
#include "../ui/driver.h"
#include "support/test.h"

#include "base/mem.h"
#include "run/run.h"
#include "ui/home/catalog.h"
#include "ui/lesson/card.h"
#include "ui/lesson/lesson.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>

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
    } else if (phase) {
        phase += strlen(about_phase);
        char *name = mem_dup(phase, strcspn(phase, " "));
        const TimelineRun *run = next_run(timeline, position, name);
        buf_puts(out, run ? trace_phase_word(run->phase) : "");
        free(name);
    }
}

static void check_note(const Note *note, const Steps *steps) {
    const Canvas screen = {.columns = 80, .rows = 24};
    Card card = {.note = note};
    for (int side = 0; side < 2; side++, card.revealed = true)
        if (card_caption_rows(&card, &screen) > CARD_USUAL_ROWS)
            fail_msg("this note would squeeze the panels at 80x24: %s", note->written);
    if (!note->question)
        return;
    Buf answer = {0};
    add_true_answer(&answer, steps_timeline(steps), note->question,
                    steps_get(steps, lesson_step_of(note, steps)).position);
    assert_string_equal(note->choices[note->answer], buf_text(&answer));
    assert_non_null(note->text);
    buf_done(&answer);
}

/* A question can be answered only by someone who sees all of the code. */
static void check_fit(const CatalogEntry *entry, RunOptions options) {
    Driver *driver = driver_start(options, 80, 24);
    driver_wait_for(driver, "note 1/");
    driver_press(driver, "End");
    driver_wait_for(driver, "■ finished");
    driver_press(driver, "Home");
    assert_shows(driver, entry->header.title);
    for (const char *line = entry->source; *line != '\n'; line = strchr(line, '\n') + 1) {
        char *code = mem_dup(line, strcspn(line, "\n"));
        assert_shows(driver, code);
        free(code);
    }
    driver_close(driver);
}

static void check_lesson(void **state) {
    const CatalogEntry *entry = *state;
    RunOptions options = driver_options(entry->source);
    options.path = entry->path;
    lesson_apply_header(&options, &entry->header);
    if (entry->lesson > 0)
        check_fit(entry, options);
    Family *family = family_new();
    Timeline *timeline = family_main(family);
    Buf problems = {0};
    assert_int_equal(run_to_end(&options, family, NULL, NULL, &problems), 0);
    assert_int_equal(timeline_finish(timeline)->code, 0);
    Notes *notes = notes_new(timeline);
    notes_add_problems(notes, &problems);
    assert_string_equal(buf_text(&problems), "");
    assert_int_equal(notes_count(notes) > 0, entry->lesson > 0);

    Steps *steps = steps_new(timeline, layout_step_options(lesson_panels(notes)));
    steps_update(steps, TIMELINE_NEVER);
    for (size_t nth = 0; nth < notes_count(notes); nth++)
        check_note(notes_get(notes, nth), steps);
    steps_free(steps);
    buf_done(&problems);
    notes_free(notes);
    family_free(family);
}

int main(void) {
    Catalog catalog;
    catalog_init(&catalog);
    int failed = catalog.count == 0;
    for (int i = 0; i < catalog.count; i++) {
        const struct CMUnitTest tests[] = {
            {.name = catalog.entries[i].path,
             .test_func = check_lesson,
             .initial_state = &catalog.entries[i]},
        };
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    catalog_done(&catalog);
    return failed;
}
