#include "run/tap.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    PIECE_BYTES = 16 << 10
};

Tap *tap_new(Timeline *timeline, RunLimits limits, TapOnWake *on_wake, void *context) {
    Tap *tap = mem_alloc(1, sizeof *tap);
    tap->intake = (Intake){.timeline = timeline, .limits = limits, .fault_prefix = ""};
    tap->on_wake = on_wake;
    tap->context = context;
    return tap;
}

static void on_doorbell(uv_poll_t *poll, int status, int events) {
    (void)events;
    Tap *tap = poll->data;
    tap->hung_up = !ring_reader_wake(tap->ring) || status < 0;
    if (tap->hung_up)
        uv_poll_stop(poll);
    tap->on_wake(tap->context);
}

int tap_connect(Tap *tap, uv_loop_t *loop, int socket, size_t capacity_bytes) {
    int memory_fd = -1;
    tap->ring = ring_reader_new(capacity_bytes, socket, &memory_fd);
    if (!tap->ring)
        return -1;
    tap->capacity_bytes = capacity_bytes;
    uv_poll_init(loop, &tap->doorbell, socket);
    tap->doorbell.data = tap;
    uv_poll_start(&tap->doorbell, UV_READABLE, on_doorbell);
    return memory_fd;
}

bool tap_read(Tap *tap) {
    if (!tap->ring || timeline_finish(tap->intake.timeline))
        return false;
    const void *bytes = NULL;
    ptrdiff_t len = ring_reader_peek(tap->ring, &bytes);
    if (len < 0)
        intake_finish(&tap->intake, (TraceEvent){.reason = REASON_FAULT},
                      "the program overwrote the ring buffer");
    if (len <= 0)
        return false;
    size_t piece = len < PIECE_BYTES ? (size_t)len : PIECE_BYTES;
    trace_reader_feed(&tap->intake.reader, bytes, piece);
    ring_reader_consume(tap->ring, piece);
    intake_drain(&tap->intake);
    return true;
}

/* Bounded, since a producer that has detached may write for ever. */
void tap_drain(Tap *tap) {
    for (size_t left = tap->capacity_bytes / PIECE_BYTES + 1; left > 0 && tap_read(tap); left--)
        continue;
}

bool tap_sleep(Tap *tap) {
    return !tap->ring || ring_reader_sleep(tap->ring);
}

static void on_closed(uv_handle_t *handle) {
    free(handle->data);
}

void tap_free(Tap *tap) {
    intake_done(&tap->intake);
    if (!tap->ring) {
        free(tap);
        return;
    }
    uv_close((uv_handle_t *)&tap->doorbell, on_closed);
    ring_reader_free(tap->ring);
}
