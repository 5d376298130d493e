#include "cli/cli.h"

#include "base/mem.h"
#include "base/text.h"
#include "explore/held.h"
#include "outline/choose.h"
#include "outline/coverage.h"
#include "platform/platform.h"
#include "run/entry.h"
#include "run/hosts.h"
#include "run/replay.h"
#include "run/run.h"
#include "storage/save.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *program = "loopscope";

const char *cli_program(void) {
    return program;
}

void cli_note_program(const char *argv0) {
    if (!argv0 || strcmp(argv0, "npx loopscope") != 0)
        return;
    program = argv0;
    /* npx passes a signal only to the shell that it put between us, which dies of it. */
    const char *event = getenv("npm_lifecycle_event");
    if (event && strcmp(event, "npx") == 0)
        platform_end_with_parent();
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list args) {
    Buf raw = {0};
    Buf safe = {0};
    buf_vprintf(&raw, format, args);
    while (raw.len && raw.data[raw.len - 1] == '\n')
        buf_truncate(&raw, raw.len - 1);
    text_add_safe_lines(&safe, raw.data, raw.len);
    fflush(stdout);
    fprintf(stderr, "loopscope: %s\n", buf_text(&safe));
    buf_done(&raw);
    buf_done(&safe);
}

int cli_fail(const char *format, ...) {
    va_list args;
    va_start(args, format);
    complain(format, args);
    va_end(args);
    return CLI_USAGE;
}

void cli_remark(const char *format, ...) {
    va_list args;
    va_start(args, format);
    complain(format, args);
    va_end(args);
}

void cli_fill(const char *text, const Slot *slots) {
    Buf remark = {0};
    lang_fill(&remark, text, slots);
    cli_remark("%s", buf_text(&remark));
    buf_done(&remark);
}

void cli_remark_on_each_gap(const char *gaps) {
    char *lines = mem_strdup(gaps);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) && *line;)
        cli_say(_("not covered: {gap}"), {"gap", line});
    free(lines);
}

int cli_choose_entry(RunOptions *options, const char *name, Buf *storage) {
    Buf error = {0};
    int status =
        entry_choose(options, name, storage, &error) < 0 ? cli_fail("%s", error.data) : CLI_DONE;
    buf_done(&error);
    return status;
}

int cli_check_writable(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return CLI_DONE; /* opening a pipe just to try would end its reader */
    Save save;
    Buf error = {0};
    int verdict = save_begin(&save, path, &error) < 0 ? cli_fail("%s", error.data) : CLI_DONE;
    if (verdict == CLI_DONE)
        save_abandon(&save);
    buf_done(&error);
    return verdict;
}

/* The last thing on the console but for what 'exit' listeners print, if it is an error for this
 * reason. */
static bool find_last_error(const Timeline *timeline, TraceReason reason, TraceEvent *error) {
    for (uint32_t nth = timeline_console_count(timeline); nth-- > 0;) {
        uint32_t at = timeline_console_event(timeline, nth);
        *error = timeline_event(timeline, at);
        if (error->type == TRACE_ERROR)
            return error->reason == reason;
        uint32_t run = timeline_run_around(timeline, at);
        if (run == TIMELINE_NEVER || timeline_run(timeline, run)->phase != PHASE_EXIT)
            break;
    }
    return false;
}

bool cli_is_unparsed(const Family *family) {
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++)
        if (id != family_main_id(family) && family_member(family, id)->traced)
            return false;
    const Timeline *timeline = family_main(family);
    TraceEvent error;
    /* Node's module loader runs tasks of its own before it parses the script. */
    const TraceEvent *begin = timeline_begin(timeline);
    bool unstarted = timeline_run_count(timeline) == 0 || (begin && begin->host == HOST_NODE);
    return unstarted && find_last_error(timeline, REASON_SYNTAX, &error);
}

bool cli_is_mishap(const TraceEvent *finish) {
    return finish->reason != REASON_STOPPED && (finish->limit || finish->reason || finish->signal);
}

static void remark_on_error(const TraceEvent *error) {
    const char *newline = memchr(error->text, '\n', error->text_len);
    size_t len = newline ? (size_t)(newline - error->text) : error->text_len;
    Buf text = {0};
    label_add_error_line(&text, error, (TimelineText){error->text, len});
    buf_add(&text, error->text + len, error->text_len - len);
    cli_remark("%s", buf_text(&text));
    buf_done(&text);
}

