/* Prints while the program runs, so that `trace | head` ends and a server can be followed. Printing
 * goes in small pieces between reads of the ring, and only when it will not block: a slow reader of
 * our output must not retime a program on the real clock. */
#include "cli/cli.h"

#include "report/json.h"
#include "report/json_merge.h"
#include "report/listing.h"
#include "report/survey.h"
#include "run/hosts.h"
#include "run/run.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    EVENTS_PER_TURN = 2048,
    /* How far a program on the virtual clock may run ahead of what has been printed. */
    AHEAD_EVENTS = 1 << 16,
    RETRY_MS = 10,
    /* How long printing waits to see whether the script starts again on another host. */
    PATIENCE_MS = 1500,
};

typedef struct {
    Family *family;
    const Timeline *timeline; /* the one being printed */
    RunOptions options;
    Run *run;
    uint64_t quiet_until_ms; /* 0 until the script has begun */
    uv_idle_t idle;
    uv_timer_t retry;
    bool json;
    bool ends_with_run; /* its last event is to tell how the whole command ended */
    Listing listing;
    JsonListing lines;
    JsonMerge *merge; /* for every timeline at once; or NULL */
    Buf text;
    size_t written_bytes;
    int write_error; /* an errno */
} Printer;

static void aim(Printer *printer, const Timeline *timeline, TracePart only) {
    printer->timeline = timeline;
    printer->listing = (Listing){.timeline = timeline, .all = printer->listing.all, .only = only};
    printer->lines = (JsonListing){.timeline = timeline, .only = only};
}

static bool advance(Printer *printer) {
    if (printer->merge)
        return json_merge_advance(printer->merge, &printer->text);
    /* Until a task starts, it may yet turn out that there is nothing to print but an error. */
    if (timeline_run_count(printer->timeline) == 0 && !timeline_finish(printer->timeline))
        return false;
    if (printer->ends_with_run) {
        const TraceEvent *finish = family_finish(printer->family);
        uint32_t position = printer->json ? printer->lines.position : printer->listing.position;
        if (!finish && timeline_finish(printer->timeline) &&
            position + 1 == timeline_count(printer->timeline))
            return false;
        printer->lines.finish = printer->listing.finish = finish;
    }
    return printer->json ? json_advance(&printer->lines, &printer->text)
                         : listing_advance(&printer->listing, &printer->text);
}

/* Makes more text if the last has all gone out. Returns whether there may be more to come at once.
 */
static bool refill(Printer *printer) {
    if (printer->written_bytes < printer->text.len)
        return true;
    buf_truncate(&printer->text, 0);
    printer->written_bytes = 0;
    int count = 0;
    while (count < EVENTS_PER_TURN && advance(printer))
        count++;
    return count > 0;
}

/* Returns false if it stopped because a write could block. */
static bool write_text(Printer *printer, bool may_block) {
    while (printer->written_bytes < printer->text.len && !printer->write_error) {
        size_t len = printer->text.len - printer->written_bytes;
        if (poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, may_block ? -1 : 0) == 0)
            return false;
        if (!may_block && len > PIPE_BUF)
            len = PIPE_BUF;
        ssize_t written = write(STDOUT_FILENO, printer->text.data + printer->written_bytes, len);
        if (written >= 0)
            printer->written_bytes += (size_t)written;
        else if (errno != EINTR && errno != EAGAIN)
            printer->write_error = errno;
    }
    return true;
}

static void on_events(void *context);

static void on_retry(uv_timer_t *timer) {
    on_events(timer->data);
}

/* Nothing that has been printed can be taken back, so a run that may yet be replaced gets a while
 * to end first. */
static bool keeps_quiet(Printer *printer) {
    uint64_t now_ms = uv_now(printer->retry.loop);
    if (!printer->quiet_until_ms && timeline_run_count(printer->timeline))
        printer->quiet_until_ms = now_ms + PATIENCE_MS;
    if (hosts_may_move(&printer->options, printer->family)) {
        if (!printer->quiet_until_ms || hosts_is_leaving(printer->family))
            return true;
        if (now_ms < printer->quiet_until_ms && timeline_count(printer->timeline) < AHEAD_EVENTS) {
            uv_timer_start(&printer->retry, on_retry, printer->quiet_until_ms - now_ms, 0);
            return true;
        }
        printer->options.moves_to = 0;
    }
    return false;
}

