#include "../ui/driver.h"
#include "support/test.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "notes/translate.h"
#include "words/label.h"

#include <string.h>

/* Three lines, so that a block after it starts on line 4. */
#define CODE                                                                           \
    "setTimeout(function foo() { console.log('fo o'); }, 5);\n"                        \
    "Promise.resolve().then(function boo() { console.log('boo'); }).then(() => {});\n" \
    "console.log('one'); console.log('two');\n"

typedef struct {
    Timeline *timeline;
    Notes *notes;
    Buf text;
} Annotated;

static Annotated annotate(const char *code, const char *block) {
    Annotated made = {0};
    buf_puts(&made.text, code);
    if (block)
        buf_printf(&made.text, "/* loopscope\n%s*/\n", block);
    made.timeline = driver_trace(made.text.data);
    made.notes = notes_new(made.timeline);
    return made;
}

static void release(Annotated *made) {
    notes_free(made->notes);
    timeline_free(made->timeline);
    buf_done(&made->text);
}

static const char *problems_of(Annotated *made) {
    buf_truncate(&made->text, 0);
    notes_add_problems(made->notes, &made->text);
    return buf_text(&made->text);
}

static TraceEvent event_of(const Annotated *made, size_t nth) {
    assert_true(nth < notes_count(made->notes));
    return timeline_event(made->timeline, notes_get(made->notes, nth)->at);
}

static const char *task_name(const Annotated *made, TraceTask task) {
    return timeline_string(made->timeline, timeline_task(made->timeline, task)->name);
}

static void write_note(Annotated *made, uint32_t at, const char *text) {
    assert_int_equal(notes_write(made->notes, made->timeline, at, text, &made->text), 0);
}

static void carry_over(const Annotated *from, Annotated *to) {
    TimelineText record = timeline_notes(from->timeline);
    TraceEvent event = {.type = TRACE_NOTES, .text = record.text, .text_len = record.len};
    assert_int_equal(timeline_append(to->timeline, &event, &to->text), TIMELINE_OK);
    notes_update(to->notes);
}

static void every_part_of_a_block_is_read(void **state) {
    (void)state;
    Annotated made = annotate(CODE, "title: T\r\npanels: stack, ring\r\n\r\n"
                                    "@ foo: start\r\n? Which\r\none?\r\n[ ] a\r\n[x] b\r\nWhy.\r\n"
                                    "  @ begin\n  # First\n  one\n  two\n\n  three\n");
    assert_string_equal(problems_of(&made), "");
    assert_string_equal(notes_header(made.notes)->title, "T");
    assert_int_equal(notes_header(made.notes)->panels, NOTES_PANEL_STACK | NOTES_PANEL_RING);
    assert_int_equal(notes_count(made.notes), 2);
    assert_string_equal(notes_get(made.notes, 0)->text, "one two\nthree");
    const Note *question = notes_get(made.notes, 1);
    assert_string_equal(question->question, "Which one?");
    assert_string_equal(question->choices[question->answer], "b");
    assert_string_equal(question->text, "Why.");
    assert_null(notes_chapter(made.notes, 0));
    assert_string_equal(notes_chapter(made.notes, question->at + 1), "First");
    assert_int_equal(notes_source_line_count(made.notes, timeline_source_file(made.timeline, 0)),
                     3);
    release(&made);
}

static void a_star_on_every_line_is_no_part_of_the_notes(void **state) {
    (void)state;
    Annotated made = annotate(CODE, " * title: T\n *\n * @ begin\n * one\n * * two\n *\n ");
    assert_string_equal(problems_of(&made), "");
    assert_string_equal(notes_header(made.notes)->title, "T");
    assert_string_equal(notes_get(made.notes, 0)->written, "one\n* two");
    release(&made);

    made = annotate(CODE, "@ begin\n* one\n* two\n");
    assert_string_equal(notes_get(made.notes, 0)->written, "* one\n* two");
    release(&made);
}

static void code_after_the_end_of_a_block_is_shown(void **state) {
    (void)state;
    Annotated made = annotate("/* loopscope\n@ begin\nSecret. */ console.log(1);\n  \n", NULL);
    TraceString file = timeline_source_file(made.timeline, 0);
    assert_int_equal(notes_source_line_count(made.notes, file), 3);
    TimelineText last = notes_source_line(made.notes, file, 3);
    assert_int_equal(last.len, strlen("console.log(1);"));
    assert_memory_equal(last.text, "console.log(1);", last.len);
    release(&made);
}

