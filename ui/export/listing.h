/* A source file for the page: whole, coloured, and without its notes. */
#pragma once

#include "ui/export/tables.h"
#include "ui/scene/scene.h"

/* One of the `files` of page/story.js. The scene's settings must have notes. */
json_t *listing_new(Tables *tables, const Scene *scene, TraceString file);
