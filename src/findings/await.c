/* The finding `await`: a wait that never ended. */
#include "findings/rules.h"

#include "base/mem.h"
#include "order/source.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Node's exit code for a top-level await that never settled. */
    EXIT_UNSETTLED_AWAIT = 13
};

/* Under Node, a callback that calls process.exit() shows only as one whose end was not seen. */
static bool called_exit(const Timeline *timeline) {
    uint32_t at = findings_exit_phase_at(timeline);
    if (at == TIMELINE_NEVER) {
        return false;
    }
    TraceEvent before = timeline_event(timeline, at - 1);
    return timeline_run_around(timeline, at) != TIMELINE_NEVER ||
           (before.type == TRACE_END && before.inferred &&
            order_source_mentions(timeline, "exit("));
}

/* Whether the program ended because it had nothing left to do. */
static bool ran_dry(const Inquiry *inquiry) {
    const OrderGraph *graph = inquiry->graph;
    if (findings_was_cut_short(inquiry) || called_exit(inquiry->timeline)) {
        return false;
    }
    for (uint32_t i = graph->run_count; i < graph->count; i++) {
        if (findings_keeps_alive(&graph->nodes[i]) && !findings_task(inquiry, i)->internal) {
            return false;
        }
    }
    return true;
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

static const char top_level[] = "the module's top level";

static const char *function_phrase(Inquiry *inquiry, TraceString name) {
    const char *phrase = name != 0 ? phrase_string(&inquiry->words, name) : "an anonymous function";
    return strcmp(phrase, "(module)") == 0 ? top_level : phrase;
}

static void report_await(Inquiry *inquiry, TraceSite site, uint32_t at, const char *function) {
    if (!findings_is_new(inquiry, FINDING_AWAIT, site)) {
        return;
    }
    Buf text = {0};
    buf_puts(&text,
             "Its promise was still pending when the loop ran out of work, so the code after "
             "it never ran. A pending promise does not keep a program alive. Look for a path "
             "that calls neither resolve nor reject, or an event that had already fired.");
    const char *title = phrase_printf(&inquiry->words, "an await in %s never resumed", function);
    findings_add(inquiry, FINDING_AWAIT, site, at, title, &text);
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

/* Returns false after a crash, which leaves frames waiting through no fault of theirs. */
static bool find_suspended(const Timeline *timeline, Suspended *suspended) {
    for (uint32_t at = 0, count = timeline_count(timeline); at < count; at++) {
        TraceEvent event = timeline_event(timeline, at);
        bool suspends = event.type == TRACE_RETURN && event.reason == REASON_AWAIT;
        if ((suspends || event.type == TRACE_CALL) && event.frame != 0 && event.frame < count) {
            suspended_set(suspended, event.frame, suspends && !event.internal ? at : 0);
        } else if (event.type == TRACE_ERROR && !event.caught &&
                   timeline_begin(timeline)->host != HOST_BROWSER) {
            return false;
        }
    }
    return true;
}

void findings_seek_awaits(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    Suspended suspended = {0};
    if (!ran_dry(inquiry)) {
        return;
    }
    size_t frames = find_suspended(timeline, &suspended) ? suspended.count : 0;
    for (size_t frame = 0; frame < frames; frame++) {
        uint32_t at = suspended.awaits[frame];
        if (at != 0) {
            report_await(inquiry, timeline_event(timeline, at).site, at,
                         function_phrase(inquiry, suspended_function(timeline, at)));
        }
    }
    free(suspended.awaits);
    if (inquiry->kept[FINDING_AWAIT] == 0 &&
        timeline_finish(timeline)->code == EXIT_UNSETTLED_AWAIT) {
        TraceSite module = {.file = timeline_begin(timeline)->site.file};
        report_await(inquiry, module, timeline_count(timeline) - 1, top_level);
    }
}
