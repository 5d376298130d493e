/* The search on Node. The first run, with no hold, is the baseline and gives the candidates. Each
 * later one holds one or two of them back, and an outcome that is new leads to an inquest. */
#include "explore/search.h"

#include "base/mem.h"
#include "explore/account.h"
#include "explore/inquest.h"
#include "explore/plans.h"
#include "outline/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* A flaky test may well fail the first time, and a run that passes is the better baseline. */
    TRIES_TO_PASS = 3,
    TRIES_TO_MEET = 3,
    /* A run has hung once it takes this many times the baseline's time, and its holds, and a
     * little. An inquest's get twice as long, in case the machine was only busy. */
    HANG_FACTOR = 3,
    HANG_MARGIN_MS = 2000,
    LONGEST_HOLD_FACTOR = 10,
};

typedef struct {
    Search *search;
    Trial *first_runs[TRIES_TO_PASS]; /* until one of them is the baseline */
    uint64_t baseline_ms;
    Census census;
    Plans plans;
    Ledger ledger;
    Inquest inquest;

    Plan plan;
    Holds holds; /* of the run that is under way */
    Buf schedule;
    uint64_t tries; /* the runs that count towards the most there may be: not an inquest's */

    bool runs_whole; /* rather than one test file at a time */
    bool has_failure;
    uint64_t singles, pairs, unmet, overlong;
    Buf gaps; /* lines on the processes that are not traced */
} Holding;

static bool has_baseline(const Holding *holding) {
    return holding->ledger.known.count > 0;
}

static void note_gaps(Holding *holding, Family *family) {
    bool has_any = false;
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++)
        has_any |= family_member(family, id)->gap.len != 0;
    if (!has_any)
        return;
    Outline *outline = outline_new(family);
    coverage_add_member_gaps(&holding->gaps, outline, NULL);
    outline_free(outline);
}

static void set_baseline(Holding *holding, Trial *trial) {
    Search *search = holding->search;
    uint32_t slack_ms = (uint32_t)search->settings.slack_ms;
    holding->census = census_take(trial->family, slack_ms);
    holding->plans = plans_make(&holding->census, slack_ms);
    holding->baseline_ms = (uint64_t)family_finish(trial->family)->time_us / 1000;
    holding->runs_whole = !holding->census.has_many_files || search->settings.judge;
    search->report.by_output = search->options.path && !trial->has_tests;
    note_gaps(holding, trial->family);
    ledger_add(&holding->ledger, trial, CAUSE_BASELINE, NULL, NULL);
}

static size_t count_wrongs(const Trial *trial) {
    return trial->failure_count + trial_went_wrong(trial);
}

static void choose_baseline(Holding *holding) {
    Trial **runs = holding->first_runs;
    size_t best = 0;
    for (size_t i = 1; i < TRIES_TO_PASS && runs[i]; i++)
        best = count_wrongs(runs[i]) < count_wrongs(runs[best]) ? i : best;
    set_baseline(holding, runs[best]);
    runs[best] = NULL;
    for (size_t i = 0; i < TRIES_TO_PASS; i++) {
        if (!runs[i])
            continue;
        ledger_learn_numbers(&holding->ledger, runs[i]);
        ledger_add(&holding->ledger, runs[i], CAUSE_UNHELD, NULL, NULL);
        runs[i] = NULL;
    }
}

static void take_first_run(Holding *holding, Trial *trial) {
    const ExploreOptions *settings = &holding->search->settings;
    holding->first_runs[holding->tries - 1] = trial;
    if (!trial_went_wrong(trial) || settings->judge ||
        holding->tries == MIN(TRIES_TO_PASS, settings->max_runs))
        choose_baseline(holding);
}

static void note_miss(Holding *holding) {
    Plan *plan = &holding->plan;
    /* Either hold of a pair may well keep the other's operation from coming up. */
    if (plan->second)
        return;
    if (++plan->misses < TRIES_TO_MEET)
        plans_add_again(&holding->plans, plan);
    else
        holding->unmet++;
}

static void take_try(Holding *holding, Trial *trial) {
    const Plan *plan = &holding->plan;
    bool was_met = held_all(&trial->held);
    holding->singles += was_met && !plan->second;
    holding->pairs += plan->second != NULL;
    if (!was_met)
        note_miss(holding);
    if (!holding->search->settings.judge && !ledger_knows(&holding->ledger, trial)) {
        inquest_open(&holding->inquest, &holding->ledger, trial);
        return;
    }
    bool may_reach_pairs = holding->census.likely_count < holding->search->settings.max_runs;
    if (was_met && !plan->second && !holding->has_failure && may_reach_pairs) {
        Census seen = census_take(trial->family, holding->plans.slack_ms);
        plans_add_sequels(&holding->plans, plan, &seen);
        census_done(&seen);
    }
    trial_free(trial);
}

