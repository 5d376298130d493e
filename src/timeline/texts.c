#include "timeline/texts.h"

#include <assert.h>
#include <string.h>

typedef struct {
    TraceString file;
    TimelineText text;
    const uint32_t *line_starts;
    uint32_t line_count;
} Source;

typedef struct {
    const char *text;
    const Source *source;
} String;

void texts_init(Texts *texts) {
    spool_init(&texts->strings);
    spool_init(&texts->bytes);
    spool_init(&texts->sources);
    spool_init(&texts->line_starts);
    texts_add_string(texts, "", 0);
}

void texts_done(Texts *texts) {
    spool_done(&texts->strings);
    spool_done(&texts->bytes);
    spool_done(&texts->sources);
    spool_done(&texts->line_starts);
}

/* The length of the line ending at `text`, or 0. These are JavaScript's four, so that our line
 * numbers are the engine's. */
static size_t ending_len(const char *text, size_t len) {
    if (text[0] == '\r')
        return len > 1 && text[1] == '\n' ? 2 : 1;
    if (text[0] == '\xE2' && len > 2)
        return memcmp(text, "\u2028", 3) == 0 || memcmp(text, "\u2029", 3) == 0 ? 3 : 0;
    return text[0] == '\n';
}

/* Counts the lines, and notes where each starts unless `starts` is NULL. */
static uint32_t find_lines(const char *text, size_t len, uint32_t *starts) {
    uint32_t count = 0;
    for (size_t at = 0; at < len; count++) {
        if (starts)
            starts[count] = (uint32_t)at;
        while (at < len && !ending_len(text + at, len - at))
            at++;
        if (at < len)
            at += ending_len(text + at, len - at);
    }
    return count;
}

bool texts_reserve(Texts *texts, const TraceEvent *record) {
    if (record->type == TRACE_STRING)
        return spool_reserve(&texts->strings, sizeof(String)) &&
               spool_reserve(&texts->bytes, record->text_len + 1);
    size_t line_count = find_lines(record->text, record->text_len, NULL);
    return spool_reserve(&texts->sources, sizeof(Source)) &&
           spool_reserve(&texts->line_starts, line_count * sizeof(uint32_t));
}

void texts_add_string(Texts *texts, const char *text, size_t len) {
    String *string = spool_grow(&texts->strings, sizeof *string);
    string->text = memcpy(spool_grow(&texts->bytes, len + 1), len ? text : "", len);
}

static String *string_at(const Texts *texts, TraceString id) {
    assert(id < texts_string_count(texts));
    return (String *)texts->strings.data + id;
}

void texts_add_source(Texts *texts, TraceString file, const char *text, size_t len) {
    static const char byte_order_mark[] = "\uFEFF";
    const size_t mark_len = sizeof byte_order_mark - 1;
    String *string = string_at(texts, file);
    if (string->source)
        return;
    if (len >= mark_len && memcmp(text, byte_order_mark, mark_len) == 0) {
        text += mark_len;
        len -= mark_len;
    }
    uint32_t line_count = find_lines(text, len, NULL);
    uint32_t *starts = spool_grow(&texts->line_starts, line_count * sizeof *starts);
    find_lines(text, len, starts);
    Source *source = spool_grow(&texts->sources, sizeof *source);
    *source = (Source){file, {text, len}, starts, line_count};
    string->source = source;
}

uint32_t texts_string_count(const Texts *texts) {
    return (uint32_t)(texts->strings.len_bytes / sizeof(String));
}

const char *texts_string(const Texts *texts, TraceString id) {
    return string_at(texts, id)->text;
}

uint32_t texts_source_count(const Texts *texts) {
    return (uint32_t)(texts->sources.len_bytes / sizeof(Source));
}

TraceString texts_source_file(const Texts *texts, uint32_t nth) {
    assert(nth < texts_source_count(texts));
    return ((const Source *)texts->sources.data)[nth].file;
}

TimelineText texts_source(const Texts *texts, TraceString file) {
    const Source *source = string_at(texts, file)->source;
    return source ? source->text : (TimelineText){0};
}

uint32_t texts_line_count(const Texts *texts, TraceString file) {
    const Source *source = string_at(texts, file)->source;
    return source ? source->line_count : 0;
}

TimelineText texts_line(const Texts *texts, TraceString file, uint32_t line) {
    if (line == 0 || line > texts_line_count(texts, file))
        return (TimelineText){"", 0};
    const Source *source = string_at(texts, file)->source;
    size_t start = source->line_starts[line - 1];
    size_t end = line < source->line_count ? source->line_starts[line] : source->text.len;
    TimelineText text = {source->text.text + start, end - start};
    for (size_t len = 3; len > 0; len--)
        if (len <= text.len && ending_len(text.text + text.len - len, len) == len)
            return (TimelineText){text.text, text.len - len};
    return text;
}
