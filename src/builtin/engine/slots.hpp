/* The few private slots of SpiderMonkey's that the adapter reads, and the three that it writes.
 *
 * The public API shows a promise job as a function and nothing else, while a trace must tell an
 * await from a reaction as soon as it is queued. Each object's class and slot count are checked
 * first, so that another layout gives a plainer description and no fault. */
#pragma once

#include "engine/adapter.hpp"

#include <js/Object.h>
#include <js/PropertyAndElement.h>
#include <js/shadow/Function.h>

#include <cstring>

/* From js/src/builtin/Promise.cpp, vm/{Generator,Native}Object.h and
 * vm/Async{Function,Iteration}.h. */
namespace layout {
constexpr size_t PROMISE_FLAGS = 0;
constexpr size_t PROMISE_REACTIONS = 1; /* while it is pending: one, or an array of them */
constexpr size_t PROMISE_DEBUG_INFO = 3;
constexpr size_t DEBUG_INFO_ALLOCATION_SITE = 0;
constexpr int32_t PROMISE_FLAG_ASYNC = 0x20;
constexpr size_t JOB_REACTION = 0;
constexpr size_t JOB_THENABLE_THEN = 0;
constexpr size_t JOB_THENABLE_DATA = 1;
constexpr size_t THENABLE_DATA_PROMISE = 0;
constexpr size_t RESOLVER_PROMISE = 0; /* until either of the pair is called */
constexpr size_t HANDLER_MODULE = 0;
constexpr size_t REACTION_PROMISE = 0;
constexpr size_t REACTION_ON_FULFILLED = 1;
constexpr size_t REACTION_ON_REJECTED = 2;
constexpr size_t REACTION_VALUE = 2;  /* once it is fulfilled */
constexpr size_t REACTION_REASON = 1; /* once it is rejected */
constexpr size_t REACTION_FLAGS = 6;
constexpr size_t REACTION_GENERATOR = 7;
constexpr int32_t FLAG_FULFILLED = 0x2;
constexpr int32_t FLAG_ASYNC_GENERATOR = 0x10;
constexpr int32_t FLAGS_AWAIT = 0x8 | FLAG_ASYNC_GENERATOR;
constexpr int32_t FLAG_DEBUGGER_DUMMY = 0x20;
constexpr size_t GENERATOR_CALLEE = 0;
constexpr size_t GENERATOR_STACK = 3;
constexpr size_t GENERATOR_RESUME_INDEX = 4;
constexpr int32_t RESUME_INDEX_RUNNING = INT32_MAX;
constexpr size_t ASYNC_FUNCTION_PROMISE = 5;
constexpr size_t ASYNC_GENERATOR_REQUESTS = 6;
constexpr size_t REQUEST_PROMISE = 2;
constexpr ptrdiff_t ELEMENTS_IN_USE = -3; /* a word of the header before an array's elements */
} // namespace layout

inline bool has_class(const JS::Value &value, const char *name) {
    return value.isObject() && strcmp(JS::GetClass(&value.toObject())->name, name) == 0;
}

/* Undefined where there is no such slot. */
inline JS::Value slot_of(const JS::Value &value, size_t slot) {
    if (!value.isObject() || js::IsProxy(&value.toObject()) ||
        slot >= JSCLASS_RESERVED_SLOTS(JS::GetClass(&value.toObject())))
        return JS::UndefinedValue();
    return JS::GetReservedSlot(&value.toObject(), slot);
}

/* The same for what one of the engine's own functions keeps. */
inline JS::Value function_slot_of(JSObject *function, size_t slot) {
    bool has_slots =
        function && JS_ObjectIsFunction(function) && js::FunctionHasNativeReserved(function);
    return has_slots ? js::GetFunctionNativeReserved(function, slot) : JS::UndefinedValue();
}

/* For a resolve() or reject() of the engine's. Undefined once it can have no effect. */
inline JS::Value promise_of_resolver(const JS::Value &resolver) {
    return function_slot_of(resolver.isObject() ? &resolver.toObject() : nullptr,
                            layout::RESOLVER_PROMISE);
}

/* Gives a native function another body, and returns the one that it had. */
inline JSNative exchange_native(JSObject *function, JSNative native) {
    using Function = JS::shadow::Function;
    JS::Value &slot = reinterpret_cast<Function *>(function)
                          ->fixedSlots()[Function::NativeFuncOrInterpretedEnvSlot];
    JS::Value before = std::exchange(slot, JS::PrivateValue(reinterpret_cast<void *>(native)));
    return reinterpret_cast<JSNative>(before.toPrivate());
}

inline JS::Value as_reaction(const JS::Value &value) {
    bool is_known = has_class(value, "PromiseReactionRecord") &&
                    slot_of(value, layout::REACTION_FLAGS).isInt32();
    return is_known ? value : JS::UndefinedValue();
}

