/* Searches from the end, for which only glibc has functions. */
#pragma once

#include <stddef.h>
#include <string.h>

/* The last `byte` of `len`, or NULL. */
static inline const char *scan_last(const char *bytes, char byte, size_t len) {
    while (len--) {
        if (bytes[len] == byte)
            return bytes + len;
    }
    return NULL;
}

/* What follows the last slash of `path`, or all of it. */
static inline const char *scan_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
