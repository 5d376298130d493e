#include "explore/explore.h"

#include "base/mem.h"
#include "base/text.h"
#include "explore/branch.h"
#include "words/label.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* As a shell reports death by a signal. */
    SIGNAL_CODE_BASE = 128
};

typedef struct {
    char *schedule;
    uint32_t departures;
} Plan;

struct Explore {
    ExploreReport report;
    size_t outcome_capacity;
    Buf detail; /* why it failed, or which limit it met */

    /* Every schedule so far, in the order they are run. */
    Plan *plans;
    size_t plan_count, plan_capacity;
    size_t next_plan;
    ExploreOptions search;
    bool left_out; /* there were more than its runs */

    RunOptions options;
    Run *run;
    Family *family;
    const Timeline *timeline; /* its main one */
    size_t running_plan;
    bool strayed; /* some run did not offer the choices that an earlier one had */
    bool had_sockets;
    bool checking;          /* the default schedule is being run again */
    ExploreOutcome suspect; /* the second output, held back meanwhile */

    uv_idle_t step; /* takes us out of the run's observer before the run is freed */
    RunObserver *observer;
    void *context;
};

static void on_step(uv_idle_t *step);

static void on_events(void *context) {
    Explore *explore = context;
    if (timeline_finish(explore->timeline))
        uv_idle_start(&explore->step, on_step);
}

static int start_run(Explore *explore, uv_loop_t *loop, Buf *error) {
    explore->running_plan = explore->checking ? 0 : explore->next_plan++;
    explore->options.schedule = explore->plans[explore->running_plan].schedule;
    explore->family = family_new();
    explore->timeline = family_main(explore->family);
    explore->run = run_start(loop, &explore->options, explore->family, on_events, explore, error);
    return explore->run ? 0 : -1;
}

static void end_run(Explore *explore) {
    if (explore->run)
        run_free(explore->run);
    family_free(explore->family);
    explore->family = NULL;
    explore->run = NULL;
    explore->timeline = NULL;
}

static void add_plan(Explore *explore, Plan plan) {
    explore->plans =
        mem_reserve(explore->plans, &explore->plan_capacity, explore->plan_count + 1, sizeof plan);
    explore->plans[explore->plan_count++] = plan;
}

static bool plan_departure(void *context, const char *departure) {
    Explore *explore = context;
    if (explore->plan_count >= explore->search.max_runs) {
        explore->left_out = true;
        return false;
    }
    const Plan *parent = &explore->plans[explore->running_plan];
    Buf schedule = {0};
    if (parent->departures)
        buf_printf(&schedule, "%s,", parent->schedule);
    buf_puts(&schedule, departure);
    add_plan(explore, (Plan){buf_take(&schedule), parent->departures + 1});
    return true;
}

static void outcome_done(ExploreOutcome *outcome) {
    buf_done(&outcome->output);
    buf_done(&outcome->console);
    buf_done(&outcome->schedule);
    buf_done(&outcome->because);
}

/* A run that strays from its schedule ends by saying so, which is not the script's output. */
static bool is_own_remark(const TraceEvent *event) {
    static const char opening[] = "loopscope: the schedule ";
    return event->stream != STREAM_STDOUT && event->text_len >= strlen(opening) &&
           memcmp(event->text, opening, strlen(opening)) == 0;
}

static bool has_sockets(const Timeline *timeline) {
    for (TraceTask task = 0; task < timeline_task_count(timeline); task++) {
        if (timeline_task(timeline, task)->kind == KIND_NET)
            return true;
    }
    return false;
}

static ExploreOutcome read_outcome(const Timeline *timeline) {
    const TraceEvent *finish = timeline_finish(timeline);
    ExploreOutcome outcome = {.code = finish->signal ? SIGNAL_CODE_BASE + finish->signal
                                                     : finish->code};
    for (uint32_t i = 0; i < timeline_console_count(timeline); i++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, i));
        if (is_own_remark(&event))
            continue;
        buf_add(&outcome.console, event.text, event.text_len);
        if (event.stream == STREAM_STDOUT)
            buf_add(&outcome.output, event.text, event.text_len);
    }
    return outcome;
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

/* Moves `outcome` into the report. */
static void add_outcome(Explore *explore, ExploreOutcome *outcome) {
    ExploreReport *report = &explore->report;
    report->outcomes = mem_reserve(report->outcomes, &explore->outcome_capacity,
                                   report->outcome_count + 1, sizeof *outcome);
    report->outcomes[report->outcome_count++] = *outcome;
    *outcome = (ExploreOutcome){0};
}

