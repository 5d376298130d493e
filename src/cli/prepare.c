#include "cli/prepare.h"

#include "lang/locale.h"
#include "platform/platform.h"
#include "trace/holds.h"
#include "trace/schedule.h"
#include "ui/lesson/lesson.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum {
    MAX_SCREEN_SIDE = 500,
    MAX_LAST_S = 1 << 30, /* longer than any run */
};

static int choose_host(CliArgs *args, const Given *given) {
    RunOptions *run = &args->run;
    if (given->builtin && (given->browser || (given->node && given->against != AGAINST_NODE)))
        return cli_fail("--builtin and %s are different event loops: choose one",
                        given->browser ? "--browser" : "--node");
    if (given->node && given->browser)
        return cli_fail("--node and --browser are different event loops: choose one");
    if (given->against)
        args->against = given->against == AGAINST_NODE ? HOST_NODE : HOST_BROWSER;
    /* With --against node, --node=PATH only says which one. */
    bool holds = run->schedule && holds_are_meant(run->schedule);
    bool on_node = (given->node && args->against != HOST_NODE) || holds;
    if (holds && (given->browser || given->builtin || given->against))
        return cli_fail("that schedule holds operations of Node's, so it cannot go with %s",
                        given->browser   ? "--browser"
                        : given->builtin ? "--builtin"
                                         : "--against");
    if (on_node && given->clock == TRACE_CLOCK_VIRTUAL)
        return cli_fail("--node runs on the real clock; only the built-in loop has a virtual one");
    if (run->schedule && !on_node && given->clock == TRACE_CLOCK_REAL)
        return cli_fail("--schedule needs the built-in loop's virtual clock, so not --clock real");

    run->host = on_node ? HOST_NODE : given->browser ? HOST_BROWSER : HOST_BUILTIN;
    run->node_path = given->node && *given->node ? given->node : NULL;
    run->clicks = given->clicks;
    if (on_node || given->clock == TRACE_CLOCK_REAL)
        run->clock = TRACE_CLOCK_REAL;
    return 0;
}

/* `run` is to behave as one program, and `diff` to compare like with like. */
static void choose_moves(RunOptions *run, const Given *given, CommandBit command) {
    struct stat status;
    bool is_read_once =
        run->path && !run->source && stat(run->path, &status) == 0 && !S_ISREG(status.st_mode);
    if (given->builtin || command & (FOR_RUN | FOR_DIFF) || is_read_once)
        run->moves_to = 0;
    if (run->schedule || given->clock == TRACE_CLOCK_VIRTUAL)
        run->moves_to &= ~HOST_BIT(HOST_NODE);
}

static int check_schedule(const RunOptions *run) {
    if (!run->schedule)
        return 0;
    Schedule schedule = {0};
    Buf error = {0};
    int status = run->host == HOST_NODE ? holds_parse(&(Holds){0}, run->schedule, &error)
                                        : schedule_parse(&schedule, run->schedule, &error);
    status = status < 0 ? cli_fail("%s", error.data) : 0;
    schedule_done(&schedule);
    buf_done(&error);
    return status;
}

static void override_limit(uint64_t *limit, double given, uint64_t unit) {
    if (given < 0)
        return;
    *limit = (uint64_t)(given * (double)unit);
    if (given > 0 && *limit == 0)
        *limit = 1;
}

static void choose_limits(RunOptions *run, const Given *given, CommandBit command) {
    RunLimits *limits = &run->limits;
    uint64_t virtual_ms = (uint64_t)RUN_DEFAULT_MAX_TIME_S * 1000;
    uint64_t real_ms = (uint64_t)RUN_DEFAULT_MAX_REAL_TIME_S * 1000;
    /* Someone is watching and can quit, so only a script that spins is timed out. */
    if (command == FOR_VIEW && given->max_time_s < 0) {
        limits->time_is_cpu = PLATFORM_SEES_PROCESSES;
        real_ms = 0;
    }
    bool real = run->clock == TRACE_CLOCK_REAL;
    limits->time_ms = real ? real_ms : virtual_ms;
    limits->other_time_ms = real ? virtual_ms : real_ms;
    if (command == FOR_EXPORT)
        limits->events = RUN_DEFAULT_MAX_EXPORT_EVENTS;
    limits->cuts_chains = command == FOR_FINDINGS && given->max_events < 0;
    if (command == FOR_RUN) {
        limits->events = limits->time_ms = limits->output_bytes = 0;
        /* A hold may be in any of them. */
        limits->processes = run->schedule ? 0 : 1;
    }
    if (run->last_us)
        limits->events = limits->time_ms = limits->other_time_ms = limits->output_bytes = 0;
    override_limit(&limits->processes, given->max_processes, 1);
    override_limit(&limits->events, given->max_events, 1);
    override_limit(&limits->time_ms, given->max_time_s, 1000);
    override_limit(&limits->other_time_ms, given->max_time_s, 1000);
    override_limit(&limits->output_bytes, given->max_output_mb, RUN_MEGABYTE);
    override_limit(&limits->memory_bytes, given->max_memory_mb, RUN_MEGABYTE);
    override_limit(&limits->script_bytes, given->max_script_mb, RUN_MEGABYTE);
}

