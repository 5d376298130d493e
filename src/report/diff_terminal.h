/* What two commands printed, whoever printed it. Processes print side by side, so the order of the
 * lines is not compared. */
#pragma once

#include "report/diff_pairs.h"

/* Returns how many lines one run printed more often than the other, and appends the first few. */
size_t diff_terminal(Answer *answer, const DiffRoll rolls[2], const char *const titles[2]);
