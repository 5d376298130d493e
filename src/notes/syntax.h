/* Reads the text that authors write: the comment blocks of a script, and the body of one note. */
#pragma once

#include "notes/notes.h"

/* Part of a source, and the number of its first line. */
typedef struct {
    const char *text;
    size_t len;
    uint32_t line;
    bool starred; /* each line opens with a "*" that is no part of it, as editors write comments */
} NotesSpan;

NotesSpan notes_span(const char *text, size_t len);

/* Moves the first line of `rest`, without the blanks around it, to `line`. False at the end. */
bool notes_take_line(NotesSpan *rest, NotesSpan *line);
/* Moves past the next notes block of a source. `inside` is what lies between its first line and
 * the end of the comment; `rest->line` is then the line on which the comment ends. */
bool notes_take_block(NotesSpan *rest, NotesSpan *inside);
/* Moves all that precedes the next "@" line out of `rest`. */
NotesSpan notes_take_section(NotesSpan *rest);

/* Each returns 0, or -1 with the mistake in `error` and its line in `*line`. A header keeps what
 * its other lines said; a note is left with nothing to free. */
int notes_parse_header(NotesHeader *header, NotesSpan text, uint32_t *line, Buf *error);
int notes_parse_body(Note *note, NotesSpan text, uint32_t *line, Buf *error);

/* As notes_header_read(), but with no translation. */
void notes_read_header_as_written(NotesHeader *header, const char *source, size_t len);

/* If `line` starts with `prefix`, in any of its forms (typed.h), takes that and the blanks after it
 * off. */
bool notes_take_prefix(NotesSpan *line, const char *prefix);
