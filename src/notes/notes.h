/* A walkthrough: the title, chapters, notes and questions that an author adds to a trace.
 *
 * They come from comment blocks in the traced sources and from the timeline's notes record, which
 * holds those written in the viewer. Both use the syntax of docs/walkthroughs.md. The course's come
 * out in the current language (translate.h). */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

#include <stdio.h>

/* The panels that a lesson may leave out. The source and the console are always shown. */
typedef enum {
    NOTES_PANEL_STACK = 1 << 0,
    NOTES_PANEL_HEAP = 1 << 1, /* variables and the objects they point to */
    NOTES_PANEL_APIS = 1 << 2,
    NOTES_PANEL_MACROTASKS = 1 << 3,
    NOTES_PANEL_MICROTASKS = 1 << 4,
    NOTES_PANEL_RING = 1 << 5,
    NOTES_PANEL_PROMISES = 1 << 6,
    NOTES_PANEL_PAGE = 1 << 7,
} NotesPanel;

enum {
    NOTES_MAX_CHOICES = 9, /* each is picked with one digit */
    NOTES_MAX_CLICKS = 8,
    NOTES_MAX_BYTES = 64 * 1024, /* of one note: drawing any page of it reads it all */
};

/* What is said about the walkthrough as a whole. Text is NULL where the author gave none. */
typedef struct {
    char *title;
    char *about;
    char *section; /* the heading under which it, and those after it, stand in a list of lessons */
    bool is_there; /* the script has a block of notes */
    unsigned panels;                    /* NotesPanel bits; 0 leaves the choice to the viewer */
    bool browser;                       /* the script is meant for the browser model */
    bool node;                          /* or for Node */
    bool tasks_only;                    /* and for --detail tasks */
    char *clicks[NOTES_MAX_CLICKS + 1]; /* element ids, ended by NULL */
} NotesHeader;

/* The text is the author's, and so not yet safe to print. Absent parts are NULL. */
typedef struct {
    uint32_t at; /* the index of its event */
    char *chapter;
    char *text;        /* a newline ends a paragraph; with a question, this explains the answer */
    char *viewer_text; /* follows that in the viewer alone, so it may name keys */
    char *question;
    char *choices[NOTES_MAX_CHOICES];
    int choice_count;
    int answer;    /* index into `choices` */
    bool is_sure;  /* the author wants no warning about that answer */
    char *written; /* all of the above as it was typed, for editing */
} Note;

typedef struct Notes Notes;

/* The notes of `timeline`, which must outlive them, as far as it has come. */
Notes *notes_new(const Timeline *timeline);
void notes_free(Notes *notes);
/* Catches up with the timeline. It costs nothing once every note has found its event. Pointers
 * from the functions below last until this or notes_write() is next called. */
void notes_update(Notes *notes);

const NotesHeader *notes_header(const Notes *notes);
/* The notes that have found their event, in the order of those events. */
size_t notes_count(const Notes *notes);
const Note *notes_get(const Notes *notes, size_t nth);
/* How many of them belong to events before `position`. */
size_t notes_before(const Notes *notes, uint32_t position);
/* The chapter in force after `position` events, or NULL. */
const char *notes_chapter(const Notes *notes, uint32_t position);
/* Whether more of them may yet be found as the trace goes on. */
bool notes_may_grow(const Notes *notes);
/* For the author: appends a line for each mistake and, once the trace has finished, for each note
 * that matches no event or whose answer the run contradicts. Returns how many there are. The text
 * is safe to print. */
size_t notes_add_problems(const Notes *notes, Buf *out);
void notes_print_problems(const Notes *notes, FILE *out);

/* As timeline_source_line_count() and timeline_source_line(), for showing the source: the lines of
 * a notes block are empty, but for code that follows its end, and a block at the end of the file is
 * not counted. */
uint32_t notes_source_line_count(const Notes *notes, TraceString file);
TimelineText notes_source_line(const Notes *notes, TraceString file, uint32_t line);

/* Makes `written` the note of event `at`, in place of any that it had; blank text removes it. A
 * first line "title: …" names the walkthrough. `timeline` is the notes' own, and gets a new notes
 * record. Returns 0, or -1 with the mistake in `error`. */
int notes_write(Notes *notes, Timeline *timeline, uint32_t at, const char *written, Buf *error);

/* Reads only the header of a script that has not been run, ignoring any mistakes. */
void notes_header_read(NotesHeader *header, const char *source, size_t len);
void notes_header_done(NotesHeader *header);
/* Appends a script less its notes, but for the simulated responses that it needs to run. */
void notes_add_code(Buf *out, const char *source, size_t len);
/* Appends `text` and `viewer_text`. */
void notes_add_viewer_text(Buf *out, const Note *note);
/* Frees the parts of a note that its caller made. */
void notes_body_done(Note *note);
