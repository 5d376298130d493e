/* What the files of the runtime's core share. Bindings need only binding.h. */
#pragma once

#include "engine/host.h"
#include "runtime/binding.h"
#include "runtime/tracer.h"

typedef struct {
    const Binding *binding;
    void *data;
    EngineRef functions;
} OpenBinding;

/* A promise that was rejected with no handler, or that was given one late. */
typedef struct {
    EngineRef promise;
    EngineSite site; /* of the rejection */
    bool handled;
} Rejection;

struct Runtime {
    const JobOptions *options;
    TraceWriter *writer;
    Loop *loop;
    Engine *engine;
    Tracer tracer;

    EngineRef main;   /* what js/main.js exports */
    EngineRef thrown; /* the arguments for its uncaught(), until the loop asks for that */
    OpenBinding *bindings;
    size_t binding_count;

    Rejection *rejections; /* since the last drain */
    size_t rejection_count;
    size_t rejection_capacity;
    bool rejection_reported; /* until one is, a late handler is no news */
    size_t microtasks_waiting;
    EngineRef job;       /* the microtask that is running… */
    EngineSite job_site; /* …and where it was asked for */
    const char *job_method;

    bool has_acted; /* see runtime_note_effect() */

    bool exited; /* no more JavaScript runs */
    int exit_code;
};

/* runtime.c */

/* Calls a function of js/main.js, outside any task. If it throws, the run ends. */
EngineValue runtime_call_main(Runtime *runtime, const char *name, EngineValue args);
/* After JavaScript has failed in a way that is no error of the script's: ends the run and says so,
 * unless it had been told to end. */
void runtime_fail(Runtime *runtime);
/* Ends the run with `code`. A native function returns this, to unwind the JavaScript below it. */
EngineValue runtime_exit(Runtime *runtime, int code);

/* binding.c */

/* The native function behind `binding(name)`. */
EngineValue binding_open(const EngineCall *call);
void binding_stop_all(Runtime *runtime);
void binding_close_all(Runtime *runtime);

/* invoke.c */

bool runtime_traces(const Runtime *runtime);
/* A site as JavaScript holds it, and back. */
EngineValue runtime_site_value(Runtime *runtime, EngineSite site);
TraceSite runtime_site_from(Runtime *runtime, EngineValue value);
/* As runtime_invoke(), with the arguments in an array. `named` is what the task should be called
 * after: the user's function that `function` stands for, or ENGINE_NULL to leave it as it is. */
LoopOutcome runtime_apply(Runtime *runtime, EngineValue function, EngineValue self,
                          EngineValue args, EngineValue named);

/* native.c */

/* Runs js/boot.js, and gives what js/main.js exports. */
EngineValue native_boot(Runtime *runtime);
/* Output of the script's, on STDOUT_FILENO or STDERR_FILENO. */
int native_output(const Runtime *runtime, int fd, const char *text, size_t len);
/* The script reads the time. */
int64_t native_time_us(Runtime *runtime);
/* Only writes to the real stdout or stderr, if the options ask for that. Both return 0, or a
 * negative errno if that write fails. */
int native_pass_output(const Runtime *runtime, int fd, const void *bytes, size_t len);

/* tasks.c: the engine's `queue_job`. */
void tasks_queue_job(void *context, EngineValue job, const EngineJob *about);

/* rejections.c: the engine's `rejection`, and the loop's `rejections`. */
void rejections_note(void *context, EngineValue promise, bool handled);
bool rejections_report(void *context);

/* sources.c: the caller frees both. */

/* The main script's absolute path, whether or not it is in a file. */
char *sources_main_path(const JobOptions *options);
/* An absolute path as the user would write it: relative, when below the working directory. */
char *sources_display_name(const char *path);
