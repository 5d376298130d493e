/* An outline as text and as JSON. Each takes the rows that lie in `only`, or all if that is NULL.
 */
#pragma once

#include "outline/outline.h"

/* Appends a table, and a few lines that sum it up. */
void outline_add_text(Buf *out, const Outline *outline, const Scope *only);
/* Appends one line for each row. */
void outline_add_json(Buf *out, const Outline *outline, const Scope *only);
