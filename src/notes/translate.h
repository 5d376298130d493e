/* The parts of a walkthrough that are written in a human language. The lessons of the course are
 * translated by them, and their catalogues are made from them, so the two cannot disagree. */
#pragma once

#include "notes/notes.h"

/* `lesson` is the title as it is written, which tells one lesson's "To remember" from another's.
 * `role` says to a translator what the text is. It may replace `*text`. */
typedef void NotesVisit(void *context, const char *lesson, const char *role, char **text);

/* Visits all the prose of a script that has a title. Anchors and the marks of choices are no part
 * of it. Nor is a choice that lacks a full stop: that is code, or what the script prints. */
void notes_visit_prose(const char *source, size_t len, NotesVisit *visit, void *context);

/* These put into the current language whatever has a translation. The header goes last. */
void notes_translate_note(Note *note, const NotesHeader *header);
void notes_translate_header(NotesHeader *header);
