/* Findings about work that was held up: by a drain that went on and on, or by one long callback. */
#include "findings/rules.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Generations of the user's jobs, each queued by the one before. Chains written out by hand are
     * far shorter, so this many means a loop. */
    STARVING_GENERATIONS = 50,
    /* A drain that is cut off after this many is taken never to end, whoever is waiting. A loop
     * over a list with an await in it is everyday code, and counts only from this length too. */
    ENDLESS_GENERATIONS = 1000,
    /* What browsers call a long task, and well above the cost of starting up or of printing. */
    BLOCKING_US = 50000,
    /* A timer counts as made late by this much. */
    LATE_US = 10000,
    /* The search for who was waiting looks this many roots ahead. */
    MAX_LOOKAHEAD = 4096,
    MAX_NAMED_TIMERS = 3,
    /* The line that was running is looked for this many events back. */
    MAX_EVENTS_TO_LINE = 64,
};

/* The next node from `node` on that was already waiting at event `at`, or TIMELINE_NEVER. Drains
 * are skipped without charge, and after the lookahead the search goes on among what never ran. */
static uint32_t next_waiting(const OrderGraph *graph, uint32_t node, uint32_t at,
                             uint32_t *looked) {
    for (; node < graph->count; node++) {
        const OrderNode *info = &graph->nodes[node];
        if (info->made_at < at && info->left_at > at &&
            !timeline_task(graph->timeline, info->task)->internal) {
            return node;
        }
        if (++*looked == MAX_LOOKAHEAD && node < graph->run_count) {
            node = graph->run_count - 1;
        } else if (*looked == 2 * MAX_LOOKAHEAD) {
            break;
        }
    }
    return TIMELINE_NEVER;
}

static int64_t due_us(const Inquiry *inquiry, uint32_t node) {
    return timeline_event(inquiry->timeline, inquiry->graph->nodes[node].made_at).due_us;
}

typedef struct {
    uint32_t root, last;
    uint32_t deepest; /* the end of the longest chain */
    uint32_t generations;
    uint32_t typical; /* the user's job that is halfway along it */
} Drain;

static void measure_drain(const OrderGraph *graph, Drain *drain) {
    uint32_t *depths = mem_alloc(drain->last - drain->root + 1, sizeof *depths);
    for (uint32_t i = drain->root + 1; i <= drain->last; i++) {
        const OrderNode *job = &graph->nodes[i];
        uint32_t depth = job->maker > drain->root ? depths[job->maker - drain->root] : 0;
        depth += order_graph_may_be_users(graph, i);
        depths[i - drain->root] = depth;
        if (depth > drain->generations) {
            drain->generations = depth;
            drain->deepest = i;
        }
    }
    for (uint32_t i = drain->deepest;
         i > drain->root && depths[i - drain->root] > drain->generations / 2;
         i = graph->nodes[i].maker) {
        drain->typical = order_graph_may_be_users(graph, i) ? i : drain->typical;
    }
    free(depths);
}

/* The first that could have run halfway through the chain, and was still waiting at its end. */
static uint32_t starved_node(const Inquiry *inquiry, const Drain *drain, bool endless) {
    const OrderGraph *graph = inquiry->graph;
    int64_t end_us = findings_time_us(inquiry, graph->nodes[drain->last].left_at);
    uint32_t looked = 0;
    uint32_t halfway = graph->nodes[drain->typical].left_at;
    uint32_t node = drain->deepest;
    uint32_t job = TIMELINE_NEVER;
    while ((node = next_waiting(graph, node + 1, halfway, &looked)) != TIMELINE_NEVER) {
        const OrderNode *info = &graph->nodes[node];
        bool ready = order_is_timer(info) ? due_us(inquiry, node) <= end_us
                                          : info->kind != KIND_NET && info->kind != KIND_CHILD;
        if (info->root != node) {
            job = job == TIMELINE_NEVER ? node : job;
        } else if (ready || endless) {
            return node;
        }
    }
    return job;
}

/* How long the drain's jobs took, less any that is a finding by itself. */
static int64_t drain_time_us(const Inquiry *inquiry, const Drain *drain) {
    int64_t sum_us = 0;
    for (uint32_t i = drain->root + 1; i <= drain->last; i++) {
        const TimelineRun *run = timeline_run(inquiry->timeline, i);
        int64_t took_us =
            findings_time_us(inquiry, run->ended_at) - findings_time_us(inquiry, run->started_at);
        bool counts = took_us < BLOCKING_US && order_graph_may_be_users(inquiry->graph, i);
        sum_us += counts ? took_us : 0;
    }
    return sum_us;
}