static void anchors_pick_the_callback_the_event_and_the_occurrence(void **state) {
    (void)state;
    Annotated made = annotate(CODE, "@ foo: output \"fo o\"\nc\n@ script: output #2\nb\n"
                                    "@ boo: enqueue\na\n@ foo: drain\nd\n");
    assert_string_equal(problems_of(&made), "");
    assert_string_equal(task_name(&made, event_of(&made, 0).task), "boo");
    assert_memory_equal(event_of(&made, 1).text, "two\n", 4);
    assert_memory_equal(event_of(&made, 2).text, "fo o\n", 5);
    assert_int_equal(event_of(&made, 3).type, TRACE_DRAIN);
    release(&made);
}

static void a_mistake_names_its_line_and_spares_the_other_notes(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"tilte: x\n", "[eval]:5: expected title:"},
        {"panels: stack queue\n", "[eval]:5: there is no panel 'queue'"},
        {"run: --watch\n", "[eval]:5: unexpected '--watch'"},
        {"\n@ foo: starts\nx\n", "[eval]:6: 'starts' is not an event"},
        {"@ foo start\nx\n", "[eval]:5: 'foo start' is neither an event nor a callback"},
        {"@ then:3: starts\nx\n", "[eval]:5: 'starts' is not an event"},
        {"fetch： /a 404\n", "[eval]:5: expected title:"},
        {"@\nx\n", "[eval]:5: '' is not an event"},
        {"@ line 9\nx\n", "[eval]:5: nothing in this run matches \"@ line 9\""},
        {"@ line 0\nx\n", "[eval]:5: unexpected '0'"},
        {"@ start #0\nx\n", "[eval]:5: '#0' is not an occurrence"},
        {"@ start #99999999999\nx\n", "is not an occurrence"},
        {"@ output two words\nx\n",
         "[eval]:5: unexpected 'words' after the event: text with spaces"},
        {"@ begin\nx\n[x] a\n", "[eval]:7: a choice needs a \"? question\""},
        {"@ begin\n? q\n[ ] a\n[ ] b\n", "[eval]:6: a question needs choices"},
        {"@ begin\n? q\n[x] a\n[x] b\n", "[eval]:8: only one choice"},
        {"@ bar: start #2\nlost\n", "[eval]:5: nothing in this run matches \"@ bar: start #2\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buf block = {0};
        buf_printf(&block, "%s@ finish\nstill here\n", cases[i][0]);
        Annotated made = annotate(CODE, block.data);
        if (!strstr(problems_of(&made), cases[i][1]))
            fail_msg("expected <%s> in <%s>", cases[i][1], problems_of(&made));
        assert_int_equal(notes_count(made.notes), 1);
        release(&made);
        buf_done(&block);
    }
}

static uint32_t place_of(const char *code, const char *anchor) {
    Buf block = {0};
    buf_printf(&block, "@ %s\nx\n", anchor);
    Annotated made = annotate(code, block.data);
    assert_string_equal(problems_of(&made), "");
    uint32_t at = notes_get(made.notes, 0)->at;
    release(&made);
    buf_done(&block);
    return at;
}

#define LABELLED                                                             \
    "const wait = (ms) => new Promise((go) => setTimeout(go, ms));\n"        \
    "function twice(n) { console.log('完了！ a: end'); return n * 2; }\n" \
    "function save() {}\n"                                                   \
    "setTimeout(save, 20); setTimeout(save, 30);\n"                          \
    "wait(300);\n"                                                           \
    "twice(1); twice(2);\n"                                                  \
    "setImmediate(() => save({ a: 1 }));\n"                                  \
    "setImmediate(() => console.log('got: x'));\n"

