/* The `blocking` finding: work that was held up by one long callback. */
#include "findings/delays.h"

enum {
    MAX_NAMED_TIMERS = 3,
    /* The line that was running is looked for this many events back. */
    MAX_EVENTS_TO_LINE = 64,
    /* A limit that falls this early in a callback says more of the limit than of the callback. */
    MIN_ENDLESS_EVENTS = 1000,
};

typedef struct {
    uint32_t run;
    uint32_t ended_at; /* or the last event, for one that never returned */
    int64_t start_us, end_us;
    bool endless;
    uint32_t late[MAX_NAMED_TIMERS];
    uint32_t late_count;
} Block;

static void find_late_timers(const Inquiry *inquiry, Block *block) {
    uint32_t looked = 0;
    uint32_t node = block->run;
    while ((node = delays_next_waiting(inquiry->graph, node + 1, block->ended_at, &looked)) !=
           TIMELINE_NEVER) {
        if (order_is_timer(&inquiry->graph->nodes[node]) &&
            (block->endless || delays_due_us(inquiry, node) + LATE_US <= block->end_us)) {
            if (block->late_count < MAX_NAMED_TIMERS) {
                block->late[block->late_count] = node;
            }
            block->late_count++;
        }
    }
}

/* The line that was running halfway through, or failing that where the callback is. */
static TraceSite blocking_site(const Inquiry *inquiry, const Block *block, uint32_t *event) {
    uint32_t start = inquiry->graph->nodes[block->run].left_at;
    *event = block->endless
                 ? block->ended_at
                 : order_graph_event_at_time(inquiry->graph, (block->start_us + block->end_us) / 2,
                                             start, block->ended_at);
    for (uint32_t at = *event; at-- > start && *event - at < MAX_EVENTS_TO_LINE;) {
        TraceEvent line = timeline_event(inquiry->timeline, at);
        if (line.type == TRACE_LINE) {
            *event = at;
            return line.site;
        }
    }
    *event = start;
    const TimelineTask *task = findings_task(inquiry, block->run);
    return task->function_site.file != 0 && task->kind != KIND_AWAIT ? task->function_site
                                                                     : task->site;
}

static void add_late_timers(Inquiry *inquiry, const Block *block, Buf *text) {
    for (uint32_t i = 0; i < block->late_count && i < MAX_NAMED_TIMERS; i++) {
        uint32_t node = block->late[i];
        const OrderNode *timer = &inquiry->graph->nodes[node];
        buf_printf(text, "%s %s ", i == 0 ? " The timer" : ";", findings_name(inquiry, node, node));
        if (node < inquiry->graph->run_count) {
            int64_t late_us =
                findings_time_us(inquiry, timer->left_at) - delays_due_us(inquiry, node);
            buf_printf(text, "ran %s late", phrase_duration(&inquiry->words, late_us));
        } else {
            bool known = timeline_finish(inquiry->timeline) && !timeline_is_cut(inquiry->timeline);
            buf_puts(text, known || timer->flags & NODE_CANCELLED
                               ? "never ran"
                               : "had not run where the trace ends");
        }
    }
    if (block->late_count > MAX_NAMED_TIMERS) {
        buf_printf(text, "; and so did %u more", block->late_count - MAX_NAMED_TIMERS);
    }
    buf_puts(text, block->late_count > 0 ? "." : "");
}

static void report_blocking(Inquiry *inquiry, const Block *block) {
    uint32_t event;
    TraceSite site = blocking_site(inquiry, block, &event);
    if (!findings_is_new(inquiry, FINDING_BLOCKING, site)) {
        return;
    }
    Phrases *words = &inquiry->words;
    const char *name = findings_name(inquiry, block->run, block->run);
    Buf text = {0};
    buf_printf(&text, "Nothing else can run until a callback returns%s.",
               block->endless ? ", and this one had not when the run was stopped" : "");
    add_late_timers(inquiry, block, &text);
    buf_puts(&text, block->endless ? " Look for a loop that cannot end: it may be waiting for a "
                                     "callback that it is itself keeping out."
                                   : " Cut the work into pieces that give the loop a turn, or move "
                                     "it to a worker.");
    bool returned = timeline_run(inquiry->timeline, block->run)->ended_at != TIMELINE_NEVER ||
                    !findings_was_cut_short(inquiry);
    const char *title =
        block->endless ? phrase_printf(words, "%s blocked the loop and never returned", name)
                       : phrase_printf(words, "%s blocked the loop for %s%s", name,
                                       returned ? "" : "at least ",
                                       phrase_duration(words, block->end_us - block->start_us));
    findings_add(inquiry, FINDING_BLOCKING, site, event, title, &text);
}

/* Whether the run was stopped inside this callback, and the callback was the reason. */
static bool is_endless(const Inquiry *inquiry, const TimelineRun *run) {
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    if (run->ended_at != TIMELINE_NEVER || finish == NULL || !findings_was_stopped(inquiry)) {
        return false;
    }
    uint32_t count = timeline_count(inquiry->timeline);
    int64_t running_us = finish->time_us - findings_time_us(inquiry, run->started_at);
    bool brief = finish->limit == LIMIT_EVENTS && count - run->started_at < MIN_ENDLESS_EVENTS;
    return (run->started_at < count / 2 && !brief) || running_us >= BLOCKING_US;
}

void findings_seek_blocking(Inquiry *inquiry) {
    const OrderGraph *graph = inquiry->graph;
    uint32_t last_event = timeline_count(inquiry->timeline) - 1;
    for (uint32_t i = 0; i < graph->run_count; i++) {
        const TimelineRun *run = timeline_run(inquiry->timeline, i);
        Block block = {.run = i,
                       .ended_at = run->ended_at < last_event ? run->ended_at : last_event,
                       .endless = is_endless(inquiry, run)};
        block.start_us = findings_time_us(inquiry, run->started_at);
        block.end_us = findings_time_us(inquiry, block.ended_at);
        if (run->outer != TIMELINE_NEVER ||
            (!block.endless && block.end_us - block.start_us < BLOCKING_US)) {
            continue;
        }
        find_late_timers(inquiry, &block);
        /* Starting up takes what it takes: it is trouble only if a timer was kept waiting. */
        bool starting = graph->nodes[i].root == 0 || !order_graph_may_be_users(graph, i);
        if (!starting || block.late_count > 0 || block.endless) {
            report_blocking(inquiry, &block);
        }
        inquiry->loop_stuck |= block.endless;
    }
}
