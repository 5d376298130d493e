#include "findings/delays.h"

enum {
    /* The search for who was waiting looks this many roots ahead. */
    MAX_LOOKAHEAD = 4096
};

uint32_t delays_next_waiting(const OrderGraph *graph, uint32_t node, uint32_t at,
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

int64_t delays_due_us(const Inquiry *inquiry, uint32_t node) {
    return timeline_event(inquiry->timeline, inquiry->graph->nodes[node].made_at).due_us;
}
