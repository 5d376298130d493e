#include "trace/reader.h"

#include "trace/codec.h"

#include <string.h>

void trace_reader_feed(TraceReader *reader, const void *bytes, size_t len) {
    Buf *pending = &reader->pending;
    if (reader->used_bytes) {
        size_t left = pending->len - reader->used_bytes;
        memmove(pending->data, pending->data + reader->used_bytes, left);
        buf_truncate(pending, left);
        reader->used_bytes = 0;
    }
    buf_add(pending, bytes, len);
}

int trace_reader_next(TraceReader *reader, TraceEvent *event) {
    do {
        const uint8_t *next = (const uint8_t *)buf_text(&reader->pending) + reader->used_bytes;
        size_t left = reader->pending.len - reader->used_bytes;
        ptrdiff_t len = trace_decode(next, left, event, &reader->time_us);
        if (len <= 0)
            return len == TRACE_INCOMPLETE ? 0 : -1;
        reader->used_bytes += (size_t)len;
    } while (event->type == TRACE_NONE);
    return 1;
}

void trace_reader_done(TraceReader *reader) {
    buf_done(&reader->pending);
}
