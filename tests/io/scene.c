#include "io/scene.h"

#include "base/mem.h"
#include "loop/fs.h"

#include <stdlib.h>
#include <unistd.h>

static void discard(void *context, const void *bytes, size_t len) {
    (void)context, (void)bytes, (void)len;
}

int scene_setup(void **state) {
    Scene *scene = mem_alloc(1, sizeof *scene);
    *state = scene;
    scene->directory = mem_strdup("/tmp/loopscope-test-XXXXXX");
    scene->writer = trace_writer_new(discard, NULL);
    LoopOptions options = {
        .clock = TRACE_CLOCK_VIRTUAL, .writer = scene->writer, .host.context = scene};
    scene->loop = loop_new(&options, &scene->log);
    return scene->loop && mkdtemp(scene->directory) ? chdir(scene->directory) : -1;
}

int scene_teardown(void **state) {
    Scene *scene = *state;
    FsCall removal = {.operation = fs_operation("rmRecursive"), .path = scene->directory};
    loop_free(scene->loop);
    fs_run(&removal);
    int result = (int)removal.result;
    fs_call_done(&removal);
    trace_writer_free(scene->writer);
    buf_done(&scene->log);
    free(scene);
    return result;
}

void scene_run(Scene *scene, LoopOutcome (*script)(void *context, void *data), void *data) {
    loop_run(scene->loop, &(LoopOrigin){.kind = KIND_SCRIPT},
             (LoopCallback){.run = script, .data = data});
}

static LoopOutcome log_word(void *context, void *word) {
    Scene *scene = context;
    buf_printf(&scene->log, "%s ", (const char *)word);
    return LOOP_RETURNED;
}

void scene_log_in_check(Scene *scene, const char *word) {
    loop_set_immediate(scene->loop, &(LoopOrigin){.kind = KIND_IMMEDIATE},
                       (LoopCallback){.run = log_word, .data = (void *)word});
}
