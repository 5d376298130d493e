/* Prints while the program runs, so that `trace | head` ends and a server can be followed. Printing
 * goes in small pieces between reads of the ring, and only when it will not block: a slow reader of
 * our output must not retime a program on the real clock. */
#include "cli/cli.h"

#include "report/findings.h"
#include "report/json.h"
#include "report/listing.h"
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
};

typedef struct {
    Timeline *timeline;
    Run *run;
    uv_idle_t idle;
    uv_timer_t retry;
    bool json;
    Listing listing;
    JsonListing lines;
    Buf text;
    size_t written_bytes;
    int write_error; /* an errno */
} Printer;

static bool advance(Printer *printer) {
    /* Until a task starts, it may yet turn out that there is nothing to print but an error. */
    if (timeline_run_count(printer->timeline) == 0 && !timeline_finish(printer->timeline))
        return false;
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

static void on_idle(uv_idle_t *idle) {
    Printer *printer = idle->data;
    if (timeline_finish(printer->timeline) || !refill(printer)) {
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

static void print_findings(Printer *printer) {
    Findings findings = findings_collect(printer->timeline);
    if (findings.count)
        buf_putc(&printer->text, '\n');
    findings_add_text(&printer->text, printer->timeline, &findings);
    findings_done(&findings);
    write_text(printer, true);
}

static int print_rest(Printer *printer) {
    if (cli_is_unparsed(printer->timeline))
        return cli_judge(printer->timeline);
    while (!printer->write_error && refill(printer))
        write_text(printer, true);
    if (!printer->json && !printer->write_error)
        print_findings(printer);
    if (printer->write_error == EPIPE)
        return CLI_DONE;
    if (printer->write_error)
        return cli_fail("cannot write to standard output: %s", strerror(printer->write_error));
    return cli_judge(printer->timeline);
}

static int trace(Printer *printer, uv_loop_t *loop, const RunOptions *options) {
    Buf error = {0};
    /* A recording is read whole first: a damaged one is refused, not half printed. */
    bool live = !run_options_is_recording(options);
    printer->run =
        run_start(loop, options, printer->timeline, live ? on_events : NULL, printer, &error);
    bool ran = printer->run && run_wait(printer->run, &error) == 0;
    int status = ran ? print_rest(printer) : cli_fail("%s", buf_text(&error));
    run_free(printer->run);
    buf_done(&error);
    return status;
}

int command_trace(const CliArgs *args) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0)
        return cli_fail("cannot start an event loop: %s", uv_strerror(status));
    Printer printer = {.timeline = timeline_new(), .json = args->json};
    printer.listing = (Listing){.timeline = printer.timeline, .all = args->all};
    printer.lines = (JsonListing){.timeline = printer.timeline};
    uv_idle_init(&loop, &printer.idle);
    uv_timer_init(&loop, &printer.retry);
    printer.idle.data = printer.retry.data = &printer;

    status = trace(&printer, &loop, &args->run);

    uv_close((uv_handle_t *)&printer.idle, NULL);
    uv_close((uv_handle_t *)&printer.retry, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buf_done(&printer.text);
    timeline_free(printer.timeline);
    return status;
}
