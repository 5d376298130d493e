#include "addon/js.h"

#include "base/mem.h"

napi_valuetype js_type(napi_env env, napi_value value) {
    napi_valuetype type = napi_undefined;
    napi_typeof(env, value, &type);
    return type;
}

double js_to_number(napi_env env, napi_value value) {
    double number = 0;
    napi_get_value_double(env, value, &number);
    return number;
}

uint64_t js_to_id(napi_env env, napi_value value) {
    int64_t number = 0;
    napi_get_value_int64(env, value, &number);
    return number > 0 ? (uint64_t)number : 0;
}

bool js_to_bool(napi_env env, napi_value value) {
    bool truth = false;
    napi_get_value_bool(env, value, &truth);
    return truth;
}

void js_to_bytes(napi_env env, napi_value value, Buf *out) {
    size_t len = 0;
    void *bytes = NULL;
    bool is_buffer = false;
    buf_truncate(out, 0);
    if (napi_get_value_string_utf8(env, value, NULL, 0, &len) == napi_ok) {
        out->data = mem_reserve(out->data, &out->capacity, len + 1, 1);
        napi_get_value_string_utf8(env, value, out->data, len + 1, &out->len);
    } else if (napi_is_buffer(env, value, &is_buffer) == napi_ok && is_buffer) {
        napi_get_buffer_info(env, value, &bytes, &len);
        buf_add(out, bytes, len);
    }
}

napi_value js_number(napi_env env, double number) {
    napi_value value = NULL;
    napi_create_double(env, number, &value);
    return value;
}

napi_value js_string(napi_env env, const Buf *text) {
    napi_value value = NULL;
    if (text->len)
        napi_create_string_utf8(env, text->data, text->len, &value);
    return value;
}

napi_value js_field(napi_env env, napi_value object, const char *name) {
    napi_value value = NULL;
    napi_get_named_property(env, object, name, &value);
    return value;
}
