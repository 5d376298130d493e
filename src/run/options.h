/* What to run, and how. Strings are borrowed. */
#pragma once

#include "trace/event.h"

typedef struct {
    /* 0 means no limit. */
    uint64_t events;
    uint64_t time_ms; /* real time, less the time that the reader held the program back */
    uint64_t output_bytes;
    uint64_t memory_bytes;
    uint64_t script_bytes;
} RunLimits;

typedef struct {
    /* A script or a recording. With `source` set it is only a name, such as "[eval]". NULL when
     * `args` is a whole command to run under Node. */
    const char *path;
    const char *source; /* the text of a script that is in no file */
    size_t source_len;
    const char *const *args; /* what followed "--", ended by NULL; never NULL itself */

    TraceHost host;
    const char *node_path; /* NULL for the node on PATH */
    TraceClock clock;
    TraceDetail detail;        /* DETAIL_NONE: the built-in loop traces nothing but its ending */
    bool variables;            /* also trace the variables of the top frame */
    bool choices;              /* also trace each point where timing decides */
    const char *schedule;      /* NULL for the default one */
    const char *const *clicks; /* element ids, ended by NULL; never NULL itself */

    bool pass_output; /* the program writes to our own stdout and stderr as well */
    bool pass_input;  /* the program reads our standard input */
    RunLimits limits;

    const char *self_path; /* the loopscope binary, which also hosts the built-in loop */
} RunOptions;

/* The built-in loop in full detail on the virtual clock, with the default limits. */
RunOptions run_options_default(void);
/* Whether `path` names a recording rather than a script. */
bool run_options_is_recording(const RunOptions *options);
