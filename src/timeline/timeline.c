#include "timeline/timeline.h"

#include "base/mem.h"
#include "base/text.h"
#include "timeline/history.h"
#include "timeline/outgoing.h"
#include "timeline/parts.h"
#include "timeline/promises.h"
#include "timeline/store.h"
#include "timeline/texts.h"
#include "trace/codec.h"
#include "trace/frames.h"
#include "trace/holds.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* An operation that a schedule held back. */
typedef struct {
    uint32_t name;
    uint32_t aside;              /* the one that began it */
    uint32_t began_at, ended_at; /* positions */
} TimelineHold;

struct Timeline {
    Store store;
    Texts texts;
    History history;
    Parts parts;
    Promises promises;
    Spool outgoing;
    Spool listeners;
    Spool paints; /* the numbers of those asides */
    Spool console;
    TimelineHold holds[HOLDS_MAX];
    uint32_t hold_count;
    Buf notes;
    Buf unfinished[STREAM_COUNT]; /* the start of a character that the next output may complete */
    TraceEvent lack, effect, crash;
    TimelineDropped dropped; /* its position is 0 if nothing was */
    TraceEvent begin;        /* of TRACE_NONE until it comes */
    TraceEvent finish;
};

Timeline *timeline_new(void) {
    Timeline *timeline = mem_alloc(1, sizeof *timeline);
    store_init(&timeline->store);
    texts_init(&timeline->texts);
    history_init(&timeline->history);
    parts_init(&timeline->parts);
    promises_init(&timeline->promises);
    spool_init(&timeline->outgoing);
    spool_init(&timeline->listeners);
    spool_init(&timeline->paints);
    spool_init(&timeline->console);
    return timeline;
}

void timeline_free(Timeline *timeline) {
    if (!timeline)
        return;
    store_done(&timeline->store);
    texts_done(&timeline->texts);
    history_done(&timeline->history);
    parts_done(&timeline->parts);
    promises_done(&timeline->promises);
    spool_done(&timeline->outgoing);
    spool_done(&timeline->listeners);
    spool_done(&timeline->paints);
    spool_done(&timeline->console);
    buf_done(&timeline->notes);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_done(&timeline->unfinished[stream]);
    free(timeline);
}

static const char *check(const Timeline *timeline, const TraceEvent *event) {
    uint32_t string_count = texts_string_count(&timeline->texts);
    bool may_come_first = event->type == TRACE_STRING || event->type == TRACE_SOURCE ||
                          event->type == TRACE_BEGIN || event->type == TRACE_FINISH;
    if (timeline->finish.type)
        return "comes after the finish";
    if (!timeline->begin.type && !may_come_first)
        return "comes before the beginning";
    if (timeline->begin.type && event->type == TRACE_BEGIN)
        return "begins the trace a second time";
    if (event->name >= string_count || event->api >= string_count ||
        event->site.file >= string_count || event->caller >= string_count ||
        event->caller_site.file >= string_count || event->excerpt >= string_count)
        return "uses an unknown string";
    if (event->type == TRACE_SAMPLE && !trace_frames_are_valid(event, string_count))
        return "has a malformed stack";
    if (timeline->dropped.position && event->type == TRACE_DROPPED)
        return "drops the past a second time";
    if (event->type == TRACE_SOURCE && !event->site.file)
        return "is the source of no file";
    if (event->type == TRACE_FAMILY || event->type == TRACE_MEMBER)
        return "belongs between traces, not in one";
    if ((event->type == TRACE_OPERATION || event->type == TRACE_HOLD) &&
        ((event->task && event->task >= timeline_task_count(timeline)) ||
         event->code >= HOLD_SORT_COUNT))
        return "holds what is not known";
    const char *fault = history_check(&timeline->history, event);
    if (!fault && trace_type_is_aside(event->type))
        fault = promises_check(&timeline->promises, event);
    if (!fault && event->type == TRACE_OUTGOING)
        fault = outgoing_check(&timeline->outgoing, event);
    if (!fault && event->type == TRACE_LISTENER)
        fault = outgoing_check(&timeline->listeners, event);
    return fault ? fault : parts_check(&timeline->parts, event);
}

