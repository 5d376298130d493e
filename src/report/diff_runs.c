#include "report/diff_runs.h"

#include "outline/coverage.h"
#include "report/diff_terminal.h"
#include "words/label.h"
#include "words/phrase.h"

#include <string.h>

enum {
    MAX_LISTED = 10
};

/* The items under one heading. */
typedef struct {
    Answer *answer;
    const char *heading;
    size_t count;
} List;

typedef struct {
    const DiffRoll *rolls;
    const char *const *titles;
    Phrases words; /* of no timeline */
    Diff shown;
    const DiffEntry *shown_entry;
    Answer lead, rest;
    json_t *details;
    bool differs;
} Comparer;

static void list_add(List *list, const char *text) {
    if (list->count++ == 0) {
        if (list->answer->count)
            answer_add_blank(list->answer);
        answer_printf(list->answer, ANSWER_HEADING, TIMELINE_NEVER, "%s", list->heading);
    }
    if (list->count <= MAX_LISTED)
        answer_printf(list->answer, ANSWER_ITEM, TIMELINE_NEVER, "%s", text);
}

static void list_end(const List *list) {
    if (list->count > MAX_LISTED)
        answer_say(list->answer, ANSWER_ITEM, TIMELINE_NEVER,
                   P_("and {count} more, which --json lists",
                      "and {count} more, which --json lists", list->count - MAX_LISTED),
                   {"count", NUMBER(list->count - MAX_LISTED)});
}

static void append_answer(Answer *to, Answer *from) {
    for (size_t i = 0; i < from->count; i++)
        answer_printf(to, from->lines[i].role, TIMELINE_NEVER, "%s", from->lines[i].text);
    answer_done(from);
}

static void add_detail(Comparer *comparer, const char *key, json_t *value) {
    json_array_append_new(json_object_get(comparer->details, key), value);
}

static const char *title_of(Phrases *words, const DiffEntry *entry) {
    Buf title = {0};
    outline_add_title(&title, entry->row);
    return phrase_keep(words, &title);
}

static Diff compare(const DiffRoll rolls[2], const DiffEntry *left, const DiffEntry *right,
                    const char *const titles[2]) {
    Diff diff = diff_compare(diff_pairs_open(&rolls[0], left, titles[0]),
                             diff_pairs_open(&rolls[1], right, titles[1]));
    family_close(outline_family(rolls[0].outline), left->row->scope.member);
    family_close(outline_family(rolls[1].outline), right->row->scope.member);
    return diff;
}

static void name_pair(Answer *lead, json_t *details, const DiffEntry *left, const DiffEntry *right,
                      const char *const titles[2]) {
    Phrases words = {0};
    answer_say(lead, ANSWER_HEADING, TIMELINE_NEVER,
               _("{part} in {left}, against {partner} in {right}:"),
               {"part", title_of(&words, left)}, {"left", titles[0]},
               {"partner", title_of(&words, right)}, {"right", titles[1]});
    json_object_set_new(details, "shown",
                        json_pack("{ss ss}", "left", left->row->id, "right", right->row->id));
    phrase_done(&words);
}

Diff diff_entries(const DiffRoll rolls[2], const DiffEntry *left, const DiffEntry *right,
                  const char *const titles[2]) {
    Diff diff = compare(rolls, left, right, titles);
    Answer lead = {0};
    name_pair(&lead, diff.details, left, right, titles);
    append_answer(&lead, &diff.lead);
    diff.lead = lead;
    return diff;
}

static bool has_other_result(const DiffEntry *entry) {
    return entry->row->kind == PART_TEST && entry->partner &&
           entry->row->status != entry->partner->row->status;
}

