/* A card under the panels: a note, a question, or its answer. */
#pragma once

#include "notes/notes.h"
#include "ui/scene/layout.h"

enum {
    /* Kept free throughout a walkthrough, so that the panels stay put as cards come and go. */
    CARD_USUAL_ROWS = 4,
    CARD_NO_CHOICE = -1,
};

typedef struct {
    const Note *note;
    const char *heading; /* in place of the note's chapter; may be NULL */
    const char *corner;  /* at the right of the heading, such as "2/5"; may be NULL */
    const char *text;    /* in place of the note's text; may be NULL */
    bool warning;
    int page;       /* from 0, of a text that the screen cannot hold at once */
    bool revealed;  /* a question shows its answer… */
    int picked;     /* …and how this choice fared, unless it is CARD_NO_CHOICE */
    bool by_timing; /* another run could give another answer, so no choice is called wrong */
} Card;

bool card_is_asking(const Card *card);
/* The `caption_rows` to ask for on this canvas; `card` may be NULL between cards. */
int card_caption_rows(const Card *card, const Canvas *canvas);
/* How many pages the side that is up takes: the note, the question, or the answer. */
int card_page_count(const Card *card, const Layout *layout);
/* Draws it over the caption, and over the foot of the panels if it needs more room. */
void card_draw(const Card *card, Canvas *canvas, const Layout *layout);
/* The choice drawn at a cell, or CARD_NO_CHOICE. */
int card_choice_at(const Card *card, const Layout *layout, int x, int y);
/* How long its page takes to read. */
uint32_t card_reading_ms(const Card *card, const Layout *layout);

/* Clears `area`, rules off its first row with a heading, and returns the room left for text. */
Rect card_frame(Canvas *canvas, Rect area, Role role, const char *heading);
