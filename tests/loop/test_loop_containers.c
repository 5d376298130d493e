/* The heap and the table, against plain arrays, under seeded random operations. */
#include "loop/containers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    ITEMS = 300,
    OPERATIONS = 20000,
};

static void test_the_heap_always_has_the_least_on_top(void **state) {
    (void)state;
    Heap heap = {0};
    HeapNode nodes[ITEMS] = {0};
    unsigned short seed[3] = {1};
    for (uint64_t serial = 0; serial < OPERATIONS; serial++) {
        HeapNode *node = &nodes[nrand48(seed) % ITEMS];
        if (nrand48(seed) % 2)
            heap_set(&heap, node, nrand48(seed) % 50, serial);
        else
            heap_remove(&heap, nrand48(seed) % 4 || !heap.count ? node : heap_top(&heap));
        const HeapNode *least = NULL;
        for (size_t i = 0; i < ITEMS; i++) {
            if (nodes[i].place && (!least || heap_precedes(&nodes[i], least)))
                least = &nodes[i];
        }
        assert_ptr_equal(heap_top(&heap), least);
    }
    heap_done(&heap);
}

static void test_the_table_finds_just_what_it_holds(void **state) {
    (void)state;
    Table table = {0};
    TableNode nodes[ITEMS] = {0};
    bool held[ITEMS] = {0};
    unsigned short seed[3] = {2};
    for (int i = 0; i < OPERATIONS; i++) {
        uint32_t item = (uint32_t)nrand48(seed) % ITEMS;
        nodes[item].key = item * item;
        assert_ptr_equal(table_find(&table, item * item), held[item] ? &nodes[item] : NULL);
        if (held[item])
            table_remove(&table, &nodes[item]);
        else
            table_add(&table, &nodes[item]);
        held[item] = !held[item];
    }
    table_done(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_heap_always_has_the_least_on_top),
        cmocka_unit_test(test_the_table_finds_just_what_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
