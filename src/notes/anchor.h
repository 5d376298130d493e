/* What ties a note to a trace: a callback, an event and its occurrence, as in `foo: call bar #2`.
 * None of these is a step or a line number, so an anchor outlives small changes to the script. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

typedef struct {
    char *callback; /* a function's name or a kind of task; NULL for any */
    TraceType type;
    char *detail;        /* the function called, the phase, or part of the text; NULL for any */
    uint32_t occurrence; /* from 1 */
    /* Namesakes come and go as a script is edited. So a note from the viewer also has the checksum
     * of the code that its event came from, or 0, and its occurrence among that code's events. */
    uint32_t code, code_occurrence;
    /* Those of the nearest namesakes from other code: if the note's own code is gone and one of
     * these has its occurrence, it was not mended but removed. */
    uint32_t code_before, code_after;
} NotesAnchor;

/* Walks a trace and knows which callback each event belongs to: the one it is about, or else the
 * one running, or else the last one that ran. Starts as {.timeline = …}. */
typedef struct {
    const Timeline *timeline;
    uint32_t position; /* how many events have been read; the last of them is `event` */
    TraceEvent event;
    TraceTask owner;
    TraceTask latest;    /* running now, or the last to run */
    TraceSite statement; /* the last to begin in `latest`, or else the one that scheduled it */
} NotesWalk;

/* Returns 0, or -1 with the mistake in `error` and nothing to free. */
int notes_anchor_parse(NotesAnchor *anchor, const char *text, Buf *error);
void notes_anchor_add(Buf *out, const NotesAnchor *anchor);
void notes_anchor_done(NotesAnchor *anchor);
/* The anchor that singles out event `at`. */
NotesAnchor notes_anchor_of(const Timeline *timeline, uint32_t at);
/* Whether the walk's event is one of the anchor's occurrences. */
bool notes_anchor_matches(const NotesAnchor *anchor, const NotesWalk *walk);

/* The checksum of the code at a line, less its blanks, quotes and semicolons. */
uint32_t notes_code_at(const Timeline *timeline, TraceString file, uint32_t line);
/* That of the code which the walk's event came from, or 0. */
uint32_t notes_walk_code(const NotesWalk *walk);

/* Reads the next event. Returns false at the end of the trace so far, or before an event about a
 * job whose name is still to come. */
bool notes_walk_next(NotesWalk *walk);
