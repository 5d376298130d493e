/* What the files of the SpiderMonkey adapter share. */
#pragma once

/* The engine's lists of roots point into the stack by design. */
#if __GNUC__ >= 12 && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

extern "C" {
#include "base/mem.h"
#include "engine/promises.h"
#include "platform/embedded.h"
}

#include <js/ContextOptions.h>
#include <js/Promise.h>
#include <js/Proxy.h>
#include <jsapi.h>
#include <jsfriendapi.h>

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

/* The name that the function around a CommonJS file has in stack traces, as it does in Node's. */
constexpr char COMMONJS_NAME[] = "Object.<anonymous>";

/* Who is waiting on a pending promise. */
struct Subscription {
    uint32_t task;
    EngineSite site;
    uint32_t frame; /* 0 for a then() */
    const char *method;
};

/* The top frame, if that is the user's, and the next of the user's below it. */
struct Origin {
    std::string name, caller;
    EngineSite site, caller_site;
};

/* What is known of a promise. */
struct Pledge {
    uint32_t id = 0;   /* 0 until it is told of */
    EngineRef ref = 0; /* until it is known to have settled */
    EngineAgent by = ENGINE_BY_UNKNOWN;
    const char *api = "";
    Origin origin = {};
    EngineSite tried_at = {};  /* the call of resolve() or reject(), until that is told of */
    bool is_hidden = false;    /* the script never gets hold of it */
    uint32_t subscription = 0; /* the one that will go on to settle it, until its job is queued */
};

/* A built-in function whose promise would look like that of another. */
struct Maker {
    EngineAgent by;
    const char *api;
};

struct Promises {
    EnginePromiseWatcher watcher = {};
    bool following = false;
    uint32_t count = 0, subscription_count = 0;
    uint32_t unwatched = 0; /* how many the running callback has made on its own time */
    uint32_t wrappers = 0;  /* how many were made only to await a plain value */
    std::unordered_map<uint64_t, Pledge> all; /* by the engine's id */
    std::map<uint32_t, Pledge *> pending;
    std::vector<Pledge *> newborn;
    Pledge *joining = nullptr;     /* the result of the combinator that is running */
    const Maker *making = nullptr; /* it has been called, and has made no promise yet */
    bool is_own_work = false;      /* see PromiseWork */
    bool awaited_at_once = false;
    /* The call that was suspended last, until its await has been looked for. */
    uint64_t suspended = 0;
    EngineSite suspended_at = {};
    /* The then() that is running, and the promise that it is for if that is not its own result. */
    const JS::CallArgs *then_call = nullptr;
    const JS::CallArgs *cleanup =
        nullptr; /* the finally() that is running, whose callback then() gets wrapped */
    const char *then_api = nullptr;
    Pledge *then_result = nullptr;
};

struct Engine {
    Engine(JSContext *context, const EngineHost &its_host)
        : cx(context), host(its_host), global(cx), name_key(cx), values(cx), module_hooks(cx),
          debugger(cx), preview(cx) {
    }

    JSContext *cx;
    EngineHost host;
    JS::PersistentRootedObject global;
    JS::PersistentRootedId name_key; /* "name" */
    std::atomic<bool> memory_denied = false;

    JS::PersistentRooted<JS::GCVector<JS::Value, 0, js::SystemAllocPolicy>> values;
    std::deque<std::string> strings;
    /* Not roots of the nursery, so that a great many waiting callbacks slow no minor collection. */
    std::deque<JS::Heap<JS::Value>> refs;
    std::vector<EngineRef> free_refs;

    std::map<std::string, uint32_t, std::less<>> user_files;
    /* Good until the next major collection, which may move or free a script. */
    std::unordered_map<const JSScript *, uint32_t> excerpts;
    uint32_t excerpts_since = 0;
    JS::PersistentRootedObject module_hooks;

    std::unique_ptr<JS::JobQueue> job_queue;
    bool describes_jobs = false;
    /* By the id of the promise that the waiting will settle: the result of then(), or of the async
     * call. A WeakMap would take time quadratic in the length of a chain to collect. */
    std::unordered_map<uint64_t, Subscription> subscriptions;
    const char *caller = nullptr; /* the promise method that is running, and may call then() */
    bool subscribing = false;     /* inside then() on a settled promise… */
    const char *subscribing_for = nullptr; /* …on behalf of this method */
    bool delegating = false;               /* inside a job that delegation.cpp let skip the queue */

    Promises promises;

    EngineWatcher watcher = {};
    JS::PersistentRootedObject debugger; /* what js/debugger.js exports, in its own realm */
    JS::PersistentRootedObject preview;  /* the function of trace/preview.js, in that realm */
    bool watching = false;
    uintptr_t stack_midpoint = 0; /* half way to an overflow; the stack grows down */

    static Engine *of(JSContext *context) {
        return static_cast<Engine *>(JS_GetContextPrivate(context));
    }

    void note_own_work(bool begins) const {
        if (host.own_work)
            host.own_work(host.context, begins);
    }

    /* For what fails only when memory runs out. */
    template <typename T> T must(T result) {
        if (!result)
            host.out_of_memory(host.context);
        return result;
    }

    EngineValue keep(const JS::Value &value) {
        must(values.append(value));
        return static_cast<EngineValue>(values.length() - 1);
    }

    /* NULL stands for an exception. */
    EngineValue keep(JSObject *object) {
        return object ? keep(JS::ObjectValue(*object)) : EngineValue{ENGINE_THROWN};
    }

    JS::Value at(EngineValue value) const {
        return values.get()[value];
    }

    /* NULL for a primitive. */
    JSObject *object_at(EngineValue value) const {
        return at(value).isObject() ? &at(value).toObject() : nullptr;
    }
};

