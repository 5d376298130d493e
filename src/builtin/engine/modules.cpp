/* ES modules. The engine links and evaluates them, and asks the runtime's JavaScript for the rest.
 */
#include "engine/adapter.hpp"
#include "engine/versions.hpp"

#include <js/PropertyAndElement.h>

namespace {

EngineValue call_hook(Engine *engine, const char *name, EngineValue first, EngineValue second) {
    EngineValue hooks = engine->keep(engine->module_hooks.get());
    const EngineValue args[] = {first, second};
    return engine_call(engine, engine_get(engine, hooks, name), hooks, COUNT_OF(args), args);
}

EngineValue specifier_of(Engine *engine, JS::HandleObject request) {
    return engine->keep(JS::StringValue(JS::GetModuleRequestSpecifier(engine->cx, request)));
}

JSObject *resolve_import(JSContext *cx, JS::HandleValue importer, JS::HandleObject request) {
    Engine *engine = Engine::of(cx);
    ValueScope scope(engine);
    return engine->object_at(
        call_hook(engine, "resolve", specifier_of(engine, request), engine->keep(importer)));
}

bool fill_import_meta(JSContext *cx, JS::HandleValue module, JS::HandleObject meta) {
    Engine *engine = Engine::of(cx);
    ValueScope scope(engine);
    return call_hook(engine, "fillMeta", engine->keep(meta.get()), engine->keep(module)) !=
           ENGINE_THROWN;
}

/* Only modules have a private value to name them, so the importer is found on the stack. */
bool import_dynamically(JSContext *cx, JS::HandleValue, JS::HandleObject request,
                        JS::HandleObject promise) {
    Engine *engine = Engine::of(cx);
    ValueScope scope(engine);
    uint32_t file = engine_current_site(engine).file;
    EngineValue importer = ENGINE_UNDEFINED;
    for (const auto &[name, id] : engine->user_files)
        if (id == file)
            importer = engine_string(engine, name.c_str());
    EngineValue result = call_hook(engine, "import", specifier_of(engine, request), importer);
    JS::RootedValue outcome(cx, engine->at(result));
    return result != ENGINE_THROWN && JS::ResolvePromise(cx, promise, outcome);
}

EngineValue set_module_hooks(const EngineCall *call) {
    call->engine->module_hooks = call->engine->object_at(call->args[0]);
    return ENGINE_UNDEFINED;
}

EngineValue link_module(const EngineCall *call) {
    JS::RootedObject module(call->engine->cx, call->engine->object_at(call->args[0]));
    return versions::link_module(call->engine->cx, module) ? ENGINE_UNDEFINED : ENGINE_THROWN;
}

EngineValue evaluate_module(const EngineCall *call) {
    JSContext *cx = call->engine->cx;
    JS::RootedObject module(cx, call->engine->object_at(call->args[0]));
    JS::RootedValue promise(cx);
    if (!JS::ModuleEvaluate(cx, module, &promise))
        return ENGINE_THROWN;
    return call->engine->keep(promise);
}

EngineValue module_namespace(const EngineCall *call) {
    JS::RootedObject module(call->engine->cx, call->engine->object_at(call->args[0]));
    return call->engine->keep(JS::GetModuleNamespace(call->engine->cx, module));
}

} // namespace

const EngineFunction module_intrinsics[] = {
    {"setHooks", set_module_hooks},  {"link", link_module}, {"evaluate", evaluate_module},
    {"namespace", module_namespace}, {nullptr, nullptr},
};

void modules_install_hooks(Engine *engine) {
    JSRuntime *runtime = JS_GetRuntime(engine->cx);
    JS::SetModuleResolveHook(runtime, resolve_import);
    JS::SetModuleMetadataHook(runtime, fill_import_meta);
    JS::SetModuleDynamicImportHook(runtime, import_dynamically);
}
