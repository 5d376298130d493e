/* Exploring: runs a script under the schedules that real timing allows, one run after another, and
 * collects each distinct output. Schedules with fewer departures from the default come first, so
 * each output is credited to a simplest one. */
#pragma once

#include "run/run.h"

enum {
    /* The slack: how many choices of one run may depart from the default. The number of schedules
     * grows by a power of this, and three is enough to put four requests in every order. */
    EXPLORE_MAX_DEPARTURES = 3,
};

/* Some tens of seconds for a small script. */
#define EXPLORE_DEFAULT_MAX_RUNS 1000
#define EXPLORE_DEFAULT_SLACK_MS 150

/* Whether a finished run is the one that is looked for. */
typedef bool ExploreJudge(void *context, Family *family);

/* All zeros gives the defaults. */
typedef struct {
    uint64_t max_runs;
    uint64_t slack_ms; /* how late one result may be */
    /* If set, outputs do not count. The search ends with EXPLORE_FOUND at the first run that this
     * accepts, which is the only outcome. */
    ExploreJudge *judge;
    void *judge_context;
} ExploreOptions;

typedef struct {
    Buf output;    /* stdout */
    Buf console;   /* stdout, stderr and uncaught errors, as they came */
    uint32_t code; /* the exit code, or 128 and the signal */
    Buf schedule;  /* replays it, as RunOptions.schedule */
    Buf because;   /* a line for each departure, safe to print; empty for the default schedule */
} ExploreOutcome;

typedef enum {
    EXPLORE_RUNNING,
    EXPLORE_FINISHED, /* every schedule within the slack was run, or could change nothing */
    EXPLORE_FOUND,    /* what the judge was looking for */
    EXPLORE_OUT_OF_RUNS,
    EXPLORE_AT_LIMIT, /* a run met one of its own limits, as an endless script does */
    EXPLORE_UNSTEADY, /* one schedule gave two outputs, so schedules cannot explain them */
    EXPLORE_STOPPED,
    EXPLORE_FAILED, /* the script cannot be used: it does not parse, say */
} ExploreStatus;

typedef struct {
    ExploreStatus status;
    uint64_t runs;            /* done so far */
    uint64_t waiting;         /* schedules known but not yet run; more turn up on the way */
    ExploreOutcome *outcomes; /* the default schedule's first */
    size_t outcome_count;
} ExploreReport;

typedef struct Explore Explore;

/* Why a run with these options cannot be explored, or NULL if it can. */
const char *explore_obstacle(const RunOptions *options);
/* Never blocks. `observer` is called from `loop` after each run, the last time with a status other
 * than EXPLORE_RUNNING, and may call explore_free(). What `options` borrows must outlive the
 * exploration; its schedule, detail and output settings are ignored.
 * Returns NULL with the reason in `error` for what cannot be explored: a recording, the
 * user's Node, the real clock, a missing file. */
Explore *explore_start(uv_loop_t *loop, const RunOptions *options, ExploreOptions search,
                       RunObserver *observer, void *context, Buf *error);
/* Valid until control returns to the loop. */
const ExploreReport *explore_report(const Explore *explore);
/* Appends how far it has got or how it ended, safe to print: "2 outputs in 14 runs; finished". For
 * EXPLORE_FAILED this is the reason alone, and may be several lines. */
void explore_add_status(Buf *out, const Explore *explore);
/* Appends a sentence on how much timing was allowed to vary. */
void explore_add_slack(Buf *out, const Explore *explore);
/* Gives up, keeping what was found. The observer is not called again. */
void explore_stop(Explore *explore);
/* The memory goes once the loop has closed the handles. */
void explore_free(Explore *explore);
