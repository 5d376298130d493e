/* Whether a promise reaction is tied to the run that queued it.
 *
 * A reaction follows its subscriber and its settler, and timing can change the drain that it falls
 * in. It is tied to its maker when it can come no sooner: every other run that tried to settle the
 * promise is sure to come later; and no later: the subscriber, the settler and each input of a
 * Promise.all precede the maker. What a trace does not show of a promise, such as a try that a
 * callback would have made on another path, is left to unless.c, which names every callback that
 * races. */
#include "order/proof.h"

#include <string.h>

static const OrderDoubt no_doubt = {DOUBT_NONE, TIMELINE_NEVER, TIMELINE_NEVER};

static OrderDoubt doubt_of(OrderDoubtKind kind, uint32_t job, uint32_t other) {
    return other != TIMELINE_NEVER ? (OrderDoubt){kind, job, other} : no_doubt;
}

/* The promise that a job waited on; 0 if the trace does not say. */
static TracePromise awaited_by(const OrderGraph *graph, uint32_t job) {
    TraceSubscription id = timeline_task(graph->timeline, graph->nodes[job].task)->subscription;
    return id != 0 ? timeline_subscription(graph->timeline, id)->promise : 0;
}

/* The runs that bear on when a promise settles: those that tried to settle it, or for the promise
 * of a combinator, the jobs that hand it its inputs. */
typedef struct {
    const OrderGraph *graph;
    TracePromise promise;
    uint32_t winner; /* the one that resolved it; TIMELINE_NEVER if that is not known */
    bool needs_all;  /* it waits for every one, where others take the first */
    size_t next_try;
    TraceSubscription next_input;
    uint32_t next_sibling; /* where the trace has no promises; otherwise 0 */
} Settlers;

/* Whether `job` was queued by a combinator whose promise the trace does not show. */
static bool has_unseen_inputs(const OrderGraph *graph, uint32_t job) {
    const OrderNode *maker = &graph->nodes[graph->nodes[job].maker];
    return awaited_by(graph, job) == 0 && order_is_reaction(&graph->nodes[job]) &&
           !(maker->flags & NODE_USER) && maker->subscriber < maker->maker &&
           order_graph_api_has(graph, graph->nodes[job].maker, "Promise.");
}

/* The next job from `from` on that one run subscribed at the same place as `input`, or 0. */
static uint32_t find_sibling(const OrderGraph *graph, uint32_t input, uint32_t from) {
    while (from < graph->run_count &&
           (graph->nodes[from].subscriber != graph->nodes[input].subscriber ||
            !order_graph_are_alike(graph, from, input) || !order_graph_is_join(graph, from))) {
        from++;
    }
    return from < graph->run_count ? from : 0;
}

static Settlers settlers_of(Order *order, uint32_t job) {
    const OrderGraph *graph = &order->graph;
    TracePromise id = awaited_by(graph, job);
    Settlers settlers = {graph, id, TIMELINE_NEVER, .next_try = order_graph_first_try(graph, id)};
    if (has_unseen_inputs(graph, job) && order_graph_is_join(graph, graph->nodes[job].maker) &&
        order_step(order)) {
        /* Its siblings are its inputs, unless one of them completed another call. */
        uint32_t last = graph->nodes[job].maker;
        uint32_t first = find_sibling(graph, last, graph->nodes[last].subscriber);
        uint32_t input = first;
        while (input != 0 && (input == last || !(graph->nodes[input].flags & NODE_SETTLES))) {
            input = find_sibling(graph, last, input + 1);
        }
        order->allowance -= graph->run_count - first;
        return input != 0 ? settlers : (Settlers){graph, 0, last, true, graph->try_count, 0, first};
    }
    if (id == 0 || settlers.next_try == graph->try_count ||
        graph->tries[settlers.next_try].promise != id) {
        return settlers;
    }
    settlers.winner = graph->tries[settlers.next_try].run;
    const TimelinePromise *promise = timeline_promise(graph->timeline, id);
    if (promise->by == AGENT_COMBINATOR) {
        const char *api = timeline_string(graph->timeline, promise->api);
        bool fulfilled = promise->outcome == OUTCOME_FULFILLED;
        settlers.needs_all = strstr(api, fulfilled ? ".all" : ".any") != NULL;
        settlers.next_input = promise->last_source;
    }
    return settlers;
}

