#include "run/options.h"

#include "lang/lang.h"
#include "trace/recording.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

RunOptions run_options_default(void) {
    static const char *const none[] = {NULL};
    return (RunOptions){
        .args = none,
        .clicks = none,
        .called_as = "loopscope",
        .host = HOST_BUILTIN,
        .moves_to = HOST_BIT(HOST_NODE) | HOST_BIT(HOST_BROWSER),
        .clock = TRACE_CLOCK_VIRTUAL,
        .detail = DETAIL_FULL,
        .limits.events = RUN_DEFAULT_MAX_EVENTS,
        .limits.time_ms = (uint64_t)RUN_DEFAULT_MAX_TIME_S * 1000,
        .limits.other_time_ms = (uint64_t)RUN_DEFAULT_MAX_REAL_TIME_S * 1000,
        .limits.output_bytes = RUN_DEFAULT_MAX_OUTPUT_MB * RUN_MEGABYTE,
        .limits.memory_bytes = RUN_DEFAULT_MAX_MEMORY_MB * RUN_MEGABYTE,
        .limits.processes = RUN_DEFAULT_MAX_PROCESSES,
        .limits.script_bytes = RUN_DEFAULT_MAX_SCRIPT_MB * RUN_MEGABYTE,
    };
}

bool run_options_is_recording(const RunOptions *options) {
    if (options->source)
        return recording_has_magic(options->source, options->source_len);
    if (!options->path)
        return false;
    const char *extension = strrchr(options->path, '.');
    if (extension && strcmp(extension, ".loop") == 0)
        return true;

    /* A renamed recording is still one. A pipe cannot be read twice, so it is taken for a script.
     */
    struct stat status;
    if (stat(options->path, &status) < 0 || !S_ISREG(status.st_mode))
        return false;
    Buf start = {0};
    buf_read_file(&start, options->path, 0);
    bool is_recording = recording_has_magic(start.data, start.len);
    buf_done(&start);
    return is_recording;
}

bool run_options_is_page(const RunOptions *options) {
    static const char BYTE_ORDER_MARK[] = "\uFEFF";
    const char *extension = options->path ? strrchr(options->path, '.') : NULL;
    if (extension && (strcasecmp(extension, ".html") == 0 || strcasecmp(extension, ".htm") == 0))
        return true;
    size_t len = options->source ? options->source_len : 0;
    size_t at = strlen(BYTE_ORDER_MARK);
    if (len < at || memcmp(options->source, BYTE_ORDER_MARK, at) != 0)
        at = 0;
    while (at < len && isspace((unsigned char)options->source[at]))
        at++;
    return at < len && options->source[at] == '<';
}

int run_options_read_script(const RunOptions *options, const char *path, Buf *script, Buf *error) {
    uint64_t limit = options->limits.script_bytes;
    size_t max_bytes = limit ? limit : SIZE_MAX;
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? _("standard input") : path;
    int status = piped ? buf_read_fd(script, STDIN_FILENO, max_bytes)
                       : buf_read_file(script, path, max_bytes);
    char megabytes[32];
    snprintf(megabytes, sizeof megabytes, "%g", (double)limit / RUN_MEGABYTE);
    if (status < 0)
        lang_add(error,
                 status == -EFBIG ? _("{file} is over the limit of {limit} MB for a script (raise "
                                      "it with --max-script)")
                                  : _("cannot read {file}: {reason}"),
                 {"file", name}, {"limit", megabytes}, {"reason", strerror(-status)});
    return status < 0 ? -1 : 0;
}
