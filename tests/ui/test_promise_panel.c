/* The Promises panel, and the steps that tell of promises. */
#include "driver.h"

#include "base/mem.h"
#include "narrate/narrate.h"
#include "support/test.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>

/* The rows of the panel, each on a line, with every run of blanks as one. */
static void add_rows(Buf *out, View *view, uint32_t step) {
    Canvas canvas = {0};
    canvas_reset(&canvas, 100, 24);
    const ViewMap *map =
        view_draw(view, &canvas, step, &(ViewSettings){.layout.zoomed = PANEL_PROMISES});
    for (size_t i = 0; i < map->item_count; i++) {
        Rect row = map->items[i].area;
        for (int x = row.x; x < row.x + row.width; x++) {
            const Cell *cell = canvas_cell(&canvas, x, row.y);
            if (cell->code != ' ' || out->data[out->len - 1] != ' ')
                canvas_add_cell_text(out, cell);
        }
        buf_truncate(out, out->len - (out->data[out->len - 1] == ' '));
        buf_putc(out, '\n');
    }
    canvas_done(&canvas);
}

static void add_step(Buf *out, const Steps *steps, View *view, uint32_t step) {
    narrate_add_fact(out, steps, step);
    buf_putc(out, '\n');
    add_rows(out, view, step);
}

typedef struct {
    const char *name, *script;
    const char *told[8]; /* in this order: a step's fact, and perhaps the rows that it shows */
} Case;

static const Case cases[] = {
    {"a second resolve does nothing",
     "new Promise((yes, no) => { yes(1); yes(2); no(3); throw 4; })",
     {"and calls its executor.\n○ new Promise pending\n",
      "resolve fulfils the promise of line 1 with 1.\n● new Promise fulfilled 1\n"
      "resolve is called with 2, and nothing happens.\n● new Promise fulfilled 1\n"
      "reject is called with 3, and nothing happens.\n● new Promise fulfilled 1\n"
      "The executor throws 4, and nothing happens.\n"}},
    {"a callback moves from its promise to the queue",
     "new Promise((yes) => setTimeout(yes, 5, 'x')).then(function show() {})",
     {"then() leaves show waiting on the promise of line 1.\n○ new Promise pending .then show\n",
      "with 'x'.\n● new Promise fulfilled 'x' .then show\n○ then(show) pending\n"
      "show moves from its promise to the microtask queue.\n● new Promise fulfilled 'x'\n",
      "show moves to the stack, and is given 'x'.\n● new Promise fulfilled 'x'\n",
      "The loop stops.\nThe program"}},
    {"a rejection passes by a then and reaches a catch",
     "Promise.reject('no').then(function a() {}).catch(function b() { return 1; }).catch(function "
     "c() {})",
     {"✗ Promise.reject rejected 'no' no handler\na (skipped) joins",
      "The rejection passes by a, to the next promise.", "✗ then(a) rejected 'no' .catch b\n",
      "b moves to the stack, and catches 'no'.\n✗ then(a)",
      "b returns 1, which fulfils the next promise.", "The value 1 passes by c"}},
    {"a returned promise is followed",
     "async function inner() { return new Promise((yes) => setTimeout(yes, 5, 1)); }\n"
     "(async function outer() { await inner(); })()",
     {"inner() returns a promise, or a thenable.\n○ outer() pending\n◌ inner() following\n",
      "◌ inner() following ‖ outer\n○ new Promise pending → inner()\n",
      "The promise of inner() is fulfilled with 1.",
      "outer moves to the stack, and its await gives 1."}},
    {"the loser of a race comes too late",
     "const wait = (ms) => new Promise((yes) => setTimeout(yes, ms, ms));\nPromise.race([wait(5), "
     "wait(9)])",
     {"○ wait(5) pending → Promise.race\n○ wait(9) pending → Promise.race\n○ Promise.race 0 of 2\n",
      "is fulfilled with 5.",
      "too late for Promise.race, and nothing happens.\n● wait(9) fulfilled 9\n● Promise.race "
      "fulfilled 5\n"}},
    {"a settled promise leaves, and comes back for an await",
     "const p = Promise.resolve(1);\nsetTimeout(async function late() { await p; }, 5)",
     {"sleeps for 4 ms.\nlate is due",
      "joins the microtask queue.\n● Promise.resolve fulfilled 1\n○ late() pending\n"}},
    {"a callee's return is not the async function's",
     "function g() {}\nasync function f() { g(); throw 1; }\nf().catch(() => {})",
     {"g returns.\n○ f() pending\n", "f() throws 1, which rejects its promise.",
      "f comes off the stack."}},
    {"namesakes are told apart",
     "const make = () => new Promise(() => {});\nfunction a() { make(); }\na(); make();\nmake(); "
     "make();",
     {"○ make() in a pending\n○ make() (line 3) pending\n○ make() #3 pending\n○ make() #4 "
      "pending\n"}},
    {"the host's promises show once they are awaited",
     "(async function f() { await null; await require('timers/promises').setTimeout(5); })()",
     {"the rest of it joins the microtask queue.\n○ f() pending\nThe main",
      "setTimeout pending ‖ f\n"}},
    {"calls of an anonymous function go by their arguments",
     "const wait = (ms) => new Promise((yes) => setTimeout(yes, ms));\n"
     "[9, 5].forEach(async (n) => { await wait(n); })",
     {"○ anonymous(9) pending\n○ wait(9) pending ‖ anonymous(9)\n"
      "○ anonymous(5) pending\n○ wait(5) pending ‖ anonymous(5)\n",
      "The rest of anonymous(5) moves", "The rest of anonymous(9) moves"}},
    {"waiters side by side are no chain",
     "const p = new Promise((yes) => setTimeout(yes, 5));\n"
     "Promise.race([p]); Promise.any([p]); p.then(function a() {});",
     {"pending → Promise.race, Promise.any, .then a\n",
      "A job to tell Promise.race of this result joins the microtask queue."}},
    {"withResolvers is the user's",
     "Promise.withResolvers().resolve(1)",
     {"● Promise.withResolvers fulfilled 1\n"}},
};

