/* Findings about what was left undone: a rejection, an await, or work that kept the loop alive. */
#include "findings/rules.h"

#include "base/mem.h"
#include "order/source.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Node's exit code for a top-level await that never settled. */
    EXIT_UNSETTLED_AWAIT = 13
};

/* The user's line that a node goes back to: Node opens a server's socket from a tick of its own. */
static TraceSite users_site(const Inquiry *inquiry, uint32_t index) {
    while (index != 0 && findings_task(inquiry, index)->site.file == 0) {
        index = inquiry->graph->nodes[index].maker;
    }
    return findings_task(inquiry, index)->site;
}

/* For a reason that is no Error, Node's report opens with a paragraph of advice. */
static TimelineText rejection_reason(const TraceEvent *error) {
    static const char lead[] = "The promise rejected with the reason ";
    TimelineText message = phrase_error_message(error);
    const char *found = memmem(message.text, message.len, lead, strlen(lead));
    if (found == NULL) {
        return message;
    }
    const char *start = found + strlen(lead);
    const char *last = memrchr(start, '"', (size_t)(message.text + message.len - start));
    return last != NULL ? (TimelineText){start, (size_t)(last + 1 - start)} : message;
}

static void report_rejection(Inquiry *inquiry, const TraceEvent *error, uint32_t at) {
    /* Such a reason has no stack either, which leaves the callback in whose drain it came up. */
    TraceSite site = error->site.file != 0
                         ? error->site
                         : users_site(inquiry, order_graph_node_at(inquiry->graph, at));
    if (!findings_is_new(inquiry, FINDING_REJECTION, site)) {
        return;
    }
    const char *outcome = "Node ends the process for that";
    if (error->caught) {
        outcome = "Only a global listener saw it";
    } else if (inquiry->graph->host == HOST_BROWSER) {
        outcome = "A browser logs that and carries on";
    }
    Buf text = {0};
    buf_printf(&text,
               "The promise still had no handler when the microtask queue ran empty. %s. Await it "
               "inside try, or give it a catch() straight away: one added from a later callback is "
               "too late.",
               outcome);
    TimelineText message = rejection_reason(error);
    const char *title = phrase_printf(&inquiry->words, "nobody handled a rejection (%s)",
                                      phrase_text(&inquiry->words, message.text, message.len));
    findings_add(inquiry, FINDING_REJECTION, site, at, title, &text);
}

void findings_seek_rejections(Inquiry *inquiry) {
    if (!inquiry->graph->rejected) {
        return;
    }
    for (uint32_t at = 0, count = timeline_count(inquiry->timeline); at < count; at++) {
        TraceEvent event = timeline_event(inquiry->timeline, at);
        if (event.type == TRACE_ERROR && event.reason == REASON_REJECTION) {
            report_rejection(inquiry, &event, at);
        }
    }
}

static bool keeps_alive(const OrderNode *node) {
    return (node->flags & NODE_REF) && !(node->flags & NODE_CANCELLED);
}

/* The event at which the program began to exit, or TIMELINE_NEVER. */
static uint32_t exit_phase_at(const Timeline *timeline) {
    for (uint32_t at = timeline_count(timeline); at-- > 0;) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type == TRACE_PHASE) {
            return event.phase == PHASE_EXIT ? at : TIMELINE_NEVER;
        }
    }
    return TIMELINE_NEVER;
}

/* Under Node, a callback that calls process.exit() shows only as one whose end was not seen. */
static bool called_exit(const Timeline *timeline) {
    uint32_t at = exit_phase_at(timeline);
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
        if (keeps_alive(&graph->nodes[i]) && !findings_task(inquiry, i)->internal) {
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

static const char *remedy(const OrderNode *node) {
    switch (node->kind) {
    case KIND_INTERVAL:
        return "An interval repeats until clearInterval() is called, or unref() lets the program "
               "end without it.";
    case KIND_TIMEOUT:
        return "Clear it when it is no longer needed, or unref() it to let the program end sooner.";
    case KIND_IMMEDIATE:
    case KIND_FRAME:
    case KIND_MESSAGE:
        return "If each one schedules the next, the chain needs a way to end.";
    case KIND_NET:
        return "A server or socket holds the loop open until it is closed or unref()'d.";
    default:
        return "The loop waits for whatever it has been asked to do.";
    }
}

static void report_alive(Inquiry *inquiry, uint32_t index) {
    const OrderNode *node = &inquiry->graph->nodes[index];
    const TimelineTask *task = findings_task(inquiry, index);
    TraceSite site = users_site(inquiry, index);
    if (!findings_is_new(inquiry, FINDING_ALIVE, site)) {
        return;
    }
    Phrases *words = &inquiry->words;
    Buf text = {0};
    buf_printf(&text, "When the run was stopped, the loop was still waiting on %s",
               node->kind == KIND_NET ? "a server or socket" : phrase_kind(words, node->task));
    if (task->api != 0) {
        buf_printf(&text, ", from %s", phrase_string(words, task->api));
    }
    if (task->last_run != TIMELINE_NEVER) {
        buf_printf(
            &text, ", which had run %s",
            phrase_count(words, timeline_run(inquiry->timeline, task->last_run)->run, "time"));
    }
    buf_printf(&text, ". %s", remedy(node));
    bool nameless = node->kind == KIND_NET && task->name == 0 && task->api == 0;
    const char *title =
        phrase_printf(words, "%s is keeping the loop alive",
                      nameless ? "a server or socket" : phrase_task(words, node->task));
    findings_add(inquiry, FINDING_ALIVE, site, node->made_at, title, &text);
}

void findings_seek_alive(Inquiry *inquiry) {
    const OrderGraph *graph = inquiry->graph;
    if (!findings_was_cut_short(inquiry) || inquiry->loop_stuck ||
        exit_phase_at(inquiry->timeline) != TIMELINE_NEVER) {
        return;
    }
    for (uint32_t i = graph->run_count; i < graph->count; i++) {
        if (graph->nodes[i].root == i && keeps_alive(&graph->nodes[i])) {
            report_alive(inquiry, i);
        }
    }
    /* The run may have been stopped just when the culprit was running rather than waiting. */
    uint32_t running = graph->nodes[graph->run_count - 1].root;
    const TimelineTask *task = findings_task(inquiry, running);
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    bool killed = finish != NULL && finish->signal != 0 && finish->reason == REASON_NONE;
    bool repeats = task->kind == KIND_INTERVAL && task->cancelled_at == TIMELINE_NEVER &&
                   timeline_run(inquiry->timeline, running)->waited_at == task->last_wait_at;
    if (running != 0 && (repeats || (inquiry->kept[FINDING_ALIVE] == 0 && !killed)) &&
        keeps_alive(&graph->nodes[running]) && !task->internal) {
        report_alive(inquiry, running);
    }
}