static void an_anchor_can_be_written_as_the_screen_has_it(void **state) {
    (void)state;
    static const char *const twins[][2] = {
        {"line 6", "line twice(1)"},
        {"script: line 6 #2", "line twice(1) #2"},
        {"main script: end", "script: end"},
        {"wait(300): wait", "timeout: wait #3"},
        {"wait(300)", "timeout: start #3"},
        {"save (20 ms): wait", "save: wait"},
        {"save (30 ms): start", "save: start #2"},
        {"save#2", "save: start #2"},
        {"`save`", "save: start"},
        {"timeout:1: enqueue", "timeout: enqueue #3"},
        {"() => save({ a: 1 }): end", "immediate: end"},
        {"() => log('got: x')", "immediate: start #2"},
        {"() => console.log('got: x')", "immediate: start #2"},
        {"() => log('got: x'): end", "immediate: end #2"},
        {"call twice(2)", "call twice #2"},
        {"twice(2)", "call twice #2"},
        {"twice(): start", "call twice"},
        {"twice: output #2", "output #2"},
        {"twice(1): end", "return #7"},
        {"phase idle/prepare", "phase idle"},
        {"output \"a: end\"", "output"},
        {"output 完了！", "output"},
        {"ｓａｖｅ：　start　＃２", "save: start #2"},
        {"output　”完了! a”", "output"},
        {"line　６", "line 6"},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (place_of(LABELLED, twins[i][0]) != place_of(LABELLED, twins[i][1]))
            fail_msg("<%s> is not where <%s> is", twins[i][0], twins[i][1]);
}

static void a_label_from_any_language_works_in_every_other(void **state) {
    (void)state;
    uint32_t at = place_of(CODE, "script: end");
    Annotated plain = annotate(CODE, NULL);
    for (const Language *author = LANGUAGES; author->code; author++) {
        lang_use(author);
        buf_truncate(&plain.text, 0);
        label_add_task(&plain.text, plain.timeline, 0, TIMELINE_NEVER);
        buf_puts(&plain.text, ": end");
        lang_use(author[1].code ? author + 1 : ENGLISH);
        assert_int_equal(place_of(CODE, plain.text.data), at);
    }
    release(&plain);
}

static void full_width_signs_work_as_ascii_ones_do(void **state) {
    (void)state;
    Annotated made =
        annotate(CODE, "title：　題\npanels：stack、ring\n"
                       "　＠script：end\n＃章\n？次は\nどれ？\n［　］foo\n［ｘ］　boo　\n[］無\n"
                       "先に\nboo が\n動く。\nthen\nnext\n"
                       "＠ finish\n＃１は数\n\n한국어\n문장\n");
    assert_string_equal(problems_of(&made), "");
    assert_string_equal(notes_header(made.notes)->title, "題");
    assert_int_equal(notes_header(made.notes)->panels, NOTES_PANEL_STACK | NOTES_PANEL_RING);
    const Note *note = notes_get(made.notes, 0);
    assert_string_equal(note->chapter, "章");
    assert_string_equal(note->question, "次はどれ？");
    assert_int_equal(note->choice_count, 3);
    assert_string_equal(note->choices[note->answer], "boo");
    assert_string_equal(note->text, "先にboo が動く。then next");
    assert_string_equal(notes_get(made.notes, 1)->text, "＃１は数\n한국어 문장");
    release(&made);
}

static void a_choice_can_be_a_markdown_task_or_have_a_cross(void **state) {
    (void)state;
    Annotated made = annotate(CODE, "@ script: end\n? Who?\n- [ ] foo\n［×］boo\n- so it is\n");
    assert_string_equal(problems_of(&made), "");
    const Note *note = notes_get(made.notes, 0);
    assert_string_equal(note->choices[0], "foo");
    assert_int_equal(note->answer, 1);
    assert_string_equal(note->text, "- so it is");
    release(&made);
}

static void an_answer_that_the_run_contradicts_gets_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"script: end\n? q\n[x] foo\n[ ] boo",
         "[eval]:5: the marked answer is \"foo\", but boo runs"},
        {"script: end\n? q\n[x] `foo()`\n[ ] none", "but boo runs next"},
        {"script: end\n? q\n[x] fooが先\n[ ] booが先", "but boo runs next"},
        {"script: end\n? q\n[x] () => {}\n[ ] foo", "but boo runs next"},
        {"boo: end\n? q\n[x] boo\n[ ] foo", "but () => {} runs next"},
        {"foo: end\n? q\n[x] boo\n[ ] none", "but no callback runs after this"},
        {"script: end\n? q\n[ ] foo\n[x] boo", NULL},
        {"script: end\n? q\n[x] boo, foo\n[ ] foo, boo", NULL},
        {"script: end\n? q\n[x] food\n[ ] boo", NULL},
        {"script: end\n? q\n[x] foo is late\n[ ] on time", NULL},
        {"script: end\n? Which is last?\n[x!] foo\n[ ] boo", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buf block = {0};
        buf_printf(&block, "@ %s\n", cases[i][0]);
        Annotated made = annotate(CODE, block.data);
        const char *problems = problems_of(&made);
        if (cases[i][1] ? !strstr(problems, cases[i][1]) : *problems != '\0')
            fail_msg("<%s> gave <%s>", cases[i][0], problems);
        assert_int_equal(notes_count(made.notes), 1);
        release(&made);
        buf_done(&block);
    }
    Annotated skipped = annotate("Promise.reject().then(function a() {}).catch(function b() {});\n",
                                 "@ script: end\n? q\n[x] b\n[ ] a\n");
    assert_string_equal(problems_of(&skipped), "");
    release(&skipped);
}

