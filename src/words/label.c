#include "words/label.h"

#include "base/text.h"
#include "platform/platform.h"

#include <string.h>

static const char ARROW[] = " => ";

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

static size_t width_of(const char *text) {
    return text_width(text, strlen(text));
}

/* Where the parameters begin that end at `arrow`. */
static const char *find_parameters(const char *label, const char *arrow) {
    const char *at = arrow;
    for (int depth = 0; at > label && (depth || !strchr(" (", at[-1])); at--)
        depth += (at[-1] == ')') - (at[-1] == '(');
    return at;
}

/* What follows `code` to tell it from a namesake, such as " (2nd)" or " #3"; or its end. */
static const char *find_tag(const char *code) {
    const char *end = code + strlen(code);
    int depth = 0;
    for (const char *at = end; at-- > code && *at != '}';) {
        depth += (*at == ')') - (*at == '(');
        if (!depth && *at == ' ' && (at[1] == '(' || at[1] == '#' || strncmp(at, " in ", 4) == 0))
            return at;
    }
    return end;
}

/* Code is read from its start, but the head of an arrow function says least, so it goes first. */
static void add_cut_code(Buf *out, const char *label, const char *arrow, size_t width_cols) {
    const char *body = arrow + strlen(ARROW);
    Buf brief = {0};
    buf_add(&brief, label, (size_t)(find_parameters(label, arrow) - label));
    buf_printf(&brief, "…%s", body);
    bool drops_head = width_of(brief.data) <= width_cols ||
                      2 * text_width(label, (size_t)(body - label)) > width_cols;
    const char *code = drops_head ? brief.data : label;
    const char *tag = find_tag(code + strlen(code) - strlen(body));
    if (2 * width_of(tag) > width_cols)
        tag += strlen(tag);
    text_add_clipped(out, code, (size_t)(tag - code), width_cols - width_of(tag));
    text_add_safe(out, tag, strlen(tag));
    buf_done(&brief);
}

void label_add_cut(Buf *out, const char *label, size_t width_cols) {
    size_t len = strlen(label);
    size_t mark_len = strlen("…");
    const char *arrow = strstr(label, ARROW);
    if (arrow && width_of(label) > width_cols)
        add_cut_code(out, label, arrow, width_cols);
    else if (len >= mark_len && strcmp(label + len - mark_len, "…") == 0)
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
