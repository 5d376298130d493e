/* The one path by which a user's text (source, output, names, notes) reaches a screen or a report.
 * Whatever the bytes, what comes out is valid UTF-8 that no terminal takes for a command. */
#pragma once

#include "base/buf.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t code;  /* safe to show: a control becomes its picture (U+2400…), bad UTF-8 U+FFFD */
    int len_bytes;  /* how much of the input it stands for, at least 1 */
    int width_cols; /* 0 for a combining mark, 2 for a wide character */
} TextChar;

/* The first character of `text`; `len` must not be 0. Tab and newline count as controls here, so a
 * caller that gives them a meaning looks for them first. */
TextChar text_next(const char *text, size_t len);
/* The columns that text_add_safe() would fill. */
size_t text_width(const char *text, size_t len);
/* Appends `text` as one line, with tabs expanded and controls replaced. */
void text_add_safe(Buf *out, const char *text, size_t len);
/* The same, but newlines stay. */
void text_add_safe_lines(Buf *out, const char *text, size_t len);
/* As text_add_safe(), cut between characters and ended with "…" if it is over `width_cols`.
 * Returns the columns filled. */
size_t text_add_clipped(Buf *out, const char *text, size_t len, size_t width_cols);
/* Appends `text` with only its bad UTF-8 replaced: for formats with escapes of their own. */
void text_add_valid(Buf *out, const char *text, size_t len);
/* How many bytes at the end of `text` begin a character that more bytes could complete. */
size_t text_unfinished_len(const char *text, size_t len);
void text_add_code(Buf *out, uint32_t code);
/* Appends `word` safely, quoted if need be, for a command that the user is to paste. */
void text_add_shell_word(Buf *out, const char *word);
/* Appends a time as people say it: "0.3 ms", "6 ms", "2.5 s". */
void text_add_duration(Buf *out, int64_t duration_us);

enum {
    TEXT_TAB_COLS = 4
};
