/* An answer in words: paragraphs that the command line wraps and the viewer draws. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

typedef enum {
    ANSWER_HEADLINE, /* the answer in one line */
    ANSWER_VERDICT,  /* starts with "Guaranteed" or "Timing" */
    ANSWER_HEADING,
    ANSWER_TEXT,
    ANSWER_ITEM,   /* an entry of a list, indented */
    ANSWER_SOURCE, /* a line of the user's code, indented; clip it rather than wrap it */
    ANSWER_BLANK,
} AnswerRole;

typedef struct {
    AnswerRole role;
    char *text;     /* safe to print, with no newline; not wrapped */
    uint32_t event; /* the moment that it speaks of, to jump to; or TIMELINE_NEVER */
} AnswerLine;

/* `Answer answer = {0}` is an empty one. */
typedef struct {
    AnswerLine *lines;
    size_t count;
    size_t capacity;
} Answer;

/* Appends a line, taking the contents of `text` and leaving it empty. */
void answer_add(Answer *answer, AnswerRole role, uint32_t event, Buf *text);
void answer_add_blank(Answer *answer);
void answer_printf(Answer *answer, AnswerRole role, uint32_t event, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Appends the code at `site`, if the trace carries it. */
void answer_add_source(Answer *answer, const Timeline *timeline, TraceSite site, uint32_t event);
/* Appends the answer as plain text, wrapped for an 80-column terminal. */
void answer_add_text(Buf *out, const Answer *answer);
void answer_done(Answer *answer);
