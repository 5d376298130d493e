#include "addon/sharing.h"

#include "addon/parts.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <stdlib.h>

static bool is_open(const Probe *probe, TracePart part) {
    return part && map_get(&probe->sharing.open, part);
}

/* It is told by what it is not, so that a request leaves nothing behind. */
static bool is_over(const Probe *probe, TracePart part) {
    return part && !is_open(probe, part) && !map_get(&probe->sharing.tests, part);
}

void sharing_begin_part(Probe *probe, TracePart part, TracePartKind kind) {
    map_put(kind == PART_REQUEST ? &probe->sharing.open : &probe->sharing.tests, part, probe);
}

void sharing_end_part(Probe *probe, TracePart part) {
    map_take(&probe->sharing.open, part);
}

void sharing_release(Probe *probe, Task *task) {
    bool is_nodes_timer = task->kind == KIND_TIMEOUT && task->internal && !task->ref;
    bool lasts = task->life == TASK_REPEATS || (task->life == TASK_SPAWNS && !task->assigned);
    if ((lasts || is_nodes_timer) && is_over(probe, task->part))
        task->part = 0;
}

void sharing_note_write(Probe *probe, uint64_t async_id) {
    Task *socket = map_get(&probe->resources, async_id);
    if (!socket)
        return;
    TracePart writer = parts_current(probe);
    socket->multiplexed |=
        socket->awaits_answer && socket->part != writer && is_open(probe, socket->part);
    socket->awaits_answer = true;
    socket->assigned = false;
    socket->part = socket->multiplexed ? 0 : writer;
}

void sharing_add_scope(Probe *probe, uint64_t async_id) {
    TracePart part = parts_current(probe);
    if (is_open(probe, part))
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
    if (!part || !is_open(probe, *part))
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
