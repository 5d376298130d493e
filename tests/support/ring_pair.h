/* Both ends of a ring, made without a door. A process that forks frees the end it will not use. */
#pragma once

#include "trace/ring.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    RingReader *reader;
    RingWriter *writer;
} RingPair;

static inline RingPair ring_pair(size_t capacity_bytes) {
    int ends[2];
    int memory_fd = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        abort();
    RingReader *reader = ring_reader_new(capacity_bytes, ends[0], &memory_fd);
    RingWriter *writer = reader ? ring_writer_new(memory_fd, ends[1]) : NULL;
    if (!writer)
        abort();
    close(memory_fd);
    return (RingPair){reader, writer};
}
