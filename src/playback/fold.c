#include "playback/fold.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

struct FoldNode {
    StateEntry entry; /* first, so that an entry's address is its node's */
    FoldNode *chain;
};

enum {
    FIRST_BUCKET_COUNT = 64
};

/* The waiting list stands in for QUEUE_NONE. */
static StateList *list_of(State *state, TraceQueue queue) {
    return queue == QUEUE_NONE ? &state->waiting : &state->queues[queue];
}

/* Ids are dense, so their low bits spread well enough. */
static FoldNode **bucket_of(const Fold *fold, TraceTask task) {
    return &fold->buckets[task & (fold->bucket_count - 1)];
}

static FoldNode **find_link(const Fold *fold, TraceTask task) {
    FoldNode **link = bucket_of(fold, task);
    while (*link && (*link)->entry.task != task)
        link = &(*link)->chain;
    return link;
}

static void index_node(Fold *fold, FoldNode *node) {
    FoldNode **bucket = bucket_of(fold, node->entry.task);
    node->chain = *bucket;
    *bucket = node;
}

static void grow_buckets(Fold *fold) {
    free(fold->buckets);
    fold->bucket_count = fold->bucket_count ? fold->bucket_count * 2 : FIRST_BUCKET_COUNT;
    fold->buckets = mem_alloc(fold->bucket_count, sizeof(FoldNode *));
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++)
        for (StateEntry *entry = list_of(&fold->state, queue)->first; entry; entry = entry->next)
            index_node(fold, (FoldNode *)entry);
}

/* Puts it in its list ahead of `next`, or at the tail for NULL. */
static void add_entry(Fold *fold, const StateEntry *model, StateEntry *next) {
    if (fold->entry_count++ == fold->bucket_count)
        grow_buckets(fold);
    FoldNode *node = fold->spare;
    if (node)
        fold->spare = node->chain;
    else
        node = mem_alloc(1, sizeof *node);

    StateList *list = list_of(&fold->state, model->queue);
    StateEntry *entry = &node->entry;
    *entry = *model;
    entry->previous = next ? next->previous : list->last;
    entry->next = next;
    *(entry->previous ? &entry->previous->next : &list->first) = entry;
    *(next ? &next->previous : &list->last) = entry;
    list->count++;
    list->internal_count += entry->internal;
    list->pooled_count += entry->threads > 0;
    index_node(fold, node);
}

static void remove_entry(Fold *fold, TraceTask task) {
    FoldNode **link = fold->entry_count ? find_link(fold, task) : NULL;
    if (!link || !*link)
        return;
    FoldNode *node = *link;
    StateEntry *entry = &node->entry;
    StateList *list = list_of(&fold->state, entry->queue);
    *(entry->previous ? &entry->previous->next : &list->first) = entry->next;
    *(entry->next ? &entry->next->previous : &list->last) = entry->previous;
    list->count--;
    list->internal_count -= entry->internal;
    list->pooled_count -= entry->threads > 0;
    *link = node->chain;
    node->chain = fold->spare;
    fold->spare = node;
    fold->entry_count--;
}

static void remove_all_entries(Fold *fold) {
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++) {
        StateList *list = list_of(&fold->state, queue);
        for (StateEntry *entry = list->first; entry; entry = entry->next) {
            FoldNode *node = (FoldNode *)entry;
            *bucket_of(fold, entry->task) = NULL;
            node->chain = fold->spare;
            fold->spare = node;
        }
        *list = (StateList){0};
    }
    fold->entry_count = 0;
}

void fold_done(Fold *fold) {
    remove_all_entries(fold);
    while (fold->spare) {
        FoldNode *node = fold->spare;
        fold->spare = node->chain;
        free(node);
    }
    free(fold->buckets);
    free(fold->state.frames);
    free(fold->state.running);
    promise_list_done(&fold->promises, &fold->state);
}

const StateEntry *fold_find(const Fold *fold, TraceTask task) {
    return fold->entry_count ? (const StateEntry *)*find_link(fold, task) : NULL;
}

/* libuv keeps closing handles newest first, and takes the whole list as the close phase begins. So
 * what a callback closes during that phase starts a new list, behind what is left of the old. */
