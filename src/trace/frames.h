/* The stack that a `sample` event carries as its text, innermost frame first. */
#pragma once

#include "base/buf.h"
#include "trace/event.h"

/* A producer keeps no more, and a timeline takes no more. */
enum {
    TRACE_MAX_FRAMES = 32
};

typedef struct {
    TraceString name; /* "(script)" for the top level of a file */
    TraceSite site;
    bool internal; /* a package's */
} TraceFrame;

void trace_frames_add(Buf *text, TraceFrame frame);
size_t trace_frames_count(const TraceEvent *sample);
TraceFrame trace_frames_get(const TraceEvent *sample, size_t nth);
/* Whether the text is whole frames, not too many, that use only strings below `string_count`. */
bool trace_frames_are_valid(const TraceEvent *sample, uint32_t string_count);
