/* One line of source: coloured, and wrapped or moved sideways if it is too long. */
#pragma once

#include "ui/draw/canvas.h"
#include "ui/scene/syntax.h"

typedef struct {
    TimelineText text;
    SyntaxOpen open; /* at its start */
    uint32_t column; /* the place of interest, in characters from 1; or 0 */
} CodeLine;

/* Its width, or `max_cols` if that is less. */
int code_line_cols(const CodeLine *line, int max_cols);
/* The same up to the end of its code, which a last comment is not. */
int code_line_code_cols(const CodeLine *line, int max_cols);
/* The rows that it wraps to; 1 if it is too long to wrap. */
int code_line_rows(TimelineText text, int width);
void code_line_draw_wrapped(Canvas *canvas, Rect area, const CodeLine *line);
/* How many columns must be left off its start for the place of interest to show in `width`. */
int code_line_shift(const CodeLine *line, int width);
/* How many would bring its end into view. */
int code_line_max_shift(const CodeLine *line, int width);
/* Underlines the place of interest if the line has others that could be taken for it. */
void code_line_draw(Canvas *canvas, Rect row, const CodeLine *line, int shift_cols);
