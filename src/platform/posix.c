/* platform.h and intercept.h with only the part of POSIX that macOS has too. What that cannot give
 * fails with ENOTSUP. docs/platforms.md says what a user notices. */
#include "platform/intercept.h"
#include "platform/platform.h"

#include "base/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

const bool PLATFORM_SEES_PROCESSES = false;
const bool PLATFORM_INTERCEPTS = false;

static int refuse(void) {
    errno = ENOTSUP;
    return -1;
}

static int give_up(int fd) {
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

/* A file, since what shm_open() makes has its size rounded up on macOS, and ours is read back. */
int platform_shared_memory(size_t len_bytes) {
    char path[] = "/tmp/loopscope-XXXXXX";
    int fd = mkstemp(path);
    if (fd >= 0 && (unlink(path) < 0 || fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 ||
                    platform_claim_blocks(fd, 0, len_bytes) < 0))
        return give_up(fd);
    return fd;
}

int platform_shared_file(Buf *address) {
    (void)address;
    return refuse();
}

void *platform_reserve_addresses(size_t len_bytes, size_t usable_bytes) {
    void *start = mmap(NULL, len_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (mprotect(start, usable_bytes, PROT_READ | PROT_WRITE) == 0)
        return start;
    munmap(start, len_bytes);
    return NULL;
}

/* posix_fallocate() is optional. */
int platform_claim_blocks(int fd, size_t offset, size_t len_bytes) {
    static char zeros[64 * 1024];
    for (size_t end = offset + len_bytes; offset < end;) {
        size_t len = end - offset < sizeof zeros ? end - offset : sizeof zeros;
        ssize_t written = pwrite(fd, zeros, len, (off_t)offset);
        if (written < 0)
            return -1;
        offset += (size_t)written;
    }
    return 0;
}

int platform_open_nameless(const char *folder) {
    (void)folder;
    errno = EOPNOTSUPP;
    return -1;
}

int platform_name_file(int fd, const char *path) {
    (void)fd, (void)path;
    return refuse();
}

void platform_enlarge_pipe(int fd) {
    (void)fd;
}

int platform_filter_stderr(PlatformFilter *filter) {
    (void)filter;
    return refuse();
}

static struct sockaddr_un name_at(const char *path) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "%s", path);
    return name;
}

/* Returns `fd`, which may be -1, with the flags that only some systems can set as it is made. */
static int set_flags(int fd, int status_flags) {
    if (fd >= 0 && (fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 || fcntl(fd, F_SETFL, status_flags) < 0))
        return give_up(fd);
    return fd;
}

static void cut_to_folder(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

static void remove_address(char *address) {
    int cause = errno;
    unlink(address);
    cut_to_folder(address);
    rmdir(address);
    errno = cause;
}

/* Nothing tells who is at the other end of a socket, so it lies in a folder that only this user can
 * enter. A SIGKILL leaves that behind. */
int platform_listen(PlatformListener *listener) {
    char folder[] = "/tmp/loopscope-XXXXXX";
    if (!mkdtemp(folder))
        return -1;
    *listener = (PlatformListener){.socket = -1, .name_fd = -1};
    snprintf(listener->address, sizeof listener->address, "%s/door", folder);
    struct sockaddr_un name = name_at(listener->address);
    int fd = set_flags(socket(AF_UNIX, SOCK_STREAM, 0), O_NONBLOCK);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&name, sizeof name) == 0 &&
        listen(fd, SOMAXCONN) == 0) {
        listener->socket = fd;
        return 0;
    }
    remove_address(listener->address);
    return fd < 0 ? -1 : give_up(fd);
}

void platform_stop_listening(PlatformListener *listener) {
    if (listener->socket < 0)
        return;
    close(listener->socket);
    listener->socket = -1;
    remove_address(name_at(listener->address).sun_path);
}

int platform_accept(int listener) {
    return set_flags(accept(listener, NULL, NULL), O_NONBLOCK);
}

