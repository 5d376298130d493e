#include "timeline/order_shared.h"

#include "timeline/lex.h"

#include <ctype.h>
#include <string.h>

enum {
    /* How far the search goes: in causes, in words tested, in runs to either side of a test, in
     * events of one run, and in the text of one function. */
    MAX_GENERATIONS = 64,
    MAX_TESTS = 32,
    WINDOW_RUNS = 256,
    MAX_RUN_EVENTS = 500,
    MAX_FUNCTION_LINES = 60,
    MAX_LINE_BYTES = 400,
};

typedef struct {
    TimelineText word;
    uint32_t run;
} Test;

typedef struct {
    Order *order;
    const OrderGraph *graph;
    Test tests[MAX_TESTS];
    size_t test_count;
    OrderBranch found;
} Search;

typedef void LineVisitor(Search *search, uint32_t run, TimelineText line);

static size_t indent_of(TimelineText line) {
    size_t len = 0;
    while (len < line.len && isspace((unsigned char)line.text[len])) {
        len++;
    }
    return len;
}

/* Visits the site's line. Without line events, more of its function may have run: so this goes on,
 * down (`step` 1) or up (-1), for as long as the indentation allows. */
static void visit_site(Search *search, uint32_t run, TraceSite site, int step, LineVisitor *visit) {
    uint32_t count = search->graph->has_lines ? 1 : MAX_FUNCTION_LINES;
    size_t indent = 0;
    for (uint32_t i = 0; i < count && site.file != 0 && site.line != 0; i++, site.line += step) {
        TimelineText line = timeline_source_line(search->graph->timeline, site.file, site.line);
        indent = i == 0 ? indent_of(line) : indent;
        bool outside = i > 0 && line.len > 0 && indent_of(line) < indent + (step > 0);
        if (line.len <= MAX_LINE_BYTES && (!outside || step < 0)) {
            visit(search, run, line);
        }
        if (outside || (step < 0 && indent == 0)) {
            break;
        }
    }
}

/* The user's lines that `run` may have gone through between two events. */
static void visit_lines(Search *search, uint32_t run, uint32_t from, uint32_t to,
                        LineVisitor *visit) {
    const OrderGraph *graph = search->graph;
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[run].task);
    if (!graph->has_lines && from == graph->nodes[run].left_at &&
        order_graph_may_be_users(graph, run)) {
        bool placed = task->function_site.file != 0 && task->kind != KIND_AWAIT;
        visit_site(search, run, placed ? task->function_site : task->site, 1, visit);
    }
    for (uint32_t at = from;
         at < to && at < timeline_count(graph->timeline) && at - from < MAX_RUN_EVENTS; at++) {
        TraceEvent event = timeline_event(graph->timeline, at);
        if (event.type == TRACE_LINE && !event.internal) {
            visit_site(search, run, event.site, -1, visit);
        }
    }
}

static void add_test(Search *search, uint32_t run, TimelineText word) {
    for (size_t i = 0; i < search->test_count; i++) {
        if (lex_is_same(search->tests[i].word, word)) {
            return;
        }
    }
    if (search->test_count < MAX_TESTS && word.len > 0 && !isdigit((unsigned char)*word.text)) {
        search->tests[search->test_count++] = (Test){word, run};
    }
}

/* Notes the words in the parentheses of an `if` or a `while`, and one before ?, && or ||. */
static void note_tests(Search *search, uint32_t run, TimelineText line) {
    unsigned depth = 0;
    for (LexCursor cursor = {line, 0}; cursor.at < line.len;) {
        TimelineText word = lex_take_word(&cursor);
        if (depth > 0 || lex_take(&cursor, "? ") || lex_take(&cursor, "??") ||
            lex_take(&cursor, "&&") || lex_take(&cursor, "||")) {
            add_test(search, run, word);
        }
        if (lex_take(&cursor, "(")) {
            depth += depth > 0 || lex_is_listed(word, " if while ");
        } else if (lex_take(&cursor, ")")) {
            depth -= depth > 0;
        } else {
            cursor.at += word.len == 0;
        }
    }
}

/* Whether the word that the cursor has just passed is assigned to, or is a collection being
 * changed.
 */
