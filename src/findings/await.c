/* The finding `await`: an await or a then() whose promise never settled.
 *
 * Once the loop has run out of work, that is so of every wait still open. In a process that had
 * more to do, it is said only of one that holds up a request or made a test fail, with nothing
 * under way that could end it. All that come down to one promise are one finding. */
#include "findings/waits.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Node's exit code for a top-level await that never settled. */
    EXIT_UNSETTLED_AWAIT = 13,
    MAX_NAMED_WAITERS = 4,
};

static const char top_level[] = N_("the module's top level");

typedef struct {
    bool called_exit;
    bool ran_dry;
    uint32_t unwatched_at; /* from this position on, promises may be missing */
} Ending;

/* A recording with no exit event shows the call only as a callback whose end was not seen. */
static bool exited_in_callback(const Timeline *timeline) {
    uint32_t at = findings_exit_phase_at(timeline);
    if (at == TIMELINE_NEVER || at == 0)
        return false;
    TraceEvent before = timeline_event(timeline, at - 1);
    return timeline_run_around(timeline, at) != TIMELINE_NEVER ||
           (!timeline_aside_count(timeline) && before.type == TRACE_END && before.inferred);
}

/* Whether the loop had run out of work by then. */
static bool is_exiting(const Timeline *timeline, uint32_t position) {
    return position > findings_exit_phase_at(timeline);
}

static Ending find_ending(const Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    const OrderGraph *graph = inquiry->graph;
    Ending ending = {.called_exit = exited_in_callback(timeline), .unwatched_at = TIMELINE_NEVER};
    for (uint32_t nth = timeline_aside_count(timeline); nth-- > 0;) {
        TraceType type = timeline_aside(timeline, nth).type;
        if (type == TRACE_EXIT)
            ending.called_exit |= !is_exiting(timeline, timeline_aside_position(timeline, nth));
        else if (type == TRACE_UNWATCHED)
            ending.unwatched_at = timeline_aside_position(timeline, nth);
    }
    /* A crash leaves code waiting through no fault of its own. */
    ending.ran_dry =
        !findings_was_cut_short(inquiry) && !ending.called_exit && !timeline_crash(timeline);
    for (uint32_t i = graph->run_count; i < graph->count; i++)
        ending.ran_dry &=
            !findings_keeps_alive(&graph->nodes[i]) || findings_task(inquiry, i)->internal;
    return ending;
}

static const char *function_phrase(Inquiry *inquiry, TraceString name) {
    const char *phrase =
        name != 0 ? phrase_string(&inquiry->words, name) : _("an anonymous function");
    return strcmp(phrase, "(module)") == 0 ? _(top_level) : phrase;
}

static const char advice[] = N_(
    "Look for a path that calls neither resolve nor reject, or an event that had already fired.");

/* Where no subscriptions say what waits, a frame that was never resumed still shows that it does.
 */

static void report_frame(Inquiry *inquiry, TraceSite site, uint32_t at, const char *function) {
    if (!findings_is_new(inquiry, FINDING_AWAIT, site))
        return;
    Buf text = {0};
    prose_add(&text, _("Its promise was still pending when the loop ran out of work, so the code "
                       "after it never ran. A pending promise does not keep a program alive."));
    prose_add(&text, _(advice));
    const char *title = phrase_say(&inquiry->words, _("an await in {function} never resumed"),
                                   {"function", function});
    findings_add(inquiry, FINDING_AWAIT, site, at, title, &text);
}

/* The name of the function whose frame the return at `at` pops. */
static TraceString suspended_function(const Timeline *timeline, uint32_t at) {
    for (uint32_t depth = 1; at-- > 0;) {
        TraceEvent event = timeline_event(timeline, at);
        depth += event.type == TRACE_RETURN;
        if (event.type == TRACE_CALL && --depth == 0) {
            return event.name;
        }
    }
    return 0;
}

/* For each frame, the await at which it is suspended when the trace ends; 0 for none. */
typedef struct {
    uint32_t *awaits;
    size_t count;
    size_t capacity;
} Suspended;

static void suspended_set(Suspended *suspended, uint32_t frame, uint32_t at) {
    if (frame >= suspended->count) {
        suspended->awaits = mem_reserve(suspended->awaits, &suspended->capacity, (size_t)frame + 1,
                                        sizeof(uint32_t));
        memset(suspended->awaits + suspended->count, 0,
               (frame + 1 - suspended->count) * sizeof(uint32_t));
        suspended->count = (size_t)frame + 1;
    }
    suspended->awaits[frame] = at;
}

