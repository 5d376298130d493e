/* Promise jobs: handing them to the host, and saying what each one is. */
#include "engine/slots.hpp"
#include "engine/versions.hpp"

#include <js/GlobalObject.h>
#include <js/PropertyAndElement.h>
#include <js/shadow/Function.h>

#include <cstring>
#include <utility>

namespace {

/* The methods that subscribe by calling then(). A name with a dot is that of a static one. */
constexpr const char *CALLERS[] = {
    "catch", "finally", "Promise.all", "Promise.allSettled", "Promise.any", "Promise.race"};

bool noted_caller(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    JS::RootedValue original(cx, values_reserved(args, 0));
    const char *outer = std::exchange(engine->caller, CALLERS[values_reserved(args, 1).toInt32()]);
    Pledge *outer_join = std::exchange(engine->promises.joining, nullptr);
    const JS::CallArgs *outer_call = std::exchange(engine->promises.cleanup, &args);
    bool succeeded = JS::Call(cx, args.thisv(), original, args, args.rval());
    engine->promises.cleanup = outer_call;
    engine->promises.joining = outer_join;
    engine->caller = outer;
    return succeeded;
}

constexpr Maker MAKERS[] = {{ENGINE_BY_VALUE, "Promise.resolve"},
                            {ENGINE_BY_ASYNC, "next"},
                            {ENGINE_BY_ASYNC, "return"},
                            {ENGINE_BY_ASYNC, "throw"}};

bool noted_maker(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Promises &promises = Engine::of(cx)->promises;
    JS::RootedValue original(cx, values_reserved(args, 0));
    promises.making = &MAKERS[values_reserved(args, 1).toInt32()];
    PromiseWork work(Engine::of(cx),
                     promises.making->by == ENGINE_BY_VALUE); /* a generator runs on */
    bool succeeded = JS::Call(cx, args.thisv(), original, args, args.rval());
    promises.making = nullptr;
    return succeeded;
}

JSObject *async_generator_prototype(Engine *engine) {
    static const char text[] = "Object.getPrototypeOf(async function* () {}).prototype";
    ValueScope scope(engine);
    EngineSource source = {"", text, sizeof text - 1, 0};
    EngineValue script = engine_compile(engine, &source, ENGINE_SCRIPT);
    return engine->must(
        engine->object_at(engine_call(engine, script, ENGINE_UNDEFINED, 0, nullptr)));
}

/* The script itself can call then() during Promise.all, from a generator of the inputs. */
const char *caller_of_then(Engine *engine, const JS::CallArgs &args) {
    ValueScope scope(engine);
    bool is_own = engine->caller && engine_function_site(engine, engine->keep(args.get(0))).file;
    return is_own ? nullptr : engine->caller;
}

EngineSite subscribing_site(Engine *engine, const char **method) {
    EngineSite site = engine_current_site(engine);
    const EngineHost &host = engine->host;
    return site.file || !host.running_job_site ? site : host.running_job_site(host.context, method);
}

/* Stands in for Promise.prototype.then, which no hook reports. */
bool noted_then(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    Engine *engine = Engine::of(cx);
    JS::RootedValue original(cx, values_reserved(args, 0));
    PromiseWork work(engine);
    JS::RootedObject promise(cx, args.thisv().isObject() ? &args.thisv().toObject() : nullptr);
    bool pending = promise && JS::IsPromiseObject(promise) &&
                   JS::GetPromiseState(promise) == JS::PromiseState::Pending;
    const char *method = engine->subscribing_for = caller_of_then(engine, args);
    ThenCall call(engine, args, method);
    engine->subscribing = !pending;
    bool succeeded = JS::Call(cx, args.thisv(), original, args, args.rval());
    engine->subscribing = false;
    if (uint64_t derived = succeeded && pending ? promise_id_of(cx, args.rval()) : 0) {
        EngineSite site = subscribing_site(engine, &method);
        jobs_subscribe(engine, derived, site, 0, method);
        promises_note_then(engine, args.rval(), site);
    }
    return succeeded;
}

void credit_running_task(Engine *engine, EngineJob *job) {
    job->site = subscribing_site(engine, &job->method);
    job->subscriber = engine->host.current_task(engine->host.context);
    job->subscribed = true;
}

void credit_subscriber(Engine *engine, EngineJob *job, const JS::Value &promise) {
    auto found = engine->subscriptions.find(promise_id_of(engine->cx, promise));
    if (found == engine->subscriptions.end())
        return;
    job->method = found->second.method;
    job->site = found->second.site;
    job->subscriber = found->second.task;
    job->subscribed = true;
    /* That of an await lasts as long as its call, for js/debugger.js to know the frame by. */
    if (job->kind == ENGINE_JOB_REACTION)
        engine->subscriptions.erase(found);
}

void describe_await(Engine *engine, EngineJob *job, JS::HandleValue reaction) {
    JS::RootedValue generator(engine->cx, slot_of(reaction, layout::REACTION_GENERATOR));
    job->kind = ENGINE_JOB_AWAIT;
    job->function = engine->keep(slot_of(generator, layout::GENERATOR_CALLEE));
    /* An await of a settled promise queues its job before the call is suspended. */
    if (is_running(generator))
        credit_running_task(engine, job);
    else
        credit_subscriber(engine, job, promise_of_call(engine->cx, generator));
}

EngineJob describe(Engine *engine, JS::HandleValue reaction) {
    EngineJob job = {ENGINE_JOB_THENABLE, nullptr, ENGINE_UNDEFINED, {}, 0, false, false, false, 0};
    if (reaction.isUndefined()) {
        credit_running_task(engine, &job);
        return job;
    }
    job.rejected = !has_flag(reaction, layout::FLAG_FULFILLED);
    if (has_flag(reaction, layout::FLAGS_AWAIT)) {
        describe_await(engine, &job, reaction);
        return job;
    }
    job.kind = ENGINE_JOB_REACTION;
    job.function = engine->keep(slot_of(reaction, job.rejected ? layout::REACTION_ON_REJECTED
                                                               : layout::REACTION_ON_FULFILLED));
    if (engine->subscribing) {
        job.method = engine->subscribing_for;
        credit_running_task(engine, &job);
    } else {
        credit_subscriber(engine, &job, slot_of(reaction, layout::REACTION_PROMISE));
    }
    if (!job.subscribed && !engine_function_site(engine, job.function).file)
        job.for_module = has_class(
            function_slot_of(engine->object_at(job.function), layout::HANDLER_MODULE), "Module");
    return job;
}

/* The host owns the queue. The Debugger asks to set it aside and drain it around each hook, but our
 * hooks make no promises, so there is nothing to do for either. */
class HostJobQueue final : public versions::JobQueue {
    JSObject *getIncumbentGlobal(JSContext *cx) override {
        return JS::CurrentGlobalOrNull(cx);
    }

