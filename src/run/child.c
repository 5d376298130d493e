#include "run/child.h"

#include "base/mem.h"
#include "lang/lang.h"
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

/* Our end of the pipe that is the child's stdout or stderr. */
typedef struct {
    Child *child; /* NULL if there is no such pipe */
    TraceStream stream;
    int fd;
    uv_poll_t poll;
} Outlet;

struct Child {
    uv_process_t process;
    Outlet outlets[2];
    int open_handles;
    int lifeline_fd;
    Buf complaint;
    ChildExit exit;
    bool exited;
    ChildOwner owner; /* all zeros once that has let go */
};

static void keep_complaint(Buf *kept, const char *bytes, size_t len) {
    buf_add(kept, bytes, len);
    if (kept->len > COMPLAINT_BYTES) {
        memmove(kept->data, kept->data + kept->len - COMPLAINT_BYTES, COMPLAINT_BYTES);
        buf_truncate(kept, COMPLAINT_BYTES);
    }
}

static void read_outlet(Outlet *outlet) {
    Child *child = outlet->child;
    char bytes[READ_BYTES];
    for (int i = 0; i < MAX_READS; i++) {
        ssize_t got = read(outlet->fd, bytes, sizeof bytes);
        if (got == 0)
            uv_poll_stop(&outlet->poll);
        if (got <= 0)
            break;
        if (outlet->stream == STREAM_STDERR)
            keep_complaint(&child->complaint, bytes, (size_t)got);
        if (child->owner.on_output)
            child->owner.on_output(child->owner.context, outlet->stream, bytes, (size_t)got);
    }
}

void child_catch_up(Child *child) {
    for (Outlet *outlet = child->outlets; outlet < child->outlets + 2; outlet++)
        if (outlet->child)
            read_outlet(outlet);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    Child *child = poll->data;
    read_outlet(&child->outlets[poll == &child->outlets[1].poll]);
}

/* Returns the child's end, or a negative error. */
static int open_outlet(Child *child, uv_loop_t *loop, TraceStream stream) {
    Outlet *outlet = &child->outlets[stream == STREAM_STDERR];
    int ends[2];
    int status = uv_pipe(ends, 0, 0);
    if (status < 0)
        return status;
    /* A program whose pipe is full is retimed. */
    platform_enlarge_pipe(ends[0]);
    *outlet = (Outlet){.child = child, .stream = stream, .fd = ends[0]};
    uv_poll_init(loop, &outlet->poll, outlet->fd);
    outlet->poll.data = child;
    child->open_handles++;
    uv_poll_start(&outlet->poll, UV_READABLE, on_readable);
    return ends[1];
}

static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    if (--child->open_handles > 0)
        return;
    buf_done(&child->complaint);
    free(child);
}

static void close_handles(Child *child) {
    uv_close((uv_handle_t *)&child->process, on_closed);
    for (Outlet *outlet = child->outlets; outlet < child->outlets + 2; outlet++) {
        if (!outlet->child)
            continue;
        uv_close((uv_handle_t *)&outlet->poll, on_closed);
        close(outlet->fd);
    }
}

static void cut_lifeline(Child *child) {
    if (child->lifeline_fd >= 0)
        close(child->lifeline_fd);
    child->lifeline_fd = -1;
}

static void on_process_exit(uv_process_t *process, int64_t code, int signal) {
    Child *child = process->data;
    child_catch_up(child);
    child->exited = true;
    const char *complaint = buf_text(&child->complaint);
    child->exit = (ChildExit){(int)code, signal, complaint + strspn(complaint, " \t\r\n")};
    if (child->owner.on_exit)
        child->owner.on_exit(child->owner.context);
    else
        close_handles(child);
    kill(-process->pid, SIGKILL); /* whatever it left running */
    cut_lifeline(child);
}