static void seek_frames(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    Suspended suspended = {0};
    for (uint32_t at = 0, count = timeline_count(timeline); at < count; at++) {
        TraceEvent event = timeline_event(timeline, at);
        bool suspends = event.type == TRACE_RETURN && event.reason == REASON_AWAIT;
        if ((suspends || event.type == TRACE_CALL) && event.frame != 0 && event.frame < count)
            suspended_set(&suspended, event.frame, suspends && !event.internal ? at : 0);
    }
    for (size_t frame = 0; frame < suspended.count; frame++) {
        uint32_t at = suspended.awaits[frame];
        if (at != 0)
            report_frame(inquiry, timeline_event(timeline, at).site, at,
                         function_phrase(inquiry, suspended_function(timeline, at)));
    }
    free(suspended.awaits);
}

/* From subscriptions. */

typedef struct {
    TracePromise root;
    uint32_t depth;
    TraceSubscription id;
} Fault;

typedef struct {
    Inquiry *inquiry;
    Ending ending;
    Waits waits;
    Fault *faults; /* by root, and for each from the nearest up */
    size_t count, capacity;

} Search;

/* A catch() or a finally() is for what may happen, and a then() for what should. */
static bool expects_to_run(const Timeline *timeline, const TimelineSubscription *wait) {
    if (wait->internal || wait->by == AGENT_AWAIT)
        return !wait->internal;
    return wait->by == AGENT_THEN && wait->only != OUTCOME_REJECTED &&
           strcmp(timeline_string(timeline, wait->api), "finally") != 0;
}

/* The test that failed while it waited, or the request that got no answer; otherwise NULL. */
static const TimelinePart *part_held_up(const Timeline *timeline,
                                        const TimelineSubscription *wait) {
    const TimelinePart *part = wait->made.part ? timeline_part(timeline, wait->made.part) : NULL;
    if (!part || part->ended_at < wait->made.position)
        return NULL;
    bool went_well = part->kind == PART_TEST ? part->verdict && part->verdict != VERDICT_FAILED
                                             : part->code != 0;
    return went_well ? NULL : part;
}

static bool is_fault(Search *search, const TimelineSubscription *wait, TracePromise root) {
    Inquiry *inquiry = search->inquiry;
    const Timeline *timeline = inquiry->timeline;
    const TimelinePart *part = part_held_up(timeline, wait);
    if (!part && wait->made.part && timeline_part(timeline, wait->made.part)->kind == PART_TEST) {
        findings_note_gap(
            inquiry, _("waits that a test which passed left open, since that may be its point"));
        return false;
    }
    if (search->ending.ran_dry)
        return true;
    bool has_failed = part && part->verdict == VERDICT_FAILED;
    const TraceEvent *finish = timeline_finish(timeline);
    bool lived_on =
        !inquiry->loop_stuck && !timeline_was_dismissed(timeline) &&
        (!finish || finish->limit || finish->reason == REASON_STOPPED || timeline_is_cut(timeline));
    if (!has_failed && !lived_on) {
        if (search->ending.called_exit &&
            timeline_part_within(timeline, wait->made.part, inquiry->only))
            findings_note_gap(inquiry,
                              _("waits that were still open when process.exit() was called"));
        return false;
    }
    int64_t waited_us = findings_us_since(inquiry, wait->made.time_us);
    bool is_stuck = part && (has_failed || waited_us >= FINDINGS_LONG_WAIT_US) &&
                    !waits_could_end(&search->waits, wait, root);
    if (!is_stuck)
        findings_note_gap(
            inquiry,
            _("waits that were still open at the end, and that a later event could have ended"));
    return is_stuck;
}

