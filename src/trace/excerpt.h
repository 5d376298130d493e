/* What a trace keeps of the text of a function that has no name, so that it can be told from
 * others. */
#pragma once

#include "base/buf.h"
#include "trace/writer.h"

/* Puts the opening of `text`, which is what the engine's toString() gave, into the empty `line`. */
void trace_make_excerpt(Buf *line, const char *text, size_t len);
TraceString trace_intern_excerpt(TraceWriter *writer, const char *text, size_t len);
