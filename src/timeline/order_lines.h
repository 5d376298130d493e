/* The lines of the user's code that a run went through, for searches that go by variables' names.
 */
#pragma once

#include "timeline/lex.h"
#include "timeline/order_graph.h"

enum {
    /* No more of one run is read. */
    ORDER_LINES_MAX_EVENTS = 500
};

typedef struct {
    const OrderGraph *graph;
    void (*visit)(void *context, uint32_t run, TimelineText line);
    void *context;
} OrderLines;

/* Visits what a run may have gone through: from its start, or the last of it between two events.
 * The second passes over runs in which timing has had no say. */
void order_lines_visit_run(const OrderLines *lines, uint32_t run);
void order_lines_visit_span(const OrderLines *lines, uint32_t run, uint32_t from, uint32_t to);
/* Whether the word that the cursor has just passed is assigned to, or is a collection being
 * changed. */
bool order_lines_is_set(LexCursor cursor, TimelineText word);
