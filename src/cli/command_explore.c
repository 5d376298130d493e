/* Prints each output as it is found, so that a long exploration is of use before it ends. */
#include "cli/cli.h"

#include "base/jsontext.h"
#include "base/mem.h"
#include "base/text.h"
#include "cli/keep.h"
#include "explore/explore.h"
#include "report/answer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /* A longer output is shown from a little before where it leaves the first one. */
    MAX_SHOWN_LINES = 30,
    CONTEXT_LINES = 2,
    USUAL_COLS = 80,
};

static const char CLEAR_LINE[] = "\r\033[K";

typedef struct {
    const CliArgs *args;
    Explore *explore;
    uv_signal_t interrupt;
    bool told_of_host;
    bool shows_progress;
    size_t printed;
} Session;

static void put_text(json_t *object, const char *key, const Buf *text) {
    json_object_set_new(object, key, jsontext_string(buf_text(text), text->len));
}

static json_t *list_failed(const Buf *names) {
    json_t *list = mem_check(json_array());
    for (const char *name = names->data; name < names->data + names->len; name += strlen(name) + 1)
        json_array_append_new(list, jsontext_string(name, strlen(name)));
    return list;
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
    if (outcome->cause) {
        json_object_set_new(object, "cause", json_string(explore_cause_word(outcome->cause)));
        json_object_set_new(object, "run", json_integer((json_int_t)outcome->run));
    }
    if (outcome->failed.len)
        json_object_set_new(object, "failed", list_failed(&outcome->failed));
    Buf account = {0};
    answer_add_text(&account, &outcome->account);
    if (account.len)
        put_text(object, "account", &account);
    buf_done(&account);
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

static void add_note(Buf *out, const char *text, size_t number) {
    buf_puts(out, "    ");
    prose_add_line(out, text, {"number", NUMBER(number)});
}

/* The line at which it leaves the `first` output is marked. */
static void add_console(Buf *out, const ExploreOutcome *outcome, const ExploreOutcome *first) {
    TimelineText rest = console_of(outcome);
    size_t count = count_lines(rest);
    size_t shared = outcome == first ? 0 : count_shared_lines(rest, console_of(first));
    size_t from = count > MAX_SHOWN_LINES && shared > CONTEXT_LINES ? shared - CONTEXT_LINES : 0;
    if (from)
        add_note(out, _("(as output 1 up to line {number})"), from);
    for (size_t i = 0; i < count && i < from + MAX_SHOWN_LINES; i++) {
        TimelineText line = take_line(&rest);
        if (i < from)
            continue;
        buf_puts(out, outcome != first && i == shared ? "  > " : "    ");
        text_add_safe(out, line.text, line.len);
        buf_putc(out, '\n');
    }
    if (rest.len)
        add_note(out, _("(and on to line {number}; --json gives it all)"), count);
    if (count == 0)
        add_note(out, _("(nothing printed)"), 0);
    if (outcome->code != 0 || first->code != 0)
        add_note(out, _("(exit code {number})"), outcome->code);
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

/* The command that runs the same program on Node under that schedule. */
static void add_command(Buf *out, const char *verb, const RunOptions *run, const Buf *schedule) {
    Buf word = {0};
    buf_printf(&word, "--node%s%s", run->node_path ? "=" : "",
               run->node_path ? run->node_path : "");
    buf_printf(out, "%s %s", cli_program(), verb);
    text_add_shell_word(out, word.data);
    buf_puts(out, " --schedule ");
    text_add_shell_word(out, buf_text(schedule));
    buf_truncate(&word, 0);
    if (run->source && strcmp(run->path, "[eval]") == 0) {
        buf_puts(out, " -e");
        buf_add(&word, run->source, run->source_len);
    } else if (run->path) {
        buf_puts(&word, run->source ? "-" : run->path);
    }
    if (run->path) {
        buf_putc(out, ' ');
        text_add_shell_word(out, word.data);
    }
    for (const char *const *arg = run->args; *arg; arg++) {
        buf_puts(out, arg == run->args ? " -- " : " ");
        text_add_shell_word(out, *arg);
    }
    buf_putc(out, '\n');
    buf_done(&word);
}

static void add_account(Buf *out, const Session *session, const ExploreOutcome *outcome) {
    answer_add_text(out, &outcome->account);
    if (!outcome->cause || !outcome->because.len)
        return;
    buf_printf(out, "%s\n  ", _("Replay it:"));
    add_command(out, "run ", &session->args->run, &outcome->schedule);
    buf_printf(out, "%s\n  ", _("Watch it:"));
    add_command(out, "", &session->args->run, &outcome->schedule);
}

static void print_text(const Session *session, const ExploreReport *report, size_t index) {
    const ExploreOutcome *outcome = &report->outcomes[index];
    Buf out = {0};
    if (report->by_output) {
        prose_add_line(&out, _("Output {number}, with --schedule {schedule}"),
                       {"number", NUMBER(index + 1)}, {"schedule", buf_text(&outcome->schedule)});
        if (!outcome->cause)
            add_wrapped(&out, ANSWER_ITEM, &outcome->because);
        buf_putc(&out, '\n');
        add_console(&out, outcome, &report->outcomes[0]);
        buf_puts(&out, outcome->account.count ? "\n" : "");
    }
    add_account(&out, session, outcome);
    puts(buf_text(&out));
    buf_done(&out);
}

static void print_news(Session *session) {
    const ExploreReport *report = explore_report(session->explore);
    if (session->shows_progress)
        fputs(CLEAR_LINE, stderr);
    const char *remark = explore_host_remark(session->explore);
    if (*remark && !session->told_of_host)
        cli_remark("%s", remark);
    session->told_of_host = *remark;
    for (; session->printed < report->outcome_count; session->printed++) {
        if (session->args->json)
            print_json(&report->outcomes[session->printed]);
        else
            print_text(session, report, session->printed);
    }
    fflush(stdout);
}

/* One that wrapped could not be cleared. */
static void show_progress(const Session *session) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    Buf status = {0};
    Buf progress = {0};
    Buf line = {0};
    explore_add_status(&status, session->explore);
    lang_add(&progress, _("exploring: {state} (Ctrl-C stops)"), {"state", status.data});
    text_add_clipped(&line, progress.data, progress.len,
                     (size.ws_col ? size.ws_col : USUAL_COLS) - 1);
    fputs(buf_text(&line), stderr);
    buf_done(&status);
    buf_done(&progress);
    buf_done(&line);
}

static void on_progress(void *context) {
    Session *session = context;
    print_news(session);
    if (ferror(stdout))
        explore_stop(session->explore);
    if (explore_report(session->explore)->status != EXPLORE_RUNNING)
        uv_stop(session->interrupt.loop);
    else if (session->shows_progress)
        show_progress(session);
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
    } else if (session->args->json && !ferror(stdout)) {
        cli_remark("%s. %s", buf_text(&status), buf_text(&slack));
    } else {
        Buf out = {0};
        Answer sentence = {0};
        answer_say(&sentence, ANSWER_TEXT, TIMELINE_NEVER, _("{sentence}."),
                   {"sentence", buf_text(&status)});
        answer_add_text(&out, &sentence);
        answer_done(&sentence);
        add_wrapped(&out, ANSWER_TEXT, &slack);
        fputs(buf_text(&out), stdout);
        buf_done(&out);
    }
    buf_done(&status);
    buf_done(&slack);
    return report->outcome_count > 1 ? CLI_FINDING : code;
}

