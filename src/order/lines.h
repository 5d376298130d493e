/* The lines of the user's code that a run went through, for searches that go by variables' names.
 */
#pragma once

#include "order/graph.h"
#include "order/lex.h"

enum {
    /* No more of one run is read. */
    ORDER_LINES_MAX_EVENTS = 500
};

typedef struct {
    const OrderGraph *graph;
    void (*visit)(void *context, uint32_t run, TimelineText line);
    void *context;
} OrderLines;

/* Visits what each run within `radius` of `middle` may have gone through, the main script apart.
 * It stops after the run in which the visitor sets `*found` to other than TIMELINE_NEVER. */
void order_lines_search_around(const OrderLines *lines, uint32_t middle, uint32_t radius,
                               const uint32_t *found);
/* Visits the last of what a run went through between two events, unless timing had no say in it. */
void order_lines_visit_span(const OrderLines *lines, uint32_t run, uint32_t from, uint32_t to);
/* Whether the word that the cursor has just passed is assigned to, or is a collection being
 * changed. */
bool order_lines_is_set(LexCursor cursor, TimelineText word);
