#include "match/swap.h"

#include "base/mem.h"

#include <stdlib.h>

typedef enum {
    BOTH_USERS,
    HELD_AND_USERS,
    HELD_AND_ANY,
} Cast;

typedef struct {
    const Match *match;
    SwapFocus focus;
    const Timeline *passing, *failing;
    TraceTask held; /* in the passing run */
    bool *follows;  /* for each task of that, whether the held one led to it; or NULL */
    Cast cast;
    int free_side; /* the one whose callback may be outside the part, or -1 */
} Search;

static bool *find_followers(const Timeline *timeline, TraceTask held) {
    bool *follows = mem_alloc(timeline_task_count(timeline), sizeof *follows);
    follows[held] = true;
    for (TraceTask id = held + 1; id < timeline_task_count(timeline); id++) {
        const TimelineTask *task = timeline_task(timeline, id);
        TraceEvent first = timeline_event(timeline, task->created_at);
        follows[id] = task->kind != KIND_HOOK &&
                      (follows[task->parent] || (first.subscribed && follows[first.subscriber]));
    }
    return follows;
}

static bool is_in_part(const Search *search, int side, uint32_t run) {
    TracePart part = search->focus.parts[side];
    return !part || side == search->free_side ||
           timeline_run_touches(match_timeline(search->match, side), run, part);
}

/* Whether the failing run has yet to come to `run` of the passing one, as its own `now` starts. */
static bool is_late(const Search *search, uint32_t run, uint32_t now) {
    int side = search->focus.passing;
    TraceTask task = timeline_run(search->passing, run)->task;
    bool is_cast = search->cast == BOTH_USERS ? match_is_callback(search->passing, task) &&
                                                    (!search->follows || search->follows[task])
                                              : task == search->held;
    if (!is_cast || !is_in_part(search, side, run))
        return false;
    uint32_t partner = match_run(search->match, side, run);
    if (partner != TIMELINE_NEVER)
        return partner > now;
    uint32_t cleared_at;
    MatchFate fate = match_fate(search->match, side, task, &cleared_at);
    /* A socket that ran less often may only have had its bytes in fewer pieces. */
    if (fate == MATCH_RAN)
        return task == search->held;
    return fate != MATCH_NOT_ASKED && cleared_at > timeline_run(search->failing, now)->started_at;
}

/* The event of the passing run before which `run` of the failing one had not come there; or 0. */
static uint32_t due_at(const Search *search, uint32_t run) {
    int side = !search->focus.passing;
    TraceTask task = timeline_run(search->failing, run)->task;
    TraceKind kind = timeline_task(search->failing, task)->kind;
    bool is_cast = search->cast == HELD_AND_ANY ? kind < KIND_TICK || kind > KIND_THENABLE
                                                : match_is_callback(search->failing, task);
    if (!is_cast || !is_in_part(search, side, run))
        return 0;
    uint32_t partner = match_run(search->match, side, run);
    if (partner != TIMELINE_NEVER)
        return timeline_run(search->passing, partner)->started_at;
    uint32_t cleared_at;
    MatchFate fate = match_fate(search->match, side, task, &cleared_at);
    return fate == MATCH_CLEARED || fate == MATCH_WAITING ? cleared_at : 0;
}

/* A run that is no longer late never is again, so one pass over each side will do. */
static bool search_runs(const Search *search, Swap *swap) {
    int passing = search->focus.passing;
    uint32_t count = timeline_run_count(search->passing);
    uint32_t late = 0;
    for (uint32_t now = search->focus.from; now < timeline_run_count(search->failing); now++) {
        while (late < count && !is_late(search, late, now))
            late++;
        if (late < count && timeline_run(search->passing, late)->started_at < due_at(search, now)) {
            swap->late[passing] = late;
            swap->late[!passing] = match_run(search->match, passing, late);
            swap->early[passing] = match_run(search->match, !passing, now);
            swap->early[!passing] = now;
            return true;
        }
    }
    return false;
}

static bool search_parts(Search *search, Swap *swap) {
    int last = search->focus.parts[0] || search->focus.parts[1] ? 1 : -1;
    for (search->free_side = -1; search->free_side <= last; search->free_side++)
        if (search_runs(search, swap))
            return true;
    return false;
}

bool swap_find(const Match *match, SwapFocus focus, Swap *swap) {
    Search search = {match, focus, match_timeline(match, focus.passing),
                     match_timeline(match, !focus.passing), .cast = BOTH_USERS};
    if (focus.held == TIMELINE_NEVER)
        return search_parts(&search, swap);
    search.held = match_task(match, !focus.passing, focus.held);
    if (search.held == TIMELINE_NEVER)
        return false;
    search.follows = find_followers(search.passing, search.held);
    bool found = false;
    for (; !found && search.cast <= HELD_AND_ANY; search.cast++)
        found = search_parts(&search, swap);
    free(search.follows);
    return found;
}
