/* Whether a promise reaction is tied to the run that queued it.
 *
 * Timing can change the drain that a reaction falls in, since it is queued only once the promise
 * has settled *and* has been subscribed to. A reaction is tied to its maker when it can come no
 * sooner: no rival could settle the promise first (Promise.race, a shared resolve), and no later:
 * the subscriber, and all that the promise may wait for, precede the maker. */
#include "order/proof.h"

#include "order/idiom.h"

enum {
    /* The most jobs that stand between a result and the promise that Node's API returned. */
    MAX_API_JOBS = 16
};

static const OrderDoubt no_doubt = {DOUBT_NONE, TIMELINE_NEVER, TIMELINE_NEVER};

static bool is_bare(const OrderNode *node) {
    return !(node->flags & NODE_USER);
}

static bool is_clearable(const OrderNode *node) {
    return node->kind == KIND_TIMEOUT || node->kind == KIND_IMMEDIATE;
}

/* fs.promises, timers/promises and the like keep their resolve functions to themselves, unless they
 * are given an AbortSignal. Under Node, their own jobs hand the result on. */
static bool is_promise_api(const OrderGraph *graph, uint32_t index) {
    for (int i = 0; i < MAX_API_JOBS && graph->nodes[index].root != index; i++) {
        const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[index].task);
        if (!task->internal || task->api != 0 || !is_bare(&graph->nodes[index])) {
            return false;
        }
        index = graph->nodes[index].maker;
    }
    const OrderNode *node = &graph->nodes[index];
    if (node->root != index || !is_bare(node) || graph->aborts) {
        return false;
    }
    /* The built-in loop labels the timers of timers/promises like any other. */
    TraceSite site = timeline_task(graph->timeline, node->task)->site;
    return order_graph_api_has(graph, index, "promises") ||
           (graph->host == HOST_BUILTIN && is_clearable(node) &&
            order_idiom_is_awaited_call(graph->timeline, site));
}

/* Whether a callback is all that `new Promise` gave its resolve and reject to, and calls no others.
 */
static bool is_promisified(const OrderGraph *graph, uint32_t index) {
    const OrderNode *node = &graph->nodes[index];
    const TimelineTask *task = timeline_task(graph->timeline, node->task);
    return (is_clearable(node) || order_is_request(node)) && task->name == 0 && !task->internal &&
           order_idiom_is_whole_executor(graph->timeline, task->site,
                                         timeline_string(graph->timeline, task->api));
}

/* The job that hands on the outcome of a returned promise. */
static bool is_adoption(const OrderGraph *graph, const OrderNode *node) {
    return is_bare(node) && node->subscriber != TIMELINE_NEVER &&
           graph->nodes[node->subscriber].kind == KIND_THENABLE &&
           is_bare(&graph->nodes[node->subscriber]);
}

/* Whether a node settles no promise but its own, which nothing else can settle. */
static bool settles_only_its_own(const OrderGraph *graph, uint32_t index) {
    const OrderNode *node = &graph->nodes[index];
    if (!is_bare(node)) {
        return index < graph->run_count && !(node->flags & NODE_OPAQUE);
    }
    return node->kind == KIND_THENABLE || is_adoption(graph, node) || is_promise_api(graph, index);
}

static bool may_be_rival(const OrderGraph *graph, uint32_t index) {
    const OrderNode *node = &graph->nodes[index];
    if (index >= graph->run_count) {
        return true;
    }
    /* As in setTimeout(resolve), where the reaction that it queued shows that it was not late. */
    bool resolved = is_bare(node) && (node->flags & (NODE_SETTLES | NODE_OPAQUE)) == NODE_SETTLES &&
                    node->root == index && !timeline_task(graph->timeline, node->task)->internal;
    return !resolved && !settles_only_its_own(graph, index);
}

