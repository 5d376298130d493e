/* One line of text being typed, with the usual editing keys. All zeros is an empty one. */
#pragma once

#include "ui/draw/canvas.h"
#include "ui/input/key.h"

typedef struct {
    Buf text;
    size_t caret; /* in bytes */
} Prompt;

typedef enum {
    PROMPT_EDITING,
    PROMPT_ACCEPTED,
    PROMPT_CANCELLED
} PromptResult;

/* Replaces the text, and puts the caret at its end. */
void prompt_set(Prompt *prompt, const char *text);
void prompt_done(Prompt *prompt);
PromptResult prompt_key(Prompt *prompt, Key key);
/* Whether an answer starts with y, or with the letter for yes in the language. */
bool prompt_is_yes(const char *answer);
/* Draws the label and as much text as fits around the caret, on the first row of `area`. */
void prompt_draw(const Prompt *prompt, Canvas *canvas, Rect area, const char *label);