static void report_starvation(Inquiry *inquiry, const Drain *drain, uint32_t victim, bool endless) {
    Phrases *words = &inquiry->words;
    TraceSite site = findings_task(inquiry, drain->typical)->site;
    if (!findings_is_new(inquiry, FINDING_STARVATION, site)) {
        return;
    }
    bool ticks = inquiry->graph->nodes[drain->typical].kind == KIND_TICK;
    const char *starved =
        victim != TIMELINE_NEVER ? findings_name(inquiry, victim, victim) : "the loop";
    Buf text = {0};
    buf_printf(&text, "A chain of %s, each queued by the one before, ",
               phrase_count(words, drain->generations, ticks ? "tick" : "microtask"));
    if (endless) {
        buf_printf(&text, "was still going when the run was stopped, so %s never had its turn. ",
                   starved);
    } else {
        int64_t took_us = drain_time_us(inquiry, drain);
        buf_printf(&text, "ran%s while %s (%s) was waiting. ",
                   took_us >= LATE_US
                       ? phrase_printf(words, " for %s", phrase_duration(words, took_us))
                       : "",
                   starved, phrase_kind(words, inquiry->graph->nodes[victim].task));
    }
    buf_printf(
        &text,
        "The %s queue is emptied, new entries included, before anything else may run. To let "
        "the loop turn, go on from %s now and then.",
        ticks ? "nextTick" : "microtask",
        inquiry->graph->host == HOST_BROWSER ? "setTimeout" : "setImmediate");
    const char *title =
        phrase_printf(words, "%s from %s starved %s", ticks ? "ticks" : "microtasks",
                      phrase_task(words, inquiry->graph->nodes[drain->typical].task), starved);
    findings_add(inquiry, FINDING_STARVATION, site, inquiry->graph->nodes[drain->typical].left_at,
                 title, &text);
}

static bool is_starving(const Inquiry *inquiry, const Drain *drain) {
    bool awaits = inquiry->graph->nodes[drain->typical].kind == KIND_AWAIT;
    return drain->generations >= (awaits ? ENDLESS_GENERATIONS : STARVING_GENERATIONS) ||
           (drain->generations > 1 && drain_time_us(inquiry, drain) >= BLOCKING_US);
}

void findings_seek_starvation(Inquiry *inquiry) {
    const OrderGraph *graph = inquiry->graph;
    for (uint32_t root = 0; root < graph->run_count;) {
        Drain drain = {.root = root, .last = order_graph_drain_end(graph, root), .deepest = root};
        root = drain.last + 1;
        if (drain.last - drain.root < 2) {
            continue;
        }
        measure_drain(graph, &drain);
        if (!is_starving(inquiry, &drain)) {
            continue;
        }
        bool endless = root == graph->run_count && findings_was_cut_short(inquiry) &&
                       drain.generations >= ENDLESS_GENERATIONS;
        uint32_t victim = starved_node(inquiry, &drain, endless);
        if (victim != TIMELINE_NEVER || endless) {
            report_starvation(inquiry, &drain, victim, endless);
        }
        inquiry->loop_stuck |= endless;
    }
}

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
    while ((node = next_waiting(inquiry->graph, node + 1, block->ended_at, &looked)) !=
           TIMELINE_NEVER) {
        if (order_is_timer(&inquiry->graph->nodes[node]) &&
            (block->endless || due_us(inquiry, node) + LATE_US <= block->end_us)) {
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
            int64_t late_us = findings_time_us(inquiry, timer->left_at) - due_us(inquiry, node);
            buf_printf(text, "ran %s late", phrase_duration(&inquiry->words, late_us));
        } else {
            buf_puts(text, "never ran");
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
    const char *title =
        block->endless ? phrase_printf(words, "%s blocked the loop and never returned", name)
                       : phrase_printf(words, "%s blocked the loop for %s", name,
                                       phrase_duration(words, block->end_us - block->start_us));
    findings_add(inquiry, FINDING_BLOCKING, site, event, title, &text);
}

/* Whether the run was stopped inside this callback, and the callback was the reason. */
static bool is_endless(const Inquiry *inquiry, const TimelineRun *run) {
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    if (run->ended_at != TIMELINE_NEVER || finish == NULL || !findings_was_cut_short(inquiry)) {
        return false;
    }
    uint32_t count = timeline_count(inquiry->timeline);
    int64_t running_us = finish->time_us - findings_time_us(inquiry, run->started_at);
    return run->started_at < count / 2 || running_us >= BLOCKING_US;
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
