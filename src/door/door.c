#include "door/door.h"

#include "door_version.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    RING_FD,
    JOB_FD,
    MAX_FDS
};

/* A few bytes, with descriptors beside them. */
typedef struct {
    struct {
        char version[DOOR_VERSION_BYTES];
        uint64_t origin_ms;
    } said;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(MAX_FDS * sizeof(int))];
    struct iovec bytes;
    struct msghdr message;
} Answer;

static void answer_init(Answer *answer) {
    *answer = (Answer){
        .bytes = {&answer->said, sizeof answer->said},
        .message = {.msg_iov = &answer->bytes,
                    .msg_iovlen = 1,
                    .msg_control = answer->control,
                    .msg_controllen = sizeof answer->control},
    };
}

const char *door_version(void) {
    return DOOR_VERSION;
}

void door_answer(int socket, int ring_fd, DoorPass pass) {
    const int fds[MAX_FDS] = {ring_fd, pass.job_fd};
    size_t len = (ring_fd < 0 ? 0 : pass.job_fd < 0 ? 1 : 2) * sizeof(int);
    Answer answer;
    answer_init(&answer);
    memcpy(answer.said.version, DOOR_VERSION, sizeof DOOR_VERSION);
    answer.said.origin_ms = pass.origin_ms;
    struct cmsghdr *head = CMSG_FIRSTHDR(&answer.message);
    *head = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(len), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(head), fds, len);
    answer.message.msg_controllen = len ? CMSG_SPACE(len) : 0;
    /* A new connection has room for this, so it fails only if the caller has gone. */
    sendmsg(socket, &answer.message, MSG_NOSIGNAL);
}

/* Returns the connection, or -1 with errno set. */
static int send_call(const char *address, DoorCall message, const char *text) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    message.time_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    memcpy(message.version, DOOR_VERSION, sizeof DOOR_VERSION);
    snprintf(message.text, sizeof message.text, "%s", text);
    int socket = platform_connect(address);
    /* If this fails loopscope has hung up, which its answer, or the lack of one, explains. */
    if (socket >= 0)
        send(socket, &message, sizeof message, MSG_NOSIGNAL);
    return socket;
}

int door_tell(const char *address, DoorCall call, const char *text) {
    int socket = send_call(address, call, text);
    return socket < 0 ? -1 : close(socket);
}

/* Fills in the descriptors that came. Returns 0, or -1 with the reason in `error`. */
static int await_answer(int socket, int fds[MAX_FDS], uint64_t *origin_ms, Buf *error) {
    Answer answer;
    answer_init(&answer);
    ssize_t got = 0;
    do
        got = recvmsg(socket, &answer.message, 0);
    while (got < 0 && errno == EINTR);
    if (got < DOOR_VERSION_BYTES) {
        buf_puts(error, "loopscope did not answer");
        return -1;
    }
    *origin_ms = answer.said.origin_ms;
    const struct cmsghdr *head = CMSG_FIRSTHDR(&answer.message);
    if (head)
        memcpy(fds, CMSG_DATA(head), head->cmsg_len - CMSG_LEN(0));
    for (int i = 0; i < MAX_FDS && fds[i] >= 0; i++)
        fcntl(fds[i], F_SETFD, FD_CLOEXEC);

    if (strncmp(answer.said.version, DOOR_VERSION, sizeof answer.said.version) != 0)
        buf_printf(error, "it is version %s, and loopscope is %.*s", DOOR_VERSION,
                   DOOR_VERSION_BYTES, answer.said.version);
    else if (answer.message.msg_flags & MSG_CTRUNC)
        buf_printf(error, "cannot take the ring buffer: %s", strerror(EMFILE));
    else
        return 0;
    return -1;
}

void door_tell_and_wait(const char *address, DoorCall call) {
    int socket = send_call(address, call, "");
    if (socket < 0)
        return;
    Buf ignored = {0};
    await_answer(socket, (int[MAX_FDS]){-1, -1}, &(uint64_t){0}, &ignored);
    buf_done(&ignored);
    close(socket);
}

TraceWriter *door_enter(const char *address, uint32_t thread, const char *text, DoorPass *pass,
                        Buf *error) {
    int socket = send_call(
        address, (DoorCall){.purpose = DOOR_RING, .pid = getpid(), .thread = thread}, text);
    if (socket < 0) {
        buf_printf(error, "cannot reach loopscope: %s", strerror(errno));
        return NULL;
    }
    int fds[MAX_FDS] = {-1, -1};
    RingWriter *ring = NULL;
    if (await_answer(socket, fds, &pass->origin_ms, error) == 0 && fds[RING_FD] >= 0) {
        ring = ring_writer_new(fds[RING_FD], socket);
        if (!ring)
            buf_printf(error, "cannot map the ring buffer: %s", strerror(errno));
    }
    if (ring) {
        pass->job_fd = fds[JOB_FD];
        fds[JOB_FD] = -1;
    }
    for (int i = 0; i < MAX_FDS; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    if (ring)
        return trace_writer_on_ring(ring);
    close(socket);
    return NULL;
}
