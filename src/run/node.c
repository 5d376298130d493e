/* Starts the user's own node, or a command that will start it, with the probe's preload in
 * NODE_OPTIONS. src/probe/preload/environment.js is the other end of every variable that is set
 * here.
 */
#include "run/launch.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/prose.h"
#include "lang/stored.h"
#include "platform/intercept.h"
#include "platform/platform.h"
#include "run/node_program.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_EVAL_BYTES = 128 * 1024 - 16, /* Linux's limit on one argument, less some room */
    COMPLAINT_COLS = 200,
    COMMAND_COLS = 48, /* enough to recognise a command by */
    MAX_NAMED = 4,
};

static char *find_preload(const RunOptions *options, Buf *error) {
    Buf folder = {0};
    char *found = launch_find(options, "preload.js", &folder);
    if (!found)
        lang_add(error,
                 _("the probe for --node is not in {folder}; install loopscope again, built where "
                   "Node's headers (libnode-dev) are present"),
                 {"folder", folder.data});
    buf_done(&folder);
    return found;
}

static void add_node_options(LaunchWords *env, const char *preload) {
    const char *theirs = getenv("NODE_OPTIONS");
    Buf ours = {0};
    buf_puts(&ours, "--require \"");
    for (const char *at = preload; *at; at++) {
        if (*at == '"' || *at == '\\')
            buf_putc(&ours, '\\');
        buf_putc(&ours, *at);
    }
    buf_putc(&ours, '"');
    launch_add(env, "NODE_OPTIONS=%s%s%s", ours.data, theirs ? " " : "", theirs ? theirs : "");
    launch_add(env, "LOOPSCOPE_PROBE_OPTION=%s", ours.data);
    buf_done(&ours);
}

/* Makes the node that was named the one that a command finds. */
static void add_to_path(LaunchWords *env, const char *node_path) {
    char *absolute = realpath(node_path, NULL);
    const char *path = getenv("PATH");
    if (absolute)
        launch_add(env, "PATH=%s:%s", dirname(absolute), path ? path : "");
    free(absolute);
}

static void make_env(LaunchWords *env, const RunOptions *options, const char *address,
                     const char *preload) {
    char *home = getcwd(NULL, 0);
    add_node_options(env, preload);
    launch_add(env, "LOOPSCOPE_PROBE_DOOR=%s", address);
    launch_add(env, "LOOPSCOPE_PROBE_PROGRAM=%s", options->self_path);
    launch_add(env, "LOOPSCOPE_PROBE_DETAIL=%s", trace_detail_word(options->detail));
    if (options->variables)
        launch_add(env, "LOOPSCOPE_PROBE_VARIABLES=1");
    launch_add(env, "LOOPSCOPE_PROBE_HOME=%s", home ? home : "/");
    launch_add(env, "LOOPSCOPE_PROBE_MAIN=%s", options->path ? options->path : "");
    launch_add(env, "LOOPSCOPE_PROBE_EVAL=%s", options->source ? options->path : "[eval]");
    /* With one process to trace, and that one known, its children need not be disturbed. */
    if (options->path && options->limits.processes == 1)
        launch_add(env, "LOOPSCOPE_PROBE_ALONE=1");
    if (options->choices)
        launch_add(env, "LOOPSCOPE_PROBE_OPERATIONS=1");
    if (options->schedule) {
        launch_add(env, "LOOPSCOPE_PROBE_SCHEDULE=%s", options->schedule);
        launch_add(env, "UV_USE_IO_URING=0");
    }
    if (!options->path && options->node_path)
        add_to_path(env, options->node_path);
    free(home);
}

/* Has the user's files rewritten, for their lines. */
static void ask_for_lines(Launch *launch) {
    Buf address = {0};
    launch->shelf_fd = platform_shared_file(&address);
    launch_add(&launch->env, "LOOPSCOPE_PROBE_LINES=1");
    launch_add(&launch->env, "LOOPSCOPE_PROBE_SHELF=%s", buf_text(&address));
    buf_done(&address);
}

static void make_argv(LaunchWords *argv, const RunOptions *options, const char *node) {
    if (options->path) {
        launch_add(argv, "%s", node);
        if (options->source) {
            /* Only as a word of its own does fork() keep it from the child, which would run it
             * again. Node takes such a word for a missing one if it is empty or starts with "-". */
            bool needs_space = !options->source_len || *options->source == '-';
            launch_add(argv, "--eval");
            launch_add(argv, "%s%.*s", needs_space ? " " : "", (int)options->source_len,
                       options->source);
        }
        launch_add(argv, "--");
        if (!options->source)
            launch_add(argv, "%s", options->typed_path ? options->typed_path : options->path);
    }
    for (const char *const *arg = options->args; *arg; arg++)
        launch_add(argv, "%s", *arg);
}

