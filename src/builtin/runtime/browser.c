/* The browser model's ways into the loop; js/browser/tasks.js has their signatures. Each takes the
 * name of the API, the function to run, and the script's own callback, which names the task. */
#include "engine/promises.h"
#include "runtime/internal.h"

#include <math.h>
#include <unistd.h>

#include <stdio.h>

static const double US_PER_MILLISECOND = 1000;

enum {
    ARG_API,
    ARG_RUN,
    ARG_NAMESAKE,
    ARG_DELAY_MS,
    ARG_PORT = ARG_DELAY_MS,
    ARG_SEQUENCE
};

static LoopOrigin origin_of(const EngineCall *call, TraceKind kind) {
    const char *api = engine_to_string(call->engine, call->args[ARG_API], NULL);
    LoopOrigin origin = runtime_origin(call->data, kind, api, call->args[ARG_NAMESAKE]);
    /* No line of the script asks for a click or a load, so nothing else could label its task. */
    if (kind == KIND_EVENT && !origin.name)
        origin.name = origin.api;
    return origin;
}

static LoopCallback callback_of(const EngineCall *call) {
    return runtime_callback(call->data, call->args[ARG_RUN], ENGINE_UNDEFINED, ENGINE_UNDEFINED);
}

static EngineValue submit(const EngineCall *call, TraceKind kind,
                          TraceTask (*add)(Loop *, const LoopOrigin *, LoopCallback)) {
    LoopOrigin origin = origin_of(call, kind);
    return engine_number(call->engine, add(runtime_loop(call->data), &origin, callback_of(call)));
}

static EngineValue submit_timed(const EngineCall *call, TraceKind kind,
                                TraceTask (*add)(Loop *, const LoopOrigin *, LoopCallback,
                                                 double)) {
    LoopOrigin origin = origin_of(call, kind);
    double delay_ms = engine_to_number(call->engine, call->args[ARG_DELAY_MS]);
    return engine_number(call->engine,
                         add(runtime_loop(call->data), &origin, callback_of(call), delay_ms));
}

static EngineValue post_message(const EngineCall *call) {
    return submit(call, KIND_MESSAGE, loop_post_task);
}

static EngineValue post_to_port(const EngineCall *call) {
    LoopOrigin origin = origin_of(call, KIND_MESSAGE);
    uint32_t port = (uint32_t)engine_to_integer(call->engine, call->args[ARG_PORT]);
    Loop *loop = runtime_loop(call->data);
    TraceTask task = loop_post_message(loop, &origin, callback_of(call), port);
    char channel[sizeof "port 4294967295"];
    int len = snprintf(channel, sizeof channel, "port %u", port + 1);
    loop_report(loop, &(TraceEvent){.type = TRACE_SEND,
                                    .task = task,
                                    .code = port + 1,
                                    .sequence = (uint32_t)engine_to_integer(
                                        call->engine, call->args[ARG_SEQUENCE]),
                                    .site = origin.site,
                                    .text = channel,
                                    .text_len = (size_t)len});
    return engine_number(call->engine, task);
}

static EngineValue post_event(const EngineCall *call) {
    return submit(call, KIND_EVENT, loop_post_task);
}

static EngineValue queue_mutations(const EngineCall *call) {
    return submit(call, KIND_MUTATION, loop_queue_microtask);
}

static EngineValue request_frame(const EngineCall *call) {
    return submit(call, KIND_FRAME, loop_request_frame);
}

static EngineValue request_idle(const EngineCall *call) {
    return submit_timed(call, KIND_OTHER, loop_request_idle);
}

static EngineValue await_input(const EngineCall *call) {
    return submit_timed(call, KIND_EVENT, loop_set_timer);
}

static EngineValue await_reply(const EngineCall *call) {
    return submit_timed(call, KIND_REPLY, loop_await_reply);
}

static EngineValue post_reply(const EngineCall *call) {
    return submit(call, KIND_REPLY, loop_post_task);
}

static EngineValue post_script(const EngineCall *call) {
    return submit(call, KIND_MODULE, loop_post_task);
}

static EngineValue post_input(const EngineCall *call) {
    return submit(call, KIND_EVENT, loop_post_input);
}

static EngineValue expect_input(const EngineCall *call) {
    double time_ms = engine_to_number(call->engine, call->args[0]);
    loop_expect_input(runtime_loop(call->data), llround(time_ms * US_PER_MILLISECOND));
    return ENGINE_UNDEFINED;
}

static EngineValue is_traced(const EngineCall *call) {
    return engine_bool(runtime_traces(call->data));
}

static EngineValue as_parser(const EngineCall *call) {
    Runtime *runtime = call->data;
    runtime->tracer.is_lenient = true;
    loop_pause_clock(runtime->loop);
    EngineValue result = engine_call(call->engine, call->args[0], ENGINE_UNDEFINED, 0, NULL);
    loop_resume_clock(runtime->loop);
    runtime->tracer.is_lenient = false;
    return result;
}

