#include "support/test.h"
#include "ui/draw/canvas.h"

static void expect_and_free(Canvas *canvas, const char *expected) {
    Buf text = {0};
    canvas_add_text(&text, canvas);
    assert_string_equal(text.data, expected);
    buf_done(&text);
    canvas_done(canvas);
}

static Canvas with_text(int width, const char *text) {
    Canvas canvas = {0};
    canvas_reset(&canvas, width, 1);
    canvas_text(&canvas, 0, 0, width, PLAIN(ROLE_TEXT), text);
    return canvas;
}

static void text_is_clipped_between_characters(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"abcdef", "abcdef\n"},
        {"abcdefg", "abcde…\n"},
        {"日本語", "日本語\n"},
        {"日本語だ", "日本…\n"},
        {"abcde\u0301f", "abcde\u0301f\n"},
        {"a\tb", "a   b\n"},
        {"\033[2J\r", "␛[2J␍\n"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        Canvas canvas = with_text(6, rows[i][0]);
        expect_and_free(&canvas, rows[i][1]);
    }
}

static void overwriting_half_a_wide_character_clears_the_other_half(void **state) {
    (void)state;
    Canvas canvas = with_text(6, "日本語");
    canvas_text(&canvas, 1, 0, 2, PLAIN(ROLE_TEXT), "ab");
    expect_and_free(&canvas, " ab 語\n");
}

static void wrapping_breaks_at_spaces_and_shows_a_cut(void **state) {
    (void)state;
    Canvas canvas = {0};
    canvas_reset(&canvas, 7, 2);
    assert_int_equal(
        canvas_wrap(&canvas, (Rect){0, 0, 7, 2}, PLAIN(ROLE_TEXT), "one two three four"), 3);
    expect_and_free(&canvas, "one two\nthree …\n");
}

static void ascii_keeps_the_columns(void **state) {
    (void)state;
    Canvas canvas = with_text(8, "╭─▶日é│");
    canvas_make_ascii(&canvas);
    expect_and_free(&canvas, ".->\?\?\?|\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_clipped_between_characters),
        cmocka_unit_test(overwriting_half_a_wide_character_clears_the_other_half),
        cmocka_unit_test(wrapping_breaks_at_spaces_and_shows_a_cut),
        cmocka_unit_test(ascii_keeps_the_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