    bool enqueuePromiseJob(JSContext *cx, JS::HandleObject, JS::HandleObject job, JS::HandleObject,
                           JS::HandleObject) override {
        Engine *engine = Engine::of(cx);
        ValueScope scope(engine);
        JS::RootedValue reaction(cx, reaction_of(job));
        /* Promise.all and its kin add a reaction that does nothing, as a note to debuggers. */
        if (has_flag(reaction, layout::FLAG_DEBUGGER_DUMMY))
            return true;
        if (versions::DELEGATION_AWAITS && delegation_awaits_value(engine, reaction))
            return delegation_pass_on(engine, job);
        EngineJob about = engine->describes_jobs ? describe(engine, reaction) : EngineJob{};
        about.subscription = promises_note_job(engine, job, reaction, &about);
        engine->host.queue_job(engine->host.context, engine->keep(job.get()), &about);
        return true;
    }

    void runJobs(JSContext *) override {
    }

    bool empty() const override {
        return true;
    }

    js::UniquePtr<SavedJobQueue> saveJobQueue(JSContext *cx) override {
        return js::UniquePtr<SavedJobQueue>(Engine::of(cx)->must(js_new<SavedJobQueue>()));
    }
};

void track_rejection(JSContext *cx, bool, JS::HandleObject promise,
                     JS::PromiseRejectionHandlingState state, void *) {
    Engine *engine = Engine::of(cx);
    ValueScope scope(engine);
    engine->host.rejection(engine->host.context, engine->keep(promise.get()),
                           state == JS::PromiseRejectionHandlingState::Handled);
}

void stand_in(Engine *engine, JS::HandleObject owner, const char *key, unsigned length,
              JSNative native, int32_t row) {
    JSContext *cx = engine->cx;
    JS::RootedValue original(cx);
    JS::RootedValue note(cx, JS::Int32Value(row));
    engine->must(JS_GetProperty(cx, owner, key, &original));
    JS::RootedObject function(cx, values_new_native(engine, native, key, length, original, note));
    engine->must(JS_DefineProperty(cx, owner, key, function, 0));
}

} // namespace

