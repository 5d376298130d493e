#include "window/relay.h"

#include "base/mem.h"
#include "trace/frames.h"
#include "window/ids.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    ID_TASK, /* the only sort for which 0 is not "none" */
    ID_STRING,
    ID_PART,
    ID_PROMISE,
    ID_SUBSCRIPTION,
    ID_OUTGOING,
    ID_LISTENER,
    ID_SORT_COUNT
} IdSort;

struct Relay {
    Timeline *timeline;
    const Timeline *library; /* has the strings and sources, by their origins */
    Timeline *own_library;   /* the same, for a producer */
    Ids ids[ID_SORT_COUNT];
    Buf frames;
};

Relay *relay_new_from(Timeline *timeline, const Timeline *from) {
    Relay *relay = mem_alloc(1, sizeof *relay);
    relay->timeline = timeline;
    relay->library = from;
    for (IdSort sort = ID_STRING; sort < ID_SORT_COUNT; sort++)
        ids_add(&relay->ids[sort], 0);
    return relay;
}

Relay *relay_new(Timeline *timeline) {
    Timeline *library = timeline_new();
    Relay *relay = relay_new_from(timeline, library);
    relay->own_library = library;
    return relay;
}

void relay_free(Relay *relay) {
    if (!relay)
        return;
    for (IdSort sort = 0; sort < ID_SORT_COUNT; sort++)
        ids_done(&relay->ids[sort]);
    timeline_free(relay->own_library);
    buf_done(&relay->frames);
    free(relay);
}

static TimelineStatus pass_source(Relay *relay, TraceString origin, Buf *error) {
    TraceString file = ids_find(&relay->ids[ID_STRING], origin);
    TimelineText source = timeline_source(relay->library, origin);
    if (file == IDS_UNKNOWN || !source.text || timeline_source(relay->timeline, file).text)
        return TIMELINE_OK;
    TraceEvent record = {
        .type = TRACE_SOURCE, .site.file = file, .text = source.text, .text_len = source.len};
    return timeline_append(relay->timeline, &record, error);
}

static TimelineStatus pass_string(Relay *relay, TraceString *string, Buf *error) {
    TraceString origin = *string;
    /* The timeline refuses IDS_UNKNOWN, in its own words. */
    *string = origin ? ids_find(&relay->ids[ID_STRING], origin) : 0;
    if (*string != IDS_UNKNOWN || origin >= timeline_string_count(relay->library))
        return TIMELINE_OK;
    const char *text = timeline_string(relay->library, origin);
    TraceEvent record = {.type = TRACE_STRING, .text = text, .text_len = strlen(text)};
    TimelineStatus status = timeline_append(relay->timeline, &record, error);
    if (status != TIMELINE_OK)
        return status;
    *string = ids_add(&relay->ids[ID_STRING], origin);
    return pass_source(relay, origin, error);
}

static TimelineStatus pass_frames(Relay *relay, TraceEvent *sample, Buf *error) {
    if (!trace_frames_are_valid(sample, timeline_string_count(relay->library)))
        return TIMELINE_OK; /* so the timeline, which has no more strings, refuses it too */
    TimelineStatus status = TIMELINE_OK;
    buf_truncate(&relay->frames, 0);
    for (size_t i = 0; i < trace_frames_count(sample) && status == TIMELINE_OK; i++) {
        TraceFrame frame = trace_frames_get(sample, i);
        status = pass_string(relay, &frame.name, error);
        if (status == TIMELINE_OK)
            status = pass_string(relay, &frame.site.file, error);
        trace_frames_add(&relay->frames, frame);
    }
    sample->text = relay->frames.data;
    return status;
}

static TimelineStatus pass_strings(Relay *relay, TraceEvent *event, Buf *error) {
    TraceString *strings[] = {&event->site.file, &event->name,   &event->api,
                              &event->excerpt,   &event->caller, &event->caller_site.file};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        TimelineStatus status = *strings[i] ? pass_string(relay, strings[i], error) : TIMELINE_OK;
        if (status != TIMELINE_OK)
            return status;
    }
    return event->type == TRACE_SAMPLE ? pass_frames(relay, event, error) : TIMELINE_OK;
}

/* What is not known becomes 0, and then this returns false. */
static bool look_up(const Relay *relay, IdSort sort, uint32_t *id) {
    uint32_t found = *id ? ids_find(&relay->ids[sort], *id) : 0;
    *id = found == IDS_UNKNOWN ? 0 : found;
    return found != IDS_UNKNOWN;
}

