#include "runtime/rig.h"

#include <stdlib.h>
#include <string.h>

static void drop_job(void *context, EngineValue job, const EngineJob *about) {
    (void)context, (void)job, (void)about;
}

static void ignore_rejection(void *context, EngineValue promise, bool handled) {
    (void)context, (void)promise, (void)handled;
}

static uint32_t only_task(void *context) {
    (void)context;
    return 0;
}

static int64_t epoch(void *context) {
    (void)context;
    return 0;
}

static void give_up(void *context) {
    (void)context;
    abort();
}

int rig_start(void **state) {
    const EngineHost host = {.queue_job = drop_job,
                             .rejection = ignore_rejection,
                             .current_task = only_task,
                             .date_us = epoch,
                             .out_of_memory = give_up};
    Buf error = {0};
    *state = engine_new(&host, &error);
    buf_done(&error);
    if (!*state)
        return -1;
    engine_describe_jobs(*state);
    return 0;
}

int rig_stop(void **state) {
    engine_free(*state);
    return 0;
}

EngineValue rig_run(Engine *engine, const char *text) {
    const EngineSource source = {.name = "test.js", .text = text, .len = strlen(text), .id = 1};
    return engine_call(engine, engine_compile(engine, &source, ENGINE_COMMONJS), ENGINE_UNDEFINED,
                       0, NULL);
}
