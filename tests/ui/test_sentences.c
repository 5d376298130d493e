/* What is said of the kinds of code that people paste. */
#include "driver.h"

#include "base/mem.h"
#include "support/test.h"
#include "timeline/narrate.h"

#include <string.h>

typedef struct {
    const char *name, *script;
    const char *said;   /* some step says this… */
    const char *unsaid; /* …and none this, unless it is NULL */
} Case;

static const Case cases[] = {
    {"a label is explained", "\nsetTimeout(() => {}, 9)", "(timeout:2 is the callback on line 2.)",
     NULL},
    {"a name needs no gloss", "setTimeout(function foo() {}, 9)", "foo waits", "is the callback"},
    {"an anonymous await", "(async () => { await 0; })()",
     "(await:1 is what follows the await on line 1.)", "The rest of await"},
    {"an anonymous call", "[1].forEach(\nn => n)", "The anonymous function on line 2 returns.",
     NULL},
    {"a handler's result", "Promise.resolve().then(() => 1).then(() => {})",
     "then:1 returns. What it returns goes to the next promise", NULL},
    {"a skipped handler", "Promise.reject(1).then(() => {}).catch(() => {})",
     "None of your code runs in it", NULL},
    {"a handler that runs", "Promise.resolve().then(() => {})", "oldest first",
     "None of your code"},
    {"a returned promise", "Promise.resolve().then(() => Promise.resolve())",
     "It only calls then() on the promise to be adopted.", NULL},
    {"a thenable of the user's", "Promise.resolve({ then(go) { go(); } })", "oldest first",
     "It only calls then()"},
    {"a callback that throws", "setImmediate(() => { throw 1; })",
     "immediate:1 is thrown off the stack", "is done"},
    {"a script that throws", "throw 1", "is thrown off the stack", "the event loop decides"},
    {"a blank line", "console.log()", "console.log prints an empty line.", NULL},
};

static void is_told_truly(void **state) {
    const Case *test = *state;
    Driver *driver = driver_open(test->script, 80, 24);
    const Steps *steps = session_steps(driver->session);
    Buf story = {0};
    for (uint32_t step = 1; step <= steps_last(steps); step++) {
        narrate_add_fact(&story, steps, step);
        buf_putc(&story, ' ');
        narrate_add_rule(&story, steps, step, session_state(driver->session, step));
        narrate_add_gloss(&story, steps, step);
        buf_putc(&story, '\n');
    }
    if (!strstr(buf_text(&story), test->said) ||
        (test->unsaid && strstr(buf_text(&story), test->unsaid)))
        fail_msg("wrongly told:\n%s", buf_text(&story));
    buf_done(&story);
    driver_close(driver);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] = (struct CMUnitTest){
            .name = cases[i].name, .test_func = is_told_truly, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