/* Undefined for a job that is no reaction. */
inline JS::Value reaction_of(JSObject *job) {
    return as_reaction(function_slot_of(job, layout::JOB_REACTION));
}

inline bool has_flag(const JS::Value &reaction, int32_t flag) {
    return reaction.isObject() && (slot_of(reaction, layout::REACTION_FLAGS).toInt32() & flag) != 0;
}

/* 0 for anything but a promise. */
inline uint64_t promise_id_of(JSContext *cx, const JS::Value &value) {
    JS::RootedObject promise(cx, value.isObject() ? &value.toObject() : nullptr);
    return promise && JS::IsPromiseObject(promise) ? JS::GetPromiseID(promise) : 0;
}

/* The promise that a suspended async function, or an async generator's oldest request, will settle.
 */
inline JS::Value promise_of_call(JSContext *cx, JS::HandleValue generator) {
    if (!has_class(generator, "AsyncGenerator"))
        return slot_of(generator, layout::ASYNC_FUNCTION_PROMISE);
    JS::RootedValue request(cx, slot_of(generator, layout::ASYNC_GENERATOR_REQUESTS));
    if (has_class(request, "List")) {
        JS::RootedObject requests(cx, &request.toObject());
        Engine::of(cx)->must(JS_GetElement(cx, requests, 0, &request));
    }
    return slot_of(request, layout::REQUEST_PROMISE);
}

/* The settled promise for which `reaction` is being queued, or undefined. The record does not say,
 * but the engine's function that queues it holds the promise, in one of its latest roots. */
inline JS::Value promise_awaited_by(JSContext *cx, JS::HandleValue reaction) {
    struct Root {
        void *list;
        const Root *previous;
        JSObject *object;
    };
    static_assert(sizeof(Root) == sizeof(JS::RootedObject));
    constexpr int MAX_ROOTS = 16;
    JS::Value result =
        slot_of(reaction, has_flag(reaction, layout::FLAG_FULFILLED) ? layout::REACTION_VALUE
                                                                     : layout::REACTION_REASON);
    JS::RootedObject found(cx);
    Root root = {};
    memcpy(&root, static_cast<const void *>(&found), sizeof root);
    for (int i = 0; i < MAX_ROOTS && root.previous; i++) {
        memcpy(&root, root.previous, sizeof root);
        found = root.object;
        if (found && JS::IsPromiseObject(found) &&
            JS::GetPromiseState(found) != JS::PromiseState::Pending &&
            JS::GetPromiseResult(found) == result)
            return JS::ObjectValue(*found);
    }
    return JS::UndefinedValue();
}

inline void forget_allocation_site(const JS::Value &promise) {
    JS::Value info = slot_of(promise, layout::PROMISE_DEBUG_INFO);
    if (has_class(info, "PromiseDebugInfo") &&
        has_class(slot_of(info, layout::DEBUG_INFO_ALLOCATION_SITE), "SavedFrame"))
        JS::SetReservedSlot(&info.toObject(), layout::DEBUG_INFO_ALLOCATION_SITE, JS::NullValue());
}

inline bool is_running(const JS::Value &generator) {
    return slot_of(generator, layout::GENERATOR_RESUME_INDEX) ==
           JS::Int32Value(layout::RESUME_INDEX_RUNNING);
}

/* The promise that adopts a thenable with `job`; undefined for any other job. */
inline JS::Value adopter_of(JSContext *cx, JSObject *job) {
    JS::RootedValue value(cx, function_slot_of(job, layout::JOB_THENABLE_DATA));
    if (!has_class(value, "Array"))
        return JS::UndefinedValue();
    JS::RootedObject data(cx, &value.toObject());
    Engine::of(cx)->must(JS_GetElement(cx, data, layout::THENABLE_DATA_PROMISE, &value));
    return value;
}

/* The object that a suspended generator has this far down its stack, from 1, or else NULL. The
 * stack is an array, but one whose elements the API cannot read: it aborts on a variable not yet
 * set. */
inline JSObject *stacked_object(const JS::Value &generator, uint32_t down) {
    JS::Value stack = slot_of(generator, layout::GENERATOR_STACK);
    if (!has_class(stack, "Array"))
        return nullptr;
    const void *elements = reinterpret_cast<JS::shadow::Object *>(&stack.toObject())->_1;
    uint32_t depth = static_cast<const uint32_t *>(elements)[layout::ELEMENTS_IN_USE];
    JS::Value value =
        depth < down ? JS::Value() : static_cast<const JS::Value *>(elements)[depth - down];
    return value.isObject() ? &value.toObject() : nullptr;
}