/* On the built-in loop a schedule gives the same run each time, so that is made afresh. */
static int record_outcome(RunOptions options, const ExploreOutcome *outcome, const char *path) {
    CliRun run;
    options.schedule = buf_text(&outcome->schedule);
    options.variables = true;
    if (cli_load(&run, &options, NULL) == CLI_USAGE)
        return CLI_USAGE;
    int status = keep_save(run.family, &options, path);
    cli_unload(&run);
    return status;
}

static int record_pair(const RunOptions *options, const ExploreReport *report,
                       const char *const paths[2]) {
    const ExploreOutcome *usual = &report->outcomes[0];
    const ExploreOutcome *other = &report->outcomes[1];
    for (size_t i = 2; i < report->outcome_count && other->code == usual->code; i++)
        other = report->outcomes[i].code != usual->code ? &report->outcomes[i] : other;
    bool is_reversed = usual->code && !other->code;
    int status = record_outcome(*options, is_reversed ? usual : other, paths[0]);
    return status ? status : record_outcome(*options, is_reversed ? other : usual, paths[1]);
}

static int keep_runs(const Session *session, const char *const paths[2]) {
    const ExploreReport *report = explore_report(session->explore);
    const RunOptions *options = &session->args->run;
    int status = CLI_DONE;
    if (report->outcome_count < 2 || (report->host == HOST_NODE && !report->failing)) {
        cli_say(_("nothing is saved, since no two runs differed"));
        return CLI_DONE;
    }
    if (report->host != HOST_NODE)
        status = record_pair(options, report, paths);
    else if ((status = keep_save(report->failing, options, paths[0])) == CLI_DONE)
        status = keep_save(report->passing, options, paths[1]);
    Buf text = {0};
    keep_add_diff_command(&text, paths[1], paths[0]);
    if (status == CLI_DONE)
        fprintf(session->args->json ? stderr : stdout, "%s\n", text.data);
    buf_done(&text);
    return status;
}

