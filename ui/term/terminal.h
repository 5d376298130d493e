/* The one place that talks to curses: it shows canvases, and turns input into keys. */
#pragma once

#include "ui/draw/canvas.h"
#include "ui/input/key.h"

#include <uv.h>

typedef struct Terminal Terminal;

typedef struct {
    void *context;
    void (*key)(void *context, Key key);
    /* All waiting keys have been passed on, or the screen has been resized or lost: draw. */
    void (*redraw)(void *context);
    /* A signal asks us to end, or the terminal has gone (SIGHUP). */
    void (*interrupted)(void *context, int signal);
} TerminalHandlers;

/* Takes over the terminal on standard output. Returns NULL with the reason in `error`. */
Terminal *terminal_open(uv_loop_t *loop, bool color, bool ascii, TerminalHandlers handlers,
                        Buf *error);
/* Puts the terminal back as it was. The memory goes once the loop has closed the handles. */
void terminal_close(Terminal *terminal);

void terminal_size(const Terminal *terminal, int *columns, int *rows);
/* May change the canvas, to suit the locale. */
void terminal_show(Terminal *terminal, Canvas *canvas);
/* Hands the terminal to another program, and takes it back. Meanwhile nothing is shown, and Ctrl-C
 * is that program's. terminal_lend() returns a descriptor for its input, which the caller closes.
 */
int terminal_lend(Terminal *terminal);
void terminal_reclaim(Terminal *terminal);
