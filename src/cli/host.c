#include "cli/host.h"

#include "cli/cli.h"
#include "run/job.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <string.h>

static int run_job(const Job *job, TraceWriter *writer) {
    const RunOptions *run = &job->options;
    RuntimeOptions options = {
        .path = run->path,
        .source = run->source,
        .source_len = run->source_len,
        .in_file = job->in_file,
        .args = run->args,
        .browser = run->host == HOST_BROWSER,
        .clicks = run->clicks,
        .clock = run->clock,
        .schedule = run->schedule,
        .detail = run->detail,
        .variables = run->variables,
        .choices = run->choices,
        .pass_output = run->pass_output,
        .max_memory_bytes = run->limits.memory_bytes,
        .max_script_bytes = run->limits.script_bytes,
    };
    return runtime_main(&options, writer);
}

int host_main(const char *ring_address, const char *job_address) {
    Job job;
    TraceWriter *writer =
        job_read(&job, job_address) == 0 ? trace_writer_attach(ring_address) : NULL;
    int code = writer ? run_job(&job, writer)
                      : cli_fail("cannot reach the parent process: %s", strerror(errno));
    trace_writer_free(writer);
    job_done(&job);
    return code;
}
