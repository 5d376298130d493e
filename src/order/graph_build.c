/* Makes the graph, in one pass over the events. */
#include "order/graph.h"

#include "base/mem.h"

#include <stdlib.h>

enum {
    US_PER_MS = 1000
};

/* What is known of a task between its runs. */
typedef struct {
    uint32_t made_at; /* what scheduled its next run, or TIMELINE_NEVER */
    uint32_t maker;
    uint32_t last_run;
    uint32_t channel;
    bool ref;
    bool queued_as_job;
} Pending;

typedef struct {
    OrderGraph *graph;
    const Timeline *timeline;
    Pending *pending; /* by task */
    uint32_t started; /* how many runs have */
    uint32_t running; /* the innermost run, or TIMELINE_NEVER */
    uint32_t root;
} Builder;

/* The run that is held responsible for what happens now. */
static uint32_t actor(const Builder *builder) {
    if (builder->running != TIMELINE_NEVER) {
        return builder->running;
    }
    return builder->started > 0 ? builder->started - 1 : 0;
}

static void flag_actor(Builder *builder, unsigned flags) {
    if (builder->started > 0) {
        builder->graph->nodes[actor(builder)].flags |= flags;
    }
}

static uint32_t last_run_of(const Builder *builder, bool known, TraceTask task) {
    bool valid = known && task < timeline_task_count(builder->timeline);
    return valid ? builder->pending[task].last_run : TIMELINE_NEVER;
}

/* The host may also make a task between runs, as Node does for an HTTP request. That is no doing of
 * the run before it, so it is put down to the task's parent. */
static uint32_t first_maker(const Builder *builder, const TimelineTask *task) {
    if (builder->running != TIMELINE_NEVER || builder->started == 0 || task->kind == KIND_HOOK) {
        return actor(builder);
    }
    uint32_t parent = timeline_task(builder->timeline, task->parent)->first_run;
    return parent < builder->started ? parent : 0;
}

static void schedule(Builder *builder, TraceTask task, uint32_t at) {
    Pending *pending = &builder->pending[task];
    pending->made_at = at;
    pending->maker = pending->last_run != TIMELINE_NEVER
                         ? pending->last_run
                         : first_maker(builder, timeline_task(builder->timeline, task));
}

/* A job's own event names tasks, where its subscription and its promise name runs. */
static void link_promise(const Timeline *timeline, OrderNode *node, TraceSubscription id) {
    const TimelineSubscription *wait = timeline_subscription(timeline, id);
    if (!wait->inferred && wait->made.run <= node->maker) {
        node->subscriber = wait->made.run;
    }
    if (wait->promise != 0 &&
        timeline_promise(timeline, wait->promise)->settled.run < node->maker &&
        !timeline_is_pending(timeline_promise(timeline, wait->promise))) {
        node->settler = timeline_promise(timeline, wait->promise)->settled.run;
    }
}

/* Turns what is pending for `task` into a node. */
static void fill_node(Builder *builder, OrderNode *node, TraceTask task, uint32_t left_at) {
    Pending *pending = &builder->pending[task];
    const TimelineTask *info = timeline_task(builder->timeline, task);
    TraceEvent made = timeline_event(builder->timeline, pending->made_at);
    /* Whatever a recording says, all else descends from its first run. */
    bool is_first = node == builder->graph->nodes;
    *node = (OrderNode){
        .task = task,
        .maker = is_first ? TIMELINE_NEVER : pending->maker,
        .subscriber = last_run_of(builder, made.subscribed, made.subscriber),
        .settler = last_run_of(builder, made.settled, made.settler),
        .missed_by = TIMELINE_NEVER,
        .channel = pending->channel,
        .made_at = pending->made_at,
        .left_at = left_at,
        .delay_ms = (uint32_t)(made.delay_us / US_PER_MS),
        .kind = (uint16_t)(is_first ? KIND_SCRIPT : info->kind),
    };
    if (!info->internal && (info->name != 0 || info->named_at != TIMELINE_NEVER || task == 0)) {
        node->flags |= NODE_USER;
    }
    if (info->subscription != 0 && !is_first) {
        link_promise(builder->timeline, node, info->subscription);
    }
    node->flags |= pending->ref ? NODE_REF : 0;
    node->flags |= made.reason == REASON_RETURN ? NODE_FULFILLED : 0;
    pending->made_at = TIMELINE_NEVER;
}