static bool reserve(Timeline *timeline, const TraceEvent *event) {
    if (!store_reserve(&timeline->store, event))
        return false;
    if (event->type == TRACE_STRING || event->type == TRACE_SOURCE)
        return texts_reserve(&timeline->texts, event);
    if (event->type == TRACE_FINISH)
        return true;
    if (timeline->store.count >= TIMELINE_NEVER - 2 ||
        store_aside_count(&timeline->store) >= TIMELINE_NEVER - 2) {
        errno = EFBIG;
        return false;
    }
    if (trace_type_is_aside(event->type) && !promises_reserve(&timeline->promises, event))
        return false;
    if (event->type == TRACE_OUTGOING &&
        !spool_reserve(&timeline->outgoing, sizeof(TimelineOutgoing)))
        return false;
    if (event->type == TRACE_LISTENER &&
        !spool_reserve(&timeline->listeners, sizeof(TimelineOutgoing)))
        return false;
    if (event->type == TRACE_PAINT && !spool_reserve(&timeline->paints, sizeof(uint32_t)))
        return false;
    return history_reserve(&timeline->history) && parts_reserve(&timeline->parts, event) &&
           spool_reserve(&timeline->console, sizeof(uint32_t));
}

/* A sampled stack may be behind the times, or a promise be reported after its function returned. */
static void note_call(Timeline *timeline, const TraceEvent *made) {
    if (made->name || (made->by == AGENT_ASYNC && !made->api && !made->internal))
        promises_get(&timeline->promises, made->promise)->call =
            history_call_of(&timeline->history, made->name);
}

static void keep_hold(Timeline *timeline, const TraceEvent *event, uint32_t position) {
    for (uint32_t i = 0; event->stage == STAGE_END && i < timeline->hold_count; i++) {
        if (timeline->holds[i].name == event->sequence)
            timeline->holds[i].ended_at = position;
    }
    if (event->stage == STAGE_BEGIN && timeline->hold_count < HOLDS_MAX)
        timeline->holds[timeline->hold_count++] = (TimelineHold){
            event->sequence, store_aside_count(&timeline->store) - 1, position, TIMELINE_NEVER};
}

/* V8 makes an async function's promise just before the function begins. */
static void note_async_call(Timeline *timeline, const TraceEvent *call, uint32_t index) {
    uint32_t count = promises_count(&timeline->promises);
    TimelinePromise *last = count ? promises_get(&timeline->promises, count) : NULL;
    if (last && last->by == AGENT_ASYNC && last->made.position == index && call->exact &&
        !call->resumed && last->name == call->name &&
        (call->name || last->site.line == call->site.line))
        last->call = history_call_of(&timeline->history, call->name);
}

static void keep_dropped(Timeline *timeline, const TraceEvent *event, TimelineMoment now) {
    timeline->dropped = (TimelineDropped){event->due_us, now.position, now.aside + 1, event->code};
    if (timeline_run_count(timeline) && timeline_run(timeline, 0)->ended_at != TIMELINE_NEVER)
        history_task(&timeline->history, 0)->is_past = true;
}

static void keep_printed(Timeline *timeline, const TraceEvent *event, uint32_t index) {
    *(uint32_t *)spool_grow(&timeline->console, sizeof index) = index;
    if (event->type == TRACE_ERROR && !timeline->crash.type && timeline->begin.host != HOST_BROWSER)
        timeline->crash = timeline_event(timeline, index);
}

static void keep(Timeline *timeline, const TraceEvent *event) {
    uint32_t index = timeline->store.count;
    const char *text = store_append(&timeline->store, event);
    history_apply(&timeline->history, &timeline->texts, event, index);
    parts_apply(&timeline->parts, event, index, text);
    if (trace_type_is_aside(event->type)) {
        TimelineMoment now = {index, history_current_run(&timeline->history),
                              parts_current(&timeline->parts),
                              store_aside_count(&timeline->store) - 1, timeline->store.time_us};
        /* In a prologue, the run that it came in is gone. */
        if (event->part && now.run == TIMELINE_NEVER)
            now.part = event->part;
        promises_apply(&timeline->promises, event, now);
        if (event->type == TRACE_PROMISE)
            note_call(timeline, event);
        if (event->type == TRACE_OUTGOING)
            outgoing_apply(&timeline->outgoing, event, now, text);
        else if (event->type == TRACE_LISTENER)
            outgoing_apply(&timeline->listeners, event, now, text);
        else if (event->type == TRACE_PAINT)
            *(uint32_t *)spool_grow(&timeline->paints, sizeof now.aside) = now.aside;
        else if (event->type == TRACE_HOLD)
            keep_hold(timeline, event, index);
        else if (event->type == TRACE_LACK)
            timeline->lack = timeline_aside(timeline, now.aside);
        else if (event->type == TRACE_EFFECT)
            timeline->effect = timeline_aside(timeline, now.aside);
        else if (event->type == TRACE_DROPPED)
            keep_dropped(timeline, event, now);
    }
    if (event->type == TRACE_CALL)
        note_async_call(timeline, event, index);
    else if (event->type == TRACE_STRING)
        texts_add_string(&timeline->texts, text, event->text_len);
    else if (event->type == TRACE_SOURCE)
        texts_add_source(&timeline->texts, event->site.file, text, event->text_len);
    else if (event->type == TRACE_BEGIN)
        timeline->begin = timeline_event(timeline, index);
    else if (event->type == TRACE_FINISH)
        timeline->finish = timeline_event(timeline, index);
    else if (timeline_is_console_event(event))
        keep_printed(timeline, event, index);
}

