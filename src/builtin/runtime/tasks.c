/* Ticks, microtasks and hooks. js/core/bindings.d.ts describes the binding. */
#include "base/mem.h"
#include "engine/promises.h"
#include "runtime/internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    EngineRef function;
    EngineRef named; /* what the task is called after; null if its first event said all */
    LoopOrigin origin;
    EngineSite site;
    const char *method;
    uint32_t rounds; /* how often it has yet to let the other microtasks go first */
} Microtask;

static TraceTask queue_microtask(Runtime *runtime, const Microtask *microtask);

static LoopOutcome run_microtask(void *context, void *data) {
    Runtime *runtime = context;
    Engine *engine = runtime->engine;
    Microtask *microtask = data;
    runtime->microtasks_waiting--;
    if (microtask->rounds > 0 && runtime->microtasks_waiting > 0) {
        microtask->rounds--;
        queue_microtask(runtime, microtask);
        microtask->function = microtask->named = 0;
        return LOOP_RETURNED;
    }
    EngineMark mark = engine_mark(engine);
    EngineValue named = microtask->named ? engine_deref(engine, microtask->named) : ENGINE_NULL;
    runtime->job = microtask->function;
    runtime->job_site = microtask->site;
    runtime->job_method = microtask->method;
    LoopOutcome outcome = runtime_apply(runtime, engine_deref(engine, microtask->function),
                                        ENGINE_UNDEFINED, ENGINE_UNDEFINED, named);
    runtime->job = 0;
    runtime->job_site = (EngineSite){0};
    runtime->job_method = NULL;
    engine_release(engine, mark);
    return outcome;
}

static void release_microtask(void *context, void *data) {
    const Runtime *runtime = context;
    Microtask *microtask = data;
    engine_unref(runtime->engine, microtask->function);
    engine_unref(runtime->engine, microtask->named);
    free(microtask);
}

/* Takes over the references in `microtask`. */
static TraceTask queue_microtask(Runtime *runtime, const Microtask *microtask) {
    Microtask *copy = mem_resize(NULL, 1, sizeof *copy);
    *copy = *microtask;
    runtime->microtasks_waiting++;
    return loop_queue_microtask(
        runtime->loop, &copy->origin,
        (LoopCallback){.run = run_microtask, .release = release_microtask, .data = copy});
}

static void describe_job(Runtime *runtime, Microtask *microtask, EngineValue job,
                         const EngineJob *about) {
    static const struct {
        TraceKind kind;
        const char *api;
    } labels[] = {
        [ENGINE_JOB_REACTION] = {KIND_PROMISE, "then"},
        [ENGINE_JOB_AWAIT] = {KIND_AWAIT, "await"},
        [ENGINE_JOB_THENABLE] = {KIND_THENABLE, "resolve"},
    };
    Engine *engine = runtime->engine;
    bool is_method = about->kind == ENGINE_JOB_REACTION && about->method;
    microtask->method = is_method ? about->method : labels[about->kind].api;
    microtask->site = about->site;
    bool may_wait_on_result = about->kind == ENGINE_JOB_THENABLE || !about->subscribed ||
                              about->subscriber != loop_current_task(runtime->loop);
    microtask->origin = (LoopOrigin){
        .kind = labels[about->kind].kind,
        .api = trace_intern(runtime->writer, microtask->method),
        .site = tracer_site(microtask->site),
        .subscriber = about->subscriber,
        .subscribed = about->subscribed,
        .returned = may_wait_on_result &&
                    engine_job_has_returned(engine, engine_deref(engine, runtime->job), job),
    };
    if (about->kind != ENGINE_JOB_THENABLE)
        microtask->origin.reason = about->rejected ? REASON_REJECTION : REASON_RETURN;
    bool is_users = engine_function_site(engine, about->function).file != 0;
    bool by_runtime = about->kind == ENGINE_JOB_REACTION && about->subscribed && !about->site.file;
    microtask->origin.internal = !is_users && (about->for_module || by_runtime);
    if (is_users)
        microtask->origin.name =
            trace_intern(runtime->writer, engine_function_name(engine, about->function));
    if (is_users && about->kind == ENGINE_JOB_REACTION && !microtask->origin.name)
        microtask->origin.excerpt = engine_function_excerpt(engine, about->function);
    if (about->kind != ENGINE_JOB_AWAIT || !microtask->origin.name)
        microtask->named = engine_ref(engine, is_users ? about->function : job);
}

void tasks_queue_job(void *context, EngineValue job, const EngineJob *about) {
    Runtime *runtime = context;
    Microtask microtask = {.function = engine_ref(runtime->engine, job),
                           .origin.kind = KIND_PROMISE};
    if (runtime_traces(runtime))
        describe_job(runtime, &microtask, job, about);
    TraceTask task = queue_microtask(runtime, &microtask);
    if (about->subscription)
        loop_report(
            runtime->loop,
            &(TraceEvent){.type = TRACE_REACT, .task = task, .subscription = about->subscription});
}

