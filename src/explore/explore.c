#include "explore/explore.h"

#include "base/mem.h"
#include "explore/search.h"
#include "run/hosts.h"
#include "trace/holds.h"

#include <stdlib.h>

struct Explore {
    Search search;
    uint64_t asked_max_runs;
    const SearchMethod *method;
    void *state; /* the method's */
    Buf remark;  /* on the choice of host */

    RunOptions options; /* of the run that is under way */
    Run *run;
    Family *family;

    uv_idle_t step; /* takes us out of the run's observer before the run is freed */
    RunObserver *observer;
    void *context;
};

static void on_step(uv_idle_t *step);

static void on_events(void *context) {
    Explore *explore = context;
    if (family_finish(explore->family))
        uv_idle_start(&explore->step, on_step);
}

static int start_run(Explore *explore, uv_loop_t *loop, Buf *error) {
    RunOptions *options = &explore->options;
    *options = explore->search.options;
    options->detail = explore->search.settings.with_calls ? DETAIL_FULL : DETAIL_TASKS;
    options->choices = true;
    options->variables = options->pass_output = options->pass_input = false;
    explore->method->choose(explore->state, options);
    explore->family = family_new();
    explore->run = run_start(loop, options, explore->family, on_events, explore, error);
    return explore->run ? 0 : -1;
}

static void free_run(Explore *explore) {
    if (explore->run)
        run_free(explore->run);
    explore->run = NULL;
}

static void end_run(Explore *explore) {
    free_run(explore);
    family_free(explore->family);
    explore->family = NULL;
}

static void begin_search(Explore *explore) {
    Search *search = &explore->search;
    bool on_node = search->options.host == HOST_NODE;
    uint64_t default_runs = on_node ? EXPLORE_DEFAULT_MAX_NODE_RUNS : EXPLORE_DEFAULT_MAX_RUNS;
    search->settings.max_runs = explore->asked_max_runs ? explore->asked_max_runs : default_runs;
    search->report = (ExploreReport){.host = search->options.host, .by_output = true};
    explore->method = on_node ? &HOLDING_METHOD : &CHOICES_METHOD;
    explore->state = explore->method->start(search);
}

static void end_search(Explore *explore, ExploreStatus status) {
    explore->search.report.status = status;
    if (explore->method->end)
        explore->method->end(explore->state);
}

/* The first run chooses the host as in any command, and sockets too mean Node: only its can be
 * steered. */
static bool starts_again(Explore *explore) {
    Search *search = &explore->search;
    RunOptions *options = &search->options;
    bool again = hosts_choose(options, explore->family, &explore->remark);
    if (!again && options->host == HOST_BUILTIN && options->moves_to & HOST_BIT(HOST_NODE) &&
        search_has_sockets(family_main(explore->family))) {
        buf_truncate(&explore->remark, 0);
        buf_puts(&explore->remark, _("the script uses sockets, so it is explored on Node"));
        hosts_use(options, HOST_NODE);
        again = true;
    }
    options->moves_to = 0;
    if (again) {
        explore->method->free(explore->state);
        begin_search(explore);
    }
    return again;
}

static void on_step(uv_idle_t *step) {
    Explore *explore = step->data;
    Search *search = &explore->search;
    uv_idle_stop(step);
    free_run(explore);
    search->report.runs++;
    ExploreStatus status = starts_again(explore)
                               ? EXPLORE_RUNNING
                               : explore->method->learn(explore->state, &explore->family);
    end_run(explore);
    if (status == EXPLORE_RUNNING && start_run(explore, step->loop, &search->detail) < 0)
        status = EXPLORE_FAILED;
    if (status != EXPLORE_RUNNING)
        end_search(explore, status);
    explore->observer(explore->context);
}

const char *explore_obstacle(const RunOptions *options) {
    if (run_options_is_recording(options))
        return _("a recording cannot be explored, as that runs the script anew: name the script");
    if (options->host != HOST_NODE && options->clock == TRACE_CLOCK_REAL)
        return _("exploring needs the virtual clock or --node, since the built-in loop cannot be "
                 "steered on the real one");
    return NULL;
}

static void release(Explore *explore) {
    ExploreReport *report = &explore->search.report;
    explore->method->free(explore->state);
    for (size_t i = 0; i < report->outcome_count; i++)
        search_outcome_done(&report->outcomes[i]);
    free(report->outcomes);
    buf_done(&explore->search.detail);
    buf_done(&explore->remark);
    free(explore);
}

Explore *explore_start(uv_loop_t *loop, const RunOptions *options, ExploreOptions search,
                       RunObserver *observer, void *context, Buf *error) {
    const char *obstacle = explore_obstacle(options);
    if (obstacle) {
        buf_puts(error, obstacle);
        return NULL;
    }
    if (search.slack_ms > HOLDS_MAX_MS) {
        lang_add(error, _("--slack can be {limit} ms at most"), {"limit", NUMBER(HOLDS_MAX_MS)});
        return NULL;
    }
    search.slack_ms = search.slack_ms ? search.slack_ms : EXPLORE_DEFAULT_SLACK_MS;
    Explore *explore = mem_alloc(1, sizeof *explore);
    *explore = (Explore){.search = {.options = *options, .settings = search},
                         .asked_max_runs = search.max_runs,
                         .observer = observer,
                         .context = context};
    begin_search(explore);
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
    return &explore->search.report;
}

const char *explore_host_remark(const Explore *explore) {
    return buf_text(&explore->remark);
}

void explore_add_status(Buf *out, const Explore *explore) {
    const ExploreReport *report = &explore->search.report;
    const char *detail = buf_text(&explore->search.detail);
    if (report->status == EXPLORE_FAILED) {
        buf_puts(out, detail);
        return;
    }
    Buf state = {0};
    if (report->status == EXPLORE_FOUND)
        buf_puts(&state, C_("search", "found"));
    else if (report->status == EXPLORE_AT_LIMIT)
        lang_add(&state, _("not finished: {reason}"), {"reason", detail});
    else if (report->status == EXPLORE_STOPPED)
        buf_puts(&state, _("not finished: stopped"));
    else
        explore->method->add_status(&state, explore->state);
    size_t count = report->outcome_count;
    Buf found = {0};
    lang_add(&found,
             report->by_output ? P_("{count} output", "{count} outputs", count)
                               : P_("{count} outcome", "{count} outcomes", count),
             {"count", NUMBER(count)});
    lang_add(out,
             report->runs ? P_("{found} in {count} run; {state}",
                               "{found} in {count} runs; {state}", report->runs)
                          : "{state}",
             {"found", found.data}, {"count", NUMBER(report->runs)}, {"state", state.data});
    buf_done(&found);
    buf_done(&state);
}

void explore_add_slack(Buf *out, const Explore *explore) {
    explore->method->add_slack(out, explore->state);
}

void explore_stop(Explore *explore) {
    uv_idle_stop(&explore->step);
    end_run(explore);
    if (explore->search.report.status == EXPLORE_RUNNING)
        end_search(explore, EXPLORE_STOPPED);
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

const char *explore_cause_word(ExploreCause cause) {
#define X(id, word) word,
    static const char *const words[] = {"", EXPLORE_CAUSES(X)};
#undef X
    return words[cause];
}