inline uintptr_t stack_position() {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

/* Releases the values that are made during its lifetime. */
class ValueScope {
  public:
    explicit ValueScope(Engine *its_engine) : engine(its_engine), mark(engine_mark(its_engine)) {
    }
    ValueScope(const ValueScope &) = delete;
    ValueScope &operator=(const ValueScope &) = delete;
    ~ValueScope() {
        engine_release(engine, mark);
    }

  private:
    Engine *engine;
    EngineMark mark;
};

/* Tells the host that what happens during its lifetime is no work of the script's. */
class OwnWork {
  public:
    explicit OwnWork(const Engine *its_engine) : engine(its_engine) {
        engine->note_own_work(true);
    }
    OwnWork(const OwnWork &) = delete;
    OwnWork &operator=(const OwnWork &) = delete;
    ~OwnWork() {
        engine->note_own_work(false);
    }

  private:
    const Engine *engine;
};

/* The same for a call of the engine's that may make or settle a promise, which following promises
 * makes many times as slow. With `is_own` false it marks the script's code inside such a call. */
class PromiseWork {
  public:
    explicit PromiseWork(Engine *its_engine, bool is_own = true)
        : engine(its_engine), was_own(engine->promises.is_own_work) {
        set(is_own && engine->promises.following && engine->promises.watcher.wants_all);
    }
    PromiseWork(const PromiseWork &) = delete;
    PromiseWork &operator=(const PromiseWork &) = delete;
    ~PromiseWork() {
        set(was_own);
    }

  private:
    void set(bool is_own) {
        if (std::exchange(engine->promises.is_own_work, is_own) != is_own)
            engine->note_own_work(is_own);
    }

    Engine *engine;
    bool was_own;
};

/* context.cpp: a global object in a compartment of its own. */
JSObject *context_new_global(JSContext *cx);

/* values.cpp: a native function, with two values that it reads back with values_reserved(). */
JSObject *values_new_native(Engine *engine, JSNative native, const char *name, unsigned length,
                            JS::HandleValue first, JS::HandleValue second);
JS::Value values_reserved(const JS::CallArgs &args, size_t index);
/* From UTF-8 to UTF-16; NULL stands for an exception. */
JS::UniqueTwoByteChars values_widen(JSContext *cx, const char *text, size_t len, size_t *units);

/* sources.cpp: the id of the user's file called `name`, or 0. */
uint32_t sources_user_file(const Engine *engine, const char *name);
/* Whether the nearest script on the stack is the user's. */
bool sources_called_by_user(Engine *engine);
Origin sources_origin(Engine *engine);

/* watch.cpp: makes up for a fault of the engine's that the user's `source` could meet. */
void watch_mend_source(Engine *engine, const EngineSource *source);

/* Gives the Debugger these hooks on promises, or with NULL takes them away. */
void watch_promises(Engine *engine, const EngineFunction *hooks);
/* A value as one short line; empty if that cannot be had. */
std::string watch_preview(Engine *engine, const JS::Value &value);
/* Puts the site of each await of `promise` in the `subscriptions`. */
void watch_locate_awaits(Engine *engine, const JS::Value &promise);

/* promises.cpp: marks a call of then(), which is made for `method` unless that is NULL. */
class ThenCall {
  public:
    ThenCall(Engine *its_engine, const JS::CallArgs &args, const char *method);
    ThenCall(const ThenCall &) = delete;
    ThenCall &operator=(const ThenCall &) = delete;
    ~ThenCall();

  private:
    Engine *engine;
};
/* Tells of the promises that have been made and not yet told of. */
void promises_flush(Engine *engine);
/* That call has subscribed to a pending promise. */
void promises_note_then(Engine *engine, const JS::Value &derived, EngineSite site);
/* The async call whose promise has this id has been suspended at an await. */
void promises_note_suspension(Engine *engine, uint64_t call, EngineSite site);
/* A job is about to be queued. Returns the number of its subscription, or 0. */
uint32_t promises_note_job(Engine *engine, JS::HandleObject function, JS::HandleValue reaction,
                           const EngineJob *job);
/* Whether the next promise to be made is the result of a combinator. */
bool promises_is_joining(const Engine *engine);
/* The executor of `promise` is about to run. */
void promises_note_executor(Engine *engine, JS::HandleValue promise);
/* The resolve() or reject() of the promise with this id is being called: for the first time… */
void promises_note_try(Engine *engine, uint64_t promise);
/* …or too late. */
void promises_note_late_try(Engine *engine, uint64_t promise, EngineOutcome outcome,
                            JS::HandleValue value);

/* resolvers.cpp: starts or stops the calls of those last three. */
void resolvers_follow(Engine *engine, bool follows);
/* `job` is about to be queued, to adopt a thenable. */
void resolvers_follow_thenable(Engine *engine, JS::HandleObject job);

/* modules.cpp */
void modules_install_hooks(Engine *engine);
extern const EngineFunction module_intrinsics[];

/* delegation.cpp: whether `reaction` is the await of a value that yield* is passing on. */
bool delegation_awaits_value(Engine *engine, JS::HandleValue reaction);
/* Runs the job of such an await at once. Returns false if it threw. */
bool delegation_pass_on(Engine *engine, JS::HandleObject job);

/* jobs.cpp */
void jobs_install_queue(Engine *engine);
/* An intrinsic: the runtime is about to make the promise of Promise.withResolvers(), or with a
 * true argument that of Promise.try(). */
EngineValue jobs_note_maker(const EngineCall *call);
void jobs_keep_derived_promises(Engine *engine);
/* Notes that the running task waits at `site`, on behalf of the promise with this id. */
void jobs_subscribe(Engine *engine, uint64_t promise_id, EngineSite site, uint32_t frame,
                    const char *method = nullptr);