static void is_told_and_shown(void **state) {
    const Case *test = *state;
    Timeline *timeline = driver_trace(test->script);
    Steps *steps = steps_new(timeline, 0);
    steps_update(steps, TIMELINE_NEVER);
    View *view = view_new(steps);
    Buf story = {0};
    for (uint32_t step = 1; step <= steps_last(steps); step++)
        add_step(&story, steps, view, step);
    const char *at = buf_text(&story);
    for (const char *const *part = test->told; *part; part++) {
        at = at ? strstr(at, *part) : NULL;
        if (!at) {
            fputs(story.data, stderr);
            fail_msg("the story above lacks:\n%s", *part);
        }
    }
    buf_done(&story);
    view_free(view);
    steps_free(steps);
    timeline_free(timeline);
}

static void three_functions_wait_at_every_size(void **state) {
    (void)state;
    static const int sizes[][2] = {{80, 24}, {120, 36}, {200, 50}};
    static const char *const waiting[] = {"‖ boil", "‖ toast", "‖ fry", "0 of 3"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Driver *driver = driver_open("fixtures/breakfast.js", sizes[i][0], sizes[i][1]);
        driver_press(driver, "↓*2 ←");
        for (size_t k = 0; k < COUNT_OF(waiting); k++)
            assert_shows(driver, waiting[k]);
        driver_press(driver, "↓*9");
        assert_shows(driver, "3 of 3");
        assert_hides(driver, "‖ boil");
        driver_close(driver);
    }
}