static bool is_set(LexCursor cursor, TimelineText word) {
    static const char *const changes[] = {"++",      "--",    "+=",     "-=",
                                          "?\?=",    "||=",   ".push(", ".pop(",
                                          ".shift(", ".add(", ".set(",  ".delete("};
    LexCursor before = {cursor.file, (size_t)(word.text - cursor.file.text)};
    if (lex_take_back(&before, "++") || lex_take_back(&before, "--")) {
        return true;
    }
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        if (lex_take(&cursor, changes[i])) {
            return true;
        }
    }
    return !lex_take(&cursor, "==") && !lex_take(&cursor, "=>") && lex_take(&cursor, "=") &&
           !lex_is_listed(lex_word_before(cursor.file, &before.at), " let const var ");
}

static void check_sets(Search *search, uint32_t run, TimelineText line) {
    LexCursor cursor = {line, 0};
    if (lex_take(&cursor, "for (")) {
        return;
    }
    while (cursor.at < line.len && search->found.run == TIMELINE_NEVER) {
        TimelineText word = lex_take_word(&cursor);
        for (size_t i = 0; i < search->test_count; i++) {
            const Test *test = &search->tests[i];
            if (lex_is_same(test->word, word) && is_set(cursor, word) &&
                order_branch_are_racing(search->order, test->run, run)) {
                search->found = (OrderBranch){
                    .kind = BRANCH_VARIABLE, .run = test->run, .stand_in = run, .variable = word};
            }
        }
        cursor.at += word.len == 0;
    }
}

static void note_span(Search *search, uint32_t run, uint32_t from, uint32_t to) {
    if (run < search->graph->run_count && !order_graph_is_untimed(search->graph, run)) {
        bool long_span = to > from && to - from > MAX_RUN_EVENTS;
        visit_lines(search, run, long_span ? to - MAX_RUN_EVENTS : from, to, note_tests);
    }
}

/* The outermost call that encloses `first` and has returned by `second`, or else `first`. Whatever
 * was tested before it, the two have in common. */
static uint32_t own_call(const OrderGraph *graph, OrderMoment first, uint32_t second) {
    int depth = 0;
    int left = 0;
    for (uint32_t at = first.event; at < second && at - first.event < MAX_RUN_EVENTS; at++) {
        TraceType type = timeline_event(graph->timeline, at).type;
        depth += (type == TRACE_CALL) - (type == TRACE_RETURN);
        left = depth < left ? depth : left;
    }
    uint32_t at = first.event;
    while (left < 0 && at > graph->nodes[first.node].left_at && first.event - at < MAX_RUN_EVENTS) {
        TraceType type = timeline_event(graph->timeline, --at).type;
        left += (type == TRACE_CALL) - (type == TRACE_RETURN);
    }
    return at;
}

/* If `a` itself leads to `b`, no branch on the way can bring `b` ahead of it. */
static void note_paths(Search *search, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = search->graph;
    OrderMoment cause = b;
    while (cause.node > a.node) {
        cause = order_making(search->order, cause.node);
    }
    bool causal = cause.node == a.node && cause.event >= a.event;
    b = causal ? cause : b;
    for (int generation = 0; generation < MAX_GENERATIONS && a.node != b.node; generation++) {
        OrderMoment *later = a.node > b.node ? &a : &b;
        note_span(search, later->node, graph->nodes[later->node].left_at, later->event);
        *later = order_making(search->order, later->node);
    }
    if (a.node == b.node && a.node < graph->run_count) {
        OrderMoment first = a.event < b.event ? a : b;
        uint32_t second = a.event < b.event ? b.event : a.event;
        note_span(search, a.node, own_call(graph, first, second), causal ? first.event : second);
    }
}

OrderBranch order_shared_find(Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    Search search = {.order = order, .graph = graph, .found.run = TIMELINE_NEVER};
    note_paths(&search, a, b);
    if (search.test_count == 0) {
        return search.found;
    }
    uint32_t middle = search.tests[0].run;
    for (uint32_t run = middle > WINDOW_RUNS ? middle - WINDOW_RUNS : 1;
         run < graph->run_count && run < middle + WINDOW_RUNS; run++) {
        visit_lines(&search, run, graph->nodes[run].left_at,
                    timeline_run(graph->timeline, run)->ended_at, check_sets);
    }
    return search.found;
}