/* A preload that may not start a messenger says why on standard error. */
static bool add_spoken_failure(Buf *remark, const char *complaint) {
    static const char lead_in[] = "loopscope: ";
    const char *line = strstr(complaint, lead_in);
    if (!line)
        return false;
    line += strlen(lead_in);
    text_add_clipped(remark, line, strcspn(line, "\n"), COMPLAINT_COLS);
    return true;
}

/* The caller frees it. */
static char *quote_command(const Member *member) {
    Buf name = {0};
    buf_putc(&name, '`');
    text_add_clipped(&name, buf_text(&member->name), member->name.len, COMMAND_COLS);
    buf_putc(&name, '`');
    return buf_take(&name);
}

static bool add_failure(Buf *out, const Family *family) {
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        const Member *member = family_member(family, id);
        if (!member->gap.len)
            continue;
        Buf gap = {0};
        Buf reason = {0};
        char *command = quote_command(member);
        text_add_safe(&gap, member->gap.data, member->gap.len);
        stored_add(&reason, gap.data);
        lang_add(out, id == MEMBER_ROOT ? "{reason}" : _("{process} was not traced: {reason}"),
                 {"process", command}, {"reason", reason.data});
        free(command);
        buf_done(&reason);
        buf_done(&gap);
        return true;
    }
    return false;
}

static void add_idle_nodes(Buf *out, const Family *family) {
    Buf commands = {0};
    uint32_t count = 0;
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        const Member *member = family_member(family, id);
        if (!member->has_probe || ++count > MAX_NAMED)
            continue;
        char *command = quote_command(member);
        prose_join_name(&commands, command);
        free(command);
    }
    prose_count_rest(&commands, count, MAX_NAMED);
    lang_add(out,
             count ? _("nothing was traced: no code outside node_modules ran in {processes}")
                   : _("nothing was traced: the command started no node, or none that took the "
                       "probe from NODE_OPTIONS"),
             {"processes", commands.data});
    buf_done(&commands);
}

static void explain_absence(const Launch *launch, const Family *family, const char *complaint,
                            Buf *out) {
    if (add_spoken_failure(out, complaint) || add_failure(out, family))
        return;
    Buf reason = {0};
    Buf said = {0};
    if (launch->whole_command)
        add_idle_nodes(&reason, family);
    else
        buf_puts(&reason, _("node ended before it loaded the probe; check NODE_OPTIONS"));
    text_add_clipped(&said, complaint, strcspn(complaint, "\n"), COMPLAINT_COLS);
    lang_add(out, *complaint ? _("{reason}. It said: {text}") : "{reason}", {"reason", reason.data},
             {"text", buf_text(&said)});
    buf_done(&reason);
    buf_done(&said);
}

/* As with node itself, "app" will do for "app.js". */
static int check_file(const char *path, Buf *error) {
    Buf with_extension = {0};
    buf_printf(&with_extension, "%s.js", path);
    bool found = access(with_extension.data, R_OK) == 0 || access(path, R_OK) == 0;
    if (!found)
        lang_add(error, _("cannot read {file}: {reason}"), {"file", path},
                 {"reason", strerror(errno)});
    buf_done(&with_extension);
    return found ? 0 : -1;
}

static int check_script(const RunOptions *options, Buf *error) {
    if (!options->source)
        return options->path ? check_file(options->path, error) : 0;
    if (options->source_len <= MAX_EVAL_BYTES && !memchr(options->source, 0, options->source_len))
        return 0;
    lang_add(error, _("with --node, a script over {limit} KB or with a NUL byte must be in a file"),
             {"limit", NUMBER(MAX_EVAL_BYTES / 1024)});
    return -1;
}

int launch_node(Launch *launch, const RunOptions *options, const char *address, Buf *error) {
    const char *node = options->node_path ? options->node_path : "node";
    if (check_script(options, error) < 0 || node_program_check(node, error) < 0)
        return -1;
    if (options->schedule && !PLATFORM_INTERCEPTS) {
        buf_puts(error, _("holding back Node's operations needs Linux, and this loopscope was "
                          "built for POSIX; the built-in loop can still vary a script's timing"));
        return -1;
    }
    char *preload = find_preload(options, error);
    if (!preload)
        return -1;
    launch->producer = _("the probe");
    launch->outlets_variable = "LOOPSCOPE_PROBE_OUTLETS";
    launch->explain_absence = explain_absence;
    launch->whole_command = !options->path;
    make_argv(&launch->argv, options, node);
    make_env(&launch->env, options, address, preload);
    if (options->detail == DETAIL_FULL && !options->keeps_source)
        ask_for_lines(launch);
    free(preload);
    return 0;
}
