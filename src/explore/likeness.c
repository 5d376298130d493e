#include "explore/likeness.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXAMPLE_COLS = 60,
    MIN_DRAWN_LETTERS = 6,
};

/* A run of letters, digits and points, or any one other byte. */
typedef struct {
    const char *text; /* in a Buf, so a NUL follows the last */
    size_t len;
} Word;

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '.' || (unsigned char)byte >= 0x80;
}

static Word word_at(const Buf *text, const char *at) {
    const char *end = buf_text(text) + text->len;
    Word word = {at, at < end};
    while (word.len && at + word.len < end && is_in_word(*at) && is_in_word(at[word.len]))
        word.len++;
    return word;
}

static bool is_unit(const char *text) {
    static const char *const units[] = {"ns", "us",  "µs",   "μs",      "ms",
                                        "s",  "sec", "secs", "seconds", "milliseconds"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t len = strlen(units[i]);
        if (strncmp(text, units[i], len) == 0 && !isalnum((unsigned char)text[len]))
            return true;
    }
    return false;
}

static bool is_clock_colon(const Buf *text, const char *at) {
    return at - buf_text(text) >= 2 && *at == ':' && isdigit((unsigned char)at[-1]) &&
           isdigit((unsigned char)at[-2]) && strspn(at + 1, "0123456789") == 2 && at[3] == ':' &&
           strspn(at + 4, "0123456789") == 2;
}

static bool is_time(const Buf *text, Word word) {
    const char *rest = word.text + strspn(word.text, "0123456789.");
    if (!isdigit((unsigned char)*word.text))
        return false;
    /* The hours, the minutes or the seconds of 12:34:56. */
    return is_unit(rest + (*rest == ' ')) || is_clock_colon(text, word.text + word.len) ||
           (word.text - buf_text(text) >= 1 && is_clock_colon(text, word.text - 1)) ||
           (word.text - buf_text(text) >= 4 && is_clock_colon(text, word.text - 4));
}

static bool has_digit(Word word) {
    return strcspn(word.text, "0123456789") < word.len;
}

static bool has_late_capital(Word word) {
    return strcspn(word.text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < word.len - 1;
}

/* Two numbers, or two draws of an id or of a temporary name. Plain words are neither. */
static bool may_be_drawn(Word one, Word other) {
    if (has_digit(one) && has_digit(other))
        return true;
    bool is_mixed = one.len >= MIN_DRAWN_LETTERS && has_late_capital(one) &&
                    has_late_capital(other) &&
                    strcspn(one.text, "abcdefghijklmnopqrstuvwxyz") < one.len;
    return one.len == other.len && (has_digit(one) || has_digit(other) || is_mixed);
}

/* The same whatever the order of the lines. */
static uint64_t sum_lines(const Buf *text) {
    uint64_t sum = 0;
    uint64_t line = 0;
    for (size_t i = 0; i < text->len; i++) {
        line = (line ^ (line >> 29) ^ (unsigned char)text->data[i]) * UINT64_C(0x9E3779B97F4A7C15);
        if (text->data[i] == '\n' || i + 1 == text->len) {
            sum += line;
            line = 0;
        }
    }
    return sum;
}

static void add_line_around(Buf *out, const Buf *text, const char *at) {
    while (at > text->data && at[-1] != '\n')
        at--;
    text_add_clipped(out, at, strcspn(at, "\n"), EXAMPLE_COLS);
}

/* With `learnt`, a number or an id may differ too, and is marked there. */
static bool compare(const Likeness *likeness, const Buf *text, bool *learnt, Buf *example) {
    const Buf *known = &likeness->text;
    if (known->len == text->len && memcmp(buf_text(known), buf_text(text), text->len) == 0)
        return true;
    if (sum_lines(known) == sum_lines(text))
        return false;
    Word one = word_at(known, buf_text(known));
    Word other = word_at(text, buf_text(text));
    for (size_t nth = 0; one.len && other.len; nth++) {
        bool passes = (one.len == other.len && memcmp(one.text, other.text, one.len) == 0) ||
                      (likeness->varies && likeness->varies[nth]) ||
                      (is_time(known, one) && is_time(text, other));
        if (!passes && !(learnt && may_be_drawn(one, other)))
            return false;
        if (learnt)
            learnt[nth] = !passes || (likeness->varies && likeness->varies[nth]);
        if (!passes && example && !example->len)
            add_line_around(example, text, other.text);
        one = word_at(known, one.text + one.len);
        other = word_at(text, other.text + other.len);
    }
    return !one.len && !other.len;
}

bool likeness_matches(const Likeness *likeness, const Buf *text) {
    return compare(likeness, text, NULL, NULL);
}

bool likeness_learn(Likeness *likeness, const Buf *text, Buf *example) {
    if (likeness_matches(likeness, text))
        return true;
    bool *learnt = mem_alloc(likeness->text.len + 1, sizeof *learnt);
    if (!compare(likeness, text, learnt, NULL)) {
        free(learnt);
        return false;
    }
    compare(likeness, text, learnt, example);
    free(likeness->varies);
    likeness->varies = learnt;
    return true;
}

void likeness_done(Likeness *likeness) {
    buf_done(&likeness->text);
    free(likeness->varies);
    likeness->varies = NULL;
}