static TimelineStatus append(Timeline *timeline, const TraceEvent *event, Buf *error) {
    const char *fault = check(timeline, event);
    if (fault) {
        buf_printf(error, "event %u (%s) %s", timeline->store.count + 1,
                   trace_type_word(event->type), fault);
        return TIMELINE_INVALID;
    }
    if (!reserve(timeline, event)) {
        buf_printf(error, "cannot keep more of the trace in a temporary file (%s); set TMPDIR",
                   strerror(errno));
        return TIMELINE_FULL;
    }
    keep(timeline, event);
    return TIMELINE_OK;
}

/* A character that is split between writes goes, whole, with the write that completes it. */
static TimelineStatus append_output(Timeline *timeline, TraceEvent event, Buf *error) {
    Buf *held = &timeline->unfinished[event.stream];
    Buf joined = *held;
    *held = (Buf){0};
    if (joined.len) {
        buf_add(&joined, event.text, event.text_len);
        event.text = joined.data;
        event.text_len = joined.len;
    }
    size_t tail_len = text_unfinished_len(event.text, event.text_len);
    if (event.text_len - tail_len > TRACE_MAX_TEXT_BYTES)
        tail_len = event.text_len - TRACE_MAX_TEXT_BYTES;
    event.text_len -= tail_len;
    if (tail_len)
        buf_add(held, event.text + event.text_len, tail_len);
    TimelineStatus status = append(timeline, &event, error);
    buf_done(&joined);
    return status;
}

/* What was never completed is output all the same, if there is room for it. */
static void append_unfinished(Timeline *timeline) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        const Buf *held = &timeline->unfinished[stream];
        TraceEvent event = {.type = TRACE_OUTPUT,
                            .time_us = timeline->store.time_us,
                            .stream = (TraceStream)stream,
                            .text = held->data,
                            .text_len = held->len,
                            .inferred = true};
        if (held->len && !check(timeline, &event) && reserve(timeline, &event))
            keep(timeline, &event);
    }
}

TimelineStatus timeline_append(Timeline *timeline, const TraceEvent *event, Buf *error) {
    if (event->type == TRACE_NOTES) {
        Buf notes = {0}; /* the text may be the old notes' own */
        buf_add(&notes, event->text, event->text_len);
        buf_done(&timeline->notes);
        timeline->notes = notes;
        return TIMELINE_OK;
    }
    if (event->type == TRACE_OUTPUT)
        return append_output(timeline, *event, error);
    if (event->type == TRACE_FINISH)
        append_unfinished(timeline);
    return append(timeline, event, error);
}

uint32_t timeline_count(const Timeline *timeline) {
    return timeline->store.count;
}

TraceEvent timeline_event(const Timeline *timeline, uint32_t index) {
    return store_event(&timeline->store, index);
}

