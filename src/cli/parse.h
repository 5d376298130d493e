/* Reads the command line against the tables. */
#pragma once

#include "cli/table.h"

typedef struct {
    const Command *command;
    Given given;
    const char **operands; /* all that is neither the command nor an option, before "--" */
    int operand_count;
} CommandLine;

/* Returns 0, or CLI_USAGE with the reason printed. Call parse_done() either way. */
int parse_command_line(CommandLine *line, int argc, char **argv);
void parse_done(CommandLine *line);
