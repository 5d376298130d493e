/* engine.h: values, calls and native functions. */
#include "engine/adapter.hpp"

#include <js/Array.h>
#include <js/CallAndConstruct.h>
#include <js/CharacterEncoding.h>
#include <js/Conversions.h>
#include <js/PropertyDescriptor.h>
#include <js/experimental/TypedData.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace {

bool run_native(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    ValueScope scope(engine);
    EngineCall call = {engine, values_reserved(args, 1).toPrivate(), {}};
    for (unsigned i = 0; i < ENGINE_MAX_ARGS; i++)
        call.args[i] = i < count ? engine->keep(args[i]) : EngineValue{ENGINE_UNDEFINED};
    auto *function = static_cast<const EngineFunction *>(values_reserved(args, 0).toPrivate());
    EngineValue result = function->run(&call);
    args.rval().set(engine->at(result));
    return result != ENGINE_THROWN;
}

EngineValue call(Engine *engine, EngineValue function, EngineValue self,
                 const JS::HandleValueArray &args) {
    if (function == ENGINE_THROWN || self == ENGINE_THROWN)
        return ENGINE_THROWN;
    JS::RootedValue callee(engine->cx, engine->at(function));
    JS::RootedValue receiver(engine->cx, engine->at(self));
    JS::RootedValue result(engine->cx);
    if (!JS::Call(engine->cx, receiver, callee, args, &result))
        return ENGINE_THROWN;
    return engine->keep(result);
}

} // namespace

JSObject *values_new_native(Engine *engine, JSNative native, const char *name, unsigned length,
                            JS::HandleValue first, JS::HandleValue second) {
    JSObject *function = JS_GetFunctionObject(
        engine->must(js::NewFunctionWithReserved(engine->cx, native, length, 0, name)));
    js::SetFunctionNativeReserved(function, 0, first);
    js::SetFunctionNativeReserved(function, 1, second);
    return function;
}

JS::Value values_reserved(const JS::CallArgs &args, size_t index) {
    return js::GetFunctionNativeReserved(&args.callee(), index);
}

JS::UniqueTwoByteChars values_widen(JSContext *cx, const char *text, size_t len, size_t *units) {
    return JS::UniqueTwoByteChars(
        JS::LossyUTF8CharsToNewTwoByteCharsZ(cx, JS::UTF8Chars(text, len), units, js::MallocArena)
            .get());
}

EngineValue engine_functions(Engine *engine, const EngineFunction *table, void *data) {
    EngineValue object = engine_object(engine);
    JS::RootedValue shared(engine->cx, JS::PrivateValue(data));
    for (; table->name; table++) {
        JS::RootedValue row(engine->cx, JS::PrivateValue(const_cast<EngineFunction *>(table)));
        JSObject *function = values_new_native(engine, run_native, table->name, 0, row, shared);
        engine_set(engine, object, table->name, engine->keep(function));
    }
    return object;
}

EngineValue engine_bool(bool value) {
    return value ? ENGINE_TRUE : ENGINE_FALSE;
}

EngineValue engine_number(Engine *engine, double value) {
    return engine->keep(JS::NumberValue(JS::CanonicalizeNaN(value)));
}

EngineValue engine_string(Engine *engine, const char *text) {
    return engine_string_bytes(engine, text, strlen(text));
}

EngineValue engine_string_bytes(Engine *engine, const char *text, size_t len) {
    if (len == 0)
        return engine->keep(JS_GetEmptyStringValue(engine->cx));
    size_t units = 0;
    JS::UniqueTwoByteChars wide = values_widen(engine->cx, text, len, &units);
    JSString *string = wide ? JS_NewUCString(engine->cx, std::move(wide), units) : nullptr;
    return string ? engine->keep(JS::StringValue(string)) : EngineValue{ENGINE_THROWN};
}

EngineValue engine_bytes(Engine *engine, const void *bytes, size_t len) {
    EngineValue array = engine->keep(JS_NewUint8Array(engine->cx, len));
    if (array != ENGINE_THROWN && len > 0)
        memcpy(engine_to_bytes(engine, array, &len), bytes, len);
    return array;
}

EngineValue engine_object(Engine *engine) {
    return engine->keep(JS_NewPlainObject(engine->cx));
}

EngineValue engine_array(Engine *engine) {
    return engine->keep(JS::NewArrayObject(engine->cx, 0));
}

void engine_set(Engine *engine, EngineValue object, const char *key, EngineValue value) {
    JSContext *cx = engine->cx;
    JS::RootedObject target(cx, engine->object_at(object));
    if (!target || value == ENGINE_THROWN)
        return;
    JS::RootedValue name(cx, engine->at(engine_string(engine, key)));
    JS::RootedValue item(cx, engine->at(value));
    JS::RootedId id(cx);
    /* A frozen object stays as it is. */
    if (!JS_ValueToId(cx, name, &id) ||
        !JS_DefinePropertyById(cx, target, id, item, JSPROP_ENUMERATE))
        JS_ClearPendingException(cx);
}

void engine_push(Engine *engine, EngineValue array, EngineValue value) {
    JSContext *cx = engine->cx;
    JS::RootedObject target(cx, engine->object_at(array));
    if (!target || value == ENGINE_THROWN)
        return;
    JS::RootedValue item(cx, engine->at(value));
    uint32_t length = 0;
    if (!JS::GetArrayLength(cx, target, &length) ||
        !JS_DefineElement(cx, target, length, item, JSPROP_ENUMERATE))
        JS_ClearPendingException(cx);
}

bool engine_is_nullish(Engine *engine, EngineValue value) {
    return engine->at(value).isNullOrUndefined();
}

