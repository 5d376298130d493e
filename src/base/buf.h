/* A growable run of bytes, always followed by a NUL. `Buf buf = {0}` is an empty one.
 *
 * A function that can fail for a reason the user should read takes a `Buf *error` and appends one
 * line to it, with no newline. Only the command line and the viewer print. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *data; /* NULL until something is added */
    size_t len;
    size_t capacity;
} Buf;

void buf_add(Buf *buf, const void *bytes, size_t len);
void buf_puts(Buf *buf, const char *text);
void buf_putc(Buf *buf, char byte);
void buf_printf(Buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(Buf *buf, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
/* Appends what is left to read from `fd`. Returns 0, -EFBIG once past `max_bytes`, or -errno. */
int buf_read_fd(Buf *buf, int fd, size_t max_bytes);
/* The same for the file at `path`. */
int buf_read_file(Buf *buf, const char *path, size_t max_bytes);

/* Keeps the first `len` bytes. */
void buf_truncate(Buf *buf, size_t len);
/* The contents, never NULL. Valid until the buffer next changes. */
const char *buf_text(const Buf *buf);
/* Hands the contents to the caller, who frees them, and leaves the buffer empty. */
char *buf_take(Buf *buf);
void buf_done(Buf *buf);