static int compare_faults(const void *left, const void *right) {
    const Fault *a = left;
    const Fault *b = right;
    if (a->root != b->root)
        return a->root < b->root ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static void gather(Search *search) {
    const Timeline *timeline = search->inquiry->timeline;
    for (TraceSubscription id = timeline_subscription_count(timeline); id; id--) {
        const TimelineSubscription *wait = timeline_subscription(timeline, id);
        /* Without its result there is no telling whether it lost a race. */
        bool is_known = wait->result || wait->made.position < search->ending.unwatched_at;
        if (!waits_is_open(&search->waits, wait) || !expects_to_run(timeline, wait) || !is_known ||
            waits_has_lost(&search->waits, wait))
            continue;
        TracePromise root = waits_root(&search->waits, wait->promise);
        if (!is_fault(search, wait, root))
            continue;
        search->faults =
            mem_reserve(search->faults, &search->capacity, search->count + 1, sizeof(Fault));
        search->faults[search->count++] = (Fault){root, search->waits.depths[wait->promise], id};
    }
    if (search->count)
        qsort(search->faults, search->count, sizeof(Fault), compare_faults);
}

/* A module's body is an async function with no name and no caller. */
static bool is_module(const Timeline *timeline, const TimelineSubscription *wait) {
    const TimelinePromise *call = wait->result ? timeline_promise(timeline, wait->result) : NULL;
    const TraceEvent *finish = timeline_finish(timeline);
    return finish && finish->code == EXIT_UNSETTLED_AWAIT && !wait->name &&
           (!call || (!call->caller_site.file && call->site.line == 1));
}

static const char *waiter_phrase(Inquiry *inquiry, const TimelineSubscription *wait) {
    if (wait->by != AGENT_AWAIT)
        return wait->name ? phrase_string(&inquiry->words, wait->name) : _("a then() callback");
    return is_module(inquiry->timeline, wait) ? _(top_level) : function_phrase(inquiry, wait->name);
}

static TraceSite users_site_of(const TimelinePromise *promise) {
    return promise->internal && promise->caller_site.file ? promise->caller_site : promise->site;
}

/* "the promise of line 2". */
static const char *promise_phrase(Inquiry *inquiry, const TimelinePromise *promise) {
    const char *place = phrase_place(&inquiry->words, users_site_of(promise));
    return phrase_say(&inquiry->words, *place ? _("the promise of {place}") : _("its promise"),
                      {"place", place});
}

static void add_origin(Search *search, Buf *text, TracePromise root) {
    Phrases *words = &search->inquiry->words;
    const TimelinePromise *promise = timeline_promise(search->inquiry->timeline, root);
    if (waits_source(&search->waits, root)) {
        prose_add(text, _("That promise is itself waiting for the code that waits on it."));
        return;
    }
    if (!users_site_of(promise).file)
        return;
    const char *maker = phrase_function(words, promise->name);
    const char *by_api = *maker ? _("That promise was made by {api} in {function}{at}, at {time}.")
                                : _("That promise was made by {api}{at}, at {time}.");
    const char *plain = *maker ? _("That promise was made in {function}{at}, at {time}.")
                               : _("That promise was made{at}, at {time}.");
    prose_add(text, promise->api ? by_api : plain, {"api", phrase_string(words, promise->api)},
              {"function", maker},
              {"at", phrase_at(words, promise->site.file ? promise->site : promise->caller_site)},
              {"time", DURATION(promise->made.time_us)});
}

static bool is_same_place(const TimelineSubscription *a, const TimelineSubscription *b) {
    return a->site.file == b->site.file && a->site.line == b->site.line && a->name == b->name;
}

static void add_waiters(Search *search, Buf *text, const Fault *faults, size_t count) {
    Inquiry *inquiry = search->inquiry;
    const TimelineSubscription *named[MAX_NAMED_WAITERS];
    uint32_t named_count = 0;
    uint32_t others = 0;
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        const TimelineSubscription *wait = timeline_subscription(inquiry->timeline, fault->id);
        bool is_new = named_count < MAX_NAMED_WAITERS;
        for (uint32_t i = 0; is_new && i < named_count; i++)
            is_new = !is_same_place(named[i], wait);
        if (is_new)
            named[named_count++] = wait;
        others += !is_new;
    }
    if (named_count + others == 1)
        return;
    Buf list = {0};
    for (uint32_t i = 0; i < named_count; i++)
        prose_join_name(&list, phrase_placed(&inquiry->words, waiter_phrase(inquiry, named[i]),
                                             named[i]->site));
    prose_add(text,
              others ? P_("Held up by it: {list}, and {count} more.",
                          "Held up by it: {list}, and {count} more.", others)
                     : _("Held up by it: {list}."),
              {"list", phrase_keep(&inquiry->words, &list)}, {"count", NUMBER(others)});
}

