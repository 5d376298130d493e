/* Which part of a run the user means by `--only PART`. */
#pragma once

#include "outline/outline.h"

/* `wanted` is an id, "terminal", or some of a name or else of a test's place, with an optional "#n"
 * for the nth match. Returns -1 if it is unknown, ambiguous or not traced; `error` then holds some
 * lines, which list any candidates by their ids. */
int outline_choose(const Outline *outline, const char *wanted, Scope *scope, Buf *error);