/* Whether the run says nothing about the script's timing, in which case `detail` says why. */
static ExploreStatus judge_run(Explore *explore) {
    const Timeline *timeline = explore->timeline;
    const TraceEvent *finish = timeline_finish(timeline);
    if (finish->limit || finish->reason) {
        if (finish->limit)
            buf_printf(&explore->detail, "under schedule %s the script ",
                       explore->options.schedule);
        label_add_finish(&explore->detail, finish);
        return finish->limit ? EXPLORE_AT_LIMIT : EXPLORE_FAILED;
    }
    for (uint32_t i = 0; i < timeline_console_count(timeline); i++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, i));
        bool never_ran = event.reason == REASON_SYNTAX && timeline_run_count(timeline) == 0;
        if (never_ran || event.reason == REASON_UNSUPPORTED) {
            size_t len = event.text_len;
            text_add_safe_lines(&explore->detail, event.text,
                                len && event.text[len - 1] == '\n' ? len - 1 : len);
            return EXPLORE_FAILED;
        }
    }
    return EXPLORE_RUNNING;
}

static bool has_runs_left(const Explore *explore) {
    return explore->report.runs < explore->search.max_runs;
}

/* Before timing is blamed for a second output, the first must be seen to repeat. Returns whether it
 * did, once that run has ended. */
static bool finish_check(Explore *explore, ExploreOutcome *repeated) {
    bool steady = !is_new_outcome(&explore->report, repeated);
    explore->checking = false;
    add_outcome(explore, steady ? &explore->suspect : repeated);
    return steady;
}

static void consider(Explore *explore, ExploreOutcome *outcome, uint32_t departures) {
    /* A run that did not keep to its plan, as one with sockets may not, is no base for others. */
    if (departures != explore->plans[explore->running_plan].departures)
        explore->strayed = true;
    else if (departures < EXPLORE_MAX_DEPARTURES)
        explore_branch(explore->timeline, EXPLORE_MAX_DEPARTURES - departures - 1, plan_departure,
                       explore);
    if (explore->search.judge || !is_new_outcome(&explore->report, outcome))
        return;
    if (explore->report.outcome_count == 1 && has_runs_left(explore)) {
        explore->checking = true;
        explore->suspect = *outcome;
        *outcome = (ExploreOutcome){0};
    } else {
        add_outcome(explore, outcome);
    }
}

static ExploreStatus learn_from_run(Explore *explore) {
    ExploreOutcome outcome = read_outcome(explore->timeline);
    uint32_t departures = explore_describe(explore->timeline, &outcome.schedule, &outcome.because);
    bool steady = true;
    explore->had_sockets |= has_sockets(explore->timeline);
    const ExploreOptions *search = &explore->search;
    if (search->judge && search->judge(search->judge_context, explore->family)) {
        add_outcome(explore, &outcome);
        return EXPLORE_FOUND;
    }
    if (explore->checking)
        steady = finish_check(explore, &outcome);
    else
        consider(explore, &outcome, departures);
    outcome_done(&outcome);

    explore->report.waiting = explore->plan_count - explore->next_plan + explore->checking;
    if (!steady)
        return EXPLORE_UNSTEADY;
    if (explore->report.waiting == 0 && !explore->left_out)
        return EXPLORE_FINISHED;
    return has_runs_left(explore) ? EXPLORE_RUNNING : EXPLORE_OUT_OF_RUNS;
}

static void on_step(uv_idle_t *step) {
    Explore *explore = step->data;
    ExploreReport *report = &explore->report;
    uv_idle_stop(step);
    report->runs++;
    report->status = judge_run(explore);
    if (report->status == EXPLORE_RUNNING)
        report->status = learn_from_run(explore);
    end_run(explore);
    if (report->status == EXPLORE_RUNNING && start_run(explore, step->loop, &explore->detail) < 0)
        report->status = EXPLORE_FAILED;
    explore->observer(explore->context);
}

const char *explore_obstacle(const RunOptions *options) {
    if (run_options_is_recording(options))
        return "a recording cannot be explored, as that runs the script anew: name the script";
    if (options->host == HOST_NODE)
        return "exploring needs the built-in loop, since Node's own timing cannot be steered";
    if (options->clock == TRACE_CLOCK_REAL)
        return "exploring needs the virtual clock, since the real one cannot be steered";
    return NULL;
}

