/* Events a second from one process to another: through the ring, and with one write() an event on a
 * pipe. Both sides do their real work, encoding and decoding every event. */
#include "support/ring_pair.h"
#include "trace/reader.h"
#include "trace/writer.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    RING_EVENTS = 50000000,
    PIPE_EVENTS = 3000000,
    /* As in src/run/live.c. */
    RING_BYTES = 1 << 20,
    PIECE_BYTES = 16 << 10,
    NAP_MS = 2,
};

static void produce(TraceWriter *writer, uint32_t count) {
    TraceEvent event = {.type = TRACE_LINE, .site = {1, 1, 3}};
    for (uint32_t i = 0; i < count; i++) {
        event.site.line = 1 + i % 200;
        trace_write(writer, &event);
    }
    _exit(0);
}

static uint32_t decode(TraceReader *reader, const void *bytes, size_t len) {
    uint32_t count = 0;
    trace_reader_feed(reader, bytes, len);
    for (TraceEvent event; trace_reader_next(reader, &event) == 1;)
        count++;
    return count;
}

static double finish(TraceReader *reader, uint32_t count, uint64_t start_ns) {
    double seconds = (double)(uv_hrtime() - start_ns) / 1e9;
    wait(NULL);
    trace_reader_done(reader);
    return count / seconds;
}

static double ring_rate(void) {
    RingPair pair = ring_pair(RING_BYTES);
    RingReader *ring = pair.reader;
    TraceReader reader = {0};
    uint64_t start_ns = uv_hrtime();
    if (fork() == 0)
        produce(trace_writer_on_ring(pair.writer), RING_EVENTS);
    ring_writer_free(pair.writer);
    for (uint32_t count = 0; count < RING_EVENTS;) {
        const void *bytes = NULL;
        size_t len = (size_t)ring_reader_peek(ring, &bytes);
        len = len < PIECE_BYTES ? len : PIECE_BYTES;
        count += decode(&reader, bytes, len);
        ring_reader_consume(ring, len);
        if (len < PIECE_BYTES && poll(&(struct pollfd){ring_reader_fd(ring), POLLIN, 0}, 1, NAP_MS))
            ring_reader_wake(ring);
    }
    ring_reader_free(ring);
    return finish(&reader, RING_EVENTS, start_ns);
}

static void write_to_pipe(void *fd, const void *bytes, size_t len) {
    if (write(*(int *)fd, bytes, len) < 0)
        _exit(1);
}

static double pipe_rate(void) {
    int ends[2];
    TraceReader reader = {0};
    if (pipe(ends) < 0)
        exit(1);
    uint64_t start_ns = uv_hrtime();
    if (fork() == 0)
        produce(trace_writer_new(write_to_pipe, &ends[1]), PIPE_EVENTS);
    close(ends[1]);
    uint32_t count = 0;
    char bytes[PIECE_BYTES];
    for (ssize_t len = 0; (len = read(ends[0], bytes, sizeof bytes)) > 0;)
        count += decode(&reader, bytes, (size_t)len);
    return finish(&reader, count, start_ns);
}

int main(void) {
    double ring = ring_rate();
    printf("{\"ring\": %.0f, \"pipe\": %.0f}\n", ring, pipe_rate());
    return 0;
}
