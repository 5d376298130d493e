#include "match/keys.h"

#include "base/mem.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64
};

/* Open addressing, at most half full. */
struct KeySlot {
    uint64_t key;
    uint32_t number;
    bool used;
};

/* The finisher of SplitMix64: every bit of the input moves every bit of the result. */
static uint64_t mix(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

uint64_t keys_with_number(uint64_t key, uint64_t number) {
    return mix(mix(key) + number);
}

uint64_t keys_with_bytes(uint64_t key, const void *bytes, size_t len) {
    for (size_t at = 0; at < len; at += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, len - at < sizeof word ? len - at : sizeof word);
        key = keys_with_number(key, word);
    }
    return key;
}

uint64_t keys_with_text(uint64_t key, const char *text) {
    return keys_with_bytes(key, text, strlen(text) + 1);
}

static struct KeySlot *find(const KeyTable *table, uint64_t key) {
    size_t at = key & (table->capacity - 1);
    while (table->slots[at].used && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

static void grow(KeyTable *table) {
    KeyTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = mem_alloc(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *find(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t *keys_slot(KeyTable *table, uint64_t key) {
    if (2 * table->count >= table->capacity)
        grow(table);
    struct KeySlot *slot = find(table, key);
    table->count += !slot->used;
    slot->used = true;
    slot->key = key;
    return &slot->number;
}

uint32_t keys_get(const KeyTable *table, uint64_t key) {
    return table->capacity ? find(table, key)->number : 0;
}

void keys_done(KeyTable *table) {
    free(table->slots);
    *table = (KeyTable){0};
}
