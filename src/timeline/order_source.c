#include "timeline/order_source.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_SLOTS = 4096,
    /* A statement that runs on for longer is not read to its end, and counts as unknown. */
    MAX_STATEMENT_LINES = 12,
    /* How far a construct may start before the call that a trace points at, and go on after it. */
    MAX_LOOK_BACK_BYTES = 120,
    MAX_ARGUMENT_BYTES = 2000,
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
static const char literals[] = " null undefined true false ";

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

static bool is_word(TimelineText word, const char *text) {
    return word.len == strlen(text) && memcmp(word.text, text, word.len) == 0;
}

static bool has_at(TimelineText line, size_t at, const char *text) {
    size_t len = strlen(text);
    return at <= line.len && len <= line.len - at && memcmp(line.text + at, text, len) == 0;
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

/* Whether the parenthesis at `at` calls nothing, or a well-known API. */
static bool is_known_call(TimelineText line, size_t at, TimelineText *callee) {
    *callee = word_before(line, &at);
    if (callee->len == 0) {
        return at == 0 || strchr(")].", line.text[at - 1]) == NULL;
    }
    if (at > 0 && line.text[at - 1] == '.') {
        at--;
        return is_listed(*callee, known_methods) ||
               is_listed(word_before(line, &at), known_objects);
    }
    return is_listed(*callee, known_names) || is_word(word_before(line, &at), "function");
}

/* The quote that closes the one at `start`. An apostrophe in a template or a comment has none, or
 * encloses a placeholder; then this is `start` again, and what follows is read as code. */
static size_t string_end(TimelineText text, size_t start) {
    for (size_t at = start + 1; at < text.len && text.text[at] != '\n'; at++) {
        if (text.text[at] == text.text[start]) {
            return at;
        }
        if (text.text[at] == '`' || has_at(text, at, "${")) {
            break;
        }
        at += text.text[at] == '\\';
    }
    return start;
}

/* Adds the line's unknown calls. Returns whether a statement plainly ends with it. */
static bool read_line(TimelineText line, Unknown *unknown) {
    char last = '\0';
    for (size_t at = 0; at < line.len; at++) {
        char byte = line.text[at];
        TimelineText callee;
        if (byte == '\'' || byte == '"') {
            at = string_end(line, at);
        } else if (byte == '(' && !is_known_call(line, at, &callee)) {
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

bool order_source_mentions(const Timeline *timeline, const char *text) {
    for (uint32_t nth = 0; nth < timeline_source_count(timeline); nth++) {
        TimelineText file = timeline_source(timeline, timeline_source_file(timeline, nth));
        if (file.len > 0 && memmem(file.text, file.len, text, strlen(text)) != NULL) {
            return true;
        }
    }
    return false;
}

/* A place in a whole file, for reading a construct that may span lines. */
typedef struct {
    TimelineText file;
    size_t at;
} Cursor;

/* Columns count characters, so after any that is not ASCII this falls short, and nothing matches.
 */
static Cursor cursor_at(const Timeline *timeline, TraceSite site) {
    TimelineText line = {0};
    if (site.file != 0 && site.line != 0) {
        line = timeline_source_line(timeline, site.file, site.line);
    }
    if (site.column == 0 || site.column > line.len) {
        return (Cursor){{"", 0}, 0};
    }
    TimelineText file = timeline_source(timeline, site.file);
    return (Cursor){file, (size_t)(line.text - file.text) + site.column - 1};
}

static void skip_blanks(Cursor *cursor) {
    while (cursor->at < cursor->file.len && isspace((unsigned char)cursor->file.text[cursor->at])) {
        cursor->at++;
    }
}

/* Each moves past what it finds, and the blanks on the way. */
static bool take(Cursor *cursor, const char *text) {
    skip_blanks(cursor);
    bool found = has_at(cursor->file, cursor->at, text);
    cursor->at += found ? strlen(text) : 0;
    return found;
}

static bool take_back(Cursor *cursor, const char *text) {
    size_t end = skip_blanks_back(cursor->file, cursor->at);
    bool found = end >= strlen(text) && has_at(cursor->file, end - strlen(text), text);
    cursor->at = found ? end - strlen(text) : end;
    return found;
}

static TimelineText take_word(Cursor *cursor) {
    skip_blanks(cursor);
    size_t start = cursor->at;
    while (cursor->at < cursor->file.len && is_word_byte(cursor->file.text[cursor->at])) {
        cursor->at++;
    }
    return (TimelineText){cursor->file.text + start, cursor->at - start};
}

/* A value that is plainly no promise. */
static bool take_literal(Cursor *cursor) {
    if (take(cursor, "'") || take(cursor, "\"")) {
        cursor->at = string_end(cursor->file, cursor->at - 1) + 1;
        return true;
    }
    TimelineText word = take_word(cursor);
    return word.len > 0 && (isdigit((unsigned char)*word.text) || is_listed(word, literals));
}

static bool take_resolved_promise(Cursor *cursor) {
    return take(cursor, "Promise.resolve(") &&
           (take(cursor, ")") || (take_literal(cursor) && take(cursor, ")")));
}

/* Moves back to the nearest `text` that starts within MAX_LOOK_BACK_BYTES. */
static bool seek_back(Cursor *cursor, const char *text) {
    for (size_t back = 0; back <= cursor->at && back < MAX_LOOK_BACK_BYTES; back++) {
        if (has_at(cursor->file, cursor->at - back, text)) {
            cursor->at -= back;
            return true;
        }
    }
    return false;
}

bool order_source_is_then_on_settled(const Timeline *timeline, TraceSite site) {
    Cursor cursor = cursor_at(timeline, site);
    size_t then_at = cursor.at;
    return seek_back(&cursor, "Promise.resolve(") && take_resolved_promise(&cursor) &&
           take(&cursor, ".") && cursor.at == then_at && take(&cursor, "then(");
}

bool order_source_is_await_of_settled(const Timeline *timeline, TraceSite site) {
    Cursor cursor = cursor_at(timeline, site);
    /* An engine may point at the last call in the operand, rather than at the await. */
    if (has_at(cursor.file, cursor.at, "resolve(") &&
        !(take_back(&cursor, "Promise.") && take_back(&cursor, "await"))) {
        return false;
    }
    return take(&cursor, "await ") && (take_resolved_promise(&cursor) || take_literal(&cursor)) &&
           take(&cursor, ";");
}

static bool is_among(TimelineText word, const TimelineText names[2]) {
    for (int i = 0; i < 2; i++) {
        if (word.len > 0 && word.len == names[i].len &&
            memcmp(word.text, names[i].text, word.len) == 0) {
            return true;
        }
    }
    return false;
}

/* From after an opening parenthesis to after its match. Returns whether what lies between uses
 * `settlers`, and calls nothing else that is not well known. */
static bool take_arguments(Cursor *cursor, const TimelineText settlers[2]) {
    size_t limit = cursor->at + MAX_ARGUMENT_BYTES;
    bool used = false;
    for (unsigned depth = 1; depth > 0; cursor->at++) {
        used |= is_among(take_word(cursor), settlers);
        if (cursor->at >= cursor->file.len || cursor->at > limit) {
            return false;
        }
        char byte = cursor->file.text[cursor->at];
        TimelineText callee;
        if (byte == '\'' || byte == '"') {
            cursor->at = string_end(cursor->file, cursor->at);
        } else if (byte == '(' && !is_known_call(cursor->file, cursor->at, &callee) &&
                   !is_among(callee, settlers)) {
            return false;
        }
        depth += (byte == '(') - (byte == ')');
    }
    return used;
}

bool order_source_is_whole_executor(const Timeline *timeline, TraceSite site, const char *api) {
    Cursor cursor = cursor_at(timeline, site);
    size_t call_at = cursor.at;
    if (!seek_back(&cursor, "new Promise(") || !take(&cursor, "new Promise(")) {
        return false;
    }
    take(&cursor, "function");
    take(&cursor, "(");
    TimelineText settlers[2] = {take_word(&cursor)};
    if (take(&cursor, ",")) {
        settlers[1] = take_word(&cursor);
    }
    take(&cursor, ")");
    take(&cursor, "=>");
    bool braced = take(&cursor, "{");
    TimelineText callee;
    do {
        callee = take_word(&cursor);
    } while (take(&cursor, "."));
    const char *dot = strrchr(api, '.');
    if (!is_word(callee, dot != NULL ? dot + 1 : api) || cursor.at < call_at ||
        !take(&cursor, "(") || !take_arguments(&cursor, settlers)) {
        return false;
    }
    take(&cursor, braced ? ";" : ",");
    return take(&cursor, braced ? "}" : ")");
}