static EngineValue invalidate(const EngineCall *call) {
    loop_invalidate(runtime_loop(call->data));
    return ENGINE_UNDEFINED;
}

static EngineValue report_paint(const EngineCall *call) {
    size_t len = 0;
    const char *text = engine_to_string(call->engine, call->args[0], &len);
    loop_report_paint(runtime_loop(call->data), text, len);
    return ENGINE_UNDEFINED;
}

static TraceString intern(const EngineCall *call, EngineValue text) {
    const Runtime *runtime = call->data;
    return trace_intern(runtime->writer, engine_to_string(call->engine, text, NULL));
}

static uint32_t count_from(const EngineCall *call, EngineValue value) {
    return (uint32_t)engine_to_integer(call->engine, value);
}

/* The first two arguments of each report are the event's `api` and its text. */
static EngineValue report(const EngineCall *call, TraceEvent event) {
    event.api = intern(call, call->args[0]);
    event.text = engine_to_string(call->engine, call->args[1], &event.text_len);
    loop_report(runtime_loop(call->data), &event);
    return ENGINE_UNDEFINED;
}

static EngineValue report_listener(const EngineCall *call) {
    LoopOrigin origin = runtime_origin(call->data, KIND_EVENT, "", call->args[3]);
    return report(call,
                  (TraceEvent){
                      .type = TRACE_LISTENER,
                      .stage = STAGE_BEGIN,
                      .sequence = count_from(call, call->args[2]),
                      .name = origin.name,
                      .excerpt = origin.excerpt,
                      .site = origin.site.file
                                  ? origin.site
                                  : tracer_site(engine_function_site(call->engine, call->args[3])),
                      .ref = engine_to_bool(call->engine, call->args[4]),
                  });
}

static EngineValue report_listener_end(const EngineCall *call) {
    return report(call, (TraceEvent){.type = TRACE_LISTENER,
                                     .stage = STAGE_END,
                                     .sequence = count_from(call, call->args[2])});
}

static EngineValue report_input(const EngineCall *call) {
    return report(call, (TraceEvent){.type = TRACE_INPUT, .name = intern(call, call->args[2])});
}

static EngineValue report_dispatch(const EngineCall *call) {
    bool is_stopped = engine_to_bool(call->engine, call->args[4]);
    return report(call, (TraceEvent){.type = TRACE_DISPATCH,
                                     .code = count_from(call, call->args[2]),
                                     .sequence = count_from(call, call->args[3]),
                                     .stage = is_stopped ? STAGE_END : STAGE_NONE});
}

static EngineValue remark(const EngineCall *call) {
    size_t len = 0;
    const char *text = engine_to_string(call->engine, call->args[0], &len);
    native_pass_output(call->data, STDERR_FILENO, text, len);
    return ENGINE_UNDEFINED;
}

static EngineValue checkpoint(const EngineCall *call) {
    Loop *loop = runtime_loop(call->data);
    engine_conclude_promises(call->engine); /* a listener or a script has just ended */
    loop_checkpoint(loop);
    return loop_stopped(loop) ? ENGINE_THROWN : ENGINE_UNDEFINED;
}

static EngineValue frame_time(const EngineCall *call) {
    int64_t time_us = loop_frame_time_us(runtime_loop(call->data));
    return engine_number(call->engine, (double)time_us / US_PER_MILLISECOND);
}

static EngineValue idle_time_left(const EngineCall *call) {
    int64_t left_us = loop_idle_left_us(runtime_loop(call->data));
    return engine_number(call->engine, (double)left_us / US_PER_MILLISECOND);
}

static EngineValue is_parsing(const EngineCall *call) {
    return engine_bool(loop_phase(runtime_loop(call->data)) == PHASE_MAIN);
}

static EngineValue clicks(const EngineCall *call) {
    EngineValue names = engine_array(call->engine);
    for (const char *const *name = runtime_options(call->data)->clicks; *name; name++)
        engine_push(call->engine, names, engine_string(call->engine, *name));
    return names;
}

static const EngineFunction functions[] = {
    {"postMessage", post_message},
    {"postToPort", post_to_port},
    {"postEvent", post_event},
    {"queueMutations", queue_mutations},
    {"requestFrame", request_frame},
    {"requestIdle", request_idle},
    {"awaitInput", await_input},
    {"awaitReply", await_reply},
    {"postReply", post_reply},
    {"postScript", post_script},
    {"postInput", post_input},
    {"expectInput", expect_input},
    {"isTraced", is_traced},
    {"asParser", as_parser},
    {"invalidate", invalidate},
    {"reportPaint", report_paint},
    {"reportListener", report_listener},
    {"reportListenerEnd", report_listener_end},
    {"reportInput", report_input},
    {"reportDispatch", report_dispatch},
    {"remark", remark},
    {"checkpoint", checkpoint},
    {"frameTime", frame_time},
    {"idleTimeLeft", idle_time_left},
    {"isParsing", is_parsing},
    {"clicks", clicks},
    {0},
};

const Binding browser_binding = {.name = "browser", .functions = functions};
