/* What the commands share: the parsed command line, exit codes and ways to report. */
#pragma once

#include "explore/explore.h"
#include "lang/prose.h"
#include "outline/outline.h"
#include "run/options.h"

typedef enum {
    CLI_DONE = 0,
    CLI_FINDING = 1,
    CLI_USAGE = 2, /* or unusable input */
    CLI_LIMIT = 3,
} CliStatus;

#define CLI_NO_STEP UINT64_MAX

typedef struct {
    /* Ready to start: `run.path` is the first FILE, and `run.source` the text of -e or "-". With
     * neither a FILE nor a command, `run.path` is NULL and `run.args` empty. */
    RunOptions run;
    const char *const *operands; /* those after the first FILE */
    int operand_count;
    char *const *argv; /* as typed, ended by NULL */

    const char *only; /* the PART of --only, or NULL */
    bool json;
    bool all; /* show the work of Node and node_modules too */
    const char *output_path;

    /* The viewer. */
    bool play;
    bool watch;
    bool predict;
    bool ascii;
    bool color; /* --color and NO_COLOR, already weighed */
    double speed;

    bool require_guaranteed;
    TraceHost against;
    ExploreOptions search;
    uint64_t until_fail;

    /* Export. */
    int columns, rows;                    /* 0 where not given */
    uint64_t at_step, from_step, to_step; /* CLI_NO_STEP where not given */
} CliArgs;

/* What the user types to run this program, with which every command that we suggest begins. */
const char *cli_program(void);
/* The npm package's launcher gives "npx loopscope" as `argv0` where it is not on the user's PATH.
 */
void cli_note_program(const char *argv0);

/* Prints "loopscope: …" and a newline on stderr, safely, and returns CLI_USAGE. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same for a remark that is no failure. */
void cli_remark(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same for a message, with its slots filled as by lang_add(). */
#define cli_say(text, ...) cli_fill(text, SLOTS(__VA_ARGS__))
void cli_fill(const char *text, const Slot *slots);
/* entry_choose(). Returns CLI_DONE, or CLI_USAGE with the reason printed. */
int cli_choose_entry(RunOptions *options, const char *name, Buf *storage);
/* Finds out before a run, which may be long or hard to repeat, that `path` can be written. Returns
 * CLI_DONE, or CLI_USAGE with the reason printed. */
int cli_check_writable(const char *path);
/* Remarks on each line of `gaps`, as on something that is not covered. */
void cli_remark_on_each_gap(const char *gaps);

/* A finished run, and the part of it that the command is about. */
typedef struct {
    RunOptions options; /* with the host that it came to run on */
    Family *family;
    Outline *outline;
    bool narrowed;      /* by --only */
    Scope scope;        /* if not, the main timeline's member */
    Timeline *timeline; /* the scope's */
} CliRun;

/* hosts_choose(), which also prints the remark. */
bool cli_choose_host(RunOptions *options, const Family *family);
/* run_to_end() on each host that the script turns out to need, which `options` is left with.
 * Returns the last run; or NULL, with the reason printed, for unusable input. */
Family *cli_run(RunOptions *options);
/* Runs to the end, and finds the part that `only` names, unless that is NULL or "all". Remarks on
 * an unusual ending go to stderr. Returns CLI_DONE or CLI_LIMIT; or CLI_USAGE, with the reason
 * printed and nothing to unload, for unusable input, which includes a script that does not parse.
 */
int cli_load(CliRun *run, const RunOptions *options, const char *only);
void cli_unload(CliRun *run);
/* The scope if the run is narrowed, or else NULL. */
const Scope *cli_only(const CliRun *run);
/* Two halves of cli_load(), for a command that runs the program itself. The first reports on a
 * finished run and returns its status; the second takes over `family` even if it fails. */
int cli_judge(const Family *family);
int cli_choose(CliRun *run, Family *family, const char *only);
/* The status of a check that found nothing: `status`, unless the trace lacks its start or end. */
int cli_all_clear(const CliRun *run, int status);
/* Say what the trace lacks; and, for an answer about one timeline, what else there is. */
void cli_remark_on_gaps(const CliRun *run);
void cli_remark_on_others(const CliRun *run);
/* Says what this system cannot see of a whole command. */
void cli_remark_on_platform(const RunOptions *options);
/* Says so if a run on Node could not keep to its schedule. */
void cli_remark_on_schedule(const RunOptions *options, Family *family);
/* Whether cli_judge() remarks on this ending: one that neither the program nor the user chose. */
bool cli_is_mishap(const TraceEvent *finish);
/* Whether the main script was refused because it does not parse. */
bool cli_is_unparsed(const Family *family);
/* The notes of the recording at `path`, which the caller frees; or NULL with the reason in `error`.
 */
char *cli_read_notes(const char *path, Buf *error);

/* Each returns the process's exit code. */
int command_view(const CliArgs *args);
int command_run(const CliArgs *args);
int command_trace(const CliArgs *args);
int command_record(const CliArgs *args);
int command_outline(const CliArgs *args);
int command_why(const CliArgs *args);
int command_findings(const CliArgs *args);
int command_diff(const CliArgs *args);
int command_explore(const CliArgs *args);
int command_export(const CliArgs *args);