/* Whether it is only the timeout shows with a hold that ends well before that. */
static void plan_shorter_hold(Holding *holding) {
    Plan plan = holding->plan;
    uint32_t ms = (uint32_t)(MAX(holding->inquest.timeout_us, 0) / 1000 / 2);
    if (!ms || plan.second || plan.holds.items[0].ms != holding->plans.slack_ms)
        return;
    plan.holds.items[0].ms = ms;
    plans_add_again(&holding->plans, &plan);
}

static void take_check(Holding *holding, Trial *trial) {
    switch (inquest_take(&holding->inquest, trial)) {
    case INQUEST_FAILURE:
        holding->has_failure = true;
        break;
    case INQUEST_TIMEOUT:
        plan_shorter_hold(holding);
        break;
    case INQUEST_OVERLONG:
        holding->overlong++;
        break;
    case INQUEST_NOT_ALONE:
        holding->runs_whole = true;
        plans_add_again(&holding->plans, &holding->plan);
        break;
    case INQUEST_OPEN:
    case INQUEST_CLOSED:
        break;
    }
}

/* Appends why it is no all-clear to have tried every plan; or nothing. */
static void add_shortfall(Buf *out, const Holding *holding) {
    bool by_output = holding->search->report.by_output;
    if (holding->gaps.len)
        buf_puts(out, _("some processes could not be traced"));
    else if (!by_output && trial_went_wrong(ledger_baseline(&holding->ledger)))
        buf_puts(out, _("what fails with no hold can show no race. If it passes without loopscope, "
                        "tracing alone is slow enough to lose one"));
    else if (by_output && !ledger_compares_output(&holding->ledger))
        buf_puts(out, _("the output changes by itself, so only exit codes were compared"));
    else if (holding->overlong)
        buf_puts(out, _("a run had to be stopped, though its replays ended in time"));
    else if (holding->census.first_out_of_reach.len)
        lang_add(out, _("{operation} cannot be held"),
                 {"operation", holding->census.first_out_of_reach.data});
    else if (holding->unmet)
        lang_add(out,
                 P_("{count} of the first run's operations never came up again",
                    "{count} of the first run's operations never came up again", holding->unmet),
                 {"count", NUMBER(holding->unmet)});
    else if (holding->census.first_too_early.len)
        lang_add(
            out,
            _("{operation} beats an immediate or a request only by being due at once, which takes "
              "a quicker machine to change, not a hold. Without --node, explore tries that too"),
            {"operation", holding->census.first_too_early.data});
}

/* One race for each test is enough, and one that fails anyway can show none. */
static ExploreStatus plan_next(Holding *holding) {
    while (plans_next(&holding->plans, !holding->has_failure, &holding->plan)) {
        const CensusTest *test = holding->plan.first->test;
        if (!test || holding->search->settings.judge || !ledger_has_failed(&holding->ledger, test))
            return holding->tries < holding->search->settings.max_runs ? EXPLORE_RUNNING
                                                                       : EXPLORE_OUT_OF_RUNS;
    }
    add_shortfall(&holding->search->detail, holding);
    return holding->search->detail.len ? EXPLORE_PARTIAL : EXPLORE_FINISHED;
}

static ExploreStatus check_run(Holding *holding, const Family *family) {
    const TraceEvent *finish = family_finish(family);
    /* An endless loop meets the limit on events or on output before that on time. */
    if (has_baseline(holding) && finish->reason != REASON_FAULT && finish->limit != LIMIT_DISK)
        return EXPLORE_RUNNING;
    return search_check_run(holding->search, family, buf_text(&holding->schedule));
}

static ExploreStatus learn(void *self, Family **family) {
    Holding *holding = self;
    Search *search = holding->search;
    ExploreStatus status = check_run(holding, *family);
    if (status != EXPLORE_RUNNING)
        return status;
    Trial *trial = trial_new(search, *family, &holding->holds, &holding->census);
    *family = NULL;
    holding->tries += !holding->inquest.suspect;
    if (trial->held.obstacle.len) {
        buf_puts(&search->detail, trial->held.obstacle.data);
        status = EXPLORE_FAILED;
    } else if (search_is_found(search, trial->family, &trial->outcome)) {
        account_add_because(&search->report.outcomes[0].because, trial);
        status = EXPLORE_FOUND;
    }
    if (status != EXPLORE_RUNNING) {
        trial_free(trial);
        return status;
    }
    if (!has_baseline(holding))
        take_first_run(holding, trial);
    else if (holding->inquest.suspect)
        take_check(holding, trial);
    else
        take_try(holding, trial);
    return has_baseline(holding) && !holding->inquest.suspect ? plan_next(holding)
                                                              : EXPLORE_RUNNING;
}

static uint64_t patience_ms(const Holding *holding) {
    uint64_t ms = holding->baseline_ms * HANG_FACTOR + HANG_MARGIN_MS;
    for (size_t i = 0; i < holding->holds.count; i++)
        ms += (uint64_t)holding->holds.items[i].ms * LONGEST_HOLD_FACTOR;
    return holding->inquest.suspect ? 2 * ms : ms;
}

