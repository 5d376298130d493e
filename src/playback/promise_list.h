/* The part of the fold that keeps the promises which matter now.
 *
 * One of the user's enters as it is made, and any other once the user's code waits on it. It stays
 * while it is pending, and then while it explains something: until the jobs that it queued have
 * run, or its rejection has been heard. It leaves as the next callback or phase begins, and comes
 * back if something subscribes later.
 *
 * The list is an array in the order of making. One that leaves is only marked, until half are. */
#pragma once

#include "playback/state.h"

typedef struct {
    TracePromise *items;
    size_t count, capacity;
} PromiseIds;

/* Zeros are an empty one. */
typedef struct {
    size_t capacity;
    /* Those that may leave at the next callback, and those that may only at the next phase. */
    PromiseIds spent, unheard;
} PromiseList;

void promise_list_done(PromiseList *list, State *state);
/* Applies the next aside of `timeline`. */
void promise_list_take_aside(PromiseList *list, State *state, const Timeline *timeline);
void promise_list_take_event(PromiseList *list, State *state, const Timeline *timeline,
                             const TraceEvent *event);
/* Fills the list with the state's `promise_slots` entries from `saved`. */
void promise_list_restore(PromiseList *list, State *state, const void *saved);

/* Whether the trace says enough of its promises to picture them. */
bool promise_list_is_kept(const Timeline *timeline);
/* Whether that subscription is one for which its promise is in the list. */
bool promise_list_reveals(const Timeline *timeline, TraceSubscription id);
