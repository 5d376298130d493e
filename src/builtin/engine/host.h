/* What the owner of an engine needs besides engine.h: making one, compiling, and being told what a
 * script does. Nothing here rewrites a script's text. */
#pragma once

#include "engine/engine.h"

/* A place in the user's code. */
typedef struct {
    uint32_t file; /* the `id` of its EngineSource; 0 where the place is unknown */
    uint32_t line; /* both count from 1 */
    uint32_t column;
} EngineSite;

typedef enum {
    ENGINE_JOB_REACTION, /* calls what was passed to then() */
    ENGINE_JOB_AWAIT,    /* resumes an async function */
    ENGINE_JOB_THENABLE, /* calls then() on a thenable that a promise was resolved with */
} EngineJobKind;

typedef struct {
    EngineJobKind kind;
    const char *method;    /* of a reaction, if more than a then(): "catch", "Promise.all"… */
    EngineValue function;  /* what it will call or resume, or ENGINE_UNDEFINED */
    EngineSite site;       /* the then() or the await */
    uint32_t subscriber;   /* the task that ran it… */
    bool subscribed;       /* …if that is known */
    bool rejected;         /* a reaction or an await whose promise was rejected */
    bool for_module;       /* the engine's own reaction to the end of a module that awaited */
    uint32_t subscription; /* its number in promises.h, or 0 */
} EngineJob;

typedef struct {
    void *context;
    /* A promise job is ready: call `job` later, with no arguments. `about` is filled in only after
     * engine_describe_jobs(). */
    void (*queue_job)(void *context, EngineValue job, const EngineJob *about);
    /* A promise was rejected with no handler, or such a promise has now been `handled`. */
    void (*rejection)(void *context, EngineValue promise, bool handled);
    uint32_t (*current_task)(void *context);
    /* Optional. The job that is running, or ENGINE_UNDEFINED. */
    EngineValue (*running_job)(void *context);
    /* Optional. The site of the job that is running, if one is, and its `method` unless that is
     * set. What it subscribes with none of the user's code on the stack, as in adopting a promise,
     * is put down to these. */
    EngineSite (*running_job_site)(void *context, const char **method);
    /* For engine_function_excerpt(): a number for a function with this text. */
    uint32_t (*excerpt)(void *context, const char *text, size_t len);
    /* Optional. The engine begins or ends work that the script did not ask for: collecting garbage,
     * compiling, finding a site. Pairs can nest. Must not use the engine. */
    void (*own_work)(void *context, bool begins);
    /* Optional. The script has been interrupted, at engine_interrupt() or for another reason. */
    void (*interrupted)(void *context);
    /* The Unix time, for Date. */
    int64_t (*date_us)(void *context);
    /* The engine can get no more memory, or has been denied it. Must not return. */
    void (*out_of_memory)(void *context);
} EngineHost;

/* One to a process, once. Returns NULL with the reason in `error`. */
Engine *engine_new(const EngineHost *host, Buf *error);
void engine_free(Engine *engine);
/* Any thread may call this. The running script soon ends in the host's `out_of_memory`. */
void engine_deny_memory(Engine *engine);
/* Likewise. The host's `interrupted` is called once the script is out of native code. */
void engine_interrupt(Engine *engine);
/* Such as "SpiderMonkey 102.15". */
const char *engine_version(void);

/* An object of functions for what JavaScript cannot do alone, such as looking into a promise or
 * linking a module. runtime/js/core/native.d.ts declares them. */
EngineValue engine_intrinsics(Engine *engine);

/* Compiling. */

typedef enum {
    ENGINE_SCRIPT,   /* gives a function that runs it in the global scope */
    ENGINE_COMMONJS, /* gives a function of exports, require, module, __filename and __dirname */
    ENGINE_MODULE,   /* gives a module record, for the intrinsics */
} EngineForm;