static void add_unrun(Builder *builder, TraceTask task, uint32_t left_at, unsigned flags) {
    OrderGraph *graph = builder->graph;
    OrderNode *node = spool_grow_scratch(&graph->storage, sizeof *node);
    fill_node(builder, node, task, left_at);
    bool in_drain = builder->pending[task].queued_as_job && node->maker != TIMELINE_NEVER;
    node->root = in_drain ? graph->nodes[node->maker].root : graph->count;
    node->flags |= flags;
    graph->count++;
}

/* A wait is repeated when a task is ref'd or unref'd, and when a timer starts over. */
static void on_wait(Builder *builder, const TraceEvent *event, uint32_t at) {
    Pending *pending = &builder->pending[event->task];
    TraceKind kind = timeline_task(builder->timeline, event->task)->kind;
    /* A prologue leaves out the runs between two waits. */
    const TimelineDropped *dropped = timeline_dropped(builder->timeline);
    if (pending->made_at == TIMELINE_NEVER || (dropped && at < dropped->position)) {
        schedule(builder, event->task, at);
    } else if (kind == KIND_TIMEOUT || kind == KIND_INTERVAL) {
        int64_t was_due_us = timeline_event(builder->timeline, pending->made_at).due_us;
        if (event->ref == pending->ref || event->due_us != was_due_us) {
            add_unrun(builder, event->task, at, NODE_CANCELLED | NODE_MOVABLE);
            pending->made_at = at;
            pending->maker = actor(builder);
        }
    }
    pending->ref = event->ref;
}

static void on_enqueue(Builder *builder, const TraceEvent *event, uint32_t at) {
    Pending *pending = &builder->pending[event->task];
    bool is_job = event->queue == QUEUE_TICK || event->queue == QUEUE_MICROTASK;
    /* A job that Node queues from native code, between runs, belongs to no drain but its own. */
    bool native = builder->running == TIMELINE_NEVER && builder->graph->host == HOST_NODE;
    pending->queued_as_job = is_job && !native;
    bool at_once =
        event->settled || (event->subscribed && builder->started > 0 &&
                           event->subscriber == builder->graph->nodes[actor(builder)].task);
    if (pending->queued_as_job && !at_once &&
        (event->kind == KIND_PROMISE || event->kind == KIND_AWAIT)) {
        flag_actor(builder, NODE_SETTLES);
    }
    if (pending->made_at == TIMELINE_NEVER) {
        schedule(builder, event->task, at);
        pending->ref = true;
    }
}

/* Listeners for errors are part of the drain that they report on; those for the end are not. */
static bool starts_root(const Builder *builder, uint32_t index) {
    const TimelineRun *run = timeline_run(builder->timeline, index);
    if (index == 0) {
        return true;
    }
    if (run->outer != TIMELINE_NEVER || builder->pending[run->task].queued_as_job) {
        return false;
    }
    return builder->graph->nodes[index].kind != KIND_HOOK || run->phase == PHASE_EXIT ||
           order_graph_api_has(builder->graph, index, "beforeExit");
}

/* Node makes a socket just before the run of the server that accepts it. */
static void adopt_made_for(Builder *builder, uint32_t run, uint32_t at) {
    TraceTask task = builder->graph->nodes[run].task;
    while (builder->running == TIMELINE_NEVER && at-- > 0) {
        TraceEvent event = timeline_event(builder->timeline, at);
        if (event.type == TRACE_END || event.type == TRACE_START) {
            break;
        }
        if (event.type == TRACE_WAIT && event.kind == KIND_NET && event.parent == task) {
            builder->pending[event.task].maker = run;
        }
    }
}

