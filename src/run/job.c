#include "run/job.h"

#include "base/mem.h"
#include "run/launch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Both ends are the same binary, so this goes as it is, and its pointers are then mended. After it
 * come the path, schedule, arguments, clicks and source, each ended by a NUL. */
typedef struct {
    RunOptions options;
    size_t arg_count;
    size_t click_count;
    bool in_file;
} JobHead;

static void write_string(FILE *stream, const char *text) {
    fwrite(text, strlen(text) + 1, 1, stream);
}

static size_t count_strings(const char *const *list) {
    size_t count = 0;
    while (list[count])
        count++;
    return count;
}

static void write_job(FILE *stream, const RunOptions *options, bool in_file) {
    JobHead head = {*options, count_strings(options->args), count_strings(options->clicks),
                    in_file};
    fwrite(&head, sizeof head, 1, stream);
    write_string(stream, options->path);
    write_string(stream, options->schedule ? options->schedule : "");
    for (size_t i = 0; i < head.arg_count; i++)
        write_string(stream, options->args[i]);
    for (size_t i = 0; i < head.click_count; i++)
        write_string(stream, options->clicks[i]);
    fwrite(options->source, 1, options->source_len, stream);
}

static void close_job(Launch *launch) {
    fclose(launch->context);
}

static int conclude(Launch *launch, bool attached, const char *complaint, Buf *remark) {
    (void)launch;
    if (attached)
        return 0;
    buf_printf(remark, "the built-in loop did not start: %s", complaint);
    return -1;
}

static int launch_job(Launch *launch, const RunOptions *options, bool in_file,
                      const char *ring_address) {
    int fd = memfd_create("loopscope-job", MFD_CLOEXEC);
    if (fd < 0)
        return -1;
    FILE *stream = mem_check(fdopen(fd, "w"));
    *launch = (Launch){.conclude = conclude, .release = close_job, .context = stream};
    write_job(stream, options, in_file);

    Buf address = {0};
    buf_printf(&address, "/proc/%d/fd/%d", (int)getpid(), fd);
    char *argv[] = {mem_strdup(options->self_path), mem_strdup(JOB_HOST_FLAG),
                    mem_strdup(ring_address), buf_take(&address), NULL};
    launch->argv = memcpy(mem_alloc(1, sizeof argv), argv, sizeof argv);
    return fflush(stream) != 0 || ferror(stream) ? -1 : 0;
}

int launch_builtin(Launch *launch, const RunOptions *options, const char *ring_address,
                   Buf *error) {
    RunOptions sent = *options;
    Buf script = {0};
    int status = 0;
    if (!options->source) {
        status = run_options_read_script(options, options->path, &script, error);
        sent.source = buf_text(&script);
        sent.source_len = script.len;
    }
    if (status == 0) {
        status = launch_job(launch, &sent, !options->source, ring_address);
        if (status < 0)
            buf_printf(error, "cannot start the script: %s", strerror(errno));
    }
    buf_done(&script);
    return status;
}

/* Past the end, it gives the buffer's own closing NUL again and again. */
static const char *take_string(const Buf *bytes, size_t *offset) {
    const char *text = bytes->data + *offset;
    *offset += strlen(text);
    *offset += *offset < bytes->len;
    return text;
}

int job_read(Job *job, const char *address) {
    JobHead head;
    *job = (Job){0};
    if (buf_read_file(&job->bytes, address, SIZE_MAX) < 0 || job->bytes.len < sizeof head)
        return -1;
    memcpy(&head, job->bytes.data, sizeof head);
    if (head.arg_count > job->bytes.len || head.click_count > job->bytes.len)
        return -1;

    size_t offset = sizeof head;
    RunOptions *options = &head.options;
    options->path = take_string(&job->bytes, &offset);
    const char *schedule = take_string(&job->bytes, &offset);
    options->schedule = options->schedule ? schedule : NULL;
    job->lists = mem_alloc(head.arg_count + head.click_count + 2, sizeof(char *));
    const char **clicks = job->lists + head.arg_count + 1;
    for (size_t i = 0; i < head.arg_count; i++)
        job->lists[i] = take_string(&job->bytes, &offset);
    for (size_t i = 0; i < head.click_count; i++)
        clicks[i] = take_string(&job->bytes, &offset);
    options->args = job->lists;
    options->clicks = clicks;
    options->source = job->bytes.data + offset;
    options->node_path = options->self_path = options->notes = NULL;
    job->options = *options;
    job->in_file = head.in_file;
    return options->source_len == job->bytes.len - offset ? 0 : -1;
}

void job_done(Job *job) {
    buf_done(&job->bytes);
    free(job->lists);
}
