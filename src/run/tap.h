/* One producer's ring, read into its timeline. */
#pragma once

#include "family/member.h"
#include "run/intake.h"
#include "trace/ring.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct Tap Tap;

/* The ring has something to read, or its producer has gone. */
typedef void TapOnWake(void *context);

struct Tap {
    LIST_ENTRY(Tap) link;
    MemberId member;
    Intake intake;
    RingReader *ring; /* NULL until tap_connect() */
    size_t capacity_bytes;
    bool hung_up;
    uint32_t claimed_streams; /* a bit for each of the command's whose output it is to get */
    uv_poll_t doorbell;
    TapOnWake *on_wake;
    void *context;
};

Tap *tap_new(Timeline *timeline, RunLimits limits, TapOnWake *on_wake, void *context);
/* Takes over `socket`, and returns the descriptor of the ring's memory for the caller to pass on
 * and close; or -1 with errno set. */
int tap_connect(Tap *tap, uv_loop_t *loop, int socket, size_t capacity_bytes);
/* Reads a few tenths of a millisecond's work. Returns false if there was nothing to read. */
bool tap_read(Tap *tap);
/* Reads all that is in the ring now. */
void tap_drain(Tap *tap);
/* Asks to be woken by the next write. Returns false instead if there is something to read. */
bool tap_sleep(Tap *tap);
/* A producer that is still there goes on untraced. The memory goes once the loop has turned. */
void tap_free(Tap *tap);
