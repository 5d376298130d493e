/* The finding for what kept the loop alive when the run was stopped. */
#include "findings/rules.h"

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
    TraceSite site = findings_users_site(inquiry, index);
    if (!findings_is_new(inquiry, FINDING_ALIVE, site)) {
        return;
    }
    Phrases *words = &inquiry->words;
    Buf text = {0};
    buf_printf(&text, "%s, the loop was still waiting on %s",
               timeline_finish(inquiry->timeline) ? "When the run was stopped"
                                                  : "At the end of the trace so far",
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
    bool loop_began = timeline_run(inquiry->timeline, 0)->ended_at != TIMELINE_NEVER;
    if (!loop_began || !findings_was_stopped(inquiry) || inquiry->loop_stuck ||
        findings_exit_phase_at(inquiry->timeline) != TIMELINE_NEVER) {
        return;
    }
    for (uint32_t i = graph->run_count; i < graph->count; i++) {
        if (graph->nodes[i].root == i && findings_keeps_alive(&graph->nodes[i])) {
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
        findings_keeps_alive(&graph->nodes[running]) && !task->internal) {
        report_alive(inquiry, running);
    }
}
