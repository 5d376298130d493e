/* The producer's end of a trace: turns events into records and hands them to a sink. */
#pragma once

#include "trace/event.h"
#include "trace/ring.h"

typedef struct TraceWriter TraceWriter;

/* Takes the next bytes of the stream; a record may come in several calls. */
typedef void TraceSink(void *context, const void *bytes, size_t len);

TraceWriter *trace_writer_new(TraceSink *sink, void *context);
/* Writes to `ring`, which it then owns. A full ring makes trace_write() wait; once the reader has
 * gone, events are discarded and trace_writer_orphaned() says so. */
TraceWriter *trace_writer_on_ring(RingWriter *ring);
void trace_writer_free(TraceWriter *writer);

/* The id of a name or path, which is sent the first time it is seen. */
TraceString trace_intern(TraceWriter *writer, const char *text);
TraceString trace_intern_bytes(TraceWriter *writer, const char *text, size_t len);
/* A time earlier than the last one is written as the last one. Output too long for one record is
 * split; any other text is cut at TRACE_MAX_TEXT_BYTES. */
void trace_write(TraceWriter *writer, const TraceEvent *event);

/* Hands one record to a sink, outside any writer. Its time is taken as that since the record
 * before.
 */
void trace_write_one(TraceSink *sink, void *context, const TraceEvent *event);

bool trace_writer_orphaned(const TraceWriter *writer);