int cli_judge(const Family *family) {
    const Timeline *timeline = family_main(family);
    const TraceEvent *finish = family_finish(family);
    TraceEvent error;
    if (finish->reason == REASON_FAULT)
        return cli_fail("%.*s", (int)finish->text_len, finish->text);
    if (cli_is_unparsed(family) && find_last_error(timeline, REASON_SYNTAX, &error)) {
        remark_on_error(&error);
        return CLI_USAGE;
    }
    if (find_last_error(timeline, REASON_UNSUPPORTED, &error))
        remark_on_error(&error);

    if (finish->text_len && !finish->limit)
        cli_remark("%.*s", (int)finish->text_len, finish->text);
    if (cli_is_mishap(finish)) {
        Buf ending = {0};
        phrase_add_ended(&ending, _("the run {ended}"), finish);
        cli_remark("%s", ending.data);
        buf_done(&ending);
    }
    return finish->limit ? CLI_LIMIT : CLI_DONE;
}

void cli_remark_on_schedule(const RunOptions *options, Family *family) {
    Buf misfit = {0};
    if (options->schedule && options->host == HOST_NODE)
        held_add_misfit(&misfit, family, options->schedule);
    if (misfit.len)
        cli_remark("%s", misfit.data);
    buf_done(&misfit);
}

int cli_choose(CliRun *run, Family *family, const char *only) {
    *run = (CliRun){.family = family,
                    .outline = outline_new(family),
                    .narrowed = only && strcmp(only, "all") != 0,
                    .scope = {family_main_id(family), 0}};
    Buf error = {0};
    if (run->narrowed && outline_choose(run->outline, only, &run->scope, &error) < 0) {
        cli_fail("%s", error.data);
        buf_done(&error);
        cli_unload(run);
        return CLI_USAGE;
    }
    run->timeline = family_open(family, run->scope.member);
    return CLI_DONE;
}

bool cli_choose_host(RunOptions *options, const Family *family) {
    Buf remark = {0};
    bool again = hosts_choose(options, family, &remark);
    if (remark.len)
        cli_remark("%s", remark.data);
    buf_done(&remark);
    return again;
}

Family *cli_run(RunOptions *options) {
    Family *family = NULL;
    Buf error = {0};
    bool ran = false;
    do {
        family_free(family);
        family = family_new();
        ran = run_to_end(options, family, NULL, NULL, &error) == 0;
    } while (ran && cli_choose_host(options, family));
    if (!ran) {
        cli_fail("%s", buf_text(&error));
        family_free(family);
    }
    buf_done(&error);
    return ran ? family : NULL;
}

int cli_load(CliRun *run, const RunOptions *options, const char *only) {
    RunOptions chosen = *options;
    Family *family = cli_run(&chosen);
    int status = family ? cli_judge(family) : CLI_USAGE;
    if (status == CLI_USAGE) {
        family_free(family);
        return status;
    }
    cli_remark_on_schedule(&chosen, family);
    if (cli_choose(run, family, only) == CLI_USAGE)
        return CLI_USAGE;
    run->options = chosen;
    return status;
}

void cli_unload(CliRun *run) {
    outline_free(run->outline);
    family_free(run->family);
    *run = (CliRun){0};
}

const Scope *cli_only(const CliRun *run) {
    return run->narrowed ? &run->scope : NULL;
}

int cli_all_clear(const CliRun *run, int status) {
    bool lacks = trace_finish_is_cut(family_finish(run->family)) || family_dropped_us(run->family);
    return lacks ? CLI_LIMIT : status;
}

void cli_remark_on_gaps(const CliRun *run) {
    Buf gaps = {0};
    coverage_add_member_gaps(&gaps, run->outline, cli_only(run));
    cli_remark_on_each_gap(buf_text(&gaps));
    buf_done(&gaps);
}

void cli_remark_on_platform(const RunOptions *options) {
    if (PLATFORM_SEES_PROCESSES || options->path || !options->args[0])
        return;
    Buf gap = {0};
    prose_add_line(&gap, _("any node that was started without the probe, which only Linux shows"));
    cli_remark_on_each_gap(gap.data);
    buf_done(&gap);
}

void cli_remark_on_others(const CliRun *run) {
    Buf others = {0};
    if (!run->narrowed)
        coverage_add_others(&others, run->outline, run->scope.member);
    if (others.len)
        cli_remark("%s", others.data);
    buf_done(&others);
    if (family_is_known(run->family) || family_dropped_us(run->family))
        cli_remark_on_gaps(run);
}

char *cli_read_notes(const char *path, Buf *error) {
    Family *family = family_new();
    const Timeline *timeline = family_main(family);
    Replay replay;
    int status = replay_open(&replay, &(RunOptions){.path = path}, family, error);
    /* The notes come before the first event. */
    while (status == 0 && timeline_count(timeline) == 0)
        replay_read(&replay, 1);
    TimelineText notes = timeline_notes(timeline);
    char *copy = status == 0 ? mem_dup(notes.text, notes.len) : NULL;
    replay_done(&replay);
    family_free(family);
    return copy;
}