static void choose(void *self, RunOptions *options) {
    Holding *holding = self;
    const Inquest *inquest = &holding->inquest;
    holding->holds = inquest->suspect ? inquest_next_holds(inquest) : holding->plan.holds;
    /* The file may be what kept the operation from coming up. */
    if (!inquest->suspect && (holding->runs_whole || holding->plan.misses))
        holding->holds.file = NULL;
    buf_truncate(&holding->schedule, 0);
    holds_add_text(&holding->schedule, &holding->holds);
    options->schedule = holding->schedule.data;
    if (has_baseline(holding)) {
        options->limits.time_is_cpu = false;
        options->limits.time_ms = patience_ms(holding);
    }
    if (inquest->suspect && inquest_wants_detail(inquest)) {
        options->detail = DETAIL_FULL;
        options->variables = holding->search->settings.keeps_runs;
    }
}

static void end(void *self) {
    Holding *holding = self;
    if (holding->first_runs[0])
        choose_baseline(holding);
    inquest_abandon(&holding->inquest);
    ledger_close(&holding->ledger);
}

static void add_progress(Buf *out, const Holding *holding) {
    const Plan *plan = &holding->plan;
    size_t left = plans_count_singles(&holding->plans) + 1;
    if (!has_baseline(holding))
        buf_puts(out, _("the first run, with no hold"));
    else if (holding->inquest.suspect)
        lang_add(out, _("checking what came of holding {operation}"),
                 {"operation", plan->first->what});
    else if (plan->second)
        lang_add(out, _("holding {operation} and {other}"), {"operation", plan->first->what},
                 {"other", plan->second->what});
    else
        lang_add(
            out,
            P_("{count} to go; holding {operation}", "{count} to go; holding {operation}", left),
            {"count", NUMBER(left)}, {"operation", plan->first->what});
}

static void add_status(Buf *out, const void *self) {
    const Holding *holding = self;
    size_t left = plans_count_singles(&holding->plans) + !holding->plan.second;
    switch (holding->search->report.status) {
    case EXPLORE_RUNNING:
        add_progress(out, holding);
        break;
    case EXPLORE_OUT_OF_RUNS:
        lang_add(out,
                 left ? P_("not finished: --max-runs was reached with {left} of {count} hold still "
                           "to try",
                           "not finished: --max-runs was reached with {left} of {count} holds "
                           "still to try",
                           holding->census.count)
                      : _("not finished: --max-runs was reached among the pairs, after every "
                          "single hold"),
                 {"left", NUMBER(left)}, {"count", NUMBER(holding->census.count)});
        break;
    case EXPLORE_PARTIAL:
        lang_add(out, _("not finished: {reason}"), {"reason", holding->search->detail.data});
        break;
    default:
        buf_puts(out, holding->census.count ? C_("search", "finished")
                                            : _("finished: it has nothing to hold"));
        break;
    }
}

static void add_slack(Buf *out, const void *self) {
    const Holding *holding = self;
    uint64_t foreign = holding->census.foreign;
    prose_add(out, _("Slack: an operation is held for {slack} ms."),
              {"slack", NUMBER(holding->search->settings.slack_ms)});
    prose_add(out,
              holding->pairs ? P_("Tried: {singles} alone, and {count} pair.",
                                  "Tried: {singles} alone, and {count} pairs.", holding->pairs)
                             : _("Tried: {singles} alone."),
              {"singles", NUMBER(holding->singles)}, {"count", NUMBER(holding->pairs)});
    if (foreign)
        prose_add(out,
                  P_("Left out: {count} that a runner or a package made outside any test.",
                     "Left out: {count} that a runner or a package made outside any test.",
                     foreign),
                  {"count", NUMBER(foreign)});
    if (holding->ledger.varying.len) {
        buf_putc(out, '\n');
        lang_add(out, _("Numbers that change by themselves were not compared, as in: {text}"),
                 {"text", holding->ledger.varying.data});
    }
    char *gaps = mem_strdup(buf_text(&holding->gaps));
    for (char *rest = gaps, *line; (line = strsep(&rest, "\n")) && *line;) {
        buf_putc(out, '\n');
        lang_add(out, _("Not covered: {gap}."), {"gap", line});
    }
    free(gaps);
}

static void *start(Search *search) {
    Holding *holding = mem_alloc(1, sizeof *holding);
    holding->search = holding->ledger.search = search;
    holding->plans = plans_make(&holding->census, 0);
    return holding;
}

static void release(void *self) {
    Holding *holding = self;
    ledger_done(&holding->ledger);
    plans_done(&holding->plans);
    census_done(&holding->census);
    buf_done(&holding->schedule);
    buf_done(&holding->gaps);
    free(holding);
}

const SearchMethod HOLDING_METHOD = {start, choose, learn, end, add_status, add_slack, release};
