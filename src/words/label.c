#include "words/label.h"

#include "base/text.h"
#include "platform/platform.h"

#include <string.h>

static void add_string(Buf *out, const Timeline *timeline, TraceString id) {
    const char *text = timeline_string(timeline, id);
    text_add_safe(out, text, strlen(text));
}

bool label_is_function(const Timeline *timeline, TraceString name) {
    return name && *timeline_string(timeline, name) != '(';
}

void label_add_async_frame(Buf *out, const Timeline *timeline, const AsyncFrame *frame) {
    static const char *const acts[] = {
        [ASYNC_CALL] = "called", [ASYNC_AWAIT] = "await", [ASYNC_SCHEDULE] = "scheduled"};
    if (frame->act == ASYNC_SCHEDULE && frame->api)
        add_string(out, timeline, frame->api);
    else
        buf_puts(out, acts[frame->act]);
    if (label_is_function(timeline, frame->name)) {
        buf_puts(out, frame->act == ASYNC_CALL ? " from " : " in ");
        add_string(out, timeline, frame->name);
    }
}

void label_add_site(Buf *out, const Timeline *timeline, TraceSite site) {
    if (!site.file)
        return;
    add_string(out, timeline, site.file);
    if (site.line)
        buf_printf(out, ":%u", site.line);
}

static void add_limit(Buf *out, const TraceEvent *finish) {
    static const char *const flags[LIMIT_COUNT] = {
        [LIMIT_EVENTS] = "--max-events",
        [LIMIT_TIME] = "--max-time",
        [LIMIT_OUTPUT] = "--max-output",
        [LIMIT_MEMORY] = "--max-memory",
    };
    buf_printf(out, "%s at the %s limit",
               finish->limit == LIMIT_DISK ? "is traced no further: the trace was cut off"
                                           : "stopped",
               finish->limit == LIMIT_EVENTS ? "event" : trace_limit_word(finish->limit));
    if (finish->text_len) {
        buf_puts(out, ": ");
        text_add_safe(out, finish->text, finish->text_len);
    }
    if (flags[finish->limit])
        buf_printf(out, " (raise it with %s)", flags[finish->limit]);
}

void label_add_part_name(Buf *out, TimelineText name, size_t width_cols) {
    Buf safe = {0};
    text_add_safe(&safe, name.text, name.len);
    size_t left_cols = text_width(buf_text(&safe), safe.len);
    size_t at = 0;
    if (left_cols > width_cols)
        width_cols -= text_add_clipped(out, safe.data, safe.len, (width_cols + 2) / 3);
    while (left_cols > width_cols) {
        TextChar next = text_next(safe.data + at, safe.len - at);
        at += (size_t)next.len_bytes;
        left_cols -= (size_t)next.width_cols;
    }
    buf_puts(out, buf_text(&safe) + at);
    buf_done(&safe);
}

void label_add_cut(Buf *out, const char *label, size_t width_cols) {
    size_t len = strlen(label);
    size_t mark_len = strlen("…");
    if (len >= mark_len && strcmp(label + len - mark_len, "…") == 0)
        text_add_clipped(out, label, len, width_cols);
    else
        label_add_part_name(out, (TimelineText){label, len}, width_cols);
}

void label_add_finish(Buf *out, const TraceEvent *finish) {
    if (finish->limit) {
        add_limit(out, finish);
    } else if (finish->reason == REASON_FAULT) {
        buf_puts(out, "could not be traced: ");
        text_add_safe(out, finish->text, finish->text_len);
    } else if (finish->reason == REASON_CUT && finish->text_len) {
        text_add_safe(out, finish->text, finish->text_len);
    } else if (finish->reason == REASON_CUT) {
        buf_puts(out, "is traced no further: the recording was cut off");
    } else if (finish->reason == REASON_STOPPED) {
        buf_puts(out, "was stopped before its end");
        if (finish->code)
            buf_printf(out, ", and exited with code %u", finish->code);
    } else if (finish->reason == REASON_KILLED && !finish->signal) {
        buf_puts(out, "was killed");
    } else if (finish->signal) {
        const char *name = platform_signal_name((int)finish->signal);
        if (name)
            buf_printf(out, "was killed by SIG%s", name);
        else
            buf_printf(out, "was killed by signal %u", finish->signal);
    } else {
        buf_printf(out, "exited with code %u", finish->code);
    }
}

void label_add_gap(Buf *out, const Timeline *timeline) {
    const TraceEvent *finish = timeline_finish(timeline);
    if (timeline_is_complete(timeline))
        return;
    if (!finish) {
        buf_puts(out, "This is the trace so far: what comes later is left out.");
        return;
    }
    buf_puts(out,
             timeline_is_cut(timeline) ? "The trace was cut off at " : "The run was stopped at ");
    text_add_duration(out, finish->time_us);
    buf_puts(out, timeline_is_cut(timeline)
                      ? ": whatever the program did after that is left out."
                      : ": whatever it would have done after that is left out.");
}
