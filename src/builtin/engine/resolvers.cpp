/* Seeing each call of a promise's resolve() and reject(), of which the engine reports only those
 * that settle it, and the start of each executor, which it reports only afterwards.
 *
 * The Promise constructor stays the same object, since an await compares it by identity, but its
 * native function is ours. That hands the executor, and likewise the then() of a thenable,
 * stand-ins for the two functions. The engine no longer takes its short cuts past the constructor,
 * which the standard makes unobservable. */
#include "engine/slots.hpp"

#include <js/CallAndConstruct.h>

namespace {

JSNative construct;

/* Keeps the original, and the id of its promise. */
template <EngineOutcome outcome> bool noted_try(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    PromiseWork work(Engine::of(cx));
    JS::RootedValue original(cx, values_reserved(args, 0));
    auto promise = static_cast<uint64_t>(values_reserved(args, 1).toNumber());
    if (promise_of_resolver(original).isUndefined())
        promises_note_late_try(Engine::of(cx), promise, outcome, args.get(0));
    else
        promises_note_try(Engine::of(cx), promise);
    return JS::Call(cx, args.thisv(), original, args, args.rval());
}

void stand_in(Engine *engine, JS::MutableHandleValue resolver, JSNative native, uint64_t promise) {
    JS::RootedValue id(engine->cx, JS::NumberValue(promise));
    resolver.setObject(*values_new_native(engine, native, "", 1, resolver, id));
}

/* Keeps an executor or a then(), and whether the promise is being made. */
bool noted_settler(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    JS::RootedValue settler(cx, values_reserved(args, 0));
    JS::RootedValue resolve(cx, args.get(0));
    JS::RootedValue promise(cx, promise_of_resolver(resolve));
    uint64_t id = promise_id_of(cx, promise);
    if (id && values_reserved(args, 1).isTrue())
        promises_note_executor(engine, promise);
    if (id) {
        stand_in(engine, args[0], noted_try<ENGINE_FULFILLED>, id);
        stand_in(engine, args[1], noted_try<ENGINE_REJECTED>, id);
    }
    if (PromiseWork scripts(engine, false); JS::Call(cx, args.thisv(), settler, args, args.rval()))
        return true;
    /* The engine is about to reject with what was thrown. */
    JS::RootedValue thrown(cx);
    if (id && promise_of_resolver(resolve).isUndefined() && JS_IsExceptionPending(cx) &&
        JS_GetPendingException(cx, &thrown)) {
        JS::AutoSaveExceptionState saved(cx);
        promises_note_late_try(engine, id, ENGINE_REJECTED, thrown);
    }
    return false;
}

JS::Value wrap_settler(Engine *engine, JS::HandleValue settler, bool is_executor) {
    return JS::ObjectValue(
        *values_new_native(engine, noted_settler, "", 2, settler,
                           is_executor ? JS::TrueHandleValue : JS::FalseHandleValue));
}

/* The engine's own executors only keep the two functions, for then(), Promise.resolve() and such.
 */
bool is_engines(Engine *engine, JS::HandleValue executor) {
    if (!JS_ObjectIsFunction(&executor.toObject()))
        return false;
    JS::RootedFunction function(engine->cx, JS_GetObjectFunction(&executor.toObject()));
    ValueScope scope(engine);
    return !JS_GetFunctionScript(engine->cx, function) &&
           !*engine_function_name(engine, engine->keep(executor.get()));
}

bool noted_construct(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    bool can_run = args.get(0).isObject() && JS::IsCallable(&args[0].toObject());
    PromiseWork work(engine);
    if (engine->promises.following && !engine->promises.then_call && can_run &&
        (promises_is_joining(engine) || !is_engines(engine, args[0])))
        args[0].set(wrap_settler(engine, args[0], true));
    return construct(cx, count, stack);
}

} // namespace

void resolvers_follow(Engine *engine, bool follows) {
    JSAutoRealm realm(engine->cx, engine->global);
    JSObject *constructor = engine->must(JS::GetPromiseConstructor(engine->cx));
    JSNative before = exchange_native(constructor, follows ? noted_construct : construct);
    construct = follows ? before : construct;
}

void resolvers_follow_thenable(Engine *engine, JS::HandleObject job) {
    JS::RootedValue then(engine->cx, function_slot_of(job, layout::JOB_THENABLE_THEN));
    ValueScope scope(engine);
    if (engine_function_site(engine, engine->keep(then.get())).file) {
        JS::Value wrapped = wrap_settler(engine, then, false);
        js::SetFunctionNativeReserved(job, layout::JOB_THENABLE_THEN, wrapped);
    }
}
