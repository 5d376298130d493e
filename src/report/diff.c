/* Finds where two runs part, and words the reason. */
#include "report/diff.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "match/paths.h"
#include "report/diff_steps.h"
#include "report/diff_swap.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_BEFORE = 3,
    ROWS_AFTER = 8,
    MAX_CELL_COLS = 200,
    HTTP_FIRST_ERROR = 400,
    /* A step counts as having moved if it turns up within this many on the other side. */
    MAX_LOOKAHEAD = 100000,
};

typedef struct {
    Diff *diff;
    DiffStep steps[2]; /* where they part */
    Phrases words[2];
} Parting;

static TraceTask task_of(const DiffStep *step) {
    return timeline_event(step->timeline, step->at.event).task;
}

/* A label may count by the order of its own run, as "work (1st)" does. Where that gives two
 * different callbacks one label, the right one goes by its partner's. */
static DiffStep right_for_label(const DiffStep steps[2]) {
    DiffStep right = steps[1];
    if (steps[0].kind != DIFF_STEP_CALLBACK || right.kind != DIFF_STEP_CALLBACK) {
        return right;
    }
    uint32_t partner =
        match_run(right.lens.match, 1, timeline_run_around(right.timeline, right.at.event));
    Buf labels[2] = {0};
    for (int side = 0; side < 2; side++) {
        label_add_task(&labels[side], steps[side].timeline, task_of(&steps[side]), TIMELINE_NEVER);
    }
    if (partner != TIMELINE_NEVER && strcmp(buf_text(&labels[0]), buf_text(&labels[1])) == 0) {
        right.timeline = steps[0].timeline;
        right.at.event = timeline_run(right.timeline, partner)->started_at;
    }
    buf_done(&labels[0]);
    buf_done(&labels[1]);
    return right;
}

/* Most kinds go by a name of Node's or of JavaScript's, which is not translated. */
static const char *kind_label(TraceKind kind) {
    static const char *const labels[KIND_COUNT] = {
        [KIND_TIMEOUT] = NC_("label", "timeout"),     [KIND_INTERVAL] = NC_("label", "interval"),
        [KIND_MICROTASK] = NC_("label", "microtask"), [KIND_PROMISE] = NC_("label", "promise"),
        [KIND_FRAME] = NC_("label", "frame"),         [KIND_MESSAGE] = NC_("label", "message"),
        [KIND_EVENT] = NC_("label", "event"),         [KIND_REPLY] = NC_("label", "reply"),
    };
    return labels[kind] != NULL ? _(labels[kind]) : trace_kind_word(kind);
}

static char *cell_text(const DiffStep *step, bool by_handle) {
    Buf text = {0};
    TraceEvent event = timeline_event(step->timeline, step->at.event);
    if (step->kind == DIFF_STEP_CALLBACK) {
        const TimelineTask *task = timeline_task(step->timeline, event.task);
        if (by_handle) {
            label_add_task_handle(&text, step->timeline, event.task);
        } else {
            label_add_task(&text, step->timeline, event.task, TIMELINE_NEVER);
        }
        if (task->name != 0 && task->site.line != 0) {
            char *name = buf_take(&text);
            lang_add(&text, _("{name} ({kind}, line {line})"), {"name", name},
                     {"kind", kind_label(task->kind)}, {"line", NUMBER(task->site.line)});
            free(name);
        }
    } else if (step->kind < DIFF_STEP_END) {
        Buf line = {0};
        diff_step_add_line(&line, step);
        buf_puts(&text, event.stream == STREAM_STDOUT ? "  | " : "  ! ");
        text_add_clipped(&text, buf_text(&line), line.len, MAX_CELL_COLS);
        buf_done(&line);
    } else {
        diff_step_add_ending(&text, step);
    }
    return buf_take(&text);
}

static DiffCell make_cell(const DiffStep *step, const DiffStep *for_label) {
    return (DiffCell){cell_text(for_label, false), step->at.event, cell_text(step, true)};
}