static void on_start(Builder *builder, const TraceEvent *event, uint32_t at) {
    Pending *pending = &builder->pending[event->task];
    if (pending->made_at == TIMELINE_NEVER) {
        schedule(builder, event->task, at);
    }
    uint32_t index = builder->started++;
    OrderNode *node = &builder->graph->nodes[index];
    fill_node(builder, node, event->task, at);
    if (starts_root(builder, index)) {
        builder->root = index;
    }
    node->root = builder->root;
    if (node->root == 0 && node->kind != KIND_MODULE && builder->graph->untimed_count == index &&
        !order_graph_is_past(builder->graph, 0)) {
        builder->graph->untimed_count++;
    }
    bool revived = node->kind == KIND_TIMEOUT && event->run > 1;
    if (revived ||
        (order_is_timer(node) && order_graph_api_has(builder->graph, index, "refresh"))) {
        node->flags |= NODE_MOVABLE;
    }
    if (node->kind == KIND_NET) {
        adopt_made_for(builder, index, at);
    }
    pending->last_run = index;
    builder->running = index;
}

static void on_error(Builder *builder, const TraceEvent *event) {
    OrderGraph *graph = builder->graph;
    graph->rejected |= event->reason == REASON_REJECTION;
    if (!event->caught) {
        flag_actor(builder, NODE_PRINTS);
    } else if (event->reason != REASON_REJECTION && graph->host != HOST_BROWSER &&
               builder->started > 0) {
        graph->nodes[builder->root].flags |= NODE_THREW;
        graph->threw = true;
        graph->tick_threw |= graph->nodes[actor(builder)].kind == KIND_TICK;
    }
}

/* An abort misses the task that stopped listening for it, which is one of the result's drain. */
static void on_miss(Builder *builder, const TraceEvent *miss) {
    uint32_t run = builder->pending[miss->task].last_run;
    if (run == TIMELINE_NEVER) {
        return;
    }
    OrderNode *root = &builder->graph->nodes[builder->graph->nodes[run].root];
    if (root->missed_by == TIMELINE_NEVER) {
        root->missed_by = actor(builder);
        root->flags |= miss->reason == REASON_ABORT ? NODE_ABORTABLE : 0;
    }
}

static void read_aside(Builder *builder, const TraceEvent *aside, uint32_t at) {
    OrderGraph *graph = builder->graph;
    if (aside->type == TRACE_SETTLE) {
        OrderTry *try = spool_grow_scratch(&graph->try_storage, sizeof *try);
        *try = (OrderTry){aside->promise, actor(builder)};
        graph->tries = try - graph->try_count++;
    } else if (aside->type == TRACE_CHANCE) {
        OrderReading *reading = aside->reason == REASON_CLOCK ? &graph->clock : &graph->random;
        if (reading->run == TIMELINE_NEVER) {
            *reading = (OrderReading){actor(builder), at, aside->site};
        }
    } else if (aside->type == TRACE_MISS) {
        on_miss(builder, aside);
    } else if (aside->type == TRACE_SEND) {
        builder->pending[aside->task].channel = aside->task != 0 ? aside->code : 0;
    }
}

static void read_event(Builder *builder, const TraceEvent *event, uint32_t at) {
    switch (event->type) {
    case TRACE_WAIT:
        on_wait(builder, event, at);
        break;
    case TRACE_ENQUEUE:
        on_enqueue(builder, event, at);
        break;
    case TRACE_START:
        on_start(builder, event, at);
        break;
    case TRACE_END:
        builder->running = timeline_run(builder->timeline, builder->running)->outer;
        break;
    case TRACE_CANCEL:
        if (builder->pending[event->task].made_at != TIMELINE_NEVER) {
            add_unrun(builder, event->task, at, NODE_CANCELLED);
        }
        break;
    case TRACE_CALL:
        flag_actor(builder, event->site.file != 0 && !event->internal ? NODE_USER : 0);
        break;
    case TRACE_OUTPUT:
        flag_actor(builder, NODE_PRINTS | NODE_WRITES);
        break;
    case TRACE_ERROR:
        on_error(builder, event);
        break;
    default:
        break;
    }
}

/* Equal for timers with one callback and one delay. A function's line is known only once it has
 * run, and under Node not always then; without it, the identity fits any line. */
static uint64_t timer_identity(const OrderGraph *graph, const OrderNode *node, bool with_line) {
    const TimelineTask *task = timeline_task(graph->timeline, node->task);
    uint64_t line = with_line && graph->host != HOST_NODE ? task->function_site.line : 0;
    return (line << 44) ^ ((uint64_t)task->name << 32) ^ node->delay_ms;
}

