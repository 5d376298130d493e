#include "platform/platform.h"

#include "base/mem.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

const bool PLATFORM_SEES_PROCESSES = true;

static int give_up(int fd) {
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

int platform_shared_memory(size_t len_bytes) {
    int fd = memfd_create("loopscope", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (ftruncate(fd, (off_t)len_bytes) < 0 ||
                    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) < 0))
        return give_up(fd);
    return fd;
}

void *platform_reserve_addresses(size_t len_bytes, size_t usable_bytes) {
    void *start =
        mmap(NULL, len_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (mprotect(start, usable_bytes, PROT_READ | PROT_WRITE) < 0) {
        munmap(start, len_bytes);
        return NULL;
    }
    /* A huge page would turn the first byte used into megabytes. */
    madvise(start, usable_bytes, MADV_NOHUGEPAGE);
    return start;
}

int platform_shared_file(Buf *address) {
    int fd = memfd_create("loopscope", MFD_CLOEXEC);
    if (fd >= 0)
        buf_printf(address, "/proc/%d/fd/%d", getpid(), fd);
    return fd;
}

int platform_claim_blocks(int fd, size_t offset, size_t len_bytes) {
    errno = posix_fallocate(fd, (off_t)offset, (off_t)len_bytes);
    return errno ? -1 : 0;
}

int platform_open_nameless(const char *folder) {
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

int platform_name_file(int fd, const char *path) {
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

void platform_enlarge_pipe(int fd) {
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
}

int platform_filter_stderr(PlatformFilter *filter) {
    FILE *filtered = fopencookie(stderr, "w", (cookie_io_functions_t){.write = filter});
    if (!filtered || setvbuf(filtered, NULL, _IONBF, 0) != 0)
        return -1;
    stderr = filtered;
    return 0;
}

static struct sockaddr_un name_at(const char *path) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "%s", path);
    return name;
}

static bool peer_is_this_user(int socket) {
    struct ucred peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

/* Binds the socket to a file, and returns a descriptor of that, which is by then its only name. */
static int bind_namelessly(int socket, const char *folder) {
    uint64_t unguessable = 0;
    if (getentropy(&unguessable, sizeof unguessable) < 0)
        return -1;
    char path[64];
    snprintf(path, sizeof path, "%s/loopscope-%016" PRIx64, folder, unguessable);
    struct sockaddr_un name = name_at(path);
    if (bind(socket, (struct sockaddr *)&name, sizeof name) < 0)
        return -1;
    int fd = open(path, O_PATH | O_CLOEXEC);
    unlink(path);
    return fd;
}

/* A file with a name would outlast a SIGKILL, and an abstract name does not reach into another
 * network namespace. So callers come by way of our own descriptor, in /proc. */
int platform_listen(PlatformListener *listener) {
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    int name_fd = bind_namelessly(fd, access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    if (name_fd < 0 || listen(fd, SOMAXCONN) < 0) {
        give_up(name_fd);
        return give_up(fd);
    }
    *listener = (PlatformListener){.socket = fd, .name_fd = name_fd};
    snprintf(listener->address, sizeof listener->address, "/proc/%d/fd/%d", getpid(), name_fd);
    return 0;
}

void platform_stop_listening(PlatformListener *listener) {
    if (listener->socket < 0)
        return;
    close(listener->socket);
    close(listener->name_fd);
    listener->socket = -1;
}

int platform_accept(int listener) {
    for (;;) {
        int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (fd < 0 || peer_is_this_user(fd))
            return fd;
        close(fd);
    }
}

int platform_connect(const char *address) {
    struct sockaddr_un name = name_at(address);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&name, sizeof name)) < 0)
        return give_up(fd);
    if (peer_is_this_user(fd))
        return fd;
    errno = EACCES;
    return give_up(fd);
}

void platform_find_stack(uintptr_t *start, uintptr_t *end) {
    pthread_attr_t facts;
    void *lowest = NULL;
    size_t len = 0;
    *start = *end = 0;
    if (pthread_getattr_np(pthread_self(), &facts) != 0)
        return;
    if (pthread_attr_getstack(&facts, &lowest, &len) == 0) {
        *start = (uintptr_t)lowest;
        *end = *start + len;
    }
    pthread_attr_destroy(&facts);
}

int platform_open_thread_times(void) {
    return open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
}

