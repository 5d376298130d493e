/* A page of text over the panels: help, and the answers. Lines that speak of a moment can be
 * selected, and jumped to. */
#pragma once

#include "outline/outline.h"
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
    bool is_anywhere; /* that is an event of `scope`, rather than of what is on show */
    Scope scope;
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

/* Appends a sheet that has no owner as bytes, from which a process that it was forked from can open
 * it. */
void sheet_pack(Buf *out, const Sheet *sheet);
void sheet_unpack(Session *session, const char *bytes);
