/* The few private slots of SpiderMonkey's that the adapter reads, and never writes.
 *
 * The public API shows a promise job as a function and nothing else, while a trace must tell an
 * await from a reaction as soon as it is queued. Each object's class and slot count are checked
 * first, so that another layout gives a plainer description and no fault. */
#pragma once

#include "engine/adapter.hpp"

#include <js/Object.h>

#include <cstring>

/* From js/src/builtin/Promise.cpp, vm/{Generator,Native}Object.h and
 * vm/Async{Function,Iteration}.h. */
namespace layout {
constexpr size_t JOB_REACTION = 0;
constexpr size_t JOB_THENABLE_DATA = 1;
constexpr size_t THENABLE_DATA_PROMISE = 0;
constexpr size_t HANDLER_MODULE = 0;
constexpr size_t REACTION_PROMISE = 0;
constexpr size_t REACTION_ON_FULFILLED = 1;
constexpr size_t REACTION_ON_REJECTED = 2;
constexpr size_t REACTION_VALUE = 2; /* once it is fulfilled */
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

/* Undefined for a job that is no reaction. */
inline JS::Value reaction_of(JSObject *job) {
    JS::Value reaction = function_slot_of(job, layout::JOB_REACTION);
    bool is_known = has_class(reaction, "PromiseReactionRecord") &&
                    slot_of(reaction, layout::REACTION_FLAGS).isInt32();
    return is_known ? reaction : JS::UndefinedValue();
}

inline bool has_flag(const JS::Value &reaction, int32_t flag) {
    return reaction.isObject() && (slot_of(reaction, layout::REACTION_FLAGS).toInt32() & flag) != 0;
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
