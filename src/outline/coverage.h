/* What a run's trace holds and what it lacks, in sentences. An answer about the whole run ends with
 * these, so that "nothing found" is never taken for more than it is. */
#pragma once

#include "outline/outline.h"

/* Appends a count of what was traced, such as "2 processes and 1 thread, with 14 tests". */
void coverage_add_counts(Buf *out, const Outline *outline);
/* Appends a line for each reason why something that ran is not in the trace, or not to its end. Of
 * members, it tells only of `only`'s, unless that is NULL. */
void coverage_add_gaps(Buf *out, const Outline *outline, const Scope *only);
/* The same, but not of how the run as a whole ended. */
void coverage_add_member_gaps(Buf *out, const Outline *outline, const Scope *only);
/* The same for each member that an uncaught error ended. Its trace is whole, but its work is not.
 */
void coverage_add_crashes(Buf *out, const Outline *outline, const Scope *only);
/* Appends a sentence on what the run has besides the member that is `shown`, or nothing. */
void coverage_add_others(Buf *out, const Outline *outline, MemberId shown);