static int compare_identities(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A refresh() that came after a timer had fired might have come before. The revived timer is a new
 * task, so every timer with its callback and its delay counts as the same one. */
static void spread_movable(OrderGraph *graph) {
    uint64_t *moved = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->nodes[i].flags & NODE_MOVABLE) {
            moved = mem_reserve(moved, &capacity, count + 1, sizeof *moved);
            moved[count++] = timer_identity(graph, &graph->nodes[i], true);
        }
    }
    if (moved == NULL) {
        return;
    }
    qsort(moved, count, sizeof *moved, compare_identities);
    for (uint32_t i = 0; i < graph->count; i++) {
        OrderNode *node = &graph->nodes[i];
        for (int with_line = 0; with_line <= 1 && order_is_timer(node); with_line++) {
            uint64_t identity = timer_identity(graph, node, with_line);
            if (bsearch(&identity, moved, count, sizeof *moved, compare_identities) != NULL) {
                node->flags |= NODE_MOVABLE;
            }
        }
    }
    free(moved);
}

static void spread_prints(OrderGraph *graph) {
    for (uint32_t i = graph->run_count; i-- > 0;) {
        const OrderNode *node = &graph->nodes[i];
        if (node->maker != TIMELINE_NEVER && node->kind != KIND_HOOK) {
            graph->nodes[node->maker].flags |= node->flags & NODE_PRINTS;
        }
        if (node->subscriber != TIMELINE_NEVER) {
            graph->nodes[node->subscriber].flags |= node->flags & NODE_PRINTS;
        }
    }
}

static int compare_tries(const void *left, const void *right) {
    const OrderTry *a = left;
    const OrderTry *b = right;
    if (a->promise != b->promise) {
        return a->promise < b->promise ? -1 : 1;
    }
    return (a->run > b->run) - (a->run < b->run);
}

void order_graph_init(OrderGraph *graph, const Timeline *timeline) {
    const TraceEvent *begin = timeline_begin(timeline);
    uint32_t run_count = timeline_run_count(timeline);
    uint32_t task_count = timeline_task_count(timeline);
    *graph = (OrderGraph){.timeline = timeline,
                          .count = run_count,
                          .run_count = run_count,
                          .has_lines = begin != NULL && begin->host != HOST_NODE &&
                                       begin->detail == DETAIL_FULL,
                          .random.run = TIMELINE_NEVER,
                          .clock.run = TIMELINE_NEVER,
                          .host = begin != NULL ? begin->host : HOST_NONE};
    spool_init(&graph->storage);
    spool_init(&graph->try_storage);
    graph->nodes = spool_grow_scratch(&graph->storage, run_count * sizeof(OrderNode));

    Spool scratch;
    spool_init(&scratch);
    Builder builder = {
        .graph = graph,
        .timeline = timeline,
        .pending = spool_grow_scratch(&scratch, task_count * sizeof(Pending)),
        .running = TIMELINE_NEVER,
    };
    for (TraceTask task = 0; task < task_count; task++) {
        builder.pending[task] = (Pending){.made_at = TIMELINE_NEVER, .last_run = TIMELINE_NEVER};
    }
    for (uint32_t at = 0, nth = 0, count = timeline_count(timeline); at < count; at++) {
        for (; builder.started > 0 && nth < timeline_aside_count(timeline) &&
               timeline_aside_position(timeline, nth) <= at;
             nth++) {
            TraceEvent aside = timeline_aside(timeline, nth);
            read_aside(&builder, &aside, at);
        }
        TraceEvent event = timeline_event(timeline, at);
        read_event(&builder, &event, at);
    }
    for (TraceTask task = 0; task < task_count; task++) {
        if (builder.pending[task].made_at != TIMELINE_NEVER) {
            add_unrun(&builder, task, TIMELINE_NEVER, 0);
        }
    }
    if (graph->tries != NULL) {
        qsort(graph->tries, graph->try_count, sizeof(OrderTry), compare_tries);
    }
    spool_done(&scratch);
    spread_movable(graph);
    spread_prints(graph);
}

void order_graph_done(OrderGraph *graph) {
    spool_done(&graph->storage);
    spool_done(&graph->try_storage);
}