/* Adds the rows from `steps` on, as far as either side goes. */
static void add_rows(Diff *diff, const DiffStep from[2], size_t count) {
    DiffStep steps[2] = {from[0], from[1]};
    bool going[2] = {true, true};
    diff->rows = mem_alloc(count, sizeof *diff->rows);
    while (diff->row_count < count && (going[0] || going[1])) {
        DiffRow *row = &diff->rows[diff->row_count++];
        DiffStep for_labels[2] = {steps[0], right_for_label(steps)};
        row->same = going[0] && going[1] && steps[0].key == steps[1].key;
        for (int side = 0; side < 2; side++) {
            row->cells[side] = going[side] ? make_cell(&steps[side], &for_labels[side])
                                           : (DiffCell){.event = TIMELINE_NEVER};
            going[side] = going[side] && diff_step_next(&steps[side]);
        }
    }
}

/* Moves both on while they agree. Returns whether they then differ, rather than end. */
static bool advance(DiffStep steps[2], uint32_t *count, uint32_t limit) {
    for (*count = 0; *count < limit; ++*count) {
        if (steps[0].kind == DIFF_STEP_CUT || steps[1].kind == DIFF_STEP_CUT) {
            return false;
        }
        if (steps[0].key != steps[1].key) {
            return true;
        }
        if (!diff_step_next(&steps[0]) || !diff_step_next(&steps[1])) {
            return false;
        }
    }
    return false;
}

static bool find_later(DiffStep *step, uint64_t key) {
    for (int i = 0; i < MAX_LOOKAHEAD && diff_step_next(step); i++) {
        if (step->key == key) {
            return step->kind < DIFF_STEP_END;
        }
    }
    return false;
}

static const char *ending_of(Phrases *words, const DiffStep *step) {
    Buf text = {0};
    diff_step_add_ending(&text, step);
    return phrase_keep(words, &text);
}

/* What a step of the run with that title did, as a clause: "a.js ran foo". */
static const char *deed(Phrases *words, const char *title, const DiffStep *step) {
    if (step->kind == DIFF_STEP_CALLBACK) {
        return phrase_say(words, _("{run} ran {callback}"), {"run", title},
                          {"callback", phrase_task(words, task_of(step))});
    }
    if (step->kind >= DIFF_STEP_END) {
        return phrase_say(words, _("{run} {ended}"), {"run", title},
                          {"ended", ending_of(words, step)});
    }
    Buf line = {0};
    Buf clipped = {0};
    diff_step_add_line(&line, step);
    text_add_clipped(&clipped, buf_text(&line), line.len, MAX_CELL_COLS);
    buf_done(&line);
    bool to_stderr = timeline_event(step->timeline, step->at.event).stream == STREAM_STDERR;
    return phrase_say(words,
                      step->kind == DIFF_STEP_ERROR ? _("{run} failed with {text}")
                      : to_stderr                   ? _("{run} printed \"{text}\" to stderr")
                                                    : _("{run} printed \"{text}\""),
                      {"run", title}, {"text", phrase_keep(words, &clipped)});
}

static const char *doer(Phrases *words, const DiffStep *step) {
    uint32_t run = timeline_run_around(step->timeline, step->at.event);
    return run != TIMELINE_NEVER ? phrase_task(words, timeline_run(step->timeline, run)->task)
                                 : _("the host");
}

/* The title of a side, for a claim that something does not happen there. */
static const char *hedged_title(Parting *parting, int side) {
    const DiffSide *run = &parting->diff->sides[side];
    return timeline_is_complete(run->timeline)
               ? run->title
               : phrase_say(parting->words, _("{run}, as far as its trace goes"),
                            {"run", run->title});
}

static void explain_swap(Parting *parting, const DiffStep moved[2]) {
    Answer *reason = &parting->diff->reason;
    answer_say(reason, ANSWER_TEXT, TIMELINE_NEVER, _("Both runs do both, in opposite orders."));
    for (int side = 0; side < 2; side++) {
        const DiffStep *step = &parting->steps[side];
        Buf rule = {0};
        why_add_rule(&rule, step->timeline, step->at.event, moved[side].at.event);
        if (rule.len > 0) {
            answer_add_blank(reason);
            answer_say(reason, ANSWER_HEADING, TIMELINE_NEVER, _("In {part}:"),
                       {"part", parting->diff->sides[side].title});
            answer_add(reason, ANSWER_VERDICT, TIMELINE_NEVER, &rule);
        }
    }
}

