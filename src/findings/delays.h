/* What the findings about work that was held up share. */
#pragma once

#include "findings/rules.h"

enum {
    /* What browsers call a long task, and well above the cost of starting up or of printing. */
    BLOCKING_US = 50000,
    /* A timer counts as made late by this much. */
    LATE_US = 10000,
};

/* The next node from `node` on that was already waiting at event `at`, or TIMELINE_NEVER. Drains
 * are skipped without charge, and after the lookahead the search goes on among what never ran. */
uint32_t delays_next_waiting(const OrderGraph *graph, uint32_t node, uint32_t at, uint32_t *looked);
int64_t delays_due_us(const Inquiry *inquiry, uint32_t node);
