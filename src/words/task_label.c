/* A task goes by the first of these that the trace has: its function's name, the call that led to
 * it, an excerpt of its function, or what it is and where it was asked for. If a namesake waits at
 * the same time, the first fact in which they differ is added. */
#include "words/label.h"

#include "base/mem.h"
#include "base/scan.h"
#include "base/text.h"
#include "lang/lang.h"
#include "words/promise_label.h"

#include <string.h>

enum {
    /* How many namesakes to compare on each side: more than a panel shows at once. */
    REACH = 12,
    MAX_ARGUMENT_COLS = 30,
};

typedef struct {
    const Timeline *timeline;
    const TimelineTask *task;
    uint32_t horizon;
    TraceString name;
    TimelineKnownBy by; /* if it has no name */
} Subject;

static void add_string(Buf *out, const Timeline *timeline, TraceString id) {
    const char *text = timeline_string(timeline, id);
    text_add_safe(out, text, strlen(text));
}

static bool is_named_by(const TimelineTask *task, uint32_t horizon) {
    return task->named_at == TIMELINE_NEVER || task->named_at < horizon;
}

TraceString label_task_name(const Timeline *timeline, TraceTask task, uint32_t horizon) {
    const TimelineTask *record = timeline_task(timeline, task);
    TraceString name = is_named_by(record, horizon)
                           ? record->name
                           : timeline_event(timeline, record->created_at).name;
    return label_is_function(timeline, name) ? name : 0;
}

static Subject subject_of(const Timeline *timeline, TraceTask id, uint32_t horizon) {
    const TimelineTask *task = timeline_task(timeline, id);
    return (Subject){timeline, task, horizon, label_task_name(timeline, id, horizon),
                     timeline_known_by(task)};
}

void label_add_call(Buf *out, const Timeline *timeline, TraceString name, uint32_t called_at) {
    if (name)
        add_string(out, timeline, name);
    else
        buf_puts(out, C_("label", "anonymous"));
    TraceEvent call = timeline_event(timeline, called_at);
    if (!call.text_len)
        return;
    buf_putc(out, '(');
    text_add_clipped(out, call.text, call.text_len, MAX_ARGUMENT_COLS);
    buf_putc(out, ')');
}

/* The call of an async function that an await job goes on with. */
static TimelineCall resumed_call(const Subject *subject) {
    const TimelineTask *task = subject->task;
    if (task->kind != KIND_AWAIT || !task->subscription)
        return (TimelineCall){0};
    TracePromise result = timeline_subscription(subject->timeline, task->subscription)->result;
    TimelineCall call =
        result ? timeline_promise(subject->timeline, result)->call : (TimelineCall){0};
    return call.name == subject->name ? call : (TimelineCall){0};
}

static void add_sort(Buf *out, const Subject *subject) {
    static const char *const sorts[KIND_COUNT] = {[KIND_TIMEOUT] = NC_("label", "timeout"),
                                                  [KIND_INTERVAL] = NC_("label", "interval"),
                                                  [KIND_MICROTASK] = NC_("label", "microtask"),
                                                  [KIND_FRAME] = NC_("label", "frame")};
    const TimelineTask *task = subject->task;
    switch (task->kind) {
    case KIND_TIMEOUT:
    case KIND_INTERVAL:
    case KIND_MICROTASK:
    case KIND_FRAME:
        buf_puts(out, _(sorts[task->kind]));
        break;
    case KIND_IMMEDIATE:
    case KIND_TICK:
    case KIND_AWAIT:
        buf_puts(out, trace_kind_word(task->kind));
        break;
    case KIND_THENABLE:
        buf_puts(out, _("adopt returned promise"));
        break;
    default:
        if (task->api)
            add_string(out, subject->timeline, task->api);
        else
            buf_puts(out, task->kind == KIND_PROMISE ? "then" : trace_kind_word(task->kind));
    }
}

/* People know an anonymous function by the line that they wrote it on. */
static TraceSite site_of(const Subject *subject) {
    const TimelineTask *task = subject->task;
    if (task->kind == KIND_THENABLE)
        return (TraceSite){0};
    bool by_function =
        is_named_by(task, subject->horizon) && task->function_site.line && task->kind != KIND_AWAIT;
    return by_function ? task->function_site : task->site;
}

