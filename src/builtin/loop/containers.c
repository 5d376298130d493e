#include "loop/containers.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    FIRST_BUCKET_COUNT = 31
};

void chain_append(Chain *chain, Link *link) {
    chain_remove(link);
    *link = (Link){.previous = chain->last, .chain = chain};
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
    chain->count++;
}

void chain_remove(Link *link) {
    Chain *chain = link->chain;
    if (!chain)
        return;
    *(link->previous ? &link->previous->next : &chain->first) = link->next;
    *(link->next ? &link->next->previous : &chain->last) = link->previous;
    chain->count--;
    *link = (Link){0};
}

bool heap_precedes(const HeapNode *left, const HeapNode *right) {
    return left->key != right->key ? left->key < right->key : left->serial < right->serial;
}

static void put(Heap *heap, HeapNode *node, size_t place) {
    heap->nodes[place] = node;
    node->place = place;
}

/* Puts `node` where it belongs, starting from the hole at `place`. */
static void sift(Heap *heap, HeapNode *node, size_t place) {
    for (; place > 1 && heap_precedes(node, heap->nodes[place / 2]); place /= 2)
        put(heap, heap->nodes[place / 2], place);
    for (size_t child = place * 2; child <= heap->count; child = place * 2) {
        if (child < heap->count && heap_precedes(heap->nodes[child + 1], heap->nodes[child]))
            child++;
        if (!heap_precedes(heap->nodes[child], node))
            break;
        put(heap, heap->nodes[child], place);
        place = child;
    }
    put(heap, node, place);
}

void heap_set(Heap *heap, HeapNode *node, int64_t key, uint64_t serial) {
    node->key = key;
    node->serial = serial;
    if (!node->place) {
        node->place = ++heap->count;
        heap->nodes = (HeapNode **)mem_reserve((void *)heap->nodes, &heap->capacity,
                                               heap->count + 1, sizeof(HeapNode *));
    }
    sift(heap, node, node->place);
}

void heap_remove(Heap *heap, HeapNode *node) {
    if (!node->place)
        return;
    HeapNode *last = heap->nodes[heap->count--];
    if (last != node)
        sift(heap, last, node->place);
    node->place = 0;
}

HeapNode *heap_top(const Heap *heap) {
    return heap->count ? heap->nodes[1] : NULL;
}

void heap_done(Heap *heap) {
    free((void *)heap->nodes);
    *heap = (Heap){0};
}

/* The number of buckets is one less than a power of two, so round keys spread as well as dense. */
static TableNode **bucket_of(const Table *table, uint32_t key) {
    return &table->buckets[key % table->bucket_count];
}

static void push(Table *table, TableNode *node) {
    TableNode **bucket = bucket_of(table, node->key);
    node->next = *bucket;
    *bucket = node;
    table->count++;
}

static void grow(Table *table) {
    Table grown = {.bucket_count = table->count ? table->count * 2 + 1 : FIRST_BUCKET_COUNT};
    grown.buckets = (TableNode **)mem_alloc(grown.bucket_count, sizeof(TableNode *));
    size_t cursor = 0;
    for (TableNode *node; (node = table_any(table, &cursor));) {
        table_remove(table, node);
        push(&grown, node);
    }
    table_done(table);
    *table = grown;
}

void table_add(Table *table, TableNode *node) {
    if (table->count == table->bucket_count)
        grow(table);
    push(table, node);
}

void table_remove(Table *table, TableNode *node) {
    if (!table->count)
        return;
    for (TableNode **at = bucket_of(table, node->key); *at; at = &(*at)->next) {
        if (*at == node) {
            *at = node->next;
            table->count--;
            return;
        }
    }
}

TableNode *table_find(const Table *table, uint32_t key) {
    TableNode *node = table->count ? *bucket_of(table, key) : NULL;
    while (node && node->key != key)
        node = node->next;
    return node;
}

TableNode *table_any(const Table *table, size_t *cursor) {
    for (; *cursor < table->bucket_count; ++*cursor) {
        if (table->buckets[*cursor])
            return table->buckets[*cursor];
    }
    return NULL;
}

void table_done(Table *table) {
    free((void *)table->buckets);
    *table = (Table){0};
}
