/* Starting and stopping SpiderMonkey, and its limits. */
#include "engine/adapter.hpp"
#include "engine/precompiled.hpp"
#include "engine/versions.hpp"

#include <js/Initialization.h>
#include <js/MemoryCallbacks.h>
#include <js/Stack.h>
#include <js/WaitCallbacks.h>

#include <algorithm>
#include <sys/resource.h>

namespace {

/* Recursion goes at least as deep in this as it does in Node, however calls are compiled. */
constexpr rlim_t STACK_BYTES = rlim_t{4} << 20;

void trace_refs(JSTracer *tracer, void *data) {
    for (JS::Heap<JS::Value> &ref : static_cast<Engine *>(data)->refs)
        JS::TraceEdge(tracer, &ref, "EngineRef");
}

/* The engine also interrupts itself, to collect garbage or to install compiled code. */
bool on_interrupt(JSContext *cx) {
    Engine *engine = Engine::of(cx);
    if (engine->host.interrupted)
        engine->host.interrupted(engine->host.context);
    return engine->must(!engine->memory_denied);
}

void run_out_of_memory(JSContext *, void *data) {
    const EngineHost &host = static_cast<Engine *>(data)->host;
    host.out_of_memory(host.context);
}

void tell_of_collection(JSContext *cx, bool begins) {
    /* The last collection comes after the engine has gone. */
    if (const Engine *engine = Engine::of(cx))
        engine->note_own_work(begins);
}

void on_collection(JSContext *cx, JSGCStatus status, JS::GCReason, void *) {
    tell_of_collection(cx, status == JSGC_BEGIN);
}

void on_nursery_collection(JSContext *cx, JS::GCNurseryProgress progress) {
    tell_of_collection(cx, progress == JS::GCNurseryProgress::GC_NURSERY_COLLECTION_START);
}

double date_us(JSContext *cx) {
    const EngineHost &host = Engine::of(cx)->host;
    return static_cast<double>(host.date_us(host.context));
}

size_t stack_quota_bytes() {
    rlimit stack = {};
    getrlimit(RLIMIT_STACK, &stack);
    return std::min(STACK_BYTES, stack.rlim_cur / 2);
}

void configure(JSContext *cx) {
    JS_SetNativeStackQuota(cx, stack_quota_bytes());
    js::SetStackFormat(cx, js::StackFormat::V8);
    /* With async stacks, each promise of a watched script would capture one. */
    JS::ContextOptionsRef(cx).setAsyncStack(false).setSourcePragmas(false);
    /* Reading a Map's entries for js/variables.js runs the engine's own code in the script's realm.
     */
    JS::ContextOptionsRef(cx).setThrowOnDebuggeeWouldRun(false);
    JS_SetFutexCanWait(cx);
    versions::configure_context(cx);
    /* These keep one web page from reading another's memory; here there is one script. */
    for (JSJitCompilerOption guard :
         {JSJITCOMPILER_SPECTRE_INDEX_MASKING, JSJITCOMPILER_SPECTRE_OBJECT_MITIGATIONS,
          JSJITCOMPILER_SPECTRE_STRING_MITIGATIONS, JSJITCOMPILER_SPECTRE_VALUE_MASKING,
          JSJITCOMPILER_SPECTRE_JIT_TO_CXX_CALLS})
        JS_SetGlobalJitCompilerOption(cx, guard, 0);
}

void install_hooks(Engine *engine) {
    JSContext *cx = engine->cx;
    JS_SetContextPrivate(cx, engine);
    engine->must(JS_AddExtraGCRootsTracer(cx, trace_refs, engine));
    JS::SetOutOfMemoryCallback(cx, run_out_of_memory, engine);
    engine->must(JS_AddInterruptCallback(cx, on_interrupt));
    JS_SetGCCallback(cx, on_collection, nullptr);
    engine->must(versions::watch_nursery<on_nursery_collection>(cx));
    versions::set_date_source<date_us>();
    jobs_install_queue(engine);
    modules_install_hooks(engine);
}

} // namespace

JSObject *context_new_global(JSContext *cx) {
    static const JSClass global_class = {
        "global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps, nullptr, nullptr, nullptr};
    JS::RealmOptions options;
    options.creationOptions().setSharedMemoryAndAtomicsEnabled(true);
    versions::configure_realm(options);
    return JS_NewGlobalObject(cx, &global_class, nullptr, JS::FireOnNewGlobalHook, options);
}

Engine *engine_new(const EngineHost *host, Buf *error) {
    const char *failure = JS_InitWithFailureDiagnostic();
    JSContext *cx = failure ? nullptr : JS_NewContext(UINT32_MAX);
    if (cx)
        configure(cx);
    precompiled_set_stamp();
    if (!cx || !JS::InitSelfHostedCode(cx, {PRECOMPILED, PRECOMPILED_BYTES})) {
        buf_printf(error, "cannot start SpiderMonkey: %s", failure ? failure : "out of memory");
        return nullptr;
    }

    auto *engine = new Engine(cx, *host);
    engine->stack_midpoint = stack_position() - stack_quota_bytes() / 2;
    install_hooks(engine);
    engine->global = engine->must(context_new_global(cx));
    JS::EnterRealm(cx, engine->global);
    for (const JS::Value &constant :
         {JS::UndefinedValue(), JS::UndefinedValue(), JS::NullValue(), JS::FalseValue(),
          JS::TrueValue(), JS::ObjectValue(*engine->global)})
        engine->keep(constant);
    engine->refs.emplace_back();
    engine->name_key =
        JS::PropertyKey::fromPinnedString(engine->must(JS_AtomizeAndPinString(cx, "name")));
    jobs_keep_derived_promises(engine);
    return engine;
}

void engine_free(Engine *engine) {
    JSContext *cx = engine->cx;
    JS::LeaveRealm(cx, nullptr);
    JS_RemoveExtraGCRootsTracer(cx, trace_refs, engine);
    JS_SetContextPrivate(cx, nullptr);
    delete engine;
    JS_DestroyContext(cx);
    JS_ShutDown();
}

void engine_deny_memory(Engine *engine) {
    engine->memory_denied = true;
    JS_RequestInterruptCallback(engine->cx);
}

/* The urgent kind would start a regular expression over, and soon make it throw. */
void engine_interrupt(Engine *engine) {
    JS_RequestInterruptCallbackCanWait(engine->cx);
}

const char *engine_version() {
    static const std::string version = "SpiderMonkey " + std::to_string(MOZJS_MAJOR_VERSION) + "." +
                                       std::to_string(MOZJS_MINOR_VERSION);
    return version.c_str();
}
