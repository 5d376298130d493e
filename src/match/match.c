#include "match/match.h"

#include "base/mem.h"
#include "match/keys.h"
#include "match/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Paths paths;
    PathId *partners;
    PathId *nearest; /* the first node with a partner, from this one up */
    uint32_t *run_partners;
} Side;

struct Match {
    Side sides[2];
};

/* What is left over is sought first under the same callback of the user's, then in the same part.
 */
enum {
    BY_ANCHOR,
    BY_SCOPE,
    LIKENESS_COUNT
};

/* The first side's nodes, for the second's to choose from. */
typedef struct {
    Match *match;
    KeyTable by_path;
    PathId *anchors[2]; /* the nearest asker that is the user's, or a part */
    /* Lists of nodes that are alike, in order. */
    KeyTable heads[LIKENESS_COUNT];
    PathId *next[LIKENESS_COUNT];
} Pairing;

static bool has_run(const Paths *paths, PathId id) {
    const PathNode *node = &paths->nodes[id];
    return node->task != TIMELINE_NEVER &&
           timeline_task(paths->timeline, node->task)->first_run != TIMELINE_NEVER;
}

static void pair(Match *match, PathId first, PathId second) {
    match->sides[0].partners[first] = second;
    match->sides[1].partners[second] = first;
}

/* One that a package asked for by name is the same request, whoever gets to hear of its result. */
static bool is_whole_request(const Paths *paths, const PathNode *node) {
    const TimelineTask *task = timeline_task(paths->timeline, node->task);
    return task->api &&
           (task->kind == KIND_FS || task->kind == KIND_DNS || task->kind == KIND_WORK);
}

static bool pair_by_path(Pairing *pairing, PathId id) {
    const Side *sides = pairing->match->sides;
    const PathNode *node = &sides[1].paths.nodes[id];
    PathId first =
        keys_get(&pairing->by_path, keys_with_number(node->step, sides[1].partners[node->asker]));
    if (!first || sides[0].partners[first])
        return false;
    /* Node's and a package's steps look alike, and how many lead to a callback can vary. */
    if (sides[0].paths.nodes[first].callee != node->callee && has_run(&sides[0].paths, first) &&
        has_run(&sides[1].paths, id) && !is_whole_request(&sides[1].paths, node))
        return false;
    pair(pairing->match, first, id);
    return true;
}

/* 0 for a node that has too little to go by. */
static uint64_t likeness(const Pairing *pairing, int side, PathId id, int nth) {
    const Side *own = &pairing->match->sides[side];
    const PathNode *node = &own->paths.nodes[id];
    if (node->is_part || (node->is_job && !node->is_users))
        return 0;
    PathId above = nth == BY_ANCHOR ? pairing->anchors[side][id] : node->scope;
    above = side ? own->partners[above] : above;
    /* A runner calls a test from wherever it was. */
    if (node->callee && nth == BY_SCOPE)
        return node->entry;
    return above ? keys_with_number(node->callee ? node->entry : node->what, above) : 0;
}

static void list_leftovers(Pairing *pairing, int nth) {
    const Side *first = &pairing->match->sides[0];
    pairing->next[nth] = mem_alloc(first->paths.count, sizeof(PathId));
    for (PathId id = (PathId)first->paths.count - 1; id > PATH_ROOT; id--) {
        uint64_t key = first->partners[id] ? 0 : likeness(pairing, 0, id, nth);
        if (!key)
            continue;
        PathId *head = keys_slot(&pairing->heads[nth], key);
        pairing->next[nth][id] = *head;
        *head = id;
    }
}

static bool pair_by_likeness(Pairing *pairing, PathId id, int nth) {
    PathId *head = keys_slot(&pairing->heads[nth], likeness(pairing, 1, id, nth));
    while (*head && pairing->match->sides[0].partners[*head])
        *head = pairing->next[nth][*head];
    if (*head)
        pair(pairing->match, *head, id);
    return *head != PATH_NONE;
}

static PathId *find_anchors(const Paths *paths) {
    PathId *anchors = mem_alloc(paths->count, sizeof *anchors);
    for (PathId id = PATH_ROOT + 1; id < paths->count; id++) {
        PathId asker = paths->nodes[id].asker;
        bool anchors_it = paths->nodes[asker].is_users || paths->nodes[asker].is_part;
        anchors[id] = anchors_it ? asker : anchors[asker];
    }
    return anchors;
}

static void pair_nodes(Match *match) {
    const Paths *first = &match->sides[0].paths;
    const Side *second = &match->sides[1];
    Pairing pairing = {match, .anchors = {find_anchors(first), find_anchors(&second->paths)}};
    for (PathId id = PATH_ROOT + 1; id < first->count; id++)
        *keys_slot(&pairing.by_path,
                   keys_with_number(first->nodes[id].step, first->nodes[id].asker)) = id;
    pair(match, PATH_ROOT, PATH_ROOT);
    for (PathId id = PATH_ROOT + 1; id < second->paths.count; id++)
        pair_by_path(&pairing, id);

    for (int nth = 0; nth < LIKENESS_COUNT; nth++)
        list_leftovers(&pairing, nth);
    for (PathId id = PATH_ROOT + 1; id < second->paths.count; id++)
        if (!second->partners[id] && !pair_by_path(&pairing, id) &&
            !pair_by_likeness(&pairing, id, BY_ANCHOR))
            pair_by_likeness(&pairing, id, BY_SCOPE);

    for (int nth = 0; nth < LIKENESS_COUNT; nth++) {
        keys_done(&pairing.heads[nth]);
        free(pairing.next[nth]);
    }
    keys_done(&pairing.by_path);
    free(pairing.anchors[0]);
    free(pairing.anchors[1]);
}

