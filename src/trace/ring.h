/* A stream of bytes from one process to another through shared memory: one producer, one reader,
 * no locks, and no system call unless the other side is asleep.
 *
 * The reader makes the memory and passes its descriptor on. Each side wakes the other through its
 * end of one connected socket, whose closing also tells that the other has gone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct RingReader RingReader;
typedef struct RingWriter RingWriter;

/* `capacity_bytes` is a power of two. It takes over `socket`, and gives the descriptor for the
 * producer in `*memory_fd`, which the caller closes. Returns NULL with errno set, and takes
 * nothing.
 */
RingReader *ring_reader_new(size_t capacity_bytes, int socket, int *memory_fd);
/* A producer that is waiting for room stops waiting, as it does if this process dies. */
void ring_reader_free(RingReader *reader);
/* Points at the next unread bytes that lie together and returns how many, or -1 if the producer has
 * corrupted the ring. The producer can still write to them: copy before checking. */
ptrdiff_t ring_reader_peek(RingReader *reader, const void **bytes);
void ring_reader_consume(RingReader *reader, size_t len);
/* A descriptor that becomes readable when the ring fills, when the producer goes, or with the next
 * write after ring_reader_sleep(). Call ring_reader_wake() when it does. */
int ring_reader_fd(const RingReader *reader);
/* Asks to be woken by the next write. Returns false instead if there are bytes to read. */
bool ring_reader_sleep(RingReader *reader);
/* Returns false once the producer has gone. What it wrote can still be read. */
bool ring_reader_wake(RingReader *reader);

/* Takes over `socket`, which must block; `memory_fd` stays the caller's. Returns NULL with errno
 * set, and takes nothing. */
RingWriter *ring_writer_new(int memory_fd, int socket);
void ring_writer_free(RingWriter *writer);
/* Waits for room as long as it takes. Once the reader has gone, it discards and returns false. */
bool ring_write(RingWriter *writer, const void *bytes, size_t len);