/* Whether a run may have settled a promise that is older than its drain. */
static bool may_settle_old_promise(const OrderGraph *graph, uint32_t index) {
    const OrderNode *node = &graph->nodes[index];
    if (order_is_reaction(node) &&
        (node->subscriber == TIMELINE_NEVER || node->subscriber < node->root)) {
        return true;
    }
    return is_promise_api(graph, index) || !settles_only_its_own(graph, index);
}

/* Gives each root a list, through `next_rival`, of the later roots that lead to a rival. Among them
 * are the `rival_count` that were scheduled by the end of the root's drain; the rest descend from
 * those. */
void order_promise_prepare(Order *order) {
    const OrderGraph *graph = &order->graph;
    uint32_t head = TIMELINE_NEVER;
    uint32_t scheduled = 0;
    for (uint32_t i = graph->count; i-- > 0;) {
        const OrderNode *node = &graph->nodes[i];
        OrderMemo *memo = &order->memos[i];
        memo->bits |= may_be_rival(graph, i) ? LEADS_TO_RIVAL : 0;
        if (node->maker == TIMELINE_NEVER || (node->root == i && node->kind == KIND_HOOK)) {
            memo->bits &= ~LEADS_TO_RIVAL;
        } else {
            order->memos[node->maker].bits |= memo->bits & LEADS_TO_RIVAL;
        }
        if (node->root != i) {
            continue;
        }
        while (head != TIMELINE_NEVER && graph->nodes[graph->nodes[head].maker].root > i) {
            head = order->memos[head].next_rival;
        }
        uint32_t made_here = memo->rival_count; /* as counted below, on the way back to it */
        memo->next_rival = head;
        memo->rival_count = scheduled;
        scheduled -= made_here;
        if (memo->bits & LEADS_TO_RIVAL) {
            head = i;
            scheduled++;
            order->memos[graph->nodes[node->maker].root].rival_count++;
        }
    }
}

/* A site alone does not tell: the hidden jobs of a then(), and an await of its result, share it. */
static bool is_on_settled_value(const OrderGraph *graph, const OrderNode *job) {
    TraceSite site = timeline_task(graph->timeline, job->task)->site;
    if (job->kind == KIND_AWAIT) {
        return order_idiom_is_await_of_settled(graph->timeline, site);
    }
    return !is_bare(job) && order_idiom_is_then_on_settled(graph->timeline, site);
}

/* Whether the job was surely queued by its own then() or await, the promise being settled. */
static bool is_queued_by_subscriber(const OrderGraph *graph, const OrderNode *job) {
    bool ran_once = timeline_run(graph->timeline, job->maker)->run <= 1;
    return (job->subscriber == job->maker && ran_once) || job->settler != TIMELINE_NEVER ||
           is_on_settled_value(graph, job);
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

/* Whether `rival` is sure to be cleared before it can run. */
static bool is_cleared_in_time(Order *order, uint32_t rival) {
    const OrderNode *node = &order->graph.nodes[rival];
    return (node->flags & NODE_CANCELLED) &&
           order_precedes(order, timeline_run_around(order->graph.timeline, node->left_at), rival);
}

static bool is_same_site(const OrderGraph *graph, const OrderNode *a, const OrderNode *b) {
    TraceSite left = timeline_task(graph->timeline, a->task)->site;
    TraceSite right = timeline_task(graph->timeline, b->task)->site;
    return left.file == right.file && left.line == right.line && left.column == right.column;
}

/* Promise.all and its kin subscribe to each input with a job that enters no user code. Returns the
 * next job from `from` on that may be another of the same call as `index`, or TIMELINE_NEVER. */
static uint32_t next_input(Order *order, uint32_t index, uint32_t from, uint32_t to) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *job = &graph->nodes[index];
    TraceTask subscriber = graph->nodes[job->subscriber].task;
    uint32_t first = timeline_task(graph->timeline, subscriber)->first_run;
    for (uint32_t i = from > first ? from : first; i < to; i++) {
        const OrderNode *other = &graph->nodes[i];
        order->allowance--;
        if (other->kind == KIND_PROMISE && is_bare(other) && other->subscriber != TIMELINE_NEVER &&
            graph->nodes[other->subscriber].task == subscriber && is_same_site(graph, job, other)) {
            return i;
        }
    }
    return TIMELINE_NEVER;
}

