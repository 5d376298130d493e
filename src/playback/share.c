#include "playback/share.h"

#include <stdlib.h>

enum {
    /* The log tells of dozens of steps in one frame. Runs that are folded away cost far less. */
    MAX_RUNS_READ = 512,
    MAX_RUNS_SEARCHED = 16384,
};

static bool is_about_waiting_task(const TraceEvent *event) {
    return event->type == TRACE_WAIT || event->type == TRACE_ENQUEUE || event->type == TRACE_CANCEL;
}

/* An uncaught error comes just after the end of the callback that threw it. */
static TracePart running_part(const Timeline *timeline, const TraceEvent *event, uint32_t index) {
    TracePart part = timeline_part_at(timeline, index);
    bool was_thrown = event->type == TRACE_ERROR && event->reason != REASON_REJECTION && index > 0;
    return !part && was_thrown ? timeline_part_at(timeline, index - 1) : part;
}

bool share_has_event(const Timeline *timeline, TracePart part, uint32_t index) {
    TraceEvent event = timeline_event(timeline, index);
    if (timeline_part_within(timeline, running_part(timeline, &event, index), part))
        return true;
    if (is_about_waiting_task(&event))
        return timeline_part_within(timeline, timeline_task(timeline, event.task)->part, part);
    if (event.type != TRACE_START && event.type != TRACE_END)
        return false;
    /* A callback may enter a part midway. That counts only as far ahead as a step may read. */
    uint32_t run = timeline_run_around(timeline, index);
    const TimelineRun *record = timeline_run(timeline, run);
    return record->ended_at - record->started_at < STEPS_LOOKAHEAD &&
           timeline_run_touches(timeline, run, part);
}

bool share_spans_event(const Timeline *timeline, TracePart part, uint32_t index) {
    const TimelinePart *record = part ? timeline_part(timeline, part) : NULL;
    return !record || (record->began_at <= index && index < record->ended_at) ||
           share_has_event(timeline, part, index);
}

TracePart share_owner(const Timeline *timeline, uint32_t index) {
    TraceEvent event = timeline_event(timeline, index);
    TracePart part = running_part(timeline, &event, index);
    if (!part && is_about_waiting_task(&event))
        return timeline_task(timeline, event.task)->part;
    if (part || event.type != TRACE_START)
        return part;
    /* A request begins inside the callback that reads it. */
    const TimelineRun *run = timeline_run(timeline, timeline_run_around(timeline, index));
    return run->ended_at - index < STEPS_LOOKAHEAD ? timeline_part_at(timeline, run->ended_at) : 0;
}

static uint32_t console_entries_before(const Timeline *timeline, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = timeline_console_count(timeline); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (timeline_console_event(timeline, middle) < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t share_console_range(const Timeline *timeline, Step step, uint32_t *first) {
    *first = console_entries_before(timeline, step.event);
    return console_entries_before(timeline, step.position);
}

static int by_part(const void *left, const void *right) {
    TracePart a = *(const TracePart *)left;
    TracePart b = *(const TracePart *)right;
    return (a > b) - (a < b);
}

/* Returns whose event it is. */
static TracePart note_event(ShareOthers *others, const Timeline *timeline, uint32_t index) {
    TracePart part = share_owner(timeline, index);
    others->has_partless |= !part;
    if (part && !others->part) {
        others->part = part;
        others->event = index;
    }
    return part;
}

ShareOthers share_others(const Steps *steps, Step step) {
    const Timeline *timeline = steps_timeline(steps);
    ShareOthers others = {.event = step.event};
    TracePart parts[MAX_RUNS_READ];
    size_t count = 0;
    uint32_t entry = 0;
    if (share_console_range(timeline, step, &entry) > entry)
        parts[count++] = note_event(&others, timeline, timeline_console_event(timeline, entry));
    uint32_t first = timeline_first_run_from(timeline, step.event);
    uint32_t end = timeline_first_run_from(timeline, step.position);
    uint32_t nth = first;
    for (; nth < end && nth - first < MAX_RUNS_SEARCHED && count < MAX_RUNS_READ; nth++) {
        const TimelineRun *run = timeline_run(timeline, nth);
        if (!steps_hides(steps, run->task, run->started_at + STEPS_LOOKAHEAD))
            parts[count++] = note_event(&others, timeline, run->started_at);
    }
    others.uncounted = nth < end;
    qsort(parts, count, sizeof *parts, by_part);
    for (size_t i = 0; i < count; i++)
        others.more += parts[i] && parts[i] != others.part && (i == 0 || parts[i] != parts[i - 1]);
    return others;
}
