#include "base/text.h"

#include "support/random.h"
#include "support/test.h"

#include <string.h>
#include <unistr.h>

static void expect(Buf *out, const char *expected) {
    assert_string_equal(buf_text(out), expected);
    buf_done(out);
}

static void expect_safe(const char *text, const char *expected) {
    Buf out = {0};
    text_add_safe(&out, text, strlen(text));
    expect(&out, expected);
}

static void expect_clipped(const char *text, size_t width, const char *expected, size_t filled) {
    Buf out = {0};
    assert_int_equal(text_add_clipped(&out, text, strlen(text), width), filled);
    expect(&out, expected);
}

static void controls_become_pictures(void **state) {
    (void)state;
    expect_safe("\033[2Ja\rb\n\177", "␛[2Ja␍b␊␡");
    expect_safe("\xC2\x9Bm", "\uFFFDm");
    expect_safe("a\xFFz", "a\uFFFDz");
    expect_safe("a\tbcde\tf", "a   bcde    f");

    Buf out = {0};
    text_add_safe_lines(&out, "a\r\n\tb\n\033", 7);
    expect(&out, "a\n    b\n␛");
}

static void width_is_in_columns(void **state) {
    (void)state;
    assert_int_equal(text_width("日本語", strlen("日本語")), 6);
    assert_int_equal(text_width("e\u0301", strlen("e\u0301")), 1);
    expect_clipped("日本語", 6, "日本語", 6);
    expect_clipped("日本語", 4, "日…", 3);
    expect_clipped("e\u0301tude", 2, "e\u0301…", 2);
    expect_clipped("ab\tc", 2, "a…", 2);
    expect_clipped("ab", 0, "", 0);
}

static void any_bytes_come_out_harmless(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        char bytes[24];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(random_below(&seed, 4) ? random_next(&seed) : 0xC2);
        Buf out = {0};
        text_add_safe(&out, bytes, sizeof bytes);
        assert_null(u8_check((const uint8_t *)out.data, out.len));
        for (const uint8_t *at = (const uint8_t *)out.data; at < (uint8_t *)out.data + out.len;) {
            ucs4_t code = 0;
            at = u8_next(&code, at);
            assert_true((code >= ' ' && code < 0x7F) || code >= 0xA0);
        }
        assert_int_equal(text_width(out.data, out.len), text_width(bytes, sizeof bytes));
        buf_done(&out);
    }
}

static void durations_and_shell_words_read_well(void **state) {
    (void)state;
    Buf out = {0};
    const int64_t durations_us[] = {0, 300, 6000, 9990, 250400, 999600, 2500000, 3600000000};
    for (size_t i = 0; i < sizeof durations_us / sizeof *durations_us; i++) {
        text_add_duration(&out, durations_us[i]);
        buf_putc(&out, ',');
    }
    expect(&out, "0 ms,0.3 ms,6 ms,10 ms,250 ms,1 s,2.5 s,3600 s,");
    text_add_shell_word(&out, "a/b.loop");
    text_add_shell_word(&out, "it's $x");
    expect(&out, "a/b.loop'it'\\''s $x'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_become_pictures),
        cmocka_unit_test(width_is_in_columns),
        cmocka_unit_test(any_bytes_come_out_harmless),
        cmocka_unit_test(durations_and_shell_words_read_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
