/* What JavaScript cannot find out or do by itself. */
#include "engine/adapter.hpp"

#include <js/ArrayBuffer.h>
#include <js/Object.h>
#include <js/Promise.h>
#include <js/Proxy.h>

namespace {

/* Where a scripted proxy keeps its handler. */
constexpr size_t PROXY_HANDLER_SLOT = 0;

const char *state_word(JS::PromiseState state) {
    return state == JS::PromiseState::Pending     ? "pending"
           : state == JS::PromiseState::Fulfilled ? "fulfilled"
                                                  : "rejected";
}

EngineValue promise_details(const EngineCall *call) {
    Engine *engine = call->engine;
    JS::RootedObject promise(engine->cx, engine->object_at(call->args[0]));
    if (!promise || !JS::IsPromiseObject(promise))
        return ENGINE_UNDEFINED;
    JS::PromiseState state = JS::GetPromiseState(promise);
    EngineValue details = engine_object(engine);
    engine_set(engine, details, "state", engine_string(engine, state_word(state)));
    engine_set(engine, details, "handled", engine_bool(JS::GetPromiseIsHandled(promise)));
    if (state != JS::PromiseState::Pending)
        engine_set(engine, details, "value", engine->keep(JS::GetPromiseResult(promise)));
    return details;
}

EngineValue proxy_details(const EngineCall *call) {
    Engine *engine = call->engine;
    JS::RootedObject proxy(engine->cx, engine->object_at(call->args[0]));
    if (!proxy || !js::IsScriptedProxy(proxy))
        return ENGINE_UNDEFINED;
    EngineValue details = engine_object(engine);
    engine_set(engine, details, "target", engine->keep(js::GetProxyPrivate(proxy)));
    engine_set(engine, details, "handler",
               engine->keep(js::GetProxyReservedSlot(proxy, PROXY_HANDLER_SLOT)));
    return details;
}

EngineValue class_of(const EngineCall *call) {
    Engine *engine = call->engine;
    JS::RootedObject object(engine->cx, engine->object_at(call->args[0]));
    if (!object)
        return ENGINE_UNDEFINED;
    /* Each type of error has a class of its own. */
    bool is_error = JS_GetErrorType(engine->at(call->args[0])).isSome();
    return engine_string(engine, is_error ? "Error" : JS::GetClass(object)->name);
}

EngineValue detach(const EngineCall *call) {
    JS::RootedObject buffer(call->engine->cx, call->engine->object_at(call->args[0]));
    return !buffer || JS::DetachArrayBuffer(call->engine->cx, buffer) ? ENGINE_UNDEFINED
                                                                      : ENGINE_THROWN;
}

const EngineFunction intrinsics[] = {
    {"promiseDetails", promise_details},
    {"proxyDetails", proxy_details},
    {"classOf", class_of},
    {"detach", detach},
    {"noteMaker", jobs_note_maker},
    {nullptr, nullptr},
};

} // namespace

EngineValue engine_intrinsics(Engine *engine) {
    EngineValue object = engine_functions(engine, intrinsics, nullptr);
    engine_set(engine, object, "modules", engine_functions(engine, module_intrinsics, nullptr));
    return object;
}

bool engine_promise_is_handled(Engine *engine, EngineValue promise) {
    JS::RootedObject object(engine->cx, engine->object_at(promise));
    return JS::GetPromiseIsHandled(object);
}