/* Takes the next into `*run`: TIMELINE_NEVER for an input that never came. */
static bool next_settler(Settlers *settlers, uint32_t *run) {
    const OrderGraph *graph = settlers->graph;
    if (settlers->next_sibling != 0) {
        *run = settlers->next_sibling;
        settlers->next_sibling = find_sibling(graph, settlers->winner, *run + 1);
        return true;
    }
    if (settlers->next_input != 0) {
        const TimelineSubscription *input =
            timeline_subscription(graph->timeline, settlers->next_input);
        settlers->next_input = input->previous_source;
        *run = input->job ? timeline_task(graph->timeline, input->job)->first_run : TIMELINE_NEVER;
        return true;
    }
    if (settlers->next_try == graph->try_count ||
        graph->tries[settlers->next_try].promise != settlers->promise) {
        return false;
    }
    *run = graph->tries[settlers->next_try++].run;
    return true;
}

/* Whether `run` is `job`, or goes back to it. It then comes after the promise has settled. */
static bool descends_from(Order *order, uint32_t run, uint32_t job) {
    while (run > job && order_step(order)) {
        run = order->graph.nodes[run].maker;
    }
    return run == job;
}

/* The nodes that never ran are in the order they were called off. This is the first from `event`.
 */
static uint32_t first_unrun_from(const OrderGraph *graph, uint32_t event) {
    uint32_t from = graph->run_count;
    for (uint32_t to = graph->count; from < to;) {
        uint32_t middle = from + (to - from) / 2;
        if (graph->nodes[middle].left_at < event) {
            from = middle + 1;
        } else {
            to = middle;
        }
    }
    return from;
}

/* A task that never ran shows no try, so it counts as a rival by how it was used: it was set along
 * with the promise, and called off on the way to settling it, as a timeout is. Where an input of
 * Promise.race never came, so does any task that was still waiting. */
static uint32_t unrun_rival(Order *order, const Settlers *settlers, bool lacks_input) {
    const OrderGraph *graph = &order->graph;
    const TimelinePromise *promise = timeline_promise(graph->timeline, settlers->promise);
    uint32_t winner = settlers->winner;
    uint32_t until = lacks_input ? TIMELINE_NEVER : timeline_run(graph->timeline, winner)->ended_at;
    for (uint32_t i = first_unrun_from(graph, promise->made.position);
         i < graph->count && graph->nodes[i].left_at <= until && order_step(order); i++) {
        const OrderNode *node = &graph->nodes[i];
        uint32_t clearer = timeline_run_around(graph->timeline, node->left_at);
        bool on_the_way = clearer <= winner && node->maker == promise->made.run &&
                          order_is_plain_cause(order, clearer, winner);
        bool waiting = lacks_input && node->maker <= winner && clearer >= winner;
        if (node->root == i && (on_the_way || waiting) &&
            !order_precedes(order, on_the_way ? clearer : winner, i)) {
            return i;
        }
        if (lacks_input && node->maker > winner && clearer != TIMELINE_NEVER) {
            break;
        }
    }
    return TIMELINE_NEVER;
}

/* A rival for the promise of `job` that made no try: an abort that came too late, or one of those.
 */
static uint32_t silent_rival(Order *order, uint32_t job, const Settlers *settlers,
                             bool lacks_input) {
    const OrderNode *info = &order->graph.nodes[job];
    const OrderNode *root = &order->graph.nodes[info->root];
    if ((root->flags & NODE_ABORTABLE) && info->subscriber < info->root &&
        !order_is_sure_to_run(order, info->root)) {
        return root->missed_by;
    }
    bool is_open = settlers->winner != TIMELINE_NEVER &&
                   (lacks_input || timeline_promise(order->graph.timeline, settlers->promise)->by ==
                                       AGENT_CONSTRUCTOR);
    return is_open ? unrun_rival(order, settlers, lacks_input) : TIMELINE_NEVER;
}

static bool precedes_settlers(Order *order, uint32_t a, uint32_t job, Settlers settlers) {
    uint32_t others = 0;
    for (uint32_t run; next_settler(&settlers, &run);) {
        if (run == settlers.winner) {
            continue;
        }
        others++;
        bool precedes =
            order_step(order) && run != TIMELINE_NEVER && order_precedes_or_is(order, a, run);
        if (precedes == settlers.needs_all) {
            return precedes;
        }
    }
    /* With one settler the search goes on through the job's maker, unless that only subscribed. */
    bool was_settled = order->graph.nodes[job].settler != TIMELINE_NEVER;
    return (was_settled || (others > 0 && !settlers.needs_all)) &&
           order_precedes_or_is(order, a, settlers.winner) &&
           silent_rival(order, job, &settlers, false) == TIMELINE_NEVER;
}

