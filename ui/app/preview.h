/* The program that is selected at home, playing by itself beside the list. */
#pragma once

#include "ui/home/home.h"
#include "ui/session/session.h"

/* Set the first three, and leave the rest as zeros. */
typedef struct {
    uv_loop_t *loop;
    const SessionConfig *config;
    SessionHost host;

    const char *path; /* of the selected program, or NULL */
    Session *session; /* NULL until that has started, or if it cannot */
    uint64_t due_ms;  /* when to start it, or to play it again; 0 for never */
    int rounds;
} Preview;

/* Follows the selection. Returns in how many ms it wants the next call, or SESSION_IDLE. */
int64_t preview_advance(Preview *preview, const Home *home, uint64_t now_ms);
/* Draws over the home screen, if there is something to show and room for it. */
void preview_draw(Preview *preview, const Home *home, Canvas *canvas);
void preview_stop(Preview *preview);
