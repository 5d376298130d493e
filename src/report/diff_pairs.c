#include "report/diff_pairs.h"

#include "base/mem.h"
#include "match/keys.h"
#include "match/members.h"
#include "report/diff_steps.h"
#include "report/why_subject.h"

#include <stdlib.h>
#include <string.h>

/* Its name and its file, but not its line, which an edit moves. */
static uint64_t part_identity(const OutlineRow *row) {
    return keys_with_bytes(keys_with_text(row->kind, row->name), row->place,
                           strcspn(row->place, ":"));
}

/* The main timeline's finish is the whole command's, so a member's own comes from the member. */
static TraceEvent ending_of(const Member *member, const Timeline *timeline) {
    const TraceEvent *finish = timeline_finish(timeline);
    if (!finish || finish->limit || timeline_is_cut(timeline))
        return (TraceEvent){0};
    if (member->fate == FATE_EXITED)
        return (TraceEvent){.type = TRACE_FINISH, .code = member->code};
    if (member->fate == FATE_KILLED || member->fate == FATE_OUTLIVED)
        return (TraceEvent){
            .type = TRACE_FINISH, .reason = REASON_KILLED, .signal = member->signal};
    return (TraceEvent){0};
}

DiffSide diff_pairs_open(const DiffRoll *roll, const DiffEntry *entry, const char *title) {
    const DiffEntry *member = entry->member;
    const TraceEvent *finish = family_finish(outline_family(roll->outline));
    return (DiffSide){
        .timeline = family_open(outline_family(roll->outline), entry->row->scope.member),
        .title = title,
        .part = entry->row->scope.part,
        .runs_tests = member->has_tests,
        .command_failed = finish && (finish->code || finish->signal),
        .ending = member->ending.type ? &member->ending : NULL,
    };
}

/* One pass serves the member and all its parts, whose entries follow its own. */
static void take_digests(const DiffRoll *roll, DiffEntry *entry, const Member *member) {
    DiffSide side = diff_pairs_open(roll, entry, "");
    const Timeline *timeline = side.timeline;
    if (!timeline)
        return;
    entry->ending = ending_of(member, timeline);
    side.ending = entry->ending.type ? &entry->ending : NULL;
    uint64_t *keys = match_path_keys(timeline);
    DiffStep step = diff_step_first(side, (DiffLens){DIFF_EVERY_CALLBACK, .path_keys = keys});
    do {
        entry->digest = keys_with_number(entry->digest, step.key);
        TracePart part = step.kind < DIFF_STEP_END ? why_subject_part(timeline, step.at) : 0;
        for (; part; part = timeline_part(timeline, part)->outer)
            entry[part].digest = keys_with_number(entry[part].digest, step.key);
    } while (diff_step_next(&step));
    free(keys);
    family_close(outline_family(roll->outline), entry->row->scope.member);
}

static DiffRoll make_roll(const Outline *outline) {
    size_t count = outline_count(outline);
    DiffRoll roll = {outline, mem_alloc(count, sizeof(DiffEntry)), count, false};
    for (size_t i = 0; i < count; i++) {
        const OutlineRow *row = outline_row(outline, i);
        roll.entries[i] = (DiffEntry){.row = row, .member = &roll.entries[i - row->scope.part]};
        roll.entries[i].member->has_tests |= row->kind == PART_TEST;
        roll.has_tests |= row->kind == PART_TEST;
    }
    for (DiffEntry *entry = roll.entries; entry < roll.entries + count; entry++)
        if (!entry->row->kind && entry->row->traced)
            take_digests(&roll, entry,
                         family_member(outline_family(outline), entry->row->scope.member));
    return roll;
}

static void pair(DiffEntry *left, DiffEntry *right) {
    left->partner = right;
    right->partner = left;
}

static void pair_members(DiffRoll rolls[2]) {
    Family *families[2];
    uint64_t *digests[2];
    size_t *places[2]; /* by id, among the entries */
    for (int side = 0; side < 2; side++) {
        families[side] = outline_family(rolls[side].outline);
        digests[side] = mem_alloc(family_count(families[side]), sizeof(uint64_t));
        places[side] = mem_alloc(family_count(families[side]), sizeof(size_t));
        for (size_t i = 0; i < rolls[side].count; i++) {
            const DiffEntry *entry = &rolls[side].entries[i];
            if (entry->row->kind)
                continue;
            digests[side][entry->row->scope.member] = entry->digest;
            places[side][entry->row->scope.member] = i;
        }
    }
    MemberMatch match =
        members_match(families[0], families[1], (const uint64_t *[]){digests[0], digests[1]});
    for (MemberId id = MEMBER_ROOT; id < family_count(families[0]); id++)
        if (match.partners[0][id])
            pair(&rolls[0].entries[places[0][id]],
                 &rolls[1].entries[places[1][match.partners[0][id]]]);
    members_done(&match);
    for (int side = 0; side < 2; side++) {
        free(digests[side]);
        free(places[side]);
    }
}

/* The nth part of a name on the left goes with the nth on the right. */
static void pair_parts(DiffRoll rolls[2], bool only_of_partners) {
    KeyTable lefts = {0}; /* 1 more than the entry's index */
    for (int side = 0; side < 2; side++) {
        KeyTable ordinals = {0};
        for (size_t i = 0; i < rolls[side].count; i++) {
            DiffEntry *entry = &rolls[side].entries[i];
            const DiffEntry *home = side ? entry->member->partner : entry->member;
            if (!entry->row->kind || entry->partner || (only_of_partners && !home))
                continue;
            uint64_t key = keys_with_number(part_identity(entry->row),
                                            only_of_partners ? home->row->scope.member : 0);
            uint32_t *left =
                keys_slot(&lefts, keys_with_number(key, (*keys_slot(&ordinals, key))++));
            if (side == 0)
                *left = (uint32_t)i + 1;
            else if (*left)
                pair(&rolls[0].entries[*left - 1], entry);
        }
        keys_done(&ordinals);
    }
    keys_done(&lefts);
}

void diff_pairs_init(DiffRoll rolls[2], const Outline *left, const Outline *right) {
    rolls[0] = make_roll(left);
    rolls[1] = make_roll(right);
    pair_members(rolls);
    pair_parts(rolls, true);
    pair_parts(rolls, false);
}

void diff_pairs_done(DiffRoll rolls[2]) {
    free(rolls[0].entries);
    free(rolls[1].entries);
}

DiffEntry *diff_pairs_find(const DiffRoll *roll, Scope scope) {
    const OutlineRow *row = outline_find(roll->outline, scope);
    for (size_t i = 0; i < roll->count; i++)
        if (roll->entries[i].row == row)
            return &roll->entries[i];
    return NULL;
}
