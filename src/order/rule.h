/* The one rule that decided an order, and the words for it. */
#pragma once

#include "order/unless.h"

// clang-format off
#define ORDER_RULES(X) \
    X(SAME_CALLBACK, "same-callback") X(RUN_TO_COMPLETION, "run-to-completion") \
    X(NESTED, "nested") X(CAUSE, "cause") X(REPEAT, "repeat") X(DRAIN, "drain") \
    X(TICKS_FIRST, "ticks-first") X(MICROTASKS_FINISH, "microtasks-finish") X(QUEUE, "queue") \
    X(SAME_DELAY, "same-delay") X(SHORTER_DELAY, "shorter-delay") X(DELAYS_ADD, "delays-add-up") \
    X(PHASES, "phases") X(NEWEST_FIRST, "newest-first") \
    X(STREAM, "stream") X(JOIN, "join") X(LAST, "last") X(INDIRECT, "indirect") \
    /* Each of the rest is a way for timing to decide. */ \
    X(DEADLINES, "deadlines") X(TIMER_LISTS, "timer-lists") X(REFRESH, "refresh") X(BEAT, "beat") \
    X(TIMER_DUE, "timer-due") X(TIMER_NOT_DUE, "timer-not-due") X(IO, "io") \
    X(OLD_NODE, "old-node") X(TASK_SOURCES, "task-sources") \
    /* And with these, it is only that nothing rules timing out. */ \
    X(PROMISE, "promise") X(CHANNEL, "channel") X(REPLY, "reply") \
    X(ARRIVAL, "arrival") X(LATE_WRITE, "late-write") X(CLOSING, "closing") \
    X(UNPROVED, "unproved") X(TOO_TANGLED, "too-tangled")

#define X(id, word) RULE_##id,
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
