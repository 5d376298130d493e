#include "cli/cli.h"

#include "cli/keep.h"
#include "notes/notes.h"
#include "outline/coverage.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static void report_note_problems(const Timeline *timeline) {
    Notes *notes = notes_new(timeline);
    notes_print_problems(notes, stderr);
    notes_free(notes);
}

/* `record` shows none of the program's output, so it would not be seen otherwise. */
static void report_crash(const CliRun *run) {
    const OutlineRow *row = outline_find(run->outline, (Scope){family_main_id(run->family), 0});
    /* What stopped a script for want of a built-in has been told already. */
    if (row->crash && row->crash != REASON_UNSUPPORTED)
        cli_remark("the program died of %s", row->remark);
}

static void report_contents(const CliRun *run) {
    if (!family_is_known(run->family) || outline_count(run->outline) == 1) {
        if (family_dropped_us(run->family))
            cli_remark_on_gaps(run);
        return;
    }
    Buf counts = {0};
    coverage_add_counts(&counts, run->outline);
    cli_remark("it holds %s; `%s outline` lists them", counts.data, cli_program());
    cli_remark_on_gaps(run);
    buf_done(&counts);
}

static int record_once(const RunOptions *options, const char *path) {
    CliRun run;
    int status = cli_load(&run, options, NULL);
    if (status == CLI_USAGE) {
        if (keep_holds_anything(path))
            cli_remark("%s is kept as it was", path);
        return status;
    }
    if (keep_save(run.family, options, path) == CLI_DONE) {
        report_crash(&run);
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
static int hunt_once(Hunt *hunt, RunOptions *options) {
    int status = CLI_DONE;
    if (hunt->input_at >= 0)
        lseek(STDIN_FILENO, hunt->input_at, SEEK_SET);
    Family *family = cli_run(options);
    if (!family)
        return CLI_USAGE;
    const TraceEvent *finish = family_finish(family);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    if (cli_is_unparsed(family)) {
        status = cli_judge(family);
    } else if (finish->reason == REASON_STOPPED) {
        hunt->interrupted = true;
    } else {
        bool failed = finish->code || finish->signal || finish->limit;
        Outcome *outcome = failed ? &hunt->failed : &hunt->passed;
        if (outcome->count++ == 0) {
            if (failed)
                cli_judge(family);
            status = keep_save(family, options, outcome->path);
        }
    }
    family_free(family);
    return status;
}

static void print_verdict(const Hunt *hunt, const RunOptions *options) {
    Buf text = {0};
    uint64_t total = hunt->passed.count + hunt->failed.count;
    buf_printf(&text, "%" PRIu64 " of %" PRIu64 " runs failed.", hunt->failed.count, total);
    if (hunt->failed.count && hunt->passed.count) {
        buf_putc(&text, ' ');
        keep_add_diff_command(&text, hunt->passed.path, hunt->failed.path);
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

static int record_until_fail(RunOptions *options, const char *path, uint64_t max_runs) {
    Buf pass_path = {0};
    keep_add_pass_path(&pass_path, path);

    Hunt hunt = {.passed.path = pass_path.data,
                 .failed.path = path,
                 .input_at = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    int status = keep_check_destination(pass_path.data);
    for (uint64_t run = 1; run <= max_runs && status == CLI_DONE && !hunt.interrupted &&
                           !(hunt.passed.count && hunt.failed.count);
         run++) {
        fprintf(stderr, "run %" PRIu64 " of %" PRIu64 " (%" PRIu64 " passed, %" PRIu64 " failed)%s",
                run, max_runs, hunt.passed.count, hunt.failed.count,
                isatty(STDERR_FILENO) ? "\r" : "\n");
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
        return cli_fail("record needs a file to write: -o OUT%s", KEEP_EXTENSION);
    if (args->until_fail && run_options_is_recording(&options))
        return cli_fail("--until-fail has to run the script, and %s is a recording", options.path);
    if (keep_check_destination(path) != CLI_DONE)
        return CLI_USAGE;
    return args->until_fail ? record_until_fail(&options, path, args->until_fail)
                            : record_once(&options, path);
}
