#include "addon/sharing.h"

#include "addon/parts.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>

typedef enum {
    NO_REQUEST,
    REQUEST_OPEN,
    REQUEST_OVER,
} State;

static State state_of(const Probe *probe, TracePart part) {
    return part < probe->sharing.count ? probe->sharing.states[part] : NO_REQUEST;
}

void sharing_begin_request(Probe *probe, TracePart part) {
    Sharing *sharing = &probe->sharing;
    sharing->states = mem_reserve(sharing->states, &sharing->capacity, (size_t)part + 1, 1);
    while (sharing->count < part)
        sharing->states[sharing->count++] = NO_REQUEST;
    sharing->states[sharing->count++] = REQUEST_OPEN;
}

void sharing_end_request(Probe *probe, TracePart part) {
    if (state_of(probe, part) == REQUEST_OPEN)
        probe->sharing.states[part] = REQUEST_OVER;
}

void sharing_release(Probe *probe, Task *task) {
    bool is_nodes_timer = task->kind == KIND_TIMEOUT && task->internal && !task->ref;
    bool lasts = task->life == TASK_REPEATS || (task->life == TASK_SPAWNS && !task->assigned);
    if ((lasts || is_nodes_timer) && state_of(probe, task->part) == REQUEST_OVER)
        task->part = 0;
}

void sharing_note_write(Probe *probe, uint64_t async_id) {
    Task *socket = map_get(&probe->resources, async_id);
    if (!socket)
        return;
    TracePart writer = parts_current(probe);
    socket->multiplexed |= socket->awaits_answer && socket->part != writer &&
                           state_of(probe, socket->part) == REQUEST_OPEN;
    socket->awaits_answer = true;
    socket->assigned = false;
    socket->part = socket->multiplexed ? 0 : writer;
}

void sharing_add_scope(Probe *probe, uint64_t async_id) {
    TracePart part = parts_current(probe);
    if (state_of(probe, part) == REQUEST_OPEN)
        map_put(&probe->sharing.scopes, async_id, mem_dup(&part, sizeof part));
}

void sharing_remove_scope(Probe *probe, uint64_t async_id) {
    if (probe->sharing.scopes.count)
        free(map_take(&probe->sharing.scopes, async_id));
}

void sharing_enter_scope(Probe *probe, uint64_t async_id, const Task *task) {
    Sharing *sharing = &probe->sharing;
    const TracePart *part = task ? &task->part : map_get(&sharing->scopes, async_id);
    /* One that outlives its request is shared: the emitter of a pool that the request set up. */
    if (!part || state_of(probe, *part) != REQUEST_OPEN)
        return;
    sharing->entered = mem_reserve(sharing->entered, &sharing->entered_capacity,
                                   sharing->entered_count + 1, sizeof *sharing->entered);
    sharing->entered[sharing->entered_count++] =
        (SharingScope){async_id, parts_enter(probe, *part)};
}

void sharing_leave_scope(Probe *probe, uint64_t async_id) {
    Sharing *sharing = &probe->sharing;
    if (!runs_top(probe))
        sharing->entered_count = 0;
    if (sharing->entered_count && sharing->entered[sharing->entered_count - 1].async_id == async_id)
        parts_enter(probe, sharing->entered[--sharing->entered_count].outer);
}
