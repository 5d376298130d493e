/* How a producer reaches loopscope: a Unix socket that only this user can use.
 *
 * The caller can be any process that knows the address, so nothing has to be inherited through npm
 * or a shell. It sends one DoorCall. If that asks for a ring, the answer carries the ring's memory,
 * and the connection lives on as its doorbell. Call and answer both open with the sender's version,
 * and each side refuses another. src/run/porter.c is loopscope's side. */
#pragma once

#include "base/buf.h"
#include "trace/writer.h"

#include <sys/types.h>

/* `loopscope --probe-failed ADDRESS REASON` tells DOOR_FAILED for a node that cannot load the
 * addon, and so has no way of its own to the door. */
#define DOOR_FAILURE_FLAG "--probe-failed"

enum {
    DOOR_VERSION_BYTES = 32, /* the same in every release */
    DOOR_TEXT_BYTES = 440,
};

typedef enum {
    DOOR_RING,     /* it wants a ring; the text is the first of the user's files that it runs */
    DOOR_STARTED,  /* the text is its command line */
    DOOR_FAILED,   /* it cannot be traced; the text says why */
    DOOR_DETACHED, /* it was started outside the command's session; the text is its command line */
    DOOR_EXITED,
    DOOR_KILLED,
    /* It is about to wait for a child, so what comes on these streams of the command's is for its
     * trace too. `code` has a bit for each TraceStream, and is 0 once the child has ended. */
    DOOR_OUTPUT,
} DoorPurpose;

/* About one thread of one process, which need not be the caller. */
typedef struct {
    char version[DOOR_VERSION_BYTES];
    uint64_t time_us; /* on the monotonic clock */
    uint32_t purpose;
    int32_t pid;
    uint32_t thread;
    /* For DOOR_STARTED: who led to it, and by which of its spawn events. */
    int32_t parent_pid;
    uint32_t parent_thread;
    uint32_t spawn;
    uint32_t code, signal;
    char text[DOOR_TEXT_BYTES];
} DoorCall;

/* What comes with a ring. */
typedef struct {
    uint64_t origin_ms; /* the monotonic clock at the trace's time 0 */
    int job_fd;         /* see job.h; or -1 */
} DoorPass;

const char *door_version(void);

/* The producer's side. These fill in the version, the time, and `text`, cut if it is too long. */

/* Leaves word, and waits for no answer. Returns 0, or -1 with errno set. */
int door_tell(const char *address, DoorCall call, const char *text);
/* The same, but waits until it has been heard. */
void door_tell_and_wait(const char *address, DoorCall call);
/* Asks for a ring for a thread of this process, and waits. Returns NULL with the reason in `error`,
 * or with none if no ring is to be had. */
TraceWriter *door_enter(const char *address, uint32_t thread, const char *text, DoorPass *pass,
                        Buf *error);

/* Answers a call. With a `ring_fd` of -1 the caller is turned away. */
void door_answer(int socket, int ring_fd, DoorPass pass);
