/* What ties a note to a trace: a callback, an event and its occurrence, as in `foo: call bar #2`.
 * Unless its author goes by a line's number, an anchor outlives small changes to the script. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

typedef struct {
    char *callback; /* a name (names.h) or a kind of task; NULL for any */
    bool is_bare;   /* no event was given, so the callback's start is meant */
    /* No callback goes by that name, so it is taken for a function that is simply called. */
    bool is_function;
    TraceType type;
    TraceSite line;      /* a line that goes by its number; in any file while that is 0 */
    char *detail;        /* the function called, the phase, or part of the text; NULL for any */
    uint32_t occurrence; /* from 1 */
    /* Namesakes come and go as a script is edited. So a note from the viewer also has the checksum
     * of the code that its event came from, or 0, and its occurrence among that code's events. */
    uint32_t code, code_occurrence;
    /* Those of the nearest namesakes from other code: if the note's own code is gone and one of
     * these has its occurrence, it was not mended but removed. */
    uint32_t code_before, code_after;
} NotesAnchor;

enum {
    NOTES_WALK_FRAMES = 64 /* deeper calls count as part of the last of these */
};

/* Walks a trace and knows which callback each event belongs to: the one it is about, or else the
 * one running, or else the last one that ran. Starts as {.timeline = …}. */
typedef struct {
    const Timeline *timeline;
    uint32_t position; /* how many events have been read; the last of them is `event` */
    TraceEvent event;
    TraceTask owner;
    TraceTask latest;    /* running now, or the last to run */
    TraceSite statement; /* the last to begin in `latest`, or else the one that scheduled it */
    uint32_t depth;      /* of the stack */
    /* For each frame, the call event of the innermost function of the script's, or TIMELINE_NEVER.
     */
    uint32_t functions[NOTES_WALK_FRAMES];
    uint32_t function; /* the same for `event` */
} NotesWalk;

/* Returns 0, or -1 with the mistake in `error` and nothing to free. */
int notes_anchor_parse(NotesAnchor *anchor, const char *text, Buf *error);
/* Appends why it matches nothing, if the likely reason is a slip in how it is written. */
bool notes_anchor_add_slip(Buf *out, const NotesAnchor *anchor);
/* Whether it goes by a label. Labels can change until the trace has finished. */
bool notes_anchor_has_label(const NotesAnchor *anchor);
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
