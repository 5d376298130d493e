#include "report/diff_swap.h"

#include "match/swap.h"
#include "report/answer_json.h"
#include "report/async_stack.h"
#include "words/label.h"
#include "words/phrase.h"

#include <string.h>

enum {
    MAX_FRAMES = 4,
    MAX_LATER_SWAPS = 3,
};

/* One of the two, as seen on a side where it ran. */
typedef struct {
    const uint32_t *runs;
    int side;
    TraceTask task;
    const char *name;
} Party;

typedef struct {
    Diff *diff;
    const Match *match;
    int passing;
    Phrases words[2];
} Teller;

static const char *const side_keys[] = {"left", "right"};

static Party party_of(Teller *teller, const uint32_t runs[2], int side) {
    const TimelineRun *run = timeline_run(match_timeline(teller->match, side), runs[side]);
    return (Party){runs, side, run->task, phrase_run(&teller->words[side], run->task, run->run)};
}

/* The late one, then the early one. */
static void find_parties(Teller *teller, const Swap *swap, Party parties[2]) {
    parties[0] = party_of(teller, swap->late, teller->passing);
    parties[1] = party_of(teller, swap->early, !teller->passing);
    /* A label may count by the order of its own run, so that both are "work (1st)". */
    if (strcmp(parties[0].name, parties[1].name) == 0 &&
        swap->early[teller->passing] != TIMELINE_NEVER)
        parties[1] = party_of(teller, swap->early, teller->passing);
}

static TraceEvent start_of(const Teller *teller, const Party *party, int side) {
    const Timeline *timeline = match_timeline(teller->match, side);
    return timeline_event(timeline, timeline_run(timeline, party->runs[side])->started_at);
}

/* When it ran on each side, the passing one first; or what became of it instead. */
static void add_history(Buf *out, const Teller *teller, const Party *party) {
    bool ran_in_both = party->runs[!party->side] != TIMELINE_NEVER;
    int side = ran_in_both ? teller->passing : party->side;
    uint32_t cleared_at;
    const char *text = NULL;
    if (ran_in_both)
        text = _("It ran at {time} in {run}, and at {then} in {other}.");
    else if (match_fate(teller->match, side, party->task, &cleared_at) == MATCH_CLEARED)
        text = side == teller->passing
                   ? _("It ran at {time} in {run}, and was cleared in {other}.")
                   : _("It was cleared in {other}, and ran at {time} in {run}.");
    else
        text = side == teller->passing
                   ? _("It ran at {time} in {run}, and was still waiting at the end of {other}.")
                   : _("It was still waiting at the end of {other}, and ran at {time} in {run}.");
    prose_add(out, text, {"run", teller->diff->sides[side].title},
              {"other", teller->diff->sides[!side].title},
              {"time", DURATION(start_of(teller, party, side).time_us)},
              {"then", ran_in_both ? DURATION(start_of(teller, party, !side).time_us) : ""});
}

/* Where the user wrote it: its function if a task of Node's called that, or else the call. */
static TraceSite site_of(const Timeline *timeline, TraceTask id) {
    const TimelineTask *task = timeline_task(timeline, id);
    return task->function_site.line && (task->born_internal || !task->site.line)
               ? task->function_site
               : task->site;
}

static json_t *describe(Teller *teller, const Party *party) {
    Answer *lead = &teller->diff->lead;
    Phrases *words = &teller->words[party->side];
    const Timeline *timeline = words->timeline;
    TraceSite site = site_of(timeline, party->task);
    uint32_t start = timeline_run(timeline, party->runs[party->side])->started_at;
    AsyncStack stack = async_stack_at(timeline, start, ASYNC_STACK_FAR);
    Buf text = {0};
    prose_add(&text, _("{name} is {origin}."), {"name", party->name},
              {"origin", phrase_kind_beside(words, party->task, site, party->name)});
    add_history(&text, teller, party);
    answer_add_blank(lead);
    answer_add(lead, ANSWER_TEXT, TIMELINE_NEVER, &text);
    answer_add_source(lead, timeline, site, TIMELINE_NEVER);
    if (stack.count > 1)
        async_stack_add_answer(lead, timeline, &stack, MAX_FRAMES);

    Buf handle = {0};
    label_add_task_handle(&handle, timeline, party->task);
    json_t *object = json_pack("{ss ss}", "name", phrase_keep(words, &handle), "kind",
                               trace_kind_word(timeline_task(timeline, party->task)->kind));
    answer_json_set_site(object, timeline, site);
    async_stack_set_json(object, timeline, &stack);
    for (int side = 0; side < 2; side++) {
        if (party->runs[side] == TIMELINE_NEVER)
            continue;
        TraceEvent event = start_of(teller, party, side);
        json_object_set_new(object, side_keys[side],
                            json_pack("{sI sI sf}", "task", (json_int_t)event.task, "run",
                                      (json_int_t)event.run, "time",
                                      answer_json_ms(event.time_us)));
    }
    return object;
}

