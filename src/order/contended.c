#include "order/contended.h"

#include "order/lines.h"

enum {
    /* How far the search goes: in causes, in variables, and in runs back from the later moment. */
    MAX_GENERATIONS = 64,
    MAX_VARIABLES = 16,
    WINDOW_RUNS = 512,
};

typedef enum {
    USE_NONE = 0,
    USE_TAKE = 1 << 0,  /* takes one thing from it, or joins on to it */
    USE_WALK = 1 << 1,  /* goes through all that it has */
    USE_ABORT = 1 << 2, /* only the first such call does anything */
    USE_ANY = USE_TAKE | USE_WALK | USE_ABORT,
} Use;

typedef struct {
    TimelineText name;
    bool orders_both;     /* the way to `a` uses it too, or one use is enough */
    uint32_t last_setter; /* runs; the main script, which races with nothing, for none */
    uint32_t declared_in;
} Variable;

typedef struct {
    Order *order;
    Variable variables[MAX_VARIABLES];
    size_t count;
    unsigned uses; /* those that count on the lines being read */
    bool for_b;    /* whose way those lines are on */
    OrderBranch found;
} Search;

static TimelineText word_before(LexCursor cursor, TimelineText word) {
    size_t start = (size_t)(word.text - cursor.file.text);
    return lex_word_before(cursor.file, &start);
}

/* The method that is called on the word that the cursor has just passed, if any. */
static TimelineText method_after(LexCursor cursor) {
    return lex_take(&cursor, ".") ? lex_take_word(&cursor) : (TimelineText){"", 0};
}

static bool calls(LexCursor cursor, const char *methods) {
    TimelineText method = method_after(cursor);
    return method.len > 0 && lex_is_listed(method, methods);
}

/* The word before `a.b.word`. */
static TimelineText word_before_path(LexCursor cursor, TimelineText word) {
    LexCursor back = {cursor.file, (size_t)(word.text - cursor.file.text)};
    while (lex_take_back(&back, "."))
        lex_word_before(back.file, &back.at);
    return lex_word_before(back.file, &back.at);
}

static Use use_of(LexCursor cursor, TimelineText word) {
    if (calls(cursor, " shift pop then finally "))
        return USE_TAKE;
    if (calls(cursor, " emit dispatchEvent forEach map splice values entries keys "))
        return USE_WALK;
    if (calls(cursor, " abort "))
        return USE_ABORT;
    if (lex_take(&cursor, "["))
        return USE_WALK;
    if (lex_take(&cursor, ".") || lex_take(&cursor, "("))
        return USE_NONE;
    TimelineText before = word_before_path(cursor, word);
    return lex_is_word(before, "of")      ? USE_WALK
           : lex_is_word(before, "await") ? USE_TAKE
                                          : USE_NONE;
}

static Variable *find_variable(Search *search, TimelineText word) {
    for (size_t i = 0; i < search->count; i++)
        if (lex_is_same(search->variables[i].name, word))
            return &search->variables[i];
    return NULL;
}

static void note_uses(void *context, uint32_t run, TimelineText line) {
    (void)run;
    Search *search = context;
    for (LexCursor cursor = {line, 0}; cursor.at < line.len;) {
        TimelineText word = lex_take_word(&cursor);
        Use use = word.len > 0 ? use_of(cursor, word) : USE_NONE;
        cursor.at += word.len == 0;
        if (!(use & search->uses))
            continue;
        Variable *known = find_variable(search, word);
        if (known && !search->for_b)
            known->orders_both = true;
        else if (!known && search->for_b && search->count < MAX_VARIABLES)
            search->variables[search->count++] = (Variable){word, .orders_both = use == USE_ABORT};
    }
}

static void note_span(Search *search, unsigned uses, uint32_t from, OrderMoment to) {
    search->uses = uses;
    order_lines_visit_span(&(OrderLines){order_graph(search->order), note_uses, search}, to.node,
                           from, to.event);
}

/* Reads a run up to the moment, and the run that subscribed it to its promise. Returns its cause.
 */
static OrderMoment note_run(Search *search, OrderMoment moment) {
    const OrderGraph *graph = order_graph(search->order);
    uint32_t subscriber = graph->nodes[moment.node].subscriber;
    note_span(search, USE_ANY, graph->nodes[moment.node].left_at, moment);
    if (subscriber < graph->run_count)
        note_span(search, USE_TAKE, graph->nodes[subscriber].left_at,
                  (OrderMoment){subscriber, timeline_run(graph->timeline, subscriber)->ended_at});
    return order_making(search->order, moment.node);
}

/* What was taken from a queue before the two ways part, they have in common. */
static void note_way_to_b(Search *search, OrderMoment a, OrderMoment b) {
    search->for_b = true;
    for (int generation = 0; generation < MAX_GENERATIONS && a.node != b.node; generation++) {
        if (a.node > b.node)
            a = order_making(search->order, a.node);
        else
            b = note_run(search, b);
    }
    if (a.node == b.node) {
        const OrderGraph *graph = order_graph(search->order);
        /* Without lines, there is no telling what came after `a`. */
        note_span(search, graph->has_lines ? USE_WALK : USE_WALK | USE_ABORT,
                  graph->nodes[b.node].left_at, b);
        note_span(search, USE_ANY, a.event, b);
    }
}

static void note_way_to_a(Search *search, OrderMoment a) {
    search->for_b = false;
    for (int generation = 0; generation < MAX_GENERATIONS && a.node != 0; generation++)
        a = note_run(search, a);
}

static void check_sets(void *context, uint32_t run, TimelineText line) {
    Search *search = context;
    for (LexCursor cursor = {line, 0}; cursor.at < line.len;) {
        TimelineText word = lex_take_word(&cursor);
        Variable *variable = find_variable(search, word);
        cursor.at += word.len == 0;
        if (!variable || !variable->orders_both || variable->declared_in == run)
            continue;
        TimelineText before = word_before(cursor, word);
        if (lex_is_word(before, "const") || lex_is_word(before, "let")) {
            variable->declared_in = run;
        } else if (order_lines_is_set(cursor, word) ||
                   calls(cursor, " on once addListener addEventListener abort ")) {
            if (order_branch_are_racing(search->order, variable->last_setter, run))
                search->found = (OrderBranch){.kind = BRANCH_CONTENDED,
                                              .run = variable->last_setter,
                                              .stand_in = run,
                                              .variable = word};
            variable->last_setter = run;
        }
    }
}

OrderBranch order_contended_find(Order *order, OrderMoment a, OrderMoment b) {
    const OrderGraph *graph = order_graph(order);
    Search search = {.order = order, .found.run = TIMELINE_NEVER};
    note_way_to_b(&search, a, b);
    if (search.count == 0)
        return search.found;
    note_way_to_a(&search, a);
    uint32_t middle = b.node < graph->run_count ? b.node : a.node;
    order_lines_search_around(&(OrderLines){graph, check_sets, &search}, middle, WINDOW_RUNS,
                              &search.found.run);
    return search.found;
}
