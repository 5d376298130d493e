#include "order/shared.h"

#include "order/lines.h"

#include <ctype.h>

enum {
    /* How far the search goes: in causes, in words tested, and in runs to either side of a test. */
    MAX_GENERATIONS = 64,
    MAX_TESTS = 32,
    WINDOW_RUNS = 256,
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
static void note_tests(void *context, uint32_t run, TimelineText line) {
    Search *search = context;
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

static void check_sets(void *context, uint32_t run, TimelineText line) {
    Search *search = context;
    LexCursor cursor = {line, 0};
    if (lex_take(&cursor, "for (")) {
        return;
    }
    while (cursor.at < line.len && search->found.run == TIMELINE_NEVER) {
        TimelineText word = lex_take_word(&cursor);
        for (size_t i = 0; i < search->test_count; i++) {
            const Test *test = &search->tests[i];
            if (lex_is_same(test->word, word) && order_lines_is_set(cursor, word) &&
                order_branch_are_racing(search->order, test->run, run)) {
                search->found = (OrderBranch){
                    .kind = BRANCH_VARIABLE, .run = test->run, .stand_in = run, .variable = word};
            }
        }
        cursor.at += word.len == 0;
    }
}

static void note_span(Search *search, uint32_t run, uint32_t from, uint32_t to) {
    order_lines_visit_span(&(OrderLines){search->graph, note_tests, search}, run, from, to);
}

/* The outermost call that encloses `first` and has returned by `second`, or else `first`. Whatever
 * was tested before it, the two have in common. */
static uint32_t own_call(const OrderGraph *graph, OrderMoment first, uint32_t second) {
    int depth = 0;
    int left = 0;
    for (uint32_t at = first.event; at < second && at - first.event < ORDER_LINES_MAX_EVENTS;
         at++) {
        TraceType type = timeline_event(graph->timeline, at).type;
        depth += (type == TRACE_CALL) - (type == TRACE_RETURN);
        left = depth < left ? depth : left;
    }
    uint32_t at = first.event;
    while (left < 0 && at > graph->nodes[first.node].left_at &&
           first.event - at < ORDER_LINES_MAX_EVENTS) {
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
    order_lines_search_around(&(OrderLines){graph, check_sets, &search}, search.tests[0].run,
                              WINDOW_RUNS, &search.found.run);
    return search.found;
}
