/* The search on the built-in loop, where a run is a pure function of its schedule. */
#include "explore/search.h"

#include "base/mem.h"
#include "explore/branch.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* How many choices of one run may depart from the default. The number of schedules grows by a
     * power of this, and three is enough to put four requests in every order. */
    MAX_DEPARTURES = 3,
};

typedef struct {
    char *schedule;
    uint32_t departures;
} Plan;

typedef struct {
    Search *search;
    /* Every schedule so far, in the order they are run. */
    Plan *plans;
    size_t plan_count, plan_capacity;
    size_t next_plan, running_plan;
    bool left_out; /* there were more than the runs */

    bool strayed; /* some run did not offer the choices that an earlier one had */
    bool had_sockets;
    bool checking;          /* the default schedule is being run again */
    ExploreOutcome suspect; /* the second output, held back meanwhile */
} Choices;

static void add_plan(Choices *choices, Plan plan) {
    choices->plans =
        mem_reserve(choices->plans, &choices->plan_capacity, choices->plan_count + 1, sizeof plan);
    choices->plans[choices->plan_count++] = plan;
}

static bool plan_departure(void *context, const char *departure) {
    Choices *choices = context;
    if (choices->plan_count >= choices->search->settings.max_runs) {
        choices->left_out = true;
        return false;
    }
    const Plan *parent = &choices->plans[choices->running_plan];
    Buf schedule = {0};
    if (parent->departures)
        buf_printf(&schedule, "%s,", parent->schedule);
    buf_puts(&schedule, departure);
    add_plan(choices, (Plan){buf_take(&schedule), parent->departures + 1});
    return true;
}

static bool is_same_outcome(const ExploreOutcome *left, const ExploreOutcome *right) {
    return left->code == right->code && left->console.len == right->console.len &&
           memcmp(buf_text(&left->console), buf_text(&right->console), left->console.len) == 0;
}

static bool is_new_outcome(const ExploreReport *report, const ExploreOutcome *outcome) {
    for (size_t i = 0; i < report->outcome_count; i++) {
        if (is_same_outcome(&report->outcomes[i], outcome))
            return false;
    }
    return true;
}

static bool has_runs_left(const Choices *choices) {
    return choices->search->report.runs < choices->search->settings.max_runs;
}

/* Before timing is blamed for a second output, the first must be seen to repeat. Returns whether it
 * did, once that run has ended. */
static bool finish_check(Choices *choices, ExploreOutcome *repeated) {
    bool steady = !is_new_outcome(&choices->search->report, repeated);
    choices->checking = false;
    search_add_outcome(choices->search, steady ? &choices->suspect : repeated);
    return steady;
}

static void consider(Choices *choices, const Timeline *timeline, ExploreOutcome *outcome,
                     uint32_t departures) {
    /* A run that did not keep to its plan, as one with sockets may not, is no base for others. */
    if (departures != choices->plans[choices->running_plan].departures)
        choices->strayed = true;
    else if (departures < MAX_DEPARTURES)
        explore_branch(timeline, MAX_DEPARTURES - departures - 1,
                       choices->search->settings.slack_ms, plan_departure, choices);
    if (choices->search->settings.judge || !is_new_outcome(&choices->search->report, outcome))
        return;
    if (choices->search->report.outcome_count == 1 && has_runs_left(choices)) {
        choices->checking = true;
        choices->suspect = *outcome;
        *outcome = (ExploreOutcome){0};
    } else {
        search_add_outcome(choices->search, outcome);
    }
}

static void *start(Search *search) {
    Choices *choices = mem_alloc(1, sizeof *choices);
    choices->search = search;
    add_plan(choices, (Plan){mem_strdup("default"), 0});
    return choices;
}

static void choose(void *self, RunOptions *options) {
    Choices *choices = self;
    choices->running_plan = choices->checking ? 0 : choices->next_plan++;
    options->schedule = choices->plans[choices->running_plan].schedule;
}

