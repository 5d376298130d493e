#include "trace/ring.h"

#include "base/mem.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CACHE_LINE_BYTES = 64,
    ADDRESS_BYTES = 64,
    MAGIC = 0x6C6F6F70,
};

/* `written` and `consumed` count bytes since the start, and each has one writer.
 *
 * A side that wants to sleep sets its flag and then looks at the other's count once more; a side
 * that moves its count then looks at the other's flag. All four accesses are sequentially
 * consistent, so at least one of them sees the other, and no wake-up is lost. */
typedef struct {
    uint32_t magic;
    int32_t reader_pid;
    int32_t doorbell_fd; /* in the reader's process: a pipe that the producer writes to… */
    int32_t room_fd;     /* …and one that it waits on, which ends when the reader does */
    atomic_bool attached;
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
    int memory_fd;
    int doorbell[2];
    int room[2];
    char address[ADDRESS_BYTES];
};

struct RingWriter {
    Shared *shared;
    size_t capacity;
    uint64_t written;
    uint64_t room_until; /* `written` may grow to this without another look at the reader */
    int doorbell_fd;
    int room_fd;
    bool orphaned;
};

static Shared *map_shared(int fd, size_t capacity) {
    void *memory = mmap(NULL, sizeof(Shared) + capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void release(Shared *shared, size_t capacity, const int *fds, size_t fd_count) {
    int cause = errno;
    if (shared)
        munmap(shared, sizeof(Shared) + capacity);
    for (size_t i = 0; i < fd_count; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    errno = cause;
}

static void knock(int fd) {
    /* This fails only on a pipe so full that the sleeper will wake anyway. */
    ssize_t sent = write(fd, "", 1);
    (void)sent;
}

RingReader *ring_reader_new(size_t capacity_bytes) {
    assert(capacity_bytes && (capacity_bytes & (capacity_bytes - 1)) == 0);
    RingReader *reader = mem_alloc(1, sizeof *reader);
    int fd = memfd_create("loopscope-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    *reader = (RingReader){
        .capacity = capacity_bytes, .memory_fd = fd, .doorbell = {-1, -1}, .room = {-1, -1}};
    /* Sealed, so that no producer can shrink it under our mapping. */
    if (fd >= 0 && ftruncate(fd, (off_t)(sizeof(Shared) + capacity_bytes)) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0 &&
        pipe2(reader->doorbell, O_CLOEXEC | O_NONBLOCK) == 0 &&
        pipe2(reader->room, O_CLOEXEC | O_NONBLOCK) == 0)
        reader->shared = map_shared(fd, capacity_bytes);
    if (!reader->shared) {
        ring_reader_free(reader);
        return NULL;
    }
    reader->shared->magic = MAGIC;
    reader->shared->reader_pid = getpid();
    reader->shared->doorbell_fd = reader->doorbell[1];
    reader->shared->room_fd = reader->room[0];
    snprintf(reader->address, sizeof reader->address, "/proc/%d/fd/%d", (int)getpid(), fd);
    return reader;
}

void ring_reader_free(RingReader *reader) {
    if (!reader)
        return;
    int fds[] = {reader->memory_fd, reader->doorbell[0], reader->doorbell[1], reader->room[0],
                 reader->room[1]};
    release(reader->shared, reader->capacity, fds, COUNT_OF(fds));
    free(reader);
}

const char *ring_reader_address(const RingReader *reader) {
    return reader->address;
}

bool ring_reader_attached(const RingReader *reader) {
    return atomic_load(&reader->shared->attached);
}

int ring_reader_fd(const RingReader *reader) {
    return reader->doorbell[0];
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
        knock(reader->room[1]);
}

bool ring_reader_sleep(RingReader *reader) {
    atomic_store(&reader->shared->reader_asleep, true);
    return atomic_load(&reader->shared->written) == reader->consumed;
}

void ring_reader_wake(RingReader *reader) {
    char knocks[64];
    while (read(reader->doorbell[0], knocks, sizeof knocks) == sizeof knocks)
        continue;
}

static int open_readers_fd(const Shared *shared, int fd, int flags) {
    char path[ADDRESS_BYTES];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", shared->reader_pid, fd);
    return open(path, flags | O_CLOEXEC);
}

static bool map_ring(RingWriter *writer, const char *address) {
    int fd = open(address, O_RDWR | O_CLOEXEC);
    struct stat status;
    if (fd < 0)
        return false;
    errno = EINVAL;
    if (fstat(fd, &status) == 0 && (size_t)status.st_size > sizeof(Shared)) {
        writer->capacity = (size_t)status.st_size - sizeof(Shared);
        writer->shared = map_shared(fd, writer->capacity);
    }
    release(NULL, 0, &fd, 1);
    return writer->shared && writer->shared->magic == MAGIC;
}

static bool claim_ring(RingWriter *writer) {
    Shared *shared = writer->shared;
    /* Holding the doorbell's read end too means that a dead reader cannot cause a SIGPIPE. */
    writer->doorbell_fd = open_readers_fd(shared, shared->doorbell_fd, O_RDWR | O_NONBLOCK);
    writer->room_fd = open_readers_fd(shared, shared->room_fd, O_RDONLY);
    if (writer->doorbell_fd < 0 || writer->room_fd < 0)
        return false;
    errno = EBUSY;
    return !atomic_exchange(&shared->attached, true);
}

RingWriter *ring_writer_attach(const char *address) {
    RingWriter *writer = mem_alloc(1, sizeof *writer);
    writer->doorbell_fd = writer->room_fd = -1;
    if (map_ring(writer, address) && claim_ring(writer))
        return writer;
    ring_writer_free(writer);
    return NULL;
}

void ring_writer_free(RingWriter *writer) {
    if (!writer)
        return;
    int fds[] = {writer->doorbell_fd, writer->room_fd};
    release(writer->shared, writer->capacity, fds, COUNT_OF(fds));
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
        knock(writer->doorbell_fd);
        char knocks[64];
        ssize_t got = read(writer->room_fd, knocks, sizeof knocks);
        writer->orphaned = got == 0 || (got < 0 && errno != EINTR);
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
            knock(writer->doorbell_fd);
    }
    return true;
}
