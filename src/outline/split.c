/* A request's time is its slices of running, and the gaps between them. Of a gap, the loop is to
 * blame from the moment that any callback which runs after it was ready. So one pass lists the
 * slices, and a second goes back through them, keeping the earliest such moment for each request.
 */
#include "outline/split.h"

#include "base/mem.h"
#include "storage/spool.h"

#include <stdlib.h>
#include <sys/param.h>

/* Since when a callback was ready: for certain, and at the earliest. */
typedef struct {
    int64_t seen_us, possible_us;
} Ready;

static const Ready NOT_READY = {INT64_MAX, INT64_MAX};

typedef struct {
    TracePart part;
    int64_t from_us, to_us;
    Ready ready; /* of the run that it opens, if it opens one */
} Slice;

typedef struct {
    const Timeline *timeline;
    Spool slices;
    Slice current;
    TracePart *outer; /* for each open run, the part to go back to */
    size_t depth, capacity;
    uint32_t run_count;
    int64_t woke_us;   /* when poll last found its results */
    int64_t looked_us; /* they had not come before this */
} Reader;

/* What is known of a request on the way back. */
typedef struct {
    int64_t gap_end_us;
    Ready ready;
} Sweep;

struct Splitter {
    Reader reader;
    int64_t now_us;
    Split *splits;
    Sweep *sweeps;
    /* What the timeline had at the start, and how much of that has been dealt with. */
    uint32_t part_count, event_count, aside_count, task_count;
    uint32_t parts_closed, events_read, asides_read, tasks_read;
    size_t slices_swept;
};

static bool is_request(const Timeline *timeline, TracePart part) {
    return part && timeline_part(timeline, part)->kind == PART_REQUEST;
}

static int64_t time_or(const Timeline *timeline, uint32_t event, int64_t otherwise_us) {
    return event == TIMELINE_NEVER ? otherwise_us : timeline_event(timeline, event).time_us;
}

/* A timer is ready once it is due, and anything else once it is queued. */
static Ready ready_since(const Timeline *timeline, uint32_t waited_at, uint32_t enqueued_at) {
    int64_t since_us = time_or(timeline, enqueued_at, INT64_MAX);
    if (waited_at != TIMELINE_NEVER) {
        TraceEvent wait = timeline_event(timeline, waited_at);
        if (wait.due_us)
            since_us = MIN(since_us, MAX(wait.due_us, wait.time_us));
    }
    return (Ready){since_us, since_us};
}

static Ready ready_of_run(const Reader *reader, const TimelineRun *run) {
    Ready ready = ready_since(reader->timeline, run->waited_at, run->enqueued_at);
    if (run->queue != QUEUE_POLL)
        return ready;
    int64_t asked_us = time_or(reader->timeline, run->waited_at, 0);
    if (asked_us <= reader->woke_us)
        ready.seen_us = MIN(ready.seen_us, reader->woke_us);
    ready.possible_us = MIN(ready.seen_us, MAX(asked_us, reader->looked_us));
    return ready;
}

static void switch_to(Reader *reader, TracePart part, int64_t time_us, Ready ready) {
    reader->current.to_us = time_us;
    if (is_request(reader->timeline, reader->current.part))
        *(Slice *)spool_grow_scratch(&reader->slices, sizeof(Slice)) = reader->current;
    reader->current = (Slice){.part = part, .from_us = time_us, .ready = ready};
}

static void start_run(Reader *reader, const TraceEvent *start) {
    const TimelineRun *run = timeline_run(reader->timeline, reader->run_count++);
    reader->outer =
        mem_reserve(reader->outer, &reader->capacity, reader->depth + 1, sizeof *reader->outer);
    reader->outer[reader->depth++] = reader->current.part;
    switch_to(reader, start->part, start->time_us,
              is_request(reader->timeline, start->part) ? ready_of_run(reader, run) : NOT_READY);
}

static void read_event(Reader *reader, const TraceEvent *event) {
    if (event->type == TRACE_START) {
        start_run(reader, event);
    } else if (event->type == TRACE_END && reader->depth) {
        switch_to(reader, reader->outer[--reader->depth], event->time_us, NOT_READY);
    } else if (event->type == TRACE_PART && event->stage == STAGE_ENTER && reader->depth) {
        switch_to(reader, event->part, event->time_us, NOT_READY);
    } else if (event->type == TRACE_PHASE && event->phase == PHASE_POLL) {
        reader->looked_us = reader->woke_us;
        reader->woke_us = event->time_us;
    } else if (event->type == TRACE_CLOCK && event->reason == REASON_SLEEP) {
        /* A sleep shows that nothing had come before it. But a busy machine makes short ones of
         * its own, so it must outweigh the time that it is to clear. */
        if (event->delay_us >= reader->woke_us - reader->looked_us)
            reader->looked_us = event->time_us;
        reader->woke_us = event->time_us;
    }
}

static void note_ready(Sweep *sweep, Ready ready) {
    sweep->ready.seen_us = MIN(sweep->ready.seen_us, ready.seen_us);
    sweep->ready.possible_us = MIN(sweep->ready.possible_us, ready.possible_us);
}

