/* How a walkthrough's notes map onto the viewer's steps and panels, live and in an export alike. */
#pragma once

#include "run/options.h"
#include "ui/scene/settings.h"

/* The notes from `first` on, as notes_get() counts them. */
typedef struct {
    size_t first, count;
} NoteRange;

NoteRange lesson_notes_at(const Notes *notes, const Steps *steps, uint32_t step);
uint32_t lesson_step_of(const Note *note, const Steps *steps);
/* The panels to show; 0 for all. */
PanelSet lesson_panels(const Notes *notes);
/* Sets the panels, and the title if there is one. */
void lesson_configure(ViewSettings *settings, const Notes *notes);
/* Runs the script as its header asks: but never in a browser in place of Node, and on Node only if
 * it would be free to move there. `options` then borrow from `header`. */
void lesson_apply_header(RunOptions *options, const NotesHeader *header);
