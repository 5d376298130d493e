/* What the built-in loop is to run, and how that reaches it: in shared memory, with its ring. */
#pragma once

#include "trace/event.h"

typedef struct {
    const char *path;       /* as the user gave it; only a name such as "[eval]" if not `in_file` */
    const char *typed_path; /* the same, but it may lack its extension or name a folder */
    const char *source;     /* the bytes as they were saved: they may not be UTF-8 */
    size_t source_len;
    bool in_file;
    const char *const *args; /* ended by NULL */
    const char *program;     /* the loopscope binary, for process.execPath */
    const char *called_as;   /* what a suggested command begins with */

    bool browser;
    bool is_page;              /* the source is HTML */
    const char *const *clicks; /* ended by NULL */
    TraceClock clock;
    const char *schedule; /* NULL for the default one */

    unsigned moves_to, failed_hosts; /* see RunOptions */
    bool is_rehearsal;
    char host_key;

    TraceDetail detail; /* DETAIL_NONE: only begin, errors and a finish for a limit are traced */
    bool variables;
    bool choices;
    bool pass_output; /* write to the real stdout and stderr too */

    uint64_t max_memory_bytes; /* 0 for no limit */
    uint64_t max_script_bytes; /* for each file that the script loads */
} JobOptions;

typedef struct {
    JobOptions options;
    void *memory; /* what its strings point into */
    size_t len_bytes;
    const char **lists;
} Job;

/* Returns a descriptor that holds a copy of `options`, or -1 with errno set. */
int job_write(const JobOptions *options);
/* Takes what job_write() of the same version made, and closes `fd`. Returns 0, or -1 with errno
 * set. */
int job_read(Job *job, int fd);
void job_done(Job *job);
