/* The table of bindings, each opened when JavaScript first asks for it. */
#include "base/mem.h"
#include "runtime/internal.h"

#include <stdlib.h>
#include <string.h>

static const Binding *const bindings[] = {
    &tasks_binding, &timers_binding,  &process_binding, &sources_binding, &fs_binding,
    &net_binding,   &browser_binding, &library_binding, &markup_binding,  &hosts_binding,
};

Engine *runtime_engine(const Runtime *runtime) {
    return runtime->engine;
}

Loop *runtime_loop(const Runtime *runtime) {
    return runtime->loop;
}

const JobOptions *runtime_options(const Runtime *runtime) {
    return runtime->options;
}

static EngineValue open_anew(Runtime *runtime, const Binding *binding) {
    void *data = binding->open ? binding->open(runtime) : runtime;
    EngineValue functions = engine_functions(runtime->engine, binding->functions, data);
    runtime->bindings =
        mem_resize(runtime->bindings, runtime->binding_count + 1, sizeof(OpenBinding));
    runtime->bindings[runtime->binding_count++] =
        (OpenBinding){binding, data, engine_ref(runtime->engine, functions)};
    return functions;
}

EngineValue binding_open(const EngineCall *call) {
    Runtime *runtime = call->data;
    const char *name = engine_to_string(call->engine, call->args[0], NULL);
    for (size_t i = 0; i < runtime->binding_count; i++)
        if (strcmp(runtime->bindings[i].binding->name, name) == 0)
            return engine_deref(call->engine, runtime->bindings[i].functions);
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (strcmp(bindings[i]->name, name) == 0)
            return open_anew(runtime, bindings[i]);
    return engine_throw(call->engine, "no such binding");
}

void binding_stop_all(Runtime *runtime) {
    for (size_t i = 0; i < runtime->binding_count; i++)
        if (runtime->bindings[i].binding->stop)
            runtime->bindings[i].binding->stop(runtime->bindings[i].data);
}

void binding_close_all(Runtime *runtime) {
    for (size_t i = 0; i < runtime->binding_count; i++)
        if (runtime->bindings[i].binding->close)
            runtime->bindings[i].binding->close(runtime->bindings[i].data);
    free(runtime->bindings);
}
