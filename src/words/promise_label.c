#include "words/promise_label.h"

#include "base/text.h"
#include "words/label.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* So many promises are compared with each other. Any later one has its number added. */
    MAX_COMPARED = 99,
    /* A longer excerpt would be cut to an opening that it shares with others. */
    MAX_EXCERPT_COLS = 20,
    /* An async function makes few promises before its first await. */
    ASYNC_REACH = 16,
};

/* The words of a label: `head`, `head(inside)`, or the call. Equal stems read the same. */
typedef struct {
    TraceString head, inside;
    TraceAgent by;
    uint32_t arguments;
    bool is_call;
} Stem;

static void add_string(Buf *out, const Timeline *timeline, TraceString id) {
    const char *text = timeline_string(timeline, id);
    text_add_safe(out, text, strlen(text));
}

/* The then() that made it. Any later source is what it went on to follow. */
static TraceString callback_of(const Timeline *timeline, const TimelinePromise *promise) {
    if (!promise->first_source)
        return 0;
    const TimelineSubscription *wait = timeline_subscription(timeline, promise->first_source);
    const char *excerpt = timeline_string(timeline, wait->excerpt);
    if (wait->name || text_width(excerpt, strlen(excerpt)) > MAX_EXCERPT_COLS)
        return wait->name;
    return wait->excerpt;
}

/* Whether the function that made it can be suspended. Under Node, only a call that resumes says so.
 */
static bool is_made_in_async_call(const Timeline *timeline, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    for (TracePromise at = id; --at && id - at <= ASYNC_REACH;)
        if (timeline_promise(timeline, at)->by == AGENT_ASYNC &&
            !timeline_promise(timeline, at)->api &&
            timeline_promise(timeline, at)->name == promise->name)
            return true;
    return promise->call.name && timeline_event(timeline, promise->call.at).frame;
}

/* A function that makes a promise with `new` nearly always returns it to its caller. But the call
 * of an async one is the label of its own promise. */
static bool goes_by_call(const Timeline *timeline, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    if (!label_is_function(timeline, promise->name))
        return promise->by == AGENT_ASYNC && promise->call.arguments;
    if (promise->by != AGENT_CONSTRUCTOR)
        return promise->by == AGENT_ASYNC && !promise->api;
    return promise->caller_site.file && !is_made_in_async_call(timeline, id);
}

static Stem stem_of(const Timeline *timeline, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    if (goes_by_call(timeline, id))
        return (Stem){promise->name, .arguments = promise->call.arguments, .is_call = true};
    return (Stem){promise->api, promise->by == AGENT_THEN ? callback_of(timeline, promise) : 0,
                  .by = promise->api ? AGENT_NONE : promise->by};
}

static bool is_same_stem(Stem a, Stem b) {
    return a.head == b.head && a.inside == b.inside && a.by == b.by && a.arguments == b.arguments &&
           a.is_call == b.is_call;
}

/* That of a module's top level, which has an await. */
static bool is_modules(const TimelinePromise *promise) {
    return promise->by == AGENT_ASYNC && !promise->caller_site.file && promise->site.line == 1 &&
           promise->site.column == 1;
}

static void add_stem(Buf *out, const Timeline *timeline, const TimelinePromise *promise,
                     Stem stem) {
    if (stem.arguments) {
        label_add_call(out, timeline, stem.head, promise->call.at);
        return;
    }
    if (stem.head)
        add_string(out, timeline, stem.head);
    else if (is_modules(promise))
        buf_puts(out, _("the module"));
    else
        buf_puts(out, stem.by == AGENT_ASYNC ? _("async function") : _("the host"));
    if (stem.is_call || stem.inside || (stem.head && promise->by == AGENT_ASYNC)) {
        buf_putc(out, '(');
        add_string(out, timeline, stem.inside);
        buf_putc(out, ')');
    }
}

/* That of the user's call, if the promise goes by it or was made for it. */
static uint32_t line_of(const TimelinePromise *promise, Stem stem) {
    return (stem.is_call || promise->internal ? promise->caller_site : promise->site).line;
}

static TraceString caller_of(const Timeline *timeline, const TimelinePromise *promise, Stem stem) {
    TraceString name = stem.is_call || promise->internal ? promise->caller : promise->name;
    return label_is_function(timeline, name) ? name : 0;
}

typedef struct {
    uint32_t count, earlier;
    bool share_caller, share_line;
} Rivals;

static bool is_awaited_by_user(const Timeline *timeline, const TimelinePromise *promise) {
    if (!promise->first_waiter)
        return false;
    const TimelineSubscription *wait = timeline_subscription(timeline, promise->first_waiter);
    return !wait->internal || (wait->result && !timeline_promise(timeline, wait->result)->internal);
}

