/* Colours JavaScript, and a page's markup, a line at a time. It is a guess made from tokens, not a
 * parser. */
#pragma once

#include "timeline/timeline.h"
#include "ui/draw/theme.h"

/* What is open at some point of the text: 0, a quote character, '*' for a block comment, or one of
 * the states of markup. */
typedef char SyntaxOpen;

typedef struct {
    size_t len;
    Role role;
} SyntaxToken;

/* Remembers what is open at the start of each line, of each file that has been asked about. */
typedef struct Syntax Syntax;

Syntax *syntax_new(const Timeline *timeline);
void syntax_free(Syntax *syntax);
SyntaxOpen syntax_open_at(Syntax *syntax, TraceString file, uint32_t line);
/* The token that starts at byte `at` of `line`. It updates `open`. */
SyntaxToken syntax_next(TimelineText line, size_t at, SyntaxOpen *open);
