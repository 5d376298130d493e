/* Timers and immediates, in either model. js/core/bindings.d.ts describes the binding. */
#include "base/mem.h"
#include "runtime/binding.h"

#include <stdlib.h>

/* The callback of a Timeout or an Immediate, which is told when its task is over. */
typedef struct {
    LoopCallback call;
    EngineRef owner;
    TraceTask task;
    bool is_immediate; /* which is over as soon as it starts */
} Owned;

static void mark_destroyed(Engine *engine, const Owned *owned) {
    EngineMark mark = engine_mark(engine);
    EngineValue owner = engine_deref(engine, owned->owner);
    /* A handle that was restarted from its own callback has gone on to another task. */
    if (engine_to_integer(engine, engine_get(engine, owner, "_task")) == owned->task)
        engine_set(engine, owner, "_destroyed", ENGINE_TRUE);
    engine_release(engine, mark);
}

static LoopOutcome run_owned(void *context, void *data) {
    const Owned *owned = data;
    if (owned->is_immediate)
        mark_destroyed(runtime_engine(context), owned);
    return owned->call.run(context, owned->call.data);
}

static void release_owned(void *context, void *data) {
    Engine *engine = runtime_engine(context);
    Owned *owned = data;
    if (!owned->is_immediate)
        mark_destroyed(engine, owned);
    engine_unref(engine, owned->owner);
    owned->call.release(context, owned->call.data);
    free(owned);
}

/* From a call whose arguments begin with the function, its `this` and its arguments. */
static LoopCallback callback_of(const EngineCall *call, TraceKind kind) {
    Runtime *runtime = call->data;
    LoopCallback plain = runtime_callback(runtime, call->args[0], call->args[1], call->args[2]);
    if (runtime_options(runtime)->browser)
        return plain;
    Owned *owned = mem_alloc(1, sizeof *owned);
    *owned = (Owned){.call = plain,
                     .owner = engine_ref(call->engine, call->args[1]),
                     .is_immediate = kind == KIND_IMMEDIATE};
    return (LoopCallback){.run = run_owned, .release = release_owned, .data = owned};
}

static EngineValue started(const EngineCall *call, LoopCallback callback, TraceTask task) {
    if (callback.run == run_owned)
        ((Owned *)callback.data)->task = task;
    return engine_number(call->engine, task);
}

static EngineValue set_timer(const EngineCall *call) {
    Engine *engine = call->engine;
    double delay_ms = engine_to_number(engine, call->args[3]);
    TraceKind kind = engine_to_bool(engine, call->args[4]) ? KIND_INTERVAL : KIND_TIMEOUT;
    const char *api = engine_to_string(engine, call->args[5], NULL);
    LoopOrigin origin = runtime_origin(call->data, kind, api, call->args[0]);
    LoopCallback callback = callback_of(call, origin.kind);
    return started(call, callback,
                   loop_set_timer(runtime_loop(call->data), &origin, callback, delay_ms));
}

static EngineValue set_immediate(const EngineCall *call) {
    const char *api = engine_to_string(call->engine, call->args[3], NULL);
    LoopOrigin origin = runtime_origin(call->data, KIND_IMMEDIATE, api, call->args[0]);
    LoopCallback callback = callback_of(call, origin.kind);
    return started(call, callback, loop_set_immediate(runtime_loop(call->data), &origin, callback));
}

static TraceTask task_of(const EngineCall *call) {
    return (TraceTask)engine_to_integer(call->engine, call->args[0]);
}

static EngineValue refresh(const EngineCall *call) {
    return engine_bool(loop_refresh_timer(runtime_loop(call->data), task_of(call)));
}

static EngineValue set_ref(const EngineCall *call) {
    loop_set_ref(runtime_loop(call->data), task_of(call),
                 engine_to_bool(call->engine, call->args[1]));
    return ENGINE_UNDEFINED;
}

static EngineValue cancel(const EngineCall *call) {
    loop_cancel(runtime_loop(call->data), task_of(call));
    return ENGINE_UNDEFINED;
}

static EngineValue current_task(const EngineCall *call) {
    return engine_number(call->engine, loop_current_task(runtime_loop(call->data)));
}

static EngineValue miss_abort(const EngineCall *call) {
    loop_report_miss(runtime_loop(call->data), task_of(call), REASON_ABORT);
    return ENGINE_UNDEFINED;
}

static const EngineFunction functions[] = {
    {"setTimer", set_timer},   {"setImmediate", set_immediate},
    {"refresh", refresh},      {"setRef", set_ref},
    {"cancel", cancel},        {"currentTask", current_task},
    {"missAbort", miss_abort}, {0},
};

const Binding timers_binding = {.name = "timers", .functions = functions};
