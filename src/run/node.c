/* Starts the user's own node, or a command that will start it, with the probe's preload in
 * NODE_OPTIONS. src/probe/preload/preload.js is the other end of every variable that is set here.
 */
#include "run/launch.h"

#include "base/mem.h"
#include "base/text.h"
#include "probe_folder.h"
#include "run/node_program.h"
#include "run/node_report.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_REPORT_BYTES = 1 << 20,
    MAX_EVAL_BYTES = 128 * 1024 - 16, /* Linux's limit on one argument, less the option's name */
    COMPLAINT_COLS = 200,
};

typedef struct {
    int report_fd; /* a file with no name, which each preload appends to through /proc */
    bool whole_command;
} NodeLaunch;

/* A NULL-ended list of allocated strings. */
typedef struct {
    char **items;
    size_t count;
    size_t capacity;
} Words;

__attribute__((format(printf, 2, 3))) static void add_word(Words *words, const char *format, ...) {
    Buf word = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&word, format, args);
    va_end(args);
    words->items = (char **)mem_reserve((void *)words->items, &words->capacity, words->count + 2,
                                        sizeof(char *));
    words->items[words->count++] = mem_strdup(buf_text(&word));
    words->items[words->count] = NULL;
    buf_done(&word);
}

/* The preload lies beside the binary in a build, and under the library folder once installed. */
static char *find_preload(const char *self_path, Buf *error) {
    static const char *const folders[] = {"lib/loopscope", PROBE_INSTALLED_FOLDER};
    char *self = mem_strdup(self_path);
    const char *base = dirname(self);
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        Buf path = {0};
        buf_printf(&path, "%s/%s/preload.js", base, folders[i]);
        found = realpath(path.data, NULL);
        buf_done(&path);
    }
    if (!found)
        buf_printf(error,
                   "the probe for --node is not in %s/%s; install loopscope again, built where "
                   "Node's headers (libnode-dev) are present",
                   base, PROBE_INSTALLED_FOLDER);
    free(self);
    return found;
}

static void add_node_options(Words *env, const char *preload) {
    const char *theirs = getenv("NODE_OPTIONS");
    Buf quoted = {0};
    for (const char *at = preload; *at; at++) {
        if (*at == '"' || *at == '\\')
            buf_putc(&quoted, '\\');
        buf_putc(&quoted, *at);
    }
    /* Ours goes first, so that what the user's own preloads do is traced too. */
    add_word(env, "NODE_OPTIONS=--require \"%s\" %s", quoted.data, theirs ? theirs : "");
    add_word(env, "LOOPSCOPE_PROBE_NODE_OPTIONS=%s", theirs ? theirs : "");
    buf_done(&quoted);
}

/* Makes the node that was named the one that a command finds. */
static void add_to_path(Words *env, const char *node_path) {
    char *absolute = realpath(node_path, NULL);
    const char *path = getenv("PATH");
    if (absolute)
        add_word(env, "PATH=%s:%s", dirname(absolute), path ? path : "");
    free(absolute);
}

static char **make_env(const RunOptions *options, const char *ring_address, const char *preload,
                       int report_fd) {
    Words env = {0};
    char *home = getcwd(NULL, 0);
    add_node_options(&env, preload);
    add_word(&env, "LOOPSCOPE_PROBE_RING=%s", ring_address);
    add_word(&env, "LOOPSCOPE_PROBE_REPORT=/proc/%d/fd/%d", (int)getpid(), report_fd);
    add_word(&env, "LOOPSCOPE_PROBE_DETAIL=%s", trace_detail_word(options->detail));
    add_word(&env, "LOOPSCOPE_PROBE_HOME=%s", home ? home : "/");
    add_word(&env, "LOOPSCOPE_PROBE_MAIN=%s", options->path ? options->path : "");
    add_word(&env, "LOOPSCOPE_PROBE_EVAL=%s", options->source ? options->path : "[eval]");
    if (!options->path && options->node_path)
        add_to_path(&env, options->node_path);
    free(home);
    return env.items;
}