static bool sets_same_variable(const char *a, const char *b) {
    return strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

/* Ours with `changes` on top. The strings are borrowed. */
static char **make_environment(char *const *changes) {
    size_t own_count = 0;
    size_t change_count = 0;
    while (environ[own_count])
        own_count++;
    while (changes && changes[change_count])
        change_count++;
    char **merged = mem_alloc(own_count + change_count + 1, sizeof *merged);
    memcpy(merged, environ, own_count * sizeof *merged);
    for (size_t i = 0; i < change_count; i++) {
        char **slot = merged;
        while (*slot && !sets_same_variable(changes[i], *slot))
            slot++;
        *slot = changes[i];
    }
    return merged;
}

/* A negative `fd` gives /dev/null. */
static uv_stdio_container_t inherit(int fd) {
    return (uv_stdio_container_t){.flags = fd >= 0 ? UV_INHERIT_FD : UV_IGNORE, .data.fd = fd};
}

/* Lets a descendant tell whether its own output still comes to us. */
static void name_outlets(const Child *child, Launch *launch) {
    struct stat out, err;
    if (launch->outlets_variable && child->outlets[0].child && child->outlets[1].child &&
        fstat(child->outlets[0].fd, &out) == 0 && fstat(child->outlets[1].fd, &err) == 0)
        launch_add(&launch->env, "%s=%ju:%ju %ju:%ju", launch->outlets_variable,
                   (uintmax_t)out.st_dev, (uintmax_t)out.st_ino, (uintmax_t)err.st_dev,
                   (uintmax_t)err.st_ino);
}

static int start_process(Child *child, uv_loop_t *loop, const Launch *launch,
                         const int standard_fds[3], int lifeline_fd) {
    /* The lifeline keeps its number, so that it covers no descriptor that we inherited. */
    int count = MAX(lifeline_fd, STDERR_FILENO + 1) + 1;
    uv_stdio_container_t *stdio = mem_alloc((size_t)count, sizeof *stdio);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        stdio[fd] = inherit(standard_fds[fd]);
    stdio[count - 1] = inherit(lifeline_fd);
    /* Detached, it leads a group, and can read our terminal without being stopped for it. */
    uv_process_options_t process_options = {
        .exit_cb = on_process_exit,
        .file = launch->argv.items[0],
        .args = launch->argv.items,
        .env = make_environment(launch->env.items),
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = count,
        .stdio = stdio,
    };
    int status = uv_spawn(loop, &child->process, &process_options);
    free(process_options.env);
    free(stdio);
    child->process.data = child;
    child->open_handles++;
    if (status == 0)
        platform_arm_lifeline(lifeline_fd, child->process.pid);
    return status;
}

Child *child_spawn(uv_loop_t *loop, Launch *launch, const RunOptions *options, ChildOwner owner,
                   Buf *error) {
    int lifeline[2];
    int status = uv_pipe(lifeline, 0, 0);
    if (status < 0) {
        lang_add(error, _("cannot start {program}: {reason}"), {"program", launch->argv.items[0]},
                 {"reason", uv_strerror(status)});
        return NULL;
    }
    Child *child = mem_alloc(1, sizeof *child);
    *child = (Child){.lifeline_fd = lifeline[1], .owner = owner};
    int fds[] = {options->pass_input ? STDIN_FILENO : -1, STDOUT_FILENO, STDERR_FILENO};
    if (!options->pass_output) {
        fds[STDOUT_FILENO] = owner.on_output ? open_outlet(child, loop, STREAM_STDOUT) : -1;
        fds[STDERR_FILENO] = open_outlet(child, loop, STREAM_STDERR);
    }
    name_outlets(child, launch);
    status = start_process(child, loop, launch, fds, lifeline[0]);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fds[fd] > STDERR_FILENO)
            close(fds[fd]);
    close(lifeline[0]);
    if (status == 0)
        return child;
    lang_add(error, _("cannot start {program}: {reason}"), {"program", launch->argv.items[0]},
             {"reason", uv_strerror(status)});
    child->exited = true;
    child_free(child);
    return NULL;
}

pid_t child_pid(const Child *child) {
    return child->process.pid;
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
    cut_lifeline(child);
    child->owner = (ChildOwner){0};
    /* A process that still runs keeps its handle until it has been reaped. */
    if (child->exited)
        close_handles(child);
}
