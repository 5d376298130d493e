/* A layer over the viewer, such as notes, predict or a report, and what it may ask of the viewer.
 *
 * Modes stack. Keys go to the newest first; drawing starts with the oldest. */
#pragma once

#include "lang/lang.h"
#include "run/options.h"
#include "ui/session/keys.h"
#include "ui/view/view.h"

typedef struct Session Session;

/* Any of these may be NULL. `self` is what was given to session_push(). */
typedef struct {
    /* Before each drawing: choose the panels, the caption's rows, the title, the hints. Strings
     * must last until the drawing is done. */
    void (*configure)(void *self, Session *session, const Canvas *canvas, ViewSettings *settings);
    /* After the panels. A card goes over `layout->caption`, which holds the step's sentence. */
    void (*draw)(void *self, Session *session, Canvas *canvas, const Layout *layout);
    /* Returns whether it took the key. keys_action() says what the key would mean. */
    bool (*key)(void *self, Session *session, Key key);
    /* Whether playing, or going to the next callback, should stop on reaching `step`. */
    bool (*stops_at)(void *self, Session *session, uint32_t step);
    /* There are more steps; or, with `anew`, other steps: the script was run again or unfolded.
     * What the session had handed out is then gone already. */
    void (*changed)(void *self, Session *session, bool anew);
    void (*free)(void *self);
} Mode;

/* The session owns `self` from here on. */
void session_push(Session *session, const Mode *mode, void *self);
/* Takes the mode off and frees it. A mode may do so to itself, as its last act. */
void session_remove(Session *session, void *self);

/* Whether quitting goes back to the list of examples. */
bool session_from_home(const Session *session);
/* Whether the user has since given the program another schedule, host or input. */
bool session_is_varied(const Session *session);
/* A mode may append notes to it. */
Timeline *session_timeline(const Session *session);
/* Kept up to date with the timeline. */
Notes *session_notes(const Session *session);
const Steps *session_steps(const Session *session);
uint32_t session_step(const Session *session);
/* Valid until the next call on the session. */
const State *session_state(Session *session, uint32_t step);

/* Pauses, and shows that step or the last one there is. */
void session_go(Session *session, uint32_t step);
/* Lets the program run on while the step stays, until the next move. A mode that waits for
 * something in the trace looks for it in `changed`. */
void session_await(Session *session);
void session_play(Session *session, bool playing);
/* Shows a message, with slots as lang_add() takes them, in place of the hints until the next key.
 */
#define session_tell(session, text, ...) session_show_message(session, text, SLOTS(__VA_ARGS__))
void session_show_message(Session *session, const char *text, const Slot *slots);
/* Asks for a line of text in place of the hints. `answer` is not called if the user backs out. */
typedef void SessionAnswer(void *context, Session *session, const char *text);
void session_ask(Session *session, const char *label, const char *initial, SessionAnswer *answer,
                 void *context);
/* Notes that the timeline holds work that only saving would keep, so that quitting asks first. */
void session_mark_unsaved(Session *session);
