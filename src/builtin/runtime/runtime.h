/* Runs one script on the built-in loop, with Node's or a browser's APIs around it. */
#pragma once

#include "trace/writer.h"

typedef struct {
    const char *path;   /* as the user gave it; only a name such as "[eval]" if not `in_file` */
    const char *source; /* the bytes as they were saved: they may not be UTF-8 */
    size_t source_len;
    bool in_file;
    const char *const *args; /* ended by NULL */

    bool browser;
    const char *const *clicks; /* ended by NULL */
    TraceClock clock;
    const char *schedule; /* NULL for the default one */

    TraceDetail detail; /* DETAIL_NONE: only begin, errors and a finish for a limit are traced */
    bool variables;
    bool choices;
    bool pass_output; /* write to the real stdout and stderr too */

    uint64_t max_memory_bytes; /* 0 for no limit */
    uint64_t max_script_bytes; /* for each file that the script loads */
} RuntimeOptions;

/* Call once in a process. Returns the exit code that Node would give. */
int runtime_main(const RuntimeOptions *options, TraceWriter *writer);
