/* The waits that are still open where a trace ends: what each comes down to, and whether it matters
 * to anyone, or could yet end. */
#pragma once

#include "findings/rules.h"

typedef struct {
    const Inquiry *inquiry;
    const Timeline *timeline;
    TracePromise *roots; /* by promise, as far as worked out */
    uint32_t *depths;    /* likewise: how many others lie between it and its root */
    bool *has_lost;      /* by promise */
    /* What is pending at the end. */
    bool *part_is_busy;      /* by part; for 0, with work of the user's */
    bool user_is_busy;       /* in any part */
    uint32_t oldest_beat_at; /* every interval of the user's has run since this event */
    TraceSite *deferreds; /* where promises are made that later events have been seen to settle */
    size_t deferred_count, deferred_capacity;
} Waits;

void waits_init(Waits *waits, const Inquiry *inquiry);
void waits_done(Waits *waits);

/* Whether its promise is still pending. */
bool waits_is_open(const Waits *waits, const TimelineSubscription *wait);
/* Follows a pending promise down through what it waits for, to one that waits for no other. Where
 * they wait for each other in a circle, that is one of the circle. */
TracePromise waits_root(Waits *waits, TracePromise promise);
/* The open wait that is to settle `promise`, or NULL. */
const TimelineSubscription *waits_source(const Waits *waits, TracePromise promise);
/* Whether it leads to a Promise.race(), or one of its kin, that has been decided without it. */
bool waits_has_lost(const Waits *waits, const TimelineSubscription *wait);
/* In a process that had more to do: whether anything that was under way might have settled `root`.
 */
bool waits_could_end(const Waits *waits, const TimelineSubscription *wait, TracePromise root);
