/* A run as diff sees it: one step for each of the user's callbacks, each line of the console and
 * the ending, with all that may differ between equal runs left out of the step's key. */
#pragma once

#include "match/match.h"
#include "report/diff.h"
#include "report/why.h"

typedef enum {
    DIFF_EVERY_CALLBACK,
    /* Those that every host and level of detail reports alike. Errors go by their class, since each
     * engine words its own. */
    DIFF_PORTABLE,
    DIFF_OUTPUT_ONLY,
} DiffGrain;

typedef enum {
    DIFF_STEP_CALLBACK,
    DIFF_STEP_LINE,
    DIFF_STEP_ERROR,
    DIFF_STEP_END,
    DIFF_STEP_CUT, /* the trace stops, though the program had not */
} DiffStepKind;

/* How the steps of one run are made. */
typedef struct {
    DiffGrain grain;
    /* What a callback's key is taken from: a match and this run's side of it; or, to sum up a run
     * by itself, match_path_keys(). */
    const Match *match;
    int side;
    const uint64_t *path_keys;
} DiffLens;

/* A place in a run. It is a plain value: copy it to look ahead. */
typedef struct {
    const Timeline *timeline;
    DiffSide side;
    DiffLens lens;
    DiffStepKind kind;
    WhySubject at;
    WhySubject next;
    uint64_t key; /* a hash, equal for steps that are no different */
} DiffStep;

DiffStep diff_step_first(DiffSide side, DiffLens lens);
/* Moves on. Returns false, and stays, at the ending. */
bool diff_step_next(DiffStep *step);
/* Appends the whole of a line, or of an error's message, as it was written. */
void diff_step_add_line(Buf *out, const DiffStep *step);
/* Appends how the process, the test or the request ended, as a clause. */
void diff_step_add_ending(Buf *out, const DiffStep *step);

/* The key of a printed line, or 0 for one that is never compared. `is_timed` is set if it is a test
 * run's, and tells a duration. */
uint64_t diff_line_key(const DiffSide *side, const Buf *line, bool *is_timed);
