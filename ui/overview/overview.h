/* A run's outline as the viewer lists it: what went wrong, what was slowest, and then everything.
 *
 * The selection is a part rather than a place in the list, so it stays as the list grows. Until the
 * user moves it, it is on the first entry. */
#pragma once

#include "outline/outline.h"

typedef enum {
    SECTION_WRONG,
    SECTION_SLOWEST,
    SECTION_ALL,
    SECTION_COUNT
} Section;

typedef enum {
    LINE_HEADING,
    LINE_ENTRY,  /* the only kind that can be selected */
    LINE_REMARK, /* on the entry above */
} LineKind;

typedef struct {
    const OutlineRow *row; /* NULL for a heading */
    LineKind kind;
    Section section;
} OverviewLine;

/* All zeros is an empty one. */
typedef struct {
    const Outline *outline;
    OverviewLine *lines;
    size_t count, capacity;
    size_t entry_counts[SECTION_COUNT];
    bool filtered;

    /* Of the whole outline, whatever the filter. */
    Buf counts;          /* "2 processes, with 14 tests" */
    size_t failed_count; /* tests and requests */
    int64_t end_us;
    int id_cols;

    int64_t selected; /* a line, if there is any */
    int64_t top;      /* the first line in view */
    bool moved;
    Scope scope; /* these two are the selection's, and outlast the rows */
    Section section;
} Overview;

void overview_done(Overview *overview);
/* Lists the rows that have `filter` in them. Call it after each outline_update(). */
void overview_fill(Overview *overview, const Outline *outline, const char *filter);
/* NULL if nothing is listed. */
const OutlineRow *overview_selection(const Overview *overview);
/* Selects the entry at `line`, or else the nearest in that direction. */
void overview_select(Overview *overview, int64_t line, bool downward);
/* Selects that part, if it is listed. */
void overview_select_scope(Overview *overview, Scope scope);
/* Brings the selection into a view of `rows`. */
void overview_scroll(Overview *overview, int rows);

/* Whether a row may yet change. */
bool overview_is_running(const Overview *overview, const OutlineRow *row);
/* Whether it failed, never ended, or is missing from the trace. */
bool overview_is_wrong(const Overview *overview, const OutlineRow *row);
/* Appends how it ended, in a word or two: "failed", "404", "exit 1". */
void overview_add_result(Buf *out, const Overview *overview, const OutlineRow *row);
