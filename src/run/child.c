#include "run/child.h"

#include "base/mem.h"
#include "platform/platform.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COMPLAINT_BYTES = 2048,
    READ_BYTES = 16 * 1024,
    /* Enough to empty a pipe, yet bounded if a grandchild keeps writing to it. */
    MAX_READS = 64,
};

struct Child {
    uv_process_t process;
    uv_poll_t stderr_poll;
    int open_handles;
    int stderr_fd;
    int lifeline_fd;
    Buf complaint;
    ChildExit exit;
    bool exited;
    ChildOnExit *on_exit; /* NULL once the owner has let go */
    void *context;
};

static void read_stderr(Child *child) {
    Buf *kept = &child->complaint;
    char bytes[READ_BYTES];
    for (int i = 0; i < MAX_READS; i++) {
        ssize_t got = read(child->stderr_fd, bytes, sizeof bytes);
        if (got == 0)
            uv_poll_stop(&child->stderr_poll);
        if (got <= 0)
            break;
        buf_add(kept, bytes, (size_t)got);
        if (kept->len > COMPLAINT_BYTES) {
            memmove(kept->data, kept->data + kept->len - COMPLAINT_BYTES, COMPLAINT_BYTES);
            buf_truncate(kept, COMPLAINT_BYTES);
        }
    }
}

static void on_stderr(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    read_stderr(poll->data);
}

static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    if (--child->open_handles > 0)
        return;
    close(child->stderr_fd);
    buf_done(&child->complaint);
    free(child);
}

static void close_handles(Child *child) {
    uv_close((uv_handle_t *)&child->process, on_closed);
    uv_close((uv_handle_t *)&child->stderr_poll, on_closed);
}

static void on_process_exit(uv_process_t *process, int64_t code, int signal) {
    Child *child = process->data;
    child_signal(child, SIGKILL); /* whatever it left running */
    child->exited = true;
    if (!child->on_exit) {
        close_handles(child);
        return;
    }
    read_stderr(child);
    uv_poll_stop(&child->stderr_poll);
    child->exit = (ChildExit){(int)code, signal, buf_text(&child->complaint)};
    child->on_exit(child->context);
}

static bool sets_same_variable(const char *a, const char *b) {
    return strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

static void set_variable(char **environment, char *setting) {
    while (*environment && !sets_same_variable(setting, *environment))
        environment++;
    *environment = setting;
}

/* Ours with `changes` on top, and `extra` unless it is NULL. The strings are borrowed. */
static char **make_environment(char *const *changes, char *extra) {
    size_t own_count = 0;
    size_t change_count = 0;
    while (environ[own_count])
        own_count++;
    while (changes && changes[change_count])
        change_count++;
    char **merged = mem_alloc(own_count + change_count + 2, sizeof *merged);
    memcpy(merged, environ, own_count * sizeof *merged);
    for (size_t i = 0; i < change_count; i++)
        set_variable(merged, changes[i]);
    if (extra)
        set_variable(merged, extra);
    return merged;
}

static uv_stdio_container_t inherit_if(bool wanted, int fd) {
    return (uv_stdio_container_t){.flags = wanted ? UV_INHERIT_FD : UV_IGNORE, .data.fd = fd};
}

static int start_process(Child *child, uv_loop_t *loop, const Launch *launch,
                         const RunOptions *options, int stderr_fd, int lifeline_fd) {
    /* The lifeline keeps its number, so that it covers no descriptor that we inherited. */
    int count = MAX(lifeline_fd, STDERR_FILENO + 1) + 1;
    uv_stdio_container_t *stdio = mem_alloc((size_t)count, sizeof *stdio);
    stdio[STDIN_FILENO] = inherit_if(options->pass_input, STDIN_FILENO);
    stdio[STDOUT_FILENO] = inherit_if(options->pass_output, STDOUT_FILENO);
    stdio[STDERR_FILENO] = inherit_if(true, options->pass_output ? STDERR_FILENO : stderr_fd);
    stdio[count - 1] = inherit_if(true, lifeline_fd);
    Buf sink = {0};
    struct stat pipe;
    if (launch->sink_variable && !options->pass_output && fstat(stderr_fd, &pipe) == 0)
        buf_printf(&sink, "%s=%ju:%ju", launch->sink_variable, (uintmax_t)pipe.st_dev,
                   (uintmax_t)pipe.st_ino);
    /* Detached, it leads a group, and can read our terminal without being stopped for it. */
    uv_process_options_t process_options = {
        .exit_cb = on_process_exit,
        .file = launch->argv.items[0],
        .args = launch->argv.items,
        .env = make_environment(launch->env.items, sink.data),
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = count,
        .stdio = stdio,
    };
    int status = uv_spawn(loop, &child->process, &process_options);
    free(process_options.env);
    free(stdio);
    buf_done(&sink);
    child->process.data = child;
    child->open_handles++;
    if (status == 0)
        platform_arm_lifeline(lifeline_fd, child->process.pid);
    return status;
}

Child *child_spawn(uv_loop_t *loop, const Launch *launch, const RunOptions *options,
                   ChildOnExit *on_exit, void *context, Buf *error) {
    int lifeline[2] = {-1, -1};
    int errors[2];
    int status = uv_pipe(lifeline, 0, 0);
    if (status == 0)
        status = uv_pipe(errors, 0, 0);
    if (status < 0) {
        buf_printf(error, "cannot start %s: %s", launch->argv.items[0], uv_strerror(status));
        close(lifeline[0]);
        close(lifeline[1]);
        return NULL;
    }
    Child *child = mem_alloc(1, sizeof *child);
    *child = (Child){
        .stderr_fd = errors[0], .lifeline_fd = lifeline[1], .on_exit = on_exit, .context = context};
    uv_poll_init(loop, &child->stderr_poll, child->stderr_fd);
    child->stderr_poll.data = child;
    child->open_handles++;
    uv_poll_start(&child->stderr_poll, UV_READABLE, on_stderr);

    status = start_process(child, loop, launch, options, errors[1], lifeline[0]);
    close(errors[1]);
    close(lifeline[0]);
    if (status == 0)
        return child;
    buf_printf(error, "cannot start %s: %s", launch->argv.items[0], uv_strerror(status));
    child->exited = true;
    child_free(child);
    return NULL;
}

void child_signal(const Child *child, int signal) {
    if (!child->exited)
        kill(-child->process.pid, signal);
}

const ChildExit *child_exit(const Child *child) {
    return child->exited ? &child->exit : NULL;
}

uint64_t child_cpu_ms(const Child *child) {
    return platform_cpu_ms(child->process.pid);
}

void child_free(Child *child) {
    if (!child)
        return;
    child_signal(child, SIGKILL);
    close(child->lifeline_fd);
    child->on_exit = NULL;
    /* A process that still runs keeps its handle until it has been reaped. */
    if (child->exited)
        close_handles(child);
}
