/* A page of text over the panels: help, and the answers. Lines that speak of a moment can be
 * selected, and jumped to. */
#pragma once

#include "report/answer.h"
#include "ui/session/mode.h"

typedef struct {
    const char *text;
    const char *beside; /* if set, a second column that starts at `beside_x`, or else halfway */
    int beside_x;
    Style style, beside_style;
    int indent;
    bool clipped; /* rather than wrapped */
    bool chosen;  /* Enter acts on `value` */
    uint32_t value;
} SheetLine;

/* For a sheet that has work going on behind it. Any of these may be NULL. */
typedef struct {
    void *self;
    const char *hints;
    /* Takes the place of jumping to the event `value`, and of closing the sheet. */
    void (*choose)(void *self, Session *session, uint32_t value);
    void (*grown)(void *self, Session *session);
    void (*free)(void *self);
    int column_cols; /* a list this narrow may be set in two columns */
} SheetOwner;

typedef struct Sheet Sheet;

/* Pauses and opens a sheet. It closes by key, and when the steps are made anew. */
Sheet *sheet_open(Session *session, const char *title, SheetOwner owner);
void sheet_clear(Sheet *sheet);
/* Each copies the text. */
void sheet_add(Sheet *sheet, SheetLine line);
void sheet_add_text(Sheet *sheet, Style style, const char *text);
void sheet_add_answer(Sheet *sheet, const Answer *answer);
