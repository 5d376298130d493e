/* Starts the built-in loop, a program of its own (src/builtin/main.c), on a script. */
#include "run/launch.h"

#include "base/mem.h"
#include "door/job.h"
#include "lang/lang.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void explain_absence(const Launch *launch, const Family *family, const char *complaint,
                            Buf *out) {
    (void)launch;
    (void)family;
    char *reason = mem_dup(complaint, strcspn(complaint, "\n"));
    lang_add(out,
             *complaint ? _("the built-in loop did not start: {reason}")
                        : _("the built-in loop did not start"),
             {"reason", reason});
    free(reason);
}

static int write_job(Launch *launch, const RunOptions *options, Buf *error) {
    Buf script = {0};
    bool in_file = !options->source;
    if (in_file && run_options_read_script(options, options->path, &script, error) < 0) {
        buf_done(&script);
        return -1;
    }
    launch->job_fd = job_write(&(JobOptions){
        .path = options->path,
        .typed_path = options->typed_path ? options->typed_path : options->path,
        .source = in_file ? buf_text(&script) : options->source,
        .source_len = in_file ? script.len : options->source_len,
        .in_file = in_file,
        .args = options->args,
        .program = options->self_path,
        .called_as = options->called_as,
        .browser = options->host == HOST_BROWSER || run_options_is_page(options),
        .is_page = run_options_is_page(options),
        .clicks = options->clicks,
        .moves_to = options->moves_to,
        .failed_hosts = options->failed_hosts,
        .is_rehearsal = options->is_rehearsal,
        .host_key = options->host_key,
        .clock = options->clock,
        .schedule = options->schedule,
        .detail = options->detail,
        .variables = options->variables,
        .choices = options->choices,
        .pass_output = options->pass_output,
        .max_memory_bytes = options->limits.memory_bytes,
        .max_script_bytes = options->limits.script_bytes,
    });
    if (launch->job_fd < 0)
        lang_add(error, _("cannot start the script: {reason}"), {"reason", strerror(errno)});
    buf_done(&script);
    return launch->job_fd < 0 ? -1 : 0;
}

static void explain_lack(const RunOptions *options, const char *folder, Buf *error) {
    if (HAS_BUILTIN_LOOP)
        lang_add(error, _("the built-in loop is not in {folder}; install loopscope again"),
                 {"folder", folder});
    else
        buf_puts(error, options->host == HOST_BROWSER
                            ? _("this loopscope has no built-in loop, for it was built without "
                                "SpiderMonkey (libmozjs-128-dev or -102-dev); --browser needs it")
                            : _("this loopscope has no built-in loop, for it was built without "
                                "SpiderMonkey (libmozjs-128-dev or -102-dev); use --node"));
}

int launch_builtin(Launch *launch, const RunOptions *options, const char *address, Buf *error) {
    Buf folder = {0};
    char *program = launch_find(options, "loopscope-builtin", &folder);
    int status = -1;
    if (program) {
        launch->producer = _("the built-in loop");
        launch->explain_absence = explain_absence;
        launch_add(&launch->argv, "%s", program);
        launch_add(&launch->argv, "%s", address);
        status = write_job(launch, options, error);
    } else {
        explain_lack(options, folder.data, error);
    }
    free(program);
    buf_done(&folder);
    return status;
}
