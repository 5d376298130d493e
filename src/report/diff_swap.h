/* What goes first in the diff of a run that passed and one that failed: the pair that swapped. */
#pragma once

#include "match/match.h"
#include "report/diff.h"

/* Adds it to the lead and the details, and sets `swapped`, if any pair did. */
void diff_swap_explain(Diff *diff, const Match *match, int passing);
