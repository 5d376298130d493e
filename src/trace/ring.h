/* A stream of bytes from one process to another through shared memory: one producer, one reader,
 * no locks, and no system call unless the other side is asleep.
 *
 * The reader makes the ring and gives its address to the producer, which can be any process of the
 * same user: it reaches the memory and two wake-up pipes through /proc, so nothing has to be
 * inherited through `npm` or a shell, and nothing has a name to clean up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct RingReader RingReader;
typedef struct RingWriter RingWriter;

/* `capacity_bytes` is a power of two. Returns NULL with errno set. */
RingReader *ring_reader_new(size_t capacity_bytes);
/* A producer that is waiting for room stops waiting, as it does if this process dies. */
void ring_reader_free(RingReader *reader);
const char *ring_reader_address(const RingReader *reader);
/* Whether a producer has taken the ring. */
bool ring_reader_attached(const RingReader *reader);
/* Points at the next unread bytes that lie together and returns how many, or -1 if the producer has
 * corrupted the ring. The producer can still write to them: copy before checking. */
ptrdiff_t ring_reader_peek(RingReader *reader, const void **bytes);
void ring_reader_consume(RingReader *reader, size_t len);
/* A descriptor that becomes readable when the ring fills, or with the next write after
 * ring_reader_sleep(). Call ring_reader_wake() when it does. */
int ring_reader_fd(const RingReader *reader);
/* Asks to be woken by the next write. Returns false instead if there are bytes to read. */
bool ring_reader_sleep(RingReader *reader);
void ring_reader_wake(RingReader *reader);

/* Returns NULL with errno set: EBUSY if the ring has had a producer already. */
RingWriter *ring_writer_attach(const char *address);
void ring_writer_free(RingWriter *writer);
/* Waits for room as long as it takes. Once the reader has gone, it discards and returns false. */
bool ring_write(RingWriter *writer, const void *bytes, size_t len);
