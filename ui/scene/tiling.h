/* Shares a rectangle out among boxes, by a plan such as "[(a b) c]": what is in round brackets
 * stands side by side, and what is in square ones is stacked. Each letter is a box. */
#pragma once

#include "ui/draw/canvas.h"

/* Every box in a row or a stack has one level before any has more of the next. */
typedef enum {
    TILING_LEAST,
    TILING_ENOUGH,
    TILING_WHOLE,
    TILING_LEVEL_COUNT
} TilingLevel;

/* What a box asks for along one axis. */
typedef struct {
    int at[TILING_LEVEL_COUNT]; /* none less than the one before */
    int greed;                  /* what is left over goes to the greediest */
} TilingWish;

typedef struct {
    char letter;
    TilingWish cols, rows;
    Rect area; /* the result */
} TilingBox;

/* Shares out the columns, or else the rows: what a box wants of one may depend on its share of the
 * other. Letters that have no box are passed over. Returns false if there is no room for the least.
 */
bool tiling_share(const char *plan, TilingBox *boxes, int count, bool is_across, Rect area);
/* What the whole plan asks for. */
TilingWish tiling_wish(const char *plan, TilingBox *boxes, int count, bool is_across);
