#include "addon/map.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

enum {
    KEY_COUNT = 500, /* few enough that keys collide, and are taken and put back many times */
    STEP_COUNT = 100000,
};

static void empty_map_holds_nothing(void **state) {
    (void)state;
    Map map = {0};
    assert_null(map_get(&map, 1));
    assert_null(map_take(&map, 1));
    map_done(&map);
}

static void agrees_with_an_array(void **state) {
    (void)state;
    Map map = {0};
    bool present[KEY_COUNT] = {0};
    size_t count = 0;
    uint64_t random = 1;
    for (int step = 0; step < STEP_COUNT; step++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        size_t index = (random >> 33) % KEY_COUNT;
        uint64_t key = (index + 1) * (index + 1) << (index % 40);
        key = key << 10 | (index + 1);
        void *expected = present[index] ? &present[index] : NULL;
        assert_ptr_equal(map_get(&map, key), expected);
        count -= present[index];
        present[index] = random >> 63;
        count += present[index];
        if (present[index])
            map_put(&map, key, &present[index]);
        else
            assert_ptr_equal(map_take(&map, key), expected);
        assert_int_equal(map.count, count);
    }
    map_done(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_map_holds_nothing),
        cmocka_unit_test(agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
