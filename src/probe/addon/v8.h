/* The few parts of V8's public C++ API that Node-API lacks, called from C.
 *
 * They are looked up in the running node by their mangled names, so one build serves every release
 * that still has them, and a release that does not is an error message instead of a crash. A
 * v8::Local is one pointer, which Node-API calls napi_value, and `this` is the first argument. */
#pragma once

#include <node_api.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct V8Isolate V8Isolate;

/* A Local<T> whose T is no JavaScript value. Methods take it as `this`, as they do a napi_value. */
typedef struct V8Handle V8Handle;

typedef enum {
    V8_HOOK_INIT,
    V8_HOOK_RESOLVE,
    V8_HOOK_BEFORE,
    V8_HOOK_AFTER,
} V8HookType;

typedef enum {
    V8_PENDING,
    V8_FULFILLED,
    V8_REJECTED,
} V8PromiseState;

/* kExposeFramesAcrossSecurityOrigins: test runners put the user's code in a context of its own. */
enum {
    V8_ALL_CONTEXTS = 1 << 8
};

/* Both count from 0. */
typedef struct {
    int line;
    int column;
} V8Location;

/* Room for a v8::ScriptOrigin, which is returned through memory. */
typedef struct {
    void *words[16];
} V8ScriptOrigin;

/* The fields that it begins with. The two values may be of any type, or NULL. */
typedef struct {
    napi_value name;
    int line_offset, column_offset, options;
    int id;
    napi_value map_url;
} V8Script;

/* A Maybe<int>. */
typedef struct {
    bool has_value;
    int value;
} V8MaybeInt;

typedef struct {
    napi_value promise;
    enum {
        V8_REJECT_WITH_NO_HANDLER,
        V8_HANDLER_ADDED_AFTER_REJECT,
        V8_REJECT_AFTER_RESOLVED,
        V8_RESOLVE_AFTER_RESOLVED,
    } event;
    napi_value value;
} V8RejectMessage;

/* How many there have been. Any may move objects, but only a full one moves or frees code. */
typedef struct {
    uint64_t all, full;
} V8Collections;

/* Room for a v8::RegisterState, and for a v8::SampleInfo. */
typedef struct {
    void *pc, *sp;
    void *rest[6];
} V8Registers;

typedef struct {
    size_t frame_count;
    void *rest[7];
} V8SampleInfo;

typedef void V8CollectionHook(V8Isolate *isolate, int type, int flags, void *data);
typedef void V8RejectHook(V8RejectMessage message);
typedef void V8PromiseHook(V8HookType type, napi_value promise, napi_value parent);
typedef void V8CheckpointHook(V8Isolate *isolate, void *data);
typedef napi_value V8StackHook(V8Handle *context, napi_value error, napi_value sites);
/* It must run no JavaScript. */
typedef void V8InterruptHook(V8Isolate *isolate, void *data);

