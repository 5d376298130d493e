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
    DOOR_TEXT_BYTES = 472,
};

typedef enum {
    DOOR_RING,   /* it wants a ring; the text is the first of the user's files that it runs */
    DOOR_SEEN,   /* a node has started; the text is its command line */
    DOOR_FAILED, /* it cannot be traced; the text says why */
} DoorPurpose;

typedef struct {
    char version[DOOR_VERSION_BYTES];
    uint32_t purpose;
    int32_t pid;
    char text[DOOR_TEXT_BYTES];
} DoorCall;

const char *door_version(void);

/* The producer's side. Texts that are too long are cut. */

/* Leaves word, and waits for no answer. Returns 0, or -1 with errno set. */
int door_tell(const char *address, DoorPurpose purpose, pid_t pid, const char *text);
/* Asks for a ring, and waits. `job_fd`, unless NULL, gets the descriptor that comes with it (see
 * job.h). Returns NULL with the reason in `error`, or with none if no ring is to be had. */
TraceWriter *door_enter(const char *address, const char *text, int *job_fd, Buf *error);

/* Answers a call. Either descriptor may be -1, and with no ring the caller is turned away. */
void door_answer(int socket, int ring_fd, int job_fd);
