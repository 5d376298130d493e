#include "window/trim.h"

#include "base/mem.h"
#include "window/prologue.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A phase that began longer ago than this is cut in the middle. */
    MAX_EVENTS_BACK = 4096,
    /* For each event that comes meanwhile: one to look back at, one to copy, and one to gain. */
    PACE = 3,
    /* Far more than lie between a call of the user's and what Node makes for it. */
    MAX_CAUSES_BACK = 64,
};

struct Trim {
    const Timeline *from;
    Timeline *copy;
    Relay *relay;
    int64_t until_us;
    Prologue prologue;
    bool in_prologue;
    Cut at;            /* how far the rest has been copied */
    size_t known_size; /* the original's events and asides, when last looked at */
    bool failed;
};

static size_t size_of(const Timeline *timeline) {
    return (size_t)timeline_count(timeline) + timeline_aside_count(timeline);
}

static Cut find_cut(Trim *trim, int64_t slack_us) {
    const Timeline *from = trim->from;
    const TimelineDropped *dropped = timeline_dropped(from);
    Cut first = dropped ? (Cut){dropped->position, dropped->asides} : (Cut){0};
    uint32_t end = timeline_count(from) - (timeline_finish(from) != NULL);
    uint32_t position = timeline_event_at_time(from, trim->until_us, first.position, end);
    for (uint32_t at = position; at < end && at > first.position && position - at < MAX_EVENTS_BACK;
         at--) {
        TraceEvent event = timeline_event(from, at);
        if (event.time_us < trim->until_us - slack_us)
            break;
        if (event.type == TRACE_PHASE) {
            trim->until_us = MIN(trim->until_us, event.time_us);
            position = at;
            break;
        }
    }
    trim->until_us = MAX(trim->until_us, dropped ? dropped->until_us : 0);
    uint32_t asides = MAX(timeline_first_aside_from(from, position), first.asides);
    while (asides < timeline_aside_count(from) &&
           timeline_aside_position(from, asides) == position &&
           timeline_aside(from, asides).time_us < trim->until_us)
        asides++;
    return (Cut){position, asides};
}

static bool has_past(const Timeline *timeline, uint32_t position) {
    return timeline_dropped(timeline) || timeline_first_run_from(timeline, position) > 0 ||
           (timeline_console_count(timeline) && timeline_console_event(timeline, 0) < position);
}

Trim *trim_new(const Timeline *from, int64_t until_us, int64_t slack_us) {
    Trim *trim = mem_alloc(1, sizeof *trim);
    *trim = (Trim){
        .from = from, .copy = timeline_new(), .until_us = until_us, .known_size = size_of(from)};
    trim->relay = relay_new_from(trim->copy, from);
    Cut cut = find_cut(trim, slack_us);
    trim->in_prologue = has_past(from, cut.position);
    if (trim->in_prologue) {
        trim->at = cut;
        prologue_init(&trim->prologue, from, cut);
    }
    return trim;
}

void trim_free(Trim *trim) {
    if (!trim)
        return;
    prologue_done(&trim->prologue);
    relay_free(trim->relay);
    timeline_free(trim->copy);
    free(trim);
}

static void pass(Trim *trim, TraceEvent event) {
    Buf ignored = {0};
    trim->failed |= relay_take(trim->relay, event, &ignored) != TIMELINE_OK;
    buf_done(&ignored);
}

/* One that Node made for itself is known by the line that led to it, and that cause is going. */
static TraceSite site_of(const Timeline *timeline, const TimelineTask *task) {
    for (int back = 0; back < MAX_CAUSES_BACK && !task->site.file && task->parent; back++)
        task = timeline_task(timeline, task->parent);
    return task->site;
}

/* The event that introduced this task has been dropped, so the one at `index` does so instead. The
 * runs that caused it are of the past, even if their tasks run again. */
static void introduce(Trim *trim, TraceEvent event, uint32_t index) {
    const TimelineTask *task = timeline_task(trim->from, event.task);
    TraceEvent first = timeline_event(trim->from, task->created_at);
    event.kind = first.kind;
    event.name = first.name;
    event.api = first.api;
    event.excerpt = first.excerpt;
    event.site = site_of(trim->from, task);
    event.part = event.type == TRACE_START ? event.part : first.part;
    event.own = first.own;
    event.internal = first.internal;
    event.inferred = first.inferred;
    event.parent = task->parent_run == TIMELINE_NEVER ? first.parent : 0;
    event.subscriber = event.settler = 0;
    event.returned = false;
    pass(trim, event);
    if (task->named_at < trim->at.position && task->named_at != index) {
        TraceEvent name = timeline_event(trim->from, task->named_at);
        name.time_us = event.time_us;
        pass(trim, name);
    }
}

