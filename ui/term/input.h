/* Reads curses' input as keys. */
#pragma once

#include "ui/input/key.h"

/* All zeros to begin with. */
typedef struct {
    bool pasting;
    bool after_return;
} Input;

/* Call it once curses has started. */
void input_prepare(void);
/* Returns false when no key is waiting. */
bool input_read(Input *input, Key *key);
