#include "base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum {
    CONTROL_PICTURES = 0x2400,
    DELETE_PICTURE = 0x2421,
    REPLACEMENT = 0xFFFD,
    MAX_CHAR_BYTES = 4,
    INCOMPLETE = -2, /* from u8_mbtoucr() */
};

/* These reorder or break the line around them, so they could garble what is not theirs. */
static bool disturbs_layout(ucs4_t code) {
    return uc_is_property_bidi_control(code) || code == 0x2028 || code == 0x2029;
}

TextChar text_next(const char *text, size_t len) {
    unsigned char byte = (unsigned char)text[0];
    if (byte < ' ')
        return (TextChar){CONTROL_PICTURES + byte, 1, 1};
    if (byte < 0x80)
        return (TextChar){byte == 0x7F ? DELETE_PICTURE : byte, 1, 1};

    ucs4_t code = 0;
    int len_bytes = u8_mbtouc(&code, (const uint8_t *)text, len);
    int width_cols = uc_width(code, "UTF-8");
    if (width_cols < 0 || disturbs_layout(code))
        return (TextChar){REPLACEMENT, len_bytes, 1};
    return (TextChar){code, len_bytes, width_cols};
}

size_t text_unfinished_len(const char *text, size_t len) {
    for (size_t tail = 1; tail <= len && tail < MAX_CHAR_BYTES; tail++) {
        ucs4_t code = 0;
        if (u8_mbtoucr(&code, (const uint8_t *)text + len - tail, tail) == INCOMPLETE)
            return tail;
    }
    return 0;
}

void text_add_code(Buf *out, uint32_t code) {
    uint8_t bytes[6];
    int len = u8_uctomb(bytes, code, sizeof bytes);
    if (len > 0)
        buf_add(out, bytes, (size_t)len);
}

/* Appends as much as fits in `max_cols` to `out`, which may be NULL, and returns the columns. */
static size_t add_line(Buf *out, const char *text, size_t len, size_t max_cols) {
    size_t cols = 0;
    for (size_t at = 0; at < len;) {
        bool tab = text[at] == '\t';
        TextChar next = text_next(text + at, len - at);
        size_t width = tab ? TEXT_TAB_COLS - cols % TEXT_TAB_COLS : (size_t)next.width_cols;
        if (width > max_cols - cols)
            break;
        if (out && tab)
            buf_printf(out, "%*s", (int)width, "");
        else if (out)
            text_add_code(out, next.code);
        cols += width;
        at += (size_t)next.len_bytes;
    }
    return cols;
}

size_t text_width(const char *text, size_t len) {
    return add_line(NULL, text, len, SIZE_MAX);
}

void text_add_safe(Buf *out, const char *text, size_t len) {
    add_line(out, text, len, SIZE_MAX);
}

void text_add_safe_lines(Buf *out, const char *text, size_t len) {
    size_t start = 0;
    for (size_t at = 0; at < len; at++) {
        if (text[at] != '\n')
            continue;
        bool crlf = at > start && text[at - 1] == '\r';
        text_add_safe(out, text + start, at - start - crlf);
        buf_putc(out, '\n');
        start = at + 1;
    }
    if (start < len)
        text_add_safe(out, text + start, len - start);
}

size_t text_add_clipped(Buf *out, const char *text, size_t len, size_t width_cols) {
    /* Looking one tab past the edge tells whether it fits without measuring all of a long text. */
    size_t look_cols =
        width_cols > SIZE_MAX - TEXT_TAB_COLS ? SIZE_MAX : width_cols + TEXT_TAB_COLS;
    if (add_line(NULL, text, len, look_cols) <= width_cols)
        return add_line(out, text, len, width_cols);
    if (width_cols == 0)
        return 0;
    size_t cols = add_line(out, text, len, width_cols - 1);
    buf_puts(out, "…");
    return cols + 1;
}

void text_add_valid(Buf *out, const char *text, size_t len) {
    const uint8_t *at = (const uint8_t *)text;
    while (len > 0) {
        const uint8_t *bad = u8_check(at, len);
        size_t good_len = bad ? (size_t)(bad - at) : len;
        buf_add(out, at, good_len);
        if (!bad)
            break;
        ucs4_t code = 0;
        size_t used = good_len + (size_t)u8_mbtouc(&code, bad, len - good_len);
        text_add_code(out, REPLACEMENT);
        at += used;
        len -= used;
    }
}

void text_add_duration(Buf *out, int64_t duration_us) {
    double ms = (double)duration_us / 1000;
    if (ms < 9.95)
        buf_printf(out, "%.2g ms", ms);
    else if (ms < 999.5)
        buf_printf(out, "%.0f ms", ms);
    else if (ms < 999500)
        buf_printf(out, "%.3g s", ms / 1000);
    else
        buf_printf(out, "%.0f s", ms / 1000);
}

void text_add_shell_word(Buf *out, const char *word) {
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("@%+=:,./_-", *at));
    if (plain) {
        buf_puts(out, word);
        return;
    }
    buf_putc(out, '\'');
    while (*word) {
        size_t len = strcspn(word, "'");
        text_add_safe(out, word, len);
        word += len;
        if (*word) {
            buf_puts(out, "'\\''");
            word++;
        }
    }
    buf_putc(out, '\'');
}
