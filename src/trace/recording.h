/* The recording file: a versioned, checksummed wrapper around a stream of records.
 * docs/trace-format.md gives the layout. */
#pragma once

#include "base/buf.h"
#include "trace/reader.h"

#include <stdio.h>

#define RECORDING_VERSION 2

/* Whether these first bytes of a file are a recording's. */
bool recording_has_magic(const void *bytes, size_t len);

/* Returns -1 with the reason in `error` if `path` leads to a file of another kind; otherwise 0. */
int recording_check_overwrite(const char *path, Buf *error);

/* The caller checks the stream for errors once it has written everything. */
void recording_write_header(FILE *stream);
void recording_write(FILE *stream, const void *records, size_t len);
void recording_write_end(FILE *stream);

/* Returns 0, or -1 with a clause in `error`, such as "is not a recording". */
int recording_read_header(FILE *stream, Buf *error);

typedef enum {
    RECORDING_MORE,
    RECORDING_END,
    RECORDING_CUT, /* the file stops short; what there was of the last block has been fed */
    RECORDING_DAMAGED,
} RecordingStatus;

/* Feeds the next block to `reader`. After RECORDING_DAMAGED, `error` has a clause that says how. */
RecordingStatus recording_read(FILE *stream, TraceReader *reader, Buf *error);