static void list_prose(void *out, const char *lesson, const char *role, char **text) {
    (void)role;
    buf_printf(out, "%s/%s;", lesson, *text);
}

static void only_prose_is_for_translators(void **state) {
    (void)state;
    const char *script = CODE "/* loopscope\ntitle: T\npanels: ring\n@ foo: start\n# C\n? Q\n"
                              "[x] a, b\n[ ] In words.\nWhy\nso.\n[viewer] Press\nx.\n*/";
    Buf found = {0};
    notes_visit_prose(script, strlen(script), list_prose, &found);
    assert_string_equal(found.data, "T/T;T/C;T/Q;T/In words.;T/Why so.;T/Press x.;");
    buf_done(&found);
}

static void the_course_is_translated_and_a_teachers_own_words_are_not(void **state) {
    (void)state;
    lang_use(lang_find("es"));
    Annotated ours = annotate(CODE, "title: The call stack\n@ begin\n# To remember\nMine.\n");
    Annotated theirs = annotate(CODE, "title: Mine\n@ begin\n# To remember\n");
    lang_use(ENGLISH);
    assert_string_equal(notes_header(ours.notes)->title, "La pila de llamadas");
    assert_string_equal(notes_get(ours.notes, 0)->written, "# Para recordar\nMine.");
    assert_string_equal(notes_get(theirs.notes, 0)->chapter, "To remember");
    release(&ours);
    release(&theirs);
}

static void a_note_can_be_written_on_any_event(void **state) {
    (void)state;
    Annotated made = annotate(CODE "setImmediate({ 'a: \"b\" #2'() {} }['a: \"b\" #2']);\n", NULL);
    uint32_t count = timeline_count(made.timeline);
    for (uint32_t at = 0; at < count; at++) {
        write_note(&made, at, "x");
        assert_int_equal(notes_count(made.notes), at + 1);
        assert_int_equal(notes_get(made.notes, at)->at, at);
    }
    release(&made);
}

static void a_written_note_survives_changes_and_is_kept_when_it_does_not(void **state) {
    (void)state;
    Annotated first = annotate(CODE, "@ foo: output\nfrom the script\n");
    write_note(&first, notes_get(first.notes, 0)->at, "title: Mine\nfrom the viewer");
    assert_int_equal(notes_count(first.notes), 1);

    Annotated renamed = annotate("setTimeout(function bar() { console.log('foo'); });\n", NULL);
    carry_over(&first, &renamed);
    assert_int_equal(notes_count(renamed.notes), 0);
    assert_non_null(strstr(problems_of(&renamed), "not shown: from the viewer"));
    write_note(&renamed, 0, "another");

    Annotated mended = annotate("console.log(0);\n\nsetImmediate(() => console.log(1));\n"
                                "setTimeout(function foo() { console.log('foo'); }, 9);\n",
                                NULL);
    carry_over(&renamed, &mended);
    assert_string_equal(problems_of(&mended), "");
    assert_string_equal(notes_header(mended.notes)->title, "Mine");
    assert_memory_equal(event_of(&mended, 1).text, "foo\n", 4);
    release(&first);
    release(&renamed);
    release(&mended);
}

static void a_written_note_stays_with_an_anonymous_callback(void **state) {
    (void)state;
    static const char *const edits[] = {
        "setTimeout(() => {\nconsole.log('z');\n}, 1);\nsetTimeout(() => {\n  "
        "console.log('a');\n}, 9);\n",
        "\nsetTimeout(() => {\nconsole.log('a mended');\n}, 9);\n",
    };
    Annotated first = annotate("setTimeout(() => {\nconsole.log('a');\n}, 9);\n", NULL);
    write_note(&first, timeline_run(first.timeline, 1)->started_at, "on a");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        Annotated edited = annotate(edits[i], NULL);
        carry_over(&first, &edited);
        const TimelineRun *last =
            timeline_run(edited.timeline, timeline_run_count(edited.timeline) - 1);
        assert_int_equal(notes_count(edited.notes), 1);
        assert_int_equal(notes_get(edited.notes, 0)->at, last->started_at);
        release(&edited);
    }
    release(&first);
}

static void a_written_note_does_not_pass_to_a_neighbour(void **state) {
    (void)state;
    Annotated first = annotate("console.log('one');\nconsole.log('two');\n", NULL);
    write_note(&first, timeline_console_event(first.timeline, 0), "on one");
    write_note(&first, timeline_console_event(first.timeline, 1), "on two");
    Annotated edited = annotate("console.log(\"two\")\n", NULL);
    carry_over(&first, &edited);
    assert_int_equal(notes_count(edited.notes), 1);
    assert_string_equal(notes_get(edited.notes, 0)->text, "on two");
    assert_non_null(strstr(problems_of(&edited), "not shown: on one"));
    release(&edited);
    release(&first);
}

