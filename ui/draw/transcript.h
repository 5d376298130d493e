/* What was written on a canvas, as pieces of text rather than as cells. A panel that is drawn with
 * room to spare leaves a transcript of all that it has to say, which a browser can lay out anew.
 *
 * Text is content, and is noted. Whatever canvas_fill() draws is ornament, and is not. */
#pragma once

#include "ui/draw/canvas.h"

typedef enum {
    PIECE_TEXT,
    PIECE_BAR,    /* it has a share, and no text */
    PIECE_REMARK, /* it is about the panel as a whole, and has no place in it */
    PIECE_EMPTY,  /* it says why the panel has nothing else */
} PieceKind;

typedef struct {
    PieceKind kind;
    Rect area; /* one row, without the blanks at its ends unless it is a `verbatim` transcript */
    Style style;
    double share;
    size_t text_at;
} Piece;

/* `Transcript transcript = {0}` is an empty one. */
struct Transcript {
    bool verbatim; /* blanks at the ends of a piece are text, not padding */
    Piece *pieces; /* in the order of writing */
    size_t count, capacity;
    Buf texts;
};

/* `text` may be any bytes. */
void transcript_add(Transcript *transcript, Piece piece, const char *text, size_t len);
/* Safe to print, and valid until the transcript next changes. */
const char *transcript_text(const Transcript *transcript, const Piece *piece);
/* Puts the pieces in reading order. Of those at one place, the last written stays. */
void transcript_sort(Transcript *transcript);
void transcript_clear(Transcript *transcript);
void transcript_done(Transcript *transcript);
