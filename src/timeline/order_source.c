#include "timeline/order_source.h"

#include "base/mem.h"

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

/* Words that a parenthesis may follow without any function of the script's being called at once. */
static const char known_objects[] = " console Promise Math JSON Date performance fs path ";
static const char known_methods[] = " then catch finally nextTick push join toString toFixed ";
static const char known_names[] =
    " if for while switch catch return await typeof function async Promise Error String Number "
    "Date require setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate "
    "queueMicrotask requestAnimationFrame ";

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

static bool is_word(TimelineText word, const char *text) {
    return word.len == strlen(text) && memcmp(word.text, text, word.len) == 0;
}

static bool is_listed(TimelineText word, const char *list) {
    for (const char *at = list + 1; *at != '\0'; at = strchr(at, ' ') + 1) {
        if (strncmp(at, word.text, word.len) == 0 && at[word.len] == ' ') {
            return true;
        }
    }
    return false;
}

static size_t skip_blanks_back(TimelineText line, size_t end) {
    while (end > 0 && isspace((unsigned char)line.text[end - 1])) {
        end--;
    }
    return end;
}

/* The word, possibly empty, that ends at `*end` or at the blanks before it; moves to its start. */
static TimelineText word_before(TimelineText line, size_t *end) {
    size_t stop = skip_blanks_back(line, *end);
    size_t start = stop;
    while (start > 0 && is_word_byte(line.text[start - 1])) {
        start--;
    }
    *end = start;
    return (TimelineText){line.text + start, stop - start};
}

static void read_parenthesis(TimelineText line, size_t at, Unknown *unknown) {
    TimelineText callee = word_before(line, &at);
    bool after_dot = at > 0 && line.text[at - 1] == '.';
    bool known;
    if (callee.len == 0) {
        known = at == 0 || strchr(")].", line.text[at - 1]) == NULL;
    } else if (after_dot) {
        at--;
        known =
            is_listed(callee, known_methods) || is_listed(word_before(line, &at), known_objects);
    } else {
        known = is_listed(callee, known_names) || is_word(word_before(line, &at), "function");
    }
    if (!known) {
        unknown->count++;
        unknown->callee = callee;
    }
}

/* Adds the line's unknown calls. Returns whether a statement plainly ends with it. */
static bool read_line(TimelineText line, Unknown *unknown) {
    char quote = '\0';
    char last = '\0';
    for (size_t at = 0; at < line.len; at++) {
        char byte = line.text[at];
        if (quote != '\0') {
            at += byte == '\\';
            quote = (char)(byte == quote ? '\0' : quote);
        } else if (byte == '\'' || byte == '"') {
            quote = byte;
        } else if (byte == '(') {
            read_parenthesis(line, at, unknown);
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
            is_word(source->expected, timeline_string(source->timeline, event->name))) {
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

static bool has_at(TimelineText line, size_t at, const char *text) {
    size_t len = strlen(text);
    return at <= line.len && len <= line.len - at && memcmp(line.text + at, text, len) == 0;
}

/* Whether the source has `before` up to the site, and `after` from there on. */
static bool is_between(const Timeline *timeline, TraceSite site, const char *before,
                       const char *after) {
    if (site.file == 0 || site.line == 0 || site.column <= strlen(before)) {
        return false;
    }
    TimelineText line = timeline_source_line(timeline, site.file, site.line);
    size_t at = site.column - 1;
    return has_at(line, at - strlen(before), before) && has_at(line, at, after);
}

bool order_source_is_promise_method(const Timeline *timeline, TraceSite site, const char *call) {
    return is_between(timeline, site, "Promise.", call);
}

bool order_source_is_then_on_settled(const Timeline *timeline, TraceSite site) {
    return is_between(timeline, site, "Promise.resolve().", "then(");
}

bool order_source_is_await_of_settled(const Timeline *timeline, TraceSite site) {
    static const char *const awaits[] = {"await null;", "await undefined;", "await 0;"};
    for (size_t i = 0; i < COUNT_OF(awaits); i++) {
        if (is_between(timeline, site, "", awaits[i])) {
            return true;
        }
    }
    return is_between(timeline, site, "await Promise.", "resolve();");
}
