/* A hash table from non-zero 64-bit keys to pointers. `Map map = {0}` is an empty one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* 0 in a free slot */
    void *value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity; /* 0 or a power of two */
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, uint64_t key);
/* Replaces any value that the key had. The map never owns its values. */
void map_put(Map *map, uint64_t key, void *value);
/* Removes the key, and returns what map_get() would have. */
void *map_take(Map *map, uint64_t key);
void map_done(Map *map);
/* The same, but frees each value first. */
void map_free_all(Map *map);
