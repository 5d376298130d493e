#include "trace/ring.h"

#include "base/mem.h"
#include "platform/platform.h"

#include <assert.h>
#include <errno.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CACHE_LINE_BYTES = 64,
    KNOCKS_AT_ONCE = 64,
};

/* `written` and `consumed` count bytes since the start, and each has one writer.
 *
 * A side that wants to sleep sets its flag and then looks at the other's count once more; a side
 * that moves its count then looks at the other's flag. All four accesses are sequentially
 * consistent, so at least one of them sees the other, and no wake-up is lost. */
typedef struct {
    alignas(CACHE_LINE_BYTES) atomic_uint_least64_t written;
    alignas(CACHE_LINE_BYTES) atomic_uint_least64_t consumed;
    alignas(CACHE_LINE_BYTES) atomic_bool reader_asleep;
    atomic_bool writer_asleep;
    alignas(CACHE_LINE_BYTES) uint8_t data[];
} Shared;

/* Each side keeps its own copy of what it must not let the other change. */
struct RingReader {
    Shared *shared;
    size_t capacity;
    uint64_t consumed;
    int socket;
};

struct RingWriter {
    Shared *shared;
    size_t capacity;
    uint64_t written;
    uint64_t room_until; /* `written` may grow to this without another look at the reader */
    int socket;
    bool orphaned;
};

static Shared *map_shared(int fd, size_t capacity) {
    void *memory = mmap(NULL, sizeof(Shared) + capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void knock(int socket) {
    /* This fails only if the sleeper has gone, or has so many knocks that it will wake anyway. */
    send(socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

/* Takes the knocks that have come. Returns false if the other side has gone. */
static bool hear_knocks(int socket, int flags) {
    char knocks[KNOCKS_AT_ONCE];
    ssize_t got = recv(socket, knocks, sizeof knocks, flags);
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

RingReader *ring_reader_new(size_t capacity_bytes, int socket, int *memory_fd) {
    assert(capacity_bytes && (capacity_bytes & (capacity_bytes - 1)) == 0);
    *memory_fd = platform_shared_memory(sizeof(Shared) + capacity_bytes);
    if (*memory_fd < 0)
        return NULL;
    Shared *shared = map_shared(*memory_fd, capacity_bytes);
    if (!shared) {
        close(*memory_fd);
        return NULL;
    }
    RingReader *reader = mem_alloc(1, sizeof *reader);
    *reader = (RingReader){.shared = shared, .capacity = capacity_bytes, .socket = socket};
    return reader;
}

void ring_reader_free(RingReader *reader) {
    if (!reader)
        return;
    munmap(reader->shared, sizeof(Shared) + reader->capacity);
    close(reader->socket);
    free(reader);
}

int ring_reader_fd(const RingReader *reader) {
    return reader->socket;
}

ptrdiff_t ring_reader_peek(RingReader *reader, const void **bytes) {
    uint64_t unread = atomic_load(&reader->shared->written) - reader->consumed;
    if (unread > reader->capacity)
        return -1;
    size_t offset = reader->consumed & (reader->capacity - 1);
    size_t to_edge = reader->capacity - offset;
    *bytes = reader->shared->data + offset;
    return (ptrdiff_t)(unread < to_edge ? unread : to_edge);
}

void ring_reader_consume(RingReader *reader, size_t len) {
    Shared *shared = reader->shared;
    reader->consumed += len;
    atomic_store(&shared->consumed, reader->consumed);
    if (atomic_load(&shared->writer_asleep) && atomic_exchange(&shared->writer_asleep, false))
        knock(reader->socket);
}

bool ring_reader_sleep(RingReader *reader) {
    atomic_store(&reader->shared->reader_asleep, true);
    return atomic_load(&reader->shared->written) == reader->consumed;
}

bool ring_reader_wake(RingReader *reader) {
    return hear_knocks(reader->socket, MSG_DONTWAIT);
}

RingWriter *ring_writer_new(int memory_fd, int socket) {
    struct stat status;
    if (fstat(memory_fd, &status) < 0)
        return NULL;
    size_t capacity = (size_t)status.st_size - sizeof(Shared);
    Shared *shared = map_shared(memory_fd, capacity);
    if (!shared)
        return NULL;
    RingWriter *writer = mem_alloc(1, sizeof *writer);
    *writer = (RingWriter){.shared = shared, .capacity = capacity, .socket = socket};
    return writer;
}

void ring_writer_free(RingWriter *writer) {
    if (!writer)
        return;
    munmap(writer->shared, sizeof(Shared) + writer->capacity);
    close(writer->socket);
    free(writer);
}

static bool has_room(RingWriter *writer) {
    writer->room_until = atomic_load(&writer->shared->consumed) + writer->capacity;
    return writer->written < writer->room_until;
}

static bool wait_for_room(RingWriter *writer) {
    while (!writer->orphaned && !has_room(writer)) {
        atomic_store(&writer->shared->writer_asleep, true);
        if (has_room(writer))
            break;
        knock(writer->socket);
        writer->orphaned = !hear_knocks(writer->socket, 0);
    }
    return !writer->orphaned;
}

bool ring_write(RingWriter *writer, const void *bytes, size_t len) {
    Shared *shared = writer->shared;
    for (const uint8_t *next = bytes; len > 0;) {
        if (writer->written == writer->room_until && !wait_for_room(writer))
            return false;
        size_t offset = writer->written & (writer->capacity - 1);
        size_t piece = writer->room_until - writer->written;
        piece = piece < writer->capacity - offset ? piece : writer->capacity - offset;
        piece = piece < len ? piece : len;
        memcpy(shared->data + offset, next, piece);
        next += piece;
        len -= piece;
        writer->written += piece;
        atomic_store(&shared->written, writer->written);
        if (atomic_load(&shared->reader_asleep) && atomic_exchange(&shared->reader_asleep, false))
            knock(writer->socket);
    }
    return true;
}
