/* An append-only array whose items never move. It starts in memory and, once large, goes on in a
 * mapped temporary file that has no name: the kernel can page it out, and nothing is left behind
 * however the process ends. Everything that grows with the length of a trace lives in one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *data;
    size_t len_bytes;
    size_t mapped_bytes;
    int fd;
    bool in_memory; /* the disk failed it, so the rest is plain memory */
} Spool;

void spool_init(Spool *spool);
void spool_done(Spool *spool);
/* The slow path of spool_reserve(), which each event calls half a dozen times. */
bool spool_map_more(Spool *spool, size_t len_bytes);

/* Makes sure that growing by up to `len_bytes` will succeed; false with errno set if it cannot. */
static inline bool spool_reserve(Spool *spool, size_t len_bytes) {
    return len_bytes <= spool->mapped_bytes - spool->len_bytes || spool_map_more(spool, len_bytes);
}

/* Appends `len_bytes` zeros and returns them, or NULL with errno set when the disk is full. */
static inline void *spool_grow(Spool *spool, size_t len_bytes) {
    if (!spool_reserve(spool, len_bytes))
        return NULL;
    void *added = (char *)spool->data + spool->len_bytes;
    spool->len_bytes += len_bytes;
    return added;
}

/* The same for the scratch space of an answer, which goes on in memory if the disk is full. */
void *spool_grow_scratch(Spool *spool, size_t len_bytes);
