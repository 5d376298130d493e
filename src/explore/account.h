/* Tells a person what a run on Node shows: what failed, what was slow, and what changed places. */
#pragma once

#include "explore/trial.h"

/* Fills in the `because` and the `account` of an outcome that has its cause. `usual` is a run with
 * no hold, or NULL. Both must still have their families. `quotes`: the output will not be shown
 * beside it. */
void account_write(ExploreOutcome *outcome, const Trial *trial, const Trial *usual, bool quotes);
/* Appends a line for each hold. */
void account_add_because(Buf *out, const Trial *trial);
