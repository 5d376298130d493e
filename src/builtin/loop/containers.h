/* The loop's three containers. Each is intrusive: an item embeds the node, so it can leave from
 * anywhere without a search. A zeroed container is empty, and none owns its items. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The item that embeds `node` as its `member`, or NULL for no node. */
#define ITEM_OF(node, Type, member) ((Type *)container_item(node, offsetof(Type, member)))

static inline void *container_item(void *node, size_t offset) {
    return node ? (char *)node - offset : NULL;
}

/* First in, first out. */
typedef struct Chain Chain;

typedef struct Link {
    struct Link *next, *previous;
    Chain *chain; /* NULL while in none */
} Link;

struct Chain {
    Link *first, *last;
    size_t count;
};

/* Takes the link out of any chain that it is in first. */
void chain_append(Chain *chain, Link *link);
/* Does nothing to a link that is in no chain. */
void chain_remove(Link *link);

/* Least key first, then least serial. */
typedef struct {
    int64_t key;
    uint64_t serial;
    size_t place; /* from 1; 0 while in no heap */
} HeapNode;

typedef struct {
    HeapNode **nodes;
    size_t count, capacity;
} Heap;

bool heap_precedes(const HeapNode *left, const HeapNode *right);
/* Adds the node, or moves it if it is there already. */
void heap_set(Heap *heap, HeapNode *node, int64_t key, uint64_t serial);
/* Does nothing to a node that is in no heap. */
void heap_remove(Heap *heap, HeapNode *node);
HeapNode *heap_top(const Heap *heap);
void heap_done(Heap *heap);

/* Look-up by number. */
typedef struct TableNode {
    struct TableNode *next;
    uint32_t key;
} TableNode;

typedef struct {
    TableNode **buckets;
    size_t count, bucket_count;
} Table;

void table_add(Table *table, TableNode *node);
/* Does nothing to a node that is not there. */
void table_remove(Table *table, TableNode *node);
TableNode *table_find(const Table *table, uint32_t key);
/* Some node from bucket `*cursor` on, or NULL: for emptying a table. Start the cursor at 0. */
TableNode *table_any(const Table *table, size_t *cursor);
void table_done(Table *table);
