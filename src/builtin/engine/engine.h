/* The JavaScript engine, as the rest of loopscope sees it: values, calls and native functions.
 * engine/host.h has what only the owner of an engine needs.
 *
 * An EngineValue is a slot on a stack that the garbage collector knows. Those made inside a native
 * function go when it returns; elsewhere, bracket them with engine_mark() and engine_release(). To
 * hold a value for longer, turn it into an EngineRef.
 *
 * Whatever can run JavaScript or throw gives ENGINE_THROWN, and the exception stays pending until a
 * native function returns ENGINE_THROWN in its turn or engine_catch() takes it. The readers never
 * run JavaScript and never fail: arguments are checked in JavaScript, before they get here. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Engine Engine;
typedef uint32_t EngineValue;
typedef uint32_t EngineRef; /* 0 holds nothing */

enum {
    ENGINE_THROWN,
    ENGINE_UNDEFINED,
    ENGINE_NULL,
    ENGINE_FALSE,
    ENGINE_TRUE,
    ENGINE_GLOBAL,
    ENGINE_CONSTANT_COUNT
};

/* Native functions. */

enum {
    ENGINE_MAX_ARGS = 8
};

typedef struct {
    Engine *engine;
    void *data;                        /* as given to engine_functions() */
    EngineValue args[ENGINE_MAX_ARGS]; /* ENGINE_UNDEFINED where none was passed */
} EngineCall;

typedef struct {
    const char *name; /* NULL ends a table */
    EngineValue (*run)(const EngineCall *call);
} EngineFunction;

/* An object with one method for each row of `table`, which must outlive the engine. */
EngineValue engine_functions(Engine *engine, const EngineFunction *table, void *data);

/* Making values. */

EngineValue engine_bool(bool value);
EngineValue engine_number(Engine *engine, double value);
/* From UTF-8; a bad sequence becomes U+FFFD. */
EngineValue engine_string(Engine *engine, const char *text);
EngineValue engine_string_bytes(Engine *engine, const char *text, size_t len);
/* A Uint8Array with a copy of `bytes`. */
EngineValue engine_bytes(Engine *engine, const void *bytes, size_t len);
EngineValue engine_object(Engine *engine);
EngineValue engine_array(Engine *engine);
/* Each defines a plain property, whatever setters there are. Either value may be ENGINE_THROWN, and
 * then nothing happens. */
void engine_set(Engine *engine, EngineValue object, const char *key, EngineValue value);
void engine_push(Engine *engine, EngineValue array, EngineValue value);

/* Reading values. One of the wrong type reads as false, 0 or empty. */

bool engine_is_nullish(Engine *engine, EngineValue value);
bool engine_to_bool(Engine *engine, EngineValue value); /* by JavaScript's idea of truth */
double engine_to_number(Engine *engine, EngineValue value);
/* Cuts the fraction off, and clamps. NaN is 0. */
int64_t engine_to_integer(Engine *engine, EngineValue value);
/* UTF-8 with a NUL after it, which lasts as long as `value`. `len` may be NULL. */
const char *engine_to_string(Engine *engine, EngineValue value, size_t *len);
/* The bytes behind a typed array or a DataView, to read or write. They may move with the next call
 * that makes a value or runs JavaScript: copy what a request needs. */
uint8_t *engine_to_bytes(Engine *engine, EngineValue value, size_t *len);
/* A function's own name, without running a getter; "" if it has none. A bound function has that of
 * its target. Lasts like a string. */
const char *engine_function_name(Engine *engine, EngineValue function);

/* Running JavaScript. If an operand is ENGINE_THROWN, so is the result. */

EngineValue engine_get(Engine *engine, EngineValue object, const char *key);
EngineValue engine_call(Engine *engine, EngineValue function, EngineValue self, size_t count,
                        const EngineValue *args);
/* The same with the arguments in an array, or undefined for none. */
EngineValue engine_apply(Engine *engine, EngineValue function, EngineValue self, EngineValue args);
/* Throws a plain Error, and returns ENGINE_THROWN. */
EngineValue engine_throw(Engine *engine, const char *message);
/* Takes the pending exception. A native function that returns ENGINE_THROWN with none pending ends
 * all JavaScript on the stack, past any catch or finally; then this gives ENGINE_THROWN. */
EngineValue engine_catch(Engine *engine);

/* Lifetimes. */

typedef struct {
    uint32_t values;
    uint32_t strings;
} EngineMark;

EngineMark engine_mark(Engine *engine);
/* Drops every value made since `mark`. */
void engine_release(Engine *engine, EngineMark mark);

/* Keeps `value` alive until engine_unref(), or the end of the engine. */
EngineRef engine_ref(Engine *engine, EngineValue value);
/* ENGINE_UNDEFINED for 0. */
EngineValue engine_deref(Engine *engine, EngineRef ref);
/* Does nothing for 0. */
void engine_unref(Engine *engine, EngineRef ref);
