/* The fold: what the stack, the queues and the loop look like after the first N events.
 *
 * A state depends on nothing but those events, however it was reached, so stepping back and
 * stepping forward cannot disagree. */
#pragma once

#include "timeline/timeline.h"

/* A task that waits under Web APIs or sits in a queue. It is in one such list at most. */
typedef struct StateEntry {
    struct StateEntry *next, *previous;
    TraceTask task;
    TraceQueue queue;  /* QUEUE_NONE while it waits */
    uint32_t since_at; /* the event that put it here */
    int64_t since_us;
    int64_t due_us; /* 0 for all but timers */
    int64_t delay_us;
    uint16_t threads; /* while it waits as a job of the pool: see pool.h */
    bool ref;
    bool inferred;
    bool internal;
} StateEntry;

/* Oldest first, but for the close queue: a queue is in the order that it runs. */
typedef struct {
    StateEntry *first, *last;
    uint32_t count;
    uint32_t internal_count;
    uint32_t pooled_count;
} StateList;

typedef struct {
    TraceString name;
    TraceSite site;        /* the statement it is at; none for an API such as console.log */
    uint32_t called_at;    /* the call event */
    uint32_t variables_at; /* its latest variables event, or TIMELINE_NEVER */
    bool resumed;
    bool inferred;
    bool exact;
    bool internal;
} StateFrame;

typedef struct {
    TraceTask task;
    uint32_t started_at;
    uint32_t first_frame; /* the depth of the stack when it started */
    bool has_returned;    /* the first function that it called has */
} StateRunning;

/* An await at which `count` calls are paused. */
typedef struct {
    TraceSite site;
    uint32_t count;
} StatePause;

/* A promise that matters now: see promise_list.h. */
typedef struct {
    TracePromise id;
    TraceOutcome outcome;
    /* The subscriptions that have no job yet. */
    TraceSubscription first_waiter;
    uint32_t waiter_count;
    TraceTask last_job; /* the latest that it queued, until that has run */
    uint32_t arrived;   /* how many inputs a combinator has heard of */
    bool is_combinator;
    bool holds_users_code; /* a callback or a function of theirs has waited on it */
    bool is_unheard;       /* it is rejected, and nothing has subscribed */
    bool has_left;
} StatePromise;

static inline bool state_is_settled(const StatePromise *promise) {
    return promise->outcome == OUTCOME_FULFILLED || promise->outcome == OUTCOME_REJECTED;
}

enum {
    /* Awaits beyond this many different ones go unmarked. */
    STATE_MAX_PAUSES = 16
};

typedef struct {
    uint32_t position; /* how many events have been applied */
    uint32_t asides;   /* and how many asides */
    int64_t time_us;
    TracePhase phase;
    uint32_t turn;
    bool draining; /* from a drain until the next phase, or task that is no tick or microtask */
    uint32_t drained_at; /* the latest drain event */
    bool skipping;       /* from a skip until the end of that callback */
    bool finished;
    uint32_t console_count; /* how many console entries have been written */

    StateList waiting;
    StateList queues[QUEUE_COUNT];
    TraceTask deferred_close; /* the latest that this close phase has left to the next, or 0 */
    StateFrame *frames;       /* outermost first */
    uint32_t frame_count;
    StateRunning *running; /* outermost first: a browser runs microtasks inside a task */
    uint32_t running_count;
    StatePause pauses[STATE_MAX_PAUSES]; /* in no order; those with a count of 0 are free */
    StatePromise *promises;              /* oldest first, with some that have left in between */
    uint32_t promise_slots;
    uint32_t promise_count; /* of those that have not */
    bool has_lost_promises; /* there were too many to follow */
} State;

/* NULL if it is not in the list. */
const StatePromise *state_find_promise(const State *state, TracePromise id);

/* A movable place in a timeline, which must outlive it. */
typedef struct Cursor Cursor;

Cursor *cursor_new(const Timeline *timeline);
void cursor_free(Cursor *cursor);
/* The state after `position` events, valid until the next seek. Going forward costs the distance,
 * or less; any other move restores a snapshot and replays a bounded stretch. */
const State *cursor_seek(Cursor *cursor, uint32_t position);
/* The same, with at least `asides` of those applied. None of them may lie past `position`. */
const State *cursor_seek_with(Cursor *cursor, uint32_t position, uint32_t asides);
/* Takes the snapshots for up to `position` events ahead of need, without moving. Returns the
 * state at the furthest that it has been prepared for, which is valid until the next call. */
const State *cursor_prepare(Cursor *cursor, uint32_t position);
/* Where `task` is in the current state, or NULL if it neither waits nor is queued. */
const StateEntry *cursor_find(const Cursor *cursor, TraceTask task);