static StateEntry *make_way_for_close(Fold *fold, TraceTask task) {
    State *state = &fold->state;
    if (state->phase != PHASE_CLOSE || state->running_count == 0)
        return state->queues[QUEUE_CLOSE].first;
    StateEntry *newest = (StateEntry *)fold_find(fold, state->deferred_close);
    state->deferred_close = task;
    return newest && newest->queue == QUEUE_CLOSE ? newest : NULL;
}

/* Moves a task to its place in the list that a wait or an enqueue names. */
static void place_task(Fold *fold, const TraceEvent *event, const TimelineTask *task) {
    uint32_t index = fold->state.position;
    StateEntry placed = {
        .task = event->task,
        .queue = event->type == TRACE_WAIT ? QUEUE_NONE : event->queue,
        .since_at = index,
        .since_us = event->time_us,
        .due_us = event->due_us,
        .delay_us = event->delay_us,
        .threads = event->type == TRACE_WAIT ? (uint16_t)event->threads : 0,
        .ref = event->ref,
        .inferred = event->inferred,
        .internal = task->named_at < index ? task->internal : task->born_internal,
    };
    StateEntry *old = (StateEntry *)fold_find(fold, event->task);
    if (old && !old->queue && !placed.queue && old->due_us == placed.due_us) {
        old->ref = placed.ref; /* ref() and unref() do not start the wait again */
        return;
    }
    if (placed.queue) {
        placed.due_us = old ? old->due_us : 0;
        placed.delay_us = old ? old->delay_us : 0;
        placed.ref = !old || old->ref;
    }
    remove_entry(fold, event->task);
    add_entry(fold, &placed,
              placed.queue == QUEUE_CLOSE ? make_way_for_close(fold, event->task) : NULL);
}

static void reserve_stacks(Fold *fold, size_t frame_count, size_t running_count) {
    State *state = &fold->state;
    state->frames =
        mem_reserve(state->frames, &fold->frame_capacity, frame_count, sizeof(StateFrame));
    state->running =
        mem_reserve(state->running, &fold->running_capacity, running_count, sizeof(StateRunning));
}

static void start_task(Fold *fold, TraceTask task) {
    State *state = &fold->state;
    const StateEntry *entry = fold_find(fold, task);
    if (!entry || (entry->queue != QUEUE_TICK && entry->queue != QUEUE_MICROTASK))
        state->draining = false;
    remove_entry(fold, task);
    reserve_stacks(fold, state->frame_count, state->running_count + 1);
    state->running[state->running_count++] =
        (StateRunning){task, state->position, state->frame_count, false};
}

static StatePause *find_pause(State *state, TraceSite site) {
    for (int i = 0; i < STATE_MAX_PAUSES; i++)
        if (state->pauses[i].count && memcmp(&state->pauses[i].site, &site, sizeof site) == 0)
            return &state->pauses[i];
    return NULL;
}

static void pop_frame(State *state, const TraceEvent *event) {
    state->frame_count--;
    StateRunning *running = state->running_count ? &state->running[state->running_count - 1] : NULL;
    if (running && running->first_frame == state->frame_count)
        running->has_returned = true;
    if (event->reason != REASON_AWAIT || !event->site.file)
        return;
    StatePause *pause = find_pause(state, event->site);
    for (int i = 0; !pause && i < STATE_MAX_PAUSES; i++)
        pause = state->pauses[i].count ? NULL : &state->pauses[i];
    if (pause)
        *pause = (StatePause){event->site, pause->count + 1};
}

static void push_frame(Fold *fold, const TraceEvent *call) {
    State *state = &fold->state;
    StatePause *pause = call->resumed ? find_pause(state, call->site) : NULL;
    if (pause)
        pause->count--;
    reserve_stacks(fold, state->frame_count + 1, state->running_count);
    state->frames[state->frame_count++] = (StateFrame){
        .name = call->name,
        .site = call->site,
        .called_at = state->position,
        .variables_at = TIMELINE_NEVER,
        .resumed = call->resumed,
        .inferred = call->inferred,
        .exact = call->exact,
        .internal = call->internal,
    };
    /* A browser's next listener starts in the same task, after a drain. */
    if (state->running_count &&
        state->running[state->running_count - 1].started_at < state->drained_at)
        state->draining = false;
}

