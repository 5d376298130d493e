/* What the findings about work that was held up share. */
#pragma once

#include "findings/rules.h"

enum {
    /* What browsers call a long task, and well above the cost of starting up or of printing. */
    BLOCKING_US = 50000,
    /* A timer counts as made late by this much. */
    LATE_US = 10000,
};

/* What one run cost the loop. */
typedef struct Delay {
    int64_t start_us;
    int64_t own_us;     /* how long it took, less these three */
    int64_t lost_us;    /* to the machine or to tracing */
    int64_t loading_us; /* spent loading modules */
    int64_t arrears_us; /* what the virtual clock charged it for earlier runs */
    /* If it is a result of I/O: the first of the runs before it during which that may have come,
     * with the loop too busy to hear of it. */
    uint32_t unheard_from;
    bool starving; /* it is in a drain that has been reported */
} Delay;

/* Fills in the inquiry's `delays`, one for each run, `metered` and `listening_at`. */
void delays_init(Inquiry *inquiry, Spool *storage);
/* Whether a run came before the program's server listened. A framework is then starting up. */
static inline bool delays_is_booting(const Inquiry *inquiry, uint32_t run) {
    return inquiry->graph->nodes[run].left_at < inquiry->listening_at;
}

/* The request that `part` is, or NULL. */
const TimelinePart *delays_request(const Inquiry *inquiry, TracePart part);
const char *delays_request_name(Inquiry *inquiry, const TimelinePart *request);

/* The next node from `node` on that was already waiting at event `at`, or TIMELINE_NEVER. Drains
 * are skipped without charge, and after the lookahead the search goes on among what never ran. */
uint32_t delays_next_waiting(const OrderGraph *graph, uint32_t node, uint32_t at, uint32_t *looked);
int64_t delays_due_us(const Inquiry *inquiry, uint32_t node);
