#include "words/label.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "lang/prose.h"
#include "lang/stored.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

static const char ARROW[] = " => ";

static void add_string(Buf *out, const Timeline *timeline, TraceString id) {
    const char *text = timeline_string(timeline, id);
    text_add_safe(out, text, strlen(text));
}

bool label_is_function(const Timeline *timeline, TraceString name) {
    return name && *timeline_string(timeline, name) != '(';
}

void label_refill(Buf *out, size_t start, const char *text, Slot *slots) {
    char *label = mem_strdup(buf_text(out) + start);
    slots[0].value = label;
    buf_truncate(out, start);
    lang_fill(out, text, slots);
    free(label);
}

void label_qualify_in(Buf *out, size_t start, const Timeline *timeline, TraceString function) {
    Buf name = {0};
    add_string(&name, timeline, function);
    label_qualify(out, start, _("{label} in {function}"), {"function", buf_text(&name)});
    buf_done(&name);
}

void label_add_async_frame(Buf *out, const Timeline *timeline, const AsyncFrame *frame) {
    size_t start = out->len;
    bool is_named = label_is_function(timeline, frame->name);
    if (frame->act == ASYNC_CALL) {
        add_string(out, timeline, frame->name);
        label_qualify(out, start,
                      is_named ? _("called from {label}") : C_("async stack", "called"));
        return;
    }
    if (frame->act == ASYNC_SCHEDULE && frame->api)
        add_string(out, timeline, frame->api);
    else
        buf_puts(out, frame->act == ASYNC_AWAIT ? "await" : C_("async stack", "scheduled"));
    if (is_named)
        label_qualify_in(out, start, timeline, frame->name);
}

void label_add_site(Buf *out, const Timeline *timeline, TraceSite site) {
    if (!site.file)
        return;
    add_string(out, timeline, site.file);
    if (site.line)
        buf_printf(out, ":%u", site.line);
}

void label_add_reason(Buf *out, const TraceEvent *event) {
    Buf english = {0};
    text_add_safe(&english, event->text, event->text_len);
    stored_add(out, buf_text(&english));
    buf_done(&english);
}

/* A hint is a message, or two: what is wrong, and the way out. */
static void add_hint(Buf *out, char *hint) {
    char *way = strstr(hint, "; ");
    Buf advice = {0};
    Buf clauses = {0};
    if (way && stored_add(&advice, way + strlen("; "))) {
        *way = '\0';
        stored_add(&clauses, hint);
        prose_join_clause(&clauses, advice.data);
    } else {
        stored_add(&clauses, hint);
    }
    buf_puts(out, buf_text(&clauses));
    buf_done(&advice);
    buf_done(&clauses);
}

/* How much of `text` leads up to and through `mark`; 0 if that is not in it. */
static size_t len_through(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? (size_t)(found - text) + strlen(mark) : 0;
}

void label_add_error_line(Buf *out, const TraceEvent *error, TimelineText line) {
    bool may_be_hint = error->type == TRACE_ERROR && lang_current() != ENGLISH &&
                       (error->reason == REASON_UNSUPPORTED || error->reason == REASON_SYNTAX);
    if (!may_be_hint) {
        buf_add(out, line.text, line.len);
        return;
    }
    char *text = mem_dup(line.text, line.len);
    size_t lead_len = error->reason == REASON_SYNTAX ? len_through(text, "Error: ")
                      : error->site.file             ? len_through(text, ": ")
                                                     : 0;
    buf_add(out, text, lead_len);
    add_hint(out, text + lead_len);
    free(text);
}

static void add_limit(Buf *out, const TraceEvent *finish) {
    static const struct {
        const char *words, *flag;
    } limits[LIMIT_COUNT] = {
        [LIMIT_EVENTS] = {N_("stopped at the event limit"), "--max-events"},
        [LIMIT_TIME] = {N_("stopped at the time limit"), "--max-time"},
        [LIMIT_OUTPUT] = {N_("stopped at the output limit"), "--max-output"},
        [LIMIT_MEMORY] = {N_("stopped at the memory limit"), "--max-memory"},
        [LIMIT_DISK] = {N_("is traced no further: the trace was cut off at the disk limit"), NULL},
    };
    size_t start = out->len;
    buf_puts(out, _(limits[finish->limit].words));
    Buf reason = {0};
    label_add_reason(&reason, finish);
    if (reason.len)
        label_qualify(out, start, _("{label}: {reason}"), {"reason", reason.data});
    buf_done(&reason);
    if (limits[finish->limit].flag)
        label_qualify(out, start, _("{label} (raise it with {option})"),
                      {"option", limits[finish->limit].flag});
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
    const char *in = strchr(_("{label} in {function}"), '}') + 1;
    int depth = 0;
    for (const char *at = end; at-- > code && *at != '}';) {
        depth += (*at == ')') - (*at == '(');
        if (!depth && *at == ' ' &&
            (at[1] == '(' || at[1] == '#' || strncmp(at, in, strcspn(in, "{")) == 0))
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
    size_t start = out->len;
    if (finish->limit) {
        add_limit(out, finish);
    } else if (finish->reason == REASON_FAULT) {
        label_add_reason(out, finish);
        label_qualify(out, start, _("could not be traced: {label}"));
    } else if (finish->reason == REASON_CUT && finish->text_len) {
        label_add_reason(out, finish);
    } else if (finish->reason == REASON_CUT) {
        buf_puts(out, _("is traced no further: the recording was cut off"));
    } else if (finish->reason == REASON_STOPPED) {
        lang_add(out,
                 finish->code ? _("was stopped before its end, and exited with code {code}")
                              : _("was stopped before its end"),
                 {"code", NUMBER(finish->code)});
    } else if (finish->reason == REASON_KILLED && !finish->signal) {
        buf_puts(out, _("was killed"));
    } else if (finish->signal) {
        const char *name = platform_signal_name((int)finish->signal);
        lang_add(out, name ? _("was killed by SIG{name}") : _("was killed by signal {number}"),
                 {"name", name}, {"number", NUMBER(finish->signal)});
    } else {
        lang_add(out, _("exited with code {code}"), {"code", NUMBER(finish->code)});
    }
}

void label_add_gap(Buf *out, const Timeline *timeline) {
    const TraceEvent *finish = timeline_finish(timeline);
    const TimelineDropped *dropped = timeline_dropped(timeline);
    if (dropped)
        lang_add(out,
                 _("The past before {time} was dropped (--last), so any cause or rival that lies "
                   "there is left out."),
                 {"time", DURATION(dropped->until_us)});
    if (timeline_is_complete(timeline))
        return;
    buf_puts(out, dropped ? lang_space() : "");
    if (!finish) {
        buf_puts(out, _("This is the trace so far: what comes later is left out."));
        return;
    }
    lang_add(
        out,
        timeline_is_cut(timeline)
            ? _("The trace was cut off at {time}: whatever the program did after that is left out.")
            : _("The run was stopped at {time}: whatever it would have done after that is left "
                "out."),
        {"time", DURATION(finish->time_us)});
}
