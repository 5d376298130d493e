#include "playback/promise_list.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

void promise_list_done(PromiseList *list, State *state) {
    free(list->spent.items);
    free(list->unheard.items);
    free(state->promises);
}

/* With only tasks to show, the built-in loop notices an await too late. */
bool promise_list_is_kept(const Timeline *timeline) {
    const TraceEvent *begin = timeline_begin(timeline);
    return begin && (begin->detail == DETAIL_FULL || begin->host == HOST_NODE);
}

bool promise_list_reveals(const Timeline *timeline, TraceSubscription id) {
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    if (!wait->promise)
        return false;
    const TimelinePromise *promise = timeline_promise(timeline, wait->promise);
    if (!promise->internal)
        return true;
    /* What the engine makes for itself, as in finally(), has nothing to be called by. */
    bool serves_user = wait->result && !timeline_promise(timeline, wait->result)->internal;
    return !wait->internal || (serves_user && (promise->caller_site.file || promise->name));
}

/* Where that promise is, or would go. */
static uint32_t slot_of(const State *state, TracePromise id) {
    uint32_t low = 0;
    uint32_t high = state->promise_slots;
    if (high && state->promises[high - 1].id < id)
        return high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (state->promises[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static StatePromise *find(const State *state, TracePromise id) {
    uint32_t slot = slot_of(state, id);
    StatePromise *entry = slot < state->promise_slots ? &state->promises[slot] : NULL;
    return entry && entry->id == id && !entry->has_left ? entry : NULL;
}

const StatePromise *state_find_promise(const State *state, TracePromise id) {
    return find(state, id);
}

static bool is_spent(const StatePromise *entry) {
    return state_is_settled(entry) && !entry->last_job;
}

static void note_if_spent(PromiseList *list, const StatePromise *entry) {
    if (!is_spent(entry))
        return;
    PromiseIds *ids = entry->is_unheard ? &list->unheard : &list->spent;
    ids->items = mem_reserve(ids->items, &ids->capacity, ids->count + 1, sizeof *ids->items);
    ids->items[ids->count++] = entry->id;
}

static StatePromise *enter(PromiseList *list, State *state, const Timeline *timeline,
                           TracePromise id) {
    uint32_t slot = slot_of(state, id);
    if (slot == state->promise_slots || state->promises[slot].id != id) {
        state->promises = mem_reserve(state->promises, &list->capacity, state->promise_slots + 1,
                                      sizeof *state->promises);
        memmove(&state->promises[slot + 1], &state->promises[slot],
                (state->promise_slots++ - slot) * sizeof *state->promises);
    }
    const TimelinePromise *promise = timeline_promise(timeline, id);
    StatePromise *entry = &state->promises[slot];
    *entry = (StatePromise){.id = id, .is_combinator = promise->by == AGENT_COMBINATOR};
    if (!timeline_is_pending(promise) && promise->settled.aside < state->asides)
        entry->outcome = promise->outcome;
    state->promise_count++;
    return entry;
}

static void subscribe(PromiseList *list, State *state, const Timeline *timeline,
                      const TraceEvent *aside) {
    StatePromise *entry = find(state, aside->promise);
    if (!entry && !promise_list_reveals(timeline, aside->subscription))
        return;
    entry = entry ? entry : enter(list, state, timeline, aside->promise);
    if (!entry->waiter_count++)
        entry->first_waiter = aside->subscription;
    entry->holds_users_code |= !aside->internal && aside->by != AGENT_COMBINATOR;
    entry->is_unheard = false;
    note_if_spent(list, entry);
}

static void react(State *state, const Timeline *timeline, const TraceEvent *aside) {
    const TimelineSubscription *wait = timeline_subscription(timeline, aside->subscription);
    StatePromise *entry = find(state, wait->promise);
    if (!entry || !entry->waiter_count || aside->subscription < entry->first_waiter)
        return;
    entry->first_waiter = --entry->waiter_count ? wait->next_waiter : 0;
    entry->last_job = aside->task;
}

static void settle(PromiseList *list, State *state, const Timeline *timeline,
                   const TraceEvent *aside) {
    StatePromise *entry = find(state, aside->promise);
    if (!entry && aside->late && !timeline_promise(timeline, aside->promise)->internal)
        entry = enter(list, state, timeline, aside->promise);
    if (!entry)
        return;
    if (!aside->late) {
        entry->outcome = aside->outcome;
        entry->is_unheard = aside->outcome == OUTCOME_REJECTED && !entry->waiter_count;
    }
    note_if_spent(list, entry);
}

void promise_list_take_aside(PromiseList *list, State *state, const Timeline *timeline) {
    uint32_t nth = state->asides++;
    if (state->has_lost_promises || !promise_list_is_kept(timeline))
        return;
    TraceEvent aside = timeline_aside(timeline, nth);
    if (aside.type == TRACE_PROMISE && !aside.internal) {
        enter(list, state, timeline, aside.promise);
    } else if (aside.type == TRACE_SUBSCRIBE) {
        subscribe(list, state, timeline, &aside);
    } else if (aside.type == TRACE_REACT) {
        react(state, timeline, &aside);
    } else if (aside.type == TRACE_SETTLE) {
        settle(list, state, timeline, &aside);
    } else if (aside.type == TRACE_UNWATCHED && timeline_begin(timeline)->host != HOST_NODE) {
        /* The built-in loop will not say how even these end. */
        state->has_lost_promises = true;
        state->promise_count = state->promise_slots = 0;
    }
}

static void sweep(PromiseIds *ids, State *state) {
    while (ids->count) {
        StatePromise *entry = find(state, ids->items[--ids->count]);
        if (entry && is_spent(entry)) {
            entry->has_left = true;
            state->promise_count--;
        }
    }
    if (state->promise_count >= state->promise_slots / 2)
        return;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < state->promise_slots; i++)
        if (!state->promises[i].has_left)
            state->promises[slots++] = state->promises[i];
    state->promise_slots = slots;
}

void promise_list_take_event(PromiseList *list, State *state, const Timeline *timeline,
                             const TraceEvent *event) {
    if (!state->promise_count)
        return;
    if (event->type == TRACE_PHASE)
        sweep(&list->unheard, state);
    /* A job that adopts a promise is about to bring it back. */
    if (event->type == TRACE_PHASE ||
        (event->type == TRACE_START && timeline_task(timeline, event->task)->kind != KIND_THENABLE))
        sweep(&list->spent, state);
    if (event->type != TRACE_START && event->type != TRACE_END)
        return;
    TraceSubscription id = timeline_task(timeline, event->task)->subscription;
    const TimelineSubscription *wait = id ? timeline_subscription(timeline, id) : NULL;
    StatePromise *entry =
        wait ? find(state, event->type == TRACE_START ? wait->result : wait->promise) : NULL;
    if (entry && event->type == TRACE_START) {
        entry->arrived += wait->by == AGENT_COMBINATOR;
    } else if (entry && entry->last_job == event->task) {
        entry->last_job = 0;
        note_if_spent(list, entry);
    }
}

void promise_list_restore(PromiseList *list, State *state, const void *saved) {
    state->promises =
        mem_reserve(state->promises, &list->capacity, state->promise_slots, sizeof(StatePromise));
    if (state->promise_slots)
        memcpy(state->promises, saved, state->promise_slots * sizeof(StatePromise));
    list->spent.count = list->unheard.count = 0;
    for (uint32_t i = 0; i < state->promise_slots; i++)
        if (!state->promises[i].has_left)
            note_if_spent(list, &state->promises[i]);
}