static void compare_results(Comparer *comparer) {
    const DiffRoll *roll = &comparer->rolls[0];
    List list = {&comparer->lead, _("Tests whose result differs:"), 0};
    for (const DiffEntry *entry = roll->entries; entry < roll->entries + roll->count; entry++) {
        if (!has_other_result(entry))
            continue;
        const OutlineRow *left = entry->row;
        const OutlineRow *right = entry->partner->row;
        const char *why = *left->remark ? left->remark : right->remark;
        list_add(&list,
                 phrase_say(&comparer->words,
                            *why ? _("`{name}`: {result} in {left}, {other} in {right}: {message}")
                                 : _("`{name}`: {result} in {left}, {other} in {right}"),
                            {"name", left->name}, {"result", outline_status_label(left->status)},
                            {"left", comparer->titles[0]},
                            {"other", outline_status_label(right->status)},
                            {"right", comparer->titles[1]}, {"message", why}));
        add_detail(comparer, "tests",
                   json_pack("{ss ss ss}", "name", left->name, "left",
                             outline_status_word(left->status), "right",
                             outline_status_word(right->status)));
        if (!comparer->shown_entry) {
            comparer->shown = compare(comparer->rolls, entry, entry->partner, comparer->titles);
            comparer->shown_entry = entry;
        }
    }
    list_end(&list);
    comparer->differs |= list.count > 0;
}

/* A test is compared along with its process, if that has a partner. */
static bool is_compared(const DiffEntry *entry) {
    if (!entry->partner || !entry->row->kind)
        return entry->partner != NULL;
    return entry->row->kind == PART_TEST && entry->member->partner != entry->partner->member;
}

static void compare_pairs(Comparer *comparer) {
    const DiffRoll *roll = &comparer->rolls[0];
    List list = {&comparer->rest, _("These differ too; --only ID shows how:"), 0};
    for (const DiffEntry *entry = roll->entries; entry < roll->entries + roll->count; entry++) {
        if (!is_compared(entry) || entry->digest == entry->partner->digest)
            continue;
        Diff diff = compare(comparer->rolls, entry, entry->partner, comparer->titles);
        if (diff.differs) {
            comparer->differs = true;
            add_detail(comparer, "pairs",
                       json_pack("{ss ss ss}", "name", entry->row->name, "left", entry->row->id,
                                 "right", entry->partner->row->id));
        }
        /* The process that failed may not be the one with the race. */
        const DiffEntry *shown = comparer->shown_entry;
        if (shown && !shown->row->kind && diff.swapped && !comparer->shown.swapped) {
            list_add(&list, title_of(&comparer->words, shown));
            diff_done(&comparer->shown);
            comparer->shown_entry = NULL;
        }
        if (diff.differs && !comparer->shown_entry) {
            comparer->shown = diff;
            comparer->shown_entry = entry;
            continue;
        }
        if (diff.differs && entry != comparer->shown_entry)
            list_add(&list, title_of(&comparer->words, entry));
        diff_done(&diff);
    }
    list_end(&list);
}

static bool is_cut(const DiffRoll *roll) {
    const TraceEvent *finish = family_finish(outline_family(roll->outline));
    return finish->limit || finish->reason == REASON_STOPPED || trace_finish_is_cut(finish);
}

static void list_unpaired(Comparer *comparer) {
    List list = {&comparer->rest, _("With no partner in the other run:"), 0};
    for (int side = 0; side < 2; side++) {
        const DiffRoll *roll = &comparer->rolls[side];
        for (const DiffEntry *entry = roll->entries; entry < roll->entries + roll->count; entry++) {
            const OutlineRow *row = entry->row;
            if (entry->partner || !row->traced || entry->has_tests || row->kind == PART_REQUEST)
                continue;
            list_add(&list, phrase_say(&comparer->words, _("{part} in {run}"),
                                       {"part", title_of(&comparer->words, entry)},
                                       {"run", comparer->titles[side]}));
            add_detail(comparer, "unpaired",
                       json_pack("{ss ss}", "name", row->name, side ? "right" : "left", row->id));
            comparer->differs |= !is_cut(&comparer->rolls[!side]);
        }
    }
    list_end(&list);
}

static const char *ending_of(Comparer *comparer, int side) {
    Buf ending = {0};
    label_add_finish(&ending, family_finish(outline_family(comparer->rolls[side].outline)));
    return phrase_keep(&comparer->words, &ending);
}

