#include "addon/map.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

/* Fibonacci hashing spreads keys that count upward, as async ids do. */
static size_t home_of(const Map *map, uint64_t key) {
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> (64 - __builtin_ctzll(map->capacity)));
}

/* The slot that holds the key, or the free one where it belongs. */
static MapSlot *find_slot(const Map *map, uint64_t key) {
    size_t at = home_of(map, key);
    while (map->slots[at].key && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->slots = mem_alloc(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    }
    free(old.slots);
}

void *map_get(const Map *map, uint64_t key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

void map_put(Map *map, uint64_t key, void *value) {
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapSlot *slot = find_slot(map, key);
    map->count += !slot->key;
    *slot = (MapSlot){key, value};
}

void *map_take(Map *map, uint64_t key) {
    MapSlot *slot = map->count ? find_slot(map, key) : NULL;
    if (!slot || !slot->key)
        return NULL;
    void *value = slot->value;
    /* A search stops at a free slot, so entries that were pushed past this one move back. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(slot - map->slots);
    for (size_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        size_t pushed_by = (at - home_of(map, map->slots[at].key)) & mask;
        if (pushed_by >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (MapSlot){0};
    map->count--;
    return value;
}

void map_done(Map *map) {
    free(map->slots);
    *map = (Map){0};
}

void map_free_all(Map *map) {
    for (size_t i = 0; i < map->capacity; i++)
        free(map->slots[i].value);
    map_done(map);
}
