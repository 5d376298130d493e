/* The door from the loop's tasks into JavaScript. */
#include "base/mem.h"
#include "runtime/internal.h"

#include <stdlib.h>

typedef struct {
    EngineRef function;
    EngineRef self;
    EngineRef args;
} HeldCall;

bool runtime_traces(const Runtime *runtime) {
    return runtime->options->detail != DETAIL_NONE;
}

LoopOrigin runtime_origin(Runtime *runtime, TraceKind kind, const char *api, EngineValue callback) {
    if (!runtime_traces(runtime))
        return (LoopOrigin){.kind = kind};
    TraceString name =
        trace_intern(runtime->writer, engine_function_name(runtime->engine, callback));
    return (LoopOrigin){
        .kind = kind,
        .api = trace_intern(runtime->writer, api),
        .name = name,
        .excerpt = name ? 0 : engine_function_excerpt(runtime->engine, callback),
        .site = tracer_site(engine_current_site(runtime->engine)),
    };
}

EngineValue runtime_site_value(Runtime *runtime, EngineSite site) {
    if (!site.file)
        return ENGINE_UNDEFINED;
    Engine *engine = runtime->engine;
    EngineValue value = engine_object(engine);
    engine_set(engine, value, "file", engine_number(engine, site.file));
    engine_set(engine, value, "line", engine_number(engine, site.line));
    engine_set(engine, value, "column", engine_number(engine, site.column));
    return value;
}

static uint32_t number_field(Engine *engine, EngineValue object, const char *key) {
    return (uint32_t)engine_to_integer(engine, engine_get(engine, object, key));
}

TraceSite runtime_site_from(Runtime *runtime, EngineValue value) {
    return (TraceSite){
        .file = number_field(runtime->engine, value, "file"),
        .line = number_field(runtime->engine, value, "line"),
        .column = number_field(runtime->engine, value, "column"),
    };
}

/* Takes the pending exception, if there is one, and keeps it for the loop's `uncaught`. */
static bool keep_exception(Runtime *runtime) {
    Engine *engine = runtime->engine;
    EngineSite site = engine_exception_site(engine);
    EngineValue error = engine_catch(engine);
    if (error == ENGINE_THROWN) {
        runtime_fail(runtime);
        return false;
    }
    EngineValue args = engine_array(engine);
    engine_push(engine, args, error);
    engine_push(engine, args,
                runtime_site_value(runtime, site.file ? site : engine_error_site(engine, error)));
    engine_unref(engine, runtime->thrown);
    runtime->thrown = engine_ref(engine, args);
    return true;
}

static LoopOutcome conclude(Runtime *runtime, uint32_t base_depth, EngineValue result) {
    bool threw = result == ENGINE_THROWN && keep_exception(runtime);
    tracer_end(&runtime->tracer, base_depth, threw);
    return threw ? LOOP_THREW : LOOP_RETURNED;
}

LoopOutcome runtime_invoke(Runtime *runtime, EngineValue function, EngineValue self, size_t count,
                           const EngineValue *args) {
    if (runtime->exited)
        return LOOP_RETURNED;
    uint32_t base_depth = tracer_begin(&runtime->tracer, function);
    return conclude(runtime, base_depth, engine_call(runtime->engine, function, self, count, args));
}

LoopOutcome runtime_apply(Runtime *runtime, EngineValue function, EngineValue self,
                          EngineValue args, EngineValue named) {
    if (runtime->exited)
        return LOOP_RETURNED;
    uint32_t base_depth = tracer_begin(&runtime->tracer, named);
    return conclude(runtime, base_depth, engine_apply(runtime->engine, function, self, args));
}

static LoopOutcome run_held_call(void *context, void *data) {
    Runtime *runtime = context;
    Engine *engine = runtime->engine;
    const HeldCall *call = data;
    EngineMark mark = engine_mark(engine);
    EngineValue function = engine_deref(engine, call->function);
    LoopOutcome outcome = runtime_apply(runtime, function, engine_deref(engine, call->self),
                                        engine_deref(engine, call->args), function);
    engine_release(engine, mark);
    return outcome;
}

static void release_held_call(void *context, void *data) {
    const Runtime *runtime = context;
    HeldCall *call = data;
    engine_unref(runtime->engine, call->function);
    engine_unref(runtime->engine, call->self);
    engine_unref(runtime->engine, call->args);
    free(call);
}

LoopCallback runtime_callback(Runtime *runtime, EngineValue function, EngineValue self,
                              EngineValue args) {
    HeldCall *call = mem_alloc(1, sizeof *call);
    call->function = engine_ref(runtime->engine, function);
    call->self = engine_ref(runtime->engine, self);
    call->args = engine_ref(runtime->engine, args);
    return (LoopCallback){.run = run_held_call, .release = release_held_call, .data = call};
}
