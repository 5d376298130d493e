/* Short forms of Node-API calls. They never throw, and run none of the program's code: a value of
 * the wrong type, or NULL, reads as zero. */
#pragma once

#include "base/buf.h"

#include <node_api.h>
#include <stdbool.h>
#include <stdint.h>

napi_valuetype js_type(napi_env env, napi_value value);
double js_to_number(napi_env env, napi_value value);
/* A whole number that is not negative, such as an async id. */
uint64_t js_to_id(napi_env env, napi_value value);
bool js_to_bool(napi_env env, napi_value value);
/* Replaces the contents of `out` with a string, as UTF-8, or with the bytes of a Buffer. */
void js_to_bytes(napi_env env, napi_value value, Buf *out);
napi_value js_number(napi_env env, double number);
/* NULL if it is empty. */
napi_value js_string(napi_env env, const Buf *text);
napi_value js_field(napi_env env, napi_value object, const char *name);