typedef struct {
    const char *name; /* as stack traces show it */
    const char *text; /* valid UTF-8 */
    size_t len;
    uint32_t id; /* any number but 0 makes this the user's code, and stands for it in sites */
} EngineSource;

/* A SyntaxError that this throws has a `lineNumber`, and a `columnNumber` that counts from 1. */
EngineValue engine_compile(Engine *engine, const EngineSource *source, EngineForm form);

/* The innermost line of the user's code on the stack. */
EngineSite engine_current_site(Engine *engine);
/* Visits the user's frames, from the innermost, for as long as that returns true. `name` is "" for
 * an anonymous function, and NULL for the top level of a CommonJS file. */
typedef bool EngineVisitor(void *context, const char *name, EngineSite site);
void engine_walk_stack(Engine *engine, bool below_top, EngineVisitor *visit, void *context);
/* Where in the user's code the pending exception was thrown. */
EngineSite engine_exception_site(Engine *engine);
/* Where in the user's code `error` was made, if it is an Error. */
EngineSite engine_error_site(Engine *engine, EngineValue error);
/* The line on which `function` starts, if it is the user's. */
EngineSite engine_function_site(Engine *engine, EngineValue function);
/* What the host's `excerpt` makes of `function`; 0 unless it is the user's. */
uint32_t engine_function_excerpt(Engine *engine, EngineValue function);
/* Whether `promise` has, or once had, a handler. */
bool engine_promise_is_handled(Engine *engine, EngineValue promise);

/* Watching. */

/* From now on each job is described. Call it before any script runs. */
void engine_describe_jobs(Engine *engine);
/* Whether `queued` is being queued because the `running` job has ended, and so has resolved the
 * promise of its then() or of its async function. */
bool engine_job_has_returned(Engine *engine, EngineValue running, EngineValue queued);

typedef enum {
    ENGINE_EXIT_RETURN,
    ENGINE_EXIT_THROW,
    ENGINE_EXIT_AWAIT,
    ENGINE_EXIT_YIELD,
} EngineExit;

typedef struct {
    uint32_t name;   /* from the watcher's `intern` */
    EngineSite site; /* where it starts, resumes or is suspended; unknown for an API */
    uint32_t id;     /* 0 unless the call can be suspended */
    bool resumed;
    const char *arguments; /* of a named function, in short: "300, 'a'"; may be NULL */
    size_t arguments_len;
} EngineFrame;

/* Sees the frames of the user's code and of the APIs that it calls. The functions that return a
 * bool say whether to go on: false lets the script go, at full speed and unseen, with the frames on
 * the stack never popped. None may call back into the engine. */
typedef struct {
    void *context;
    uint32_t (*intern)(void *context, const char *name);
    bool (*push)(void *context, const EngineFrame *frame);
    void (*pop)(void *context, const EngineFrame *frame, EngineExit exit);
    bool (*step)(void *context, EngineSite site);
    /* This many calls went by in code that is not the user's. */
    bool (*unseen)(void *context, uint32_t calls);
    /* The engine lets go of its own accord: it cannot survive a stack overflow while watching. */
    void (*lost)(void *context);
    /* Optional. The top frame's variables as JSON, when they are new or have changed. */
    void (*variables)(void *context, const char *json, size_t len);
    /* Optional. A slow piece of the watching begins or ends. Pairs can nest. */
    void (*busy)(void *context, bool begins);
} EngineWatcher;

/* Starts watching, or starts again after letting go. Pass the same watcher each time. */
void engine_watch(Engine *engine, const EngineWatcher *watcher);
/* An array with the first error for each variable that watched code found not to be defined,
 * whether or not it was caught. Undefined if nothing was ever watched. */
EngineValue engine_unbound_errors(Engine *engine);
/* A function that calls `body`, and that a watcher sees as one frame with this name. `name_id` is
 * what the watcher's `intern` makes of it. */
EngineValue engine_api(Engine *engine, const char *name, uint32_t name_id, EngineValue body);
