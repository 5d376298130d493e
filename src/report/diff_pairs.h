/* Which process, thread, test or request of one run is which of another's. Processes and threads
 * are paired by match/members.h; a test or request by its name, in whichever of them it ran. */
#pragma once

#include "outline/outline.h"
#include "report/diff.h"

typedef struct DiffEntry DiffEntry;

struct DiffEntry {
    const OutlineRow *row;
    DiffEntry *member;  /* itself, or the one that it is a part of */
    DiffEntry *partner; /* in the other run, or NULL */
    uint64_t digest;    /* of its steps: partners with the same one do not differ */
    /* Of a process or a thread. */
    bool has_tests;
    TraceEvent ending; /* of TRACE_NONE if its timeline has to say */
};

/* An entry for each row of the outline, which must outlive it. */
typedef struct {
    const Outline *outline;
    DiffEntry *entries;
    size_t count;
    bool has_tests;
} DiffRoll;

void diff_pairs_init(DiffRoll rolls[2], const Outline *left, const Outline *right);
void diff_pairs_done(DiffRoll rolls[2]);
/* NULL for the terminal. */
DiffEntry *diff_pairs_find(const DiffRoll *roll, Scope scope);
/* Opens a traced entry's timeline, for family_close() to close. */
DiffSide diff_pairs_open(const DiffRoll *roll, const DiffEntry *entry, const char *title);