/* The task for a call whose first two arguments are an API's name and a function. */
static LoopOrigin origin_of(const EngineCall *call, TraceKind kind) {
    Runtime *runtime = call->data;
    if (!runtime_traces(runtime))
        return (LoopOrigin){.kind = kind};
    return runtime_origin(runtime, kind, engine_to_string(call->engine, call->args[0], NULL),
                          call->args[1]);
}

static EngineValue queue_function(const EngineCall *call, TraceKind kind, uint32_t rounds) {
    Microtask microtask = {
        .function = engine_ref(call->engine, call->args[1]),
        .named = engine_ref(call->engine, call->args[1]),
        .origin = origin_of(call, kind),
        .rounds = rounds,
    };
    queue_microtask(call->data, &microtask);
    return ENGINE_UNDEFINED;
}

static EngineValue queue_job(const EngineCall *call) {
    return queue_function(call, KIND_MICROTASK, 0);
}

static EngineValue queue_module_job(const EngineCall *call) {
    return queue_function(call, KIND_MODULE,
                          (uint32_t)engine_to_integer(call->engine, call->args[2]));
}

static EngineValue queue_tick(const EngineCall *call) {
    Runtime *runtime = call->data;
    LoopOrigin origin = origin_of(call, KIND_TICK);
    loop_queue_tick(runtime->loop, &origin,
                    runtime_callback(runtime, call->args[1], ENGINE_UNDEFINED, call->args[2]));
    return ENGINE_UNDEFINED;
}

static EngineValue microtasks_first(const EngineCall *call) {
    loop_microtasks_first(runtime_loop(call->data));
    return ENGINE_UNDEFINED;
}

/* What a native function returns after running tasks, one of which may have ended the run. */
static EngineValue unless_exited(const Runtime *runtime) {
    return runtime->exited ? ENGINE_THROWN : ENGINE_UNDEFINED;
}

static EngineValue run_hook(const EngineCall *call) {
    Runtime *runtime = call->data;
    LoopOrigin origin = origin_of(call, KIND_HOOK);
    loop_run_hook(runtime->loop, &origin,
                  runtime_callback(runtime, call->args[1], ENGINE_UNDEFINED, ENGINE_UNDEFINED));
    return unless_exited(runtime);
}

static EngineValue checkpoint(const EngineCall *call) {
    do
        loop_checkpoint(runtime_loop(call->data));
    while (rejections_report(call->data));
    return unless_exited(call->data);
}

static EngineValue raise_error(const EngineCall *call) {
    Runtime *runtime = call->data;
    engine_unref(call->engine, runtime->thrown);
    runtime->thrown = engine_ref(call->engine, call->args[0]);
    loop_raise(runtime->loop);
    return unless_exited(runtime);
}

static TraceReason reason_from(const char *word) {
    for (TraceReason reason = REASON_NONE; reason < REASON_COUNT; reason++)
        if (strcmp(trace_reason_word(reason), word) == 0)
            return reason;
    return REASON_THROW;
}

static EngineValue report_error(const EngineCall *call) {
    Runtime *runtime = call->data;
    TraceEvent event = {
        .type = TRACE_ERROR,
        .reason = reason_from(engine_to_string(call->engine, call->args[1], NULL)),
        .site = runtime_site_from(runtime, call->args[2]),
        .caught = engine_to_bool(call->engine, call->args[3]),
        .internal = engine_to_bool(call->engine, call->args[4]),
    };
    event.text = engine_to_string(call->engine, call->args[0], &event.text_len);
    loop_emit(runtime->loop, &event);
    if (!event.caught)
        native_pass_output(runtime, STDERR_FILENO, event.text, event.text_len);
    return ENGINE_UNDEFINED;
}

static EngineValue report_unhandled(const EngineCall *call) {
    const Runtime *runtime = call->data;
    TraceEvent event = {.type = TRACE_UNHANDLED,
                        .promise = engine_promise_number(call->engine, call->args[0])};
    if (event.promise)
        loop_report(runtime->loop, &event);
    return ENGINE_UNDEFINED;
}

static EngineValue error_site(const EngineCall *call) {
    return runtime_site_value(call->data, engine_error_site(call->engine, call->args[0]));
}

static EngineValue enter_exit(const EngineCall *call) {
    loop_enter_exit(runtime_loop(call->data));
    return ENGINE_UNDEFINED;
}

static EngineValue exit_now(const EngineCall *call) {
    return runtime_exit(call->data, (uint8_t)engine_to_integer(call->engine, call->args[0]));
}

static const EngineFunction functions[] = {
    {"queueTick", queue_tick},
    {"queueJob", queue_job},
    {"queueModuleJob", queue_module_job},
    {"microtasksFirst", microtasks_first},
    {"runHook", run_hook},
    {"checkpoint", checkpoint},
    {"raise", raise_error},
    {"reportError", report_error},
    {"reportUnhandled", report_unhandled},
    {"errorSite", error_site},
    {"enterExit", enter_exit},
    {"exit", exit_now},
    {0},
};

const Binding tasks_binding = {.name = "tasks", .functions = functions};
