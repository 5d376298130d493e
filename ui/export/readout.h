/* The panels of each step as data for the page, read off the transcripts that they leave when they
 * are drawn with room to spare. page/story.js describes the tables.
 *
 * Each distinct piece, line and list of lines is stored once, so a step costs only what is new. */
#pragma once

#include "ui/draw/transcript.h"
#include "ui/scene/scene.h"

#include <jansson.h>

typedef struct Readout Readout;

Readout *readout_new(void);
/* Moves the tables into `story`, and frees the rest. */
void readout_finish(Readout *readout, json_t *story);
/* The canvas to make the scenes with. */
Canvas *readout_canvas(Readout *readout);
/* The index of a piece. `text` must be safe to print, but for tabs and newlines. */
json_t *readout_piece(Readout *readout, const char *text, Style style);
/* Adds what `panels` show to `step`. Steps must come in order, with the same panels each time. */
void readout_add_step(Readout *readout, Scene *scene, PanelSet panels, json_t *step);
