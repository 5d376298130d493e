/* Exploring: runs a program under the schedules that real timing allows, one run after another, and
 * collects each distinct outcome. Schedules with fewer departures from the default come first, so
 * each outcome is credited to a simplest one.
 *
 * On the built-in loop a departure settles a choice (choices.c). On Node it holds an operation back
 * (holding.c). */
#pragma once

#include "report/answer.h"
#include "run/run.h"

/* Some tens of seconds for a small script on the built-in loop, and a minute or so on Node. */
#define EXPLORE_DEFAULT_MAX_RUNS 1000
#define EXPLORE_DEFAULT_MAX_NODE_RUNS 200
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
    bool with_calls; /* the judge needs runs at full detail */
    bool keeps_runs; /* see ExploreReport */
} ExploreOptions;

// clang-format off
/* How an outcome on Node came about. From TIMEOUT on, a hold has been shown to bring it about. */
#define EXPLORE_CAUSES(X) \
    X(BASELINE, "baseline") \
    X(UNREPEATED, "unrepeated") /* it came up in a run with a hold, but not in its replays */ \
    X(UNHELD, "unheld")         /* it also happens with no hold */ \
    X(TIMEOUT, "timeout")       /* the hold outlasted a timer that usually has no effect */ \
    X(HANG, "hang") \
    X(RACE, "race")

#define X(id, word) CAUSE_##id,
typedef enum { CAUSE_NONE, EXPLORE_CAUSES(X) CAUSE_COUNT } ExploreCause;
#undef X
// clang-format on

typedef struct {
    Buf output;    /* stdout */
    Buf console;   /* stdout, stderr and uncaught errors, as they came */
    uint32_t code; /* the exit code, or 128 and the signal */
    Buf schedule;  /* replays it, as RunOptions.schedule */
    Buf because;   /* a line for each departure, safe to print; empty for the default schedule */
    uint64_t run;  /* the one in which it first came up, from 1 */

    /* Only on Node. */
    ExploreCause cause;
    Buf failed;     /* the names of the tests that failed, each ended by a NUL */
    Answer account; /* what happened, for a person */
} ExploreOutcome;

typedef enum {
    EXPLORE_RUNNING,
    EXPLORE_FINISHED, /* every schedule within the slack was run, or could change nothing */
    EXPLORE_FOUND,    /* what the judge was looking for */
    EXPLORE_PARTIAL,  /* no schedule is left, but some of the program was out of their reach */
    EXPLORE_OUT_OF_RUNS,
    EXPLORE_AT_LIMIT, /* a run met one of its own limits, as an endless script does */
    EXPLORE_UNSTEADY, /* one schedule gave two outputs, so schedules cannot explain them */
    EXPLORE_STOPPED,
    EXPLORE_FAILED, /* the script cannot be used: it does not parse, say */
} ExploreStatus;

typedef struct {
    ExploreStatus status;
    TraceHost host;           /* Node, for a script that turns out to use sockets */
    bool by_output;           /* outcomes differ by what is printed, rather than by failed tests */
    uint64_t runs;            /* done so far */
    ExploreOutcome *outcomes; /* the default schedule's first */
    size_t outcome_count;
    /* On Node and with `keeps_runs`: a run of the gravest outcome, and a usual one. Else NULL. */
    Family *failing, *passing;
} ExploreReport;

typedef struct Explore Explore;

/* Why a run with these options cannot be explored, or NULL if it can. */
const char *explore_obstacle(const RunOptions *options);
/* Never blocks. `observer` is called from `loop` after each run, the last time with a status other
 * than EXPLORE_RUNNING, and may call explore_free(). What `options` borrows must outlive the
 * exploration; its schedule and output settings are ignored, and its detail is that of the runs
 * which are explained. Returns NULL with the reason in `error` for what cannot be explored: a
 * recording, the built-in loop on the real clock, a missing file. */
Explore *explore_start(uv_loop_t *loop, const RunOptions *options, ExploreOptions search,
                       RunObserver *observer, void *context, Buf *error);
/* Valid until control returns to the loop. */
const ExploreReport *explore_report(const Explore *explore);
/* A line on the host that the first run led to; "" if there is nothing to say, or not yet. */
const char *explore_host_remark(const Explore *explore);
/* Appends how far it has got or how it ended, safe to print: "2 outputs in 14 runs; finished". For
 * EXPLORE_FAILED this is the reason alone, and may be several lines. */
void explore_add_status(Buf *out, const Explore *explore);
/* Appends sentences on how much timing was allowed to vary, and on what was left out. */
void explore_add_slack(Buf *out, const Explore *explore);
/* Gives up, keeping what was found. The observer is not called again. */
void explore_stop(Explore *explore);
/* The memory goes once the loop has closed the handles. */
void explore_free(Explore *explore);

const char *explore_cause_word(ExploreCause cause);