static Rivals find_rivals(const Timeline *timeline, TracePromise id, Stem stem, uint32_t horizon) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    Rivals rivals = {0};
    for (TracePromise at = 1; at <= MIN(timeline_promise_count(timeline), MAX_COMPARED); at++) {
        const TimelinePromise *other = timeline_promise(timeline, at);
        if (at == id || other->made.position > horizon ||
            (other->internal && !is_awaited_by_user(timeline, other)) ||
            (other->api != promise->api && other->name != promise->name) ||
            !is_same_stem(stem_of(timeline, at), stem))
            continue;
        rivals.count++;
        rivals.earlier += at < id;
        rivals.share_caller |=
            caller_of(timeline, other, stem) == caller_of(timeline, promise, stem);
        rivals.share_line |= line_of(other, stem) == line_of(promise, stem);
    }
    return rivals;
}

void label_add_promise(Buf *out, const Timeline *timeline, TracePromise id, uint32_t horizon) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    Stem stem = stem_of(timeline, id);
    size_t start = out->len;
    add_stem(out, timeline, promise, stem);
    if (id > MAX_COMPARED) {
        buf_printf(out, " #%u", id);
        return;
    }
    Rivals rivals = find_rivals(timeline, id, stem, horizon);
    TraceString caller = caller_of(timeline, promise, stem);
    uint32_t line = line_of(promise, stem);
    if (rivals.count && caller && !rivals.share_caller) {
        label_qualify_in(out, start, timeline, caller);
    } else if (rivals.count && (rivals.share_line || !line)) {
        buf_printf(out, " #%u", rivals.earlier + 1);
    } else if (rivals.count || (line && (promise->by == AGENT_THEN ? !stem.inside
                                                                   : !stem.head && !stem.is_call &&
                                                                         !is_modules(promise)))) {
        label_qualify(out, start, _("{label} (line {line})"), {"line", NUMBER(line)});
    }
}

void label_add_promise_origin(Buf *out, const Timeline *timeline, TracePromise id,
                              uint32_t horizon) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    Stem stem = stem_of(timeline, id);
    bool is_literal = promise->by == AGENT_CONSTRUCTOR || promise->by == AGENT_VALUE;
    if (is_literal && !stem.is_call && !promise->internal && id <= MAX_COMPARED &&
        !find_rivals(timeline, id, stem, horizon).share_line)
        lang_add(out, C_("the promise of", "line {line}"), {"line", NUMBER(promise->site.line)});
    else
        label_add_promise(out, timeline, id, horizon);
}

bool label_is_passed_by(const Timeline *timeline, const TimelineSubscription *wait) {
    if (!wait->only || !wait->promise)
        return false;
    const TimelinePromise *promise = timeline_promise(timeline, wait->promise);
    return !timeline_is_pending(promise) && promise->outcome != wait->only;
}

bool label_add_job(Buf *out, const Timeline *timeline, TraceSubscription id, uint32_t horizon) {
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    bool serves_user = wait->result && !timeline_promise(timeline, wait->result)->internal;
    bool has_callback = wait->name || wait->excerpt;
    bool hides_callback = label_is_passed_by(timeline, wait) ||
                          strcmp(timeline_string(timeline, wait->api), "finally") == 0;
    if (!serves_user || wait->by == AGENT_AWAIT ||
        (wait->by == AGENT_THEN && !(has_callback && hides_callback)))
        return false;
    size_t start = out->len;
    label_add_waiter(out, timeline, id, horizon);
    if (wait->by == AGENT_ADOPTION)
        label_qualify(out, start, _("resolve of {label}"));
    if (label_is_passed_by(timeline, wait))
        label_qualify(out, start, _("{label} (skipped)"));
    return true;
}

void label_add_waiter(Buf *out, const Timeline *timeline, TraceSubscription id, uint32_t horizon) {
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    const TimelinePromise *result = wait->result ? timeline_promise(timeline, wait->result) : NULL;
    if (result && (wait->by == AGENT_COMBINATOR || wait->by == AGENT_ADOPTION)) {
        label_add_promise(out, timeline, wait->result, horizon);
    } else if (result && wait->by == AGENT_AWAIT && result->call.arguments) {
        label_add_call(out, timeline, result->name, result->call.at);
    } else if (label_is_function(timeline, wait->name) || wait->excerpt) {
        add_string(out, timeline, wait->name ? wait->name : wait->excerpt);
    } else {
        size_t start = out->len;
        buf_puts(out, wait->by == AGENT_AWAIT  ? "await"
                      : wait->by == AGENT_THEN ? C_("label", "callback")
                                               : _("the host"));
        if (wait->site.line)
            label_qualify(out, start, _("{label} on line {line}"),
                          {"line", NUMBER(wait->site.line)});
    }
}

TimelineText label_promise_value(const Timeline *timeline, TracePromise id) {
    const TimelinePromise *promise = timeline_promise(timeline, id);
    if (timeline_is_pending(promise))
        return (TimelineText){0};
    TraceEvent settle = timeline_aside(timeline, promise->settled.aside);
    return (TimelineText){settle.text, settle.text_len};
}
