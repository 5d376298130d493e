/* The picture of one step. It is a function of the trace, the step and the settings alone, so the
 * live viewer, stepping back and the exports cannot disagree. */
#pragma once

#include "ui/scene/scene.h"

/* Holds only caches. */
typedef struct View View;

/* `steps` must outlive the view. */
View *view_new(const Steps *steps);
void view_free(View *view);
/* Turns to other steps of the same timeline, and keeps the caches. */
void view_set_steps(View *view, const Steps *steps);
/* Clears `canvas`, which has its size already, and draws. The map lasts until the next drawing. */
const ViewMap *view_draw(View *view, Canvas *canvas, uint32_t step, const ViewSettings *settings);
/* For showing the panels one by one. The scene lasts until the view is next used. */
Scene *view_scene(View *view, Canvas *canvas, uint32_t step, const ViewSettings *settings);
const char *view_panel_title(PanelId panel);
/* Draws what lies inside `frame`. */
void view_draw_panel(Scene *scene, PanelId panel, Rect frame);
/* Returns the title of the error that the step shows in full, or NULL if there is none. */
const char *view_find_error(const Scene *scene, TimelineText *text);
/* What it draws in a canvas smaller than the layout's least size. */
void view_draw_too_small(Canvas *canvas);
/* The state at a step, valid until the view is next used. */
const State *view_state(View *view, uint32_t step);
/* Fills the caches for the steps so far, so that a later jump is quick. */
void view_prepare(View *view);
/* The same up to `position`, or for `max_events` more. Returns the position that it has come to. */
uint32_t view_prepare_to(View *view, uint32_t position, uint32_t max_events);