static int choose_window(RunOptions *run, const Given *given, CommandBit command) {
    if (given->last_s <= 0)
        return 0;
    if (!(command & (FOR_VIEW | FOR_RECORD)))
        return cli_fail(
            "--last needs a terminal for the viewer; without one, use `loopscope record`");
    if (given->notes_path)
        return cli_fail(
            "notes count steps from the start of a run, so --notes cannot go with --last");
    run->last_us = MAX((int64_t)(MIN(given->last_s, MAX_LAST_S) * 1e6), 1);
    return 0;
}

static void choose_detail(RunOptions *run, const Given *given, CommandBit command) {
    /* `run` traces only what the probe or a limit needs. */
    bool needs_trace = run->host == HOST_NODE || run->limits.events || run->limits.output_bytes;
    if (given->detail)
        run->detail = (TraceDetail)given->detail;
    else if (command == FOR_RUN)
        run->detail = needs_trace ? DETAIL_TASKS : DETAIL_NONE;
    /* Rewritten code computes more slowly, and would be blamed for it. */
    run->keeps_source = command == FOR_FINDINGS && !given->detail;
}

/* Under `--node … -- COMMAND` there is no FILE, though there can be other operands. */
static bool starts_with_file(const CommandLine *line, const RunOptions *run) {
    if (line->given.eval || line->operand_count == 0)
        return false;
    if (run->host != HOST_NODE || !run->args[0])
        return true;
    return line->operand_count > line->command->max_operands ||
           (line->operand_count > line->command->min_operands &&
            access(line->operands[0], F_OK) == 0);
}

/* Whether FILE is more likely a command that we do not have, such as "help" or "trce". */
static bool is_stray_word(const RunOptions *run) {
    return run->path && !run->source && !strpbrk(run->path, "./-") && access(run->path, F_OK) < 0;
}

static int check_operands(const CliArgs *args, const Command *command) {
    const RunOptions *run = &args->run;
    bool has_program = run->path || (run->host == HOST_NODE && run->args[0]);
    if (!has_program && run->args[0])
        return cli_fail("to trace the command after --, add --node");
    if (!has_program && command->bit == FOR_VIEW && run->host != HOST_NODE)
        return 0;
    if (!has_program || args->operand_count < command->min_operands)
        return cli_fail("usage: loopscope %s%s%s (see --help)", command->name,
                        *command->name ? " " : "", *command->name ? command->usage : "--node FILE");
    if (command->bit & (FOR_VIEW | FOR_TRACE) && is_stray_word(run))
        return cli_fail("%s is neither a command nor a file (see --help)", run->path);
    if (args->operand_count <= command->max_operands)
        return 0;
    return cli_fail("unexpected argument '%s' (a script's own arguments go after --)",
                    args->operands[command->max_operands]);
}

static int choose_program(Prepared *prepared, const CommandLine *line) {
    CliArgs *args = &prepared->args;
    RunOptions *run = &args->run;
    bool has_file = starts_with_file(line, run);
    args->operands = line->operands + has_file;
    args->operand_count = line->operand_count - has_file;
    if (has_file && cli_choose_entry(run, line->operands[0], &prepared->entry) != CLI_DONE)
        return CLI_USAGE;
    if (line->given.eval) {
        run->path = "[eval]";
        run->source = line->given.eval;
        run->source_len = strlen(run->source);
    }
    if (check_operands(args, line->command) != 0)
        return CLI_USAGE;

    bool piped = has_file && strcmp(run->path, "-") == 0;
    run->pass_input = !piped && !(line->command->bit & (FOR_VIEW | FOR_EXPLORE));
    if (!piped)
        return 0;
    Buf error = {0};
    if (run_options_read_script(run, "-", &prepared->piped_script, &error) < 0)
        cli_fail("%s", error.data);
    run->path = "[stdin]";
    run->source = buf_text(&prepared->piped_script);
    run->source_len = prepared->piped_script.len;
    int status = error.len ? CLI_USAGE : 0;
    buf_done(&error);
    return status;
}

/* What on the command line cannot do without running FILE, or NULL. */
static const char *find_need_for_script(const CliArgs *args, const Command *command) {
    if (command->refuses_recording)
        return command->name;
    if (args->run.schedule)
        return "--schedule";
    if (args->against)
        return "--against";
    /* The host may be meant for diff's other file. */
    if (args->run.host == HOST_BUILTIN || command->bit == FOR_DIFF)
        return NULL;
    return args->run.host == HOST_NODE ? "--node" : "--browser";
}

