/* The operations of one run on Node that are worth holding back, the most promising first.
 *
 * Holding one changes no order unless something else can happen meanwhile. So each is judged by its
 * rivals: what else was waiting as it finished, or had run while it was under way. Those with
 * none come last, in case the program minds the time that passes. */
#pragma once

#include "family/family.h"
#include "trace/holds.h"

typedef struct {
    char *name;
    char *file; /* "" if it is not known */
} CensusTest;

typedef struct {
    uint32_t name;
    HoldSort sort;
    uint64_t place; /* a key of its line, API and sort */
    uint32_t nth;   /* from 0, among those of its place in its test */
    uint32_t rank;  /* lower is likelier */
    bool has_rival;
    uint32_t order;         /* in the trace */
    const CensusTest *test; /* or NULL; for what a file does outside its tests, the name is "" */
    char *what;             /* "fs.stat at app.js:3", safe to print */
} Candidate;

typedef struct {
    Candidate *candidates;
    size_t count;
    size_t likely_count; /* the rest have no rival, and repeat one at their place in their test */
    uint64_t foreign;    /* left out: a test runner's or a package's, outside any test */
    /* A short timer that was due before the loop had polled, and so beat an immediate or a request.
     * Only a quicker machine changes that, and a hold can only slow it. */
    Buf first_too_early;
    Buf first_out_of_reach; /* a callback of the user's that comes by no way that can be held */

    /* The names of the timers that had no effect, in order: they were cleared, never fell due, or
     * only tried to settle a promise that was settled already. */
    uint32_t *timeouts;
    size_t timeout_count;

    CensusTest **tests;
    size_t test_count;
    bool has_many_files;
} Census;

/* The run must have traced its operations. */
Census census_take(Family *family, uint32_t slack_ms);
void census_done(Census *census);
bool census_is_timeout(const Census *census, uint32_t name);
