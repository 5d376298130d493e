/* Every language fits 80×24, and none has English left in it. */
#include "driver.h"

#include "base/mem.h"
#include "narrate/narrate.h"
#include "narrate/phrases.h"
#include "support/test.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 80,
    ROWS = 24,
    SENTENCE_ROWS = 2,
};

#define FOR_EACH_TRANSLATION \
    for (const Language *l = LANGUAGES + 1; lang_use(l->code ? l : ENGLISH), l->code; l++)

static int faults;

static void report(const char *what, const char *text) {
    fprintf(stderr, "%s, %s:\n%s\n", lang_current()->code, what, text);
    faults++;
}

static void assert_no_faults(void) {
    int count = faults;
    faults = 0;
    assert_int_equal(count, 0);
}

/* Empties `sentence`. */
static bool fits(Buf *sentence, bool must) {
    bool does = canvas_wrap(NULL, (Rect){.width = COLUMNS - 2}, PLAIN(ROLE_TEXT),
                            buf_text(sentence)) <= SENTENCE_ROWS;
    if (must && !does)
        report("too long", sentence->data);
    buf_done(sentence);
    return does;
}

static bool phrase_fits(const char *const fact[2], const char *rule, bool must) {
    static const char LABEL[] = "() => console.log('ab')";
    static const char NAME[] = "wait(300) (line 12)";
    const Slot *slots =
        SLOTS({"task", LABEL}, {"running", LABEL}, {"function", NAME}, {"other", NAME},
              {"promise", "load('user')"}, {"waiter", NAME}, {"value", "Error: failed"},
              {"text", "“Error: it has failed”"}, {"api", "Promise.all"}, {"method", "then"},
              {"queue", _("the microtask queue")}, {"target", "button#save"}, {"event", "click"},
              {"count", "1000"});
    Buf sentence = {0};
    lang_fill(&sentence, fact[1] ? P_(fact[0], fact[1], 1000) : _(fact[0]), slots);
    buf_puts(&sentence, lang_space());
    lang_fill(&sentence, _(rule), slots);
    return fits(&sentence, must);
}

static void every_phrase_fits_with_labels_of_the_usual_length(void **state) {
    (void)state;
    static const struct {
        const char *fact[2], *rule;
    } phrases[] = {
#define X(id, fact, rule) {{fact}, rule},
        NARRATE_PHRASES(X)
#undef X
    };
    const char *const *fact = phrases[0].fact;
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        fact = phrases[i].fact[0] == SAME ? fact : phrases[i].fact;
        bool english_fits = phrase_fits(fact, phrases[i].rule, false);
        FOR_EACH_TRANSLATION
        phrase_fits(fact, phrases[i].rule, english_fits);
    }
    assert_no_faults();
}

static bool sentence_fits(Driver *driver, uint32_t step, bool must) {
    const Steps *steps = session_steps(driver->session);
    Buf sentence = {0};
    narrate_add_fact(&sentence, steps, step);
    buf_puts(&sentence, lang_space());
    narrate_add_rule(&sentence, steps, step, session_state(driver->session, step));
    narrate_add_keys(&sentence, steps, step, session_state(driver->session, step));
    if (strstr(sentence.data, "{task}") || strstr(sentence.data, "{label}"))
        report("a slot is not filled", sentence.data);
    return fits(&sentence, must);
}

static void every_sentence_of_real_runs_fits(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob("../cases/{basics,async,errors,browser,microtasks,phases}/*.js",
                          GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Driver *driver = driver_open(found.gl_pathv[i], COLUMNS, ROWS);
        for (uint32_t step = 0; step <= steps_last(session_steps(driver->session)); step++) {
            bool english_fits = sentence_fits(driver, step, false);
            FOR_EACH_TRANSLATION
            sentence_fits(driver, step, english_fits);
        }
        driver_close(driver);
    }
    globfree(&found);
    assert_no_faults();
}

/* The names here are so short that whatever is cut must be a message. */
#define TIMERS "setTimeout(function t() {}, 9);\nsetImmediate(function i() {});"
#define PROMISES "async function f(x) { await x; }\nf(0).then(function g() {});"

/* The screen is looked at after each key. */
static const struct {
    const char *script, *keys;
} tours[] = {
    {TIMERS, "v m t L P u O ? Esc Esc I X n c B ← Tab Tab Tab Tab Tab Tab Esc i i o Enter >"},
    {TIMERS, "g Esc / Esc b Esc d Esc x Esc s Esc ↓ W Esc ? PgDn PgDn PgDn"},
    {TIMERS, "→ → → → → → → → → → → → → → → → → → → → → → K"},
    {TIMERS, "↓ w Esc ↓ W Enter Esc End f Esc"},
    {PROMISES, "→ → → v → → v → → → → → → → → → → → f"},
    {"../cases/browser/task-and-microtask.js", "→ → → → → → → → → → → → End"},
};