static int check_recording(const CliArgs *args, const Command *command) {
    const char *needs_script = find_need_for_script(args, command);
    if (needs_script && run_options_is_recording(&args->run))
        return cli_fail("%s has to run the script, and %s is a recording", needs_script,
                        args->run.path);
    return 0;
}

/* Markup means the browser model, and so does a person at the page. */
static int check_page(CliArgs *args) {
    RunOptions *run = &args->run;
    if (run_options_is_page(run)) {
        if (run->host == HOST_NODE || args->against)
            return cli_fail("%s is a page, which only the browser model runs: leave out %s",
                            run->path, args->against ? "--against" : "--node");
        run->host = HOST_BROWSER;
    }
    if (run->clicks[0] && run->host != HOST_BROWSER && args->against != HOST_BROWSER)
        return cli_fail("--click needs --browser or a page, and so does --type");
    return 0;
}

/* A walkthrough's notes can say how it is to be run. */
static void heed_script_header(Prepared *prepared) {
    RunOptions *run = &prepared->args.run;
    struct stat status;
    if (!run->path || run->host == HOST_NODE || prepared->args.against ||
        run_options_is_recording(run))
        return;
    Buf script = {0};
    Buf ignored = {0}; /* the run itself reports a script that cannot be read */
    if (run->source)
        buf_add(&script, run->source, run->source_len);
    else if (stat(run->path, &status) == 0 && S_ISREG(status.st_mode))
        run_options_read_script(run, run->path, &script, &ignored);
    notes_header_read(&prepared->header, buf_text(&script), ignored.len ? 0 : script.len);
    lesson_apply_header(run, &prepared->header);
    buf_done(&script);
    buf_done(&ignored);
}

static int choose_screen(CliArgs *args, const Given *given) {
    const char *no_color = getenv("NO_COLOR");
    args->color =
        given->color == COLOR_ALWAYS || (given->color != COLOR_NEVER && !(no_color && *no_color));
    if (!given->size)
        return 0;
    char *end = NULL;
    long columns = strtol(given->size, &end, 10);
    long rows = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || columns < 1 || rows < 1 || columns > MAX_SCREEN_SIDE || rows > MAX_SCREEN_SIDE)
        return cli_fail("--size takes columns and rows up to %d, such as 100x30, not '%s'",
                        MAX_SCREEN_SIDE, given->size);
    args->columns = (int)columns;
    args->rows = (int)rows;
    return 0;
}

/* The locale chooses only for what people read: a script may read a report. */
static void choose_language(CliArgs *args, const Given *given, CommandBit command) {
    const char *extension = args->output_path ? strrchr(args->output_path, '.') : NULL;
    bool is_json = args->json || (extension && strcasecmp(extension, ".json") == 0);
    const Language *language = command & (FOR_VIEW | FOR_EXPORT) ? locale_language() : ENGLISH;
    if (given->language)
        language = &LANGUAGES[given->language - 1];
    if (command == FOR_VIEW && !locale_adopt(language))
        args->ascii = true;
    if (args->ascii && !locale_survives_ascii(language)) {
        cli_remark("'%s' needs %s, so this is in English", language->code,
                   given->args.ascii ? "more than --ascii" : "a UTF-8 terminal");
        language = ENGLISH;
    }
    lang_use(is_json ? ENGLISH : language);
}

static int read_notes(Prepared *prepared, const char *path) {
    if (!path)
        return 0;
    Buf error = {0};
    prepared->notes = cli_read_notes(path, &error);
    prepared->args.run.notes = prepared->notes;
    int status = prepared->notes ? 0 : cli_fail("--notes: %s", error.data);
    buf_done(&error);
    return status;
}

int prepare_args(Prepared *prepared, const CommandLine *line) {
    const Given *given = &line->given;
    *prepared = (Prepared){.args = given->args};
    CliArgs *args = &prepared->args;
    args->run.self_path = prepared->self_path;
    args->run.called_as = cli_program();
    int status = uv_exepath(prepared->self_path, &(size_t){sizeof prepared->self_path});
    if (status < 0)
        return cli_fail("cannot find this program's own file: %s", uv_strerror(status));
    if (choose_host(args, given) != 0 || choose_screen(args, given) != 0 ||
        check_schedule(&args->run) != 0 ||
        choose_window(&args->run, given, line->command->bit) != 0)
        return CLI_USAGE;
    choose_language(args, given, line->command->bit);
    choose_limits(&args->run, given, line->command->bit);
    choose_detail(&args->run, given, line->command->bit);
    if (choose_program(prepared, line) != 0 || check_recording(args, line->command) != 0 ||
        check_page(args) != 0)
        return CLI_USAGE;
    choose_moves(&args->run, given, line->command->bit);
    heed_script_header(prepared);
    return read_notes(prepared, given->notes_path);
}

void prepare_done(Prepared *prepared) {
    buf_done(&prepared->entry);
    buf_done(&prepared->piped_script);
    notes_header_done(&prepared->header);
    free(prepared->notes);
}
