/* Watching frames and lines: runs js/debugger.js in a realm of its own, as the Debugger API
 * requires, and passes on what it sees. */
#include "engine/adapter.hpp"
#include "engine/versions.hpp"

#include <js/Exception.h>
#include <js/Wrapper.h>

#include <cstring>

extern "C" const Embedded engine_scripts[];

namespace {

uint32_t to_id(const EngineCall *call, size_t index) {
    return static_cast<uint32_t>(engine_to_number(call->engine, call->args[index]));
}

EngineSite to_site(const EngineCall *call) {
    return {to_id(call, 0), to_id(call, 1), to_id(call, 2) + 1 - versions::FIRST_COLUMN};
}

/* Notes the watcher's answer; the script in js/ does the letting go. */
EngineValue go_on(Engine *engine, bool wanted) {
    engine->watching = wanted;
    return engine_bool(wanted);
}

/* The functions of the Host in js/types.d.ts. */

EngineValue give_up(const EngineCall *call) {
    Engine *engine = call->engine;
    if (engine->watching)
        engine->watcher.lost(engine->watcher.context);
    return go_on(engine, false);
}

EngineValue file_id(const EngineCall *call) {
    Engine *engine = call->engine;
    const char *name = engine_to_string(engine, call->args[0], nullptr);
    return engine_number(engine, sources_user_file(engine, name));
}

EngineValue intern(const EngineCall *call) {
    Engine *engine = call->engine;
    const char *name = engine_to_string(engine, call->args[0], nullptr);
    return engine_number(engine, engine->watcher.intern(engine->watcher.context, name));
}

EngineValue step(const EngineCall *call) {
    promises_flush(call->engine);
    const EngineWatcher &watcher = call->engine->watcher;
    return go_on(call->engine,
                 call->engine->watching && watcher.step(watcher.context, to_site(call)));
}

EngineValue push(const EngineCall *call) {
    promises_flush(call->engine);
    Engine *engine = call->engine;
    if (stack_position() < engine->stack_midpoint)
        return give_up(call);
    EngineFrame frame = {to_id(call, 4), to_site(call),
                         to_id(call, 3), engine_to_bool(engine, call->args[5]),
                         nullptr,        0};
    frame.arguments = engine_to_string(engine, call->args[6], &frame.arguments_len);
    return go_on(engine, engine->watching && engine->watcher.push(engine->watcher.context, &frame));
}

EngineValue pop(const EngineCall *call) {
    promises_flush(call->engine);
    const EngineWatcher &watcher = call->engine->watcher;
    EngineFrame frame = {};
    if (call->engine->watching)
        watcher.pop(watcher.context, &frame,
                    engine_to_bool(call->engine, call->args[0]) ? ENGINE_EXIT_THROW
                                                                : ENGINE_EXIT_RETURN);
    return ENGINE_UNDEFINED;
}

EngineValue suspend(const EngineCall *call) {
    Engine *engine = call->engine;
    EngineFrame frame = {0, to_site(call), to_id(call, 3), false, nullptr, 0};
    bool awaits = engine_to_bool(engine, call->args[4]);
    uint64_t promise = engine_to_integer(engine, call->args[5]);
    if (promise)
        promises_note_suspension(engine, promise, frame.site);
    if (engine->watching)
        engine->watcher.pop(engine->watcher.context, &frame,
                            awaits ? ENGINE_EXIT_AWAIT : ENGINE_EXIT_YIELD);
    if (promise)
        jobs_subscribe(engine, promise, frame.site, frame.id);
    return ENGINE_UNDEFINED;
}

EngineValue locate_await(const EngineCall *call) {
    call->engine->subscriptions[engine_to_integer(call->engine, call->args[3])].site =
        to_site(call);
    return ENGINE_UNDEFINED;
}

EngineValue awaiting_frame(const EngineCall *call) {
    Engine *engine = call->engine;
    auto found = engine->subscriptions.find(engine_to_integer(engine, call->args[0]));
    return engine_number(engine, found == engine->subscriptions.end() ? 0 : found->second.frame);
}

EngineValue forget(const EngineCall *call) {
    call->engine->subscriptions.erase(engine_to_integer(call->engine, call->args[0]));
    return ENGINE_UNDEFINED;
}

EngineValue unseen(const EngineCall *call) {
    Engine *engine = call->engine;
    if (stack_position() < engine->stack_midpoint)
        return give_up(call);
    return go_on(engine, engine->watching &&
                             engine->watcher.unseen(engine->watcher.context, to_id(call, 0)));
}

EngineValue busy(const EngineCall *call) {
    const EngineWatcher &watcher = call->engine->watcher;
    if (watcher.busy)
        watcher.busy(watcher.context, engine_to_bool(call->engine, call->args[0]));
    return ENGINE_UNDEFINED;
}

EngineValue variables(const EngineCall *call) {
    Engine *engine = call->engine;
    size_t len = 0;
    const char *json = engine_to_string(engine, call->args[0], &len);
    if (engine->watching)
        engine->watcher.variables(engine->watcher.context, json, len);
    return ENGINE_UNDEFINED;
}

EngineValue reject(const EngineCall *call) {
    JSContext *cx = call->engine->cx;
    JS::RootedObject promise(cx, call->engine->object_at(call->args[0]));
    JS::RootedValue reason(cx, call->engine->at(call->args[1]));
    return JS::RejectPromise(cx, promise, reason) ? ENGINE_UNDEFINED : ENGINE_THROWN;
}

const EngineFunction host_functions[] = {
    {"reject", reject},       {"forget", forget},
    {"giveUp", give_up},      {"fileId", file_id},
    {"intern", intern},       {"step", step},
    {"push", push},           {"pop", pop},
    {"suspend", suspend},     {"unseen", unseen},
    {"variables", variables}, {"awaitingFrame", awaiting_frame},
    {"busy", busy},           {"locateAwait", locate_await},
    {nullptr, nullptr},
};

/* The exports of one of the files in js/. */
EngineValue load(Engine *engine, const char *name) {
    const char *text = embedded_find(engine_scripts, name);
    EngineSource source = {name, text, strlen(text), 0};
    EngineValue args[] = {engine_object(engine), ENGINE_UNDEFINED, engine_object(engine)};
    engine_set(engine, args[2], "exports", args[0]);
    engine_call(engine, engine_compile(engine, &source, ENGINE_COMMONJS), args[0], COUNT_OF(args),
                args);
    return engine_get(engine, args[2], "exports");
}

EngineValue is_proxy(const EngineCall *call) {
    return engine_bool(
        js::IsScriptedProxy(js::UncheckedUnwrap(call->engine->object_at(call->args[0]))));
}

EngineValue is_error(const EngineCall *call) {
    JSObject *object = js::UncheckedUnwrap(call->engine->object_at(call->args[0]));
    return engine_bool(JS_GetErrorType(JS::ObjectValue(*object)).isSome());
}

/* It runs in the debugger's realm, whose built-in functions no script can have replaced. */
JSObject *start_preview(Engine *engine) {
    static const EngineFunction kinds[] = {
        {"isProxy", is_proxy}, {"isError", is_error}, {nullptr, nullptr}};
    EngineValue make = engine_get(engine, load(engine, "../../../trace/preview.js"), "newPreview");
    EngineValue functions = engine_functions(engine, kinds, nullptr);
    return engine->object_at(engine_call(engine, make, ENGINE_UNDEFINED, 1, &functions));
}

JSObject *start_debugger(Engine *engine) {
    JSContext *cx = engine->cx;
    JS::RootedObject global(cx, engine->must(context_new_global(cx)));
    JSAutoRealm realm(cx, global);
    JS::RootedObject debuggee(cx, engine->global);
    engine->must(JS_DefineDebuggerObject(cx, global) && JS_WrapObject(cx, &debuggee));

    EngineValue host = engine_functions(engine, host_functions, nullptr);
    engine_set(engine, host, "Debugger",
               engine_get(engine, engine->keep(global.get()), "Debugger"));
    engine_set(engine, host, "debuggee", engine->keep(debuggee.get()));
    engine_set(engine, host, "commonJsName", engine_string(engine, COMMONJS_NAME));
    engine_set(engine, host, "firstColumn", engine_number(engine, versions::FIRST_COLUMN));
    EngineValue start = engine_get(engine, load(engine, "debugger.js"), "start");
    return engine->must(engine->object_at(engine_call(engine, start, ENGINE_UNDEFINED, 1, &host)));
}

/* Calls a method of the debugger, with an argument that is made in its realm. */
void tell_debugger(Engine *engine, const char *method,
                   const std::function<EngineValue()> &make_argument = nullptr) {
    ValueScope scope(engine);
    if (!engine->debugger)
        engine->debugger = start_debugger(engine);
    JSAutoRealm realm(engine->cx, engine->debugger);
    EngineValue debugger = engine->keep(engine->debugger.get());
    EngineValue argument = make_argument ? make_argument() : EngineValue{ENGINE_UNDEFINED};
    engine->must(engine_call(engine, engine_get(engine, debugger, method), debugger, 1, &argument));
}

/* A rough scan, which at worst attaches a hook that is never needed. */
bool may_destructure_async_parameters(std::string_view text) {
    for (size_t at = text.find("async"); at != std::string_view::npos;
         at = text.find("async", at + 1)) {
        size_t opening = text.find_first_of("({;", at);
        if (opening == std::string_view::npos)
            return false;
        size_t next =
            text[opening] == '(' ? text.find_first_of("{[)", opening) : std::string_view::npos;
        if (next != std::string_view::npos && text[next] != ')')
            return true;
    }
    return false;
}

bool called_by_user(Engine *engine) {
    JS::AutoFilename file;
    /* With no script on the stack, the user passed the API itself as a callback. */
    return !JS::DescribeScriptedCaller(engine->cx, &file) || sources_user_file(engine, file.get());
}

bool run_api(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    JS::RootedValue body(cx, values_reserved(args, 0));
    if (!engine->watching || !called_by_user(engine))
        return JS::Call(cx, args.thisv(), body, args, args.rval());

    promises_flush(engine);
    /* If the answer is to let go, the Debugger's next hook does. */
    EngineFrame frame = {values_reserved(args, 1).toPrivateUint32(), {}, 0, false, nullptr, 0};
    engine->watching = engine->watcher.push(engine->watcher.context, &frame);
    bool returned = JS::Call(cx, args.thisv(), body, args, args.rval());
    promises_flush(engine);
    if (engine->watching)
        engine->watcher.pop(engine->watcher.context, &frame,
                            returned || !JS_IsExceptionPending(cx) ? ENGINE_EXIT_RETURN
                                                                   : ENGINE_EXIT_THROW);
    return returned;
}

} // namespace

