/* The runs of a trace as a graph of causes, which is what reasoning about order works on.
 *
 * Node n is run n of the timeline. After the runs come the nodes that were scheduled and never ran,
 * so a node's causes always have lower numbers than it has. A *root* is a node that the loop itself
 * starts: the main script or a macrotask. The ticks and microtasks that follow are its *drain*. */
#pragma once

#include "storage/spool.h"
#include "timeline/timeline.h"

enum {
    NODE_USER = 1 << 0,      /* it entered the user's code */
    NODE_SETTLES = 1 << 1,   /* it settled a promise that something was waiting on */
    NODE_PRINTS = 1 << 2,    /* it, or something that it led to, wrote to the console */
    NODE_WRITES = 1 << 3,    /* it wrote to the console itself */
    NODE_REF = 1 << 4,       /* it kept the loop alive while it waited */
    NODE_CANCELLED = 1 << 5, /* cleared, or for a timer replaced by a refresh() */
    NODE_MOVABLE = 1 << 6,   /* a timer that refresh() is called on */
    NODE_THREW = 1 << 7,     /* a root, in which or in whose drain a throw was absorbed */
    NODE_FULFILLED = 1 << 8, /* a reaction to a promise that is known to have been fulfilled */
    NODE_ABORTABLE = 1 << 9, /* a root whose result an abort came too late to forestall */
};

/* Links are numbers of nodes, or TIMELINE_NEVER. */
typedef struct {
    TraceTask task;
    uint32_t root;       /* itself, or the root in whose drain it is */
    uint32_t maker;      /* the run that set or queued it; for a repeat, the run before it */
    uint32_t subscriber; /* for a promise reaction: the latest run of the task that subscribed */
    uint32_t settler;    /* for one that was queued at once: who had settled the promise */
    uint32_t missed_by;  /* the first run that came too late to clear, unref or abort it */
    uint32_t channel;    /* for a message in a browser, its port; otherwise 0 */
    uint32_t made_at;    /* indexes of events: when it was set or queued… */
    uint32_t left_at;    /* …and when it started or was cancelled */
    uint32_t delay_ms;
    uint16_t kind; /* a TraceKind */
    uint16_t flags;
} OrderNode;

/* A run's try to resolve or reject a promise. Only the first on each promise has any effect. */
typedef struct {
    TracePromise promise;
    uint32_t run;
} OrderTry;

/* Where the program first read something that differs from run to run. */
typedef struct {
    uint32_t run; /* TIMELINE_NEVER if it never did */
    uint32_t event;
    TraceSite site;
} OrderReading;

typedef struct {
    const Timeline *timeline;
    OrderNode *nodes;
    uint32_t count;
    uint32_t run_count;
    uint32_t untimed_count; /* the first runs: the main script and its drain, up to any import() */
    TraceHost host;
    bool has_lines;  /* the trace shows each statement */
    bool rejected;   /* some rejection had no handler */
    bool threw;      /* some throw was absorbed by a listener… */
    bool tick_threw; /* …and one of them came from a tick */
    OrderReading random, clock;
    OrderTry *tries; /* by promise, then in the order they came */
    size_t try_count;
    Spool storage, try_storage;
} OrderGraph;

/* Reads the whole timeline, which must outlive the graph; later events are not seen. */
void order_graph_init(OrderGraph *graph, const Timeline *timeline);
void order_graph_done(OrderGraph *graph);

/* The node that an event is about: the one that a wait or enqueue schedules, or else the one that
 * is running, or ran last. */
uint32_t order_graph_node_at(const OrderGraph *graph, uint32_t event);
/* The event that stands for a node: its start, or if it never ran, the one that scheduled it. */
uint32_t order_graph_event_of(const OrderGraph *graph, uint32_t node);
/* The last run in the drain of `root`, which may be the root itself. */
uint32_t order_graph_drain_end(const OrderGraph *graph, uint32_t root);
/* NODE_USER, or where an anonymous callback may run unseen, no sign to the contrary. */
bool order_graph_may_be_users(const OrderGraph *graph, uint32_t node);
/* Whether timing has had no say up to this run. */
static inline bool order_graph_is_untimed(const OrderGraph *graph, uint32_t node) {
    return node < graph->untimed_count;
}

/* Whether it stands for all the callbacks that were dropped from the trace. */
static inline bool order_graph_is_past(const OrderGraph *graph, uint32_t node) {
    return node == 0 && timeline_task(graph->timeline, 0)->is_past;
}

/* Whether `node` is the job with which Promise.all or allSettled counts one input in. */
bool order_graph_is_join(const OrderGraph *graph, uint32_t node);
/* The index of the first try on `promise`, or if it has none, of one on a later promise. */
size_t order_graph_first_try(const OrderGraph *graph, TracePromise promise);
/* Whether `node` is a run of a socket, a pipe or a port, which keep what they carry in order. */
bool order_graph_is_stream(const OrderGraph *graph, uint32_t node);
/* Whether two nodes are of one kind, and were asked for at one place. */
bool order_graph_are_alike(const OrderGraph *graph, uint32_t a, uint32_t b);
/* Whether the API that made `node` has `word` in its name. */
bool order_graph_api_has(const OrderGraph *graph, uint32_t node, const char *word);

static inline bool order_is_timer(const OrderNode *node) {
    return node->kind == KIND_TIMEOUT || node->kind == KIND_INTERVAL;
}

/* A job that a promise queues, as it settles or is subscribed to. */
static inline bool order_is_reaction(const OrderNode *node) {
    return node->kind == KIND_PROMISE || node->kind == KIND_AWAIT;
}

/* A request on the thread pool. */
static inline bool order_is_request(const OrderNode *node) {
    return node->kind == KIND_FS || node->kind == KIND_DNS || node->kind == KIND_WORK;
}

static inline bool order_is_io(const OrderNode *node) {
    return order_is_request(node) || node->kind == KIND_NET || node->kind == KIND_CHILD;
}
