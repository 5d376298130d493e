/* Which callback of one run is which of another's.
 *
 * Task ids depend on timing, and many callbacks share a label, so a task goes by its causal path
 * (paths.h): what it is, where it was asked for, by whom, and as which of that asker's. A run is
 * then the first, second… of its task. This holds on every host and at both levels of detail, and
 * takes time and memory in proportion to the two timelines.
 *
 * Where timing changed who asked, as when the last of several callbacks starts the next job, what
 * is left over is paired by kind and place, in order; what follows from such a pair goes by its
 * path again.
 *
 * A side is 0 or 1: the first or the second timeline of match_new(). */
#pragma once

#include "timeline/timeline.h"

typedef struct Match Match;

/* Both timelines must outlive it, and not grow. */
Match *match_new(const Timeline *first, const Timeline *second);
void match_free(Match *match);
const Timeline *match_timeline(const Match *match, int side);

/* Given a task or the index of a run on `side`, each returns its partner on the other side, or
 * TIMELINE_NEVER. A task may have a partner that never ran. */
TraceTask match_task(const Match *match, int side, TraceTask task);
uint32_t match_run(const Match *match, int side, uint32_t run);
/* 0 for a test or request with no partner. */
TracePart match_part(const Match *match, int side, TracePart part);

/* What became, on the other side, of a task of `side`. */
typedef enum {
    MATCH_RAN,       /* at least once */
    MATCH_CLEARED,   /* it was asked for, or what leads to it was, and that was cancelled */
    MATCH_WAITING,   /* likewise, and that was still waiting at the end */
    MATCH_NOT_ASKED, /* the program took another branch */
} MatchFate;

/* For MATCH_CLEARED, `cleared_at` is set to that event of the other side; else to TIMELINE_NEVER.
 */
MatchFate match_fate(const Match *match, int side, TraceTask task, uint32_t *cleared_at);

/* A key for the path of each task, by id, which the caller frees. Tasks of two timelines that have
 * the same key would be partners, so keys can show that two runs are alike with no match made. */
uint64_t *match_path_keys(const Timeline *timeline);

/* Whether a task is a callback of the user's: not the main script, not the work of Node or of a
 * package, and not a step of an operation that answers with a promise, whose callback is the job
 * that waits for that. */
bool match_is_callback(const Timeline *timeline, TraceTask id);