/* Whether `index` completed a Promise.all whose inputs can be told from those of any other call. */
static bool completes_join(Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    if (!order_graph_is_join(graph, index) || graph->nodes[index].subscriber == TIMELINE_NEVER ||
        !order_step(order)) {
        return false;
    }
    uint32_t input = next_input(order, index, 0, graph->count);
    while (input < index && !(graph->nodes[input].flags & NODE_SETTLES)) {
        input = next_input(order, index, input + 1, graph->count);
    }
    return input == index && next_input(order, index, index + 1, graph->count) == TIMELINE_NEVER;
}

bool order_promise_joins(Order *order, uint32_t a, uint32_t job) {
    uint32_t last = order->graph.nodes[job].maker;
    if (!order_is_reaction(&order->graph.nodes[job]) || !completes_join(order, last)) {
        return false;
    }
    uint32_t input = next_input(order, last, a, last);
    while (input != TIMELINE_NEVER && !order_precedes_or_is(order, a, input)) {
        input = next_input(order, last, input + 1, last);
    }
    return input != TIMELINE_NEVER;
}

/* Whether nothing but `maker` could have settled the promise that it did. */
static bool is_sole_settler(Order *order, uint32_t maker) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *node = &graph->nodes[maker];
    return (order_is_reaction(node) && settles_only_its_own(graph, maker)) ||
           is_promise_api(graph, maker) || is_promisified(graph, maker) ||
           completes_join(order, maker);
}

/* Something that came after `resolver`, yet might have come first and called a resolve function. */
static uint32_t find_rival(Order *order, uint32_t resolver) {
    const OrderGraph *graph = &order->graph;
    uint32_t root = graph->nodes[resolver].root;
    uint32_t rival = root;
    for (uint32_t left = order->memos[root].rival_count; left > 0;) {
        rival = order->memos[rival].next_rival;
        bool scheduled = graph->nodes[graph->nodes[rival].maker].root <= root;
        if (!order_step(order) || (scheduled && !order_precedes(order, resolver, rival) &&
                                   !is_cleared_in_time(order, rival))) {
            return rival;
        }
        left -= scheduled;
    }
    return TIMELINE_NEVER;
}

static OrderDoubt doubt_of(OrderDoubtKind kind, uint32_t job, uint32_t other) {
    return other != TIMELINE_NEVER ? (OrderDoubt){kind, job, other} : no_doubt;
}

OrderDoubt order_promise_doubt_sooner(Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *job = &graph->nodes[index];
    if (job->kind == KIND_HOOK) {
        return doubt_hook(order, index);
    }
    if (!order_is_reaction(job) || is_queued_by_subscriber(graph, job)) {
        return no_doubt;
    }
    /* A promise that was resolved with another can no longer be taken by a rival, so the race, if
     * there was one, was to resolve it. */
    const OrderNode *first = job; /* the job that resolving it queued */
    const OrderNode *maker = &graph->nodes[job->maker];
    if (is_adoption(graph, maker)) {
        first = &graph->nodes[maker->subscriber];
    } else if (maker->kind == KIND_THENABLE) {
        first = maker;
    }
    /* An async function that returns a promise at once has not been subscribed to by then. */
    bool unshared = first != job && job->subscriber != TIMELINE_NEVER &&
                    job->subscriber >= first->maker &&
                    graph->nodes[job->subscriber].root == first->root;
    if ((first->flags & NODE_RETURNED) || unshared || is_sole_settler(order, first->maker)) {
        return no_doubt;
    }
    return doubt_of(DOUBT_RIVAL, index, find_rival(order, first->maker));
}

