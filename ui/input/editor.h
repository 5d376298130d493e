/* Several lines of text being typed: a snippet, or a note. All zeros is an empty one. */
#pragma once

#include "ui/draw/canvas.h"
#include "ui/input/key.h"

enum {
    EDITOR_MAX_BYTES = 256 * 1024 /* each key moves and each drawing reads all of it */
};

typedef struct {
    Buf text;
    size_t caret;    /* in bytes */
    Buf cut;         /* what Ctrl-X took, for Ctrl-Y */
    int first_row;   /* where it was scrolled to */
    bool overflowed; /* the last key was dropped, for lack of room */
} Editor;

typedef struct {
    bool focused;
    bool numbered;
    uint32_t marked_line; /* the line of an error, or 0 */
} EditorLook;

/* Replaces the text, and puts the caret at its end. */
void editor_set(Editor *editor, const char *text);
void editor_done(Editor *editor);
/* Returns whether the key is one for editing. */
bool editor_key(Editor *editor, Key key);
/* Puts the caret at a line and a character in it, both counted from 1. */
void editor_go(Editor *editor, uint32_t line, uint32_t column);
/* Long lines are folded, and the caret is kept in view. */
void editor_draw(Editor *editor, Canvas *canvas, Rect area, EditorLook look);
