/* Allocation, with the project's one out-of-memory policy: say so and abort. None of these returns
 * NULL, and plain free() releases what they give. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed room for `count` items. */
void *mem_alloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *mem_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for at least `needed` items, growing geometrically, and updates `*capacity`. */
void *mem_reserve(void *items, size_t *capacity, size_t needed, size_t size);
char *mem_strdup(const char *text) __attribute__((malloc, returns_nonnull));
/* A copy of `len` bytes with a NUL after them. */
char *mem_dup(const void *bytes, size_t len) __attribute__((malloc, returns_nonnull));
/* Applies the policy to what another library allocated. */
void *mem_check(void *allocated) __attribute__((returns_nonnull));