uint32_t timeline_event_at_time(const Timeline *timeline, int64_t time_us, uint32_t from,
                                uint32_t to) {
    while (from < to) {
        uint32_t middle = from + (to - from) / 2;
        if (timeline_event(timeline, middle).time_us < time_us)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

uint32_t timeline_aside_count(const Timeline *timeline) {
    return store_aside_count(&timeline->store);
}

TraceEvent timeline_aside(const Timeline *timeline, uint32_t nth) {
    return store_aside(&timeline->store, nth);
}

uint32_t timeline_aside_position(const Timeline *timeline, uint32_t nth) {
    return store_aside_position(&timeline->store, nth);
}

uint32_t timeline_first_aside_from(const Timeline *timeline, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = timeline_aside_count(timeline); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (timeline_aside_position(timeline, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t timeline_time_us(const Timeline *timeline) {
    return timeline->store.time_us;
}

const TraceEvent *timeline_begin(const Timeline *timeline) {
    return timeline->begin.type ? &timeline->begin : NULL;
}

const TraceEvent *timeline_lack(const Timeline *timeline) {
    return timeline->lack.type ? &timeline->lack : NULL;
}

const TraceEvent *timeline_effect(const Timeline *timeline) {
    return timeline->effect.type ? &timeline->effect : NULL;
}

const TraceEvent *timeline_crash(const Timeline *timeline) {
    return timeline->crash.type ? &timeline->crash : NULL;
}

const TraceEvent *timeline_finish(const Timeline *timeline) {
    return timeline->finish.type ? &timeline->finish : NULL;
}

const TimelineDropped *timeline_dropped(const Timeline *timeline) {
    return timeline->dropped.position ? &timeline->dropped : NULL;
}

bool timeline_is_complete(const Timeline *timeline) {
    return timeline->finish.type && !timeline->finish.limit && !timeline->finish.reason;
}

bool timeline_is_cut(const Timeline *timeline) {
    return trace_finish_is_cut(&timeline->finish);
}

uint32_t timeline_string_count(const Timeline *timeline) {
    return texts_string_count(&timeline->texts);
}

const char *timeline_string(const Timeline *timeline, TraceString id) {
    return texts_string(&timeline->texts, id);
}

uint32_t timeline_task_count(const Timeline *timeline) {
    return history_task_count(&timeline->history);
}

const TimelineTask *timeline_task(const Timeline *timeline, TraceTask task) {
    return history_task(&timeline->history, task);
}

uint32_t timeline_run_count(const Timeline *timeline) {
    return history_run_count(&timeline->history);
}

const TimelineRun *timeline_run(const Timeline *timeline, uint32_t index) {
    return history_run(&timeline->history, index);
}

uint32_t timeline_first_run_from(const Timeline *timeline, uint32_t index) {
    uint32_t low = 0;
    uint32_t high = timeline_run_count(timeline);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (timeline_run(timeline, middle)->started_at < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t timeline_run_around(const Timeline *timeline, uint32_t index) {
    uint32_t later = timeline_first_run_from(timeline, index + (index != TIMELINE_NEVER));
    uint32_t run = later ? later - 1 : TIMELINE_NEVER;
    while (run != TIMELINE_NEVER && timeline_run(timeline, run)->ended_at < index)
        run = timeline_run(timeline, run)->outer;
    return run;
}

bool timeline_was_dismissed(const Timeline *timeline) {
    const TraceEvent *finish = timeline_finish(timeline);
    return timeline->parts.is_spare && finish && finish->reason == REASON_KILLED;
}

uint32_t timeline_part_count(const Timeline *timeline) {
    return parts_count(&timeline->parts);
}

const TimelinePart *timeline_part(const Timeline *timeline, TracePart part) {
    return parts_get(&timeline->parts, part);
}

bool timeline_part_within(const Timeline *timeline, TracePart part, TracePart outer) {
    return !outer || parts_within(&timeline->parts, part, outer);
}

TracePart timeline_part_at(const Timeline *timeline, uint32_t index) {
    return parts_at(&timeline->parts, index);
}

bool timeline_run_touches(const Timeline *timeline, uint32_t run, TracePart outer) {
    const TimelineRun *record = timeline_run(timeline, run);
    return !outer || parts_touch(&timeline->parts, record->started_at, record->ended_at, outer);
}

int64_t timeline_busy_us(const Timeline *timeline) {
    return timeline->parts.busy_us;
}

uint32_t timeline_promise_count(const Timeline *timeline) {
    return promises_count(&timeline->promises);
}

const TimelinePromise *timeline_promise(const Timeline *timeline, TracePromise promise) {
    return promises_get(&timeline->promises, promise);
}

uint32_t timeline_subscription_count(const Timeline *timeline) {
    return promises_subscription_count(&timeline->promises);
}

const TimelineSubscription *timeline_subscription(const Timeline *timeline,
                                                  TraceSubscription subscription) {
    return promises_subscription(&timeline->promises, subscription);
}

const TimelineTry *timeline_try(const Timeline *timeline, TimelineTryId id) {
    return promises_try(&timeline->promises, id);
}

bool timeline_find_hold(const Timeline *timeline, uint32_t position, TraceTask task,
                        TraceEvent *hold) {
    for (uint32_t i = 0; i < timeline->hold_count; i++) {
        const TimelineHold *known = &timeline->holds[i];
        if (position < known->began_at || position > (uint64_t)known->ended_at + 1)
            continue;
        *hold = timeline_aside(timeline, known->aside);
        if (task == TIMELINE_NEVER || (task == hold->task && !hold->inferred))
            return true;
    }
    return false;
}

const TimelineOutgoing *timeline_outgoing(const Timeline *timeline, uint32_t sequence) {
    return outgoing_get(&timeline->outgoing, sequence);
}

uint32_t timeline_next_outgoing(const Timeline *timeline, uint32_t position, uint32_t after) {
    return outgoing_next_waiting(&timeline->outgoing, position, after);
}

const TimelineOutgoing *timeline_listener(const Timeline *timeline, uint32_t sequence) {
    return outgoing_get(&timeline->listeners, sequence);
}

uint32_t timeline_next_listener(const Timeline *timeline, uint32_t position, uint32_t after) {
    return outgoing_next_waiting(&timeline->listeners, position, after);
}

TraceEvent timeline_find_usable_listener(const Timeline *timeline, uint32_t position) {
    for (uint32_t at = 0; (at = timeline_next_listener(timeline, position, at));) {
        TraceEvent added = timeline_aside(timeline, timeline_listener(timeline, at)->began.aside);
        if (added.ref)
            return added;
    }
    return (TraceEvent){0};
}

TraceEvent timeline_last_paint(const Timeline *timeline, uint32_t asides) {
    const uint32_t *paints = (const uint32_t *)timeline->paints.data;
    size_t low = 0;
    for (size_t high = timeline->paints.len_bytes / sizeof *paints; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (paints[middle] < asides)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? timeline_aside(timeline, paints[low - 1]) : (TraceEvent){0};
}

bool timeline_is_console_event(const TraceEvent *event) {
    return event->type == TRACE_OUTPUT || (event->type == TRACE_ERROR && !event->caught);
}

uint32_t timeline_console_count(const Timeline *timeline) {
    return (uint32_t)(timeline->console.len_bytes / sizeof(uint32_t));
}

uint32_t timeline_console_event(const Timeline *timeline, uint32_t nth) {
    assert(nth < timeline_console_count(timeline));
    return ((const uint32_t *)timeline->console.data)[nth];
}

TimelineText timeline_unfinished(const Timeline *timeline, TraceStream stream) {
    return (TimelineText){timeline->unfinished[stream].data, timeline->unfinished[stream].len};
}

uint32_t timeline_source_count(const Timeline *timeline) {
    return texts_source_count(&timeline->texts);
}

TraceString timeline_source_file(const Timeline *timeline, uint32_t nth) {
    return texts_source_file(&timeline->texts, nth);
}

TimelineText timeline_source(const Timeline *timeline, TraceString file) {
    return texts_source(&timeline->texts, file);
}

uint32_t timeline_source_line_count(const Timeline *timeline, TraceString file) {
    return texts_line_count(&timeline->texts, file);
}

TimelineText timeline_source_line(const Timeline *timeline, TraceString file, uint32_t line) {
    return texts_line(&timeline->texts, file, line);
}

TimelineText timeline_notes(const Timeline *timeline) {
    return (TimelineText){buf_text(&timeline->notes), timeline->notes.len};
}

void timeline_count_reads(volatile uint64_t *count) {
    store_count_reads(count);
}

TimelineText timeline_records(const Timeline *timeline) {
    return (TimelineText){timeline->store.records.data, timeline->store.records.len_bytes};
}

void timeline_write(const Timeline *timeline, TraceSink *sink, void *context) {
    /* First, so that a viewer has them for its first screen and a cut does not lose them. */
    TraceEvent notes = {
        .type = TRACE_NOTES, .text = timeline->notes.data, .text_len = timeline->notes.len};
    if (notes.text_len)
        trace_write_one(sink, context, &notes);
    sink(context, timeline->store.records.data, timeline->store.records.len_bytes);
    if (!timeline->finish.type)
        trace_write_one(sink, context, &(TraceEvent){.type = TRACE_FINISH, .reason = REASON_CUT});
}
