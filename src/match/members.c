#include "match/members.h"

#include "base/mem.h"
#include "match/keys.h"

#include <stdlib.h>

/* From the closest to the loosest. */
enum {
    SAME_DIGEST,
    SAME_PLACE,
    SAME_WORK,
    SAME_FILE,
    SAME_LINEAGE,
    BOTH_ROOTS,
    LIKENESS_COUNT
};

typedef struct {
    MemberId id;
    uint32_t spawn;
    uint64_t lineage;                    /* its name, and those of the members that led to it */
    uint64_t likenesses[LIKENESS_COUNT]; /* 0 for one that does not apply */
} Profile;

static uint64_t with_file(uint64_t key, const Timeline *timeline, TraceSite site) {
    return keys_with_text(key, timeline_string(timeline, site.file));
}

/* Their names and files, but not their lines, which an edit moves. 0 if it ran none. */
static uint64_t tests_key(const Timeline *timeline) {
    uint64_t key = 0;
    for (TracePart id = 1; id <= timeline_part_count(timeline); id++) {
        const TimelinePart *part = timeline_part(timeline, id);
        if (part->kind == PART_TEST)
            key = keys_with_bytes(with_file(key, timeline, part->site), part->name.text,
                                  part->name.len);
    }
    return key;
}

static uint64_t spawn_key(MemberId parent, uint32_t sequence) {
    return keys_with_number(parent, sequence);
}

static void note_spawns(KeyTable *lines, const Timeline *timeline, MemberId id) {
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        if (aside.type == TRACE_SPAWN)
            *keys_slot(lines, spawn_key(id, aside.sequence)) =
                (uint32_t)with_file(aside.site.line, timeline, aside.site);
    }
}

/* Siblings go in the order that they were asked for, which timing does not change. */
static int compare_profiles(const void *left, const void *right) {
    const Profile *a = left;
    const Profile *b = right;
    if (a->spawn != b->spawn)
        return a->spawn < b->spawn ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Profile *make_profiles(Family *family, const uint64_t *digests) {
    Profile *profiles = mem_alloc(family_count(family), sizeof *profiles);
    KeyTable places = {0};
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        const Member *member = family_member(family, id);
        uint64_t lineage =
            keys_with_text(profiles[member->parent].lineage, buf_text(&member->name));
        profiles[id] = (Profile){id, member->spawn, .lineage = lineage};
        const Timeline *timeline = family_open(family, id);
        if (!timeline)
            continue;
        uint64_t tests = tests_key(timeline);
        note_spawns(&places, timeline, id);
        family_close(family, id);

        uint64_t file = keys_with_text(0, buf_text(&member->file));
        uint64_t *likenesses = profiles[id].likenesses;
        likenesses[SAME_WORK] = keys_with_number(keys_with_number(lineage, file), tests);
        likenesses[SAME_PLACE] = keys_with_number(
            likenesses[SAME_WORK], keys_get(&places, spawn_key(member->parent, member->spawn)));
        likenesses[SAME_DIGEST] =
            digests ? keys_with_number(likenesses[SAME_PLACE], digests[id]) : 0;
        /* Where a runner shared the tests out differently, its workers have no partners. */
        if (!tests) {
            likenesses[SAME_FILE] = file;
            likenesses[SAME_LINEAGE] = lineage;
            likenesses[BOTH_ROOTS] = id == MEMBER_ROOT;
        }
    }
    keys_done(&places);
    qsort(profiles, family_count(family), sizeof *profiles, compare_profiles);
    return profiles;
}

/* The nth of those that are alike on one side goes with the nth on the other. */
static void pair_by(MemberMatch *match, Profile *const profiles[2], const uint32_t counts[2],
                    int nth) {
    KeyTable firsts = {0};
    for (int side = 0; side < 2; side++) {
        KeyTable ordinals = {0};
        for (const Profile *at = profiles[side]; at < profiles[side] + counts[side]; at++) {
            uint64_t key = at->likenesses[nth];
            if (!key || match->partners[side][at->id])
                continue;
            MemberId *first =
                keys_slot(&firsts, keys_with_number(key, (*keys_slot(&ordinals, key))++));
            if (side == 0) {
                *first = at->id;
            } else if (*first) {
                match->partners[0][*first] = at->id;
                match->partners[1][at->id] = *first;
            }
        }
        keys_done(&ordinals);
    }
    keys_done(&firsts);
}

MemberMatch members_match(Family *first, Family *second, const uint64_t *const digests[2]) {
    const uint32_t counts[2] = {family_count(first), family_count(second)};
    Profile *const profiles[2] = {make_profiles(first, digests ? digests[0] : NULL),
                                  make_profiles(second, digests ? digests[1] : NULL)};
    MemberMatch match = {
        {mem_alloc(counts[0], sizeof(MemberId)), mem_alloc(counts[1], sizeof(MemberId))}};
    for (int nth = 0; nth < LIKENESS_COUNT; nth++)
        pair_by(&match, profiles, counts, nth);
    free(profiles[0]);
    free(profiles[1]);
    return match;
}

void members_done(MemberMatch *match) {
    free(match->partners[0]);
    free(match->partners[1]);
    *match = (MemberMatch){0};
}
