/* Prints each output as it is found, so that a long exploration is of use before it ends. */
#include "cli/cli.h"

#include "base/jsontext.h"
#include "base/mem.h"
#include "base/text.h"
#include "explore/explore.h"
#include "report/answer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* A longer output is shown from a little before where it leaves the first one. */
    MAX_SHOWN_LINES = 30,
    CONTEXT_LINES = 2,
};

static const char CLEAR_LINE[] = "\r\033[K";

typedef struct {
    Explore *explore;
    uv_signal_t interrupt;
    bool json;
    bool shows_progress;
    size_t printed;
} Session;

static void put_text(json_t *object, const char *key, const Buf *text) {
    json_object_set_new(object, key, jsontext_string(buf_text(text), text->len));
}

static void print_json(const ExploreOutcome *outcome) {
    json_t *object = mem_check(json_object());
    put_text(object, "output", &outcome->output);
    put_text(object, "schedule", &outcome->schedule);
    json_object_set_new(object, "code", json_integer(outcome->code));
    if (outcome->because.len)
        put_text(object, "because", &outcome->because);
    if (outcome->console.len != outcome->output.len)
        put_text(object, "console", &outcome->console);
    Buf line = {0};
    jsontext_add_line(&line, object);
    fputs(buf_text(&line), stdout);
    buf_done(&line);
}

/* Takes the next line off `*rest`, which must not be empty. */
static TimelineText take_line(TimelineText *rest) {
    const char *end = memchr(rest->text, '\n', rest->len);
    TimelineText line = {rest->text, end ? (size_t)(end - rest->text) : rest->len};
    size_t taken = line.len + (end != NULL);
    *rest = (TimelineText){rest->text + taken, rest->len - taken};
    return line;
}

static size_t count_lines(TimelineText text) {
    size_t count = 0;
    for (; text.len; count++)
        take_line(&text);
    return count;
}

static size_t count_shared_lines(TimelineText left, TimelineText right) {
    size_t count = 0;
    for (; left.len && right.len; count++) {
        TimelineText one = take_line(&left);
        TimelineText other = take_line(&right);
        if (one.len != other.len || memcmp(one.text, other.text, one.len) != 0)
            break;
    }
    return count;
}

static TimelineText console_of(const ExploreOutcome *outcome) {
    return (TimelineText){buf_text(&outcome->console), outcome->console.len};
}

/* The line at which it leaves the `first` output is marked. */
static void add_console(Buf *out, const ExploreOutcome *outcome, const ExploreOutcome *first) {
    TimelineText rest = console_of(outcome);
    size_t count = count_lines(rest);
    size_t shared = outcome == first ? 0 : count_shared_lines(rest, console_of(first));
    size_t from = count > MAX_SHOWN_LINES && shared > CONTEXT_LINES ? shared - CONTEXT_LINES : 0;
    if (from)
        buf_printf(out, "    (as output 1 up to line %zu)\n", from);
    for (size_t i = 0; i < count && i < from + MAX_SHOWN_LINES; i++) {
        TimelineText line = take_line(&rest);
        if (i < from)
            continue;
        buf_puts(out, outcome != first && i == shared ? "  > " : "    ");
        text_add_safe(out, line.text, line.len);
        buf_putc(out, '\n');
    }
    if (rest.len)
        buf_printf(out, "    (and on to line %zu; --json gives it all)\n", count);
    if (count == 0)
        buf_puts(out, "    (nothing printed)\n");
    if (outcome->code != 0 || first->code != 0)
        buf_printf(out, "    (exit code %u)\n", outcome->code);
}

/* Appends each line of `text` as a wrapped paragraph. */
static void add_wrapped(Buf *out, AnswerRole role, const Buf *text) {
    Answer answer = {0};
    for (TimelineText rest = {buf_text(text), text->len}; rest.len;) {
        TimelineText line = take_line(&rest);
        Buf paragraph = {0};
        buf_add(&paragraph, line.text, line.len);
        answer_add(&answer, role, TIMELINE_NEVER, &paragraph);
    }
    answer_add_text(out, &answer);
    answer_done(&answer);
}

static void print_text(const ExploreReport *report, size_t index) {
    const ExploreOutcome *outcome = &report->outcomes[index];
    Buf out = {0};
    buf_printf(&out, "Output %zu, with --schedule %s\n", index + 1, buf_text(&outcome->schedule));
    add_wrapped(&out, ANSWER_ITEM, &outcome->because);
    buf_putc(&out, '\n');
    add_console(&out, outcome, &report->outcomes[0]);
    puts(buf_text(&out));
    buf_done(&out);
}

static void print_new_outcomes(Session *session) {
    const ExploreReport *report = explore_report(session->explore);
    if (session->shows_progress)
        fputs(CLEAR_LINE, stderr);
    for (; session->printed < report->outcome_count; session->printed++) {
        if (session->json)
            print_json(&report->outcomes[session->printed]);
        else
            print_text(report, session->printed);
    }
    fflush(stdout);
}

static void on_progress(void *context) {
    Session *session = context;
    print_new_outcomes(session);
    if (ferror(stdout))
        explore_stop(session->explore);
    if (explore_report(session->explore)->status != EXPLORE_RUNNING) {
        uv_stop(session->interrupt.loop);
    } else if (session->shows_progress) {
        Buf status = {0};
        explore_add_status(&status, session->explore);
        fprintf(stderr, "exploring: %s (Ctrl-C stops)", buf_text(&status));
        buf_done(&status);
    }
}

static void on_interrupt(uv_signal_t *interrupt, int signal) {
    (void)signal;
    Session *session = interrupt->data;
    explore_stop(session->explore);
    on_progress(session);
}

static int conclude(const Session *session) {
    const ExploreReport *report = explore_report(session->explore);
    Buf status = {0};
    Buf slack = {0};
    explore_add_status(&status, session->explore);
    explore_add_slack(&slack, session->explore);
    int code = report->status == EXPLORE_FINISHED ? CLI_DONE : CLI_LIMIT;
    if (report->status == EXPLORE_FAILED) {
        code = cli_fail("%s", buf_text(&status));
    } else if (session->json && !ferror(stdout)) {
        cli_remark("%s. %s", buf_text(&status), buf_text(&slack));
    } else {
        Buf out = {0};
        buf_printf(&status, ".\n%s", buf_text(&slack));
        add_wrapped(&out, ANSWER_TEXT, &status);
        fputs(buf_text(&out), stdout);
        buf_done(&out);
    }
    buf_done(&status);
    buf_done(&slack);
    return report->outcome_count > 1 ? CLI_FINDING : code;
}

int command_explore(const CliArgs *args) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0)
        return cli_fail("cannot start an event loop: %s", uv_strerror(status));
    const char *term = getenv("TERM");
    Session session = {
        .json = args->json,
        .shows_progress = isatty(STDERR_FILENO) && term && strcmp(term, "dumb") != 0,
    };
    uv_signal_init(&loop, &session.interrupt);
    session.interrupt.data = &session;
    uv_signal_start(&session.interrupt, on_interrupt, SIGINT);

    Buf error = {0};
    session.explore = explore_start(&loop, &args->run, args->search, on_progress, &session, &error);
    while (session.explore && explore_report(session.explore)->status == EXPLORE_RUNNING)
        uv_run(&loop, UV_RUN_DEFAULT);
    status = session.explore ? conclude(&session) : cli_fail("%s", buf_text(&error));

    explore_free(session.explore);
    uv_close((uv_handle_t *)&session.interrupt, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buf_done(&error);
    return status;
}
