#include "addon/parts.h"

#include "addon/probe.h"

TracePart parts_current(Probe *probe) {
    const Run *run = runs_top(probe);
    return run ? run->part : 0;
}

TracePart parts_begin(Probe *probe, TraceEvent *begin) {
    probe_observe(probe);
    begin->type = TRACE_PART;
    begin->stage = STAGE_BEGIN;
    begin->part = probe_next_number(&probe->part_count);
    sharing_begin_part(probe, begin->part, begin->part_kind);
    if (begin->part_kind != PART_REQUEST)
        paths_begin_test(probe, begin->part, begin->text, begin->text_len);
    probe_emit(probe, begin);
    return begin->part;
}

void parts_end(Probe *probe, TraceEvent *end) {
    if (!end->part || end->part > probe->part_count)
        return;
    probe_observe(probe);
    end->type = TRACE_PART;
    end->stage = STAGE_END;
    sharing_end_part(probe, end->part);
    probe_emit(probe, end);
}

void parts_reopen(Probe *probe, TracePart part) {
    if (!part || part > probe->part_count)
        return;
    probe_observe(probe);
    probe_emit(probe, &(TraceEvent){.type = TRACE_PART, .stage = STAGE_AGAIN, .part = part});
}

TracePart parts_enter(Probe *probe, TracePart part) {
    /* First, so that the jobs which are queued already stay in the part that made them. */
    probe_observe(probe);
    Run *run = runs_top(probe);
    TracePart before = run->part;
    if (part != before && part <= probe->part_count) {
        run->part = part;
        probe_emit(probe, &(TraceEvent){.type = TRACE_PART, .stage = STAGE_ENTER, .part = part});
    }
    return before;
}

void parts_take_over(Probe *probe, TracePart part) {
    if (part > probe->part_count)
        return;
    probe->taken_over = part;
    parts_enter(probe, part);
}

void parts_assign(Probe *probe, uint64_t async_id, TracePart part) {
    Task *task = map_get(&probe->resources, async_id);
    if (task && part <= probe->part_count) {
        task->part = part;
        task->assigned = true;
        task->awaits_answer = task->multiplexed = false;
    }
}
