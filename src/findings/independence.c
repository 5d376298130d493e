#include "findings/independence.h"

enum {
    /* Two runs of the same code show as such within a few steps; a poll may have a million. */
    MAX_STEPS = 16,
    /* The callers that resume in a drain tell one use of a helper from another. */
    MAX_JOBS = 64,
};

/* The macrotasks that led to one and not to the other, latest first. */
typedef struct {
    uint32_t roots[MAX_STEPS];
    size_t count;
} Branch;

static const TimelineTask *task_of(const OrderGraph *graph, uint32_t node) {
    return timeline_task(graph->timeline, graph->nodes[node].task);
}

static TracePart part_of(const OrderGraph *graph, uint32_t run) {
    return timeline_part_at(graph->timeline, timeline_run(graph->timeline, run)->started_at);
}

static bool is_same_site(TraceSite one, TraceSite other) {
    return one.file == other.file && one.line == other.line && one.column == other.column;
}

static bool is_same_callback(const TimelineTask *one, const TimelineTask *other) {
    return one->kind == other->kind && one->name == other->name &&
           is_same_site(one->site, other->site) &&
           is_same_site(one->function_site, other->function_site);
}

/* The next job of the user's in the drain of `root`, or 0. */
static uint32_t next_job(const OrderGraph *graph, uint32_t root, uint32_t after) {
    for (uint32_t i = after + 1;
         i <= root + MAX_JOBS && i < graph->run_count && graph->nodes[i].root == root; i++) {
        if (order_graph_may_be_users(graph, i)) {
            return i;
        }
    }
    return 0;
}

/* One drain may go on for longer: the last run to finish also resumes whoever awaits them all. */
static bool runs_same_code(const OrderGraph *graph, uint32_t one, uint32_t other) {
    if (!is_same_callback(task_of(graph, one), task_of(graph, other))) {
        return false;
    }
    bool saw_users_code = graph->nodes[one].flags & NODE_USER;
    for (uint32_t a = one, b = other;
         (a = next_job(graph, one, a)) != 0 && (b = next_job(graph, other, b)) != 0;) {
        if (!is_same_callback(task_of(graph, a), task_of(graph, b))) {
            return false;
        }
        saw_users_code = true;
    }
    return saw_users_code;
}

/* A cause has a lower number than its effect, so the later of the two is never the fork. */
static void trace_back(const OrderGraph *graph, uint32_t tips[2], Branch branches[2]) {
    while (tips[0] != tips[1]) {
        int later = tips[1] > tips[0];
        if (branches[later].count == MAX_STEPS) {
            tips[later] = 0;
            continue;
        }
        branches[later].roots[branches[later].count++] = tips[later];
        tips[later] = graph->nodes[graph->nodes[tips[later]].maker].root;
    }
}

static bool has_network_input(const OrderGraph *graph, const Branch *branch) {
    for (size_t i = 0; i < branch->count; i++) {
        if (graph->nodes[branch->roots[i]].kind == KIND_NET) {
            return true;
        }
    }
    return false;
}

bool independence_holds(const OrderGraph *graph, uint32_t one, uint32_t other) {
    if (part_of(graph, one) != part_of(graph, other)) {
        return true;
    }
    Branch branches[2] = {0};
    trace_back(graph, (uint32_t[]){one, other}, branches);
    if (has_network_input(graph, &branches[0]) || has_network_input(graph, &branches[1])) {
        return true;
    }
    for (size_t i = 0; i < branches[0].count; i++) {
        for (size_t j = 0; j < branches[1].count; j++) {
            if (runs_same_code(graph, branches[0].roots[i], branches[1].roots[j])) {
                return true;
            }
        }
    }
    return false;
}
