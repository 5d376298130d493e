/* The search on Node. The first run, with no hold, is the baseline and gives the candidates. Each
 * later one holds one or two of them back.
 *
 * Node's timing also varies by itself. So an outcome that is new is only a suspect, until it has
 * come again in replays, and stayed away from the runs with no hold that go between them. */
#include "explore/search.h"

#include "base/mem.h"
#include "explore/account.h"
#include "explore/plans.h"
#include "outline/coverage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    REPLAYS_TO_BLAME = 2,
    MISSES_TO_ACQUIT = 3,
    TRIES_TO_MEET = 3,
    /* After this many outputs that changed by themselves, only the exit code is compared. */
    MAX_UNSTEADY_OUTPUTS = 2,
    /* A run has hung once it takes this many times the baseline's time, and its holds, and a
     * little. Replays get twice as long, in case the machine was only busy. */
    HANG_FACTOR = 3,
    HANG_MARGIN_MS = 2000,
    LONGEST_HOLD_FACTOR = 10,
};

typedef enum {
    DOING_BASELINE,
    DOING_TRY,
    DOING_CONTROL, /* the suspect's command, with no hold */
    DOING_REPLAY,
} Doing;

typedef struct {
    Trial **items;
    size_t count, capacity;
} Trials;

typedef struct {
    Search *search;
    Census census;
    Plans plans;
    Doing doing;
    Plan plan;
    Holds holds; /* of the run that is under way */
    Buf schedule;
    uint64_t tries; /* the runs that count towards the most there may be */
    uint64_t baseline_ms;

    Trials known;      /* one for each outcome in the report */
    Trials unrepeated; /* these go into it at the end, unless a later hold does repeat them */
    Trial *suspect, *control;
    uint32_t replays, misses;
    bool is_spoilt;
    int kept_gravity;

    bool runs_whole; /* one file alone did not behave as it does among the rest */
    bool has_failure;
    uint32_t unsteady_outputs;
    uint64_t singles, pairs, unmet, overlong;
    Buf varying; /* a line of output with a number that changes by itself */
    Buf gaps;    /* lines on the processes that are not traced */
} Holding;

static void add_trial(Trials *trials, Trial *trial) {
    trials->items =
        mem_reserve(trials->items, &trials->capacity, trials->count + 1, sizeof(Trial *));
    trials->items[trials->count++] = trial;
}

static void free_trials(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trial_free(trials->items[i]);
    free(trials->items);
    *trials = (Trials){0};
}

static bool compares_output(const Holding *holding) {
    return holding->search->report.by_output && holding->unsteady_outputs < MAX_UNSTEADY_OUTPUTS;
}

static bool is_like(const Holding *holding, const Trial *trial, const Trial *known) {
    return trial_ends_like(trial, known) &&
           (!compares_output(holding) || trial->hung || trial_prints_like(trial, known));
}

/* A failure that was put down to a timeout is news again if it comes without one. */
static bool is_among(const Holding *holding, const Trial *trial, const Trials *trials) {
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *known = trials->items[i];
        bool is_news = known->outcome.cause == CAUSE_TIMEOUT && !trial->timeout_member;
        if (!is_news && is_like(holding, trial, known))
            return true;
    }
    return false;
}

static Trial *baseline_of(const Holding *holding) {
    return holding->known.items[0];
}

/* Keeps the pair of runs that shows the worst that has been found. */
static void keep_runs(Holding *holding, Trial *trial, Trial *usual) {
    ExploreReport *report = &holding->search->report;
    bool is_reversed = trial_went_wrong(usual) && !trial_went_wrong(trial);
    int gravity =
        (int)trial->outcome.cause + (trial_went_wrong(trial) || is_reversed ? CAUSE_COUNT : 0);
    if (!holding->search->settings.keeps_runs || gravity <= holding->kept_gravity)
        return;
    holding->kept_gravity = gravity;
    family_free(report->failing);
    family_free(report->passing);
    report->failing = is_reversed ? usual->family : trial->family;
    report->passing = is_reversed ? trial->family : usual->family;
    trial->family = usual->family = NULL;
}

