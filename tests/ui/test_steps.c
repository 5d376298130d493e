#include "driver.h"

#include "base/mem.h"
#include "narrate/narrate.h"
#include "support/test.h"

#include <string.h>

static Steps *all_steps(const Timeline *timeline, unsigned options) {
    Steps *steps = steps_new(timeline, options);
    assert_true(steps_update(steps, TIMELINE_NEVER));
    return steps;
}

static void add_story(Buf *out, const Steps *steps) {
    for (uint32_t number = 1; number <= steps_last(steps); number++) {
        narrate_add_fact(out, steps, number);
        buf_putc(out, '\n');
    }
}

static void expect_story(const char *script, unsigned options, const char *part) {
    Timeline *timeline = driver_trace(script);
    Steps *steps = all_steps(timeline, options);
    Buf story = {0};
    add_story(&story, steps);
    if (!strstr(buf_text(&story), part))
        fail_msg("expected\n%s\nin\n%s", part, story.data);
    buf_done(&story);
    steps_free(steps);
    timeline_free(timeline);
}

static void the_textbook_story_is_told_step_by_step(void **state) {
    (void)state;
    expect_story("../cases/basics/2-zero-timeout.js", 0,
                 "The main script goes on the stack.\n"
                 "console.log prints “1”.\n"
                 "console.log returns.\n"
                 "setTimeout is called.\n"
                 "foo waits under Web APIs.\n"
                 "setTimeout returns.\n"
                 "console.log prints “3”.\n"
                 "console.log returns.\n"
                 "The main script ends, and the stack is empty.\n"
                 "foo is due, and moves to the macrotask queue.\n"
                 "The loop turns to the microtask queues.\n"
                 "The loop comes to the timers phase.\n"
                 "foo moves from the macrotask queue to the stack.\n");
}

static void the_drain_comes_between_two_timers(void **state) {
    (void)state;
    expect_story("setTimeout(function a() { Promise.resolve().then(function p() {}); }, 5);"
                 "setTimeout(function b() {}, 5);",
                 0,
                 "a is done, and the stack is empty again.\n"
                 "The loop turns to the microtask queues.\n"
                 "p moves from the microtask queue to the stack.\n"
                 "p returns undefined, and the stack is empty again.\n"
                 "b moves from the macrotask queue to the stack.\n");
}

static void empty_turns_fold_and_lessons_can_do_without_phases(void **state) {
    (void)state;
    const char *script = "setTimeout(function late() {}, 3001);";
    expect_story(script, 0,
                 "The loop comes to the poll phase.\n"
                 "There is nothing to run, so the loop sleeps for 3 s.\n"
                 "late is due, and moves to the macrotask queue.\n"
                 "The loop comes to the timers phase.\n");
    expect_story(script, STEPS_NO_PHASES | STEPS_NO_DRAINS,
                 "The main script ends, and the stack is empty.\n"
                 "There is nothing to run, so the loop sleeps for 3 s.\n"
                 "late is due, and moves to the macrotask queue.\n"
                 "late moves from the macrotask queue to the stack.\n");
}

static const char REPEATS[] = "let left = 3000;\n"
                              "function again() {\n"
                              "  if (left == 1000) console.log('between');\n"
                              "  if (--left) process.nextTick(again);\n"
                              "}\n"
                              "process.nextTick(again);\n"
                              "for (let i = 0; i < 50; i++) setTimeout(() => {}, 100);";

static uint32_t callbacks_counted(const Steps *steps) {
    uint32_t count = 0;
    for (uint32_t number = 1; number <= steps_last(steps); number++)
        if (steps_get(steps, number).type == TRACE_START)
            count += 1 + steps_get(steps, number).folded;
    return count;
}

static void repeats_fold_but_are_counted_and_never_hide_output(void **state) {
    (void)state;
    Timeline *timeline = driver_trace(REPEATS);
    Steps *folded = all_steps(timeline, 0);
    Steps *unfolded = all_steps(timeline, STEPS_UNFOLDED);
    assert_true(steps_last(folded) * 20 < steps_last(unfolded));
    assert_int_equal(callbacks_counted(folded), timeline_run_count(timeline));
    assert_int_equal(callbacks_counted(unfolded), timeline_run_count(timeline));
    uint32_t output = timeline_console_event(timeline, 0);
    assert_int_equal(steps_get(folded, steps_find(folded, output)).event, output);
    steps_free(folded);
    steps_free(unfolded);
    timeline_free(timeline);
}

static void a_long_computation_folds_up_to_what_it_prints(void **state) {
    (void)state;
    const char *script =
        "let sum = 0;\nfor (let i = 0; i < 500; i++)\n  sum += i;\nconsole.log(sum);";
    expect_story(script, 0,
                 "more statements run, folded into this step.\nconsole.log prints “124750”.");
    Timeline *timeline = driver_trace(script);
    Steps *folded = all_steps(timeline, 0);
    Steps *unfolded = all_steps(timeline, STEPS_UNFOLDED);
    assert_in_range(steps_last(folded), 64, 100);
    assert_true(steps_last(unfolded) > 1000);
    steps_free(folded);
    steps_free(unfolded);
    timeline_free(timeline);
}

