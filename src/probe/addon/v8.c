#include "addon/v8.h"

#include "addon/js.h"
#include "base/mem.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

enum {
    QUEUE_WORDS = 6, /* the queue's object is at least this long, and keeps its length early on */
    TEST_JOBS = 3,   /* a field that follows this many in a row is no coincidence */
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

const char *v8_load(V8 *v8) {
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (!look_up((char *)v8 + FUNCTIONS[i].offset, FUNCTIONS[i].name))
            return FUNCTIONS[i].name;
    }
    if (look_up((void *)&v8->set_reject_hook,
                "_ZN2v87Isolate24SetPromiseRejectCallbackEPFvNS_20PromiseRejectMessageEE"))
        look_up((void *)&v8->node_reject_hook,
                "_ZN4node21PromiseRejectCallbackEN2v820PromiseRejectMessageE");
    v8->isolate = v8->current_isolate();
    v8->queue = v8->context_queue(v8->current_context(v8->isolate));
    return NULL;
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
