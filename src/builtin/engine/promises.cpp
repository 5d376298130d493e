/* Following promises, through the Debugger's hooks for one that is made and one that settles.
 *
 * The engine calls the first for most promises only while it keeps async stacks. Those would show
 * in the script's own stack traces, so each promise is made to forget its stack at once.
 *
 * The first hook comes before the engine has marked what kind of promise it is, so a new one is
 * told of only at the next flush. For a constructor's it comes after the executor has run, so
 * resolvers.cpp tells of those.
 *
 * No hook reports an await. One is found among the reactions of the promise that it waits on: when
 * a watched frame is suspended, or failing that as its job is queued, or as the run ends. */
#include "engine/slots.hpp"
#include "engine/versions.hpp"

#include <js/Array.h>
#include <js/CallAndConstruct.h>
#include <js/PropertyAndElement.h>
#include <js/Wrapper.h>

namespace {

/* What a function awaits is nearly always among the last few promises made. */
constexpr size_t MAX_SEARCHED = 1000;
/* The engine spends microseconds on each promise before it calls a hook, and outside watched frames
 * and PromiseWork that passes for the script's own computing. This many stay below what the clock
 * takes note of. */
constexpr uint32_t MAX_UNWATCHED_IN_CALLBACK = 500;
/* The promise that wraps an awaited plain value is never shown, yet following it doubles the cost
 * of the await. */
constexpr uint32_t MAX_WRAPPERS = 20000;

Pledge *find(Engine *engine, uint64_t key) {
    auto found = engine->promises.all.find(key);
    return found == engine->promises.all.end() ? nullptr : &found->second;
}

Pledge *find(Engine *engine, const JS::Value &promise) {
    return find(engine, promise_id_of(engine->cx, promise));
}

JS::Value value_of(Engine *engine, const Pledge *pledge) {
    return engine->refs[pledge->ref];
}

EngineOutcome state_of(Engine *engine, const JS::Value &value) {
    JS::RootedObject promise(engine->cx, &value.toObject());
    JS::PromiseState state = JS::GetPromiseState(promise);
    return state == JS::PromiseState::Pending     ? ENGINE_PENDING
           : state == JS::PromiseState::Fulfilled ? ENGINE_FULFILLED
                                                  : ENGINE_REJECTED;
}

void release(Engine *engine, Pledge *pledge) {
    engine_unref(engine, std::exchange(pledge->ref, 0));
    engine->promises.pending.erase(pledge->id);
}

void tell_settled(Engine *engine, Pledge *pledge, EngineOutcome outcome) {
    const EnginePromiseWatcher &watcher = engine->promises.watcher;
    std::string value;
    if (watcher.wants_all && outcome != ENGINE_ADOPTING) {
        JS::RootedObject promise(engine->cx, &value_of(engine, pledge).toObject());
        value = watch_preview(engine, JS::GetPromiseResult(promise));
    }
    EngineTry attempt = {pledge->id, outcome, false, std::exchange(pledge->tried_at, {}),
                         value.c_str()};
    watcher.settled(watcher.context, &attempt);
    if (outcome != ENGINE_ADOPTING)
        release(engine, pledge);
}

void classify(Engine *engine, Pledge *pledge, EngineOutcome state) {
    JS::Value flags = slot_of(value_of(engine, pledge), layout::PROMISE_FLAGS);
    bool is_async = flags.isInt32() && (flags.toInt32() & layout::PROMISE_FLAG_ASYNC) != 0;
    /* An await of a plain value wraps it. */
    bool is_wrapper = !pledge->by && !is_async && state == ENGINE_FULFILLED;
    pledge->is_hidden |= is_wrapper;
    engine->promises.wrappers += is_wrapper;
    if (!pledge->origin.site.file) {
        pledge->by = ENGINE_BY_HOST;
        pledge->api = "";
    } else if (is_async && pledge->by != ENGINE_BY_ASYNC) {
        pledge->by = ENGINE_BY_ASYNC;
        pledge->api = "";
    } else if (!pledge->by) {
        pledge->by = ENGINE_BY_VALUE;
        pledge->api = state == ENGINE_REJECTED ? "Promise.reject" : "Promise.resolve";
    }
}

void announce(Engine *engine, Pledge *pledge) {
    Promises &promises = engine->promises;
    EngineOutcome state = state_of(engine, value_of(engine, pledge));
    classify(engine, pledge, state);
    if (pledge->is_hidden || (state == ENGINE_FULFILLED && !promises.watcher.wants_all)) {
        release(engine, pledge);
        return;
    }
    pledge->id = ++promises.count;
    const Origin origin = std::move(pledge->origin);
    EnginePromise promise = {
        pledge->id,  pledge->by,        pledge->api, origin.name.c_str(), origin.caller.c_str(),
        origin.site, origin.caller_site};
    promises.watcher.made(promises.watcher.context, &promise);
    promises.pending[pledge->id] = pledge;
    if (state != ENGINE_PENDING)
        tell_settled(engine, pledge, state);
}

uint32_t number_of(const Pledge *pledge) {
    return pledge ? pledge->id : 0;
}

/* `waiter` stands for the reaction until its job is queued. */
uint32_t tell_subscribed(Engine *engine, EngineSubscription *subscription, Pledge *waiter) {
    Promises &promises = engine->promises;
    subscription->id = ++promises.subscription_count;
    promises.watcher.subscribed(promises.watcher.context, subscription);
    if (waiter)
        waiter->subscription = subscription->id;
    return subscription->id;
}

void stop_following(Engine *engine) {
    Promises &promises = engine->promises;
    promises_flush(engine);
    promises.watcher.lost(promises.watcher.context);
    promises.following = false;
    JS::ContextOptionsRef(engine->cx).setAsyncStack(false);
    while (!promises.pending.empty())
        release(engine, promises.pending.begin()->second);
    watch_promises(engine, nullptr);
    resolvers_follow(engine, false);
}

void add(Engine *engine, JS::HandleValue promise, bool has_executor) {
    Promises &promises = engine->promises;
    forget_allocation_site(promise);
    if (find(engine, promise.get()))
        return;
    promises.unwatched += !engine->watching && !promises.is_own_work;
    if (promises.all.size() >= promises.watcher.budget || promises.wrappers > MAX_WRAPPERS ||
        promises.unwatched > MAX_UNWATCHED_IN_CALLBACK) {
        stop_following(engine);
        return;
    }
    Pledge *pledge = &promises.all[promise_id_of(engine->cx, promise)];
    pledge->ref = engine_ref(engine, engine->keep(promise.get()));
    pledge->origin = sources_origin(engine);
    promises.newborn.push_back(pledge);
    if (promises.then_call) {
        const char *api = promises.then_api ? promises.then_api : "then";
        pledge->by = ENGINE_BY_THEN;
        pledge->api = api;
        pledge->is_hidden = promises.then_result != nullptr;
    } else if (promises_is_joining(engine)) {
        pledge->by = ENGINE_BY_COMBINATOR;
        pledge->api = engine->caller;
        promises.joining = pledge;
    } else if (const Maker *maker = std::exchange(promises.making, nullptr)) {
        pledge->by = maker->by;
        pledge->api = maker->api;
        /* The runtime's own frame is on top. */
        if (Origin &origin = pledge->origin; has_executor && !origin.site.file)
            origin = {origin.caller, "", origin.caller_site, {}};
    } else if (has_executor) {
        pledge->by = ENGINE_BY_CONSTRUCTOR;
        pledge->api = "new Promise";
    }
}

void note_made(Engine *engine, JS::HandleValue promise) {
    add(engine, promise, false);
}

void note_settled(Engine *engine, JS::HandleValue promise) {
    Pledge *pledge = find(engine, promise.get());
    if (!number_of(pledge))
        return;
    promises_flush(engine);
    tell_settled(engine, pledge, state_of(engine, promise));
}

/* A hook of the Debugger's, which is called in that one's realm with a mirror of the promise. */
template <void (*note)(Engine *, JS::HandleValue)> EngineValue hook(const EngineCall *call) {
    Engine *engine = call->engine;
    JSContext *cx = engine->cx;
    const EngineHost &host = engine->host;
    if (!engine->promises.following)
        return ENGINE_UNDEFINED;
    host.own_work(host.context, true);
    JS::RootedObject mirror(cx, engine->object_at(call->args[0]));
    JS::RootedValue promise(cx);
    if (JS_CallFunctionName(cx, mirror, "unsafeDereference", JS::HandleValueArray::empty(),
                            &promise)) {
        promise.setObject(*js::UncheckedUnwrap(&promise.toObject()));
        JSAutoRealm realm(cx, engine->global);
        ValueScope scope(engine);
        note(engine, promise);
    }
    JS_ClearPendingException(cx); /* there was no stack left */
    host.own_work(host.context, false);
    return ENGINE_UNDEFINED;
}

const EngineFunction hooks[] = {
    {"onNewPromise", hook<note_made>},
    {"onPromiseSettled", hook<note_settled>},
    {nullptr, nullptr},
};

uint32_t tell_await(Engine *engine, JS::HandleValue reaction, const Pledge *awaited,
                    EngineSite site, bool is_belated) {
    ValueScope scope(engine);
    JS::RootedValue generator(engine->cx, slot_of(reaction, layout::REACTION_GENERATOR));
    EngineValue function = engine->keep(slot_of(generator, layout::GENERATOR_CALLEE));
    Pledge *call = find(engine, promise_of_call(engine->cx, generator));
    uint32_t file = engine_function_site(engine, function).file;
    EngineSubscription subscription = {};
    subscription.promise = number_of(awaited);
    subscription.result = number_of(call);
    subscription.by = ENGINE_BY_AWAIT;
    subscription.api = "await";
    subscription.name = file ? engine_function_name(engine, function) : "";
    subscription.site = file && site.file ? site : EngineSite{file, 0, 0};
    subscription.is_users = file != 0;
    subscription.is_belated = is_belated;
    return tell_subscribed(engine, &subscription, call);
}

/* The promise of the call that `reaction` resumes, as an id; 0 if it is no await. */
uint64_t awaiting_call(Engine *engine, JS::HandleValue reaction) {
    if (!has_flag(reaction, layout::FLAGS_AWAIT))
        return 0;
    JS::RootedValue generator(engine->cx, slot_of(reaction, layout::REACTION_GENERATOR));
    return promise_id_of(engine->cx, promise_of_call(engine->cx, generator));
}

uint32_t reaction_count(Engine *engine, const Pledge *pledge) {
    JS::Value reactions = slot_of(value_of(engine, pledge), layout::PROMISE_REACTIONS);
    if (!has_class(reactions, "Array"))
        return reactions.isObject() ? 1 : 0;
    JS::RootedObject list(engine->cx, &reactions.toObject());
    uint32_t count = 0;
    engine->must(JS::GetArrayLength(engine->cx, list, &count));
    return count;
}

JS::Value reaction_at(Engine *engine, const Pledge *pledge, uint32_t index) {
    JS::RootedValue found(engine->cx, slot_of(value_of(engine, pledge), layout::PROMISE_REACTIONS));
    if (has_class(found, "Array")) {
        JS::RootedObject list(engine->cx, &found.toObject());
        engine->must(JS_GetElement(engine->cx, list, index, &found));
    }
    return as_reaction(found);
}

bool seek_await(Engine *engine, uint64_t call, EngineSite site) {
    const std::map<uint32_t, Pledge *> &pending = engine->promises.pending;
    JS::RootedValue reaction(engine->cx);
    size_t searched = 0;
    for (auto at = pending.rbegin(); at != pending.rend() && searched++ < MAX_SEARCHED; ++at) {
        uint32_t count = reaction_count(engine, at->second);
        reaction = count ? reaction_at(engine, at->second, count - 1) : JS::UndefinedValue();
        if (awaiting_call(engine, reaction) == call) {
            tell_await(engine, reaction, at->second, site, false);
            return true;
        }
    }
    return false;
}

/* `then` and an adoption both come down to the engine's own then(). */
uint32_t tell_then(Engine *engine, const JS::Value &derived, EngineSite site) {
    Promises &promises = engine->promises;
    const JS::CallArgs &args = *promises.then_call;
    Pledge *waiter = find(engine, derived);
    ValueScope scope(engine);
    promises_flush(engine);
    EngineValue on_fulfilled = engine->keep(args.get(0));
    EngineValue on_rejected = engine->keep(args.get(1));
    bool fulfils = args.get(0).isObject();
    EngineValue callback = fulfils ? on_fulfilled : on_rejected;
    if (promises.cleanup && promises.then_api && strcmp(promises.then_api, "finally") == 0)
        callback = engine->keep(promises.cleanup->get(0));
    EngineSubscription subscription = {};
    subscription.promise = number_of(find(engine, args.thisv().get()));
    subscription.result = number_of(promises.then_result ? promises.then_result : waiter);
    subscription.by = !promises.then_result                      ? ENGINE_BY_THEN
                      : promises.then_result == promises.joining ? ENGINE_BY_COMBINATOR
                                                                 : ENGINE_BY_ADOPTION;
    subscription.api = subscription.by == ENGINE_BY_ADOPTION ? "resolve"
                       : promises.then_api                   ? promises.then_api
                                                             : "then";
    subscription.name = engine_function_name(engine, callback);
    subscription.excerpt = *subscription.name ? 0 : engine_function_excerpt(engine, callback);
    subscription.site = site;
    if (fulfils != args.get(1).isObject())
        subscription.only = fulfils ? ENGINE_FULFILLED : ENGINE_REJECTED;
    /* A built-in function with no name is the resolve() of another promise, which then waits too.
     */
    subscription.is_users = engine_function_site(engine, callback).file ||
                            (*subscription.name && sources_called_by_user(engine));
    return tell_subscribed(engine, &subscription, waiter);
}

uint32_t subscription_of_await(Engine *engine, JS::HandleValue reaction, const EngineJob *job) {
    Promises &promises = engine->promises;
    uint64_t key = awaiting_call(engine, reaction);
    Pledge *call = find(engine, key);
    if (call && call->subscription)
        return std::exchange(call->subscription, 0);
    bool at_once = is_running(slot_of(reaction, layout::REACTION_GENERATOR));
    promises.awaited_at_once = at_once;
    if (has_flag(reaction, layout::FLAG_ASYNC_GENERATOR))
        at_once |= !promises.watcher.wants_all || std::exchange(promises.suspended, 0) == key;
    const Pledge *awaited = find(engine, promise_awaited_by(engine->cx, reaction));
    if (!promises.watcher.wants_all && !number_of(awaited))
        return 0;
    promises_flush(engine);
    uint32_t subscription = tell_await(engine, reaction, awaited, job->site, !at_once);
    if (call)
        call->subscription = 0;
    return subscription;
}

} // namespace

