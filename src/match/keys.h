/* Keys of 64 bits, made by hashing, and a table of numbers by such keys. Two things with one key
 * are taken to be the same. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each folds something into a key; start from 0. */
uint64_t keys_with_bytes(uint64_t key, const void *bytes, size_t len);
uint64_t keys_with_text(uint64_t key, const char *text);
uint64_t keys_with_number(uint64_t key, uint64_t number);

/* All zeros is an empty one. */
typedef struct {
    struct KeySlot *slots;
    size_t capacity, count;
} KeyTable;

/* The number under a key, which starts at 0. The pointer is valid until the next call. */
uint32_t *keys_slot(KeyTable *table, uint64_t key);
uint32_t keys_get(const KeyTable *table, uint64_t key);
void keys_done(KeyTable *table);
