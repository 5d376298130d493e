/* One finished run on Node, and what counts of how it came out. */
#pragma once

#include "explore/census.h"
#include "explore/held.h"
#include "explore/likeness.h"
#include "explore/search.h"

/* A test that failed, or never ended. */
typedef struct {
    char *name, *file;
    char *place, *message; /* safe to print; perhaps "" */
    MemberId member;
    TracePart part;
} Failure;

typedef struct {
    Family *family; /* NULL once it is let go */
    Holds holds;
    HeldList held;
    ExploreOutcome outcome;
    Likeness streams[2]; /* stdout and stderr */
    bool hung;
    bool has_tests;
    Failure *failures; /* in order of file and name */
    size_t failure_count;

    /* A timer that usually has no effect, and that fell due while something was held. */
    MemberId timeout_member; /* 0 for none */
    TraceEvent timeout;      /* its operation */
    int64_t timeout_us;      /* how long after the hold began */
} Trial;

/* Takes over `family`. `baseline` is the census of the first run, or NULL for that run itself. */
Trial *trial_new(const Search *search, Family *family, const Holds *holds, const Census *baseline);
void trial_free(Trial *trial);
void trial_let_go(Trial *trial);

/* Whether they end alike, and fail the same tests. Of a run of one file, only that file counts. */
bool trial_ends_like(const Trial *trial, const Trial *known);
bool trial_prints_like(const Trial *trial, const Trial *known);
/* Both were timed alike. See likeness_learn(). */
bool trial_learn_output(Trial *known, const Trial *trial, Buf *example);
bool trial_has_failure(const Trial *trial, const char *file, const char *name);
bool trial_went_wrong(const Trial *trial);
