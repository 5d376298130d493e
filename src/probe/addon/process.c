#include "addon/process.h"

#include "addon/probe.h"

void process_output(Probe *probe, TraceStream stream, const Buf *text, bool later) {
    probe_observe(probe);
    TraceEvent output = {.type = TRACE_OUTPUT,
                         .stream = stream,
                         .text = text->data,
                         .text_len = text->len,
                         .inferred = later};
    if (probe->detail == DETAIL_FULL || runs_wants_name(probe)) {
        Sample sample;
        stack_sample(probe, STACK_REACH_IO, &sample);
        sample.is_new_call = true;
        stack_show(probe, &sample);
    }
    probe_emit(probe, &output);
}

void process_error(Probe *probe, TraceEvent *error) {
    Run *run = runs_top(probe);
    if (error->reason == REASON_SYNTAX && run && !run->shown && run->task->kind == KIND_SCRIPT) {
        probe_emit(probe, error);
        probe_close(probe);
        return;
    }
    runs_show(probe);
    probe_read_clock(probe);
    /* Newer releases queue a job of their own as an error passes, and no hook foretells it. */
    promises_sync(probe, false);
    if (run)
        run->in_user_code = false;
    jobs_sync(probe, false);
    stack_unwind(probe, REASON_THROW);
    probe_emit(probe, error);
    runs_end_all(probe, REASON_THROW);
}

void process_read_chance(Probe *probe, TraceReason reason) {
    probe_observe(probe);
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    probe_emit(probe, &(TraceEvent){.type = TRACE_CHANCE,
                                    .reason = reason,
                                    .site = sample.user ? sample.user->site : (TraceSite){0}});
}

void process_call_exit(Probe *probe) {
    runs_show(probe);
    probe_read_clock(probe);
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    probe_emit(probe, &(TraceEvent){.type = TRACE_EXIT,
                                    .site = sample.user ? sample.user->site : (TraceSite){0}});
}

void process_enter_exit(Probe *probe, bool final) {
    probe_boundary(probe, false);
    runs_end_all(probe, REASON_RETURN);
    phases_enter(probe, PHASE_EXIT, false);
    /* Node turns the loop once more as it tidies up, and that is no part of the program. */
    if (final)
        phases_stop(probe);
}

void process_start_hook(Probe *probe, TraceString api, napi_value listener) {
    runs_show(probe);
    probe_read_clock(probe);
    jobs_sync(probe, false);
    Task *hook = task_new(probe, KIND_HOOK);
    hook->api = api;
    const Place *callback = places_of_function(probe, listener);
    task_set_callback(hook, callback);
    if (places_is_user(callback))
        hook->site = callback->site;
    runs_start(probe, hook, QUEUE_NONE);
}

void process_end_hook(Probe *probe) {
    const Run *run = runs_top(probe);
    if (!run || run->task->kind != KIND_HOOK)
        return;
    probe_observe(probe);
    runs_end(probe, false);
}
