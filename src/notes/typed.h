/* Text as keyboards type it. A Japanese or Chinese input method gives "？", "［ｘ］" and a wide
 * blank for the keys that give "?", "[x]" and a space elsewhere; word processors curl quotes. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

typedef struct {
    char ascii; /* the character itself, or the one that it stands for; 0 if neither is ASCII */
    size_t len_bytes;
} TypedChar;

/* The first character of `text`, and the last. `len` must not be 0. */
TypedChar typed_first(const char *text, size_t len);
TypedChar typed_last(const char *text, size_t len);
/* Appends `text` with every such character in its ASCII form. */
void typed_add_plain(Buf *out, const char *text, size_t len);
/* These compare in whichever forms either side was typed. The first returns how much of `text` is
 * taken up by `prefix`, or 0 if it does not start with that. */
size_t typed_prefix_len(const char *text, size_t len, const char *prefix);
bool typed_contains(const char *text, size_t len, const char *part);
bool typed_equals(const char *text, const char *other);
/* Whether a line break between these two stands for a space, as it does unless it is next to the
 * writing of a language that has none between its words. Neither may be empty. */
bool typed_break_is_space(const char *before, size_t before_len, const char *after,
                          size_t after_len);