/* Whether what `settler` settled is sure to be settled by the time of `run`. To precede it is not
 * enough for a timer: that may be cleared in a race, and leave its promise to a later rival. */
static bool has_settled_before(Order *order, uint32_t settler, uint32_t run) {
    bool may_drop_out = order->graph.clears && is_clearable(&order->graph.nodes[settler]) &&
                        !is_sole_settler(order, settler);
    return !may_drop_out && order_precedes(order, settler, run);
}

/* The latest run before `run` that may have settled a promise and is not sure to precede it. */
static uint32_t loose_settler(Order *order, uint32_t run) {
    const OrderGraph *graph = &order->graph;
    uint32_t cause = run;
    for (uint32_t i = run; !order_graph_is_untimed(graph, i); i--) {
        if (!order_step(order)) {
            return i;
        }
        if (i == cause) {
            if (order->memos[i].bits & AFTER_SETTLERS) {
                break;
            }
            cause = order_sure_cause(order, i, 0);
        } else if (may_settle_old_promise(graph, i) && !has_settled_before(order, i, run)) {
            return i;
        }
    }
    order->memos[run].bits |= order->unwinding ? 0 : AFTER_SETTLERS;
    return TIMELINE_NEVER;
}

/* If `index` may be the last input of a Promise.all, an earlier one that might have come later. */
static uint32_t loose_input(Order *order, uint32_t index) {
    const OrderNode *job = &order->graph.nodes[index];
    if (job->kind != KIND_PROMISE || !is_bare(job) || is_adoption(&order->graph, job) ||
        is_promise_api(&order->graph, index) || job->subscriber == TIMELINE_NEVER) {
        return TIMELINE_NEVER;
    }
    if (!order_step(order)) {
        return index;
    }
    uint32_t input = next_input(order, index, 0, index);
    while (input != TIMELINE_NEVER && order_precedes(order, input, index)) {
        input = next_input(order, index, input + 1, index);
    }
    return input;
}

/* The latest run of the user's code before `run` that is not sure to precede it. */
static uint32_t loose_subscriber(Order *order, uint32_t run) {
    const OrderGraph *graph = &order->graph;
    for (uint32_t i = run; !order_graph_is_untimed(graph, i); i--) {
        if (!order_step(order) ||
            (order_graph_may_be_users(graph, i) && !order_precedes_or_is(order, i, run))) {
            return i;
        }
    }
    return TIMELINE_NEVER;
}

static OrderDoubt doubt_later_than_maker(Order *order, uint32_t index) {
    const OrderGraph *graph = &order->graph;
    const OrderNode *job = &graph->nodes[index];
    if (!order_is_reaction(job) || is_on_settled_value(graph, job) ||
        is_promise_api(graph, index)) {
        return no_doubt;
    }
    if (job->settler != TIMELINE_NEVER) {
        bool settled =
            job->settler == job->maker || has_settled_before(order, job->settler, job->maker);
        return settled ? no_doubt : doubt_of(DOUBT_INPUT, index, job->settler);
    }
    if (job->subscriber != TIMELINE_NEVER && job->subscriber != job->maker) {
        bool subscribed = order_precedes(order, job->subscriber, job->maker);
        return subscribed ? no_doubt : doubt_of(DOUBT_SUBSCRIBER, index, job->subscriber);
    }
    uint32_t settler = loose_settler(order, job->maker);
    if (settler != TIMELINE_NEVER || job->subscriber != TIMELINE_NEVER) {
        return doubt_of(DOUBT_INPUT, index, settler);
    }
    return doubt_of(DOUBT_INPUT, index, loose_subscriber(order, job->maker));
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
    OrderDoubt doubt = doubt_later_than_maker(order, index);
    if (doubt.kind == DOUBT_NONE && order_is_reaction(job)) {
        doubt = doubt_of(DOUBT_INPUT, index, loose_input(order, job->maker));
    }
    return doubt;
}
