#include "order/lines.h"

#include "base/mem.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_FUNCTION_LINES = 60,
    MAX_LINE_BYTES = 400,
    /* For one run: the functions that are looked for, and how much of a file is searched. */
    MAX_CALLEES = 16,
    MAX_SEARCH_BYTES = 256 * 1024,
};

typedef struct {
    TimelineText name;
    TraceString file; /* where it was called */
} Callee;

typedef struct {
    const OrderLines *lines;
    uint32_t run;
    Callee callees[MAX_CALLEES];
    size_t callee_count;
} Visit;

/* Without line events, a function that a line calls may have run unseen. */
static void note_callees(Visit *visit, TraceString file, TimelineText line) {
    for (size_t at = 0; at < line.len && visit->callee_count < MAX_CALLEES; at++) {
        TimelineText name;
        if (line.text[at] != '(')
            continue;
        bool is_api = lex_is_known_call(line, at, &name) && !lex_is_word(name, "push");
        bool wanted = !is_api && name.len > 0;
        for (size_t i = 0; wanted && i < visit->callee_count; i++)
            wanted = !lex_is_same(visit->callees[i].name, name);
        if (wanted)
            visit->callees[visit->callee_count++] = (Callee){name, file};
    }
}

/* Whether the name at the cursor starts `name(…) {`, or is given a function. */
static bool is_definition(LexCursor cursor, TimelineText name) {
    if (cursor.at > 0 && lex_is_word_byte(cursor.file.text[cursor.at - 1]))
        return false;
    cursor.at += name.len;
    if (lex_take(&cursor, "(")) {
        const char *end = memchr(cursor.file.text + cursor.at, ')', cursor.file.len - cursor.at);
        cursor.at = end ? (size_t)(end - cursor.file.text) + 1 : cursor.file.len;
        return lex_take(&cursor, "{");
    }
    if (!lex_take(&cursor, "="))
        return false;
    return lex_take(&cursor, "(") || lex_take(&cursor, "async") || lex_take(&cursor, "function") ||
           (lex_take_word(&cursor).len > 0 && lex_take(&cursor, "=>"));
}

/* The line of the first function of that name in the caller's file, or 0. */
static uint32_t find_definition(const Timeline *timeline, Callee callee) {
    TimelineText file = timeline_source(timeline, callee.file);
    file.len = file.len < MAX_SEARCH_BYTES ? file.len : MAX_SEARCH_BYTES;
    const char *end = file.text + file.len;
    for (const char *at = file.text;
         (at = memmem(at, (size_t)(end - at), callee.name.text, callee.name.len)); at++) {
        if (!is_definition((LexCursor){file, (size_t)(at - file.text)}, callee.name))
            continue;
        uint32_t line = 1;
        for (const char *byte = file.text; byte < at; byte++)
            line += *byte == '\n';
        return line;
    }
    return 0;
}

static size_t indent_of(TimelineText line) {
    size_t len = 0;
    while (len < line.len && isspace((unsigned char)line.text[len])) {
        len++;
    }
    return len;
}

/* What stands above the line on which the run's function begins is some other function's. */
static bool opens_callback(const Visit *visit, TraceSite site) {
    const OrderGraph *graph = visit->lines->graph;
    TraceSite opening =
        timeline_task(graph->timeline, graph->nodes[visit->run].task)->function_site;
    return graph->nodes[visit->run].kind != KIND_AWAIT && opening.file == site.file &&
           opening.line == site.line;
}

/* Visits the site's line. Without line events, more of its function may have run: so this goes on,
 * down (`step` 1) or up (-1), for as long as the indentation allows. */
static void visit_site(Visit *visit, TraceSite site, int step) {
    const OrderLines *lines = visit->lines;
    uint32_t count = lines->graph->has_lines ? 1 : MAX_FUNCTION_LINES;
    size_t indent = 0;
    for (uint32_t i = 0; i < count && site.file != 0 && site.line != 0; i++, site.line += step) {
        TimelineText line = timeline_source_line(lines->graph->timeline, site.file, site.line);
        indent = i == 0 ? indent_of(line) : indent;
        bool outside = i > 0 && line.len > 0 && indent_of(line) < indent + (step > 0);
        if (line.len <= MAX_LINE_BYTES && (!outside || step < 0)) {
            lines->visit(lines->context, visit->run, line);
            if (!lines->graph->has_lines) {
                note_callees(visit, site.file, line);
            }
        }
        if (outside || (step < 0 && (indent == 0 || opens_callback(visit, site)))) {
            break;
        }
    }
}

/* The user's lines that `run` may have gone through between two events. */
static void visit_lines(const OrderLines *lines, uint32_t run, uint32_t from, uint32_t to) {
    const OrderGraph *graph = lines->graph;
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[run].task);
    Visit visit = {.lines = lines, .run = run};
    if (!graph->has_lines && from == graph->nodes[run].left_at &&
        order_graph_may_be_users(graph, run)) {
        bool placed = task->function_site.file != 0 && task->kind != KIND_AWAIT;
        visit_site(&visit, placed ? task->function_site : task->site, 1);
    }
    for (uint32_t at = from;
         at < to && at < timeline_count(graph->timeline) && at - from < ORDER_LINES_MAX_EVENTS;
         at++) {
        TraceEvent event = timeline_event(graph->timeline, at);
        if (event.type == TRACE_LINE && !event.internal) {
            visit_site(&visit, event.site, -1);
        }
    }
    for (size_t i = 0; i < visit.callee_count; i++) {
        Callee callee = visit.callees[i];
        visit_site(&visit, (TraceSite){callee.file, find_definition(graph->timeline, callee), 1},
                   1);
    }
}

void order_lines_search_around(const OrderLines *lines, uint32_t middle, uint32_t radius,
                               const uint32_t *found) {
    const OrderGraph *graph = lines->graph;
    for (uint32_t run = middle > radius ? middle - radius : 1;
         run < graph->run_count && run < middle + radius && *found == TIMELINE_NEVER; run++) {
        visit_lines(lines, run, graph->nodes[run].left_at,
                    timeline_run(graph->timeline, run)->ended_at);
    }
}

void order_lines_visit_span(const OrderLines *lines, uint32_t run, uint32_t from, uint32_t to) {
    if (run < lines->graph->run_count && !order_graph_is_untimed(lines->graph, run)) {
        bool long_span = to > from && to - from > ORDER_LINES_MAX_EVENTS;
        visit_lines(lines, run, long_span ? to - ORDER_LINES_MAX_EVENTS : from, to);
    }
}

bool order_lines_is_set(LexCursor cursor, TimelineText word) {
    static const char *const changes[] = {
        "++",    "--",      "+=",    "-=",    "?\?=",     "||=",      ".push(",
        ".pop(", ".shift(", ".add(", ".set(", ".delete(", ".unshift("};
    LexCursor before = {cursor.file, (size_t)(word.text - cursor.file.text)};
    if (lex_take_back(&before, "++") || lex_take_back(&before, "--")) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        if (lex_take(&cursor, changes[i])) {
            return true;
        }
    }
    return !lex_take(&cursor, "==") && !lex_take(&cursor, "=>") && lex_take(&cursor, "=") &&
           !lex_is_listed(lex_word_before(cursor.file, &before.at), " let const var ");
}