void watch_mend_source(Engine *engine, const EngineSource *source) {
    if (versions::ASYNC_PARAMETERS_THROW &&
        may_destructure_async_parameters({source->text, source->len}))
        tell_debugger(engine, "mendAsyncParameters");
}

void watch_promises(Engine *engine, const EngineFunction *hooks) {
    tell_debugger(engine, "followPromises", [&] {
        return hooks ? engine_functions(engine, hooks, nullptr) : EngineValue{ENGINE_UNDEFINED};
    });
}

void watch_locate_awaits(Engine *engine, const JS::Value &promise) {
    JS::RootedValue wrapped(engine->cx, promise);
    tell_debugger(engine, "locateAwaits", [&] {
        engine->must(JS_WrapValue(engine->cx, &wrapped));
        return engine->keep(wrapped.get());
    });
}

std::string watch_preview(Engine *engine, const JS::Value &value) {
    if (value.isUndefined())
        return "undefined";
    JSContext *cx = engine->cx;
    JS::RootedValue wrapped(cx, value);
    OwnWork own(engine);
    ValueScope scope(engine);
    JS::AutoSaveExceptionState saved(cx);
    JSAutoRealm realm(cx, engine->debugger);
    if (!engine->preview)
        engine->preview = start_preview(engine);
    engine->must(JS_WrapValue(cx, &wrapped));
    EngineValue argument = engine->keep(wrapped.get());
    EngineValue text =
        engine_call(engine, engine->keep(engine->preview.get()), ENGINE_UNDEFINED, 1, &argument);
    JS_ClearPendingException(cx); /* there was no stack left */
    return engine_to_string(engine, text, nullptr);
}

