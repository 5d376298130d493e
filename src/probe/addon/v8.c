#include "addon/v8.h"

#include "addon/js.h"
#include "base/mem.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

enum {
    QUEUE_WORDS = 6, /* the queue's object is at least this long, and keeps its length early on */
    TEST_JOBS = 3,   /* a field that follows this many in a row is no coincidence */
    YOUNG_COLLECTIONS = 1 << 0 | 1 << 1, /* of v8::GCType */
    FULL_COLLECTION = 1 << 2,
};

// clang-format off
static const struct {
    size_t offset;
    const char *name;
} FUNCTIONS[] = {
    {offsetof(V8, current_isolate), "_ZN2v87Isolate10GetCurrentEv"},
    {offsetof(V8, set_promise_hook), "_ZN2v87Isolate14SetPromiseHookEPFvNS_15PromiseHookTypeENS_5LocalINS_7PromiseEEENS2_INS_5ValueEEEE"},
    {offsetof(V8, add_checkpoint_hook), "_ZN2v87Isolate30AddMicrotasksCompletedCallbackEPFvPS0_PvES2_"},
    {offsetof(V8, remove_checkpoint_hook), "_ZN2v87Isolate33RemoveMicrotasksCompletedCallbackEPFvPS0_PvES2_"},
    {offsetof(V8, is_running_microtasks), "_ZN2v815MicrotasksScope19IsRunningMicrotasksEPNS_7IsolateE"},
    {offsetof(V8, is_terminating), "_ZN2v87Isolate22IsExecutionTerminatingEv"},
    {offsetof(V8, terminate), "_ZN2v87Isolate18TerminateExecutionEv"},
    {offsetof(V8, request_interrupt), "_ZN2v87Isolate16RequestInterruptEPFvPS0_PvES2_"},
    {offsetof(V8, promise_state), "_ZN2v87Promise5StateEv"},
    {offsetof(V8, promise_result), "_ZN2v87Promise6ResultEv"},
    {offsetof(V8, set_stack_limit), "_ZN2v87Isolate13SetStackLimitEm"},
    {offsetof(V8, set_stack_hook), "_ZN2v87Isolate28SetPrepareStackTraceCallbackEPFNS_10MaybeLocalINS_5ValueEEENS_5LocalINS_7ContextEEENS4_IS2_EENS4_INS_5ArrayEEEE"},
    {offsetof(V8, node_stack_hook), "_ZN4node25PrepareStackTraceCallbackEN2v85LocalINS0_7ContextEEENS1_INS0_5ValueEEENS1_INS0_5ArrayEEE"},
    {offsetof(V8, current_context), "_ZN2v87Isolate17GetCurrentContextEv"},
    {offsetof(V8, creation_context), "_ZN2v86Object18GetCreationContextEv"},
    {offsetof(V8, context_queue), "_ZN2v87Context17GetMicrotaskQueueEv"},
    {offsetof(V8, add_collection_hook), "_ZN2v87Isolate21AddGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_"},
    {offsetof(V8, remove_collection_hook), "_ZN2v87Isolate24RemoveGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_"},
    {offsetof(V8, weaken), "_ZN2v812api_internal8MakeWeakEPPm"},
    {offsetof(V8, let_go), "_ZN2v812api_internal13DisposeGlobalEPm"},
    {offsetof(V8, code_addresses), "_ZN2v87Isolate14GetStackSampleERKNS_13RegisterStateEPPvmPNS_10SampleInfoE"},
    {offsetof(V8, builtins_range), "_ZN2v87Isolate20GetEmbeddedCodeRangeEPPKvPm"},
    {offsetof(V8, current_stack), "_ZN2v810StackTrace17CurrentStackTraceEPNS_7IsolateEiNS0_17StackTraceOptionsE"},
    {offsetof(V8, stack_frame_count), "_ZNK2v810StackTrace13GetFrameCountEv"},
    {offsetof(V8, stack_frame), "_ZNK2v810StackTrace8GetFrameEPNS_7IsolateEj"},
    {offsetof(V8, frame_script_id), "_ZNK2v810StackFrame11GetScriptIdEv"},
    {offsetof(V8, frame_location), "_ZNK2v810StackFrame11GetLocationEv"},
    {offsetof(V8, frame_script_name), "_ZNK2v810StackFrame13GetScriptNameEv"},
    {offsetof(V8, frame_script_source), "_ZNK2v810StackFrame15GetScriptSourceEv"},
    {offsetof(V8, frame_map_url), "_ZNK2v810StackFrame25GetScriptSourceMappingURLEv"},
    {offsetof(V8, frame_function_name), "_ZNK2v810StackFrame15GetFunctionNameEv"},
    {offsetof(V8, function_script_id), "_ZNK2v88Function8ScriptIdEv"},
    {offsetof(V8, function_line), "_ZNK2v88Function19GetScriptLineNumberEv"},
    {offsetof(V8, function_column), "_ZNK2v88Function21GetScriptColumnNumberEv"},
    {offsetof(V8, function_name), "_ZNK2v88Function12GetDebugNameEv"},
    {offsetof(V8, function_bound_target), "_ZNK2v88Function16GetBoundFunctionEv"},
    {offsetof(V8, function_origin), "_ZNK2v88Function15GetScriptOriginEv"},
    {offsetof(V8, keep_error_stacks), "_ZN2v87Isolate41SetCaptureStackTraceForUncaughtExceptionsEbiNS_10StackTrace17StackTraceOptionsE"},
    {offsetof(V8, error_stack), "_ZN2v89Exception13GetStackTraceENS_5LocalINS_5ValueEEE"},
    {offsetof(V8, error_message), "_ZN2v89Exception13CreateMessageEPNS_7IsolateENS_5LocalINS_5ValueEEE"},
    {offsetof(V8, message_origin), "_ZNK2v87Message15GetScriptOriginEv"},
    {offsetof(V8, message_source), "_ZNK2v87Message9GetSourceENS_5LocalINS_7ContextEEE"},
    {offsetof(V8, message_line), "_ZNK2v87Message13GetLineNumberENS_5LocalINS_7ContextEEE"},
    {offsetof(V8, message_column), "_ZNK2v87Message14GetStartColumnEv"},
};
// clang-format on

