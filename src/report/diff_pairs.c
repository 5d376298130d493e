#include "report/diff_pairs.h"

#include "base/mem.h"
#include "report/diff_steps.h"
#include "report/why_subject.h"

#include <stdlib.h>
#include <string.h>

static uint64_t with_text(uint64_t key, const char *text) {
    return diff_hash(key, text, strlen(text) + 1);
}

static uint64_t with_number(uint64_t key, uint64_t number) {
    return diff_hash(key, &number, sizeof number);
}

/* Its name and its file, but not its line, which an edit moves. */
static uint64_t part_identity(const OutlineRow *row) {
    return diff_hash(with_text(row->kind, row->name), row->place, strcspn(row->place, ":"));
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
    return (DiffSide){
        .timeline = family_open(outline_family(roll->outline), entry->row->scope.member),
        .title = title,
        .part = entry->row->scope.part,
        .runs_tests = member->has_tests,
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
    DiffStep step = diff_step_first(side, DIFF_EVERY_CALLBACK);
    do {
        entry->digest = with_number(entry->digest, step.key);
        TracePart part = step.kind < DIFF_STEP_END ? why_subject_part(timeline, step.at) : 0;
        for (; part; part = timeline_part(timeline, part)->outer)
            entry[part].digest = with_number(entry[part].digest, step.key);
    } while (diff_step_next(&step));
    family_close(outline_family(roll->outline), entry->row->scope.member);
}

static void describe_member(DiffRoll *roll, DiffEntry *entry, uint64_t *lineages) {
    MemberId id = entry->row->scope.member;
    const Member *member = family_member(outline_family(roll->outline), id);
    lineages[id] = with_text(lineages[member->parent], buf_text(&member->name));
    if (!entry->row->traced)
        return;
    uint64_t tests = 0;
    for (DiffEntry *part = entry + 1; part < roll->entries + roll->count && part->member == entry;
         part++)
        if (part->row->kind == PART_TEST)
            tests = with_number(tests, part_identity(part->row));
    entry->has_tests = tests != 0;
    entry->spawn = member->spawn;
    roll->has_tests |= entry->has_tests;
    take_digests(roll, entry, member);

    uint64_t file = with_text(0, buf_text(&member->file));
    uint64_t work = with_number(with_number(lineages[id], file), tests);
    uint64_t *likenesses = entry->likenesses;
    likenesses[1] = with_text(work, entry->row->place);
    likenesses[0] = with_number(likenesses[1], entry->digest);
    likenesses[2] = work;
    /* Where a runner shared the tests out differently, it is they that are paired. */
    if (!entry->has_tests) {
        likenesses[3] = file;
        likenesses[4] = lineages[id];
        likenesses[5] = id == MEMBER_ROOT;
    }
}

static DiffRoll make_roll(const Outline *outline) {
    size_t count = outline_count(outline);
    DiffRoll roll = {outline, mem_alloc(count, sizeof(DiffEntry)), count, false};
    for (size_t i = 0; i < count; i++) {
        const OutlineRow *row = outline_row(outline, i);
        roll.entries[i] = (DiffEntry){.row = row, .member = &roll.entries[i - row->scope.part]};
    }
    uint64_t *lineages = mem_alloc(family_count(outline_family(outline)), sizeof *lineages);
    for (size_t i = 0; i < count; i++)
        if (!roll.entries[i].row->kind)
            describe_member(&roll, &roll.entries[i], lineages);
    free(lineages);
    return roll;
}

typedef struct {
    uint64_t likeness;
    DiffEntry *entry;
} Candidate;

/* Those that are alike go in the order that they were asked for, which timing does not change. */
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->likeness != b->likeness)
        return a->likeness < b->likeness ? -1 : 1;
    if (a->entry->spawn != b->entry->spawn)
        return a->entry->spawn < b->entry->spawn ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static void pair_by(DiffRoll rolls[2], int nth) {
    Candidate *lists[2];
    size_t counts[2] = {0};
    for (int side = 0; side < 2; side++) {
        lists[side] = mem_alloc(rolls[side].count, sizeof(Candidate));
        for (size_t i = 0; i < rolls[side].count; i++) {
            DiffEntry *entry = &rolls[side].entries[i];
            if (!entry->partner && entry->likenesses[nth])
                lists[side][counts[side]++] = (Candidate){entry->likenesses[nth], entry};
        }
        qsort(lists[side], counts[side], sizeof(Candidate), compare_candidates);
    }
    for (size_t i = 0, j = 0; i < counts[0] && j < counts[1];) {
        Candidate a = lists[0][i];
        Candidate b = lists[1][j];
        if (a.likeness == b.likeness) {
            a.entry->partner = b.entry;
            b.entry->partner = a.entry;
        }
        i += a.likeness <= b.likeness;
        j += b.likeness <= a.likeness;
    }
    free(lists[0]);
    free(lists[1]);
}

/* Of parts with one name, those of partners go together. */
static void describe_parts(DiffRoll *roll, int side) {
    for (DiffEntry *entry = roll->entries; entry < roll->entries + roll->count; entry++) {
        if (!entry->row->kind)
            continue;
        const DiffEntry *left = side ? entry->member->partner : entry->member;
        entry->likenesses[1] = part_identity(entry->row);
        entry->likenesses[0] = left ? with_text(entry->likenesses[1], left->row->id) : 0;
    }
}

void diff_pairs_init(DiffRoll rolls[2], const Outline *left, const Outline *right) {
    rolls[0] = make_roll(left);
    rolls[1] = make_roll(right);
    for (int nth = 0; nth < DIFF_LIKENESSES; nth++)
        pair_by(rolls, nth);
    describe_parts(&rolls[0], 0);
    describe_parts(&rolls[1], 1);
    pair_by(rolls, 0);
    pair_by(rolls, 1);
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