static void copy_event(Trim *trim, uint32_t index) {
    TraceEvent event = timeline_event(trim->from, index);
    bool is_placed =
        event.type == TRACE_WAIT || event.type == TRACE_ENQUEUE || event.type == TRACE_START;
    if (is_placed && (trim->in_prologue || !event.kind) &&
        !relay_knows_task(trim->relay, event.task))
        introduce(trim, event, index);
    else
        pass(trim, event);
}

/* These go by the part that was running, which a prologue has to tell them. */
static TracePart part_of(const Timeline *timeline, const TraceEvent *aside) {
    if (aside->type == TRACE_PROMISE)
        return timeline_promise(timeline, aside->promise)->made.part;
    if (aside->type == TRACE_SUBSCRIBE)
        return timeline_subscription(timeline, aside->subscription)->made.part;
    if (aside->type == TRACE_OUTGOING)
        return timeline_outgoing(timeline, aside->sequence)->began.part;
    return aside->part;
}

static void copy_pick(Trim *trim, Pick pick) {
    const Timeline *from = trim->from;
    if (pick.is_aside) {
        TraceEvent aside = timeline_aside(from, pick.index);
        aside.delay_us = 0; /* time that was lost, by a callback that is gone */
        aside.part = part_of(from, &aside);
        pass(trim, aside);
        return;
    }
    copy_event(trim, pick.index);
    const TimelineRun *first = timeline_run_count(from) ? timeline_run(from, 0) : NULL;
    if (first && first->started_at == pick.index && first->ended_at < trim->at.position)
        pass(trim, (TraceEvent){.type = TRACE_END,
                                .time_us = timeline_time_us(trim->copy),
                                .task = first->task,
                                .run = first->run});
}

static void close_prologue(Trim *trim) {
    const Timeline *from = trim->from;
    /* A socket may have been introduced only after the request that it carries. */
    for (uint32_t nth = 0; (nth = timeline_next_outgoing(from, trim->at.position, nth));) {
        const TimelineOutgoing *request = timeline_outgoing(from, nth);
        if (request->socket && request->ended_at > trim->at.position)
            pass(trim, (TraceEvent){.type = TRACE_OUTGOING,
                                    .stage = STAGE_ENTER,
                                    .sequence = nth,
                                    .task = request->socket});
    }
    uint64_t forgotten = timeline_dropped(from) ? timeline_dropped(from)->forgotten : 0;
    forgotten += trim->prologue.forgotten;
    pass(trim, (TraceEvent){.type = TRACE_DROPPED,
                            .due_us = trim->until_us,
                            .code = (uint32_t)MIN(forgotten, UINT32_MAX)});
    prologue_done(&trim->prologue);
    trim->in_prologue = false;
}

/* Returns false if there was nothing to do. */
static bool step(Trim *trim) {
    const Timeline *from = trim->from;
    Prologue *prologue = &trim->prologue;
    Cut *at = &trim->at;
    if (trim->in_prologue && prologue_step(prologue))
        return true;
    if (prologue->count)
        copy_pick(trim, prologue->picks[--prologue->count]);
    else if (trim->in_prologue)
        close_prologue(trim);
    else if (at->asides < timeline_aside_count(from) &&
             timeline_aside_position(from, at->asides) <= at->position)
        pass(trim, timeline_aside(from, at->asides++));
    else if (at->position < timeline_count(from))
        copy_event(trim, at->position++);
    else
        return false;
    return true;
}

TrimStatus trim_advance(Trim *trim, size_t events) {
    events += PACE * (size_of(trim->from) - trim->known_size);
    trim->known_size = size_of(trim->from);
    while (!trim->failed && step(trim))
        if (events-- == 0)
            return TRIM_BEHIND;
    return trim->failed ? TRIM_FAILED : TRIM_CAUGHT_UP;
}

/* What fails here for want of room is missed by no event. */
Timeline *trim_take(Trim *trim) {
    Buf ignored = {0};
    relay_catch_up(trim->relay, &ignored);
    buf_done(&ignored);
    for (TraceStream stream = 0; stream < STREAM_COUNT && !timeline_finish(trim->copy); stream++) {
        TimelineText held = timeline_unfinished(trim->from, stream);
        if (held.len)
            pass(trim, (TraceEvent){.type = TRACE_OUTPUT,
                                    .stream = stream,
                                    .text = held.text,
                                    .text_len = held.len});
    }
    Timeline *copy = trim->copy;
    trim->copy = NULL;
    return copy;
}

const Relay *trim_relay(const Trim *trim) {
    return trim->relay;
}
