/* Turns what was typed into arguments that a command can act on: weighs the options against each
 * other, fills in the defaults, and reads a script that is in no file. */
#pragma once

#include "cli/parse.h"
#include "notes/notes.h"

#include <limits.h>

typedef struct {
    CliArgs args;
    Buf entry;
    Buf piped_script;
    NotesHeader header;
    char *notes;
    char self_path[PATH_MAX];
} Prepared;

/* Returns 0, or CLI_USAGE with the reason printed. Call prepare_done() either way. */
int prepare_args(Prepared *prepared, const CommandLine *line);
void prepare_done(Prepared *prepared);
