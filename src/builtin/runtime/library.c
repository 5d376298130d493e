/* What the JavaScript needs from C: the width of text, a stopped clock, and facts about the system
 * for `os`. */
#include "base/text.h"
#include "runtime/binding.h"

#include <limits.h>
#include <uv.h>

static EngineValue width(const EngineCall *call) {
    size_t len = 0;
    const char *text = engine_to_string(call->engine, call->args[0], &len);
    return engine_number(call->engine, (double)text_width(text, len));
}

/* Calls a function with the virtual clock stopped. */
static EngineValue off_clock(const EngineCall *call) {
    Loop *loop = runtime_loop(call->data);
    loop_pause_clock(loop);
    EngineValue result = engine_call(call->engine, call->args[0], ENGINE_UNDEFINED, 0, NULL);
    loop_resume_clock(loop);
    return result;
}

/* The text that one of libuv's uv_os_* getters gives; empty if it fails. */
static EngineValue system_text(Engine *engine, int (*get)(char *, size_t *)) {
    char text[PATH_MAX];
    size_t len = sizeof text;
    return engine_string(engine, get(text, &len) == 0 ? text : "");
}

/* One property for each function of `os` that libuv answers, under that function's name. */
static EngineValue describe_system(const EngineCall *call) {
    Engine *engine = call->engine;
    uv_utsname_t names = {0};
    double uptime_s = 0;
    uv_os_uname(&names);
    uv_uptime(&uptime_s);

    EngineValue facts = engine_object(engine);
    engine_set(engine, facts, "availableParallelism",
               engine_number(engine, uv_available_parallelism()));
    engine_set(engine, facts, "freemem", engine_number(engine, (double)uv_get_free_memory()));
    engine_set(engine, facts, "homedir", system_text(engine, uv_os_homedir));
    engine_set(engine, facts, "hostname", system_text(engine, uv_os_gethostname));
    engine_set(engine, facts, "machine", engine_string(engine, names.machine));
    engine_set(engine, facts, "release", engine_string(engine, names.release));
    engine_set(engine, facts, "totalmem", engine_number(engine, (double)uv_get_total_memory()));
    engine_set(engine, facts, "type", engine_string(engine, names.sysname));
    engine_set(engine, facts, "uptime", engine_number(engine, uptime_s));
    engine_set(engine, facts, "version", engine_string(engine, names.version));
    return facts;
}

static const EngineFunction functions[] = {
    {"width", width},
    {"offClock", off_clock},
    {"system", describe_system},
    {0},
};

const Binding library_binding = {.name = "library", .functions = functions};
