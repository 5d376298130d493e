#include "addon/outgoing.h"

#include "addon/probe.h"

uint32_t outgoing_note(Probe *probe, TraceEvent *event, uint64_t socket_id) {
    probe_observe(probe);
    const Task *socket = map_get(&probe->resources, socket_id);
    event->type = TRACE_OUTGOING;
    event->task = socket && socket->announced ? socket->id : 0;
    if (event->stage == STAGE_BEGIN)
        event->sequence = probe_next_number(&probe->outgoing_count);
    probe_emit(probe, event);
    return event->sequence;
}
