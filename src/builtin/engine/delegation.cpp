/* SpiderMonkey 102 follows an older standard, in which an async generator awaits each value on its
 * way through yield*. This tells that await from all others, so that its job can skip the queue. */
#include "engine/slots.hpp"

#include <js/PropertyAndElement.h>

namespace {

/* Whether an iterator and its next() are uppermost on the stack of `generator`. A for await has
 * them there only while it waits for a step; a yield* has them there throughout. */
bool is_driving_iterator(Engine *engine, JS::HandleValue generator, JS::HandleObject step) {
    JSObject *iterator = stacked_object(generator, 1);
    if (!iterator || iterator == step)
        return false;
    EngineValue next = engine->keep(stacked_object(generator, 2));
    return strcmp(engine_function_name(engine, next), "next") == 0;
}

} // namespace

/* The job that is running has then just given the same generator the step that holds the value.
 * A step is passed on only once: a waiting return() may go on to await an equal value. */
bool delegation_awaits_value(Engine *engine, JS::HandleValue reaction) {
    if (engine->delegating || !has_flag(reaction, layout::FLAG_ASYNC_GENERATOR) ||
        !has_flag(reaction, layout::FLAG_FULFILLED) || !engine->host.running_job)
        return false;
    JSContext *cx = engine->cx;
    JSObject *running = engine->object_at(engine->host.running_job(engine->host.context));
    JS::RootedValue cause(cx, running ? reaction_of(running) : JS::UndefinedValue());
    JS::RootedValue generator(cx, slot_of(reaction, layout::REACTION_GENERATOR));
    JS::RootedValue step(cx, slot_of(cause, layout::REACTION_VALUE));
    if (slot_of(cause, layout::REACTION_GENERATOR) != generator || !has_class(step, "Object"))
        return false;
    JS::RootedObject holder(cx, &step.toObject());
    JS::Rooted<mozilla::Maybe<JS::PropertyDescriptor>> value(cx);
    engine->must(JS_GetOwnPropertyDescriptor(cx, holder, "value", &value));
    return value.isSome() && value->isDataDescriptor() &&
           value->value() == slot_of(reaction, layout::REACTION_VALUE) &&
           is_driving_iterator(engine, generator, holder);
}

bool delegation_pass_on(Engine *engine, JS::HandleObject job) {
    engine->delegating = true;
    EngineValue result = engine_call(engine, engine->keep(job.get()), ENGINE_UNDEFINED, 0, nullptr);
    engine->delegating = false;
    return result != ENGINE_THROWN;
}