/* One that is still waiting for its turn where the trace ends. */
static void note_unrun(Splitter *splitter, TraceTask id) {
    const Timeline *timeline = splitter->reader.timeline;
    const TimelineTask *task = timeline_task(timeline, id);
    if (task->first_run == TIMELINE_NEVER && task->cancelled_at == TIMELINE_NEVER &&
        is_request(timeline, task->part))
        note_ready(&splitter->sweeps[task->part],
                   ready_since(timeline, task->last_wait_at, task->last_enqueue_at));
}

/* Takes the sweep back to `from_us`, or no further than `began_us`, and returns how far it went. */
static int64_t go_back(Sweep *sweep, int64_t from_us, int64_t began_us) {
    int64_t span_us = MAX(sweep->gap_end_us - MAX(from_us, began_us), 0);
    sweep->gap_end_us -= span_us;
    return span_us;
}

static void add_gap(Split *split, Sweep *sweep, int64_t from_us) {
    split->loop_us += go_back(sweep, sweep->ready.seen_us, from_us);
    int64_t unsure_us = go_back(sweep, sweep->ready.possible_us, from_us);
    split->unsure_us += unsure_us;
    split->io_us += unsure_us + go_back(sweep, from_us, from_us);
}

/* Nothing is known of how it spent the time that was dropped. */
static int64_t known_since_us(const Timeline *timeline, TracePart part) {
    const TimelineDropped *dropped = timeline_dropped(timeline);
    return MAX(timeline_part(timeline, part)->began_us, dropped ? dropped->until_us : 0);
}

Splitter *split_start(const Timeline *timeline, int64_t now_us) {
    uint32_t count = timeline_part_count(timeline);
    Splitter *splitter = mem_alloc(1, sizeof *splitter);
    *splitter = (Splitter){.reader.timeline = timeline,
                           .now_us = now_us,
                           .splits = mem_alloc((size_t)count + 1, sizeof(Split)),
                           .sweeps = mem_alloc((size_t)count + 1, sizeof(Sweep)),
                           .part_count = count,
                           .event_count = timeline_count(timeline),
                           .aside_count = timeline_aside_count(timeline),
                           .task_count = timeline_task_count(timeline)};
    spool_init(&splitter->reader.slices);
    for (TracePart id = 1; id <= count; id++) {
        const TimelinePart *part = timeline_part(timeline, id);
        if (part->kind == PART_REQUEST)
            splitter->sweeps[id] =
                (Sweep){part->ended_at == TIMELINE_NEVER ? now_us : part->ended_us, NOT_READY};
    }
    return splitter;
}

/* Returns false instead if all has been read. */
static bool read_next(Splitter *splitter) {
    Reader *reader = &splitter->reader;
    bool is_aside =
        splitter->asides_read < splitter->aside_count &&
        timeline_aside_position(reader->timeline, splitter->asides_read) <= splitter->events_read;
    if (!is_aside && splitter->events_read == splitter->event_count) {
        switch_to(reader, 0, MAX(splitter->now_us, reader->current.from_us), NOT_READY);
        return false;
    }
    TraceEvent event = is_aside ? timeline_aside(reader->timeline, splitter->asides_read++)
                                : timeline_event(reader->timeline, splitter->events_read++);
    read_event(reader, &event);
    return true;
}

static void sweep_slice(Splitter *splitter, const Slice *slice) {
    int64_t began_us = known_since_us(splitter->reader.timeline, slice->part);
    Split *split = &splitter->splits[slice->part];
    Sweep *sweep = &splitter->sweeps[slice->part];
    add_gap(split, sweep, MAX(slice->to_us, began_us));
    split->busy_us += go_back(sweep, slice->from_us, began_us);
    note_ready(sweep, slice->ready);
}

/* Returns false instead if all is done. */
static bool step(Splitter *splitter) {
    if (read_next(splitter))
        return true;
    const Slice *slices = splitter->reader.slices.data;
    size_t slice_count = splitter->reader.slices.len_bytes / sizeof *slices;
    if (splitter->tasks_read < splitter->task_count) {
        note_unrun(splitter, splitter->tasks_read++);
    } else if (splitter->slices_swept < slice_count) {
        sweep_slice(splitter, &slices[slice_count - ++splitter->slices_swept]);
    } else if (splitter->parts_closed < splitter->part_count) {
        TracePart id = ++splitter->parts_closed;
        add_gap(&splitter->splits[id], &splitter->sweeps[id],
                known_since_us(splitter->reader.timeline, id));
    } else {
        return false;
    }
    return true;
}

const Split *split_advance(Splitter *splitter, size_t *budget, uint32_t *part_count) {
    for (; *budget; --*budget) {
        if (!step(splitter)) {
            *part_count = splitter->part_count;
            return splitter->splits;
        }
    }
    return NULL;
}

void split_free(Splitter *splitter) {
    if (!splitter)
        return;
    spool_done(&splitter->reader.slices);
    free(splitter->reader.outer);
    free(splitter->sweeps);
    free(splitter->splits);
    free(splitter);
}
