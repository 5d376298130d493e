/* The finding for an order that hung on timing: two macrotasks that waited at the same time, ran
 * close together, both led to output, are parts of one piece of work, and are held in order by no
 * rule. */
#include "findings/rules.h"

#include "findings/independence.h"
#include "order/rule.h"

#include <string.h>

enum {
    /* Each macrotask that led to output is compared with this many before it. */
    NEIGHBOURS = 3,
    /* Deadlines this close swap on any machine now and then. */
    CLOSE_DEADLINES_US = 2000,
    /* Between a timer and other work, the margin is lost to a first console.log or a slow disk. */
    CLOSE_MARGIN_US = 10000,
    /* The pairs that are put to the prover. Races show early and then repeat. */
    MAX_PAIRS = 20000,
};

static uint32_t turn_of(const Inquiry *inquiry, uint32_t run) {
    return timeline_run(inquiry->timeline, run)->turn;
}

/* One trip of several, such as readFile's, does not. */
static bool drain_has_users_code(const OrderGraph *graph, uint32_t root) {
    for (uint32_t i = root; i < graph->run_count && graph->nodes[i].root == root; i++) {
        if (order_graph_may_be_users(graph, i)) {
            return true;
        }
    }
    return false;
}

/* That sockets and child processes answer in any order is no news. */
static bool is_contender(const Inquiry *inquiry, uint32_t index) {
    const OrderNode *node = &inquiry->graph->nodes[index];
    bool scheduled = order_is_timer(node) || node->kind == KIND_IMMEDIATE ||
                     order_is_request(node) || node->kind == KIND_FRAME ||
                     node->kind == KIND_MESSAGE;
    return node->root == index && scheduled && (node->flags & NODE_PRINTS) &&
           !findings_task(inquiry, index)->internal && drain_has_users_code(inquiry->graph, index);
}

static bool is_close_call(const Inquiry *inquiry, const OrderDecision *decision) {
    OrderReason reason = decision->reason;
    const OrderNode *first = &inquiry->graph->nodes[reason.first];
    const OrderNode *second = &inquiry->graph->nodes[reason.second];
    bool narrow = decision->margin_us >= 0 && decision->margin_us <= CLOSE_MARGIN_US;
    switch (reason.rule) {
    case RULE_DEADLINES:
    case RULE_TIMER_LISTS:
        return decision->margin_us <= CLOSE_DEADLINES_US;
    case RULE_TIMER_DUE:
    case RULE_TIMER_NOT_DUE:
        return narrow;
    case RULE_TASK_SOURCES:
        return narrow || first->kind == KIND_FRAME || second->kind == KIND_FRAME;
    case RULE_IO:
        if (order_is_timer(first) || order_is_timer(second)) {
            return narrow;
        }
        /* A request of several trips, such as readFile, cannot beat the first immediate. */
        return (order_is_io(first) && order_is_io(second)) ||
               turn_of(inquiry, reason.second) <= turn_of(inquiry, reason.first) + 1;
    default:
        return false;
    }
}

static void compare(Inquiry *inquiry, uint32_t first, uint32_t second) {
    Order *order = inquiry->order;
    if (order_guaranteed(order, order_start(order, first), order_start(order, second))) {
        return;
    }
    OrderDecision decision =
        order_decide(order, order_start(order, first), order_start(order, second));
    /* A race between their causes is reported with those. */
    bool their_own = decision.reason.first == first && decision.reason.second == second;
    TraceSite site = findings_task(inquiry, first)->site;
    inquiry->part = timeline_part_at(inquiry->timeline, inquiry->graph->nodes[first].left_at);
    if (!their_own || !is_close_call(inquiry, &decision) ||
        !findings_is_new(inquiry, FINDING_RACE, site)) {
        return;
    }
    const char *other = findings_name(inquiry, second, first);
    Buf reason = {0};
    order_add_reason(&reason, order, &decision);
    Buf text = {0};
    prose_add(&text, _("Nothing holds it ahead of {other}, which was scheduled{at}: {reason}"),
              {"other", other},
              {"at", phrase_at(&inquiry->words, findings_task(inquiry, second)->site)},
              {"reason", phrase_keep(&inquiry->words, &reason)});
    prose_add(&text, _("If the order matters, start one from the other, or await them in turn."));
    const char *title =
        phrase_say(&inquiry->words, _("{first} ran before {second} only by timing"),
                   {"first", findings_name(inquiry, first, second)}, {"second", other});
    findings_add(inquiry, FINDING_RACE, site, inquiry->graph->nodes[first].left_at, title, &text);
}

void findings_seek_races(Inquiry *inquiry) {
    const OrderGraph *graph = inquiry->graph;
    uint32_t recent[NEIGHBOURS] = {0}; /* the latest first; the main script for none */
    uint32_t pairs = 0;
    for (uint32_t i = 1; i < graph->run_count && pairs < MAX_PAIRS; i++) {
        if (!is_contender(inquiry, i)) {
            continue;
        }
        for (size_t back = 0; back < NEIGHBOURS && recent[back] != 0; back++) {
            if (graph->nodes[i].made_at < graph->nodes[recent[back]].left_at &&
                !independence_holds(graph, recent[back], i)) {
                compare(inquiry, recent[back], i);
                pairs++;
            }
        }
        memmove(recent + 1, recent, (NEIGHBOURS - 1) * sizeof *recent);
        recent[0] = i;
    }
    inquiry->part = 0;
    if (pairs >= MAX_PAIRS) {
        findings_note_gap(
            inquiry, phrase_say(&inquiry->words,
                                P_("races past the first {count} pair of callbacks",
                                   "races past the first {count} pairs of callbacks", MAX_PAIRS),
                                {"count", NUMBER(MAX_PAIRS)}));
    }
}
