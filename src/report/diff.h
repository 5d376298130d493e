/* Where two runs first part, and why.
 *
 * A run is compared by what its user can tell: the lines it printed, which of the user's callbacks
 * ran in which order, and how it ended. Ids, times, paths and the work of Node itself are not. */
#pragma once

#include "report/answer.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const Timeline *timeline;
    const char *title;        /* "pass.loop", "built-in loop", "Node v20.20.2"; safe to print */
    TracePart part;           /* the only one to compare, or 0 */
    bool runs_tests;          /* so the runner's own output, and the exit code, are not compared */
    const TraceEvent *ending; /* a finish to stand for the timeline's, or NULL */
    bool command_failed;      /* the whole run did, whatever this process did */
} DiffSide;

typedef struct {
    char *text;        /* safe to print; NULL where this side has nothing in the row */
    uint32_t event;    /* or TIMELINE_NEVER */
    char *for_scripts; /* the same, with a callback by its handle */
} DiffCell;

typedef struct {
    DiffCell cells[2];
    bool same;
} DiffRow;

typedef struct {
    DiffSide sides[2]; /* borrowed */
    bool differs;
    bool swapped;    /* one passed and one failed, and the lead has the pair that swapped */
    uint32_t common; /* the callbacks and lines that the two share before they part */
    DiffRow *rows;   /* a few shared rows, then a screenful from where they part */
    size_t row_count;
    size_t parting_row;
    Answer reason; /* a headline, then why; for runs that do not differ, what was compared */
    /* What goes before the rows, and more fields for the JSON. */
    Answer lead;
    json_t *details;
} Diff;

/* Both timelines must outlive the result, which diff_done() releases. */
Diff diff_compare(DiffSide left, DiffSide right);
void diff_done(Diff *diff);
/* Appends the two columns and the reason, for an 80-column terminal. */
void diff_add_text(Buf *out, const Diff *diff);
/* Appends one line of JSON. */
void diff_add_json(Buf *out, const Diff *diff);
