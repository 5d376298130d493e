/* Between explore.c, which does the runs, and a method, which chooses them and learns from them. */
#pragma once

#include "explore/explore.h"

typedef struct {
    ExploreReport report;
    size_t outcome_capacity;
    RunOptions options; /* as they were given */
    ExploreOptions settings;
    Buf detail; /* why it failed, or which limit it met */
} Search;

typedef struct {
    void *(*start)(Search *search);
    /* Sets the schedule of the next run, and whatever else is to differ. */
    void (*choose)(void *self, RunOptions *options);
    /* It may keep the finished run, and then leaves NULL in its place. */
    ExploreStatus (*learn)(void *self, Family **family);
    /* No run will follow. May be NULL. */
    void (*end)(void *self);
    /* What follows the counts, unless the status is one that explore.c has words for. */
    void (*add_status)(Buf *out, const void *self);
    void (*add_slack)(Buf *out, const void *self);
    void (*free)(void *self);
} SearchMethod;

extern const SearchMethod CHOICES_METHOD, HOLDING_METHOD;

/* Moves `outcome` into the report. */
void search_add_outcome(Search *search, ExploreOutcome *outcome);
/* Whether a judge accepts the run, which then moves `outcome` into the report. */
bool search_is_found(Search *search, Family *family, ExploreOutcome *outcome);
/* EXPLORE_RUNNING; or, if the run says nothing about timing, how the search ends, with `detail`. */
ExploreStatus search_check_run(Search *search, const Family *family, const char *schedule);

/* With its output, its code and its run. */
ExploreOutcome search_read_outcome(const Search *search, Family *family);
void search_outcome_done(ExploreOutcome *outcome);
bool search_has_sockets(const Timeline *timeline);
