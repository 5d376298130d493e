/* The strings of a timeline, and the source of those that name a file. */
#pragma once

#include "storage/spool.h"
#include "timeline/timeline.h"

typedef struct {
    Spool strings;
    Spool bytes;
    Spool sources;
    Spool line_starts;
} Texts;

void texts_init(Texts *texts);
void texts_done(Texts *texts);
/* Makes sure that there is room for a string or source record; false with errno set if not. */
bool texts_reserve(Texts *texts, const TraceEvent *record);
void texts_add_string(Texts *texts, const char *text, size_t len);
/* `text` must stay valid. A second source for the same file is ignored. */
void texts_add_source(Texts *texts, TraceString file, const char *text, size_t len);

uint32_t texts_string_count(const Texts *texts);
const char *texts_string(const Texts *texts, TraceString id);
uint32_t texts_source_count(const Texts *texts);
TraceString texts_source_file(const Texts *texts, uint32_t nth);
TimelineText texts_source(const Texts *texts, TraceString file);
uint32_t texts_line_count(const Texts *texts, TraceString file);
TimelineText texts_line(const Texts *texts, TraceString file, uint32_t line);
