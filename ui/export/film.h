/* The viewer playing, as data: frames in time, and the spans of text that come and go with them.
 *
 * A span that stays put for many frames is stored once, which keeps every format small. In any one
 * frame the spans cover the screen exactly, blanks included. */
#pragma once

#include "ui/draw/canvas.h"
#include "ui/export/export.h"

typedef struct {
    uint64_t start_ms;
    const char *chapter; /* the one that starts here, or NULL */
} Frame;

typedef enum {
    SPAN_BLANK,
    SPAN_ASCII,
    /* One other character, or a rule of the same one repeated. Fonts differ in how wide they draw
     * these, so each is placed by itself. */
    SPAN_GLYPH,
} SpanKind;

typedef struct {
    uint32_t from, to; /* the first frame with it, and the first without */
    int x, y, width_cols;
    Style style;
    SpanKind kind;
    char *text;
} Span;

typedef struct {
    char *title; /* safe to print */
    int columns, rows;
    uint64_t duration_ms;
    Frame *frames;
    uint32_t frame_count;
    Span *spans; /* by `from`, then by `to`, then in reading order */
    size_t span_count;
} Film;

/* The film borrows from `notes`. The options' range must lie within the steps. */
void film_shoot(Film *film, const Steps *steps, const Notes *notes, const ExportOptions *options);
void film_done(Film *film);
