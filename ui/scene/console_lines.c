#include "ui/scene/console_lines.h"

#include "base/mem.h"
#include "storage/spool.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
    uint32_t entry;
    uint32_t offset;
} LineStart;

struct ConsoleLines {
    const Timeline *timeline;
    Spool starts;
    uint32_t indexed_entries;
    bool line_is_open;
};

ConsoleLines *console_lines_new(const Timeline *timeline) {
    ConsoleLines *lines = mem_alloc(1, sizeof *lines);
    lines->timeline = timeline;
    spool_init(&lines->starts);
    return lines;
}

void console_lines_free(ConsoleLines *lines) {
    spool_done(&lines->starts);
    free(lines);
}

static TraceEvent entry_event(const ConsoleLines *lines, uint32_t entry) {
    return timeline_event(lines->timeline, timeline_console_event(lines->timeline, entry));
}

/* An error starts at its message. The code and caret above that would only wrap, and the source
 * panel points at the place. */
static size_t start_of(const TraceEvent *event) {
    if (event->type != TRACE_ERROR || event->reason == REASON_SYNTAX)
        return 0;
    TimelineText message = phrase_error_message(event);
    return message.len ? (size_t)(message.text - event->text) : 0;
}

static void index_entry(ConsoleLines *lines, uint32_t entry) {
    TraceEvent event = entry_event(lines, entry);
    /* An error stands on lines of its own. */
    lines->line_is_open &= event.type != TRACE_ERROR;
    for (size_t at = start_of(&event); at < event.text_len;) {
        LineStart *start = lines->line_is_open ? NULL : spool_grow(&lines->starts, sizeof *start);
        if (start)
            *start = (LineStart){entry, (uint32_t)at};
        const char *newline = memchr(event.text + at, '\n', event.text_len - at);
        lines->line_is_open = !newline && event.type != TRACE_ERROR;
        at = newline ? (size_t)(newline - event.text) + 1 : event.text_len;
    }
}

size_t console_lines_count(ConsoleLines *lines, uint32_t entry_count) {
    while (lines->indexed_entries < entry_count)
        index_entry(lines, lines->indexed_entries++);
    const LineStart *starts = lines->starts.data;
    size_t low = 0;
    size_t high = lines->starts.len_bytes / sizeof *starts;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (starts[middle].entry < entry_count)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t console_lines_add(Buf *out, const ConsoleLines *lines, size_t nth, uint32_t entry_count,
                           size_t max_bytes) {
    LineStart start = ((const LineStart *)lines->starts.data)[nth];
    for (uint32_t entry = start.entry; entry < entry_count && max_bytes > 0; entry++) {
        TraceEvent event = entry_event(lines, entry);
        if (event.type == TRACE_ERROR && entry > start.entry)
            break;
        size_t offset = entry == start.entry ? start.offset : 0;
        size_t len = MIN(event.text_len - offset, max_bytes);
        if (len == 0)
            continue;
        const char *text = event.text + offset;
        const char *newline = memchr(text, '\n', len);
        TimelineText line = {text, newline ? (size_t)(newline - text) : len};
        if (offset == 0)
            label_add_error_line(out, &event, line);
        else
            buf_add(out, line.text, line.len);
        if (newline || event.type == TRACE_ERROR)
            break;
        max_bytes -= len;
    }
    if (out->len && out->data[out->len - 1] == '\r')
        buf_truncate(out, out->len - 1);
    return timeline_console_event(lines->timeline, start.entry);
}