static void on_idle(uv_idle_t *idle) {
    Printer *printer = idle->data;
    if (family_finish(printer->family) || keeps_quiet(printer) || !refill(printer)) {
        uv_idle_stop(idle);
    } else if (!write_text(printer, false)) {
        uv_idle_stop(idle);
        uv_timer_start(&printer->retry, on_retry, RETRY_MS, 0);
    } else if (printer->write_error) {
        uv_idle_stop(idle);
        run_stop(printer->run);
    }
    uint32_t printed = printer->json ? printer->lines.position : printer->listing.position;
    run_hold_at(printer->run, printed + AHEAD_EVENTS);
}

static void on_events(void *context) {
    Printer *printer = context;
    uv_idle_start(&printer->idle, on_idle);
}

static void print_to_end(Printer *printer) {
    while (!printer->write_error && refill(printer))
        write_text(printer, true);
}

static void print_each_listing(Printer *printer, const CliRun *run) {
    const char *lead_in = "";
    for (MemberId id = MEMBER_ROOT; id < family_count(run->family); id++) {
        const Timeline *timeline = family_open(run->family, id);
        if (!timeline)
            continue;
        const OutlineRow *row = outline_find(run->outline, (Scope){id, 0});
        buf_printf(&printer->text, "%s== %s %s\n", lead_in, row->id, row->name);
        lead_in = "\n";
        aim(printer, timeline, 0);
        print_to_end(printer);
        family_close(run->family, id);
    }
    const Timeline *terminal = family_open(run->family, MEMBER_TERMINAL);
    if (terminal) {
        buf_printf(&printer->text, "\n== %s\n", _("terminal: all that the command printed"));
        aim(printer, terminal, 0);
        print_to_end(printer);
    }
}

static void print_findings(Printer *printer, const CliRun *run) {
    Survey survey = survey_make(run->outline, cli_only(run), false);
    if (survey.count)
        buf_printf(&printer->text, "\n%s", survey.findings.data);
    write_text(printer, true);
    survey_done(&survey);
}

static void print_rest(Printer *printer, const CliRun *run, const char *only) {
    bool everything = only && !run->narrowed;
    if (run->narrowed)
        aim(printer, run->timeline, run->scope.part);
    if (everything && printer->json)
        printer->merge = json_merge_new(run->family);
    if (everything && !printer->json)
        print_each_listing(printer, run);
    else
        print_to_end(printer);
    json_merge_free(printer->merge);
    if (!printer->json && !printer->write_error)
        print_findings(printer, run);
}

/* Frees the printer's family. */
static int conclude(Printer *printer, const char *only) {
    CliRun run;
    Family *family = printer->family;
    if (cli_choose(&run, family, only) == CLI_USAGE)
        return CLI_USAGE;
    if (!cli_is_unparsed(family))
        print_rest(printer, &run, only);
    int status = CLI_DONE;
    if (printer->write_error && printer->write_error != EPIPE)
        status = cli_fail("cannot write to standard output: %s", strerror(printer->write_error));
    if (!printer->write_error) {
        status = cli_judge(family);
        (only && !run.narrowed ? cli_remark_on_gaps : cli_remark_on_others)(&run);
    }
    cli_unload(&run);
    return status;
}

static bool run_once(Printer *printer, uv_loop_t *loop, bool live, Buf *error) {
    family_free(printer->family);
    printer->family = family_new();
    aim(printer, family_main(printer->family), 0);
    printer->run = run_start(loop, &printer->options, printer->family, live ? on_events : NULL,
                             printer, error);
    bool ran = printer->run && run_wait(printer->run, error) == 0;
    run_free(printer->run);
    return ran;
}

static int trace(Printer *printer, uv_loop_t *loop, const char *only) {
    Buf error = {0};
    /* A recording is read whole first: a damaged one is refused, not half printed. And which part a
     * name means is known only at the end. */
    bool live = !run_options_is_recording(&printer->options) && !only;
    bool ran = false;
    do
        ran = run_once(printer, loop, live, &error);
    while (ran && cli_choose_host(&printer->options, printer->family));
    int status = ran ? conclude(printer, only) : cli_fail("%s", buf_text(&error));
    if (!ran)
        family_free(printer->family);
    buf_done(&error);
    return status;
}

int command_trace(const CliArgs *args) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0)
        return cli_fail("cannot start an event loop: %s", uv_strerror(status));
    Printer printer = {.options = args->run,
                       .json = args->json,
                       .ends_with_run = !args->only,
                       .listing.all = args->all};
    uv_idle_init(&loop, &printer.idle);
    uv_timer_init(&loop, &printer.retry);
    printer.idle.data = printer.retry.data = &printer;

    status = trace(&printer, &loop, args->only);

    uv_close((uv_handle_t *)&printer.idle, NULL);
    uv_close((uv_handle_t *)&printer.retry, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buf_done(&printer.text);
    return status;
}