int platform_connect(const char *address) {
    struct sockaddr_un name = name_at(address);
    struct sockaddr_un folder = name;
    struct stat status;
    cut_to_folder(folder.sun_path);
    if (lstat(folder.sun_path, &status) < 0)
        return -1;
    if (status.st_uid != geteuid()) {
        errno = EACCES;
        return -1;
    }
    int fd = set_flags(socket(AF_UNIX, SOCK_STREAM, 0), 0);
    while (fd >= 0 && connect(fd, (struct sockaddr *)&name, sizeof name) < 0 && errno != EISCONN) {
        if (errno != EINTR)
            return give_up(fd);
    }
    return fd;
}

void platform_find_stack(uintptr_t *start, uintptr_t *end) {
    *start = *end = 0;
}

int platform_open_thread_times(void) {
    return refuse();
}

PlatformThreadTimes platform_thread_times(int fd) {
    (void)fd;
    struct timespec running;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running);
    static _Thread_local uint64_t calls;
    return (PlatformThreadTimes){
        .running_us = (int64_t)running.tv_sec * 1000000 + running.tv_nsec / 1000,
        .sleeps = ++calls,
    };
}

clockid_t platform_condition_init(pthread_cond_t *condition) {
    pthread_cond_init(condition, NULL);
    return CLOCK_REALTIME;
}

/* A shell waits for the pipe to end. It has a group of its own, out of the terminal's reach, and
 * its parent leaves at once, so that nobody here has to reap it. */
void platform_arm_lifeline(int read_fd, pid_t group) {
    char script[96];
    snprintf(script, sizeof script, "exec 3<&0; (read _ <&3; kill -s KILL -- -%d) &", (int)group);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, read_fd, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t shell = 0;
    char *argv[] = {"sh", "-c", script, NULL};
    if (posix_spawn(&shell, "/bin/sh", &actions, &attributes, argv, (char *[]){NULL}) == 0) {
        while (waitpid(shell, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

int platform_end_with_parent(void) {
    return refuse();
}

#define NAMED(name) [SIG##name] = #name

const char *platform_signal_name(int number) {
    static const char *const names[] = {
        NAMED(ABRT), NAMED(ALRM), NAMED(BUS),   NAMED(CHLD),   NAMED(CONT), NAMED(FPE),
        NAMED(HUP),  NAMED(ILL),  NAMED(INT),   NAMED(KILL),   NAMED(PIPE), NAMED(PROF),
        NAMED(QUIT), NAMED(SEGV), NAMED(STOP),  NAMED(SYS),    NAMED(TERM), NAMED(TRAP),
        NAMED(TSTP), NAMED(TTIN), NAMED(TTOU),  NAMED(URG),    NAMED(USR1), NAMED(USR2),
        NAMED(XCPU), NAMED(XFSZ), NAMED(WINCH), NAMED(VTALRM),
    };
    return (size_t)number < COUNT_OF(names) ? names[number] : NULL;
}

void platform_visit_session(pid_t session, PlatformVisitor *visit, void *context) {
    (void)session, (void)visit, (void)context;
}

int platform_read_arguments(pid_t pid, Buf *words) {
    (void)pid, (void)words;
    return refuse();
}

int platform_read_environment(pid_t pid, Buf *words) {
    (void)pid, (void)words;
    return refuse();
}

uint64_t platform_cpu_ms(pid_t pid) {
    (void)pid;
    return 0;
}

int platform_on_exit(void (*tell)(int code)) {
    (void)tell;
    return refuse();
}

/* ASan would leave this frame's guards on the stack of a thread that is cancelled here. */
__attribute__((no_sanitize_address)) int platform_await_own_cpu(uint32_t ms) {
    const struct timespec period = {ms / 1000, (long)(ms % 1000) * 1000000};
    return nanosleep(&period, NULL) < 0 && errno != EINTR ? -1 : 0;
}

uint64_t platform_peak_memory_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return (uint64_t)usage.ru_maxrss * 1024;
#endif
}

/* The environment that a process began with is not to be had. */
int platform_restart(const char *path, char *const argv[], const char *change) {
    (void)path, (void)argv, (void)change;
    return refuse();
}

const char *platform_intercept(const void *address, const PlatformIntercepts *intercepts) {
    (void)address, (void)intercepts;
    return "any function";
}

int platform_poll(PlatformPoll *poll, int timeout_ms, PlatformPollFilter *filter, void *context) {
    (void)poll, (void)timeout_ms, (void)filter, (void)context;
    return refuse();
}
