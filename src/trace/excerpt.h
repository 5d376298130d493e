/* What a trace keeps of the text of a function that has no name, so that it can be told from
 * others. */
#pragma once

#include "trace/writer.h"

/* Interns the opening of `text`, which is what the engine's toString() gave, as one short line. */
TraceString trace_intern_excerpt(TraceWriter *writer, const char *text, size_t len);
