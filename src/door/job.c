#include "door/job.h"

#include "base/buf.h"
#include "base/mem.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Both ends are of one version, so this goes as it is, and its pointers are then mended. After it
 * come its strings, each ended by a NUL, with the source last. */
typedef struct {
    JobOptions options;
    size_t arg_count;
    size_t click_count;
} JobHead;

static void add_string(Buf *bytes, const char *text) {
    buf_add(bytes, text, strlen(text) + 1);
}

static size_t add_strings(Buf *bytes, const char *const *list) {
    size_t count = 0;
    while (list[count])
        add_string(bytes, list[count++]);
    return count;
}

int job_write(const JobOptions *options) {
    JobHead head = {.options = *options};
    Buf strings = {0};
    add_string(&strings, options->path);
    add_string(&strings, options->typed_path);
    add_string(&strings, options->program);
    add_string(&strings, options->called_as);
    add_string(&strings, options->schedule ? options->schedule : "");
    head.arg_count = add_strings(&strings, options->args);
    head.click_count = add_strings(&strings, options->clicks);

    size_t len_bytes = sizeof head + strings.len + options->source_len + 1;
    int fd = platform_shared_memory(len_bytes);
    char *memory = fd < 0 ? MAP_FAILED : mmap(NULL, len_bytes, PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory != MAP_FAILED) {
        memcpy(memory, &head, sizeof head);
        memcpy(memory + sizeof head, strings.data, strings.len);
        memcpy(memory + sizeof head + strings.len, options->source, options->source_len);
        munmap(memory, len_bytes);
    } else if (fd >= 0) {
        close(fd);
        fd = -1;
    }
    buf_done(&strings);
    return fd;
}

static const char *take_string(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static const char *const *take_strings(const char **at, const char **list, size_t count) {
    for (size_t i = 0; i < count; i++)
        list[i] = take_string(at);
    return list;
}

int job_read(Job *job, int fd) {
    struct stat status;
    if (fstat(fd, &status) < 0)
        return -1;
    size_t len_bytes = (size_t)status.st_size;
    JobHead *head = mmap(NULL, len_bytes, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    if (head == MAP_FAILED)
        return -1;

    *job = (Job){head->options, head, len_bytes,
                 mem_alloc(head->arg_count + head->click_count + 2, sizeof(char *))};
    JobOptions *options = &job->options;
    const char *at = (const char *)(head + 1);
    options->path = take_string(&at);
    options->typed_path = take_string(&at);
    options->program = take_string(&at);
    options->called_as = take_string(&at);
    const char *schedule = take_string(&at);
    options->schedule = options->schedule ? schedule : NULL;
    options->args = take_strings(&at, job->lists, head->arg_count);
    options->clicks = take_strings(&at, job->lists + head->arg_count + 1, head->click_count);
    options->source = at;
    return 0;
}

void job_done(Job *job) {
    munmap(job->memory, job->len_bytes);
    free(job->lists);
}
