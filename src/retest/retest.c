#include "retest/retest.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/stored.h"
#include "order/rule.h"
#include "report/why_subject.h"
#include "retest/witness.h"
#include "trace/holds.h"
#include "trace/schedule.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    US_PER_MS = 1000,
    /* How much more than its margin the winner of a race is held back… */
    SPARE_MS = 50,
    /* …up to this, where every run would take that long. */
    MAX_REAL_SLACK_MS = 2000,
    /* What is added to all the timers of a run together. */
    MAX_TARDINESS_MS = 10000,
};

typedef struct {
    Retest retest;
    Witness witness;
    RunOptions options;
    ExploreOptions search;
    Buf because; /* a line for each departure of the swap */
    Buf trouble; /* why it did not finish */
} Tester;

static bool has_condition(const OrderUnless *unless, OrderConditionKind kind) {
    for (uint32_t i = 0; i < unless->count; i++)
        if (unless->conditions[i].kind == kind)
            return true;
    return false;
}

/* A test runner's timeout is no race of the user's, and must not be outlasted. */
static bool is_users_race(const OrderGraph *graph, const OrderCondition *race) {
    const TimelineTask *rival = timeline_task(graph->timeline, graph->nodes[race->second].task);
    return race->kind == UNLESS_RACE &&
           (!rival->internal || rival->own || !timeline_task(graph->timeline, 0)->internal);
}

static uint64_t margin_ms(const OrderGraph *graph, const OrderCondition *race) {
    TraceEvent first = timeline_event(graph->timeline, order_graph_event_of(graph, race->first));
    TraceEvent second = timeline_event(graph->timeline, order_graph_event_of(graph, race->second));
    return (uint64_t)MAX(0, MAX(second.time_us, second.due_us) - first.time_us) / US_PER_MS;
}

