#include "order/source.h"

#include "base/mem.h"
#include "order/lex.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_SLOTS = 4096,
    /* A statement that runs on for longer is not read to its end, and counts as unknown. */
    MAX_STATEMENT_LINES = 12,
};

/* The calls of a statement that are to no well-known API. */
typedef struct {
    uint32_t count;
    TimelineText callee; /* of the last of them */
} Unknown;

typedef struct {
    TraceString file;
    uint32_t line;
    Unknown unknown;
} CachedLine;

struct OrderSource {
    const Timeline *timeline;
    TimelineText expected; /* the function that the current line has yet to be seen entering */
    bool scanned;
    bool has_unknown_calls;
    CachedLine cache[CACHE_SLOTS];
};

/* Adds the line's unknown calls. Returns whether a statement plainly ends with it. */
static bool read_line(TimelineText line, Unknown *unknown) {
    char last = '\0';
    for (size_t at = 0; at < line.len; at++) {
        char byte = line.text[at];
        TimelineText callee;
        if (byte == '\'' || byte == '"') {
            at = lex_string_end(line, at);
        } else if (byte == '(' && !lex_is_known_call(line, at, &callee)) {
            *unknown = (Unknown){unknown->count + 1, callee};
        } else if (byte == '/' && at + 1 < line.len && line.text[at + 1] == '/' && last != ':') {
            break;
        }
        last = (char)(isspace((unsigned char)byte) ? last : byte);
    }
    return last == ';' || last == '{' || last == '}';
}

static Unknown read_statement(const Timeline *timeline, TraceSite site) {
    const Unknown unreadable = {.count = UINT32_MAX};
    uint32_t line_count = timeline_source_line_count(timeline, site.file);
    if (site.line == 0 || site.line > line_count) {
        return unreadable;
    }
    Unknown unknown = {0};
    for (uint32_t line = site.line; line - site.line < MAX_STATEMENT_LINES; line++) {
        if (read_line(timeline_source_line(timeline, site.file, line), &unknown) ||
            line == line_count) {
            return unknown;
        }
    }
    return unreadable;
}

static Unknown statement_at(OrderSource *source, TraceSite site) {
    CachedLine *slot = &source->cache[(site.file * 257U + site.line) % CACHE_SLOTS];
    if (slot->file != site.file || slot->line != site.line) {
        *slot = (CachedLine){site.file, site.line, read_statement(source->timeline, site)};
    }
    return slot->unknown;
}

OrderSource *order_source_new(const Timeline *timeline) {
    OrderSource *source = mem_alloc(1, sizeof *source);
    source->timeline = timeline;
    return source;
}

void order_source_free(OrderSource *source) {
    free(source);
}

bool order_source_observe(OrderSource *source, const TraceEvent *event) {
    bool expecting = source->expected.text != NULL;
    if (event->type == TRACE_CALL && !event->resumed) {
        if (expecting && event->site.file != 0 &&
            lex_is_word(source->expected, timeline_string(source->timeline, event->name))) {
            source->expected.text = NULL;
        }
        return false;
    }
    if (event->type == TRACE_END || event->type == TRACE_SKIP) {
        source->expected.text = NULL;
        return expecting || event->type == TRACE_SKIP;
    }
    if (event->type != TRACE_LINE && event->type != TRACE_CALL) {
        return false;
    }
    /* A frame that resumes finishes the statement that it was in. */
    Unknown unknown = statement_at(source, event->site);
    bool same_statement = unknown.count == 1 && unknown.callee.text == source->expected.text;
    source->expected = unknown.count == 1 ? unknown.callee : (TimelineText){0};
    return (expecting && !same_statement) || unknown.count > 1;
}

bool order_source_has_unknown_calls(OrderSource *source) {
    const Timeline *timeline = source->timeline;
    if (source->scanned) {
        return source->has_unknown_calls;
    }
    Unknown unknown = {.count = timeline_source_count(timeline) == 0};
    for (uint32_t nth = 0; nth < timeline_source_count(timeline); nth++) {
        TraceString file = timeline_source_file(timeline, nth);
        uint32_t line_count = timeline_source_line_count(timeline, file);
        for (uint32_t line = 1; line <= line_count && unknown.count == 0; line++) {
            read_line(timeline_source_line(timeline, file, line), &unknown);
        }
    }
    source->scanned = true;
    source->has_unknown_calls = unknown.count > 0;
    return source->has_unknown_calls;
}

bool order_source_mentions(const Timeline *timeline, const char *text) {
    for (uint32_t nth = 0; nth < timeline_source_count(timeline); nth++) {
        TimelineText file = timeline_source(timeline, timeline_source_file(timeline, nth));
        if (file.len > 0 && memmem(file.text, file.len, text, strlen(text)) != NULL) {
            return true;
        }
    }
    return false;
}