bool engine_to_bool(Engine *engine, EngineValue value) {
    JS::RootedValue rooted(engine->cx, engine->at(value));
    return JS::ToBoolean(rooted);
}

double engine_to_number(Engine *engine, EngineValue value) {
    return engine->at(value).isNumber() ? engine->at(value).toNumber() : 0;
}

int64_t engine_to_integer(Engine *engine, EngineValue value) {
    constexpr double LIMIT = 0x1p63;
    double number = engine_to_number(engine, value);
    if (std::isnan(number))
        return 0;
    return number >= LIMIT ? INT64_MAX : static_cast<int64_t>(std::max(number, -LIMIT));
}

const char *engine_to_string(Engine *engine, EngineValue value, size_t *len) {
    std::string &text = engine->strings.emplace_back();
    if (engine->at(value).isString()) {
        JSLinearString *string =
            engine->must(JS_EnsureLinearString(engine->cx, engine->at(value).toString()));
        text.resize(JS::GetDeflatedUTF8StringLength(string));
        JS::DeflateStringToUTF8Buffer(string, mozilla::Span(text.data(), text.size()));
    }
    if (len)
        *len = text.size();
    return text.c_str();
}

uint8_t *engine_to_bytes(Engine *engine, EngineValue value, size_t *len) {
    uint8_t *bytes = nullptr;
    bool shared = false;
    *len = 0;
    if (JSObject *view = engine->object_at(value))
        JS_GetObjectAsArrayBufferView(view, len, &shared, &bytes);
    return bytes;
}

const char *engine_function_name(Engine *engine, EngineValue function) {
    JSContext *cx = engine->cx;
    JS::RootedObject object(cx, engine->object_at(function));
    /* Not JS_ObjectIsFunction(), which in SpiderMonkey 128 leaves bound functions out. */
    if (!object || !JS::IsCallable(object) || js::IsProxy(object))
        return "";
    JS::Rooted<mozilla::Maybe<JS::PropertyDescriptor>> name(cx);
    if (!JS_GetOwnPropertyDescriptorById(cx, object, engine->name_key, &name))
        JS_ClearPendingException(cx);
    if (name.isNothing() || !name->isDataDescriptor())
        return "";
    const char *text = engine_to_string(engine, engine->keep(name->value()), nullptr);
    for (std::string_view bound = "bound ";
         std::string_view(text).substr(0, bound.size()) == bound;)
        text += bound.size();
    return text;
}

EngineValue engine_get(Engine *engine, EngineValue object, const char *key) {
    if (object == ENGINE_THROWN)
        return ENGINE_THROWN;
    JS::RootedObject target(engine->cx, engine->object_at(object));
    JS::RootedValue result(engine->cx);
    if (target && !JS_GetProperty(engine->cx, target, key, &result))
        return ENGINE_THROWN;
    return engine->keep(result);
}

EngineValue engine_call(Engine *engine, EngineValue function, EngineValue self, size_t count,
                        const EngineValue *args) {
    JS::RootedValueVector list(engine->cx);
    for (size_t i = 0; i < count; i++) {
        if (args[i] == ENGINE_THROWN)
            return ENGINE_THROWN;
        engine->must(list.append(engine->at(args[i])));
    }
    return call(engine, function, self, list);
}

EngineValue engine_apply(Engine *engine, EngineValue function, EngineValue self, EngineValue args) {
    JSContext *cx = engine->cx;
    if (args == ENGINE_UNDEFINED)
        return call(engine, function, self, JS::HandleValueArray::empty());
    JS::RootedObject array(cx, engine->object_at(args));
    JS::RootedValueVector list(cx);
    uint32_t length = 0;
    if (args == ENGINE_THROWN || (array && !JS::GetArrayLength(cx, array, &length)))
        return ENGINE_THROWN;
    engine->must(list.resize(length));
    for (uint32_t i = 0; i < length; i++)
        if (!JS_GetElement(cx, array, i, list[i]))
            return ENGINE_THROWN;
    return call(engine, function, self, list);
}

EngineValue engine_throw(Engine *engine, const char *message) {
    JS_ReportErrorUTF8(engine->cx, "%s", message);
    return ENGINE_THROWN;
}

EngineValue engine_catch(Engine *engine) {
    JS::RootedValue exception(engine->cx);
    if (!JS_IsExceptionPending(engine->cx) || !JS_GetPendingException(engine->cx, &exception))
        return ENGINE_THROWN;
    JS_ClearPendingException(engine->cx);
    return engine->keep(exception);
}

EngineMark engine_mark(Engine *engine) {
    return {static_cast<uint32_t>(engine->values.length()),
            static_cast<uint32_t>(engine->strings.size())};
}

void engine_release(Engine *engine, EngineMark mark) {
    engine->values.get().shrinkBy(engine->values.length() - mark.values);
    while (engine->strings.size() > mark.strings)
        engine->strings.pop_back();
}

EngineRef engine_ref(Engine *engine, EngineValue value) {
    if (engine->at(value).isUndefined())
        return 0;
    if (engine->free_refs.empty()) {
        engine->free_refs.push_back(static_cast<EngineRef>(engine->refs.size()));
        engine->refs.emplace_back();
    }
    EngineRef ref = engine->free_refs.back();
    engine->free_refs.pop_back();
    engine->refs[ref] = engine->at(value);
    return ref;
}

EngineValue engine_deref(Engine *engine, EngineRef ref) {
    return ref ? engine->keep(engine->refs[ref].get()) : EngineValue{ENGINE_UNDEFINED};
}

void engine_unref(Engine *engine, EngineRef ref) {
    if (!ref)
        return;
    engine->refs[ref] = JS::UndefinedValue();
    engine->free_refs.push_back(ref);
}
