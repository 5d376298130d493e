#include "../ui/driver.h"
#include "support/test.h"

#include "playback/predict.h"
#include "words/label.h"

/* Checks every question of a script against lines such as "foo *boo", where * marks the answer. */
static void assert_questions(const char *source, const char *expected) {
    Timeline *timeline = driver_trace(source);
    Cursor *cursor = cursor_new(timeline);
    Buf asked = {0};
    Prediction prediction;
    for (uint32_t from = 0; predict_find(timeline, cursor, from, TIMELINE_NEVER, &prediction);
         from = prediction.position + 1) {
        assert_true(prediction.position <= timeline_run(timeline, prediction.run)->started_at);
        for (int i = 0; i < prediction.candidate_count; i++) {
            buf_printf(&asked, "%s%s", i ? " " : "", i == prediction.answer ? "*" : "");
            label_add_task(&asked, timeline, prediction.candidates[i].task, TIMELINE_NEVER);
        }
        buf_putc(&asked, '\n');
    }
    assert_string_equal(buf_text(&asked), expected);
    buf_done(&asked);
    cursor_free(cursor);
    timeline_free(timeline);
}

static void each_callback_is_asked_about_with_all_that_is_pending(void **state) {
    (void)state;
    assert_questions(
        "setTimeout(function late() {}, 900);"
        "setTimeout(function soon() { queueMicrotask(function inner() {}); }, 50);"
        "Promise.resolve().then(function promised() {});"
        "process.nextTick(function tick() {});",
        "late soon promised *tick\nlate soon *promised\nlate *soon\nlate *inner\n*late\n");
}

static void a_script_with_no_callback_has_no_question(void **state) {
    (void)state;
    assert_questions("clearTimeout(setTimeout(function never() {}));", "");
}

static void an_interval_is_asked_about_each_time(void **state) {
    (void)state;
    assert_questions("const id = setInterval(function beat() {}, 100);"
                     "setTimeout(function stop() { clearInterval(id); }, 250);",
                     "*beat stop\n*beat stop\nbeat *stop\n");
}

static void the_answer_is_offered_however_many_wait(void **state) {
    (void)state;
    assert_questions("const ids = [];"
                     "for (let i = 0; i < 50; i++) ids.push(setTimeout(function x() {}, 900));"
                     "setTimeout(function last() { ids.forEach(clearTimeout); }, 50);",
                     "x (1st) x (2nd) x (3rd) x (4th) *last\n");
}

static void the_closest_rival_is_offered_among_many(void **state) {
    (void)state;
    assert_questions("setTimeout(function far() {}, 900); setTimeout(function far() {}, 900);"
                     "setTimeout(function due() {}); setImmediate(function check() {});"
                     "process.nextTick(function tick() {});"
                     "queueMicrotask(function first() {});"
                     "queueMicrotask(function second() { process.exit(); });",
                     "far (1st) check *tick first second\nfar (1st) due check *first second\n"
                     "far (1st) far (2nd) due check *second\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_callback_is_asked_about_with_all_that_is_pending),
        cmocka_unit_test(a_script_with_no_callback_has_no_question),
        cmocka_unit_test(an_interval_is_asked_about_each_time),
        cmocka_unit_test(the_answer_is_offered_however_many_wait),
        cmocka_unit_test(the_closest_rival_is_offered_among_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
