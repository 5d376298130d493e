/* Whether two runs on a real clock printed the same, measured times aside.
 *
 * A word is passed over if it is a number with a unit of time, or part of a time of day. So is a
 * number or an id that has been seen to change between two runs that were timed alike: a port,
 * a process id. The same lines in another order are never the same output. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

typedef struct {
    Buf text;
    bool *varies; /* by word; NULL until one is seen to */
} Likeness;

bool likeness_matches(const Likeness *likeness, const Buf *text);
/* `text` is from a run that was timed alike. If it differs only in such words, from now on they are
 * passed over, and this returns true. `example`, which may be NULL, gets the first such line. */
bool likeness_learn(Likeness *likeness, const Buf *text, Buf *example);
void likeness_done(Likeness *likeness);