static void release(Explore *explore) {
    for (size_t i = 0; i < explore->report.outcome_count; i++)
        outcome_done(&explore->report.outcomes[i]);
    for (size_t i = 0; i < explore->plan_count; i++)
        free(explore->plans[i].schedule);
    outcome_done(&explore->suspect);
    free(explore->report.outcomes);
    free(explore->plans);
    buf_done(&explore->detail);
    free(explore);
}

Explore *explore_start(uv_loop_t *loop, const RunOptions *options, ExploreOptions search,
                       RunObserver *observer, void *context, Buf *error) {
    const char *obstacle = explore_obstacle(options);
    if (obstacle) {
        buf_puts(error, obstacle);
        return NULL;
    }
    search.max_runs = search.max_runs ? search.max_runs : EXPLORE_DEFAULT_MAX_RUNS;
    search.slack_ms = search.slack_ms ? search.slack_ms : EXPLORE_DEFAULT_SLACK_MS;
    Explore *explore = mem_alloc(1, sizeof *explore);
    *explore =
        (Explore){.options = *options, .search = search, .observer = observer, .context = context};
    explore->options.detail = DETAIL_TASKS;
    explore->options.choices = true;
    explore->options.variables = explore->options.pass_output = explore->options.pass_input = false;
    add_plan(explore, (Plan){mem_strdup("default"), 0});
    if (start_run(explore, loop, error) < 0) {
        end_run(explore);
        release(explore);
        return NULL;
    }
    uv_idle_init(loop, &explore->step);
    explore->step.data = explore;
    return explore;
}

const ExploreReport *explore_report(const Explore *explore) {
    return &explore->report;
}

void explore_add_status(Buf *out, const Explore *explore) {
    const ExploreReport *report = &explore->report;
    if (report->status != EXPLORE_FAILED)
        buf_printf(out, "%zu output%s in %" PRIu64 " run%s; ", report->outcome_count,
                   report->outcome_count == 1 ? "" : "s", report->runs,
                   report->runs == 1 ? "" : "s");
    switch (report->status) {
    case EXPLORE_RUNNING:
        buf_printf(out, "at least %" PRIu64 " to go", report->waiting);
        break;
    case EXPLORE_FINISHED:
        if (explore->had_sockets)
            buf_puts(out, "finished, but no schedule steers sockets, so the orders that they "
                          "allow were not searched");
        else if (explore->strayed)
            buf_puts(out, "finished, but its timing varied by itself, as it does with long "
                          "computations, so some orders may have been missed");
        else
            buf_puts(out, "finished: the slack allows no other order");
        break;
    case EXPLORE_FOUND:
        buf_puts(out, "found");
        break;
    case EXPLORE_OUT_OF_RUNS:
        buf_printf(
            out,
            "not finished: --max-runs was reached among the schedules with %u of %d departures",
            explore->plans[explore->next_plan - 1].departures, EXPLORE_MAX_DEPARTURES);
        break;
    case EXPLORE_AT_LIMIT:
        buf_printf(out, "not finished: %s", buf_text(&explore->detail));
        break;
    case EXPLORE_UNSTEADY:
        buf_puts(out, "not finished: the default schedule gave both, so the script depends on "
                      "something else, such as a file that it changes, a socket or its process id");
        break;
    case EXPLORE_STOPPED:
        buf_puts(out, "not finished: stopped");
        break;
    case EXPLORE_FAILED:
        buf_puts(out, buf_text(&explore->detail));
        break;
    }
}

void explore_add_slack(Buf *out, const Explore *explore) {
    buf_printf(out, "Slack: up to %d departures a run from the usual timing. ",
               EXPLORE_MAX_DEPARTURES);
    buf_puts(out, explore->options.host == HOST_BROWSER
                      ? "Each holds a timer's start up by 1 ms at most, or renders the first frame "
                        "at once."
                      : "Each ends a millisecond early or late, gives the first output 0 to 20 ms, "
                        "or makes a file request quick, up to 4 polls late, or overtake others.");
}

void explore_stop(Explore *explore) {
    uv_idle_stop(&explore->step);
    end_run(explore);
    if (explore->report.status == EXPLORE_RUNNING)
        explore->report.status = EXPLORE_STOPPED;
}

static void on_closed(uv_handle_t *step) {
    release(step->data);
}

void explore_free(Explore *explore) {
    if (!explore)
        return;
    explore_stop(explore);
    uv_close((uv_handle_t *)&explore->step, on_closed);
}
