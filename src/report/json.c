#include "report/json.h"

#include "base/jsontext.h"
#include "base/mem.h"
#include "trace/frames.h"
#include "trace/holds.h"

#include <string.h>
#include <sys/param.h>

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new_nocheck(object, key, mem_check(value));
}

/* These three leave out a field that the event does not carry. */
static void put_word(json_t *object, const char *key, const char *word) {
    if (*word)
        put(object, key, jsontext_string(word, strlen(word)));
}

static void put_count(json_t *object, const char *key, uint32_t count) {
    if (count)
        put(object, key, json_integer(count));
}

static void put_flag(json_t *object, const char *key, bool flag) {
    if (flag)
        put(object, key, json_true());
}

static void put_ms(json_t *object, const char *key, int64_t us) {
    put(object, key, us % 1000 ? json_real((double)us / 1000) : json_integer(us / 1000));
}

static void put_introduction(json_t *object, const char *api, const TraceEvent *event) {
    put_word(object, "kind", trace_kind_word(event->kind));
    if (event->task)
        put(object, "parent", json_integer(event->parent));
    put_word(object, "api", api);
    if (event->subscribed)
        put(object, "subscriber", json_integer(event->subscriber));
    if (event->settled)
        put(object, "settler", json_integer(event->settler));
    if (event->returned)
        put(object, "returned", json_true());
}

static void put_particulars(json_t *object, const TraceEvent *event) {
    switch (event->type) {
    case TRACE_BEGIN:
        put_count(object, "version", event->version);
        put_word(object, "host", trace_host_word(event->host));
        put_word(object, "clock", trace_clock_word(event->clock));
        put_word(object, "detail", trace_detail_word(event->detail));
        put_flag(object, "late", event->late);
        break;
    case TRACE_PHASE:
        put_word(object, "phase", trace_phase_word(event->phase));
        put(object, "turn", json_integer(event->turn));
        break;
    case TRACE_WAIT:
        if (event->due_us || event->delay_us) {
            put_ms(object, "due", event->due_us);
            put_ms(object, "delay", event->delay_us);
            put_ms(object, "asked", event->asked_us);
        }
        put(object, "ref", json_boolean(event->ref));
        put_count(object, "threads", event->threads);
        break;
    case TRACE_CALL:
        put(object, "name", json_string("")); /* present even for an anonymous function */
        put(object, "resumed", json_boolean(event->resumed));
        break;
    case TRACE_CLOCK:
    case TRACE_SAMPLE:
    case TRACE_LOST:
        put_ms(object, "delay", event->delay_us);
        break;
    case TRACE_DROPPED:
        put_ms(object, "until", event->due_us);
        put_count(object, "forgotten", event->code);
        break;
    case TRACE_SPARE:
    case TRACE_PART:
        put_word(object, "stage", trace_stage_word(event->stage));
        put_word(object, "is", trace_part_kind_word(event->part_kind));
        put_count(object, "outer", event->outer);
        put_word(object, "verdict", trace_verdict_word(event->verdict));
        put_count(object, "code", event->code);
        break;
    case TRACE_HOLD:
        put_word(object, "stage", trace_stage_word(event->stage));
        put_word(object, "is", hold_sort_word(event->code));
        put(object, "held", json_integer(event->task));
        put_ms(object, "delay", event->delay_us);
        break;
    case TRACE_OUTGOING:
        put_word(object, "stage", trace_stage_word(event->stage));
        put_count(object, "socket", event->task);
        put_count(object, "code", event->code);
        break;
    case TRACE_LISTENER:
    case TRACE_DISPATCH:
        put_word(object, "stage", trace_stage_word(event->stage));
        put_count(object, "code", event->code);
        put_flag(object, "ref", event->ref);
        break;
    case TRACE_FINISH:
        if (!event->signal && !event->limit && event->reason != REASON_CUT &&
            event->reason != REASON_KILLED)
            put(object, "code", json_integer(event->code));
        put_count(object, "signal", event->signal);
        put_word(object, "limit", trace_limit_word(event->limit));
        break;
    default:
        break;
    }
}

static void put_site(json_t *object, const Timeline *timeline, TraceSite site) {
    put_word(object, "file", timeline_string(timeline, site.file));
    put_count(object, "line", site.line);
    put_count(object, "column", site.column);
}

static void put_promise(json_t *object, const Timeline *timeline, const TraceEvent *event) {
    put_count(object, "subscription", event->subscription);
    put_count(object, "promise", event->promise);
    put_count(object, "result", event->result);
    /* Not `task`, by which scripts gather a task's own events. */
    put_count(object, "job", event->type == TRACE_REACT ? event->task : 0);
    put_count(object, "target",
              event->type == TRACE_MISS || event->type == TRACE_SEND ? event->task : 0);
    put_word(object, "by", trace_agent_word(event->by));
    put_word(object, "outcome", trace_outcome_word(event->outcome));
    put_flag(object, "late", event->late);
    if (event->caller_site.file) {
        json_t *caller = mem_check(json_object());
        put_word(caller, "name", timeline_string(timeline, event->caller));
        put_site(caller, timeline, event->caller_site);
        put(object, "caller", caller);
    }
}

