#include "notes/typed.h"

#include "base/mem.h"
#include "base/text.h"

#include <string.h>

enum {
    FULL_WIDTH_FIRST = 0xFF01, /* "！" to "～" lie in the order of "!" to "~" */
    FULL_WIDTH_LAST = 0xFF5E,
};

static char ascii_for(uint32_t code) {
    static const struct {
        uint32_t code;
        char ascii;
    } others[] = {{0x00A0, ' '}, {0x202F, ' '}, {0x3000, ' '},
                  {0x201C, '"'}, {0x201D, '"'}, {0x3001, ','}};
    if (code >= FULL_WIDTH_FIRST && code <= FULL_WIDTH_LAST)
        return (char)(code - FULL_WIDTH_FIRST + '!');
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].code == code)
            return others[i].ascii;
    return 0;
}

TypedChar typed_first(const char *text, size_t len) {
    if ((unsigned char)*text < 0x80)
        return (TypedChar){*text, 1};
    TextChar first = text_next(text, len);
    return (TypedChar){ascii_for(first.code), (size_t)first.len_bytes};
}

static size_t last_start(const char *text, size_t len) {
    size_t start = len - 1;
    while (start > 0 && ((unsigned char)text[start] & 0xC0) == 0x80)
        start--;
    return start;
}

TypedChar typed_last(const char *text, size_t len) {
    size_t start = last_start(text, len);
    TypedChar last = typed_first(text + start, len - start);
    return start + last.len_bytes == len ? last : (TypedChar){0, 1};
}

void typed_add_plain(Buf *out, const char *text, size_t len) {
    for (size_t at = 0; at < len;) {
        TypedChar next = typed_first(text + at, len - at);
        if (next.ascii)
            buf_putc(out, next.ascii);
        else
            buf_add(out, text + at, next.len_bytes);
        at += next.len_bytes;
    }
}

size_t typed_prefix_len(const char *text, size_t len, const char *prefix) {
    size_t at = 0;
    for (size_t left = strlen(prefix); left > 0;) {
        if (at == len)
            return 0;
        TypedChar a = typed_first(text + at, len - at);
        TypedChar b = typed_first(prefix, left);
        bool same = a.ascii
                        ? a.ascii == b.ascii
                        : a.len_bytes == b.len_bytes && memcmp(text + at, prefix, a.len_bytes) == 0;
        if (!same)
            return 0;
        at += a.len_bytes;
        prefix += b.len_bytes;
        left -= b.len_bytes;
    }
    return at;
}

bool typed_contains(const char *text, size_t len, const char *part) {
    for (size_t at = 0; at < len; at++)
        if (!*part || typed_prefix_len(text + at, len - at, part))
            return true;
    return false;
}

bool typed_equals(const char *text, const char *other) {
    size_t len = strlen(text);
    return len > 0 && typed_prefix_len(text, len, other) == len;
}

/* Han, kana and their punctuation. Korean is as wide, but has spaces. */
static bool is_unspaced(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0x2E80, 0x312F}, {0x31F0, 0x9FFF}, {0xF900, 0xFAFF}, {0xFF01, 0xFF9F}, {0x20000, 0x3FFFF}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

bool typed_break_is_space(const char *before, size_t before_len, const char *after,
                          size_t after_len) {
    size_t start = last_start(before, before_len);
    return !is_unspaced(text_next(before + start, before_len - start).code) &&
           !is_unspaced(text_next(after, after_len).code);
}