/* Strings are not events, so the copy gets as many blank ones as any script here needs. */
static Timeline *timeline_with_strings(void) {
    Timeline *timeline = timeline_new();
    Buf error = {0};
    for (int i = 0; i < 100; i++)
        assert_int_equal(
            timeline_append(
                timeline, &(TraceEvent){.type = TRACE_STRING, .text = "s", .text_len = 1}, &error),
            TIMELINE_OK);
    return timeline;
}

/* Looks for output in the steps that have come since `position`, as a search in the viewer does. */
static bool search_on(const Steps *steps, uint32_t *position) {
    bool found = false;
    for (uint32_t number = steps_find_within(steps, *position); number++ < steps_last(steps);) {
        found |= steps_get(steps, number).type == TRACE_OUTPUT;
        *position = steps_get(steps, number).position;
    }
    return found;
}

static void check_arrival_in_batches(const Steps *whole, uint32_t batch) {
    const Timeline *source = steps_timeline(whole);
    Timeline *copy = timeline_with_strings();
    Steps *steps = steps_new(copy, 0);
    Buf error = {0};
    uint32_t searched = 0;
    bool found = false;
    for (uint32_t i = 0, nth = 0; i < timeline_count(source); i++) {
        for (; nth < timeline_first_aside_from(source, i + 1); nth++) {
            TraceEvent aside = timeline_aside(source, nth);
            assert_int_equal(timeline_append(copy, &aside, &error), TIMELINE_OK);
        }
        TraceEvent event = timeline_event(source, i);
        assert_int_equal(timeline_append(copy, &event, &error), TIMELINE_OK);
        if (i % batch == 0) {
            steps_update(steps, batch / 2);
            found |= search_on(steps, &searched);
        }
    }
    while (!steps_update(steps, batch))
        continue;
    assert_true(found || search_on(steps, &searched));
    assert_int_equal(steps_last(steps), steps_last(whole));
    for (uint32_t number = 0; number <= steps_last(whole); number++) {
        Step got = steps_get(steps, number);
        Step expected = steps_get(whole, number);
        assert_true(got.event == expected.event && got.position == expected.position &&
                    got.site_at == expected.site_at && got.folded == expected.folded &&
                    got.asides == expected.asides);
    }
    steps_free(steps);
    timeline_free(copy);
}

static void steps_do_not_depend_on_how_the_trace_arrived(void **state) {
    (void)state;
    Timeline *timeline = driver_trace(REPEATS);
    Steps *whole = all_steps(timeline, 0);
    assert_true(timeline_count(timeline) > 4 * STEPS_LOOKAHEAD);
    check_arrival_in_batches(whole, 397);
    check_arrival_in_batches(whole, 9001);
    steps_free(whole);
    timeline_free(timeline);

    timeline =
        driver_trace("const old = Promise.resolve();\n"
                     "async function work(i) { await Promise.all([old, i]); console.log(i); }\n"
                     "for (let i = 0; i < 500; i++) setTimeout(() => work(i).then(() => {}), i);");
    whole = all_steps(timeline, 0);
    assert_true(timeline_count(timeline) > 3 * STEPS_LOOKAHEAD);
    check_arrival_in_batches(whole, 397);
    steps_free(whole);
    timeline_free(timeline);
}

static void internal_work_folds_away_unless_it_turns_out_to_be_the_users(void **state) {
    (void)state;
    const TraceEvent events[] = {
        {.type = TRACE_BEGIN,
         .version = TRACE_VERSION,
         .host = HOST_NODE,
         .clock = TRACE_CLOCK_REAL},
        {.type = TRACE_START, .kind = KIND_SCRIPT},
        {.type = TRACE_ENQUEUE,
         .task = 1,
         .kind = KIND_TICK,
         .queue = QUEUE_TICK,
         .internal = true},
        {.type = TRACE_ENQUEUE,
         .task = 2,
         .kind = KIND_TICK,
         .queue = QUEUE_TICK,
         .internal = true},
        {.type = TRACE_END},
        {.type = TRACE_START, .task = 1},
        {.type = TRACE_END, .task = 1},
        {.type = TRACE_START, .task = 2},
        {.type = TRACE_NAME, .task = 2, .name = 1},
        {.type = TRACE_END, .task = 2},
    };
    Timeline *timeline = timeline_with_strings();
    Buf text = {0};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_int_equal(timeline_append(timeline, &events[i], &text), TIMELINE_OK);
    Steps *folded = all_steps(timeline, 0);
    Steps *unfolded = all_steps(timeline, STEPS_UNFOLDED);
    add_story(&text, folded);
    assert_string_equal(text.data, "The main script goes on the stack.\n"
                                   "s joins the nextTick queue.\n"
                                   "The main script ends, and the stack is empty.\n"
                                   "s moves from the nextTick queue to the stack.\n"
                                   "s is done, and the stack is empty again.\n");
    assert_int_equal(steps_last(unfolded), steps_last(folded) + 3);
    buf_done(&text);
    steps_free(folded);
    steps_free(unfolded);
    timeline_free(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_story_is_told_step_by_step),
        cmocka_unit_test(the_drain_comes_between_two_timers),
        cmocka_unit_test(empty_turns_fold_and_lessons_can_do_without_phases),
        cmocka_unit_test(repeats_fold_but_are_counted_and_never_hide_output),
        cmocka_unit_test(a_long_computation_folds_up_to_what_it_prints),
        cmocka_unit_test(steps_do_not_depend_on_how_the_trace_arrived),
        cmocka_unit_test(internal_work_folds_away_unless_it_turns_out_to_be_the_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
