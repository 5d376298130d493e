/* Which lessons this user has finished: a line for each in $XDG_STATE_HOME/loopscope/finished.
 *
 * The file is only ever appended to, so two viewers cannot undo each other. It is a convenience:
 * if it cannot be read or written, or has other things in it, nothing is said. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

typedef struct {
    Buf path;  /* empty if the user has no home */
    Buf lines; /* with a newline before and after each */
} Progress;

void progress_init(Progress *progress);
void progress_done(Progress *progress);
bool progress_has(const Progress *progress, const char *lesson);
void progress_add(Progress *progress, const char *lesson);