static void pair_runs(Match *match, int side) {
    const Timeline *own = match_timeline(match, side);
    const Timeline *other = match_timeline(match, !side);
    uint32_t *partners = mem_alloc(timeline_run_count(own), sizeof *partners);
    for (TraceTask id = 0; id < timeline_task_count(own); id++) {
        TraceTask task = match_task(match, side, id);
        uint32_t partner = task != TIMELINE_NEVER ? timeline_task(other, task)->first_run : task;
        for (uint32_t run = timeline_task(own, id)->first_run; run != TIMELINE_NEVER;
             run = timeline_run(own, run)->next) {
            partners[run] = partner;
            if (partner != TIMELINE_NEVER)
                partner = timeline_run(other, partner)->next;
        }
    }
    match->sides[side].run_partners = partners;
}

static void find_nearest(Side *side) {
    side->nearest = mem_alloc(side->paths.count, sizeof(PathId));
    for (PathId id = PATH_ROOT; id < side->paths.count; id++)
        side->nearest[id] = side->partners[id] ? id : side->nearest[side->paths.nodes[id].asker];
}

Match *match_new(const Timeline *first, const Timeline *second) {
    Match *match = mem_alloc(1, sizeof *match);
    match->sides[0].paths = paths_build(first, second);
    match->sides[1].paths = paths_build(second, first);
    for (int side = 0; side < 2; side++)
        match->sides[side].partners = mem_alloc(match->sides[side].paths.count, sizeof(PathId));
    pair_nodes(match);
    for (int side = 0; side < 2; side++) {
        pair_runs(match, side);
        find_nearest(&match->sides[side]);
    }
    return match;
}

void match_free(Match *match) {
    if (!match)
        return;
    for (int side = 0; side < 2; side++) {
        paths_done(&match->sides[side].paths);
        free(match->sides[side].partners);
        free(match->sides[side].nearest);
        free(match->sides[side].run_partners);
    }
    free(match);
}

const Timeline *match_timeline(const Match *match, int side) {
    return match->sides[side].paths.timeline;
}

TraceTask match_task(const Match *match, int side, TraceTask task) {
    const Side *own = &match->sides[side];
    return match->sides[!side].paths.nodes[own->partners[own->paths.of_task[task]]].task;
}

uint32_t match_run(const Match *match, int side, uint32_t run) {
    return match->sides[side].run_partners[run];
}

TracePart match_part(const Match *match, int side, TracePart part) {
    PathId partner = match->sides[side].partners[PATH_ROOT + part];
    return partner ? partner - PATH_ROOT : 0;
}

MatchFate match_fate(const Match *match, int side, TraceTask task, uint32_t *cleared_at) {
    const Side *own = &match->sides[side];
    const Paths *other = &match->sides[!side].paths;
    PathId id = own->paths.of_task[task];
    PathId partner = own->partners[own->nearest[id]];
    const PathNode *node = &other->nodes[partner];
    *cleared_at = TIMELINE_NEVER;
    if (has_run(other, partner))
        return own->nearest[id] == id ? MATCH_RAN : MATCH_NOT_ASKED;
    if (node->task == TIMELINE_NEVER)
        return node->is_job ? MATCH_WAITING : MATCH_NOT_ASKED;
    *cleared_at = timeline_task(other->timeline, node->task)->cancelled_at;
    return *cleared_at != TIMELINE_NEVER ? MATCH_CLEARED : MATCH_WAITING;
}

uint64_t *match_path_keys(const Timeline *timeline) {
    Paths paths = paths_build(timeline, timeline);
    uint64_t *of_node = mem_alloc(paths.count, sizeof *of_node);
    uint64_t *keys = mem_alloc(timeline_task_count(timeline), sizeof *keys);
    for (PathId id = PATH_ROOT + 1; id < paths.count; id++) {
        const PathNode *node = &paths.nodes[id];
        of_node[id] = keys_with_number(node->step, of_node[node->asker]);
        if (node->task != TIMELINE_NEVER)
            keys[node->task] = keys_with_number(of_node[id], node->callee);
    }
    free(of_node);
    paths_done(&paths);
    return keys;
}

bool match_is_callback(const Timeline *timeline, TraceTask id) {
    const TimelineTask *task = timeline_task(timeline, id);
    const char *api = timeline_string(timeline, task->api);
    bool is_step = task->kind >= KIND_FS && task->kind <= KIND_CLOSE && !task->born_internal &&
                   (strstr(api, ".promises.") || strstr(api, "filehandle.") == api);
    return !task->internal && !is_step && task->kind != KIND_SCRIPT && task->kind != KIND_THENABLE;
}
