/* Reads curses' input as keys. Nothing in a paste is dropped: what is no character becomes U+FFFD.
 */
#pragma once

#include "ui/input/key.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    bool pasting;
    bool after_return;
    bool utf8;                 /* or else the locale's own encoding */
    uint8_t bytes[MB_LEN_MAX]; /* of a character that has yet to arrive whole */
    size_t byte_count;
    int put_back;
} Input;

/* Call it once curses has started. */
void input_prepare(Input *input);
/* Returns false when no key is waiting. */
bool input_read(Input *input, Key *key);
