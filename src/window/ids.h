/* Numbers things anew from 0, and remembers the number that each came with: its origin. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define IDS_UNKNOWN UINT32_MAX

typedef struct {
    uint32_t origin;
    uint32_t older; /* the next id in its bucket */
} IdsEntry;

/* All zeros is an empty one. */
typedef struct {
    IdsEntry *entries; /* by id */
    uint32_t count;
    size_t capacity;
    uint32_t *buckets;
    size_t bucket_count;
} Ids;

void ids_done(Ids *ids);
/* Returns the next id. An origin may come again, once a producer's count has wrapped around. */
uint32_t ids_add(Ids *ids, uint32_t origin);
/* The latest id with that origin, or IDS_UNKNOWN. */
uint32_t ids_find(const Ids *ids, uint32_t origin);
/* The ids of `later`, whose origins are ids of `earlier`, with the origins that those had. */
Ids ids_compose(const Ids *earlier, const Ids *later);
