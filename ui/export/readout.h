/* The panels of each step as data for the page, read off the transcripts that they leave when they
 * are drawn with room to spare. */
#pragma once

#include "ui/export/tables.h"
#include "ui/scene/scene.h"

typedef struct Readout Readout;

/* It adds to `tables`, which must outlive it. */
Readout *readout_new(Tables *tables);
/* Moves the panels and the files into `story`, and frees the rest. */
void readout_finish(Readout *readout, json_t *story);
/* The canvas to make the scenes with. */
Canvas *readout_canvas(Readout *readout);
/* Adds what `panels` show to `step`. Steps must come in order, with the same panels each time. */
void readout_add_step(Readout *readout, Scene *scene, PanelSet panels, json_t *step);
