/* One program in the viewer: its run, the playhead, and what each key does. It knows no terminal:
 * whoever hosts it passes keys and time in, and takes cells out. */
#pragma once

#include "explore/explore.h"
#include "ui/session/mode.h"

#include <uv.h>

typedef struct {
    RunOptions run;   /* what it borrows must outlive the session */
    const char *only; /* the part to open in, as --only names it; or NULL */
    bool play;
    bool watch;
    bool from_home; /* quitting goes back to the list of examples */
    bool unfolded;
    double speed;
    ExploreOptions search;
} SessionConfig;

typedef struct {
    void *context;
    /* Something has happened: call session_advance() and draw soon. */
    void (*wake)(void *context);
    /* Opens the user's editor at `line` (0 for none), and calls session_edited() when it has gone.
     */
    void (*edit)(void *context, const char *path, uint32_t line);
} SessionHost;

enum {
    SESSION_IDLE = -1,
    SESSION_FRAME_MS = 33
};

/* Starts the program. Returns NULL with the reason in `error` if it cannot. */
Session *session_new(uv_loop_t *loop, const SessionConfig *config, SessionHost host, Buf *error);
/* Gives a program on a real clock the chance to end by itself. It turns the loop meanwhile, so it
 * is not for use in a callback. */
void session_stop_program(Session *session);
void session_free(Session *session);

/* Does the work that is due. Returns in how many ms it wants the next call, or SESSION_IDLE. */
int64_t session_advance(Session *session, uint64_t now_ms);
/* Call it before the first key, and whenever the size changes. */
void session_resize(Session *session, int columns, int rows);
/* The cells are the session's, but may be changed until its next call. */
Canvas *session_draw(Session *session);
void session_key(Session *session, Key key);
void session_edited(Session *session, int64_t exit_status);

/* Whether an answer, or a save, is under way. */
bool session_is_working(const Session *session);
bool session_wants_to_quit(const Session *session);
bool session_is_at_finish(const Session *session);
/* A script that has no file, as the user's editor left it; NULL if it has not been edited. */
const char *session_edited_source(const Session *session);
/* Why there is no such part as `only`, once that is known; NULL if the user has picked another. */
const char *session_refusal(const Session *session);
/* Whether the program never got to run. If so `*why` is the error event, or the finish. */
bool session_failed(const Session *session, TraceEvent *why);
