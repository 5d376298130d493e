#include "findings/waits.h"

#include "base/mem.h"

#include <stdlib.h>
#include <sys/param.h>

bool waits_is_open(const Waits *waits, const TimelineSubscription *wait) {
    return wait->promise && !wait->job &&
           timeline_is_pending(timeline_promise(waits->timeline, wait->promise));
}

const TimelineSubscription *waits_source(const Waits *waits, TracePromise promise) {
    for (TraceSubscription id = timeline_promise(waits->timeline, promise)->last_source; id;) {
        const TimelineSubscription *source = timeline_subscription(waits->timeline, id);
        if (waits_is_open(waits, source))
            return source;
        id = source->by == AGENT_COMBINATOR ? source->previous_source : 0;
    }
    return NULL;
}

TracePromise waits_root(Waits *waits, TracePromise promise) {
    /* On the way down each stands as its own root, which is also the answer for a circle. */
    TracePromise at = promise;
    while (!waits->roots[at]) {
        const TimelineSubscription *source = waits_source(waits, at);
        waits->roots[at] = at;
        at = source ? source->promise : at;
    }
    TracePromise root = waits->roots[at];
    uint32_t steps = 0;
    for (TracePromise step = promise; step != at; step = waits_source(waits, step)->promise)
        steps++;
    for (; promise != at; promise = waits_source(waits, promise)->promise) {
        waits->roots[promise] = root;
        waits->depths[promise] = waits->depths[at] + steps--;
    }
    return root;
}

bool waits_has_lost(const Waits *waits, const TimelineSubscription *wait) {
    return waits->has_lost[wait->result];
}

/* A runner may race a test against its timeout, and to lose that race is a fault. */
static bool is_decided_race(const Timeline *timeline, const TimelinePromise *promise) {
    TracePart part = promise->made.part;
    return promise->by == AGENT_COMBINATOR && !timeline_is_pending(promise) &&
           !(promise->internal && part && timeline_part(timeline, part)->verdict == VERDICT_FAILED);
}

static void find_losers(Waits *waits) {
    const Timeline *timeline = waits->timeline;
    uint32_t count = timeline_promise_count(timeline);
    TracePromise *to_visit = mem_alloc((size_t)count + 1, sizeof *to_visit);
    size_t left = 0;
    for (TracePromise id = 1; id <= count; id++) {
        waits->has_lost[id] = is_decided_race(timeline, timeline_promise(timeline, id));
        if (waits->has_lost[id])
            to_visit[left++] = id;
    }
    while (left) {
        for (TraceSubscription id = timeline_promise(timeline, to_visit[--left])->last_source;
             id;) {
            const TimelineSubscription *source = timeline_subscription(timeline, id);
            if (waits_is_open(waits, source) && !waits->has_lost[source->promise]) {
                waits->has_lost[source->promise] = true;
                to_visit[left++] = source->promise;
            }
            id = source->previous_source;
        }
    }
    free(to_visit);
}

static void find_pending_work(Waits *waits) {
    const OrderGraph *graph = waits->inquiry->graph;
    /* A pooled socket belongs to the part that opened it, and a request on it to the one that
     * asked. */
    for (uint32_t at = 0; (at = timeline_next_outgoing(waits->timeline, TIMELINE_NEVER, at));) {
        TracePart part = timeline_outgoing(waits->timeline, at)->began.part;
        waits->part_is_busy[part] |= part != 0;
    }
    for (uint32_t i = graph->run_count; i < graph->count; i++) {
        const OrderNode *node = &graph->nodes[i];
        const TimelineTask *task = findings_task(waits->inquiry, i);
        if ((node->flags & NODE_CANCELLED) || (task->internal && !(node->flags & NODE_REF)))
            continue;
        waits->part_is_busy[task->part] |= task->part != 0;
        if (task->internal || node->kind == KIND_NET)
            continue;
        if (node->kind == KIND_INTERVAL && task->last_run != TIMELINE_NEVER) {
            uint32_t beat_at = timeline_run(waits->timeline, task->last_run)->started_at;
            waits->oldest_beat_at = MIN(waits->oldest_beat_at, beat_at);
        } else {
            /* What an answered request leaves behind, such as its time limit, works for nobody. */
            waits->part_is_busy[task->part] = true;
            waits->user_is_busy |=
                !task->part ||
                timeline_part(waits->timeline, task->part)->ended_at == TIMELINE_NEVER;
        }
    }
}

static bool is_deferred(const Waits *waits, TraceSite site) {
    for (size_t i = 0; i < waits->deferred_count; i++) {
        if (waits->deferreds[i].file == site.file && waits->deferreds[i].line == site.line)
            return true;
    }
    return false;
}

/* By something that can come again and again: data, a message, a beat, or another request. */
static bool was_settled_from_outside(const Waits *waits, const TimelinePromise *promise) {
    const OrderGraph *graph = waits->inquiry->graph;
    if (promise->made.run >= graph->run_count || promise->settled.run >= graph->run_count)
        return false;
    uint32_t root = graph->nodes[promise->settled.run].root;
    TraceKind kind = graph->nodes[root].kind;
    if (promise->settled.part && promise->settled.part != promise->made.part)
        return true;
    return root != graph->nodes[promise->made.run].root &&
           (kind == KIND_NET || kind == KIND_MESSAGE || kind == KIND_INTERVAL);
}

static void find_deferreds(Waits *waits) {
    for (TracePromise id = timeline_promise_count(waits->timeline); id; id--) {
        const TimelinePromise *promise = timeline_promise(waits->timeline, id);
        if (promise->by != AGENT_CONSTRUCTOR || timeline_is_pending(promise) ||
            !was_settled_from_outside(waits, promise) || is_deferred(waits, promise->site))
            continue;
        waits->deferreds = mem_reserve(waits->deferreds, &waits->deferred_capacity,
                                       waits->deferred_count + 1, sizeof *waits->deferreds);
        waits->deferreds[waits->deferred_count++] = promise->site;
    }
}

bool waits_could_end(const Waits *waits, const TimelineSubscription *wait, TracePromise root) {
    const TimelinePromise *promise = timeline_promise(waits->timeline, root);
    bool is_request = timeline_part(waits->timeline, wait->made.part)->kind == PART_REQUEST;
    /* What a package or Node waits for is its own affair, such as a reply on a pooled connection.
     */
    if (is_request && (promise->internal || waits->user_is_busy))
        return true;
    return waits->part_is_busy[0] || waits->part_is_busy[wait->made.part] ||
           waits->part_is_busy[promise->made.part] || waits->oldest_beat_at < wait->made.position ||
           is_deferred(waits, promise->site);
}

void waits_init(Waits *waits, const Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    size_t promises = (size_t)timeline_promise_count(timeline) + 1;
    *waits = (Waits){
        .inquiry = inquiry,
        .timeline = timeline,
        .roots = mem_alloc(promises, sizeof(TracePromise)),
        .depths = mem_alloc(promises, sizeof(uint32_t)),
        .has_lost = mem_alloc(promises, sizeof(bool)),
        .part_is_busy = mem_alloc((size_t)timeline_part_count(timeline) + 1, sizeof(bool)),
        .oldest_beat_at = TIMELINE_NEVER,
    };
    find_losers(waits);
    if (timeline_part_count(timeline)) {
        find_pending_work(waits);
        find_deferreds(waits);
    }
}

void waits_done(Waits *waits) {
    free(waits->roots);
    free(waits->depths);
    free(waits->has_lost);
    free(waits->part_is_busy);
    free(waits->deferreds);
}
