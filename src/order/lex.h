/* Reads JavaScript a word at a time. This is no parser: it serves readings that may give up. */
#pragma once

#include "timeline/timeline.h"

/* A place in a whole file, for reading a construct that may span lines. */
typedef struct {
    TimelineText file;
    size_t at;
} LexCursor;

bool lex_is_word_byte(char byte);
bool lex_is_word(TimelineText word, const char *text);
bool lex_has_at(TimelineText line, size_t at, const char *text);
/* `list` is of words, with a space before and after each. */
bool lex_is_listed(TimelineText word, const char *list);
/* The word, possibly empty, that ends at `*end` or at the blanks before it; moves to its start. */
TimelineText lex_word_before(TimelineText line, size_t *end);
/* Whether the parenthesis at `at` calls nothing, or a well-known API. */
bool lex_is_known_call(TimelineText line, size_t at, TimelineText *callee);
/* The quote that closes the one at `start`. An apostrophe in a template or a comment has none, or
 * encloses a placeholder; then this is `start` again, and what follows is read as code. */
size_t lex_string_end(TimelineText text, size_t start);
/* Columns count characters, so after any that is not ASCII this falls short, and nothing matches.
 */
LexCursor lex_cursor_at(const Timeline *timeline, TraceSite site);
/* Each moves past what it finds, and the blanks on the way. */
bool lex_take(LexCursor *cursor, const char *text);
bool lex_take_back(LexCursor *cursor, const char *text);
TimelineText lex_take_word(LexCursor *cursor);
bool lex_is_same(TimelineText a, TimelineText b);
