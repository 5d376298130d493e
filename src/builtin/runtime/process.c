/* Facts about the process, for js/node/process.js. */
#include "runtime/binding.h"

#include "platform/platform.h"

#include <limits.h>
#include <unistd.h>
#include <uv.h>

static const double US_PER_MS = 1000;
static const double US_PER_S = 1e6;

static EngineValue string_list(Engine *engine, const char *const *strings) {
    EngineValue list = engine_array(engine);
    for (; *strings; strings++)
        engine_push(engine, list, engine_string(engine, *strings));
    return list;
}

static EngineValue args(const EngineCall *call) {
    return string_list(call->engine, runtime_options(call->data)->args);
}

static EngineValue environment(const EngineCall *call) {
    return string_list(call->engine, (const char *const *)environ);
}

static EngineValue cwd(const EngineCall *call) {
    char path[PATH_MAX];
    return engine_string(call->engine, uv_cwd(path, &(size_t){sizeof path}) == 0 ? path : "");
}

static EngineValue change_directory(const EngineCall *call) {
    Engine *engine = call->engine;
    int status = uv_chdir(engine_to_string(engine, call->args[0], NULL));
    if (status == 0)
        return ENGINE_UNDEFINED;
    EngineValue failure = engine_object(engine);
    engine_set(engine, failure, "errno", engine_number(engine, status));
    engine_set(engine, failure, "code", engine_string(engine, uv_err_name(status)));
    engine_set(engine, failure, "reason", engine_string(engine, uv_strerror(status)));
    return failure;
}

static EngineValue identity(const EngineCall *call) {
    Engine *engine = call->engine;
    uv_utsname_t system = {0};
    uv_os_uname(&system);
    EngineValue facts = engine_object(engine);
    engine_set(engine, facts, "pid", engine_number(engine, uv_os_getpid()));
    engine_set(engine, facts, "ppid", engine_number(engine, uv_os_getppid()));
    engine_set(engine, facts, "execPath",
               engine_string(engine, runtime_options(call->data)->program));
    engine_set(engine, facts, "system", engine_string(engine, system.sysname));
    engine_set(engine, facts, "machine", engine_string(engine, system.machine));
    engine_set(engine, facts, "uv", engine_string(engine, uv_version_string()));
    return facts;
}

static EngineValue microseconds(Engine *engine, uv_timeval_t time) {
    return engine_number(engine, (double)time.tv_sec * US_PER_S + (double)time.tv_usec);
}

static EngineValue usage(const EngineCall *call) {
    Engine *engine = call->engine;
    size_t resident_bytes = 0;
    uv_rusage_t used = {0};
    uv_resident_set_memory(&resident_bytes);
    uv_getrusage(&used);
    EngineValue facts = engine_object(engine);
    engine_set(engine, facts, "rss", engine_number(engine, (double)resident_bytes));
    engine_set(engine, facts, "user", microseconds(engine, used.ru_utime));
    engine_set(engine, facts, "system", microseconds(engine, used.ru_stime));
    return facts;
}

static EngineValue time_origin(const EngineCall *call) {
    return engine_number(call->engine, (double)loop_epoch_us(runtime_loop(call->data)) / US_PER_MS);
}

static const EngineFunction functions[] = {
    {"args", args},
    {"environment", environment},
    {"cwd", cwd},
    {"usage", usage},
    {"chdir", change_directory},
    {"identity", identity},
    {"timeOrigin", time_origin},
    {0},
};

const Binding process_binding = {.name = "process", .functions = functions};