/* Stores the address of a symbol in the function pointer at `destination`. */
static bool look_up(void *destination, const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    memcpy(destination, (const void *)&address, sizeof address);
    return address != NULL;
}

/* V8 can be built so that a handle is the address itself. Two objects would then read alike. */
static bool handles_hold_addresses(napi_env env) {
    napi_value objects[2] = {NULL, NULL};
    napi_create_object(env, &objects[0]);
    napi_create_object(env, &objects[1]);
    return v8_address(objects[0]) != v8_address(objects[1]);
}

const char *v8_load(V8 *v8, napi_env env) {
    static const char hold[] = "_ZN2v812api_internal18GlobalizeReferenceEPNS_8internal7IsolateEm";
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (!look_up((char *)v8 + FUNCTIONS[i].offset, FUNCTIONS[i].name))
            return FUNCTIONS[i].name;
    }
    if (!handles_hold_addresses(env) ||
        (!look_up((void *)&v8->hold_address, hold) &&
         !look_up((void *)&v8->hold_handle,
                  "_ZN2v812api_internal18GlobalizeReferenceEPNS_8internal7IsolateEPm")))
        return hold;
    if (look_up((void *)&v8->set_reject_hook,
                "_ZN2v87Isolate24SetPromiseRejectCallbackEPFvNS_20PromiseRejectMessageEE"))
        look_up((void *)&v8->node_reject_hook,
                "_ZN4node21PromiseRejectCallbackEN2v820PromiseRejectMessageE");
    v8->isolate = v8->current_isolate();
    v8->queue = v8->context_queue(v8->current_context(v8->isolate));
    napi_value undefined = NULL;
    napi_get_undefined(env, &undefined);
    v8->undefined = v8_address(undefined);
    return NULL;
}

static void count_collection(V8Isolate *isolate, int type, int flags, void *data) {
    (void)isolate;
    (void)flags;
    V8Collections *collections = data;
    collections->all++;
    collections->full += type == FULL_COLLECTION;
}

void v8_count_collections(V8 *v8, bool counts) {
    if (counts)
        v8->add_collection_hook(v8->isolate, count_collection, &v8->collections,
                                YOUNG_COLLECTIONS | FULL_COLLECTION);
    else
        v8->remove_collection_hook(v8->isolate, count_collection, &v8->collections);
}

V8Script v8_script_of(const V8 *v8, V8ScriptOrigin origin) {
    /* In older releases the isolate comes first. */
    V8Script script;
    memcpy(&script, (const void *)&origin.words[origin.words[0] == v8->isolate], sizeof script);
    return script;
}

bool v8_has_own_queue(const V8 *v8, napi_env env, napi_value handler) {
    V8Handle *context = js_type(env, handler) == napi_function ? v8->creation_context(handler)
                                                               : v8->current_context(v8->isolate);
    return context && v8->context_queue(context) != v8->queue;
}

static _Thread_local bool was_told;

static void note_told(V8RejectMessage message) {
    was_told = message.event == V8_RESOLVE_AFTER_RESOLVED;
}

bool v8_tells_late_tries(const V8 *v8, napi_env env) {
    napi_value script = NULL;
    if (!v8->node_reject_hook)
        return false;
    v8->set_reject_hook(v8->isolate, note_told);
    napi_create_string_utf8(env, "new Promise((resolve) => resolve(resolve()))", NAPI_AUTO_LENGTH,
                            &script);
    if (napi_run_script(env, script, &script) != napi_ok)
        napi_get_and_clear_last_exception(env, &script);
    v8->set_reject_hook(v8->isolate, v8->node_reject_hook);
    return was_told;
}

static void run_test_job(void *data) {
    V8 *v8 = data;
    v8->test_jobs--;
}

void v8_find_queue_length(V8 *v8) {
    void (*enqueue)(V8Isolate *, void (*)(void *), void *) = NULL;
    if (!look_up((void *)&enqueue, "_ZN2v87Isolate16EnqueueMicrotaskEPFvPvES1_"))
        return;

    const volatile intptr_t *queue = v8->queue;
    intptr_t first[QUEUE_WORDS];
    int agreed[QUEUE_WORDS] = {0};
    for (int word = 0; word < QUEUE_WORDS; word++)
        first[word] = queue[word];
    while (v8->test_jobs < TEST_JOBS) {
        enqueue(v8->isolate, run_test_job, v8);
        v8->test_jobs++;
        for (int word = 0; word < QUEUE_WORDS; word++) {
            agreed[word] += queue[word] - v8->test_jobs == first[word];
            if (agreed[word] == TEST_JOBS)
                v8->queue_length = &queue[word];
        }
    }
}

intptr_t v8_queued_microtasks(const V8 *v8) {
    return v8->queue_length ? *v8->queue_length - v8->test_jobs : -1;
}
