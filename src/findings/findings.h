/* Findings: trouble that a trace shows, each named, explained and tied to a line. */
#pragma once

#include "timeline/async_stack.h"

typedef enum {
    FINDING_STARVATION, /* ticks or microtasks kept a queue from its turn */
    FINDING_BLOCKING,   /* a callback held the loop, and made timers late */
    FINDING_LAG,        /* many short callbacks kept a timer or a request waiting */
    FINDING_RACE,       /* an order hung on timing */
    FINDING_REJECTION,  /* a rejection that nobody handled */
    FINDING_AWAIT,      /* an await that never resumed */
    FINDING_ALIVE,      /* what kept the loop alive when the run was stopped */
    FINDING_OUTLIVED,   /* a callback ran after the test that scheduled it */
    FINDING_KIND_COUNT,
} FindingKind;

/* The texts are safe to print and hold no newline. */
typedef struct {
    FindingKind kind;
    char *title;       /* a short line: "crunch blocked the loop for 250 ms" */
    char *explanation; /* a few sentences: what happened, and what to do */
    TraceSite site;    /* the line to look at */
    uint32_t event;    /* the moment to look at */
    TracePart part;    /* the test or request that it is about, or 0 */
    uint32_t times;    /* how often it happened at this line; the texts are of the first */
    TraceSite origin;  /* where the promise was made or the error arose, if that is elsewhere */
    AsyncStack stack;
} Finding;

/* In the order of their events. */
typedef struct {
    Finding *items;
    size_t count;
    size_t capacity;
    size_t left_out; /* findings past FINDINGS_MAX_PER_KIND, counted but not kept */
    Buf gaps;        /* a line for each thing that could not be looked for in full */
} Findings;

enum {
    FINDINGS_MAX_PER_KIND = 20
};

/* Reads the whole timeline, so call it on request rather than on every frame. A run that has not
 * finished counts as stopped where the timeline ends. Release the result with findings_done(). */
Findings findings_collect(const Timeline *timeline);
/* The same, for those that are about `part` or a part inside it. */
Findings findings_collect_within(const Timeline *timeline, TracePart part);
void findings_done(Findings *findings);
/* The word for it in text and JSON: "blocking". */
const char *findings_kind_word(FindingKind kind);
