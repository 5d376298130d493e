/* Saving a run as a recording, without losing what the file held. Each function prints its own
 * remarks, and those that return a status give CLI_DONE or CLI_USAGE. */
#pragma once

#include "cli/cli.h"

#define KEEP_EXTENSION ".loop"

/* Finds out before the run, which may be long or hard to repeat, that it can be saved. */
int keep_check_destination(const char *path);
int keep_save(Family *family, const RunOptions *options, const char *path);
bool keep_holds_anything(const char *path);
/* Appends where the passing run goes, beside the failing one at `path`. */
void keep_add_pass_path(Buf *out, const char *path);
/* Appends the command that compares those two. */
void keep_add_diff_command(Buf *out, const char *pass_path, const char *path);
