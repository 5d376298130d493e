/* The tables of commands and options, printed for people and for shells. */
#pragma once

#include "cli/table.h"

/* For the viewer's row, which stands for the whole program, it lists the commands too. */
void manual_print_help(const Command *command);
void manual_print_man_page(void);
void manual_print_bash_completion(void);
void manual_print_zsh_completion(void);