static void blank_text_removes_a_note_and_a_mistake_changes_nothing(void **state) {
    (void)state;
    Annotated made = annotate(CODE, "@ begin\nfrom the script\n");
    assert_int_equal(notes_write(made.notes, made.timeline, 0, "? q\n[x] a", &made.text), -1);
    assert_string_equal(notes_get(made.notes, 0)->text, "from the script");
    write_note(&made, 0, " \n");
    assert_int_equal(notes_count(made.notes), 0);
    assert_string_equal(problems_of(&made), "");
    release(&made);
}

static void a_damaged_record_is_reported(void **state) {
    (void)state;
    static const char *const records[] = {"{", "[]", "{\"notes\":[7]}", "{\"notes\":[{\"at\":1}]}"};
    Annotated made = annotate(CODE, NULL);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        TraceEvent event = {
            .type = TRACE_NOTES, .text = records[i], .text_len = strlen(records[i])};
        assert_int_equal(timeline_append(made.timeline, &event, &made.text), TIMELINE_OK);
        notes_update(made.notes);
        assert_non_null(strstr(problems_of(&made), "damaged"));
    }
    release(&made);
}

/* A promise job is queued long before its name is known. */
static void a_growing_trace_places_notes_as_a_whole_one_does(void **state) {
    (void)state;
    Annotated whole = annotate(CODE, "@ boo: enqueue\nx\n");
    Timeline *growing = timeline_new();
    Notes *notes = notes_new(growing);
    TraceString strings = 0;
    for (uint32_t at = 0; at < timeline_count(whole.timeline); at++) {
        TraceEvent event = timeline_event(whole.timeline, at);
        while (strings < event.name || strings < event.api || strings < event.excerpt ||
               strings < event.site.file) {
            const char *text = timeline_string(whole.timeline, ++strings);
            TraceEvent string = {.type = TRACE_STRING, .text = text, .text_len = strlen(text)};
            assert_int_equal(timeline_append(growing, &string, &whole.text), TIMELINE_OK);
        }
        assert_int_equal(timeline_append(growing, &event, &whole.text), TIMELINE_OK);
        if (at == 0) {
            TimelineText text = timeline_source(whole.timeline, event.site.file);
            TraceEvent source = {
                .type = TRACE_SOURCE, .site = event.site, .text = text.text, .text_len = text.len};
            assert_int_equal(timeline_append(growing, &source, &whole.text), TIMELINE_OK);
        }
        notes_update(notes);
    }
    assert_int_equal(notes_count(notes), 1);
    assert_int_equal(notes_get(notes, 0)->at, notes_get(whole.notes, 0)->at);
    notes_free(notes);
    timeline_free(growing);
    release(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_of_a_block_is_read),
        cmocka_unit_test(a_star_on_every_line_is_no_part_of_the_notes),
        cmocka_unit_test(code_after_the_end_of_a_block_is_shown),
        cmocka_unit_test(anchors_pick_the_callback_the_event_and_the_occurrence),
        cmocka_unit_test(a_mistake_names_its_line_and_spares_the_other_notes),
        cmocka_unit_test(an_anchor_can_be_written_as_the_screen_has_it),
        cmocka_unit_test(a_label_from_any_language_works_in_every_other),
        cmocka_unit_test(full_width_signs_work_as_ascii_ones_do),
        cmocka_unit_test(a_choice_can_be_a_markdown_task_or_have_a_cross),
        cmocka_unit_test(an_answer_that_the_run_contradicts_gets_a_warning),
        cmocka_unit_test(only_prose_is_for_translators),
        cmocka_unit_test(the_course_is_translated_and_a_teachers_own_words_are_not),
        cmocka_unit_test(a_note_can_be_written_on_any_event),
        cmocka_unit_test(a_written_note_survives_changes_and_is_kept_when_it_does_not),
        cmocka_unit_test(a_written_note_stays_with_an_anonymous_callback),
        cmocka_unit_test(a_written_note_does_not_pass_to_a_neighbour),
        cmocka_unit_test(blank_text_removes_a_note_and_a_mistake_changes_nothing),
        cmocka_unit_test(a_damaged_record_is_reported),
        cmocka_unit_test(a_growing_trace_places_notes_as_a_whole_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
