#include "cli/cli.h"

#include "ui/export/export.h"
#include "ui/scene/layout.h"

#include <sys/param.h>

enum {
    DEFAULT_COLUMNS = 80,
    DEFAULT_ROWS = 24
};

static uint32_t step_number(uint64_t given) {
    return (uint32_t)MIN(given, TIMELINE_NEVER);
}

static ExportOptions options_of(const CliArgs *args) {
    uint64_t first = args->at_step != CLI_NO_STEP ? args->at_step : args->from_step;
    return (ExportOptions){
        .format = args->output_path ? export_format_of(args->output_path) : EXPORT_NONE,
        .columns = args->columns ? args->columns : DEFAULT_COLUMNS,
        .rows = args->rows ? args->rows : DEFAULT_ROWS,
        .speed = args->speed > 0 ? args->speed : 1,
        .from_step = first != CLI_NO_STEP ? step_number(first) : 0,
        .to_step = step_number(args->to_step),
        .still = args->at_step != CLI_NO_STEP,
        .unfolded = args->all,
        .ascii = args->ascii,
    };
}

/* What can be refused before the script runs. */
static int check(const CliArgs *args, const ExportOptions *options) {
    if (options->format == EXPORT_NONE)
        return cli_fail("export needs -o with a name that ends in .html, .svg, .cast or .json");
    if (options->still && options->format != EXPORT_SVG)
        return cli_fail("--at makes a still picture, so -o must end in .svg");
    if (options->still && (args->from_step != CLI_NO_STEP || args->to_step != CLI_NO_STEP))
        return cli_fail("--at is one step, and --from and --to a range: give one or the other");
    if (options->from_step > options->to_step)
        return cli_fail("--from %u comes after --to %u", options->from_step, options->to_step);
    if (options->columns < LAYOUT_MIN_COLUMNS || options->rows < LAYOUT_MIN_ROWS)
        return cli_fail("--size %dx%d is too small for the panels, which need %dx%d",
                        options->columns, options->rows, LAYOUT_MIN_COLUMNS, LAYOUT_MIN_ROWS);
    Buf error = {0};
    int status = export_check_overwrite(args->output_path, options->format, &error) < 0
                     ? cli_fail("%s", error.data)
                     : cli_check_writable(args->output_path);
    buf_done(&error);
    return status;
}

int command_export(const CliArgs *args) {
    ExportOptions options = options_of(args);
    int status = check(args, &options);
    if (status != CLI_DONE)
        return status;
    if (options.format == EXPORT_HTML && (args->columns || args->ascii))
        cli_remark("--size and --ascii do not apply to a page, which the browser lays out");
    RunOptions run = args->run;
    run.variables = options.format != EXPORT_PERFETTO && run.detail == DETAIL_FULL;
    CliRun loaded;
    status = cli_load(&loaded, &run, args->only);
    if (status == CLI_USAGE)
        return status;
    Timeline *timeline = loaded.timeline;
    Buf process = {0};
    if (loaded.narrowed)
        outline_add_short_title(&process, loaded.outline, loaded.scope.member);
    options.part = loaded.scope.part;
    options.process = process.data;
    options.is_terminal = loaded.scope.member == MEMBER_TERMINAL;
    /* A range of steps is of one timeline. */
    bool is_ranged = args->from_step != CLI_NO_STEP || args->to_step != CLI_NO_STEP;
    if (options.format == EXPORT_PERFETTO && !loaded.narrowed && !is_ranged &&
        family_count(loaded.family) > MEMBER_ROOT + 1)
        options.whole = loaded.outline;
    (options.whole ? cli_remark_on_gaps : cli_remark_on_others)(&loaded);

    const TraceEvent *finish = timeline_finish(timeline);
    if (finish->code && !cli_is_mishap(finish))
        cli_say(_("the program exited with code {code}"), {"code", NUMBER(finish->code)});
    Notes *notes = notes_new(timeline);
    notes_print_problems(notes, stderr);
    Buf message = {0};
    ExportStatus written = export_write(timeline, notes, options, args->output_path, &message);
    if (written == EXPORT_FAILED) {
        status = cli_fail("%s", buf_text(&message));
    } else if (written == EXPORT_CUT) {
        cli_remark("%s", buf_text(&message));
        status = CLI_LIMIT;
    }
    buf_done(&message);
    buf_done(&process);
    notes_free(notes);
    cli_unload(&loaded);
    return status;
}