static char **make_argv(const RunOptions *options, const char *node) {
    Words argv = {0};
    if (options->path) {
        add_word(&argv, "%s", node);
        if (options->source) /* node takes an empty option for a missing one */
            add_word(&argv, "--eval=%.*s%s", (int)options->source_len, options->source,
                     options->source_len ? "" : " ");
        add_word(&argv, "--");
        if (!options->source)
            add_word(&argv, "%s", options->path);
    }
    for (const char *const *arg = options->args; *arg; arg++)
        add_word(&argv, "%s", *arg);
    return argv.items;
}

/* A preload that may not write its report says why on standard error. */
static bool add_spoken_failure(Buf *remark, const char *complaint) {
    static const char lead_in[] = "loopscope: ";
    const char *line = strstr(complaint, lead_in);
    if (!line)
        return false;
    line += strlen(lead_in);
    text_add_clipped(remark, line, strcspn(line, "\n"), COMPLAINT_COLS);
    return true;
}

static void explain_absence(const NodeLaunch *node, const char *report, const char *complaint,
                            Buf *remark) {
    if (node_report_add_failure(remark, report) || add_spoken_failure(remark, complaint))
        return;
    if (node->whole_command)
        node_report_add_summary(remark, report);
    else
        buf_puts(remark, "node ended before it loaded the probe; check NODE_OPTIONS");
    if (*complaint) {
        buf_puts(remark, ". It said: ");
        text_add_clipped(remark, complaint, strcspn(complaint, "\n"), COMPLAINT_COLS);
    }
}

static int conclude(Launch *launch, bool attached, const char *complaint, Buf *remark) {
    const NodeLaunch *node = launch->context;
    Buf report = {0};
    buf_read_fd(&report, node->report_fd, MAX_REPORT_BYTES);
    if (!attached)
        explain_absence(node, buf_text(&report), complaint ? complaint : "", remark);
    else if (node->whole_command)
        node_report_add_summary(remark, buf_text(&report));
    buf_done(&report);
    return attached ? 0 : -1;
}

static void release(Launch *launch) {
    NodeLaunch *node = launch->context;
    close(node->report_fd);
    free(node);
}

/* As with node itself, "app" will do for "app.js". */
static int check_file(const char *path, Buf *error) {
    Buf with_extension = {0};
    buf_printf(&with_extension, "%s.js", path);
    bool found = access(with_extension.data, R_OK) == 0 || access(path, R_OK) == 0;
    if (!found)
        buf_printf(error, "cannot read %s: %s", path, strerror(errno));
    buf_done(&with_extension);
    return found ? 0 : -1;
}

static int check_script(const RunOptions *options, Buf *error) {
    if (!options->source)
        return options->path ? check_file(options->path, error) : 0;
    if (options->source_len <= MAX_EVAL_BYTES && !memchr(options->source, 0, options->source_len))
        return 0;
    buf_printf(error, "with --node, a script over %d KB or with a NUL byte must be in a file",
               MAX_EVAL_BYTES / 1024);
    return -1;
}

int launch_node(Launch *launch, const RunOptions *options, const char *ring_address, Buf *error) {
    const char *node = options->node_path ? options->node_path : "node";
    if (check_script(options, error) < 0 || node_program_check(node, error) < 0)
        return -1;
    char *preload = find_preload(options->self_path, error);
    if (!preload)
        return -1;
    int report_fd = memfd_create("loopscope-report", MFD_CLOEXEC);
    if (report_fd < 0) {
        buf_printf(error, "cannot start node: %s", strerror(errno));
        free(preload);
        return -1;
    }

    NodeLaunch *context = mem_alloc(1, sizeof *context);
    *context = (NodeLaunch){.report_fd = report_fd, .whole_command = !options->path};
    *launch = (Launch){.argv = make_argv(options, node),
                       .env = make_env(options, ring_address, preload, report_fd),
                       .conclude = conclude,
                       .release = release,
                       .context = context};
    free(preload);
    return 0;
}
