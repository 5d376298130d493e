/* What to run, and how. Strings are borrowed. */
#pragma once

#include "base/buf.h"
#include "trace/event.h"

typedef struct {
    /* 0 means no limit. Events and output count for each process. */
    uint64_t events;
    bool cuts_chains;       /* a very long chain (chain.h) meets the limit on events too */
    uint64_t time_ms;       /* real time, less the time that the reader held the program back */
    uint64_t other_time_ms; /* what that becomes if the run moves to the other clock */
    bool time_is_cpu; /* count the child's processor time instead, so that a server can sit idle */
    uint64_t output_bytes;
    uint64_t memory_bytes;
    uint64_t script_bytes;
    uint64_t processes; /* that are traced, threads included */
} RunLimits;

typedef struct {
    /* A script or a recording. With `source` set it is only a name, such as "[eval]". NULL when
     * `args` is a whole command to run under Node. */
    const char *path;
    const char *typed_path; /* for process.argv, if the file went by another name; see entry.h */
    const char *source;     /* the text of a script that is in no file */
    size_t source_len;
    const char *const *args; /* what followed "--", ended by NULL; never NULL itself */

    TraceHost host;
    /* Sets of HOST_BIT(): where the script may start again if it lacks something on the built-in
     * loop (hosts.h), and where it is known not to run, which no hint is then to suggest. */
    unsigned moves_to, failed_hosts;
    bool is_rehearsal;     /* the browser model ends the run once the script uses the page */
    char host_key;         /* what hints tell the user to press; if 0, they give a command */
    const char *node_path; /* NULL for the node on PATH */
    TraceClock clock;
    TraceDetail detail;        /* DETAIL_NONE: the built-in loop traces nothing but its ending */
    bool variables;            /* also trace the variables of the top frame */
    bool keeps_source;         /* under Node, even full detail only samples the stack */
    bool choices;              /* also trace each point where timing decides */
    const char *schedule;      /* NULL for the default one */
    const char *const *clicks; /* the values of --click and --type, ended by NULL; never NULL */

    bool pass_output; /* the program writes to our own stdout and stderr as well */
    bool pass_input;  /* the program reads our standard input */
    RunLimits limits;
    int64_t last_us;   /* how much of the past is kept, on the program's clock; 0 for all */
    const char *notes; /* a notes record for the timeline to start with, or NULL */

    const char *self_path; /* the loopscope binary, near which the producers are installed */
    const char *called_as; /* what a suggested command begins with */
} RunOptions;

/* Each is well above real use. */
#define RUN_DEFAULT_MAX_EVENTS 20000000
#define RUN_DEFAULT_MAX_EXPORT_EVENTS 1000000 /* 100 MB of .json, and more than a film holds */
#define RUN_DEFAULT_MAX_TIME_S 30
#define RUN_DEFAULT_MAX_REAL_TIME_S 600
#define RUN_DEFAULT_MAX_OUTPUT_MB 256
#define RUN_DEFAULT_MAX_MEMORY_MB 2048
#define RUN_DEFAULT_MAX_SCRIPT_MB 16
#define RUN_DEFAULT_MAX_PROCESSES 1000
#define RUN_MEGABYTE ((uint64_t)1 << 20)

/* The built-in loop in full detail on the virtual clock, with the default limits. */
RunOptions run_options_default(void);
/* Whether `path` names a recording rather than a script. */
bool run_options_is_recording(const RunOptions *options);
/* Whether what is to run is HTML: a file by its extension, and other text by opening with a tag. */
bool run_options_is_page(const RunOptions *options);
/* Appends the script in the file `path`, or on standard input for "-". Returns 0, or -1 with the
 * reason in `error`. */
int run_options_read_script(const RunOptions *options, const char *path, Buf *script, Buf *error);