/* For the id that an event is about. Returns whether there is one. */
static bool identify(Relay *relay, IdSort sort, uint32_t *id, bool is_new) {
    *id = is_new ? ids_add(&relay->ids[sort], *id) : ids_find(&relay->ids[sort], *id);
    return *id != IDS_UNKNOWN && (*id || sort == ID_TASK);
}

bool relay_knows_task(const Relay *relay, TraceTask task) {
    return ids_find(&relay->ids[ID_TASK], task) != IDS_UNKNOWN;
}

static bool renumber_task(Relay *relay, TraceEvent *event) {
    event->returned &= look_up(relay, ID_TASK, &event->parent);
    look_up(relay, ID_TASK, &event->subscriber);
    look_up(relay, ID_TASK, &event->settler);
    TraceTask origin = event->task;
    if (identify(relay, ID_TASK, &event->task, event->kind))
        return true;
    if (event->type == TRACE_CANCEL || event->type == TRACE_NAME)
        return false;
    /* It was in no list as the past was dropped, and yet it has come back. */
    event->kind = KIND_OTHER;
    event->inferred = true;
    event->task = ids_add(&relay->ids[ID_TASK], origin);
    return true;
}

/* Returns whether the event is about anything that the timeline has. */
static bool renumber(Relay *relay, TraceEvent *event) {
    bool begins = event->stage == STAGE_BEGIN;
    if (event->type == TRACE_PART && event->stage != STAGE_ENTER) {
        look_up(relay, ID_PART, &event->outer);
        return identify(relay, ID_PART, &event->part, begins);
    }
    look_up(relay, ID_PART, &event->part);
    if (trace_type_has_task(event->type))
        return renumber_task(relay, event);
    bool has_task = look_up(relay, ID_TASK, &event->task);
    switch (event->type) {
    case TRACE_PROMISE:
    case TRACE_SETTLE:
    case TRACE_UNHANDLED:
        return identify(relay, ID_PROMISE, &event->promise, event->type == TRACE_PROMISE);
    case TRACE_SUBSCRIBE:
        look_up(relay, ID_PROMISE, &event->promise);
        look_up(relay, ID_PROMISE, &event->result);
        return identify(relay, ID_SUBSCRIPTION, &event->subscription, true);
    case TRACE_REACT:
        return event->task && identify(relay, ID_SUBSCRIPTION, &event->subscription, false);
    case TRACE_OUTGOING:
        return identify(relay, ID_OUTGOING, &event->sequence, begins);
    case TRACE_LISTENER:
        return identify(relay, ID_LISTENER, &event->sequence, begins);
    default:
        return has_task || event->type != TRACE_MISS;
    }
}

/* A file is passed on as it is loaded, though none of its code may ever show. */
static TimelineStatus take_text(Relay *relay, const TraceEvent *record, Buf *error) {
    TraceString file = record->site.file;
    TimelineStatus status = timeline_append(relay->own_library, record, error);
    if (status == TIMELINE_OK && record->type == TRACE_SOURCE)
        status = pass_string(relay, &file, error);
    if (status == TIMELINE_OK && record->type == TRACE_SOURCE)
        status = pass_source(relay, record->site.file, error);
    return status;
}

TimelineStatus relay_take(Relay *relay, TraceEvent event, Buf *error) {
    if (event.type == TRACE_STRING || event.type == TRACE_SOURCE)
        return take_text(relay, &event, error);
    if (!renumber(relay, &event))
        return TIMELINE_OK;
    TimelineStatus status = pass_strings(relay, &event, error);
    return status == TIMELINE_OK ? timeline_append(relay->timeline, &event, error) : status;
}

TimelineStatus relay_catch_up(Relay *relay, Buf *error) {
    TimelineStatus status = TIMELINE_OK;
    for (uint32_t i = 0; i < timeline_source_count(relay->library) && status == TIMELINE_OK; i++)
        status = pass_source(relay, timeline_source_file(relay->library, i), error);
    return status;
}

void relay_follow(Relay *relay, const Relay *copy) {
    relay->timeline = copy->timeline;
    for (IdSort sort = 0; sort < ID_SORT_COUNT; sort++) {
        Ids ids = ids_compose(&relay->ids[sort], &copy->ids[sort]);
        ids_done(&relay->ids[sort]);
        relay->ids[sort] = ids;
    }
}
