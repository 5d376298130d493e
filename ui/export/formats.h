/* The writers of each format. Errors are left on the stream. */
#pragma once

#include "ui/export/film.h"

#include <stdio.h>

/* Animated, unless the film has a single frame. */
void svg_write(FILE *out, const Film *film);
void html_write(FILE *out, const Film *film);
void cast_write(FILE *out, const Film *film);
void perfetto_write(FILE *out, const Steps *steps, const Notes *notes,
                    const ExportOptions *options);

/* The page holds the same picture, moved by its script: each group of spans then has the attributes
 * data-from and data-to, the frames in which it comes and goes. */
void svg_write_for_page(FILE *out, const Film *film);
/* Writes any bytes as the text of an element or a quoted attribute, in XML or HTML. */
void svg_write_text(FILE *out, const char *text);
