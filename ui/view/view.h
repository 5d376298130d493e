/* The picture of one step. It is a function of the trace, the step and the settings alone, so the
 * live viewer, stepping back and the exports cannot disagree. */
#pragma once

#include "ui/scene/settings.h"

/* Holds only caches. */
typedef struct View View;

/* `steps` must outlive the view. */
View *view_new(const Steps *steps);
void view_free(View *view);
/* Turns to other steps of the same timeline, and keeps the caches. */
void view_set_steps(View *view, const Steps *steps);
/* Clears `canvas`, which has its size already, and draws. The map lasts until the next drawing. */
const ViewMap *view_draw(View *view, Canvas *canvas, uint32_t step, const ViewSettings *settings);
/* What it draws in a canvas smaller than the layout's least size. */
void view_draw_too_small(Canvas *canvas);
/* The state at a step, valid until the view is next used. */
const State *view_state(View *view, uint32_t step);
/* Fills the caches for the steps so far, so that a later jump is quick. */
void view_prepare(View *view);