static uint64_t count_waiting(const Choices *choices) {
    return choices->plan_count - choices->next_plan + choices->checking;
}

static ExploreStatus learn(void *self, Family **family) {
    Choices *choices = self;
    Search *search = choices->search;
    const Timeline *timeline = family_main(*family);
    ExploreStatus status =
        search_check_run(search, *family, choices->plans[choices->running_plan].schedule);
    if (status != EXPLORE_RUNNING)
        return status;
    ExploreOutcome outcome = search_read_outcome(search, *family);
    uint32_t departures = explore_describe(timeline, &outcome.schedule, &outcome.because);
    if (search_is_found(search, *family, &outcome))
        return EXPLORE_FOUND;
    bool steady = true;
    choices->had_sockets |= search_has_sockets(timeline);
    if (choices->checking)
        steady = finish_check(choices, &outcome);
    else
        consider(choices, timeline, &outcome, departures);
    search_outcome_done(&outcome);

    if (!steady)
        return EXPLORE_UNSTEADY;
    if (count_waiting(choices) == 0 && !choices->left_out)
        return choices->had_sockets || choices->strayed ? EXPLORE_PARTIAL : EXPLORE_FINISHED;
    return has_runs_left(choices) ? EXPLORE_RUNNING : EXPLORE_OUT_OF_RUNS;
}

static void add_status(Buf *out, const void *self) {
    const Choices *choices = self;
    uint64_t left = count_waiting(choices) + 1;
    switch (choices->search->report.status) {
    case EXPLORE_RUNNING:
        lang_add(out, P_("at least {count} to go", "at least {count} to go", left),
                 {"count", NUMBER(left)});
        break;
    case EXPLORE_FINISHED:
        buf_puts(out, _("finished: the slack allows no other order"));
        break;
    case EXPLORE_PARTIAL:
        buf_puts(out, choices->had_sockets
                          ? _("not finished: only --node steers sockets, so the orders that they "
                              "allow were not searched")
                          : _("not finished: its timing varied by itself, as it does with long "
                              "computations, so some orders may have been missed"));
        break;
    case EXPLORE_OUT_OF_RUNS:
        lang_add(out,
                 P_("not finished: --max-runs was reached among the schedules with {used} of "
                    "{count} departure",
                    "not finished: --max-runs was reached among the schedules with {used} of "
                    "{count} departures",
                    MAX_DEPARTURES),
                 {"used", NUMBER(choices->plans[choices->next_plan - 1].departures)},
                 {"count", NUMBER(MAX_DEPARTURES)});
        break;
    default:
        buf_puts(out,
                 _("not finished: the default schedule gave both, so the script depends on "
                   "something else, such as a file that it changes, a socket or its process id"));
        break;
    }
}

static void add_slack(Buf *out, const void *self) {
    const Choices *choices = self;
    prose_add(out,
              P_("Slack: up to {count} departure a run from the usual timing.",
                 "Slack: up to {count} departures a run from the usual timing.", MAX_DEPARTURES),
              {"count", NUMBER(MAX_DEPARTURES)});
    prose_add(
        out,
        choices->search->options.host == HOST_BROWSER
            ? _("Each holds a timer's start up by 1 ms at most, or renders the first frame at "
                "once. Or, with no other departure, one response is {slack} ms late (--slack).")
            : _("Each ends a millisecond early or late, gives the first output 0 to 20 ms, or "
                "makes a file request quick, up to 4 polls late, or overtake others. Or, with no "
                "other departure, one file request is {slack} ms late (--slack)."),
        {"slack", NUMBER(choices->search->settings.slack_ms)});
}

static void release(void *self) {
    Choices *choices = self;
    for (size_t i = 0; i < choices->plan_count; i++)
        free(choices->plans[i].schedule);
    search_outcome_done(&choices->suspect);
    free(choices->plans);
    free(choices);
}

const SearchMethod CHOICES_METHOD = {start, choose, learn, NULL, add_status, add_slack, release};