typedef struct {
    V8Isolate *(*current_isolate)(void);
    void (*set_promise_hook)(V8Isolate *, V8PromiseHook *);
    void (*set_reject_hook)(V8Isolate *, V8RejectHook *);
    V8RejectHook *node_reject_hook; /* the one that Node sets; NULL if either of these is missing */
    void (*add_checkpoint_hook)(V8Isolate *, V8CheckpointHook *, void *data);
    void (*remove_checkpoint_hook)(V8Isolate *, V8CheckpointHook *, void *data);
    bool (*is_running_microtasks)(V8Isolate *);
    bool (*is_terminating)(V8Isolate *);
    void (*terminate)(V8Isolate *);
    void (*request_interrupt)(V8Isolate *, V8InterruptHook *, void *data); /* from any thread */
    V8PromiseState (*promise_state)(napi_value promise);
    napi_value (*promise_result)(napi_value promise); /* once it has settled */
    void (*set_stack_limit)(V8Isolate *, uintptr_t address);
    void (*set_stack_hook)(V8Isolate *, V8StackHook *);
    V8StackHook *node_stack_hook;
    V8Handle *(*current_context)(V8Isolate *);
    V8Handle *(*creation_context)(napi_value object); /* may be NULL */
    const volatile intptr_t *(*context_queue)(V8Handle *context);

    void (*add_collection_hook)(V8Isolate *, V8CollectionHook *, void *data, int types);
    void (*remove_collection_hook)(V8Isolate *, V8CollectionHook *, void *data);
    /* Releases have one or the other: see v8_hold(). */
    napi_value (*hold_handle)(V8Isolate *, napi_value value);
    napi_value (*hold_address)(V8Isolate *, uintptr_t address);
    void (*weaken)(napi_value *held); /* which must stay where it is, for V8 will set it to NULL */
    void (*let_go)(napi_value held);

    /* For each frame, where in its machine code or bytecode it is. */
    void (*code_addresses)(V8Isolate *, const V8Registers *, uintptr_t *frames, size_t limit,
                           V8SampleInfo *);
    void (*builtins_range)(V8Isolate *, uintptr_t *start, size_t *len);
    V8Handle *(*current_stack)(V8Isolate *, int frame_limit, int options);
    int (*stack_frame_count)(V8Handle *stack);
    V8Handle *(*stack_frame)(V8Handle *stack, V8Isolate *, uint32_t index);
    int (*frame_script_id)(V8Handle *frame);
    V8Location (*frame_location)(V8Handle *frame);
    /* These four may return NULL. */
    napi_value (*frame_script_name)(V8Handle *frame);
    napi_value (*frame_script_source)(V8Handle *frame);
    napi_value (*frame_map_url)(V8Handle *frame);
    napi_value (*frame_function_name)(V8Handle *frame);

    int (*function_script_id)(napi_value function); /* 0 for a bound or built-in function */
    int (*function_line)(napi_value function);
    int (*function_column)(napi_value function);
    napi_value (*function_name)(napi_value function);
    napi_value (*function_bound_target)(napi_value function); /* undefined if it is not bound */
    V8ScriptOrigin (*function_origin)(napi_value function);

    void (*keep_error_stacks)(V8Isolate *, bool keep, int frame_limit, int options);
    V8Handle *(*error_stack)(napi_value error); /* may be NULL */
    V8Handle *(*error_message)(V8Isolate *, napi_value error);
    V8ScriptOrigin (*message_origin)(V8Handle *message);
    napi_value (*message_source)(V8Handle *message, V8Handle *context); /* may be NULL */
    V8MaybeInt (*message_line)(V8Handle *message, V8Handle *context);   /* from 1 */
    int (*message_column)(V8Handle *message);                           /* from 0 */

    V8Isolate *isolate;
    uintptr_t undefined; /* its address */
    V8Collections collections;
    const volatile intptr_t *queue;        /* Node's own microtask queue */
    const volatile intptr_t *queue_length; /* NULL until v8_find_queue_length() succeeds */
    intptr_t test_jobs;                    /* how many of the queued microtasks are that test's */
} V8;

/* Returns NULL, or the mangled name of a function that this node lacks. */
const char *v8_load(V8 *v8, napi_env env);
/* `v8` must stay where it is while collections are counted. */
void v8_count_collections(V8 *v8, bool counts);

/* Where an object is, until the next collection. */
static inline uintptr_t v8_address(napi_value value) {
    return *(const uintptr_t *)value;
}

/* Objects with the same shape have the same prototype. It too holds until the next collection. */
static inline uintptr_t v8_shape(napi_value object) {
    return *(const uintptr_t *)(v8_address(object) - 1); // NOLINT(performance-no-int-to-ptr)
}

/* A handle that outlasts every scope, until let_go(). */
static inline napi_value v8_hold(const V8 *v8, napi_value value) {
    return v8->hold_address ? v8->hold_address(v8->isolate, v8_address(value))
                            : v8->hold_handle(v8->isolate, value);
}

V8Script v8_script_of(const V8 *v8, V8ScriptOrigin origin);

/* Whether a job for `handler` goes to the queue of a vm context that has its own. If `handler` is
 * no function, the context is the one that is running. */
bool v8_has_own_queue(const V8 *v8, napi_env env, napi_value handler);

/* Whether the reject hook is told of a late try, as it is up to Node 24. This makes one to see. */
bool v8_tells_late_tries(const V8 *v8, napi_env env);

/* V8 has no call that tells how many microtasks are queued, and the field that does is private. So
 * this queues microtasks that do nothing, and looks for the one word of the queue that counts them.
 * `v8` must stay where it is. */
void v8_find_queue_length(V8 *v8);
/* The microtasks that are queued and have not started, or -1 if that cannot be known. */
intptr_t v8_queued_microtasks(const V8 *v8);
