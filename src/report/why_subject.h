/* What is known about one subject of a question, as data. */
#pragma once

#include "order/name.h"
#include "order/rule.h"
#include "report/why.h"

typedef enum {
    SUBJECT_CALLBACK,
    SUBJECT_LINE, /* of the console */
    SUBJECT_CALL, /* a function called in the middle of a callback */
} WhySubjectKind;

/* A few nodes out of what may be millions: the first and the last, in the order they ran. */
enum {
    WHY_LIST_HEAD = 4,
    WHY_LIST_TAIL = 8,
};

typedef struct {
    uint32_t node;
    uint32_t times; /* the node is the last of so many in a row from the same place */
} WhyEntry;

typedef struct {
    WhyEntry entries[WHY_LIST_HEAD + WHY_LIST_TAIL];
    uint32_t count;
    uint32_t left_out; /* between the head and the tail */
    uint32_t folded;   /* the work of Node and node_modules */
} WhyList;

typedef struct {
    WhyList causes;    /* from the main script to the node itself */
    WhyList ahead;     /* what ran between its being ready and its start */
    uint32_t ready_at; /* an event, or TIMELINE_NEVER if it never was */
    int64_t ready_us;
} WhyHistory;

WhySubjectKind why_subject_kind(const Timeline *timeline, WhySubject subject);
/* The line of the console that the subject is, without its newline. */
TimelineText why_subject_line(const Timeline *timeline, WhySubject subject);
/* The statement that printed a line or made a call, if the trace shows it. */
TraceSite why_subject_site(const Timeline *timeline, WhySubject subject);
/* The test or request that it belongs to, or 0. */
TracePart why_subject_part(const Timeline *timeline, WhySubject subject);

WhyHistory why_history(const OrderGraph *graph, uint32_t node, bool all);

/* A quoted line, a call such as "save()", or the node's name. */
const char *why_subject_name(Phrases *words, const OrderGraph *graph, WhySubject subject,
                             uint32_t beside);
/* Where a node was asked for, or failing that where its function is. */
TraceSite why_node_site(const OrderGraph *graph, uint32_t node);
/* What a node is, and who asked for it: "an immediate, scheduled by foo with setImmediate() on line
 * 3". */
const char *why_node_origin(Phrases *words, const OrderGraph *graph, uint32_t node);
json_t *why_node_json(const OrderGraph *graph, uint32_t index);
json_t *why_subject_json(const OrderGraph *graph, WhySubject subject);
/* What a decision comes to for one who needs its first before its second. */
WhyVerdict why_verdict(const OrderGraph *graph, const OrderDecision *decision);
/* Whether `a` came before `b`. */
bool why_is_before(const Order *order, WhySubject a, WhySubject b);
