/* The writers of each format. Errors are left on the stream. */
#pragma once

#include "ui/export/film.h"

#include <stdio.h>

/* What opens a page's data, and tells it from other pages. */
#define HTML_MARK "<script id=\"loopscope-story\" type=\"application/json\">"

/* Animated, unless the film has a single frame. */
void svg_write(FILE *out, const Film *film);
void cast_write(FILE *out, const Film *film);
void html_write(FILE *out, const Steps *steps, const Notes *notes, const ExportOptions *options);
void perfetto_write(FILE *out, const Steps *steps, const Notes *notes,
                    const ExportOptions *options);

/* Writes any bytes as the text of an element or a quoted attribute, in XML or HTML. */
void svg_write_text(FILE *out, const char *text);
