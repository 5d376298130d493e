/* What the preload reports from each node process of a run, and the sentence made from that.
 *
 * A report is lines of "WORD PID TEXT", in the order things happened:
 *   seen    a process started; TEXT is its command line
 *   traced  it took the ring; TEXT is the first of the user's files that it ran
 *   late    it came to one of the user's files, TEXT, after another had taken the ring
 *   failed  it could not be traced; TEXT says why */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

/* Appends the first failure, with what to do about it, and returns true if there is one. */
bool node_report_add_failure(Buf *out, const char *report);
/* Appends which process was traced and which were left out, or that none was. */
void node_report_add_summary(Buf *out, const char *report);
