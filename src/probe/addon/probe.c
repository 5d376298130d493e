#include "addon/probe.h"

#include "addon/errors.h"
#include "addon/js.h"

#include <string.h>

/* V8 has emptied the microtask queue, which Node asks of it after every callback. */
static void on_checkpoint(V8Isolate *isolate, void *data) {
    (void)isolate;
    Probe *probe = data;
    if (runs_are_settled(probe) && !probe->jobs.microtasks.count)
        return;
    probe_boundary(probe, false);
    jobs_flush(probe);
    runs_drain(probe);
}

void probe_start(Probe *probe, TraceString main_file, bool is_entry, const char *node_version) {
    probe->pledges.hears_late_tries = v8_tells_late_tries(&probe->v8, probe->env);
    probe_read_clock(probe);
    probe_emit(probe, &(TraceEvent){.type = TRACE_BEGIN,
                                    .late = probe->pledges.hears_late_tries,
                                    .version = TRACE_VERSION,
                                    .host = HOST_NODE,
                                    .clock = TRACE_CLOCK_REAL,
                                    .detail = probe->detail,
                                    .exact = probe->lines.are_wanted,
                                    .site.file = main_file,
                                    .text = node_version,
                                    .text_len = strlen(node_version)});
    v8_count_collections(&probe->v8, true);
    stalls_start(probe, main_file);
    phases_start(probe);
    promises_start(probe);
    errors_start(probe);
    probe->v8.add_checkpoint_hook(probe->v8.isolate, on_checkpoint, probe);
    runs_start_main(probe, is_entry);
}

void probe_close(Probe *probe) {
    if (probe->closed)
        return;
    probe->closed = true;
    lines_stop(probe);
    promises_stop(probe);
    v8_count_collections(&probe->v8, false);
    probe->v8.remove_checkpoint_hook(probe->v8.isolate, on_checkpoint, probe);
    phases_stop(probe);
    stalls_stop(probe);
}

void probe_leave(Probe *probe) {
    probe_close(probe);
    disguise_stop(probe);
    stamps_stop(probe);
    phases_close(probe);
    trace_writer_free(probe->writer);
    probe->writer = NULL;
}

void probe_read_clock(Probe *probe) {
    probe->now_us = meter_now_us(&probe->stalls.dog.meter) - (int64_t)probe->origin_ms * 1000;
    if (stalls_have_news(&probe->stalls))
        stalls_write(probe);
}

void probe_observe(Probe *probe) {
    runs_show(probe);
    probe_read_clock(probe);
    if (runs_top(probe))
        jobs_sync(probe, false);
    else if (!jobs_start_unseen(probe))
        runs_start_unknown(probe);
}

void probe_boundary(Probe *probe, bool job_taken) {
    runs_show(probe);
    probe_read_clock(probe);
    jobs_sync(probe, job_taken);
    jobs_conclude(probe);
    runs_end_open_ended(probe);
}

napi_value probe_call(Probe *probe, napi_ref function, size_t count, napi_value *args) {
    napi_env env = probe->env;
    napi_value undefined = NULL;
    napi_value callee = NULL;
    napi_value result = NULL;
    /* An exception that is already on its way is the program's, and must be left alone. */
    bool throwing = false;
    napi_is_exception_pending(env, &throwing);
    probe->failed_calls += throwing;
    if (throwing)
        return NULL;

    napi_get_undefined(env, &undefined);
    napi_get_reference_value(env, function, &callee);
    for (size_t i = 0; i < count; i++)
        args[i] = args[i] ? args[i] : undefined;
    /* It may use a built-in that the program has wrapped, which must not begin an observation in
     * the middle of this one. */
    int32_t *following = probe->lines.following;
    int32_t was_following = following ? *following : 0;
    if (was_following)
        *following = 0;
    napi_status status = napi_call_function(env, undefined, callee, count, args, &result);
    if (was_following && probe->lines.following)
        *following = was_following;
    if (status == napi_ok)
        return result;
    probe->failed_calls++;
    napi_get_and_clear_last_exception(env, &result);
    /* A vm timeout stops whatever JavaScript is running, ours included, and V8 does not always
     * carry that out through a hook. So it is asked for again. Node withdraws both at once. */
    if (probe->v8.is_terminating(probe->v8.isolate))
        probe->v8.terminate(probe->v8.isolate);
    return NULL;
}

void probe_emit(Probe *probe, TraceEvent *event) {
    event->time_us = probe->now_us;
    if (!probe->runs.cut_off)
        trace_write(probe->writer, event);
}

TraceString probe_intern(Probe *probe, napi_value string) {
    js_to_bytes(probe->env, string, &probe->scratch);
    if (!probe->scratch.len)
        return 0;
    return trace_intern_bytes(probe->writer, probe->scratch.data, probe->scratch.len);
}