/* A line alone would be looked for in the main script. */
static void qualify_by_place(Buf *out, size_t start, const Timeline *timeline, TraceSite site) {
    if (!site.line)
        return;
    const char *name = scan_file_name(timeline_string(timeline, site.file));
    Buf file = {0};
    text_add_safe(&file, name, strlen(name));
    label_qualify(out, start,
                  site.file == timeline_begin(timeline)->site.file ? _("{label} on line {line}")
                                                                   : _("{label} at {file}:{line}"),
                  {"file", buf_text(&file)}, {"line", NUMBER(site.line)});
    buf_done(&file);
}

static void qualify_by_call(Buf *out, size_t start, const Subject *subject) {
    Buf call = {0};
    label_add_call(&call, subject->timeline, subject->task->call.name, subject->task->call.at);
    label_qualify(out, start, _("{label} in {function}"), {"function", buf_text(&call)});
    buf_done(&call);
}

static void add_stem(Buf *out, const Subject *subject) {
    const Timeline *timeline = subject->timeline;
    const TimelineTask *task = subject->task;
    TimelineCall call = resumed_call(subject);
    size_t start = out->len;
    if (call.arguments) {
        label_add_call(out, timeline, call.name, call.at);
    } else if (subject->name) {
        add_string(out, timeline, subject->name);
    } else if (subject->by == KNOWN_BY_CALL) {
        /* A call that can be suspended is a label already: that of the rest of it. */
        if (timeline_event(timeline, task->call.at).frame) {
            add_sort(out, subject);
            qualify_by_call(out, start, subject);
        } else {
            label_add_call(out, timeline, task->call.name, task->call.at);
        }
    } else if (subject->by == KNOWN_BY_EXCERPT) {
        add_string(out, timeline, task->excerpt);
    } else if (subject->by == KNOWN_BY_FUNCTION) {
        add_sort(out, subject);
        label_qualify_in(out, start, timeline, task->call.name);
    } else if (!task->subscription ||
               !label_add_job(out, timeline, task->subscription, subject->horizon)) {
        add_sort(out, subject);
        qualify_by_place(out, start, timeline, site_of(subject));
    }
}

/* Namesakes. */

typedef enum {
    BY_EXCERPT,
    BY_CALL,
    BY_CALLER,
    BY_DELAY,
    BY_LINE,
    BY_COUNT,
} Difference;

static bool is_job(const TimelineTask *task) {
    return task->kind == KIND_PROMISE || task->kind == KIND_AWAIT || task->kind == KIND_THENABLE;
}

/* A number that differs where the words for it would; 0 if the task has no such fact. */
static uint64_t fact_of(const Subject *subject, Difference difference) {
    const TimelineTask *task = subject->task;
    switch (difference) {
    case BY_EXCERPT:
        return task->excerpt;
    case BY_CALL:
        return is_job(task) ? 0 : (uint64_t)task->call.arguments << 32 | task->call.name;
    case BY_CALLER:
        return is_job(task) ? resumed_call(subject).caller : task->call.caller;
    case BY_DELAY:
        return (uint64_t)timeline_event(subject->timeline, task->created_at).delay_us;
    default:
        /* One function that awaits on two lines is told apart by its calls, as they go on. */
        return task->kind == KIND_AWAIT ? 0 : task->site.line;
    }
}

static const char *ordinal(uint32_t nth) {
    /* Translators: each of these four serves for many numbers, so one wording may do for all. */
    static const char *const forms[] = {N_("{label} ({number}th)"), N_("{label} ({number}st)"),
                                        N_("{label} ({number}nd)"), N_("{label} ({number}rd)")};
    return _(forms[nth % 10 < COUNT_OF(forms) && nth % 100 / 10 != 1 ? nth % 10 : 0]);
}

static void add_difference(Buf *out, size_t start, const Subject *subject, Difference difference) {
    const Timeline *timeline = subject->timeline;
    const TimelineTask *task = subject->task;
    switch (difference) {
    case BY_EXCERPT:
        buf_puts(out, ": ");
        add_string(out, timeline, task->excerpt);
        break;
    case BY_CALL:
        qualify_by_call(out, start, subject);
        break;
    case BY_CALLER:
        label_qualify_in(out, start, timeline, (TraceString)fact_of(subject, difference));
        break;
    case BY_DELAY:
        buf_puts(out, " (");
        text_add_duration(out, (int64_t)fact_of(subject, difference));
        buf_putc(out, ')');
        break;
    case BY_LINE:
        label_qualify(out, start, _("{label} (line {line})"), {"line", NUMBER(task->site.line)});
        break;
    default:
        label_qualify(out, start, ordinal(task->nth), {"number", NUMBER(task->nth)});
    }
}