static size_t count_cuts(const char *screen) {
    size_t count = 0;
    for (; (screen = strstr(screen, "…")); screen++)
        count++;
    return count;
}

/* Calls `look` with each screen of a tour. */
static void take_tour(size_t nth, int columns, int rows,
                      void (*look)(Driver *driver, size_t stop)) {
    Driver *driver = driver_open(tours[nth].script, columns, rows);
    size_t stop = 0;
    look(driver, stop++);
    Buf key = {0};
    for (const char *keys = tours[nth].keys; *keys; keys += key.len + (keys[key.len] == ' ')) {
        buf_truncate(&key, 0);
        buf_add(&key, keys, strcspn(keys, " "));
        driver_press(driver, key.data);
        look(driver, stop++);
    }
    buf_done(&key);
    driver_close(driver);
}

static void cuts_no_more_than_english(Driver *driver, size_t stop) {
    static size_t english_cuts[64];
    assert_true(stop < COUNT_OF(english_cuts));
    const char *screen = driver_screen(driver);
    if (lang_current() == ENGLISH)
        english_cuts[stop] = count_cuts(screen);
    else if (count_cuts(screen) > english_cuts[stop])
        report("something is cut", screen);
}

static void no_title_hint_or_prompt_is_cut(void **state) {
    (void)state;
    for (size_t nth = 0; nth < COUNT_OF(tours); nth++) {
        take_tour(nth, COLUMNS, ROWS, cuts_no_more_than_english);
        FOR_EACH_TRANSLATION
        take_tour(nth, COLUMNS, ROWS, cuts_no_more_than_english);
    }
    assert_no_faults();
}

#define WIDE_LINE "// a comment that is wide enough to take the whole width of the screen\n"

/* So much source, and the Promises panel, leave the ring too small to hold the turn. */
static void the_title_of_the_ring_leaves_room_for_the_turn(void **state) {
    (void)state;
    FOR_EACH_TRANSLATION {
        Driver *driver = driver_open(PROMISES "\n" WIDE_LINE WIDE_LINE WIDE_LINE WIDE_LINE TIMERS,
                                     COLUMNS, ROWS);
        driver_press(driver, "End");
        driver_press(driver, "↑");
        Buf turn = {0};
        lang_add(&turn, _("turn {number}"), {"number", "3"});
        if (!strstr(driver_screen(driver), turn.data))
            report("the turn is not shown", driver_screen(driver));
        buf_done(&turn);
        driver_close(driver);
    }
    assert_no_faults();
}

static bool is_in_the_program(const Timeline *timeline, const char *word) {
    for (uint32_t i = 0; i < timeline_source_count(timeline); i++) {
        TraceString file = timeline_source_file(timeline, i);
        TimelineText source = timeline_source(timeline, file);
        if (strstr(timeline_string(timeline, file), word) ||
            memmem(source.text, source.len, word, strlen(word)))
            return true;
    }
    return false;
}

/* In Japanese, a word in Latin letters is the program's, or a name that no language changes. A
 * screen ends with a newline. */
static void has_no_english(Driver *driver, size_t stop) {
    (void)stop;
    static const char NAMES[] =
        " loopscope Node JavaScript Web API CPU libuv nextTick timers pending idle prepare poll "
        "check close tick immediate await undefined html browser builtin node eval EDITOR space "
        "Enter Esc Tab Shift Home End PgUp PgDn wait trace loop ";
    const char *screen = driver_screen(driver);
    for (const char *at = screen; *at; at++) {
        Buf spaced = {0};
        buf_putc(&spaced, ' ');
        while (isalpha((unsigned char)at[0]))
            buf_putc(&spaced, *at++);
        char *word = mem_strdup(spaced.data + 1);
        buf_putc(&spaced, ' ');
        if (strlen(word) > 2 && !strstr(NAMES, spaced.data) &&
            !is_in_the_program(session_timeline(driver->session), word))
            report(word, screen);
        free(word);
        buf_done(&spaced);
    }
}

static void no_english_is_left(void **state) {
    (void)state;
    lang_use(lang_find("ja"));
    for (size_t nth = 0; nth < COUNT_OF(tours); nth++)
        take_tour(nth, 200, 50, has_no_english);
    lang_use(ENGLISH);
    assert_no_faults();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_phrase_fits_with_labels_of_the_usual_length),
        cmocka_unit_test(every_sentence_of_real_runs_fits),
        cmocka_unit_test(no_title_hint_or_prompt_is_cut),
        cmocka_unit_test(the_title_of_the_ring_leaves_room_for_the_turn),
        cmocka_unit_test(no_english_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
