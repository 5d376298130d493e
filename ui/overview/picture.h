/* The picture of an overview: a status row, the list, and all about the selection below it. */
#pragma once

#include "ui/overview/overview.h"
#include "ui/scene/layout.h"

enum {
    PICTURE_CAPTION_ROWS = 3
};

typedef struct {
    const char *status; /* such as "● running" */
    const char *filter;
} PictureLabels;

/* Where the list's lines go, from `overview->top` on. */
Rect picture_list_area(const Layout *layout);
/* Draws over all but the hints. */
void picture_draw(Canvas *canvas, const Layout *layout, const Overview *overview,
                  PictureLabels labels);
