/* Writing a note in the viewer. */
#pragma once

#include "ui/session/mode.h"

/* Opens an editor on `note`, or, if that is NULL, on a new note for the current step. */
void annotate_open(Session *session, const Note *note);