static void a_cut_keeps_what_differs(void **state) {
    (void)state;
    static const struct {
        const char *label;
        size_t cols;
        const char *cut;
    } cuts[] = {
        {"then(() => log(1))", 18, "then(() => log(1))"},
        {"then(() => log(1))", 16, "then(…log(1))"},
        {".then (a, b) => log(a)", 14, ".then …log(a)"},
        {"() => { log(0); return 4 }", 16, "() => { log(0);…"},
        {"v => console.error(v) (2nd)", 18, "v => consol… (2nd)"},
        {"() => log(1)", 0, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        Buf cut = {0};
        label_add_cut(&cut, cuts[i].label, cuts[i].cols);
        assert_string_equal(buf_text(&cut), cuts[i].cut);
        buf_done(&cut);
    }
}

static void a_sentence_with_room_has_whole_labels(void **state) {
    (void)state;
    Driver *driver = driver_open(
        "Promise.resolve().then(() => { console.log(0); return Math.abs(-4); })", 120, 36);
    driver_press(driver, "→*3");
    assert_shows(driver, "() => { log(0); return Math.abs(-4) } joins the microtask queue");
    driver_close(driver);
}

static void a_recording_without_promises_has_no_panel(void **state) {
    (void)state;
    Driver *driver = driver_open("../recordings/v1-builtin.loop", 200, 50);
    assert_shows(driver, "Microtasks");
    assert_hides(driver, "Promises");
    driver_close(driver);
}

static void a_crowd_is_followed_but_folded(void **state) {
    (void)state;
    Driver *driver = driver_open("for (let i = 0; i < 6000; i++) new Promise(() => {});", 80, 24);
    driver_press(driver, "End");
    assert_int_equal(session_state(driver->session, session_step(driver->session))->promise_count,
                     6000);
    assert_true(steps_last(session_steps(driver->session)) < 200);
    driver_close(driver);
}

/* Enough events for snapshots, with promises that stay, leave and come back across them. */
static const char BUSY[] = "const old = Promise.resolve(0);\n"
                           "async function work(i) {\n"
                           "  await new Promise((yes) => setTimeout(yes, i));\n"
                           "  await Promise.allSettled([old, i % 3 ? i : Promise.reject(i)]);\n"
                           "}\n"
                           "for (let i = 0; i < 200; i++) work(i).then(() => {});";

static void any_route_to_a_step_shows_the_same_promises(void **state) {
    (void)state;
    Timeline *timeline = driver_trace(BUSY);
    Steps *steps = steps_new(timeline, STEPS_UNFOLDED);
    steps_update(steps, TIMELINE_NEVER);
    View *view = view_new(steps);
    uint32_t last = steps_last(steps);
    Buf *seen = mem_alloc(last + 1, sizeof *seen);
    for (uint32_t step = 0; step <= last; step += 1 + (step % 100 > 10) * 50)
        add_step(&seen[step], steps, view, step);
    for (uint32_t step = last + 1; step-- > 0;) {
        Buf again = {0};
        if (seen[step].len)
            add_step(&again, steps, view, step);
        assert_string_equal(buf_text(&again), buf_text(&seen[step]));
        buf_done(&again);
        buf_done(&seen[step]);
    }
    assert_true(timeline_count(timeline) > 2 * STEPS_LOOKAHEAD);
    assert_int_equal(view_state(view, last)->promise_count, 0);
    free(seen);
    view_free(view);
    steps_free(steps);
    timeline_free(timeline);
}

int main(void) {
    enum {
        FIXED_COUNT = 6
    };
    struct CMUnitTest tests[FIXED_COUNT + COUNT_OF(cases)] = {
        cmocka_unit_test(three_functions_wait_at_every_size),
        cmocka_unit_test(a_cut_keeps_what_differs),
        cmocka_unit_test(a_sentence_with_room_has_whole_labels),
        cmocka_unit_test(a_recording_without_promises_has_no_panel),
        cmocka_unit_test(a_crowd_is_followed_but_folded),
        cmocka_unit_test(any_route_to_a_step_shows_the_same_promises),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[FIXED_COUNT + i] = (struct CMUnitTest){.name = cases[i].name,
                                                     .test_func = is_told_and_shown,
                                                     .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
