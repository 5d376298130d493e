/* Puts the terminal back if the process crashes, when curses can no longer be trusted to. */
#pragma once

#include <termios.h>

/* On a fatal signal, writes `reset` to standard output, restores `modes`, and dies of it. */
void rescue_arm(const char *reset, const struct termios *modes);
void rescue_disarm(void);
