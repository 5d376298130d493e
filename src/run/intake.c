#include "run/intake.h"

#include "lang/lang.h"
#include "lang/stored.h"
#include "timeline/store.h"

#include <inttypes.h>

enum {
    /* More than a promise job brings, so that only a runaway meets the limit by its asides. */
    ASIDES_PER_EVENT = 8
};

void intake_done(Intake *intake) {
    trace_reader_done(&intake->reader);
    relay_free(intake->relay);
}

void intake_finish(Intake *intake, TraceEvent finish, const char *format, ...) {
    Timeline *timeline = intake->timeline;
    if (timeline_finish(timeline))
        return;
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);

    finish.type = TRACE_FINISH;
    finish.text = text.data;
    finish.text_len = text.len < STORE_FINISH_TEXT_BYTES ? text.len : STORE_FINISH_TEXT_BYTES;
    Buf never = {0}; /* a timeline always has room for this, and nothing in it can be wrong */
    timeline_append(timeline, &finish, &never);
    buf_done(&never);
    buf_done(&text);
}

/* Its text is stored in English, and translated where it is shown. */
static void finish_at_event_limit(Intake *intake, uint64_t limit) {
    static const char *const forms[] = {SP_("{count} event", "{count} events")};
    Buf text = {0};
    lang_add(&text, forms[limit != 1], {"count", NUMBER(limit)});
    intake_finish(intake, (TraceEvent){.limit = LIMIT_EVENTS}, "%s", text.data);
    buf_done(&text);
}

/* Only what `trace --json` prints counts, so that a limit falls in the same place in every command.
 */
static void count_event(Intake *intake, const TraceEvent *event) {
    const RunLimits *limits = &intake->limits;
    if (!trace_type_is_public(event->type) || event->type == TRACE_FINISH)
        return;
    /* The probe has a budget for these, and stops writing them rather than stop the program. */
    if (event->exact && event->type != TRACE_BEGIN)
        return;
    if (event->type == TRACE_OUTPUT)
        intake->output_bytes += event->text_len;
    uint64_t count = trace_type_is_aside(event->type) ? ++intake->aside_count / ASIDES_PER_EVENT
                                                      : ++intake->event_count;
    if (limits->events && count > limits->events)
        finish_at_event_limit(intake, limits->events);
    else if (limits->output_bytes && intake->output_bytes > limits->output_bytes)
        intake_finish(intake, (TraceEvent){.limit = LIMIT_OUTPUT}, "%g MB",
                      (double)limits->output_bytes / RUN_MEGABYTE);
}

static void follow_chain(Intake *intake, const TraceEvent *event) {
    if (intake->limits.cuts_chains && !intake->relay &&
        chain_follow(&intake->chain, intake->timeline, event))
        intake_finish(intake, (TraceEvent){.limit = LIMIT_EVENTS}, "%s",
                      S_("a very long chain of ticks or microtasks, which might yet have ended"));
}

void intake_take(Intake *intake, const TraceEvent *event) {
    count_event(intake, event);
    if (timeline_finish(intake->timeline))
        return;
    Buf error = {0};
    TimelineStatus status = intake->relay ? relay_take(intake->relay, *event, &error)
                                          : timeline_append(intake->timeline, event, &error);
    if (status == TIMELINE_OK) {
        follow_chain(intake, event);
        return;
    }
    if (status == TIMELINE_INVALID)
        intake_finish(intake, (TraceEvent){.reason = REASON_FAULT}, "%s%s", intake->fault_prefix,
                      error.data);
    else
        intake_finish(intake, (TraceEvent){.limit = LIMIT_DISK}, "%s", error.data);
    buf_done(&error);
}

void intake_drain(Intake *intake) {
    while (!timeline_finish(intake->timeline)) {
        TraceEvent event;
        int got = trace_reader_next(&intake->reader, &event);
        if (got < 0)
            intake_finish(intake, (TraceEvent){.reason = REASON_FAULT}, "event %u is malformed",
                          timeline_count(intake->timeline) + 1);
        if (got <= 0)
            break;
        intake_take(intake, &event);
    }
}
