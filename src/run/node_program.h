/* The check that a program is a node that the probe can serve. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>

/* Asks `program`, a path or a name on PATH, for its version. Returns 0, or -1 with what is wrong
 * and what to do about it in `error`. */
int node_program_check(const char *program, Buf *error);
/* Whether it can parse a script, which does not run: `script` is a path, or if `is_code` the text.
 * `checker` is where the probe's parses.js is. */
bool node_program_parses(const char *program, const char *checker, bool is_code,
                         const char *script);
