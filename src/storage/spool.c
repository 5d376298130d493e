#include "storage/spool.h"

#include "base/buf.h"
#include "base/mem.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Address space only, which is what lets the items stay put. */
static const size_t RESERVED_BYTES = (size_t)16 << 30;
/* The first stretch is plain memory, so that short traces never touch the disk. */
static const size_t STRETCH_BYTES = (size_t)2 << 20;

void spool_init(Spool *spool) {
    void *data = mem_check(platform_reserve_addresses(RESERVED_BYTES, STRETCH_BYTES));
    *spool = (Spool){.data = data, .mapped_bytes = STRETCH_BYTES, .fd = -1};
}

void spool_done(Spool *spool) {
    munmap(spool->data, RESERVED_BYTES);
    if (spool->fd >= 0)
        close(spool->fd);
}

static int open_nameless_file(void) {
    const char *folder = getenv("TMPDIR");
    Buf path = {0};
    /* Not /tmp, which is often memory. */
    buf_printf(&path, "%s/loopscope-XXXXXX", folder && *folder ? folder : "/var/tmp");
    int fd = mkostemp(path.data, O_CLOEXEC);
    if (fd >= 0)
        unlink(path.data);
    buf_done(&path);
    return fd;
}

static bool map_stretch(Spool *spool) {
    if (spool->mapped_bytes == RESERVED_BYTES) {
        errno = EFBIG;
        return false;
    }
    if (spool->in_memory) {
        uint8_t *end = (uint8_t *)spool->data + spool->mapped_bytes;
        bool mapped = mprotect(end, STRETCH_BYTES, PROT_READ | PROT_WRITE) == 0;
        spool->mapped_bytes += mapped ? STRETCH_BYTES : 0;
        return mapped;
    }
    if (spool->fd < 0)
        spool->fd = open_nameless_file();
    if (spool->fd < 0)
        return false;

    /* Claiming the blocks now turns a full disk into an error here, not a SIGBUS later. */
    size_t offset = spool->mapped_bytes - STRETCH_BYTES;
    if (platform_claim_blocks(spool->fd, offset, STRETCH_BYTES) < 0)
        return false;
    uint8_t *file_start = (uint8_t *)spool->data + STRETCH_BYTES;
    if (mmap(file_start + offset, STRETCH_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             spool->fd, (off_t)offset) == MAP_FAILED)
        return false;
    spool->mapped_bytes += STRETCH_BYTES;

    /* Hand all but the newest stretch back to the page cache; a later read faults it in again. */
    if (offset > STRETCH_BYTES)
        madvise(file_start, offset - STRETCH_BYTES, MADV_DONTNEED);
    return true;
}

bool spool_map_more(Spool *spool, size_t len_bytes) {
    while (len_bytes > spool->mapped_bytes - spool->len_bytes)
        if (!map_stretch(spool))
            return false;
    return true;
}

void *spool_grow_scratch(Spool *spool, size_t len_bytes) {
    if (!spool_reserve(spool, len_bytes))
        spool->in_memory = true;
    return mem_check(spool_grow(spool, len_bytes));
}
