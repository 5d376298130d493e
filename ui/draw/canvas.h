/* A grid of character cells, which is all that drawing code knows of a screen. The terminal, the
 * animations and the casts show the same cells.
 *
 * Text may be any bytes: it goes through base/text.h. Glyphs are written as UTF-8 in place, and
 * canvas_make_ascii() swaps each for its twin. Whatever falls outside the grid is dropped. */
#pragma once

#include "base/buf.h"
#include "lang/lang.h"
#include "ui/draw/theme.h"

typedef struct {
    int x, y, width, height;
} Rect;

enum {
    CELL_MAX_MARKS = 2,
    CANVAS_HINT_GAP_COLS = 2
};

typedef struct {
    uint32_t code;                  /* 0 in the right half of a wide character */
    uint32_t marks[CELL_MAX_MARKS]; /* combining characters, or 0 */
    Style style;
    uint8_t width_cols; /* 1, or 2 and then 0 for the halves of a wide character */
} Cell;

typedef struct Transcript Transcript;

/* `Canvas canvas = {0}` is an empty one. */
typedef struct {
    int columns, rows;
    Cell *cells;    /* row by row */
    bool has_caret; /* text is being typed at… */
    int caret_x, caret_y;
    Transcript *transcript; /* if set, it notes all text, even that which falls outside the grid */
} Canvas;

/* Gives the canvas this size, all blank. */
void canvas_reset(Canvas *canvas, int columns, int rows);
void canvas_done(Canvas *canvas);
const Cell *canvas_cell(const Canvas *canvas, int x, int y);
void canvas_add_cell_text(Buf *out, const Cell *cell);
/* Appends the rows as lines, without their trailing blanks. */
void canvas_add_text(Buf *out, const Canvas *canvas);

/* The columns that `text` fills. */
int canvas_cols(const char *text);

/* Each writes one line into at most `width` columns, ending with "…" if it had to be cut, and
 * returns the columns filled. */
int canvas_bytes(Canvas *canvas, int x, int y, int width, Style style, const char *text,
                 size_t len);
int canvas_text(Canvas *canvas, int x, int y, int width, Style style, const char *text);
int canvas_printf(Canvas *canvas, int x, int y, int width, Style style, const char *format, ...)
    __attribute__((format(printf, 6, 7)));
/* A message with slots, as lang_add() takes them. */
#define canvas_say(canvas, x, y, width, style, text, ...) \
    canvas_message(canvas, x, y, width, style, text, SLOTS(__VA_ARGS__))
int canvas_message(Canvas *canvas, int x, int y, int width, Style style, const char *text,
                   const Slot *slots);
/* Writes text broken at newlines and by base/wrap.h, and returns how many rows all of it needs.
 * With a NULL canvas it only measures. */
int canvas_wrap(Canvas *canvas, Rect area, Style style, const char *text);
/* The rest of `text` after the first `rows` that canvas_wrap() makes of it. */
const char *canvas_wrap_skip(const char *text, int width, int rows);
/* Repeats a glyph one column wide; " " clears. */
void canvas_fill(Canvas *canvas, Rect area, Style style, const char *glyph);
/* A bar along `row`, of which `share`, from 0 to 1, is filled. */
void canvas_bar(Canvas *canvas, Rect row, Style style, double share);
/* Copies all of `source` in, with its corner at `x` and `y`. */
void canvas_paste(Canvas *canvas, int x, int y, const Canvas *source);
/* Changes the look of what is there already: to `style`, or by adding `flags`. */
void canvas_restyle(Canvas *canvas, Rect area, Style style);
void canvas_add_flags(Canvas *canvas, Rect area, uint8_t flags);
/* Clears `area`, frames it, and returns the inside. `title` may be NULL. */
Rect canvas_box(Canvas *canvas, Rect area, Style border, const char *title);
/* Writes key hints such as "space play\t←→ step": a key, a space and what it does, with tabs
 * between items. Items that do not fit are dropped whole. Returns the columns filled. */
int canvas_hints(Canvas *canvas, int x, int y, int width, const char *hints);
/* Leaves only ASCII: our glyphs become their twins, and any other character "?". In a translation,
 * letters lose their accents. */
void canvas_make_ascii(Canvas *canvas);

Rect rect_inset(Rect rect, int columns, int rows);
bool rect_contains(Rect rect, int x, int y);
