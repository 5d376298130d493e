#include "window/ids.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BUCKET_COUNT = 64
};

void ids_done(Ids *ids) {
    free(ids->entries);
    free(ids->buckets);
    *ids = (Ids){0};
}

/* Origins mostly count up, so their low bits spread well enough. */
static uint32_t *bucket_of(const Ids *ids, uint32_t origin) {
    return &ids->buckets[origin & (ids->bucket_count - 1)];
}

static void link_entry(Ids *ids, uint32_t id) {
    uint32_t *bucket = bucket_of(ids, ids->entries[id].origin);
    ids->entries[id].older = *bucket;
    *bucket = id;
}

static void make_room(Ids *ids, size_t count) {
    ids->entries = mem_reserve(ids->entries, &ids->capacity, count, sizeof *ids->entries);
    if (count <= ids->bucket_count)
        return;
    while (ids->bucket_count < count)
        ids->bucket_count = ids->bucket_count ? ids->bucket_count * 2 : FIRST_BUCKET_COUNT;
    ids->buckets = mem_resize(ids->buckets, ids->bucket_count, sizeof *ids->buckets);
    memset(ids->buckets, 0xFF, ids->bucket_count * sizeof *ids->buckets);
    for (uint32_t id = 0; id < ids->count; id++)
        link_entry(ids, id);
}

uint32_t ids_add(Ids *ids, uint32_t origin) {
    if (ids->count == ids->capacity || ids->count == ids->bucket_count)
        make_room(ids, (size_t)ids->count + 1);
    ids->entries[ids->count].origin = origin;
    link_entry(ids, ids->count);
    return ids->count++;
}

uint32_t ids_find(const Ids *ids, uint32_t origin) {
    uint32_t id = ids->count ? *bucket_of(ids, origin) : IDS_UNKNOWN;
    while (id != IDS_UNKNOWN && ids->entries[id].origin != origin)
        id = ids->entries[id].older;
    return id;
}

Ids ids_compose(const Ids *earlier, const Ids *later) {
    Ids ids = {0};
    make_room(&ids, later->count);
    for (uint32_t id = 0; id < later->count; id++)
        ids_add(&ids, earlier->entries[later->entries[id].origin].origin);
    return ids;
}
