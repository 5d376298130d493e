#include "cli/cli.h"

#include "base/text.h"
#include "notes/notes.h"
#include "outline/coverage.h"
#include "run/run.h"
#include "trace/recording.h"
#include "ui/export/export.h"
#include "words/label.h"
#include "words/phrase.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char EXTENSION[] = ".loop";

/* Finds out before the run, which may be long or hard to repeat, that it can be saved. */
static int check_destination(const char *path) {
    if (strcmp(path, "-") == 0)
        return cli_fail("a recording is not text: give -o the name of a file");
    if (export_format_of(path) != EXPORT_NONE)
        return cli_fail("record writes a %s file; for %s, use `loopscope export`", EXTENSION, path);
    Buf error = {0};
    int status = recording_check_overwrite(path, &error) < 0 ? cli_fail("%s", error.data)
                                                             : cli_check_writable(path);
    buf_done(&error);
    return status;
}

static bool holds_anything(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

static bool is_same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Finds an uncaught error for want of the program's code, which says more of where it ran than of
 * what it does: a module that does not load, or a built-in that the host lacks. */
static bool find_load_failure(const Timeline *timeline, TraceEvent *error) {
    for (uint32_t nth = 0; nth < timeline_console_count(timeline); nth++) {
        *error = timeline_event(timeline, timeline_console_event(timeline, nth));
        if (error->type == TRACE_ERROR && !error->caught &&
            (error->internal || error->reason == REASON_SYNTAX ||
             error->reason == REASON_UNSUPPORTED))
            return true;
    }
    return false;
}

static bool holds_unloaded_run(const char *path) {
    Family *old = family_new();
    Buf ignored = {0}; /* what cannot be read to its end is judged by its start */
    TraceEvent error;
    run_to_end(&(RunOptions){.path = path}, old, NULL, NULL, &ignored);
    bool unloaded = find_load_failure(family_main(old), &error);
    buf_done(&ignored);
    family_free(old);
    return unloaded;
}

/* Refuses to replace a recording with one that is worth less. */
static int check_replacement(const Family *family, const RunOptions *options, const char *path) {
    const Timeline *timeline = family_main(family);
    if (options->path && is_same_file(options->path, path) &&
        trace_finish_is_cut(family_finish(family)))
        return cli_fail("%s is kept as it was, since it could not be read to its end", path);
    TraceEvent error;
    if (!find_load_failure(timeline, &error) || holds_unloaded_run(path))
        return CLI_DONE;
    if (error.reason != REASON_UNSUPPORTED) {
        TimelineText message = phrase_error_message(&error);
        cli_remark("%.*s", (int)message.len, message.text);
    }
    return cli_fail("%s is kept as it was, since this run could not load all that it needs; to "
                    "record that, give -o another name",
                    path);
}

/* Recording again over a walkthrough keeps the notes that were written in it, unless it brings
 * others. */
static void carry_over_notes(Timeline *timeline, const char *path) {
    Buf error = {0};
    char *old = cli_read_notes(path, &error);
    TimelineText brought = timeline_notes(timeline);
    if (!old) {
        cli_remark("%s; any notes in it are not carried over", buf_text(&error));
    } else if (*old && brought.len == 0) {
        cli_remark("keeping the notes that %s has", path);
        TraceEvent notes = {.type = TRACE_NOTES, .text = old, .text_len = strlen(old)};
        timeline_append(timeline, &notes, &error);
    } else if (*old && strcmp(old, brought.text) != 0) {
        cli_remark("the notes that were brought along replace those that %s has", path);
    }
    free(old);
    buf_done(&error);
}

static int save(Family *family, const RunOptions *options, const char *path) {
    if (holds_anything(path)) {
        if (check_replacement(family, options, path) != CLI_DONE)
            return CLI_USAGE;
        carry_over_notes(family_main(family), path);
    }
    Buf text = {0};
    int status = CLI_DONE;
    if (family_save(family, path, &text) < 0) {
        status = cli_fail("%s", text.data);
    } else if (cli_is_mishap(family_finish(family))) {
        cli_remark("saved %s, with all that came before", path);
    } else {
        label_add_finish(&text, family_finish(family));
        cli_remark("saved %s (the program %s)", path, text.data);
    }
    buf_done(&text);
    return status;
}

static void report_note_problems(const Timeline *timeline) {
    Notes *notes = notes_new(timeline);
    notes_print_problems(notes, stderr);
    notes_free(notes);
}

static void report_contents(const CliRun *run) {
    if (!family_is_known(run->family) || outline_count(run->outline) == 1)
        return;
    Buf counts = {0};
    coverage_add_counts(&counts, run->outline);
    cli_remark("it holds %s; `loopscope outline` lists them", counts.data);
    cli_remark_on_gaps(run);
    buf_done(&counts);
}

static int record_once(const RunOptions *options, const char *path) {
    CliRun run;
    int status = cli_load(&run, options, NULL);
    if (status == CLI_USAGE) {
        if (holds_anything(path))
            cli_remark("%s is kept as it was", path);
        return status;
    }
    if (save(run.family, options, path) == CLI_DONE) {
        report_contents(&run);
        report_note_problems(run.timeline);
    } else {
        status = CLI_USAGE;
    }
    cli_unload(&run);
    return status;
}

typedef struct {
    const char *path;
    uint64_t count;
} Outcome;

typedef struct {
    Outcome passed;
    Outcome failed; /* a hang that reaches a limit counts too */
    bool interrupted;
    off_t input_at; /* where each run starts to read standard input; negative unless it is a file */
} Hunt;

/* Runs once, and saves the run if it is the first with its outcome. */
static int hunt_once(Hunt *hunt, const RunOptions *options) {
    Family *family = family_new();
    Buf error = {0};
    int status = CLI_DONE;
    if (hunt->input_at >= 0)
        lseek(STDIN_FILENO, hunt->input_at, SEEK_SET);
    bool ran = run_to_end(options, family, NULL, NULL, &error) == 0;
    const TraceEvent *finish = family_finish(family);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    if (!ran) {
        status = cli_fail("%s", buf_text(&error));
    } else if (cli_is_unparsed(family)) {
        status = cli_judge(family);
    } else if (finish->reason == REASON_STOPPED) {
        hunt->interrupted = true;
    } else {
        bool failed = finish->code || finish->signal || finish->limit;
        Outcome *outcome = failed ? &hunt->failed : &hunt->passed;
        if (outcome->count++ == 0) {
            if (failed)
                cli_judge(family);
            status = save(family, options, outcome->path);
        }
    }
    buf_done(&error);
    family_free(family);
    return status;
}

static void print_verdict(const Hunt *hunt, const RunOptions *options) {
    Buf text = {0};
    uint64_t total = hunt->passed.count + hunt->failed.count;
    buf_printf(&text, "%" PRIu64 " of %" PRIu64 " runs failed.", hunt->failed.count, total);
    if (hunt->failed.count && hunt->passed.count) {
        buf_puts(&text, " To see where a passing and a failing run part:\n  loopscope diff ");
        text_add_shell_word(&text, hunt->passed.path);
        buf_putc(&text, ' ');
        text_add_shell_word(&text, hunt->failed.path);
    } else if (options->clock == TRACE_CLOCK_VIRTUAL) {
        buf_puts(&text, " The virtual clock times every run alike: try --node or --clock real,\n"
                        "or let `loopscope explore` vary the timing.");
    }
    puts(text.data);
    if (hunt->input_at < 0 && !isatty(STDIN_FILENO) && hunt->failed.count && hunt->passed.count)
        cli_remark(
            "the runs shared a pipe as standard input; if they read it, give them a file with <");
    buf_done(&text);
}

static int record_until_fail(const RunOptions *options, const char *path, uint64_t max_runs) {
    size_t stem_len = strlen(path);
    if (stem_len >= strlen(EXTENSION) &&
        strcmp(path + stem_len - strlen(EXTENSION), EXTENSION) == 0)
        stem_len -= strlen(EXTENSION);
    Buf pass_path = {0};
    buf_printf(&pass_path, "%.*s.pass%s", (int)stem_len, path, EXTENSION);

    Hunt hunt = {.passed.path = pass_path.data,
                 .failed.path = path,
                 .input_at = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    int status = check_destination(pass_path.data);
    for (uint64_t run = 1; run <= max_runs && status == CLI_DONE && !hunt.interrupted &&
                           !(hunt.passed.count && hunt.failed.count);
         run++) {
        fprintf(stderr, "run %" PRIu64 " of %" PRIu64 " (%" PRIu64 " passed, %" PRIu64 " failed)%s",
                run, max_runs, hunt.passed.count, hunt.failed.count,
                isatty(STDERR_FILENO) ? "" : "\n");
        status = hunt_once(&hunt, options);
    }
    if (status == CLI_DONE) {
        print_verdict(&hunt, options);
        status = hunt.failed.count ? CLI_FINDING : CLI_DONE;
    }
    buf_done(&pass_path);
    return status;
}

int command_record(const CliArgs *args) {
    const char *path = args->output_path;
    RunOptions options = args->run;
    options.variables = true;
    if (!path)
        return cli_fail("record needs a file to write: -o OUT%s", EXTENSION);
    if (args->until_fail && run_options_is_recording(&options))
        return cli_fail("--until-fail has to run the script, and %s is a recording", options.path);
    if (check_destination(path) != CLI_DONE)
        return CLI_USAGE;
    return args->until_fail ? record_until_fail(&options, path, args->until_fail)
                            : record_once(&options, path);
}
