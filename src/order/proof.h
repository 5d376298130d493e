/* What the parts of the prover share: the search (order.c) and the rules for macrotasks
 * (loop.c), drains (drain.c) and promises (promise.c). They call one another,
 * since each order rests on the order of its causes. */
#pragma once

#include "order/order.h"

enum {
    ORDER_CACHE_SLOTS = 1 << 16
};

typedef struct {
    uint32_t first, second;
} OrderPair;

typedef struct {
    OrderPair pair;
    bool precedes;
} OrderCached;

/* A question about a node takes two bits: whether it has been asked, and the answer. */
enum {
    ASKED_SOONER = 1 << 0,
    NO_SOONER = 1 << 1,
    ASKED_LATER = 1 << 2,
    NO_LATER = 1 << 3,
    ASKED_ANCHORED = 1 << 4,
    ANCHORED = 1 << 5,
    ASKING_SETTLERS = 1 << 6,
};

/* What has been worked out about a node. */
typedef struct {
    /* Its place in a walk of the tree of plain causes, and how many places it and its effects take.
     */
    uint32_t place, span;
    /* The last nodes that it was found to precede, and not to; 0 for none. The one answer holds
     * for all the effects of that node, and the other for all its causes. */
    uint32_t ahead_of, not_ahead_of;
    uint8_t bits;
} OrderMemo;

/* The timers of one delay fall into *lines*, each of which is plainly set, and plainly over, in
 * order. One timer then speaks for the rest of its line. */
typedef struct {
    uint32_t delay_ms;
    uint32_t line;
    uint32_t made_at;
    uint32_t node;
    bool follows_cleared; /* an earlier one of its line was cleared */
} OrderTimer;

struct Order {
    OrderGraph graph;
    OrderMemo *memos; /* by node */
    Spool memo_storage;
    OrderTimer *timers; /* by delay, then by line, then in the order they were set */
    size_t timer_count;
    uint32_t last_timer_set_in_timers_drain; /* a node; 0 for none, TIMELINE_NEVER until known */

    int64_t allowance;
    unsigned depth;
    /* Set when a proof nests too deep for the stack. All that is under way then unwinds without
     * remembering anything, and `deferred` is proved first. */
    bool unwinding;
    OrderPair deferred;
    OrderCached cache[ORDER_CACHE_SLOTS];
};

/* Pays for one step. Returns false if the proof must be given up. */
static inline bool order_step(Order *order) {
    return !order->unwinding && --order->allowance > 0;
}

/* Whether `a` is `b`, or a cause of it that takes no proof, such as an earlier await. */
static inline bool order_is_plain_cause(const Order *order, uint32_t a, uint32_t b) {
    return order->memos[b].place - order->memos[a].place < order->memos[a].span;
}

/* Whether node `a` is sure to start before node `b`, and the same for moments. */
bool order_precedes(Order *order, uint32_t a, uint32_t b);
bool order_moment_precedes(Order *order, OrderMoment a, OrderMoment b);
/* The nearest node that `node` cannot run without, or TIMELINE_NEVER. No effort is spent on causes
 * before `floor`. */
uint32_t order_sure_cause(Order *order, uint32_t node, uint32_t floor);

/* Whether nothing that came too late to call `run` off might have come in time. */
bool order_is_sure_to_run(Order *order, uint32_t run);

static inline bool order_precedes_or_is(Order *order, uint32_t a, uint32_t b) {
    return a == b || order_precedes(order, a, b);
}

/* Why a job might be queued sooner than its maker runs, or later. */
OrderDoubt order_promise_doubt_sooner(Order *order, uint32_t index);
OrderDoubt order_promise_doubt_later(Order *order, uint32_t index);
/* Whether `a` is sure to come before one input of the Promise.all that `job` waits on, or else
 * before every run that tried to settle its promise. */
bool order_promise_follows(Order *order, uint32_t a, uint32_t job);

/* Whether a job is sure to be queued no sooner than its maker runs. */
bool order_drain_follows_maker(Order *order, uint32_t job);
/* Whether a node is sure to run in the drain that it ran in. A root always does. */
bool order_drain_is_anchored(Order *order, uint32_t node);
/* Whether `job` is sure to run in the same drain as `cause`, whichever drain that is. */
bool order_drain_is_tied_to(Order *order, uint32_t job, uint32_t cause);
/* Whether two jobs of one drain, neither a cause of the other, are sure to keep their order. */
bool order_drain_precedes(Order *order, uint32_t a, uint32_t b);
OrderDoubt order_drain_doubt(Order *order, uint32_t node);

void order_loop_prepare(Order *order);
/* Whether a rule of the loop puts the root `a` before the root `b`. */
bool order_loop_precedes(Order *order, uint32_t a, uint32_t b);
