/* Collects the promises that were rejected with no handler, until the queues are empty. */
#include "base/mem.h"
#include "runtime/internal.h"

void rejections_note(void *context, EngineValue promise, bool handled) {
    Runtime *runtime = context;
    if (handled && !runtime->rejection_reported)
        return;
    runtime->rejections = mem_reserve(runtime->rejections, &runtime->rejection_capacity,
                                      runtime->rejection_count + 1, sizeof(Rejection));
    EngineSite site = engine_current_site(runtime->engine);
    runtime->rejections[runtime->rejection_count++] = (Rejection){
        .promise = engine_ref(runtime->engine, promise),
        .site = site.file ? site : runtime->job_site,
        .handled = handled,
    };
}

/* Empties the list into the two arrays, and returns whether either got anything. */
static bool collect(Runtime *runtime, EngineValue handled_late, EngineValue unhandled) {
    Engine *engine = runtime->engine;
    bool any = false;
    for (size_t i = 0; i < runtime->rejection_count; i++) {
        const Rejection *rejection = &runtime->rejections[i];
        EngineMark mark = engine_mark(engine);
        EngineValue promise = engine_deref(engine, rejection->promise);
        engine_unref(engine, rejection->promise);
        if (rejection->handled) {
            engine_push(engine, handled_late, promise);
            any = true;
        } else if (!engine_promise_is_handled(engine, promise)) {
            EngineValue entry = engine_object(engine);
            engine_set(engine, entry, "promise", promise);
            engine_set(engine, entry, "site", runtime_site_value(runtime, rejection->site));
            engine_push(engine, unhandled, entry);
            any = runtime->rejection_reported = true;
        }
        engine_release(engine, mark);
    }
    runtime->rejection_count = 0;
    return any;
}

bool rejections_report(void *context) {
    Runtime *runtime = context;
    if (runtime->rejection_count == 0)
        return false;
    Engine *engine = runtime->engine;
    EngineMark mark = engine_mark(engine);
    EngineValue handled_late = engine_array(engine);
    EngineValue unhandled = engine_array(engine);
    bool ran = false;
    if (collect(runtime, handled_late, unhandled)) {
        EngineValue args = engine_array(engine);
        engine_push(engine, args, handled_late);
        engine_push(engine, args, unhandled);
        ran = engine_to_bool(engine, runtime_call_main(runtime, "rejections", args));
    }
    engine_release(engine, mark);
    return ran;
}
