/* How two whole runs differ, with all their processes and tests. */
#pragma once

#include "report/diff_pairs.h"

/* The titles must outlive the result. */
Diff diff_runs(const DiffRoll rolls[2], const char *const titles[2]);
/* Compares one traced entry of each run. */
Diff diff_entries(const DiffRoll rolls[2], const DiffEntry *left, const DiffEntry *right,
                  const char *const titles[2]);
