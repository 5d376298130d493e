/* Writing a note in the viewer. */
#pragma once

#include "ui/session/mode.h"

typedef void AnnotateDone(void *context, Session *session);

/* Opens an editor on `note`, or, if that is NULL, on a new note for the current step. `done` is
 * called once the notes have changed. */
void annotate_open(Session *session, const Note *note, AnnotateDone *done, void *context);