static void explain_error(Parting *parting, int side, bool comes_later) {
    const DiffStep *step = &parting->steps[side];
    Answer *reason = &parting->diff->reason;
    TraceSite site = timeline_event(step->timeline, step->at.event).site;
    answer_say(
        reason, ANSWER_TEXT, TIMELINE_NEVER,
        comes_later ? _("The error{at} comes up only later in {run}.")
                    : _("The error{at} does not come up in {run}."),
        {"at", phrase_at(&parting->words[side], site)},
        {"run", comes_later ? parting->diff->sides[!side].title : hedged_title(parting, !side)});
    answer_add_source(reason, step->timeline, site, TIMELINE_NEVER);
}

static void explain_absence(Parting *parting, int side) {
    static const char *const fates[] = {
        [MATCH_RAN] = N_("In {run}, {callback} does not run from here on."),
        [MATCH_CLEARED] = N_("In {run}, {callback} was cleared before it could run."),
        [MATCH_WAITING] = N_("In {run}, {callback} was still waiting at the end."),
        [MATCH_NOT_ASKED] = N_("In {run}, {callback} is not scheduled from here on."),
    };
    const DiffStep *step = &parting->steps[side];
    if (step->kind != DIFF_STEP_LINE && step->kind != DIFF_STEP_CALLBACK) {
        return;
    }
    uint32_t cleared_at;
    answer_say(&parting->diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
               step->kind == DIFF_STEP_LINE
                   ? _("That line, from {callback}, does not follow in {run}.")
                   : _(fates[match_fate(step->lens.match, side, task_of(step), &cleared_at)]),
               {"callback", doer(&parting->words[side], step)},
               {"run", hedged_title(parting, !side)});
}

static void explain_parting(Parting *parting) {
    const DiffStep *steps = parting->steps;
    DiffStep moved[2] = {steps[0], steps[1]};
    bool found[2] = {find_later(&moved[0], steps[1].key), find_later(&moved[1], steps[0].key)};
    const char *who = doer(&parting->words[0], &steps[0]);
    if (found[0] && found[1]) {
        explain_swap(parting, moved);
    } else if (steps[0].kind == DIFF_STEP_ERROR || steps[1].kind == DIFF_STEP_ERROR) {
        int side = steps[0].kind != DIFF_STEP_ERROR;
        explain_error(parting, side, found[!side]);
    } else if (!found[0] && !found[1] && steps[0].kind == DIFF_STEP_LINE &&
               steps[1].kind == DIFF_STEP_LINE &&
               strcmp(who, doer(&parting->words[1], &steps[1])) == 0) {
        answer_say(
            &parting->diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
            _("The order is the same up to here: it is the output of {callback} that differs."),
            {"callback", who});
    } else {
        for (int side = 0; side < 2; side++) {
            if (!found[!side]) {
                explain_absence(parting, side);
            }
        }
    }
}

/* Callbacks may part long before anything shows, or without its ever showing. */
static void explain_effect(Parting *parting) {
    Diff *diff = parting->diff;
    DiffLens lens = {.grain = DIFF_OUTPUT_ONLY};
    DiffStep lines[2] = {diff_step_first(diff->sides[0], lens),
                         diff_step_first(diff->sides[1], lens)};
    uint32_t same;
    bool differs = advance(lines, &same, UINT32_MAX);
    const DiffRow *last = &diff->rows[diff->row_count - 1];
    if (differs &&
        (lines[0].at.event <= last->cells[0].event || lines[1].at.event <= last->cells[1].event)) {
        return;
    }
    answer_add_blank(&diff->reason);
    if (differs) {
        answer_say(&diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
                   P_("It shows only later: after {count} line in common, {left} where {right}.",
                      "It shows only later: after {count} lines in common, {left} where {right}.",
                      same),
                   {"count", NUMBER(same)},
                   {"left", deed(&parting->words[0], diff->sides[0].title, &lines[0])},
                   {"right", deed(&parting->words[1], diff->sides[1].title, &lines[1])});
    } else {
        answer_say(&diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
                   lines[0].kind == DIFF_STEP_CUT || lines[1].kind == DIFF_STEP_CUT
                       ? _("The output is the same in both as far as both traces go.")
                       : _("The output is the same in both."));
    }
}

