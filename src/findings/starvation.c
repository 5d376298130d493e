/* The `starvation` finding: work that was held up by a drain that went on and on. */
#include "findings/delays.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    /* Generations of the user's jobs, each queued by the one before. Chains written out by hand are
     * far shorter, so this many means a loop. */
    STARVING_GENERATIONS = 50,
    /* A drain that is cut off after this many is taken never to end, whoever is waiting. A loop
     * over a list with an await in it is everyday code, and counts only from this length too. */
    ENDLESS_GENERATIONS = 1000,
};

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
    while ((node = delays_next_waiting(graph, node + 1, halfway, &looked)) != TIMELINE_NEVER) {
        const OrderNode *info = &graph->nodes[node];
        bool ready = order_is_timer(info) ? delays_due_us(inquiry, node) <= end_us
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
        const Delay *job = &inquiry->delays[i];
        bool counts = job->own_us < BLOCKING_US && order_graph_may_be_users(inquiry->graph, i);
        sum_us += counts ? job->own_us + job->arrears_us : 0;
    }
    return sum_us;
}

static const char *chain_sentence(const Inquiry *inquiry, bool endless, int64_t took_us) {
    if (endless && timeline_finish(inquiry->timeline))
        return _("A chain of {jobs}, each queued by the one before, was still going when the run "
                 "was stopped, so {starved} never had its turn.");
    if (endless)
        return _("A chain of {jobs}, each queued by the one before, was still going at the end of "
                 "the trace so far, so {starved} has not had its turn.");
    return took_us >= LATE_US ? _("A chain of {jobs}, each queued by the one before, ran for "
                                  "{time} while {starved} ({kind}) was waiting.")
                              : _("A chain of {jobs}, each queued by the one before, ran while "
                                  "{starved} ({kind}) was waiting.");
}

static void report_starvation(Inquiry *inquiry, const Drain *drain, uint32_t victim, bool endless) {
    Phrases *words = &inquiry->words;
    const OrderNode *typical = &inquiry->graph->nodes[drain->typical];
    TraceSite site = findings_task(inquiry, drain->typical)->site;
    inquiry->part = timeline_part_at(inquiry->timeline, typical->left_at);
    if (!findings_is_new(inquiry, FINDING_STARVATION, site)) {
        return;
    }
    bool ticks = typical->kind == KIND_TICK;
    const char *starved =
        victim != TIMELINE_NEVER ? findings_name(inquiry, victim, victim) : _("the loop");
    const char *jobs = ticks ? P_("{count} tick", "{count} ticks", drain->generations)
                             : P_("{count} microtask", "{count} microtasks", drain->generations);
    int64_t took_us = endless ? 0 : drain_time_us(inquiry, drain);
    Buf text = {0};
    lang_add(&text, chain_sentence(inquiry, endless, took_us),
             {"jobs", phrase_say(words, jobs, {"count", NUMBER(drain->generations)})},
             {"time", DURATION(took_us)}, {"starved", starved},
             {"kind", endless ? "" : phrase_kind(words, inquiry->graph->nodes[victim].task)});
    prose_add(&text, ticks ? _("The nextTick queue is emptied, new entries included, before "
                               "anything else may run.")
                           : _("The microtask queue is emptied, new entries included, before "
                               "anything else may run."));
    prose_add(&text, _("To let the loop turn, go on from {api} now and then."),
              {"api", inquiry->graph->host == HOST_BROWSER ? "setTimeout" : "setImmediate"});
    const char *title =
        phrase_say(words,
                   ticks ? _("ticks from {task} starved {starved}")
                         : _("microtasks from {task} starved {starved}"),
                   {"task", phrase_task(words, typical->task)}, {"starved", starved});
    findings_add(inquiry, FINDING_STARVATION, site, typical->left_at, title, &text);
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
        bool endless = root == graph->run_count && findings_was_stopped(inquiry) &&
                       drain.generations >= ENDLESS_GENERATIONS;
        uint32_t victim = starved_node(inquiry, &drain, endless);
        if (victim != TIMELINE_NEVER || endless) {
            report_starvation(inquiry, &drain, victim, endless);
            for (uint32_t i = drain.root; i <= drain.last; i++) {
                inquiry->delays[i].starving = true;
            }
        }
        inquiry->loop_stuck |= endless;
    }
    inquiry->part = 0;
}