ThenCall::ThenCall(Engine *its_engine, const JS::CallArgs &args, const char *method)
    : engine(its_engine) {
    Promises &promises = engine->promises;
    promises.then_call = &args;
    promises.then_api = method;
    promises.then_result = nullptr;
    if (!promises.following)
        return;
    ValueScope scope(engine);
    JSObject *job = engine->object_at(engine->host.running_job(engine->host.context));
    if (method && strchr(method, '.'))
        promises.then_result = promises.joining;
    else if (job && !engine_current_site(engine).file)
        promises.then_result = find(engine, adopter_of(engine->cx, job));
}

ThenCall::~ThenCall() {
    engine->promises.then_call = nullptr;
}

void promises_note_then(Engine *engine, const JS::Value &derived, EngineSite site) {
    if (engine->promises.following && engine->promises.then_call)
        tell_then(engine, derived, site);
}

/* An async generator subscribes only after its frame has gone, so the search is left to a flush. */
void promises_note_suspension(Engine *engine, uint64_t call, EngineSite site) {
    Promises &promises = engine->promises;
    if (std::exchange(promises.awaited_at_once, false) || !promises.following)
        return;
    promises_flush(engine);
    promises.suspended = call;
    promises.suspended_at = site;
}

bool promises_is_joining(const Engine *engine) {
    return engine->caller && strchr(engine->caller, '.') && !engine->promises.joining;
}