static void explain(Holding *holding, Trial *trial, ExploreCause cause, Trial *usual) {
    trial->outcome.cause = cause;
    account_write(&trial->outcome, trial, usual);
    if (usual)
        keep_runs(holding, trial, usual);
}

/* Takes over `trial`, and moves its outcome into the report. */
static void report(Holding *holding, Trial *trial) {
    ExploreOutcome rest = {.code = trial->outcome.code, .cause = trial->outcome.cause};
    search_add_outcome(holding->search, &trial->outcome);
    trial->outcome = rest;
    add_trial(&holding->known, trial);
}

static void end_check(Holding *holding) {
    trial_free(holding->suspect);
    trial_free(holding->control);
    holding->suspect = holding->control = NULL;
    holding->doing = DOING_TRY;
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

static void take_baseline(Holding *holding, Trial *trial) {
    Search *search = holding->search;
    uint32_t slack_ms = (uint32_t)search->settings.slack_ms;
    holding->census = census_take(trial->family, slack_ms);
    holding->plans = plans_make(&holding->census, slack_ms);
    holding->baseline_ms = (uint64_t)family_finish(trial->family)->time_us / 1000;
    holding->runs_whole = !holding->census.has_many_files || search->settings.judge;
    holding->doing = DOING_TRY;
    search->report.by_output = search->options.path && !trial->has_tests;
    note_gaps(holding, trial->family);
    explain(holding, trial, CAUSE_BASELINE, NULL);
    if (search->settings.judge)
        add_trial(&holding->known, trial);
    else
        report(holding, trial);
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
    if (!holding->search->settings.judge && !is_among(holding, trial, &holding->known)) {
        holding->suspect = trial;
        holding->replays = holding->misses = 0;
        holding->is_spoilt = false;
        holding->doing = DOING_CONTROL;
        return;
    }
    if (was_met && !plan->second && !holding->has_failure) {
        Census seen = census_take(trial->family, holding->plans.slack_ms);
        plans_add_sequels(&holding->plans, plan, &seen);
        census_done(&seen);
    }
    trial_free(trial);
}

static void take_unsteady(Holding *holding, Trial *trial) {
    Trial *baseline = baseline_of(holding);
    holding->unsteady_outputs += trial_ends_like(trial, baseline);
    explain(holding, trial, CAUSE_UNHELD, baseline->family ? baseline : NULL);
    trial_let_go(trial);
    report(holding, trial);
}

/* The last pair of a check is the one that is explained and kept, so it has all the detail. That
 * takes time, and a pair that it spoils is done again without. */
static bool is_detailed(const Holding *holding) {
    return holding->doing > DOING_TRY && holding->replays == REPLAYS_TO_BLAME - 1 &&
           holding->search->options.detail == DETAIL_FULL && !holding->is_spoilt;
}

static void spoil(Holding *holding, Trial *trial) {
    trial_free(trial);
    holding->is_spoilt = true;
    holding->doing = DOING_CONTROL;
}

static void take_control(Holding *holding, Trial *trial) {
    Trial *baseline = baseline_of(holding);
    if (compares_output(holding) && trial_ends_like(trial, baseline))
        trial_learn_output(baseline, trial, &holding->varying);
    if (is_detailed(holding) && !is_like(holding, trial, baseline)) {
        spoil(holding, trial);
        return;
    }
    holding->doing = DOING_REPLAY;
    if (is_like(holding, trial, baseline)) {
        trial_free(holding->control);
        holding->control = trial;
    } else if (trial->holds.file) {
        holding->runs_whole = true;
        plans_add_again(&holding->plans, &holding->plan);
        trial_free(trial);
        end_check(holding);
    } else if (is_among(holding, trial, &holding->known)) {
        trial_free(trial);
    } else {
        take_unsteady(holding, trial);
    }
    if (holding->suspect && is_among(holding, holding->suspect, &holding->known))
        end_check(holding);
}

static Trial *usual_run(const Holding *holding) {
    Trial *usual = holding->control ? holding->control : baseline_of(holding);
    return usual->family ? usual : NULL;
}

/* Whether it is only the timeout shows with a hold that ends well before that. */
static void plan_shorter_hold(Holding *holding, const Trial *trial) {
    Plan plan = holding->plan;
    uint32_t ms = (uint32_t)(MAX(trial->timeout_us, 0) / 1000 / 2);
    if (!ms || plan.second || plan.holds.items[0].ms != holding->plans.slack_ms)
        return;
    plan.holds.items[0].ms = ms;
    plans_add_again(&holding->plans, &plan);
}

static void blame(Holding *holding, Trial *trial) {
    ExploreCause cause = CAUSE_RACE;
    if (trial->hung)
        cause = CAUSE_HANG;
    else if (trial->timeout_member)
        cause = CAUSE_TIMEOUT;
    if (cause == CAUSE_TIMEOUT)
        plan_shorter_hold(holding, trial);
    holding->has_failure |= cause != CAUSE_TIMEOUT && trial_went_wrong(trial);
    trial->outcome.run = holding->suspect->outcome.run;
    trial_learn_output(trial, holding->suspect, NULL);
    explain(holding, trial, cause, usual_run(holding));
    Answer *account = &trial->outcome.account;
    uint32_t runs = holding->replays + holding->misses;
    answer_add_blank(account);
    answer_printf(account, ANSWER_TEXT, TIMELINE_NEVER,
                  "It came again in %u of %u replays, and in none of %u runs with no hold.",
                  holding->replays, runs, runs + 1);
    if (holding->is_spoilt)
        answer_printf(account, ANSWER_TEXT, TIMELINE_NEVER,
                      "Tracing every line upset that once, so --detail tasks may be needed.");
    trial_let_go(trial);
    report(holding, trial);
}

static void acquit(Holding *holding) {
    Trial *suspect = holding->suspect;
    /* A run that was only once too long says more of the machine than of the program. */
    holding->overlong += suspect->hung;
    if (suspect->hung || is_among(holding, suspect, &holding->unrepeated))
        return;
    explain(holding, suspect, CAUSE_UNREPEATED, usual_run(holding));
    trial_let_go(suspect);
    add_trial(&holding->unrepeated, suspect);
    holding->suspect = NULL;
}

static void take_replay(Holding *holding, Trial *trial) {
    Trial *suspect = holding->suspect;
    Trial *baseline = baseline_of(holding);
    /* What differs from the baseline may be a number that differs every time. */
    if (compares_output(holding) && trial_ends_like(trial, suspect) &&
        !is_like(holding, trial, baseline) && trial_learn_output(suspect, trial, NULL) &&
        is_like(holding, baseline, suspect)) {
        trial_learn_output(baseline, trial, &holding->varying);
        trial_free(trial);
        end_check(holding);
        return;
    }
    bool repeats = is_like(holding, trial, suspect) && held_all(&trial->held);
    if (is_detailed(holding) && !repeats) {
        spoil(holding, trial);
        return;
    }
    holding->replays += repeats;
    holding->misses += !repeats;
    holding->doing = DOING_CONTROL;
    if (holding->replays == REPLAYS_TO_BLAME) {
        blame(holding, trial);
        end_check(holding);
        return;
    }
    trial_free(trial);
    if (holding->misses == MISSES_TO_ACQUIT) {
        acquit(holding);
        end_check(holding);
    }
}

/* One race for each test is enough, and one that fails anyway can show none. */
static bool is_settled(const Holding *holding, const CensusTest *test) {
    for (size_t i = 0; test && !holding->search->settings.judge && i < holding->known.count; i++) {
        const Trial *known = holding->known.items[i];
        if (known->outcome.cause != CAUSE_TIMEOUT &&
            trial_has_failure(known, test->file, test->name))
            return true;
    }
    return false;
}

/* Appends why it is no all-clear to have tried every plan; or nothing. */
static void add_shortfall(Buf *out, const Holding *holding) {
    bool by_output = holding->search->report.by_output;
    if (holding->gaps.len)
        buf_puts(out, "some processes could not be traced");
    else if (!by_output && trial_went_wrong(baseline_of(holding)))
        buf_puts(out, "what fails with no hold can show no race");
    else if (by_output && !compares_output(holding))
        buf_puts(out, "the output changes by itself, so only exit codes were compared");
    else if (holding->overlong)
        buf_puts(out, "a run had to be stopped, though its replays ended in time");
    else if (holding->unmet)
        buf_printf(out, "%" PRIu64 " of the first run's operations never came up again",
                   holding->unmet);
    else if (holding->census.too_early)
        buf_printf(out,
                   "%s beats an immediate or a request only by being due at once, which takes a "
                   "quicker machine to change, not a hold. Without --node, explore tries that too",
                   holding->census.first_too_early.data);
}

static ExploreStatus plan_next(Holding *holding) {
    while (plans_next(&holding->plans, !holding->has_failure, &holding->plan)) {
        if (!is_settled(holding, holding->plan.first->test))
            return holding->tries < holding->search->settings.max_runs ? EXPLORE_RUNNING
                                                                       : EXPLORE_OUT_OF_RUNS;
    }
    add_shortfall(&holding->search->detail, holding);
    return holding->search->detail.len ? EXPLORE_PARTIAL : EXPLORE_FINISHED;
}

static ExploreStatus check_run(Holding *holding, const Family *family) {
    const TraceEvent *finish = family_finish(family);
    /* An endless loop meets the limit on events or on output before that on time. */
    if (holding->doing != DOING_BASELINE && finish->reason != REASON_FAULT &&
        finish->limit != LIMIT_DISK)
        return EXPLORE_RUNNING;
    return search_check_run(holding->search, family, buf_text(&holding->schedule));
}

static ExploreStatus learn(void *self, Family **family) {
    static void (*const takers[])(Holding *, Trial *) = {
        [DOING_BASELINE] = take_baseline,
        [DOING_TRY] = take_try,
        [DOING_CONTROL] = take_control,
        [DOING_REPLAY] = take_replay,
    };
    Holding *holding = self;
    Search *search = holding->search;
    ExploreStatus status = check_run(holding, *family);
    if (status != EXPLORE_RUNNING)
        return status;
    Trial *trial = trial_new(search, *family, &holding->holds, &holding->census);
    *family = NULL;
    holding->tries += holding->doing <= DOING_TRY;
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
    takers[holding->doing](holding, trial);
    return holding->doing == DOING_TRY ? plan_next(holding) : EXPLORE_RUNNING;
}

static uint64_t patience_ms(const Holding *holding) {
    uint64_t ms = holding->baseline_ms * HANG_FACTOR + HANG_MARGIN_MS;
    for (size_t i = 0; i < holding->holds.count; i++)
        ms += (uint64_t)holding->holds.items[i].ms * LONGEST_HOLD_FACTOR;
    return holding->doing == DOING_TRY ? ms : 2 * ms;
}

static void choose(void *self, RunOptions *options) {
    Holding *holding = self;
    const Search *search = holding->search;
    if (holding->doing == DOING_TRY) {
        holding->holds = holding->plan.holds;
        if (holding->runs_whole || holding->plan.misses)
            holding->holds.file = NULL;
    } else if (holding->doing != DOING_BASELINE) {
        holding->holds = holding->suspect->holds;
        holding->holds.count *= holding->doing == DOING_REPLAY;
    }
    buf_truncate(&holding->schedule, 0);
    holds_add_text(&holding->schedule, &holding->holds);
    options->schedule = holding->schedule.data;
    if (holding->doing == DOING_BASELINE)
        return;
    options->limits.time_is_cpu = false;
    options->limits.time_ms = patience_ms(holding);
    if (is_detailed(holding)) {
        options->detail = DETAIL_FULL;
        options->variables = search->settings.keeps_runs;
    }
}

static void end(void *self) {
    Holding *holding = self;
    if (holding->suspect)
        acquit(holding);
    end_check(holding);
    for (size_t i = 0; i < holding->unrepeated.count; i++) {
        Trial **trial = &holding->unrepeated.items[i];
        if (is_among(holding, *trial, &holding->known))
            continue;
        report(holding, *trial);
        *trial = NULL;
    }
    free_trials(&holding->unrepeated);
}

static void add_progress(Buf *out, const Holding *holding) {
    const Plan *plan = &holding->plan;
    size_t left = plans_count_singles(&holding->plans);
    if (holding->doing == DOING_BASELINE)
        buf_puts(out, "the first run, with no hold");
    else if (holding->doing != DOING_TRY)
        buf_printf(out, "checking what came of holding %s", plan->first->what);
    else if (plan->second)
        buf_printf(out, "holding %s and %s", plan->first->what, plan->second->what);
    else
        buf_printf(out, "%zu to go; holding %s", left + 1, plan->first->what);
}

static void add_status(Buf *out, const void *self) {
    const Holding *holding = self;
    size_t left = plans_count_singles(&holding->plans) + !holding->plan.second;
    switch (holding->search->report.status) {
    case EXPLORE_RUNNING:
        add_progress(out, holding);
        break;
    case EXPLORE_OUT_OF_RUNS:
        buf_puts(out, "not finished: --max-runs was reached ");
        if (left)
            buf_printf(out, "with %zu of %zu holds still to try", left, holding->census.count);
        else
            buf_puts(out, "among the pairs, after every single hold");
        break;
    case EXPLORE_PARTIAL:
        buf_printf(out, "not finished: %s", holding->search->detail.data);
        break;
    default:
        buf_puts(out, holding->census.count ? "finished" : "finished: it has nothing to hold");
        break;
    }
}

static void add_slack(Buf *out, const void *self) {
    const Holding *holding = self;
    const Census *census = &holding->census;
    buf_printf(out,
               "Slack: an operation is held for %" PRIu64 " ms. Tried: %" PRIu64
               " alone, and %" PRIu64 " pairs%s.",
               holding->search->settings.slack_ms, holding->singles, holding->pairs,
               holding->has_failure ? ", which stop at the first failure" : "");
    if (census->unrivalled)
        buf_printf(out, " Not held: %" PRIu64 " repeats with nothing to race against.",
                   census->unrivalled);
    if (census->foreign)
        buf_printf(out, " Left out: %" PRIu64 " that a runner or a package made outside any test.",
                   census->foreign);
    if (holding->varying.len)
        buf_printf(out, "\nNumbers that change by themselves were not compared, as in: %s",
                   holding->varying.data);
    for (const char *line = buf_text(&holding->gaps); *line; line += strcspn(line, "\n") + 1)
        buf_printf(out, "\nNot covered: %.*s.", (int)strcspn(line, "\n"), line);
}

static void *start(Search *search) {
    Holding *holding = mem_alloc(1, sizeof *holding);
    holding->search = search;
    holding->plans = plans_make(&holding->census, 0);
    return holding;
}

static void release(void *self) {
    Holding *holding = self;
    family_free(holding->search->report.failing);
    family_free(holding->search->report.passing);
    end_check(holding);
    free_trials(&holding->known);
    free_trials(&holding->unrepeated);
    plans_done(&holding->plans);
    census_done(&holding->census);
    buf_done(&holding->schedule);
    buf_done(&holding->varying);
    buf_done(&holding->gaps);
    free(holding);
}

const SearchMethod HOLDING_METHOD = {start, choose, learn, end, add_status, add_slack, release};
