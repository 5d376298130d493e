#include "window/prologue.h"

#include "base/mem.h"

#include <stdlib.h>

/* Going back, the first event about a task says where it was at the cut. */
typedef enum {
    TASK_UNSEEN,
    TASK_QUEUED, /* the wait before that has its delay */
    TASK_PICKED,
    TASK_GONE,
} TaskSearch;

void prologue_init(Prologue *prologue, const Timeline *timeline, Cut cut) {
    *prologue = (Prologue){.timeline = timeline,
                           .cut = cut,
                           .at = cut,
                           .tasks = mem_alloc((size_t)timeline_task_count(timeline) + 1, 1)};
}

void prologue_done(Prologue *prologue) {
    free(prologue->picks);
    free(prologue->tasks);
    *prologue = (Prologue){0};
}

static bool is_latest(Prologue *prologue, TraceType type, TraceReason reason) {
    bool had = prologue->has[type][reason];
    prologue->has[type][reason] = true;
    return !had;
}

/* Its first wait is picked too, so that it is made when it was, after its causes. */
static bool picks_placing(uint8_t *task, const TraceEvent *event) {
    bool waits = event->type == TRACE_WAIT;
    if (*task == TASK_UNSEEN || (*task == TASK_QUEUED && waits)) {
        *task = waits ? TASK_PICKED : TASK_QUEUED;
        return true;
    }
    return *task == TASK_PICKED && waits && event->kind;
}

static void note_leaving(uint8_t *task) {
    if (*task == TASK_UNSEEN || *task == TASK_QUEUED)
        *task = *task == TASK_QUEUED ? TASK_PICKED : TASK_GONE;
}

/* What is picked next belongs to the frame below. */
static bool open_frame(Prologue *prologue) {
    prologue->has[TRACE_LINE][0] = prologue->has[TRACE_VARIABLES][0] = false;
    return true;
}

/* The first run is picked in any case: every other descends from it. */
static bool picks_start(Prologue *prologue, uint8_t *task) {
    bool is_open = !prologue->closed_runs;
    prologue->closed_runs -= !is_open;
    if (!is_open && prologue->at.position != timeline_run(prologue->timeline, 0)->started_at) {
        note_leaving(task);
        return false;
    }
    *task = TASK_UNSEEN;
    prologue->closed_calls = 0;
    prologue->has[TRACE_PART][0] = false;
    return open_frame(prologue);
}

static bool picks_frame(Prologue *prologue, TraceType type) {
    if (prologue->closed_runs)
        return false;
    prologue->closed_calls += type == TRACE_RETURN;
    if (type == TRACE_SKIP)
        return is_latest(prologue, type, 0);
    if (prologue->closed_calls) {
        prologue->closed_calls -= type == TRACE_CALL;
        return false;
    }
    return type == TRACE_CALL ? open_frame(prologue) : is_latest(prologue, type, 0);
}

static bool picks_event(Prologue *prologue, const TraceEvent *event) {
    uint8_t *task = &prologue->tasks[event->task];
    switch (event->type) {
    case TRACE_BEGIN:
        return true;
    case TRACE_PHASE:
        return is_latest(prologue, TRACE_PHASE, 0) || event->phase == PHASE_MAIN;
    case TRACE_DRAIN:
        return !prologue->has[TRACE_PHASE][0] && is_latest(prologue, TRACE_DRAIN, 0);
    case TRACE_ERROR: /* once a throw has been absorbed, less can be proved of any later drain */
        return event->caught && event->reason == REASON_THROW &&
               is_latest(prologue, TRACE_ERROR, 0);
    case TRACE_WAIT:
    case TRACE_ENQUEUE:
        return picks_placing(task, event);
    case TRACE_CANCEL:
        note_leaving(task);
        return false;
    case TRACE_START:
        return picks_start(prologue, task);
    case TRACE_END:
        prologue->closed_runs++;
        return false;
    case TRACE_CALL:
    case TRACE_RETURN:
    case TRACE_LINE:
    case TRACE_VARIABLES:
    case TRACE_SKIP:
        return picks_frame(prologue, event->type);
    default:
        return false;
    }
}

static bool was_pending(const Prologue *prologue, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(prologue->timeline, id);
    return timeline_is_pending(promise) || promise->settled.aside >= prologue->cut.asides;
}

static bool has_room(Prologue *prologue, uint32_t *count) {
    prologue->forgotten += *count == PROLOGUE_MAX_PENDING;
    return *count < PROLOGUE_MAX_PENDING && ++*count;
}

static bool picks_wait(Prologue *prologue, TraceSubscription id) {
    const Timeline *timeline = prologue->timeline;
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    if (!wait->job)
        return wait->promise && was_pending(prologue, wait->promise) &&
               has_room(prologue, &prologue->wait_count);
    return timeline_task(timeline, wait->job)->created_at >= prologue->cut.position ||
           prologue->tasks[wait->job] != TASK_GONE;
}

static bool picks_aside(Prologue *prologue, const TraceEvent *aside) {
    const Timeline *timeline = prologue->timeline;
    uint32_t cut = prologue->cut.position;
    switch (aside->type) {
    case TRACE_PART:
        if (aside->stage == STAGE_ENTER)
            return !prologue->closed_runs && is_latest(prologue, TRACE_PART, 0);
        return timeline_part(timeline, aside->part)->ended_at >= cut;
    case TRACE_OUTGOING:
        return timeline_outgoing(timeline, aside->sequence)->ended_at >= cut;
    case TRACE_LISTENER:
        return timeline_listener(timeline, aside->sequence)->ended_at >= cut;
    case TRACE_PROMISE:
        return was_pending(prologue, aside->promise) &&
               has_room(prologue, &prologue->promise_count);
    case TRACE_SETTLE:
        return !aside->late && was_pending(prologue, aside->promise);
    case TRACE_SUBSCRIBE:
        return picks_wait(prologue, aside->subscription);
    case TRACE_REACT:
        return prologue->tasks[aside->task] != TASK_GONE;
    /* These hold from when they come. */
    case TRACE_UNWATCHED:
    case TRACE_UNSEEN:
    case TRACE_CHANCE:
    case TRACE_LOST:
    case TRACE_SPARE:
    case TRACE_PAINT:
    case TRACE_EXIT:
    case TRACE_LACK:
    case TRACE_EFFECT:
        return is_latest(prologue, aside->type, aside->reason);
    default:
        return false;
    }
}

bool prologue_step(Prologue *prologue) {
    const Timeline *timeline = prologue->timeline;
    Cut *at = &prologue->at;
    if (!at->position)
        return false;
    bool is_aside = at->asides && timeline_aside_position(timeline, at->asides - 1) >= at->position;
    Pick pick = {is_aside ? --at->asides : --at->position, is_aside};
    TraceEvent event = (is_aside ? timeline_aside : timeline_event)(timeline, pick.index);
    if ((is_aside ? picks_aside : picks_event)(prologue, &event)) {
        prologue->picks =
            mem_reserve(prologue->picks, &prologue->capacity, prologue->count + 1, sizeof pick);
        prologue->picks[prologue->count++] = pick;
    }
    return true;
}