void promises_note_executor(Engine *engine, JS::HandleValue promise) {
    OwnWork own(engine);
    ValueScope scope(engine);
    add(engine, promise, true);
}

void promises_note_try(Engine *engine, uint64_t promise) {
    Pledge *pledge = engine->promises.watcher.wants_all ? find(engine, promise) : nullptr;
    if (pledge)
        pledge->tried_at = engine_current_site(engine);
}

void promises_note_late_try(Engine *engine, uint64_t promise, EngineOutcome outcome,
                            JS::HandleValue value) {
    const EnginePromiseWatcher &watcher = engine->promises.watcher;
    if (!engine->promises.following)
        return;
    promises_flush(engine);
    EngineTry attempt = {number_of(find(engine, promise)), outcome, true, {}, ""};
    if (!attempt.promise)
        return;
    std::string text;
    if (watcher.wants_all) {
        attempt.site = engine_current_site(engine);
        text = watch_preview(engine, value);
        attempt.value = text.c_str();
    }
    watcher.settled(watcher.context, &attempt);
}

uint32_t promises_note_job(Engine *engine, JS::HandleObject function, JS::HandleValue reaction,
                           const EngineJob *job) {
    Promises &promises = engine->promises;
    if (!promises.following)
        return 0;
    if (job->kind == ENGINE_JOB_THENABLE) {
        Pledge *adopter = find(engine, adopter_of(engine->cx, function));
        promises_flush(engine);
        if (number_of(adopter))
            tell_settled(engine, adopter, ENGINE_ADOPTING);
        resolvers_follow_thenable(engine, function);
        return 0;
    }
    if (job->kind == ENGINE_JOB_AWAIT)
        return subscription_of_await(engine, reaction, job);
    JS::RootedValue derived(engine->cx, slot_of(reaction, layout::REACTION_PROMISE));
    if (engine->subscribing && promises.then_call &&
        (promises.watcher.wants_all || number_of(find(engine, promises.then_call->thisv().get()))))
        tell_then(engine, derived, job->site);
    Pledge *waiter = find(engine, derived.get());
    return waiter ? std::exchange(waiter->subscription, 0) : 0;
}

