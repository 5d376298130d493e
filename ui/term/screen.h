/* Starting curses, on a system that may have no description of the terminal. */
#pragma once

#include <curses.h>

/* newterm() on standard output. What the system does not describe is looked for among the
 * descriptions that came with loopscope, if any did. NULL if it is not there either. */
SCREEN *screen_open(FILE *keyboard);
