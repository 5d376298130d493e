/* The finding `rejection`: a rejected promise that nobody handled. */
#include "findings/rules.h"

#include "base/scan.h"

#include <string.h>

/* For a reason that is no Error, Node's report opens with a paragraph of advice. */
static TimelineText rejection_reason(const TraceEvent *error) {
    static const char lead[] = "The promise rejected with the reason ";
    TimelineText message = phrase_error_message(error);
    const char *found = memmem(message.text, message.len, lead, strlen(lead));
    if (found == NULL) {
        return message;
    }
    const char *start = found + strlen(lead);
    const char *last = scan_last(start, '"', (size_t)(message.text + message.len - start));
    return last != NULL ? (TimelineText){start, (size_t)(last + 1 - start)} : message;
}

/* The promise whose rejection is the error at `at`, or 0 if the trace does not say. `next` is the
 * first aside that has not been looked at. */
static TracePromise find_unhandled(const Timeline *timeline, uint32_t at, uint32_t *next) {
    TracePromise promise = 0;
    for (uint32_t end = timeline_first_aside_from(timeline, at + 1); *next < end; ++*next) {
        TraceEvent aside = timeline_aside(timeline, *next);
        promise = aside.type == TRACE_UNHANDLED ? aside.promise : promise;
    }
    return promise;
}

static const char *function_phrase(Inquiry *inquiry, TraceString name) {
    const char *phrase = phrase_function(&inquiry->words, name);
    return *phrase ? phrase : _("the code");
}

/* The call of an async function, of a package or of Node hands its promise to the caller. Any
 * other is in the hands of the function that made it, and whether that returned it is not seen. */
static bool goes_to_caller(const TimelinePromise *promise) {
    return promise->by == AGENT_ASYNC || promise->internal;
}

static TraceSite drop_site(const TimelinePromise *promise) {
    return goes_to_caller(promise) ? promise->caller_site : promise->site;
}

/* Returns the end of the title. */
static const char *add_dropper(Inquiry *inquiry, Buf *text, const TimelinePromise *promise) {
    Phrases *words = &inquiry->words;
    const char *maker = function_phrase(inquiry, promise->name);
    const char *caller = function_phrase(inquiry, promise->caller);
    const char *at = phrase_at(words, drop_site(promise));
    const char *title = _("{function} dropped the promise{at}");
    if (goes_to_caller(promise)) {
        prose_add(
            text,
            promise->name
                ? _("The call of {function}{at} gave a promise that nothing awaited or caught.")
                : _("The call{at} gave a promise that nothing awaited or caught."),
            {"function", maker}, {"at", at});
        return phrase_say(words, title, {"function", caller}, {"at", at});
    }
    const char *dropped =
        phrase_say(words, promise->api ? _("the promise from {api}{at}") : _("the promise{at}"),
                   {"api", phrase_string(words, promise->api)}, {"at", at});
    prose_add(text,
              promise->caller_site.file ? _("Nothing awaited or caught {promise}; if that is "
                                            "returned, it is {caller}{at} that drops it.")
                                        : _("Nothing awaited or caught {promise}."),
              {"promise", dropped}, {"caller", caller},
              {"at", phrase_at(words, promise->caller_site)});
    if (promise->caller_site.file && promise->caller)
        title = _("{function}, or its caller {caller}, dropped the promise{at}");
    return phrase_say(words, title, {"function", maker}, {"caller", caller}, {"at", at});
}

static const char *consequence(const Inquiry *inquiry, const TraceEvent *error) {
    if (error->caught)
        return _("Only a global listener saw it.");
    return inquiry->graph->host == HOST_BROWSER ? _("A browser logs that and carries on.")
                                                : _("Node ends the process for that.");
}

static void report_rejection(Inquiry *inquiry, const TraceEvent *error, uint32_t at,
                             TracePromise id) {
    Phrases *words = &inquiry->words;
    const TimelinePromise *promise = id ? timeline_promise(inquiry->timeline, id) : NULL;
    bool has_dropper = promise && drop_site(promise).file;
    TraceSite site = has_dropper ? drop_site(promise) : error->site;
    /* A reason that is no Error has no stack, which leaves the callback in whose drain it came up.
     */
    if (!site.file)
        site = findings_users_site(inquiry, order_graph_node_at(inquiry->graph, at));
    inquiry->part = promise ? promise->made.part : timeline_part_at(inquiry->timeline, at);
    if (!findings_is_new(inquiry, FINDING_REJECTION, site))
        return;

    Buf text = {0};
    TimelineText message = rejection_reason(error);
    const char *title =
        phrase_say(words,
                   has_dropper ? _("nobody handled a rejection ({reason}): {dropped}")
                               : _("nobody handled a rejection ({reason})"),
                   {"reason", phrase_text(words, message.text, message.len)},
                   {"dropped", has_dropper ? add_dropper(inquiry, &text, promise) : ""});
    if (has_dropper && error->site.file)
        prose_add(&text, _("The error arose{at}."), {"at", phrase_at(words, error->site)});
    prose_add(&text, _("The promise still had no handler when the microtask queue ran empty."));
    prose_add(&text, consequence(inquiry, error));
    prose_add(&text, _("Await it inside try, or give it a catch() straight away: one added from a "
                       "later callback is too late."));
    Finding *finding = findings_add(inquiry, FINDING_REJECTION, site, at, title, &text);
    if (has_dropper) {
        finding->origin = error->site;
        finding->stack = async_stack_of_promise(inquiry->timeline, id);
    }
}

void findings_seek_rejections(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    if (!inquiry->graph->rejected)
        return;
    uint32_t next_aside = 0;
    for (uint32_t at = 0, count = timeline_count(timeline); at < count; at++) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type != TRACE_ERROR)
            continue;
        TracePromise promise = find_unhandled(timeline, at, &next_aside);
        if (event.reason == REASON_REJECTION)
            report_rejection(inquiry, &event, at, promise);
    }
}
