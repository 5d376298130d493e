/* What is said of the kinds of code that people paste. */
#include "driver.h"

#include "base/mem.h"
#include "narrate/narrate.h"
#include "support/test.h"

#include <string.h>

typedef struct {
    const char *name, *script;
    const char *said;   /* some step says this… */
    const char *unsaid; /* …and none this, unless it is NULL */
} Case;

static const Case cases[] = {
    {"a label is explained", "function f(n) { setTimeout(() => {}, n); } f(9)",
     "goes by the call that led to it", NULL},
    {"a name needs no gloss", "setTimeout(function foo() {}, 9)", "foo waits", "goes by the call"},
    {"an anonymous await", "(async () => { await { then(go) { go(); } }; })()",
     "await on line 1 moves from the microtask", "The rest of await"},
    {"an anonymous call", "[1].forEach(\nn => n)", "The anonymous function on line 2 returns.",
     NULL},
    {"a handler's result", "Promise.resolve().then(() => 1).then(() => {})",
     "() => 1 returns 1, which fulfils the next promise", NULL},
    {"a skipped handler", "Promise.reject(1).then(() => {}).catch(() => {})",
     "None of your code runs in it: the rejection passes on", "only hands a value"},
    {"a handler that runs", "Promise.resolve().then(() => {})", "oldest first",
     "None of your code"},
    {"a returned promise", "Promise.resolve().then(() => Promise.resolve())",
     "It only calls then() on the promise to be adopted.", NULL},
    {"a thenable of the user's", "Promise.resolve({ then(go) { go(); } })", "oldest first",
     "It only calls then()"},
    {"a callback that throws", "setImmediate(() => { throw 1; })",
     "() => { throw 1 } is thrown off the stack", "is done"},
    {"a script that throws", "throw 1", "is thrown off the stack", "the event loop decides"},
    {"an await of what is ready", "async function f() { await 0; }\nf()",
     "f pauses at await; the rest of it joins the microtask queue.", "comes off the stack"},
    {"a top-level await", "import 'fs';\nawait 0", "await on line 2 moves from the microtask",
     "(module)"},
    {"a generator", "function* g() {}\ng().next()", "g returns a generator", "pauses at yield"},
    {"an async generator that yields", "async function* g() { yield 1; }\ng().next()",
     "g comes off the stack, which is empty again.", "g is done"},
    {"a yield that settles a promise",
     "async function* g() { yield 1; }\ng().next().then(() => {})", "g pauses at yield. The value",
     "yield, and comes off"},
    {"a return that settles a promise",
     "async function* f() { await 0; }\nf().next().then(() => {})",
     "f returns. What it returns goes to its promise.", "f returns. It comes off"},
    {"a throw that settles a promise",
     "async function* f() { await 0; throw 1; }\nf().next().catch(() => {})",
     "That rejects its promise.", "thrown off"},
    {"a call inside a resumed function",
     "function g() {}\nasync function f() { await 0; g(); }\nf().then(() => {})",
     "g returns. It comes off the stack", "g returns. What"},
    {"recursion", "function f(n) { if (n) f(n - 1); }\nf(1)", "It has called itself", NULL},
    {"a namesake", "const a = { f() {} }, b = { f() { a.f(); } };\nb.f()", "f is called.",
     "called itself"},
    {"endless recursion", "function f() { f(); }\nf()", "The main script ends with an exception",
     "the event loop decides"},
    {"an error's end", "setTimeout(() => { throw 1; })", "The error ends the program",
     "Nothing is left"},
    {"a thrown value", "Promise.reject(7)", "Nothing handles the rejection “", "“[eval]"},
    {"process.exit", "setImmediate(() => process.exit())", "told to exit", "process.exit returns"},
    {"an unref'd timer", "setTimeout(() => {}, 9).unref()", "All that still waits is unref'd",
     "told to exit"},
    {"ref again", "setTimeout(() => {}, 9).unref().ref()", "keeps the loop alive again",
     "set again"},
    {"beforeExit", "setImmediate(() => {});\nprocess.once('beforeExit', () => {})",
     "has run out of work", "close phase"},
    {"a busy-wait",
     "setTimeout(() => {}, 20);\nconst t = Date.now();\nwhile (Date.now() - t < 50);",
     "has now kept the stack busy for 50 ms", NULL},
    {"an await left pending", "(async () => { await new Promise(() => {}); })()", "never resumes",
     NULL},
    {"an await that resumed", "(async () => { await new Promise(setImmediate); })()",
     "Nothing is left", "never resumes"},
    {"a thenable's cost", "Promise.resolve({ then(go) { go(); } })", "calls its then() in a",
     "two extra"},
    {"a promise's cost", "Promise.resolve().then(() => Promise.resolve())", "two extra", NULL},
    {"the await in a yield", "async function* g() {\nyield 1;\n}\ng().next()",
     "awaits each value that it yields", "pauses at await"},
    {"the engine's jobs for a module", "import 'fs';\nawait 0", "the module returns undefined",
     "then"},
    {"the head of a loop", "function* g() { yield 1; }\nfor (const n of g()) {\nn + 1;\n}",
     "Line 3 runs. \nLine 2 runs. \ng is back", NULL},
    {"a later close", "../cases/sockets/close-during-close.js", "close callbacks run newest first",
     NULL},
    {"a close in the close phase", "../cases/sockets/close-during-close.js",
     "only what was closed before it began", NULL},
    {"several lines", "console.log('a\\nb')", "prints “a” and more.", NULL},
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
