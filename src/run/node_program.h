/* The check that a program is a node that the probe can serve. */
#pragma once

#include "base/buf.h"

/* Asks `program`, a path or a name on PATH, for its version. Returns 0, or -1 with what is wrong
 * and what to do about it in `error`. */
int node_program_check(const char *program, Buf *error);