static int explore_on(uv_loop_t *loop, const CliArgs *args, const char *const paths[2]) {
    const char *term = getenv("TERM");
    Session session = {
        .args = args,
        .shows_progress = isatty(STDERR_FILENO) && term && strcmp(term, "dumb") != 0,
    };
    uv_signal_init(loop, &session.interrupt);
    session.interrupt.data = &session;
    uv_signal_start(&session.interrupt, on_interrupt, SIGINT);

    Buf error = {0};
    ExploreOptions search = args->search;
    search.keeps_runs = paths[0] != NULL;
    session.explore = explore_start(loop, &args->run, search, on_progress, &session, &error);
    if (session.explore) {
        cli_say(args->run.path ? _("this runs the script many times, side effects and all")
                               : _("this runs the command many times, side effects and all"));
        int unread = 0;
        if (!isatty(STDIN_FILENO) && ioctl(STDIN_FILENO, FIONREAD, &unread) == 0 && unread > 0)
            cli_say(_("the runs get no standard input; to give them some, explore a command such "
                      "as sh -c 'node app.js < input'"));
        on_progress(&session);
    }
    while (session.explore && explore_report(session.explore)->status == EXPLORE_RUNNING)
        uv_run(loop, UV_RUN_DEFAULT);
    int status = session.explore ? conclude(&session) : cli_fail("%s", buf_text(&error));
    if (status != CLI_USAGE && paths[0] && keep_runs(&session, paths) != CLI_DONE)
        status = CLI_USAGE;

    explore_free(session.explore);
    /* A Ctrl-C that comes too late to stop the search must not take its exit code. */
    sigset_t late;
    sigemptyset(&late);
    sigaddset(&late, SIGINT);
    sigprocmask(SIG_BLOCK, &late, NULL);
    uv_close((uv_handle_t *)&session.interrupt, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    buf_done(&error);
    return status;
}

int command_explore(const CliArgs *args) {
    const char *path = args->output_path;
    Buf pass_path = {0};
    int status = CLI_DONE;
    if (path) {
        keep_add_pass_path(&pass_path, path);
        status = keep_check_destination(path) ? CLI_USAGE : keep_check_destination(pass_path.data);
    }
    uv_loop_t loop;
    int problem = status == CLI_DONE ? uv_loop_init(&loop) : 0;
    if (problem < 0) {
        status = cli_fail("cannot start an event loop: %s", uv_strerror(problem));
    } else if (status == CLI_DONE) {
        status = explore_on(&loop, args, (const char *[]){path, pass_path.data});
        uv_loop_close(&loop);
    }
    buf_done(&pass_path);
    return status;
}
