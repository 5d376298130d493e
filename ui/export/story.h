/* All that a page shows, as data: its words, its steps and their notes. See page/story.js. */
#pragma once

#include "ui/export/export.h"

#include <jansson.h>

/* The options' range must lie within the steps. Every string in it is safe to print, but for the
 * code that is there to be copied. */
json_t *story_new(const Steps *steps, const Notes *notes, const ExportOptions *options);