static void explain_sameness(Parting *parting) {
    Diff *diff = parting->diff;
    int cut = parting->steps[1].kind == DIFF_STEP_CUT;
    const DiffStep *last = &parting->steps[cut];
    Phrases *words = &parting->words[cut];
    if (last->kind == DIFF_STEP_CUT) {
        answer_say(
            &diff->reason, ANSWER_HEADLINE, TIMELINE_NEVER,
            P_("No difference in the first {count} callbacks and lines, after which {clause}.",
               "No difference in the first {count} callbacks and lines, after which {clause}.",
               diff->common),
            {"count", NUMBER(diff->common)}, {"clause", deed(words, diff->sides[cut].title, last)});
        answer_say(&diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
                   _("What follows, and how the runs end, is not compared."));
        return;
    }
    answer_say(&diff->reason, ANSWER_HEADLINE, TIMELINE_NEVER,
               _("No difference between {left} and {right}."), {"left", diff->sides[0].title},
               {"right", diff->sides[1].title});
    answer_say(
        &diff->reason, ANSWER_TEXT, TIMELINE_NEVER,
        last->lens.grain == DIFF_PORTABLE
            ? _("Both printed the same lines, ran their timers, immediates, ticks and file "
                "callbacks in the same order, and {ended}.")
            : _("Both printed the same lines, ran their callbacks in the same order, and {ended}."),
        {"ended", ending_of(words, last)});
}

static bool has_failed(const DiffSide *side) {
    if (side->part != 0) {
        const TimelinePart *part = timeline_part(side->timeline, side->part);
        return part->verdict == VERDICT_FAILED || part->code >= HTTP_FIRST_ERROR;
    }
    const TraceEvent *finish = side->ending ? side->ending : timeline_finish(side->timeline);
    return side->command_failed || (finish != NULL && (finish->code != 0 || finish->signal != 0));
}

Diff diff_compare(DiffSide left, DiffSide right) {
    Diff diff = {.sides = {left, right}, .details = json_object()};
    /* Callbacks are paired by their causes, all the way back. */
    if (timeline_dropped(left.timeline) || timeline_dropped(right.timeline)) {
        Buf text = {0};
        lang_add(
            &text,
            _("Not compared: the start of {run} was dropped (--last), so there is no telling where "
              "the two part."),
            {"run", timeline_dropped(left.timeline) ? left.title : right.title});
        answer_add(&diff.reason, ANSWER_HEADLINE, TIMELINE_NEVER, &text);
        json_object_set_new(diff.details, "dropped", json_true());
        return diff;
    }
    Match *match = match_new(left.timeline, right.timeline);
    DiffGrain grain =
        paths_are_alike(left.timeline, right.timeline) ? DIFF_EVERY_CALLBACK : DIFF_PORTABLE;
    DiffStep shown[2] = {diff_step_first(left, (DiffLens){grain, match, .side = 0}),
                         diff_step_first(right, (DiffLens){grain, match, .side = 1})};
    Parting parting = {
        &diff, {shown[0], shown[1]}, {{.timeline = left.timeline}, {.timeline = right.timeline}}};
    diff.differs = advance(parting.steps, &diff.common, UINT32_MAX);
    if (diff.differs) {
        uint32_t skipped;
        advance(shown, &skipped, diff.common > ROWS_BEFORE ? diff.common - ROWS_BEFORE : 0);
        diff.parting_row = diff.common - skipped;
        add_rows(&diff, shown, diff.parting_row + ROWS_AFTER);
        if (grain == DIFF_EVERY_CALLBACK && has_failed(&left) != has_failed(&right)) {
            diff_swap_explain(&diff, match, has_failed(&left));
        }
        DiffStep named = right_for_label(parting.steps);
        answer_say(
            &diff.reason, ANSWER_HEADLINE, TIMELINE_NEVER,
            _("They part where {left}, and {right}."),
            {"left", deed(&parting.words[0], left.title, &parting.steps[0])},
            {"right", deed(&parting.words[named.timeline == right.timeline], right.title, &named)});
        explain_parting(&parting);
        explain_effect(&parting);
    } else {
        explain_sameness(&parting);
    }
    phrase_done(&parting.words[0]);
    phrase_done(&parting.words[1]);
    match_free(match);
    return diff;
}

void diff_done(Diff *diff) {
    for (size_t i = 0; i < diff->row_count; i++) {
        for (int side = 0; side < 2; side++) {
            free(diff->rows[i].cells[side].text);
            free(diff->rows[i].cells[side].for_scripts);
        }
    }
    free(diff->rows);
    answer_done(&diff->reason);
    answer_done(&diff->lead);
    json_decref(diff->details);
    *diff = (Diff){0};
}
