#include "explore/likeness.h"

#include "support/test.h"

static Buf text_of(const char *text) {
    Buf buf = {0};
    buf_puts(&buf, text);
    return buf;
}

static bool matches(const Likeness *likeness, const char *text) {
    Buf other = text_of(text);
    bool result = likeness_matches(likeness, &other);
    buf_done(&other);
    return result;
}

static bool learns(Likeness *likeness, const char *text, Buf *example) {
    Buf other = text_of(text);
    bool result = likeness_learn(likeness, &other, example);
    buf_done(&other);
    return result;
}

static void passes_over_times_alone(void **state) {
    (void)state;
    static const struct {
        const char *one, *other;
        bool alike;
    } rows[] = {
        {"", "", true},
        {"load: 0.412ms\n", "load: 1.204s\n", true},
        {"took 3 ms, (12µs)\n", "took 153 ms, (9µs)\n", true},
        {"2026-01-05T10:59:59.998Z up\n", "2026-01-05T11:00:00.148Z up\n", true},
        {"3 seats\n", "2 seats\n", false},
        {"3 msgs\n", "2 msgs\n", false},
        {"at app.js:10:12\n", "at app.js:11:12\n", false},
        {"took 3 ms\n", "took 3 ms\nagain\n", false},
        {"after 10 ms\nafter 20 ms\n", "after 20 ms\nafter 10 ms\n", false},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Likeness likeness = {.text = text_of(rows[i].one)};
        if (matches(&likeness, rows[i].other) != rows[i].alike)
            fail_msg("%s against %s", rows[i].one, rows[i].other);
        likeness_done(&likeness);
    }
}

static void learns_only_the_numbers_that_changed(void **state) {
    (void)state;
    Likeness likeness = {.text = text_of("ok\nport 4100, 3 users\n")};
    Buf example = {0};
    assert_false(learns(&likeness, "bad\nport 4200, 3 users\n", &example));
    assert_false(matches(&likeness, "ok\nport 4300, 3 users\n"));
    assert_true(learns(&likeness, "ok\nport 4200, 3 users\n", &example));
    assert_string_equal(buf_text(&example), "port 4200, 3 users");
    assert_true(matches(&likeness, "ok\nport 4300, 3 users\n"));
    assert_false(matches(&likeness, "ok\nport 4300, 2 users\n"));
    buf_done(&example);
    likeness_done(&likeness);
}

static void learns_ids_but_not_words(void **state) {
    (void)state;
    Likeness likeness = {.text = text_of("/tmp/a-qZxWvb cafe-12ab PASSED first\n")};
    assert_true(learns(&likeness, "/tmp/a-TTkoPa 09be-adcb PASSED first\n", NULL));
    assert_false(learns(&likeness, "/tmp/a-qZxWvb cafe-12ab FAILED first\n", NULL));
    assert_false(learns(&likeness, "/tmp/a-qZxWvb cafe-12ab PASSED third\n", NULL));
    likeness_done(&likeness);
}

static void takes_no_swap_for_noise(void **state) {
    (void)state;
    Likeness likeness = {.text = text_of("1\n2\n")};
    assert_false(learns(&likeness, "2\n1\n", NULL));
    likeness_done(&likeness);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_over_times_alone),
        cmocka_unit_test(learns_only_the_numbers_that_changed),
        cmocka_unit_test(learns_ids_but_not_words),
        cmocka_unit_test(takes_no_swap_for_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
