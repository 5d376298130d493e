#include "explore/rivals.h"

#include "base/mem.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    int32_t waiting[RIVAL_CERTAIN + 1]; /* first their changes, and then their sums */
    int32_t quick;
    uint32_t starts; /* so far */
} Tally;

typedef struct {
    bool is_waiting;
    uint32_t from; /* the position from which it counts */
    uint32_t next_run;
} Standing;

struct Rivals {
    const Timeline *timeline;
    int64_t slack_us;
    Tally *tallies;      /* by position */
    Standing *standings; /* by task */
};

/* What a test runner does between its tests is no rival; what a package does for a script is. */
static bool is_programs(const Timeline *timeline, const TimelineTask *task) {
    if (!task->internal || task->own)
        return true;
    return task->kind != KIND_EVENT && (task->part || !timeline_task(timeline, 0)->internal);
}

static Rival worth(const Timeline *timeline, TraceTask id, bool runs) {
    const TimelineTask *task = timeline_task(timeline, id);
    if (!is_programs(timeline, task))
        return RIVAL_NONE;
    switch (task->kind) {
    case KIND_TIMEOUT:
    case KIND_INTERVAL:
        return runs ? RIVAL_CERTAIN : RIVAL_POSSIBLE;
    case KIND_FS:
    case KIND_DNS:
    case KIND_WORK:
    case KIND_CHILD:
    case KIND_IMMEDIATE:
        return RIVAL_CERTAIN;
    case KIND_NET:
    case KIND_MESSAGE:
    case KIND_EVENT:
    case KIND_CLOSE:
    case KIND_OTHER:
        return RIVAL_POSSIBLE;
    default:
        return RIVAL_NONE;
    }
}

static void begin_wait(Rivals *rivals, const TraceEvent *event, uint32_t at) {
    Standing *standing = &rivals->standings[event->task];
    int64_t near_us = event->due_us - rivals->slack_us;
    uint32_t from = near_us > event->time_us
                        ? timeline_event_at_time(rivals->timeline, near_us, at,
                                                 timeline_count(rivals->timeline))
                        : at + 1;
    standing->from = standing->is_waiting ? MIN(standing->from, from) : from;
    standing->is_waiting = true;
}

static bool is_quick_kind(TraceKind kind) {
    return kind == KIND_IMMEDIATE || kind == KIND_FS || kind == KIND_DNS || kind == KIND_WORK;
}

static void end_wait(Rivals *rivals, TraceTask task, uint32_t at, bool runs) {
    Standing *standing = &rivals->standings[task];
    if (standing->is_waiting && standing->from <= at) {
        Rival rival = worth(rivals->timeline, task, runs);
        rivals->tallies[standing->from].waiting[rival]++;
        rivals->tallies[at + 1].waiting[rival]--;
        bool is_quick = rival && is_quick_kind(timeline_task(rivals->timeline, task)->kind);
        rivals->tallies[standing->from].quick += is_quick;
        rivals->tallies[at + 1].quick -= is_quick;
    }
    standing->is_waiting = false;
}

Rivals *rivals_new(const Timeline *timeline, int64_t slack_us) {
    uint32_t count = timeline_count(timeline);
    Rivals *rivals = mem_alloc(1, sizeof *rivals);
    *rivals = (Rivals){timeline, slack_us, mem_alloc((size_t)count + 2, sizeof(Tally)),
                       mem_alloc(timeline_task_count(timeline) + 1, sizeof(Standing))};
    for (uint32_t at = 0; at < count; at++) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type == TRACE_WAIT || event.type == TRACE_ENQUEUE)
            begin_wait(rivals, &event, at);
        else if (event.type == TRACE_START || event.type == TRACE_CANCEL)
            end_wait(rivals, event.task, at, event.type == TRACE_START);
        rivals->tallies[at + 1].starts =
            rivals->tallies[at].starts +
            (event.type == TRACE_START && worth(timeline, event.task, true) != RIVAL_NONE);
    }
    for (TraceTask task = 0; task < timeline_task_count(timeline); task++) {
        end_wait(rivals, task, count, false);
        rivals->standings[task].next_run = timeline_task(timeline, task)->first_run;
    }
    for (uint32_t at = 1; at <= count; at++) {
        rivals->tallies[at].quick += rivals->tallies[at - 1].quick;
        for (Rival rival = RIVAL_POSSIBLE; rival <= RIVAL_CERTAIN; rival++)
            rivals->tallies[at].waiting[rival] += rivals->tallies[at - 1].waiting[rival];
    }
    return rivals;
}

void rivals_free(Rivals *rivals) {
    free(rivals->tallies);
    free(rivals->standings);
    free(rivals);
}

Rival rivals_waiting(const Rivals *rivals, uint32_t position, TraceTask task) {
    Rival own = task == TIMELINE_NEVER ? RIVAL_NONE : worth(rivals->timeline, task, true);
    Rival best = RIVAL_CERTAIN;
    while (best && rivals->tallies[position].waiting[best] <= (best == own))
        best--;
    return best;
}

bool rivals_are_quick(const Rivals *rivals, uint32_t position) {
    return rivals->tallies[position].quick > 0;
}

bool rivals_ran(const Rivals *rivals, uint32_t from, uint32_t to) {
    return rivals->tallies[to].starts > rivals->tallies[from].starts;
}

uint32_t rivals_next_start(Rivals *rivals, TraceTask task, uint32_t position) {
    uint32_t *next = &rivals->standings[task].next_run;
    for (; *next != TIMELINE_NEVER; *next = timeline_run(rivals->timeline, *next)->next) {
        if (timeline_run(rivals->timeline, *next)->started_at >= position)
            return timeline_run(rivals->timeline, *next)->started_at;
    }
    return TIMELINE_NEVER;
}
