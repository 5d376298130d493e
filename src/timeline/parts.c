#include "timeline/parts.h"

#include "base/mem.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Far beyond any suite's nesting. It bounds the walk outwards from a part. */
    MAX_DEPTH = 256
};

/* From the event at `position` on, the running code is in `part`. Several may share a position. */
typedef struct {
    uint32_t position;
    TracePart part;
} Switch;

void parts_init(Parts *parts) {
    *parts = (Parts){0};
    spool_init(&parts->parts);
    spool_init(&parts->switches);
}

void parts_done(Parts *parts) {
    spool_done(&parts->parts);
    spool_done(&parts->switches);
    free(parts->open);
}

uint32_t parts_count(const Parts *parts) {
    return (uint32_t)(parts->parts.len_bytes / sizeof(TimelinePart));
}

TimelinePart *parts_get(const Parts *parts, TracePart part) {
    assert(part >= 1 && part <= parts_count(parts));
    return (TimelinePart *)parts->parts.data + (part - 1);
}

const char *parts_check(const Parts *parts, const TraceEvent *event) {
    uint32_t count = parts_count(parts);
    if (event->type != TRACE_PART || event->stage != STAGE_BEGIN) {
        bool needs_one = event->type == TRACE_PART && event->stage != STAGE_ENTER;
        return event->part > count || (needs_one && !event->part) ? "is about an unknown part"
                                                                  : NULL;
    }
    if (event->part != count + 1 || event->outer > count || !event->part_kind)
        return "begins a part out of turn";
    bool too_deep = event->outer && parts_get(parts, event->outer)->depth == MAX_DEPTH;
    return too_deep ? "nests too deeply" : NULL;
}

bool parts_reserve(Parts *parts, const TraceEvent *event) {
    if (event->type == TRACE_PART && !spool_reserve(&parts->parts, sizeof(TimelinePart)))
        return false;
    return !parts->parts.len_bytes || spool_reserve(&parts->switches, sizeof(Switch));
}

TracePart parts_current(const Parts *parts) {
    return parts->open_count ? parts->open[parts->open_count - 1] : 0;
}

/* Gives the time since the last call to whatever was running. */
static void charge(Parts *parts, int64_t time_us) {
    if (time_us < parts->charged_us)
        return; /* a finish that has no time of its own */
    int64_t spent_us = parts->open_count ? time_us - parts->charged_us : 0;
    parts->charged_us = time_us;
    parts->busy_us += spent_us;
    if (parts_current(parts))
        parts_get(parts, parts_current(parts))->busy_us += spent_us;
}

static void begin(Parts *parts, const TraceEvent *event, uint32_t position, const char *text) {
    TimelinePart *part = spool_grow(&parts->parts, sizeof *part);
    *part = (TimelinePart){
        .kind = event->part_kind,
        .name = {text, event->text_len},
        .site = event->site,
        .outer = event->outer,
        .depth = event->outer ? parts_get(parts, event->outer)->depth + 1 : 0,
        .began_at = position,
        .ended_at = TIMELINE_NEVER,
        .began_us = event->time_us,
    };
}

/* A later end only corrects the result, as when a test that has passed throws from a timer. */
static void end(Parts *parts, const TraceEvent *event, uint32_t position, const char *text) {
    TimelinePart *part = parts_get(parts, event->part);
    if (part->ended_at == TIMELINE_NEVER) {
        part->ended_at = position;
        part->ended_us = event->time_us;
    }
    part->verdict = event->verdict;
    part->code = event->code;
    part->message = (TimelineText){text, event->text_len};
}

/* A test that is tried again lasts until the end of its last attempt. */
static void reopen(TimelinePart *part) {
    part->ended_at = TIMELINE_NEVER;
    part->verdict = VERDICT_NONE;
    part->message = (TimelineText){0};
}

void parts_apply(Parts *parts, const TraceEvent *event, uint32_t position, const char *text) {
    TraceType type = event->type;
    if (type == TRACE_SPARE)
        parts->is_spare = event->stage == STAGE_BEGIN;
    if (type != TRACE_START && type != TRACE_END && type != TRACE_PART && type != TRACE_FINISH)
        return;
    TracePart before = parts_current(parts);
    charge(parts, event->time_us);
    if (type == TRACE_START) {
        parts->open = mem_reserve(parts->open, &parts->open_capacity, parts->open_count + 1,
                                  sizeof *parts->open);
        parts->open[parts->open_count++] = event->part;
    } else if (type == TRACE_END) {
        parts->open_count--;
        position++;
    } else if (type == TRACE_PART && event->stage == STAGE_BEGIN) {
        begin(parts, event, position, text);
    } else if (type == TRACE_PART && event->stage == STAGE_END) {
        end(parts, event, position, text);
    } else if (type == TRACE_PART && event->stage == STAGE_AGAIN) {
        reopen(parts_get(parts, event->part));
    } else if (type == TRACE_PART && parts->open_count) {
        parts->open[parts->open_count - 1] = event->part;
    }
    if (parts_current(parts) != before)
        *(Switch *)spool_grow(&parts->switches, sizeof(Switch)) =
            (Switch){position, parts_current(parts)};
}

bool parts_within(const Parts *parts, TracePart part, TracePart outer) {
    while (part > outer)
        part = parts_get(parts, part)->outer;
    return part == outer;
}

static size_t count_switches_up_to(const Parts *parts, uint32_t index) {
    const Switch *switches = parts->switches.data;
    size_t low = 0;
    for (size_t high = parts->switches.len_bytes / sizeof(Switch); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (switches[middle].position <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

TracePart parts_at(const Parts *parts, uint32_t index) {
    size_t count = count_switches_up_to(parts, index);
    return count ? ((const Switch *)parts->switches.data)[count - 1].part : 0;
}

bool parts_touch(const Parts *parts, uint32_t first, uint32_t last, TracePart outer) {
    const Switch *switches = parts->switches.data;
    size_t end_at = count_switches_up_to(parts, last);
    for (size_t at = count_switches_up_to(parts, first); at < end_at; at++)
        if (parts_within(parts, switches[at].part, outer))
            return true;
    return parts_within(parts, parts_at(parts, first), outer);
}