void jobs_install_queue(Engine *engine) {
    engine->job_queue = std::make_unique<HostJobQueue>();
    JS::SetJobQueue(engine->cx, engine->job_queue.get());
    JS::SetPromiseRejectionTrackerCallback(engine->cx, track_rejection);
}

/* Where a script ignores what then() or catch() returns, SpiderMonkey calls a variant that makes no
 * promise, and so never adopts a thenable that the handler returns. The variant hangs off the
 * function's JIT information. */
void jobs_keep_derived_promises(Engine *engine) {
    JSContext *cx = engine->cx;
    JS::RootedObject prototype(cx, engine->must(JS::GetPromisePrototype(cx)));
    JS::RootedValue method(cx);
    for (const char *name : {"then", "catch"}) {
        engine->must(JS_GetProperty(cx, prototype, name, &method));
        reinterpret_cast<JS::shadow::Function *>(&method.toObject())->setJitInfoOrScript(nullptr);
    }
}

EngineValue jobs_note_maker(const EngineCall *call) {
    static const Maker makers[] = {{ENGINE_BY_CONSTRUCTOR, "Promise.withResolvers"},
                                   {ENGINE_BY_CONSTRUCTOR, "Promise.try"}};
    call->engine->promises.making = &makers[engine_to_bool(call->engine, call->args[0])];
    return ENGINE_UNDEFINED;
}

void engine_describe_jobs(Engine *engine) {
    JSContext *cx = engine->cx;
    engine->describes_jobs = true;
    JS::RootedObject prototype(cx, engine->must(JS::GetPromisePrototype(cx)));
    JS::RootedObject constructor(cx, engine->must(JS::GetPromiseConstructor(cx)));
    stand_in(engine, prototype, "then", 2, noted_then, 0);
    JS::RootedObject generators(cx, async_generator_prototype(engine));
    for (size_t row = 0; row < COUNT_OF(MAKERS); row++) {
        const char *dot = strchr(MAKERS[row].api, '.');
        stand_in(engine, dot ? constructor : generators, dot ? dot + 1 : MAKERS[row].api, 1,
                 noted_maker, static_cast<int32_t>(row));
    }
    for (size_t row = 0; row < COUNT_OF(CALLERS); row++) {
        const char *dot = strchr(CALLERS[row], '.');
        stand_in(engine, dot ? constructor : prototype, dot ? dot + 1 : CALLERS[row], 1,
                 noted_caller, static_cast<int32_t>(row));
    }
}

bool engine_job_has_returned(Engine *engine, EngineValue running, EngineValue queued) {
    JSContext *cx = engine->cx;
    JS::RootedValue function(cx, engine->at(running));
    JS::RootedValue reaction(cx, function.isObject() ? reaction_of(&function.toObject())
                                                     : JS::UndefinedValue());
    JS::Value result = slot_of(reaction, layout::REACTION_PROMISE);
    if (has_flag(reaction, layout::FLAGS_AWAIT)) {
        JS::Value generator = slot_of(reaction, layout::REACTION_GENERATOR);
        if (has_class(generator, "AsyncGenerator"))
            return !is_running(generator);
        result = slot_of(generator, layout::ASYNC_FUNCTION_PROMISE);
    }
    JS::RootedObject promise(cx, result.isObject() ? &result.toObject() : nullptr);
    return promise && JS::IsPromiseObject(promise) &&
           (JS::GetPromiseState(promise) != JS::PromiseState::Pending ||
            adopter_of(cx, &engine->at(queued).toObject()) == JS::ObjectValue(*promise));
}

void jobs_subscribe(Engine *engine, uint64_t promise_id, EngineSite site, uint32_t frame,
                    const char *method) {
    engine->subscriptions[promise_id] = {engine->host.current_task(engine->host.context), site,
                                         frame, method};
}
