/* The viewer as a program: a loop of its own, the terminal, and either the home screen or a
 * session. This loop is never the one on show, so a runaway script cannot keep keys from being
 * heard. */
#pragma once

#include "ui/session/session.h"

typedef struct {
    SessionConfig session; /* with no script and no command, the home screen opens */
    const char *folder;    /* it opens on the lessons in this folder; may be NULL */
    bool predict;
    bool color;
    bool ascii;
} AppConfig;

typedef struct {
    bool unusable; /* the input was; `error` says why, unless the user has seen that already */
    int signal;    /* the one that ended the viewer, or 0 */
} AppResult;

AppResult app_run(const AppConfig *config, Buf *error);
