/* One key press or mouse action, free of curses. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define KEYCODE_CTRL(letter) ((letter) - 'a' + 1)

enum {
    KEYCODE_TAB = '\t',
    KEYCODE_ENTER = '\n',
    KEYCODE_ESCAPE = 0x1b,
    /* Past the last character. */
    KEYCODE_LEFT = 0x110000,
    KEYCODE_RIGHT,
    KEYCODE_UP,
    KEYCODE_DOWN,
    KEYCODE_HOME,
    KEYCODE_END,
    KEYCODE_PAGE_UP,
    KEYCODE_PAGE_DOWN,
    KEYCODE_BACK_TAB,
    KEYCODE_BACKSPACE,
    KEYCODE_DELETE,
    KEYCODE_CLICK,
    KEYCODE_WHEEL_UP,
    KEYCODE_WHEEL_DOWN,
};

typedef struct {
    uint32_t code; /* a Unicode character, or one of the above */
    bool pasted;   /* it came in a paste: it is text, never a command */
    int x, y;      /* the cell under the mouse */
} Key;

static inline bool key_is_printable(Key key) {
    return key.code >= ' ' && key.code < KEYCODE_LEFT;
}
