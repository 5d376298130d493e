/* The one rule that decided an order, and the words for it. */
#pragma once

#include "order/unless.h"

// clang-format off
/* Each has a sentence, tell_NAME() in words.c, and a word for JSON. */
#define ORDER_RULES(X) \
    X(SAME_CALLBACK, same_callback, "same-callback") \
    X(RUN_TO_COMPLETION, run_to_completion, "run-to-completion") X(NESTED, nested, "nested") \
    X(CAUSE, cause, "cause") X(REPEAT, repeat, "repeat") X(DRAIN, drain, "drain") \
    X(TICKS_FIRST, ticks_first, "ticks-first") \
    X(MICROTASKS_FINISH, microtasks_finish, "microtasks-finish") X(QUEUE, queue, "queue") \
    X(SAME_DELAY, same_delay, "same-delay") X(SHORTER_DELAY, shorter_delay, "shorter-delay") \
    X(DELAYS_ADD, delays_add_up, "delays-add-up") X(PHASES, phases, "phases") \
    X(NEWEST_FIRST, newest_first, "newest-first") X(STREAM, stream, "stream") X(JOIN, join, "join") \
    X(LAST, last, "last") X(INDIRECT, indirect, "indirect") \
    /* Each of the rest is a way for timing to decide. */ \
    X(DEADLINES, deadlines, "deadlines") X(TIMER_LISTS, timer_lists, "timer-lists") \
    X(REFRESH, refresh, "refresh") X(BEAT, beat, "beat") X(TIMER_DUE, timer_due, "timer-due") \
    X(TIMER_NOT_DUE, timer_not_due, "timer-not-due") X(IO, io, "io") \
    X(OLD_NODE, old_node, "old-node") X(TASK_SOURCES, task_sources, "task-sources") \
    /* And with these, it is only that nothing rules timing out. */ \
    X(PROMISE, promise, "promise") X(CHANNEL, channel, "channel") X(REPLY, reply, "reply") \
    X(ARRIVAL, arrival, "arrival") X(LATE_WRITE, late_write, "late-write") \
    X(CLOSING, closing, "closing") X(UNPROVED, unproved, "unproved") \
    X(TOO_TANGLED, too_tangled, "too-tangled") X(DROPPED, dropped, "dropped")

#define X(id, name, word) RULE_##id,
typedef enum { ORDER_RULES(X) RULE_COUNT } OrderRule;
#undef X
// clang-format on

/* A rule, and the two nodes that it applied to: the ones asked about, or causes of theirs. */
typedef struct {
    OrderRule rule;
    uint32_t first, second;
} OrderReason;

typedef struct {
    OrderMoment first, second;
    bool guaranteed;
    OrderReason reason;
    OrderDoubt doubt;   /* for RULE_PROMISE */
    OrderUnless unless; /* for a guaranteed order */
    /* The pause that would swap the two, where a timer took part; otherwise negative. */
    int64_t margin_us;
} OrderDecision;

/* `first` must have been observed before `second`. */
OrderDecision order_decide(Order *order, OrderMoment first, OrderMoment second);
const char *order_rule_word(OrderRule rule);

/* Appends the rule and how it applied, starting in lower case: "microtasks drain before…". */
void order_add_reason(Buf *out, const Order *order, const OrderDecision *decision);
/* Appends one condition as a noun phrase: "the race between load and timeout:3". */
void order_add_condition(Buf *out, const OrderGraph *graph, const OrderCondition *condition);