PlatformThreadTimes platform_thread_times(int fd) {
    /* Nanoseconds on a core, nanoseconds in its queue, and a count. The first can be a tick old. */
    char text[64] = "";
    const char *queued = pread(fd, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    struct timespec running;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running);
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (PlatformThreadTimes){
        .running_us = (int64_t)running.tv_sec * 1000000 + running.tv_nsec / 1000,
        .queued_us = queued ? strtoll(queued, NULL, 10) / 1000 : 0,
        .sleeps = (uint64_t)usage.ru_nvcsw,
    };
}

clockid_t platform_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
    return CLOCK_MONOTONIC;
}

/* When the write end closes, the kernel raises the pipe's I/O signal, which we make a SIGKILL for
 * the whole group. Unlike PR_SET_PDEATHSIG this reaches the node that npm started. */
void platform_arm_lifeline(int read_fd, pid_t group) {
    fcntl(read_fd, F_SETOWN, -group);
    fcntl(read_fd, F_SETSIG, SIGKILL);
    fcntl(read_fd, F_SETFL, O_ASYNC);
}

int platform_end_with_parent(void) {
    return prctl(PR_SET_PDEATHSIG, SIGTERM);
}

const char *platform_signal_name(int number) {
    return sigabbrev_np(number);
}

void platform_visit_session(pid_t session, PlatformVisitor *visit, void *context) {
    DIR *list = opendir("/proc");
    for (const struct dirent *entry = NULL; list && (entry = readdir(list));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 0 || getsid(pid) != session)
            continue;
        char link[32];
        char path[PATH_MAX] = {0};
        snprintf(link, sizeof link, "/proc/%d/exe", pid);
        if (readlink(link, path, sizeof path - 1) > 0 && path[0] == '/')
            visit(context, pid, strrchr(path, '/') + 1);
    }
    if (list)
        closedir(list);
}

static int read_about(pid_t pid, const char *name, Buf *bytes) {
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    errno = -buf_read_file(bytes, path, SIZE_MAX);
    return errno ? -1 : 0;
}

int platform_read_arguments(pid_t pid, Buf *words) {
    return read_about(pid, "cmdline", words);
}

int platform_read_environment(pid_t pid, Buf *words) {
    return read_about(pid, "environ", words);
}

static void (*exit_listener)(int code);

static void on_own_exit(int status, void *unused) {
    (void)unused;
    exit_listener(status & UINT8_MAX);
}

int platform_on_exit(void (*tell)(int code)) {
    exit_listener = tell;
    return on_exit(on_own_exit, NULL) == 0 ? 0 : -1;
}

uint64_t platform_cpu_ms(pid_t pid) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) < 0)
        return 0;
    return (uint64_t)used.tv_sec * 1000 + (uint64_t)used.tv_nsec / 1000000;
}

/* ASan would leave this frame's guards on the stack of a thread that is cancelled here. */
__attribute__((no_sanitize_address)) int platform_await_own_cpu(uint32_t ms) {
    const struct timespec period = {ms / 1000, (long)(ms % 1000) * 1000000};
    errno = clock_nanosleep(CLOCK_PROCESS_CPUTIME_ID, 0, &period, NULL);
    return errno && errno != EINTR ? -1 : 0;
}

uint64_t platform_peak_memory_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

/* Which of them were inherited can no longer be told, once a program has marked them all. */
static void keep_descriptors_on_exec(void) {
    DIR *list = opendir("/proc/self/fd");
    for (const struct dirent *entry = NULL; list && (entry = readdir(list));)
        if (entry->d_name[0] != '.')
            fcntl((int)strtol(entry->d_name, NULL, 10), F_SETFD, 0);
    if (list)
        closedir(list);
}

int platform_restart(const char *path, char *const argv[], const char *change) {
    Buf first = {0};
    if (platform_read_environment(getpid(), &first) == 0) {
        const char **env = mem_alloc(first.len + 2, sizeof *env);
        size_t count = 0;
        for (size_t at = 0; at < first.len; at += strlen(first.data + at) + 1)
            if (strncmp(first.data + at, change, strcspn(change, "=") + 1) != 0)
                env[count++] = first.data + at;
        env[count] = change;
        keep_descriptors_on_exec();
        execve(path, argv, (char **)env);
        free(env);
    }
    buf_done(&first);
    return -1;
}
