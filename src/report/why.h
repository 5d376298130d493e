/* Why a callback ran when it did, or before another.
 *
 * What is asked about is a moment: the index of a start event for a callback (TimelineRun's
 * started_at), or of an output or error event for a line of the console. For a callback that has
 * not run, it is the index of any wait or enqueue event about it. */
#pragma once

#include "report/answer.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    uint32_t event;
    uint32_t offset; /* where the line starts in the text of an output that has several */
} WhySubject;

/* Finds what `name` stands for: printed text, a function's name, "file:line" or "@id", each with an
 * optional
 * "#n" for the nth time. Returns -1 if it is unknown or ambiguous; `error` then holds several
 * lines, which list the candidates in a form that can be given back. */
int why_resolve(const Timeline *timeline, const char *name, WhySubject *subject, Buf *error);

typedef enum {
    WHY_FOUND,
    WHY_UNKNOWN,
    WHY_AMBIGUOUS,
} WhyMatch;

/* The same, within one test or request unless `part` is 0. */
WhyMatch why_find(const Timeline *timeline, TracePart part, const char *name, WhySubject *subject,
                  Buf *error);

/* The line or the call in `other`, a run of the same program, that reads as `subject` does and has
 * as many like it before it. Its event is TIMELINE_NEVER if there is none. */
WhySubject why_find_alike(const Timeline *timeline, WhySubject subject, const Timeline *other);

/* Appends who scheduled `subject`, its chain of causes, when it was ready and what it waited
 * behind. */
void why_explain(Answer *answer, const Timeline *timeline, WhySubject subject);
/* The same, without folding away the work of Node and node_modules. */
void why_explain_all(Answer *answer, const Timeline *timeline, WhySubject subject);

/* On whether `a` must come before `b`. */
typedef enum {
    WHY_NOT_GUARANTEED,
    WHY_UNLESS, /* proved, but on conditions: see order/unless.h */
    WHY_GUARANTEED,
} WhyVerdict;

/* What came of running the program again, to test an order that has conditions. */
typedef struct {
    const char *command;  /* one that does so, if it has not been done; or NULL */
    uint64_t runs;        /* 0 if it has not */
    const char *schedule; /* one under which `b` came first; or NULL */
    const char *summary;  /* in a sentence or two */
} WhyRetest;

/* Appends which of the two came first, the rule that decided it, and whether timing could change
 * it. `retest` may be NULL. */
WhyVerdict why_compare(Answer *answer, const Timeline *timeline, WhySubject a, WhySubject b,
                       const WhyRetest *retest);
/* Appends only the rule, in a sentence or two, by which the moment `first` came before the later
 * moment `second`. Returns whether a rule holds them in that order. */
bool why_add_rule(Buf *out, const Timeline *timeline, uint32_t first, uint32_t second);

/* The same answers as new JSON objects. Nothing is folded away. */
json_t *why_explain_json(const Timeline *timeline, WhySubject subject);
json_t *why_compare_json(const Timeline *timeline, WhySubject a, WhySubject b,
                         const WhyRetest *retest, WhyVerdict *verdict);
