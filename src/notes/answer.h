/* Holds a question's marked answer against what the run goes on to do. */
#pragma once

#include "notes/notes.h"

/* Whether the answer names a callback, but not the one that runs next after the note's event. If
 * so, `*next` is that one, or 0 if none runs. The trace must have finished. */
bool notes_answer_is_doubtful(const Timeline *timeline, const Note *note, TraceTask *next);
