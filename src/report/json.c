#include "report/json.h"

#include "base/jsontext.h"
#include "base/mem.h"

#include <string.h>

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

static void put_introduction(json_t *object, const Timeline *timeline, const TraceEvent *event) {
    put_word(object, "kind", trace_kind_word(event->kind));
    if (event->task)
        put(object, "parent", json_integer(event->parent));
    put_word(object, "api", timeline_string(timeline, event->api));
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
        break;
    case TRACE_CALL:
        put(object, "name", json_string("")); /* present even for an anonymous function */
        put(object, "resumed", json_boolean(event->resumed));
        break;
    case TRACE_CLOCK:
        put_ms(object, "delay", event->delay_us);
        break;
    case TRACE_FINISH:
        if (!event->signal && !event->limit && event->reason != REASON_CUT)
            put(object, "code", json_integer(event->code));
        put_count(object, "signal", event->signal);
        put_word(object, "limit", trace_limit_word(event->limit));
        break;
    default:
        break;
    }
}

void json_add_event(Buf *out, const Timeline *timeline, uint32_t index) {
    TraceEvent event = timeline_event(timeline, index);
    if (!trace_type_is_public(event.type))
        return;
    json_t *object = mem_check(json_object());
    put_word(object, "event", trace_type_word(event.type));
    put_ms(object, "time", event.time_us);
    if (trace_type_has_task(event.type))
        put(object, "task", json_integer(event.task));
    put_count(object, "run", event.run);
    put_word(object, "queue", trace_queue_word(event.queue));
    put_particulars(object, &event);
    if (event.kind)
        put_introduction(object, timeline, &event);
    put_word(object, "name", timeline_string(timeline, event.name));
    put_word(object, "reason", trace_reason_word(event.reason));
    put_count(object, "frame", event.frame);
    put_word(object, "file", timeline_string(timeline, event.site.file));
    put_count(object, "line", event.site.line);
    put_count(object, "column", event.site.column);
    put_word(object, "stream", trace_stream_word(event.stream));
    if (event.text_len || event.type == TRACE_OUTPUT || event.type == TRACE_ERROR)
        put(object, "text", jsontext_string(event.text, event.text_len));
    put_flag(object, "caught", event.caught);
    put_flag(object, "inferred", event.inferred);
    put_flag(object, "internal", event.internal);
    jsontext_add_line(out, object);
}