/* A late try may itself go back to the job, and no proof can rest on itself. */
bool order_promise_follows(Order *order, uint32_t a, uint32_t job) {
    Settlers settlers = settlers_of(order, job);
    if (settlers.winner < a || settlers.winner >= job ||
        (order->memos[job].bits & ASKING_SETTLERS)) {
        return false;
    }
    order->memos[job].bits |= ASKING_SETTLERS;
    bool follows = precedes_settlers(order, a, job, settlers);
    order->memos[job].bits &= ~ASKING_SETTLERS;
    return follows;
}

/* A listener for errors runs when the drain is over, about whichever of its jobs left one. */
static OrderDoubt doubt_hook(Order *order, uint32_t index) {
    /* After a throw, it may be about the drain of an earlier macrotask. */
    if (order->graph.threw && order_graph_api_has(&order->graph, index, "ejection")) {
        return (OrderDoubt){DOUBT_THROW, index, order->graph.nodes[index].root};
    }
    for (uint32_t i = order->graph.nodes[index].root + 1; i < index; i++) {
        if (!order_step(order) || !order_drain_is_anchored(order, i)) {
            return (OrderDoubt){DOUBT_INPUT, index, i};
        }
    }
    return no_doubt;
}

OrderDoubt order_promise_doubt_sooner(Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *job = &graph->nodes[index];
    if (job->kind == KIND_HOOK) {
        return doubt_hook(order, index);
    }
    if (!order_is_reaction(job) || job->subscriber == job->maker ||
        job->settler != TIMELINE_NEVER) {
        return no_doubt;
    }
    if (has_unseen_inputs(graph, index) && !order_graph_is_join(graph, job->maker)) {
        return (OrderDoubt){DOUBT_RIVAL, index, job->maker};
    }
    Settlers settlers = settlers_of(order, index);
    if (settlers.needs_all) {
        return no_doubt;
    }
    bool lacks_input = false;
    for (uint32_t run; next_settler(&settlers, &run);) {
        lacks_input |= run == TIMELINE_NEVER;
        if (run != TIMELINE_NEVER && run > settlers.winner &&
            !order_precedes(order, settlers.winner, run) && !descends_from(order, run, index)) {
            return (OrderDoubt){DOUBT_RIVAL, index, run};
        }
    }
    return doubt_of(DOUBT_RIVAL, index, silent_rival(order, index, &settlers, lacks_input));
}

/* A run that the promise of `index` needs, and that might have come after the job's maker. */
static uint32_t loose_settler(Order *order, uint32_t index) {
    const OrderNode *job = &order->graph.nodes[index];
    if (job->settler != TIMELINE_NEVER) {
        bool settled = order_precedes_or_is(order, job->settler, job->maker) &&
                       order_is_sure_to_run(order, job->settler);
        return settled ? TIMELINE_NEVER : job->settler;
    }
    Settlers settlers = settlers_of(order, index);
    if (!settlers.needs_all && has_unseen_inputs(&order->graph, index)) {
        return job->maker;
    }
    /* A winner that might have been cleared would leave the promise to a later try. */
    size_t second = settlers.next_try + 1;
    if (second < order->graph.try_count && order->graph.tries[second].promise == settlers.promise &&
        settlers.winner != TIMELINE_NEVER && !order_is_sure_to_run(order, settlers.winner)) {
        return order->graph.nodes[settlers.winner].missed_by;
    }
    for (uint32_t run; settlers.needs_all && next_settler(&settlers, &run);) {
        if (run < job->maker && (!order_step(order) || !order_precedes(order, run, job->maker))) {
            return run;
        }
    }
    return TIMELINE_NEVER;
}

OrderDoubt order_promise_doubt_later(Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *job = &graph->nodes[index];
    if (graph->nodes[job->maker].root != job->root) {
        return (OrderDoubt){DOUBT_THROW, index, job->maker};
    }
    if (job->kind == KIND_MODULE) {
        return (OrderDoubt){DOUBT_IMPORT, index, job->maker};
    }
    if (!order_is_reaction(job)) {
        return no_doubt;
    }
    if (job->settler == TIMELINE_NEVER && job->subscriber != TIMELINE_NEVER &&
        !order_precedes_or_is(order, job->subscriber, job->maker)) {
        return (OrderDoubt){DOUBT_SUBSCRIBER, index, job->subscriber};
    }
    return doubt_of(DOUBT_INPUT, index, loose_settler(order, index));
}