void fold_step(Fold *fold, const Timeline *timeline) {
    State *state = &fold->state;
    while (state->asides < timeline_aside_count(timeline) &&
           timeline_aside_position(timeline, state->asides) <= state->position)
        promise_list_take_aside(&fold->promises, state, timeline);
    TraceEvent event = timeline_event(timeline, state->position);
    promise_list_take_event(&fold->promises, state, timeline, &event);
    StateFrame *top = state->frame_count ? &state->frames[state->frame_count - 1] : NULL;
    switch (event.type) {
    case TRACE_PHASE:
        state->phase = event.phase;
        state->turn = event.turn;
        state->deferred_close = 0;
        state->draining = false;
        break;
    case TRACE_WAIT:
    case TRACE_ENQUEUE:
        place_task(fold, &event, timeline_task(timeline, event.task));
        break;
    case TRACE_CANCEL:
        remove_entry(fold, event.task);
        break;
    case TRACE_START:
        start_task(fold, event.task);
        break;
    case TRACE_END:
        state->frame_count = state->running[--state->running_count].first_frame;
        state->skipping = false;
        break;
    case TRACE_DRAIN:
        state->draining = true;
        state->drained_at = state->position;
        break;
    case TRACE_CALL:
        push_frame(fold, &event);
        break;
    case TRACE_RETURN:
        pop_frame(state, &event);
        break;
    case TRACE_LINE:
        if (top)
            top->site = event.site;
        break;
    case TRACE_VARIABLES:
        if (top)
            top->variables_at = state->position;
        break;
    case TRACE_SKIP:
        state->skipping = true;
        break;
    case TRACE_FINISH:
        state->finished = true;
        state->draining = false;
        break;
    default:
        state->console_count += timeline_is_console_event(&event);
        break;
    }
    state->time_us = event.time_us;
    state->position++;
}

/* A snapshot holds the State, the entries of each list in order, the frames, the running tasks and
 * the promises. The pointers in it mean nothing. */
size_t fold_snapshot_bytes(const Fold *fold) {
    return sizeof(State) + fold->entry_count * sizeof(StateEntry) +
           fold->state.frame_count * sizeof(StateFrame) +
           fold->state.running_count * sizeof(StateRunning) +
           fold->state.promise_slots * sizeof(StatePromise);
}

static char *put(char *at, const void *bytes, size_t len) {
    return len ? (char *)memcpy(at, bytes, len) + len : at;
}

static const char *take(const char *at, void *bytes, size_t len) {
    memcpy(bytes, at, len);
    return at + len;
}

void fold_write_snapshot(const Fold *fold, void *snapshot) {
    State state = fold->state;
    char *at = put(snapshot, &state, sizeof state);
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++)
        for (const StateEntry *entry = list_of(&state, queue)->first; entry; entry = entry->next)
            at = put(at, entry, sizeof *entry);
    at = put(at, state.frames, state.frame_count * sizeof(StateFrame));
    at = put(at, state.running, state.running_count * sizeof(StateRunning));
    put(at, state.promises, state.promise_slots * sizeof(StatePromise));
}

void fold_read_snapshot(Fold *fold, const void *snapshot) {
    State *state = &fold->state;
    State saved;
    const char *at = take(snapshot, &saved, sizeof saved);
    remove_all_entries(fold);
    reserve_stacks(fold, saved.frame_count, saved.running_count);
    saved.frames = state->frames;
    saved.running = state->running;
    saved.promises = state->promises;
    size_t entry_count = 0;
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++) {
        entry_count += list_of(&saved, queue)->count;
        *list_of(&saved, queue) = (StateList){0};
    }
    *state = saved;
    for (size_t i = 0; i < entry_count; i++) {
        StateEntry entry;
        at = take(at, &entry, sizeof entry);
        add_entry(fold, &entry, NULL);
    }
    at = take(at, state->frames, state->frame_count * sizeof(StateFrame));
    at = take(at, state->running, state->running_count * sizeof(StateRunning));
    promise_list_restore(&fold->promises, state, at);
}
