/* The order in which holds are tried: the likely candidates alone, pairs of them, and the rest. */
#pragma once

#include "explore/census.h"

typedef struct {
    Holds holds;            /* `file` is that of the test, whether or not it is run alone */
    const Candidate *first; /* of those that are held */
    const Candidate *second;
    uint32_t misses; /* runs that never came to an operation */
} Plan;

typedef struct {
    const Census *census;
    uint32_t slack_ms;
    size_t next_single;

    Plan *again; /* these come first, the last one soonest */
    size_t again_count, again_capacity;

    /* Operations that only a hold brought up, each paired with that hold. */
    Plan *sequels;
    size_t sequel_count, sequel_capacity, next_sequel;
    size_t pair[2]; /* indexes of the next candidates to consider */
} Plans;

/* `census` must outlive it. */
Plans plans_make(const Census *census, uint32_t slack_ms);
void plans_done(Plans *plans);

/* Returns false if there is none left. */
bool plans_next(Plans *plans, bool with_pairs, Plan *plan);
/* How many single holds are still to come. */
size_t plans_count_singles(const Plans *plans);
void plans_add_again(Plans *plans, const Plan *plan);
/* `seen` is the census of a run of `plan`. */
void plans_add_sequels(Plans *plans, const Plan *plan, const Census *seen);
