#include "cli/cli.h"

#include "base/text.h"
#include "report/diff.h"

#include <stdio.h>
#include <string.h>

static const char *const no_clicks[] = {NULL};

/* The two runs to make. With --against, the first is always on the built-in loop. */
static void choose_runs(const CliArgs *args, RunOptions runs[2]) {
    runs[0] = runs[1] = args->run;
    runs[0].pass_input = runs[1].pass_input = false; /* only one of them could have it */
    if (args->against == HOST_NONE) {
        runs[1].source = NULL;
        runs[1].source_len = 0;
        return;
    }
    runs[0].host = HOST_BUILTIN;
    runs[0].clicks = no_clicks;
    runs[1].host = args->against;
    runs[1].schedule = NULL;
    if (args->against == HOST_NODE) {
        runs[1].clock = TRACE_CLOCK_REAL;
    }
}

static void add_title(Buf *out, const CliArgs *args, const RunOptions runs[2],
                      const Timeline *timeline, int side) {
    const RunOptions *run = &runs[side];
    const TraceEvent *begin = timeline_begin(timeline);
    if (args->against == HOST_NONE) {
        text_add_safe(out, run->path, strlen(run->path));
        if (strcmp(runs[0].path, runs[1].path) == 0) {
            buf_printf(out, " (run %d)", side + 1);
        }
    } else if (run->host == HOST_NODE) {
        buf_puts(out, "Node");
        if (begin != NULL && begin->text_len > 0) {
            buf_putc(out, ' ');
            text_add_safe(out, begin->text, begin->text_len);
        }
    } else {
        buf_puts(out, run->host == HOST_BROWSER ? "the browser model" : "the built-in loop");
    }
}

/* Returns whether they differ. */
static bool print_diff(const CliArgs *args, const RunOptions runs[2],
                       Timeline *const timelines[2]) {
    Buf titles[2] = {0};
    for (int side = 0; side < 2; side++) {
        add_title(&titles[side], args, runs, timelines[side], side);
    }
    Diff diff = diff_compare((DiffSide){timelines[0], buf_text(&titles[0])},
                             (DiffSide){timelines[1], buf_text(&titles[1])});
    Buf text = {0};
    (args->json ? diff_add_json : diff_add_text)(&text, &diff);
    fputs(buf_text(&text), stdout);
    bool differs = diff.differs;
    diff_done(&diff);
    buf_done(&text);
    buf_done(&titles[0]);
    buf_done(&titles[1]);
    return differs;
}

static int compare(const CliArgs *args, const RunOptions runs[2]) {
    CliRun loaded[2];
    int status = cli_load(&loaded[0], &runs[0], args->only);
    if (status == CLI_USAGE) {
        return status;
    }
    int second_status = cli_load(&loaded[1], &runs[1], args->only);
    status = second_status != CLI_DONE ? second_status : status;
    if (second_status != CLI_USAGE) {
        Timeline *timelines[] = {loaded[0].timeline, loaded[1].timeline};
        cli_remark_on_others(&loaded[0]);
        status = cli_all_clear(&loaded[0], cli_all_clear(&loaded[1], status));
        status = print_diff(args, runs, timelines) ? CLI_FINDING : status;
        cli_unload(&loaded[1]);
    }
    cli_unload(&loaded[0]);
    return status;
}

int command_diff(const CliArgs *args) {
    if ((args->against != HOST_NONE) == (args->operand_count == 1) || args->run.path == NULL) {
        return cli_fail("diff takes two files, or one with --against node or --against browser");
    }
    RunOptions runs[2];
    choose_runs(args, runs);
    Buf entry = {0};
    int status = args->against ? CLI_DONE : cli_choose_entry(&runs[1], args->operands[0], &entry);
    if (status == CLI_DONE) {
        status = compare(args, runs);
    }
    buf_done(&entry);
    return status;
}
