/* An answer in words: paragraphs that the command line wraps and the viewer draws. */
#pragma once

#include "base/buf.h"
#include "lang/prose.h"
#include "timeline/timeline.h"

typedef enum {
    ANSWER_HEADLINE, /* the answer in one line */
    ANSWER_VERDICT,  /* in English, starts with "Guaranteed" or "Timing" */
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
/* Appends a message, with its slots filled as by lang_add(). */
#define answer_say(answer, role, event, text, ...) \
    answer_fill(answer, role, event, text, SLOTS(__VA_ARGS__))
void answer_fill(Answer *answer, AnswerRole role, uint32_t event, const char *text,
                 const Slot *slots);
void answer_printf(Answer *answer, AnswerRole role, uint32_t event, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Ends a list that has only the first `listed` of `count` items with "and 3 more". */
void answer_add_rest(Answer *answer, size_t count, size_t listed);
/* Appends the code at `site`, if the trace carries it. */
void answer_add_source(Answer *answer, const Timeline *timeline, TraceSite site, uint32_t event);
/* Appends the answer as plain text, wrapped for an 80-column terminal. */
void answer_add_text(Buf *out, const Answer *answer);
/* The width with which printf's "%*s" pads `text` to so many columns. */
int answer_field_bytes(const char *text, int width_cols);
void answer_done(Answer *answer);
