/* The console as lines. One write may hold many lines, and one line may take many writes. */
#pragma once

#include "timeline/timeline.h"

typedef struct ConsoleLines ConsoleLines;

ConsoleLines *console_lines_new(const Timeline *timeline);
void console_lines_free(ConsoleLines *lines);
/* How many lines the first `entry_count` entries of the console have begun. */
size_t console_lines_count(ConsoleLines *lines, uint32_t entry_count);
/* Appends at most `max_bytes` of line `nth`, as far as those entries go, and returns the index of
 * the event that began it. */
uint32_t console_lines_add(Buf *out, const ConsoleLines *lines, size_t nth, uint32_t entry_count,
                           size_t max_bytes);
