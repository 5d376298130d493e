/* Tests an order that holds only on conditions (order/unless.h): runs the program again with its
 * random numbers, its clock and its races turned the other way, and looks for B ahead of A. */
#pragma once

#include "explore/explore.h"
#include "report/why_run.h"

/* A before B, in a finished run. */
typedef struct {
    const Outline *outline;
    const Scope *only;        /* or NULL */
    const char *const *names; /* A and B, as they were asked for… */
    const WhyFound *found;    /* …and found */
} RetestQuestion;

typedef enum {
    RETEST_HELD,
    RETEST_SWAPPED,
    RETEST_UNFINISHED, /* no swap, but that says too little */
} RetestStatus;

typedef struct {
    RetestStatus status;
    uint64_t runs;
    Buf schedule; /* of the swap */
    Buf summary;  /* what was tried and found, safe to print */
} Retest;

/* Blocks until it is over, or until Ctrl-C. `options` are those of the run in question. */
Retest retest_run(const RetestQuestion *question, const RunOptions *options, ExploreOptions search);
void retest_done(Retest *retest);
