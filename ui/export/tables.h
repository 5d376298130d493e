/* The page's pieces, lines and lists of lines, as page/story.js describes them. Each distinct one
 * is stored once and goes by its index, so a step costs only what is new in it. */
#pragma once

#include "ui/draw/theme.h"

#include <jansson.h>

typedef struct {
    json_t *rows;
    json_t *indexes; /* by a row's JSON */
} Table;

typedef struct {
    Table pieces, lines, lists;
} Tables;

void tables_init(Tables *tables);
/* Moves them into `story`. */
void tables_finish(Tables *tables, json_t *story);
/* Takes `row`, and returns its index. */
json_int_t tables_add(Table *table, json_t *row);
/* Each makes the index of a piece. Text must be safe to print, but for tabs and newlines. */
json_t *tables_text(Tables *tables, const char *text, Style style);
/* Takes `content`. The piece that `arrives` is the one that the step moves. */
json_t *tables_piece(Tables *tables, json_t *content, Style style, bool arrives);
