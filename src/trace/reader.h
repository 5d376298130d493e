/* The consumer's end of a trace: takes the stream in pieces of any size and gives back events. */
#pragma once

#include "base/buf.h"
#include "trace/event.h"

/* `TraceReader reader = {0}` is ready for the start of a stream. */
typedef struct {
    Buf pending;
    size_t used_bytes;
    int64_t time_us;
} TraceReader;

/* Copies the bytes, so that a producer cannot change them once they have been checked. */
void trace_reader_feed(TraceReader *reader, const void *bytes, size_t len);
/* Returns 1 with an event, whose text is valid until the next feed; 0 if it needs more bytes; or -1
 * if the stream is malformed. */
int trace_reader_next(TraceReader *reader, TraceEvent *event);
void trace_reader_done(TraceReader *reader);
