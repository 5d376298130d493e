#include "base/mem.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *mem_check(void *allocated) {
    if (!allocated) {
        fputs("loopscope: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

void *mem_alloc(size_t count, size_t size) {
    return mem_check(calloc(count ? count : 1, size));
}

void *mem_resize(void *items, size_t count, size_t size) {
    size_t len_bytes = 0;
    bool overflows = __builtin_mul_overflow(count ? count : 1, size, &len_bytes);
    return mem_check(overflows ? NULL : realloc(items, len_bytes));
}

void *mem_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    size_t doubled = *capacity < 8 ? 16 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return mem_resize(items, *capacity, size);
}

char *mem_strdup(const char *text) {
    return mem_check(strdup(text));
}

char *mem_dup(const void *bytes, size_t len) {
    char *copy = mem_alloc(len + 1, 1);
    if (len)
        memcpy(copy, bytes, len);
    return copy;
}