static uint32_t first_start(const Timeline *timeline, const TimelineTask *task) {
    return task->first_run == TIMELINE_NEVER ? TIMELINE_NEVER
                                             : timeline_run(timeline, task->first_run)->started_at;
}

/* Whether `earlier` was still to run, for the first time or again, as `later` was made. */
static bool awaits_with(const Timeline *timeline, const TimelineTask *earlier,
                        const TimelineTask *later) {
    return earlier->cancelled_at > later->created_at &&
           (earlier->kind == KIND_INTERVAL || first_start(timeline, earlier) > later->created_at);
}

typedef struct {
    Subject items[2 * REACH];
    int count;
} Rivals;

static void add_rival(Rivals *rivals, const Subject *subject, TraceTask id) {
    Subject other = subject_of(subject->timeline, id, subject->horizon);
    if (other.name == subject->name &&
        resumed_call(&other).arguments == resumed_call(subject).arguments)
        rivals->items[rivals->count++] = other;
}

/* Later ones count only until the task starts, so a label that has been printed never changes. */
static void find_rivals(Rivals *rivals, const Subject *subject) {
    const Timeline *timeline = subject->timeline;
    const TimelineTask *task = subject->task;
    rivals->count = 0;
    TraceTask id = task->previous_namesake;
    for (int i = 0; id && i < REACH; i++, id = timeline_task(timeline, id)->previous_namesake)
        if (awaits_with(timeline, timeline_task(timeline, id), task))
            add_rival(rivals, subject, id);
    id = task->next_namesake;
    for (int i = 0; id && i < REACH; i++, id = timeline_task(timeline, id)->next_namesake) {
        uint32_t made_at = timeline_task(timeline, id)->created_at;
        if (made_at >= subject->horizon || made_at > first_start(timeline, task) ||
            made_at > task->cancelled_at)
            break;
        add_rival(rivals, subject, id);
    }
}

static bool sets_apart(const Subject *subject, const Rivals *rivals, Difference difference) {
    uint64_t fact = fact_of(subject, difference);
    for (int i = 0; fact && i < rivals->count; i++)
        if (fact_of(&rivals->items[i], difference) == fact)
            return false;
    return fact != 0;
}

void label_add_task(Buf *out, const Timeline *timeline, TraceTask id, uint32_t horizon) {
    Subject subject = subject_of(timeline, id, horizon);
    if (subject.task->is_past) {
        buf_puts(out, _("the dropped past"));
        return;
    }
    if (subject.task->kind == KIND_SCRIPT) {
        buf_puts(out, _("main script"));
        return;
    }
    size_t start = out->len;
    Rivals rivals;
    find_rivals(&rivals, &subject);
    /* In a crowd, namesakes out of reach may share any fact but their number. */
    Difference difference = rivals.count < REACH ? BY_EXCERPT : BY_COUNT;
    while (difference < BY_COUNT && !sets_apart(&subject, &rivals, difference))
        difference++;
    if (rivals.count && difference == BY_CALLER && !subject.name &&
        subject.by == KNOWN_BY_FUNCTION) {
        add_string(out, timeline, subject.task->call.name);
        buf_puts(out, "(…)");
    } else {
        add_stem(out, &subject);
    }
    if (rivals.count)
        add_difference(out, start, &subject, difference);
}

void label_add_task_handle(Buf *out, const Timeline *timeline, TraceTask id) {
    Subject subject = subject_of(timeline, id, TIMELINE_NEVER);
    const Language *before = lang_use(ENGLISH);
    if (subject.task->kind == KIND_SCRIPT) {
        buf_puts(out, "main script");
    } else if (subject.name) {
        add_string(out, timeline, subject.name);
    } else {
        add_sort(out, &subject);
        if (site_of(&subject).line)
            buf_printf(out, ":%u", site_of(&subject).line);
    }
    lang_use(before);
}
