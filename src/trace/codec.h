/* Events as bytes, alike in the ring, in a timeline and in a recording.
 *
 * A record is: its length, the type, the time since the last record, a bit for each field that is
 * not zero, those fields, and the text. Every number is a LEB128 varint. */
#pragma once

#include "trace/event.h"

enum {
    TRACE_MAX_TEXT_BYTES = 256 << 20,
    TRACE_MAX_HEAD_BYTES = 256, /* all of a record but its text */
};

/* A record less its text, which follows it. */
typedef struct {
    uint8_t room[TRACE_MAX_HEAD_BYTES];
    const uint8_t *bytes; /* within `room` */
    size_t len;
} TraceHead;

/* `*time_us` is the time of the record before, and becomes this one's. */
void trace_encode(TraceHead *head, const TraceEvent *event, int64_t *time_us);

enum {
    TRACE_INCOMPLETE = 0,
    TRACE_MALFORMED = -1,
};

/* Reads the record at the start of `bytes`, which need not be trusted, and returns its length or
 * one of the two above. The event's text points into `bytes`. Fields added by a later version are
 * passed over, and a record of an unknown type has TRACE_NONE. */
ptrdiff_t trace_decode(const uint8_t *bytes, size_t len, TraceEvent *event, int64_t *time_us);