void engine_watch(Engine *engine, const EngineWatcher *watcher) {
    bool starts_on_variables = watcher->variables && !engine->watcher.variables;
    engine->watcher = *watcher;
    tell_debugger(engine, "attach", [&] {
        return starts_on_variables ? load(engine, "variables.js") : EngineValue{ENGINE_UNDEFINED};
    });
    engine->watching = true;
}

EngineValue engine_unbound_errors(Engine *engine) {
    if (!engine->debugger)
        return ENGINE_UNDEFINED;
    JS::RootedValue errors(engine->cx);
    {
        JSAutoRealm realm(engine->cx, engine->debugger);
        engine->must(JS_CallFunctionName(engine->cx, engine->debugger, "unboundErrors",
                                         JS::HandleValueArray::empty(), &errors));
    }
    engine->must(JS_WrapValue(engine->cx, &errors));
    return engine->keep(errors.get());
}

EngineValue engine_api(Engine *engine, const char *name, uint32_t name_id, EngineValue body) {
    const char *dot = strrchr(name, '.');
    auto length =
        static_cast<unsigned>(engine_to_number(engine, engine_get(engine, body, "length")));
    JS::RootedValue function(engine->cx, engine->at(body));
    JS::RootedValue id(engine->cx, JS::PrivateUint32Value(name_id));
    return engine->keep(
        values_new_native(engine, run_api, dot ? dot + 1 : name, length, function, id));
}
