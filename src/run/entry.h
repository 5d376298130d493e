/* Finds the file that `node NAME` would run: NAME may lack its extension, or be a folder. */
#pragma once

#include "base/buf.h"
#include "run/options.h"

/* Sets `options->path` to that file, and `options->typed_path` to `name`. `storage` may come to
 * hold the path. A name that leads to nothing is left as it is, for whoever reads it to report.
 * Returns 0, or -1 with the reason in `error` for a package.json that cannot be used. */
int entry_choose(RunOptions *options, const char *name, Buf *storage, Buf *error);