static json_t *make_stack(const Timeline *timeline, const TraceEvent *sample) {
    json_t *stack = mem_check(json_array());
    for (size_t i = 0; i < trace_frames_count(sample); i++) {
        TraceFrame frame = trace_frames_get(sample, i);
        const char *name = timeline_string(timeline, frame.name);
        json_t *object = mem_check(json_object());
        put(object, "name", jsontext_string(name, strlen(name)));
        put_site(object, timeline, frame.site);
        put_flag(object, "internal", frame.internal);
        json_array_append_new(stack, object);
    }
    return stack;
}

static json_t *start_line(const JsonListing *listing, const char *type, int64_t time_us) {
    json_t *object = mem_check(json_object());
    put_word(object, "event", type);
    put_ms(object, "time", time_us);
    put_word(object, "process", listing->process ? listing->process : "");
    return object;
}

static void add_event(Buf *out, const JsonListing *listing, TraceEvent event) {
    const Timeline *timeline = listing->timeline;
    json_t *object = start_line(listing, trace_type_word(event.type), event.time_us);
    if (trace_type_has_task(event.type))
        put(object, "task", json_integer(event.task));
    put_count(object, "run", event.run);
    put_word(object, "queue", trace_queue_word(event.queue));
    put_particulars(object, &event);
    if (trace_type_is_aside(event.type))
        put_promise(object, timeline, &event);
    if (event.kind)
        put_introduction(object, timeline_string(timeline, event.api), &event);
    else
        put_word(object, "api", timeline_string(timeline, event.api));
    put_count(object, "part", event.part);
    put_count(object, "sequence", event.sequence);
    put_word(object, "name", timeline_string(timeline, event.name));
    put_word(object, "excerpt", timeline_string(timeline, event.excerpt));
    put_word(object, "reason", trace_reason_word(event.reason));
    put_count(object, "frame", event.frame);
    put_site(object, timeline, event.site);
    put_word(object, "stream", trace_stream_word(event.stream));
    if (event.type == TRACE_SAMPLE)
        put(object, "stack", make_stack(timeline, &event));
    else if (event.type == TRACE_SEND || event.type == TRACE_DELIVER)
        put(object, "channel", jsontext_string(event.text, event.text_len));
    else if (event.type == TRACE_CALL && event.text_len)
        put(object, "arguments", jsontext_string(event.text, event.text_len));
    else if (event.text_len || event.type == TRACE_OUTPUT || event.type == TRACE_ERROR)
        put(object, "text", jsontext_string(event.text, event.text_len));
    put_flag(object, "own", event.own);
    put_flag(object, "caught", event.caught);
    put_flag(object, "inferred", event.inferred);
    put_flag(object, "exact", event.exact);
    put_flag(object, "internal", event.internal);
    jsontext_add_line(out, object);
}

static bool aside_is_next(const JsonListing *listing) {
    return listing->aside < timeline_aside_count(listing->timeline) &&
           timeline_aside_position(listing->timeline, listing->aside) <= listing->position;
}

int64_t json_next_time_us(const JsonListing *listing) {
    if (aside_is_next(listing))
        return timeline_aside(listing->timeline, listing->aside).time_us;
    if (listing->position < timeline_count(listing->timeline))
        return timeline_event(listing->timeline, listing->position).time_us;
    return -1;
}

/* Whether the event, which is at `position` or an aside just before it, concerns the part. */
static bool is_wanted(const JsonListing *listing, const TraceEvent *event, uint32_t position) {
    const Timeline *timeline = listing->timeline;
    TracePart only = listing->only;
    if (!only || event->type == TRACE_BEGIN || event->type == TRACE_FINISH)
        return true;
    if (event->type == TRACE_PART || event->type == TRACE_SAMPLE || event->type == TRACE_UNSEEN)
        return timeline_part_within(timeline, event->part, only);
    if (event->type == TRACE_START || event->type == TRACE_END)
        return timeline_run_touches(timeline, timeline_run_around(timeline, position), only);
    if (trace_type_has_task(event->type) &&
        timeline_part_within(timeline, timeline_task(timeline, event->task)->part, only))
        return true;
    return timeline_part_within(timeline, timeline_part_at(timeline, position), only);
}

static void add_fold(Buf *out, JsonListing *listing) {
    json_t *object = start_line(listing, "fold", listing->folded_since_us);
    put_ms(object, "until", listing->folded_until_us);
    put_count(object, "callbacks", listing->folded);
    jsontext_add_line(out, object);
    listing->folded = 0;
}

bool json_advance(JsonListing *listing, Buf *out) {
    const Timeline *timeline = listing->timeline;
    uint32_t position = listing->position;
    bool is_aside = aside_is_next(listing);
    if (!is_aside && position == timeline_count(timeline))
        return false;
    TraceEvent event = is_aside ? timeline_aside(timeline, listing->aside++)
                                : timeline_event(timeline, listing->position++);
    if (event.type == TRACE_FINISH && listing->finish) {
        int64_t time_us = MAX(event.time_us, listing->finish->time_us);
        event = *listing->finish;
        event.time_us = time_us;
    }
    if (!trace_type_is_public(event.type))
        return true;
    if (is_wanted(listing, &event, position)) {
        if (listing->folded)
            add_fold(out, listing);
        add_event(out, listing, event);
    } else if (event.type == TRACE_START || event.type == TRACE_END) {
        if (event.type == TRACE_START && !listing->folded++)
            listing->folded_since_us = event.time_us;
        listing->folded_until_us = event.time_us;
    }
    return true;
}