static const char *in_words(Teller *teller, const Party parties[2]) {
    bool ran = parties[0].runs[!teller->passing] != TIMELINE_NEVER;
    return phrase_say(teller->words,
                      ran ? _("{first} ran before {second}")
                          : _("{first} ran before {second}, which never ran"),
                      {"first", parties[1].name}, {"second", parties[0].name});
}

/* The first swap may be a harmless one. Each search goes on from where the last late callback ran,
 * so that one slow result is not listed again for everything that overtook it. */
static void list_later(Teller *teller, SwapFocus focus, Swap swap) {
    Answer *lead = &teller->diff->lead;
    for (int count = 0; count <= MAX_LATER_SWAPS; count++) {
        focus.from = swap.late[!teller->passing];
        if (!swap_find(teller->match, focus, &swap))
            return;
        if (count == 0) {
            answer_add_blank(lead);
            answer_say(lead, ANSWER_HEADING, TIMELINE_NEVER, _("Later swaps in {run}:"),
                       {"run", teller->diff->sides[!teller->passing].title});
        }
        Party parties[2];
        find_parties(teller, &swap, parties);
        answer_printf(lead, ANSWER_ITEM, TIMELINE_NEVER, "%s",
                      count < MAX_LATER_SWAPS ? in_words(teller, parties) : _("and more"));
    }
}

/* The first test to end that failed in only the failing run, or 0. */
static TracePart find_failed_test(const Match *match, int passing) {
    const Timeline *timeline = match_timeline(match, !passing);
    TracePart found = 0;
    for (TracePart id = 1; id <= timeline_part_count(timeline); id++) {
        const TimelinePart *part = timeline_part(timeline, id);
        TracePart partner = match_part(match, !passing, id);
        if (part->verdict == VERDICT_FAILED && partner &&
            timeline_part(match_timeline(match, passing), partner)->verdict != VERDICT_FAILED &&
            (!found || part->ended_at < timeline_part(timeline, found)->ended_at))
            found = id;
    }
    return found;
}

void diff_swap_explain(Diff *diff, const Match *match, int passing) {
    const DiffSide *sides = diff->sides;
    SwapFocus focus = {TIMELINE_NEVER, {sides[0].part, sides[1].part}, .passing = passing};
    TracePart test = focus.parts[!passing] ? 0 : find_failed_test(match, passing);
    if (test) {
        focus.parts[!passing] = test;
        focus.parts[passing] = match_part(match, !passing, test);
    }
    Swap swap;
    diff->swapped = swap_find(match, focus, &swap);
    if (!diff->swapped)
        return;
    Teller teller = {
        diff, match, passing, {{.timeline = sides[0].timeline}, {.timeline = sides[1].timeline}}};
    Party parties[2];
    find_parties(&teller, &swap, parties);
    answer_say(&diff->lead, ANSWER_HEADLINE, TIMELINE_NEVER,
               _("Two callbacks swapped: in {run}, which failed, {clause}."),
               {"run", sides[!passing].title}, {"clause", in_words(&teller, parties)});
    json_t *late = describe(&teller, &parties[0]);
    json_t *early = describe(&teller, &parties[1]);
    list_later(&teller, focus, swap);
    answer_add_blank(&diff->lead);
    json_object_set_new(
        diff->details, "swap",
        json_pack("{ss so so}", "failed", side_keys[!passing], "late", late, "early", early));
    phrase_done(&teller.words[0]);
    phrase_done(&teller.words[1]);
}