/* A delay that is what remains until a deadline is used up by as much lateness. */
static uint64_t longest_computed_delay_ms(const Witness *witness) {
    const OrderGraph *graph = order_graph(witness->order);
    uint64_t longest_ms = 0;
    for (const OrderNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (order_is_timer(node) && node->made_at >= graph->clock.event &&
            node->made_at < witness->question->found[0].subject.event &&
            !timeline_task(graph->timeline, node->task)->internal)
            longest_ms = MAX(longest_ms, node->delay_ms);
    return longest_ms;
}

/* Enough for every condition that is named to go the other way. */
static uint64_t slack_needed_ms(const Witness *witness) {
    const OrderGraph *graph = order_graph(witness->order);
    uint64_t widest_ms = 0;
    for (uint32_t i = 0; i < witness->unless.count; i++) {
        const OrderCondition *condition = &witness->unless.conditions[i];
        if (is_users_race(graph, condition))
            widest_ms = MAX(widest_ms, margin_ms(graph, condition));
        else if (condition->kind == UNLESS_CLOCK)
            widest_ms = MAX(widest_ms, longest_computed_delay_ms(witness));
    }
    return widest_ms + SPARE_MS;
}

static uint64_t slack_for(const Tester *tester) {
    uint64_t most_ms = tester->options.host == HOST_NODE ? MAX_REAL_SLACK_MS : HOLDS_MAX_MS;
    return MAX(MIN(slack_needed_ms(&tester->witness), most_ms), EXPLORE_DEFAULT_SLACK_MS);
}

static bool is_over(const Tester *tester) {
    return tester->retest.status != RETEST_HELD;
}

static void try_departure(Tester *tester, Choice choice, uint32_t nth, uint32_t option) {
    if (is_over(tester))
        return;
    Buf schedule = {0};
    buf_printf(&schedule, "%s%u:%u", schedule_choice_word(choice), nth, option);
    RunOptions options = tester->options;
    options.schedule = buf_text(&schedule);
    Family *family = family_new();
    if (run_to_end(&options, family, NULL, NULL, &tester->trouble) < 0) {
        tester->retest.status = RETEST_UNFINISHED;
    } else if (witness_sees_swap(&tester->witness, family)) {
        tester->retest.status = RETEST_SWAPPED;
        buf_puts(&tester->retest.schedule, options.schedule);
        Buf reason = {0};
        schedule_describe(&reason, choice, option);
        stored_add(&tester->because, reason.data);
        buf_done(&reason);
    } else if (family_finish(family)->reason == REASON_STOPPED) {
        tester->retest.status = RETEST_UNFINISHED;
        buf_puts(&tester->trouble, C_("search", "stopped"));
    }
    family_free(family);
    buf_done(&schedule);
}

static void turn_chance(Tester *tester) {
    const OrderGraph *graph = order_graph(tester->witness.order);
    for (uint32_t option = 1; option < SCHEDULE_RANDOM_OPTIONS; option++)
        if (graph->random.run != TIMELINE_NEVER)
            try_departure(tester, CHOICE_RANDOM, 1, option);
    /* Pauses that no common modulus maps alike. */
    const uint64_t pauses_ms[] = {3, 11, 37, MIN(tester->search.slack_ms, MAX_REAL_SLACK_MS)};
    for (size_t i = 0; i < sizeof pauses_ms / sizeof *pauses_ms; i++)
        if (graph->clock.run != TIMELINE_NEVER)
            try_departure(tester, CHOICE_CLOCK, 1, (uint32_t)pauses_ms[i]);
}

/* Exploring only holds a request back, and only where a callback could overtake it. This has its
 * work done at once, and its callback late. */
static void turn_requests(Tester *tester) {
    const OrderGraph *graph = order_graph(tester->witness.order);
    bool has_any = false;
    for (uint32_t i = 0; i < graph->count; i++)
        has_any |= graph->nodes[i].kind == KIND_FS;
    if (has_any)
        try_departure(tester, CHOICE_LINGER, 1, (uint32_t)tester->search.slack_ms);
}

static uint32_t count_timers_to(const Timeline *timeline, TraceTask last) {
    uint32_t count = 0;
    for (TraceTask id = 0; id <= last; id++) {
        TraceKind kind = timeline_task(timeline, id)->kind;
        count += kind == KIND_TIMEOUT || kind == KIND_INTERVAL;
    }
    return count;
}

/* Exploring never makes the machine quicker on Node, and on the built-in loop it moves a timer by a
 * millisecond or so. A timer's wider races are turned here. */
static void turn_timers(Tester *tester) {
    const OrderGraph *graph = order_graph(tester->witness.order);
    const OrderUnless *unless = &tester->witness.unless;
    uint32_t slack_ms = (uint32_t)tester->search.slack_ms;
    uint32_t timers = count_timers_to(graph->timeline, timeline_task_count(graph->timeline) - 1);
    if (timers > 0)
        try_departure(tester, CHOICE_TARDY, 1, MAX(1, MIN(slack_ms, MAX_TARDINESS_MS / timers)));
    for (uint32_t i = 0; i < unless->count && graph->host != HOST_NODE; i++) {
        const OrderNode *first = &graph->nodes[unless->conditions[i].first];
        const OrderNode *second = &graph->nodes[unless->conditions[i].second];
        if (first != second && order_is_timer(first))
            try_departure(tester, CHOICE_PAUSE, count_timers_to(graph->timeline, first->task),
                          slack_ms);
        if (first != second && order_is_timer(second))
            try_departure(tester, CHOICE_DWELL, count_timers_to(graph->timeline, second->task),
                          slack_ms);
    }
}

static void on_progress(void *context) {
    uv_stop(context);
}

static void on_interrupt(uv_signal_t *interrupt, int signal) {
    (void)signal;
    explore_stop(interrupt->data);
    uv_stop(interrupt->loop);
}

static bool has_turned_all(const Witness *witness) {
    for (uint32_t i = 0; i < witness->unless.count; i++)
        if (witness->unless.conditions[i].kind == UNLESS_RACE && !witness->turned[i])
            return false;
    return !witness->unless.has_more;
}

static void conclude(Tester *tester, const Explore *explore) {
    const ExploreReport *report = explore_report(explore);
    if (report->status == EXPLORE_FOUND) {
        tester->retest.status = RETEST_SWAPPED;
        buf_puts(&tester->retest.schedule, buf_text(&report->outcomes[0].schedule));
        buf_puts(&tester->because, buf_text(&report->outcomes[0].because));
    } else if (report->status == EXPLORE_PARTIAL) {
        if (!has_turned_all(&tester->witness))
            explore_add_status(&tester->trouble, explore);
    } else if (report->status != EXPLORE_FINISHED &&
               (report->status != EXPLORE_OUT_OF_RUNS || !has_turned_all(&tester->witness))) {
        tester->retest.status = RETEST_UNFINISHED;
        explore_add_status(&tester->trouble, explore);
    }
}

static void turn_races(Tester *tester) {
    uv_loop_t loop;
    if (uv_loop_init(&loop) < 0) {
        tester->retest.status = RETEST_UNFINISHED;
        buf_puts(&tester->trouble, _("cannot start an event loop"));
        return;
    }
    Explore *explore = explore_start(&loop, &tester->options, tester->search, on_progress, &loop,
                                     &tester->trouble);
    if (explore) {
        uv_signal_t interrupt;
        uv_signal_init(&loop, &interrupt);
        interrupt.data = explore;
        uv_signal_start(&interrupt, on_interrupt, SIGINT);
        while (explore_report(explore)->status == EXPLORE_RUNNING)
            uv_run(&loop, UV_RUN_DEFAULT);
        conclude(tester, explore);
        explore_free(explore);
        uv_close((uv_handle_t *)&interrupt, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
    } else {
        tester->retest.status = RETEST_UNFINISHED;
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

static void tell_swap(Buf *out, const Tester *tester) {
    const char *const *names = tester->witness.question->names;
    Buf first = {0};
    Buf second = {0};
    text_add_safe(&first, names[1], strlen(names[1]));
    text_add_safe(&second, names[0], strlen(names[0]));
    prose_add(
        out,
        tester->witness.lost_a
            ? _("With --schedule {schedule}, {first} came, and the program ended without {second}.")
            : _("With --schedule {schedule}, {first} came before {second}."),
        {"schedule", buf_text(&tester->retest.schedule)}, {"first", buf_text(&first)},
        {"second", buf_text(&second)});
    Buf departures = {0};
    char *lines = mem_strdup(buf_text(&tester->because));
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) && *line;)
        prose_join_clause(&departures, line);
    if (departures.len)
        prose_add(out, _("In that run, {clause}."), {"clause", departures.data});
    free(lines);
    buf_done(&departures);
    buf_done(&first);
    buf_done(&second);
}

static void tell_held(Buf *out, const Tester *tester) {
    const Witness *witness = &tester->witness;
    prose_add(out,
              P_("It held in {count} more run, with up to {slack} ms of slack.",
                 "It held in {count} more runs, with up to {slack} ms of slack.",
                 witness->runs_with_both),
              {"count", NUMBER(witness->runs_with_both)},
              {"slack", NUMBER(tester->search.slack_ms)});
    Buf unturned = {0};
    for (uint32_t i = 0; i < witness->unless.count; i++) {
        if (witness->unless.conditions[i].kind != UNLESS_RACE || witness->turned[i])
            continue;
        Buf race = {0};
        order_add_condition(&race, order_graph(witness->order), &witness->unless.conditions[i]);
        prose_join(&unturned, _("{list}; or {item}"), race.data);
        buf_done(&race);
    }
    if (unturned.len)
        prose_add(out, _("None of them turned {conditions}."), {"conditions", unturned.data});
    if (tester->trouble.len)
        prose_add(out, _("The search: {state}."), {"state", tester->trouble.data});
    buf_done(&unturned);
}

/* What one socket or pipe receives may answer what another sent, which a trace does not show. Such
 * a pair is named as a race though nothing can turn it. */
static bool may_be_dialogue(const OrderGraph *graph, const OrderCondition *race) {
    const OrderNode *first = &graph->nodes[race->first];
    const OrderNode *second = &graph->nodes[race->second];
    return order_is_io(first) && !order_is_request(first) && order_is_io(second) &&
           !order_is_request(second);
}

/* What the slack could not reach has not been tested, which is no pass. */
static void check_reach(Tester *tester) {
    const Witness *witness = &tester->witness;
    const OrderGraph *graph = order_graph(witness->order);
    uint64_t slack_ms = tester->search.slack_ms;
    for (uint32_t i = 0; i < witness->unless.count && !is_over(tester); i++) {
        const OrderCondition *condition = &witness->unless.conditions[i];
        bool is_untested = condition->kind == UNLESS_CLOCK
                               ? longest_computed_delay_ms(witness) > slack_ms
                               : is_users_race(graph, condition) && !witness->turned[i] &&
                                     !may_be_dialogue(graph, condition);
        if (!is_untested)
            continue;
        tester->retest.status = RETEST_UNFINISHED;
        buf_truncate(&tester->trouble, 0);
        uint64_t needed_ms = slack_needed_ms(witness);
        const char *text = _("with {slack} ms of slack, no run turned {condition}");
        if (needed_ms > slack_ms)
            text =
                needed_ms <= HOLDS_MAX_MS
                    ? _("with {slack} ms of slack, no run turned {condition}. Try --slack {needed}")
                    : _("with {slack} ms of slack, no run turned {condition}. That is beyond the "
                        "most that --slack allows");
        Buf untested = {0};
        order_add_condition(&untested, graph, condition);
        lang_add(&tester->trouble, text, {"slack", NUMBER(slack_ms)}, {"condition", untested.data},
                 {"needed", NUMBER(needed_ms)});
        buf_done(&untested);
    }
}

static void summarise(Tester *tester) {
    check_reach(tester);
    Retest *retest = &tester->retest;
    if (retest->status == RETEST_HELD && tester->witness.runs_with_both == 0) {
        retest->status = RETEST_UNFINISHED;
        buf_puts(&tester->trouble, _("no other run had both of the two"));
    }
    if (retest->status == RETEST_SWAPPED)
        tell_swap(&retest->summary, tester);
    else if (retest->status == RETEST_HELD)
        tell_held(&retest->summary, tester);
    else
        lang_add(&retest->summary, _("The test proves nothing: {reason}."),
                 {"reason", buf_text(&tester->trouble)});
    retest->runs = tester->witness.runs;
}

static bool asks_about_calls(const RetestQuestion *question) {
    Family *family = outline_family(question->outline);
    bool found = false;
    for (const WhyFound *party = question->found; party < question->found + 2; party++) {
        found |= why_subject_kind(family_open(family, party->scope.member), party->subject) ==
                 SUBJECT_CALL;
        family_close(family, party->scope.member);
    }
    return found;
}

Retest retest_run(const RetestQuestion *question, const RunOptions *options,
                  ExploreOptions search) {
    Tester tester = {.options = *options, .search = search};
    witness_init(&tester.witness, question);
    tester.search.judge = witness_sees_swap;
    tester.search.judge_context = &tester.witness;
    tester.search.slack_ms = search.slack_ms ? search.slack_ms : slack_for(&tester);
    tester.search.with_calls = asks_about_calls(question);
    tester.options.detail = tester.search.with_calls ? DETAIL_FULL : DETAIL_TASKS;
    tester.options.moves_to = 0;
    tester.options.pass_input = tester.options.pass_output = false;
    if (options->host != HOST_NODE)
        tester.options.clock = TRACE_CLOCK_VIRTUAL;

    turn_chance(&tester);
    const OrderUnless *unless = &tester.witness.unless;
    /* B, in another process, has conditions of its own. */
    bool has_races = has_condition(unless, UNLESS_RACE) || has_condition(unless, UNLESS_INPUT) ||
                     question->found[0].scope.member != question->found[1].scope.member;
    bool has_timing = has_condition(unless, UNLESS_EFFECT) || has_condition(unless, UNLESS_CLOCK) ||
                      unless->has_more;
    if (has_timing)
        turn_requests(&tester);
    if (has_races || has_timing)
        turn_timers(&tester);
    if ((has_races || has_timing) && !is_over(&tester))
        turn_races(&tester);
    summarise(&tester);
    witness_done(&tester.witness);
    buf_done(&tester.because);
    buf_done(&tester.trouble);
    return tester.retest;
}

void retest_done(Retest *retest) {
    buf_done(&retest->schedule);
    buf_done(&retest->summary);
}
