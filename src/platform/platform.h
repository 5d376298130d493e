/* All that loopscope asks of a system beyond POSIX and libuv. linux.c gives all of it, and posix.c
 * what it can.
 *
 * Unless it says otherwise, a function returns -1 with errno set when it fails: ENOTSUP if this
 * system never can. Every descriptor is closed on exec. */
#pragma once

#include "base/buf.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/* POSIX leaves it to the program to declare this. */
extern char **environ; // NOLINT(readability-redundant-declaration)

/* Memory and files. */

/* A descriptor of zeroed memory with no name, to be mapped and passed to another process. No
 * mapping of it can fault. */
int platform_shared_memory(size_t len_bytes);
/* An empty file in memory, with no name. Other processes of this user can open it by the path that
 * is appended to `address`, for as long as the descriptor is open. */
int platform_shared_file(Buf *address);
/* Address space that costs nothing, of which the first `usable_bytes` are memory; or NULL. munmap()
 * releases it. */
void *platform_reserve_addresses(size_t len_bytes, size_t usable_bytes);
/* Has the disk set room aside for that part of a file, which holds nothing yet. */
int platform_claim_blocks(int fd, size_t offset, size_t len_bytes);
/* A file to write, on the disk of `folder`, that vanishes unless it is given a name. EOPNOTSUPP
 * where that file system has no such files. */
int platform_open_nameless(const char *folder);
int platform_name_file(int fd, const char *path);

/* Gives a pipe as much room as it may have. */
void platform_enlarge_pipe(int fd);
/* From now on, what C code writes to `stderr` goes to `filter`, with the stream that it was for. */
typedef ssize_t PlatformFilter(void *stream, const char *bytes, size_t len);
int platform_filter_stderr(PlatformFilter *filter);

/* Stream sockets between processes of this user. */

typedef struct {
    int socket;  /* does not block */
    int name_fd; /* held open for as long as the address is to work */
    char address[48];
} PlatformListener;

int platform_listen(PlatformListener *listener);
/* Once is enough, and twice does no harm. */
void platform_stop_listening(PlatformListener *listener);
/* The next caller, which does not block either; EAGAIN if there is none. Those of another user are
 * sent away. */
int platform_accept(int listener);
/* A socket that blocks. EACCES if the listener is another user's. */
int platform_connect(const char *address);

/* Threads. */

typedef struct {
    int64_t running_us;
    int64_t queued_us; /* ready to run, but waiting for a core; 0 if the system does not say */
    uint64_t sleeps;   /* grows whenever it may have had to wait for anything else */
} PlatformThreadTimes;

int platform_open_thread_times(void);
/* Those of the calling thread, which is the one that opened `fd`. That may be -1. */
PlatformThreadTimes platform_thread_times(int fd);
/* Sets the lowest address of the calling thread's stack and the one past it; 0 if unknown. */
void platform_find_stack(uintptr_t *start, uintptr_t *end);
/* Returns the clock by which its waits time out: one that is never set, if that can be. */
clockid_t platform_condition_init(pthread_cond_t *condition);

/* Processes. */

/* Has the whole process `group` killed when the last write end of a pipe closes, as it does even if
 * this process is killed. The group must hold `read_fd`, the other end. Close the write end as
 * soon as the group is gone, for its number can come round again. */
void platform_arm_lifeline(int read_fd, pid_t group);
/* Has this process sent SIGTERM when its parent ends. */
int platform_end_with_parent(void);
/* "TERM" for SIGTERM, or NULL. */
const char *platform_signal_name(int number);
/* Without this the next four find nothing. */
extern const bool PLATFORM_SEES_PROCESSES;
/* Calls `visit` with each process of a session, and the last part of its program's path. */
typedef void PlatformVisitor(void *context, pid_t pid, const char *program);
void platform_visit_session(pid_t session, PlatformVisitor *visit, void *context);
/* Append the words that a process was started with, each ended by a NUL. */
int platform_read_arguments(pid_t pid, Buf *words);
int platform_read_environment(pid_t pid, Buf *words);
/* The processor time that another process has used, or 0. */
uint64_t platform_cpu_ms(pid_t pid);
/* Has `tell` called with this process's exit code, as it exits. Once in a process. */
int platform_on_exit(void (*tell)(int code));
/* Sleeps until this process's other threads have computed for about that long, or less. A
 * cancellation point. */
int platform_await_own_cpu(uint32_t ms);
uint64_t platform_peak_memory_bytes(void);
/* Replaces this process with `path`, as if it had been started so in the first place: with every
 * descriptor, and the environment that it began with but for `change`, "NAME=value". */
int platform_restart(const char *path, char *const argv[], const char *change);