static const char *title_for(const TimelineSubscription *wait, const TimelinePart *part) {
    if (!part)
        return wait->by == AGENT_AWAIT
                   ? _("an await in {waiter} never resumed, since {promise} never settled")
                   : _("{waiter} never ran, since {promise} never settled");
    if (part->kind == PART_REQUEST)
        return _("{waiter} is stuck on {promise}, and {name} is unanswered");
    return part->verdict ? _("{waiter} is stuck on {promise}, and the test \"{name}\" failed")
                         : _("{waiter} is stuck on {promise}, and the test \"{name}\" never ended");
}

static void report(Search *search, const Fault *faults, size_t count) {
    Inquiry *inquiry = search->inquiry;
    const Timeline *timeline = inquiry->timeline;
    TracePromise root = faults->root;
    const TimelineSubscription *wait = timeline_subscription(timeline, faults->id);
    const TimelinePart *part = NULL;
    inquiry->part = wait->made.part;
    for (size_t i = 0; i < count; i++) {
        const TimelineSubscription *other = timeline_subscription(timeline, faults[i].id);
        const TimelinePart *held_up = part_held_up(timeline, other);
        inquiry->is_stuck[other->made.part] |= held_up != NULL;
        if (held_up && !part && timeline_part_within(timeline, other->made.part, inquiry->only)) {
            part = held_up;
            inquiry->part = other->made.part;
        }
    }
    if (!findings_is_new(inquiry, FINDING_AWAIT, wait->site))
        return;

    Buf text = {0};
    add_origin(search, &text, root);
    add_waiters(search, &text, faults, count);
    if (search->ending.ran_dry)
        prose_add(&text, _("It was still pending when the loop ran out of work: a pending promise "
                           "does not keep a program alive."));
    else
        prose_add(&text,
                  _("After {time}, no timer, I/O or child was pending for it. Only some new event "
                    "could still settle it, as in a long poll: if one is meant to, all is well."),
                  {"time", DURATION(findings_us_since(search->inquiry, wait->made.time_us))});
    prose_add(&text, _(advice));
    const TimelinePromise *promise = timeline_promise(timeline, root);
    const char *title = phrase_say(
        &inquiry->words, title_for(wait, part), {"waiter", waiter_phrase(inquiry, wait)},
        {"promise", promise_phrase(inquiry, promise)},
        {"name", part ? phrase_text(&inquiry->words, part->name.text, part->name.len) : ""});
    uint32_t position = wait->inferred ? promise->made.position : wait->made.position;
    Finding *finding = findings_add(inquiry, FINDING_AWAIT, wait->site,
                                    MIN(position, timeline_count(timeline) - 1), title, &text);
    finding->origin = users_site_of(promise);
    finding->stack = async_stack_of_subscription(timeline, faults->id);
}

static void seek_subscriptions(Inquiry *inquiry, Ending ending) {
    Search search = {.inquiry = inquiry, .ending = ending};
    waits_init(&search.waits, inquiry);
    gather(&search);
    for (size_t first = 0, end = 0; first < search.count; first = end) {
        while (end < search.count && search.faults[end].root == search.faults[first].root)
            end++;
        report(&search, search.faults + first, end - first);
    }
    waits_done(&search.waits);
    free(search.faults);
}

void findings_seek_awaits(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    Ending ending = find_ending(inquiry);
    inquiry->part = 0;
    /* The built-in loop stops for good, and so misses that a promise has settled after all. */
    bool is_followed = timeline_subscription_count(timeline) &&
                       (ending.unwatched_at == TIMELINE_NEVER || inquiry->graph->host == HOST_NODE);
    if (ending.unwatched_at != TIMELINE_NEVER && inquiry->graph->host == HOST_NODE)
        findings_note_gap(inquiry,
                          _("who made and awaited the promises of a hot loop (try --detail full)"));
    else if (ending.unwatched_at != TIMELINE_NEVER)
        findings_note_gap(
            inquiry, _("who waits on a promise or drops it, as there were too many to follow"));
    if (is_followed)
        seek_subscriptions(inquiry, ending);
    else if (ending.ran_dry)
        seek_frames(inquiry);
    if (ending.ran_dry && inquiry->kept[FINDING_AWAIT] == 0 &&
        timeline_finish(timeline)->code == EXIT_UNSETTLED_AWAIT) {
        TraceSite module = {.file = timeline_begin(timeline)->site.file};
        report_frame(inquiry, module, timeline_count(timeline) - 1, _(top_level));
    }
}