/* The command's ending, and its output, take in the processes that were not traced. */
static void compare_commands(Comparer *comparer) {
    if (is_cut(&comparer->rolls[0]) || is_cut(&comparer->rolls[1]))
        return;
    Answer lines = {0};
    if (!comparer->differs && diff_terminal(&lines, comparer->rolls, comparer->titles)) {
        answer_say(&comparer->lead, ANSWER_HEADLINE, TIMELINE_NEVER,
                   _("The two commands printed different lines:"));
        append_answer(&comparer->lead, &lines);
        comparer->differs = true;
    }
    const char *endings[] = {ending_of(comparer, 0), ending_of(comparer, 1)};
    if (strcmp(endings[0], endings[1]) == 0)
        return;
    answer_say(&comparer->lead, ANSWER_TEXT, TIMELINE_NEVER,
               _("The command {ended} in {left}, and {other} in {right}."), {"ended", endings[0]},
               {"left", comparer->titles[0]}, {"other", endings[1]},
               {"right", comparer->titles[1]});
    comparer->differs = true;
}

static void add_gap(Comparer *comparer, List *list, const char *gap) {
    list_add(list, gap);
    add_detail(comparer, "not_compared", json_string(gap));
}

static void list_gaps(Comparer *comparer) {
    List list = {&comparer->rest, _("Not compared:"), 0};
    bool shared_out = false;
    for (int side = 0; side < 2; side++) {
        const DiffRoll *roll = &comparer->rolls[side];
        for (size_t i = 0; i < roll->count; i++)
            shared_out |= roll->entries[i].has_tests && !roll->entries[i].partner;
        Buf gaps = {0};
        coverage_add_gaps(&gaps, roll->outline, NULL);
        for (char *rest = gaps.data, *line; (line = strsep(&rest, "\n")) && *line;)
            add_gap(comparer, &list,
                    phrase_say(&comparer->words, _("in {part}, {clause}"),
                               {"part", comparer->titles[side]}, {"clause", line}));
        buf_done(&gaps);
    }
    if (shared_out)
        add_gap(comparer, &list,
                _("callbacks outside any test, in the processes whose tests were not the same, or "
                  "not in the same order"));
    list_end(&list);
}

static void tell_sameness(Comparer *comparer) {
    Buf counts = {0};
    coverage_add_counts(&counts, comparer->rolls[0].outline);
    bool cut = is_cut(&comparer->rolls[0]) || is_cut(&comparer->rolls[1]);
    answer_say(&comparer->lead, ANSWER_HEADLINE, TIMELINE_NEVER,
               cut ? _("No difference between {left} and {right}, as far as both traces go.")
                   : _("No difference between {left} and {right}."),
               {"left", comparer->titles[0]}, {"right", comparer->titles[1]});
    answer_say(&comparer->lead, ANSWER_TEXT, TIMELINE_NEVER,
               cut ? _("Compared: {parts}.")
                   : _("Compared: {parts}; the lines that the command printed, and its exit code."),
               {"parts", buf_text(&counts)});
    buf_done(&counts);
}

Diff diff_runs(const DiffRoll rolls[2], const char *const titles[2]) {
    Comparer comparer = {
        .rolls = rolls,
        .titles = titles,
        .shown = {.sides = {{.title = titles[0]}, {.title = titles[1]}}},
        .details = json_pack("{s[] s[] s[] s[]}", "tests", "pairs", "unpaired", "not_compared"),
    };
    compare_results(&comparer);
    compare_pairs(&comparer);
    list_unpaired(&comparer);
    compare_commands(&comparer);
    list_gaps(&comparer);
    if (!comparer.differs)
        tell_sameness(&comparer);

    Diff diff = comparer.shown;
    if (comparer.shown_entry) {
        if (comparer.lead.count)
            answer_add_blank(&comparer.lead);
        name_pair(&comparer.lead, comparer.details, comparer.shown_entry,
                  comparer.shown_entry->partner, titles);
        append_answer(&comparer.lead, &diff.lead);
        json_object_update_new(comparer.details, diff.details);
    }
    if (comparer.rest.count && (diff.reason.count || comparer.lead.count))
        answer_add_blank(&diff.reason);
    append_answer(&diff.reason, &comparer.rest);
    diff.lead = comparer.lead;
    diff.details = comparer.details;
    diff.differs = comparer.differs;
    phrase_done(&comparer.words);
    return diff;
}
