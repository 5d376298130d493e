#include "base/buf.h"

#include "base/mem.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 * 1024
};

/* Returns where the next `len` bytes, and a NUL, can be written. */
static char *make_room(Buf *buf, size_t len) {
    buf->data = mem_reserve(buf->data, &buf->capacity, buf->len + len + 1, 1);
    return buf->data + buf->len;
}

void buf_add(Buf *buf, const void *bytes, size_t len) {
    char *end = make_room(buf, len);
    if (len)
        memcpy(end, bytes, len);
    end[len] = '\0';
    buf->len += len;
}

void buf_puts(Buf *buf, const char *text) {
    buf_add(buf, text, strlen(text));
}

void buf_putc(Buf *buf, char byte) {
    buf_add(buf, &byte, 1);
}

void buf_vprintf(Buf *buf, const char *format, va_list args) {
    char *text = NULL;
    int len = vasprintf(&text, format, args);
    buf_add(buf, mem_check(len < 0 ? NULL : text), (size_t)len);
    free(text);
}

void buf_printf(Buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

int buf_read_fd(Buf *buf, int fd, size_t max_bytes) {
    for (size_t total = 0; total <= max_bytes;) {
        ssize_t got = read(fd, make_room(buf, READ_BYTES), READ_BYTES);
        if (got > 0) {
            buf->len += (size_t)got;
            total += (size_t)got;
        }
        buf->data[buf->len] = '\0';
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return -errno;
    }
    return -EFBIG;
}

int buf_read_file(Buf *buf, const char *path, size_t max_bytes) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    int status = buf_read_fd(buf, fd, max_bytes);
    close(fd);
    return status;
}

void buf_truncate(Buf *buf, size_t len) {
    assert(len <= buf->len);
    buf->len = len;
    if (buf->data)
        buf->data[len] = '\0';
}

const char *buf_text(const Buf *buf) {
    return buf->data ? buf->data : "";
}

char *buf_take(Buf *buf) {
    char *text = buf->data ? buf->data : mem_strdup("");
    *buf = (Buf){0};
    return text;
}

void buf_done(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}