void engine_follow_promises(Engine *engine, const EnginePromiseWatcher *watcher) {
    engine->promises.watcher = *watcher;
    engine->promises.following = true;
    JS::ContextOptionsRef(engine->cx).setAsyncStack(true);
    watch_promises(engine, hooks);
    resolvers_follow(engine, true);
}

void promises_flush(Engine *engine) {
    Promises &promises = engine->promises;
    if (promises.newborn.empty() && !promises.suspended)
        return;
    JSAutoRealm realm(engine->cx, engine->global);
    /* The await came before what has been made since, unless it is for one of those. */
    uint64_t call = std::exchange(promises.suspended, 0);
    bool is_missing =
        call && !seek_await(engine, call, promises.suspended_at) && !promises.newborn.empty();
    for (Pledge *pledge : promises.newborn)
        announce(engine, pledge);
    promises.newborn.clear();
    if (is_missing)
        seek_await(engine, call, promises.suspended_at);
}

void engine_conclude_promises(Engine *engine) {
    promises_flush(engine);
    engine->promises.unwatched = 0;
}

void engine_find_awaits(Engine *engine) {
    promises_flush(engine);
    JS::RootedValue reaction(engine->cx);
    for (const auto &[id, pledge] : engine->promises.pending) {
        bool has_sites = false;
        for (uint32_t i = 0, count = reaction_count(engine, pledge); i < count; i++) {
            reaction = reaction_at(engine, pledge, i);
            uint64_t key = awaiting_call(engine, reaction);
            const Pledge *call = find(engine, key);
            if (!call || call->subscription)
                continue;
            if (!std::exchange(has_sites, true))
                watch_locate_awaits(engine, value_of(engine, pledge));
            tell_await(engine, reaction, pledge, engine->subscriptions[key].site, true);
        }
    }
}

uint32_t engine_promise_number(Engine *engine, EngineValue promise) {
    promises_flush(engine);
    return number_of(find(engine, engine->at(promise)));
}
