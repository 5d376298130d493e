/* What a C file of the runtime needs in order to give scripts an API.
 *
 * It defines a Binding, which is declared below and listed in binding.c. JavaScript then gets its
 * functions from `binding(name)`; see js/core/native.d.ts. */
#pragma once

#include "engine/engine.h"
#include "loop/loop.h"
#include "runtime/runtime.h"

typedef struct Runtime Runtime;

typedef struct {
    const char *name;
    const EngineFunction *functions;
    /* Optional. Called on first use: makes the `data` of each call, which is otherwise the Runtime.
     */
    void *(*open)(Runtime *runtime);
    /* Optional. Called once the script is over, while the loop is still there. */
    void (*stop)(void *data);
    /* Optional. Called once the loop has released every task, while the engine is still there. */
    void (*close)(void *data);
} Binding;

extern const Binding tasks_binding, timers_binding, process_binding, sources_binding;
extern const Binding fs_binding;
extern const Binding net_binding;
extern const Binding browser_binding, markup_binding;
extern const Binding library_binding;
extern const Binding hosts_binding;

Engine *runtime_engine(const Runtime *runtime);
Loop *runtime_loop(const Runtime *runtime);
const JobOptions *runtime_options(const Runtime *runtime);

/* Describes a task that the script is asking for right now: the site is the innermost line of the
 * user's code, and the name is that of `callback`, the user's own function or ENGINE_UNDEFINED. */
LoopOrigin runtime_origin(Runtime *runtime, TraceKind kind, const char *api, EngineValue callback);

/* Call it before doing what a second run would do again. `what` follows "the script has". */
void runtime_note_effect(Runtime *runtime, const char *what);

/* A callback that holds these three values until it is released, and runs
 * `function.apply(self, args)`. `args` is an array or ENGINE_UNDEFINED. */
LoopCallback runtime_callback(Runtime *runtime, EngineValue function, EngineValue self,
                              EngineValue args);

/* The one door from a task into JavaScript, for a `run` of your own (whose `context` is the
 * Runtime). Return its outcome to the loop: the exception is kept for the error's report. Bracket
 * the values that you make with engine_mark() and engine_release(). */
LoopOutcome runtime_invoke(Runtime *runtime, EngineValue function, EngineValue self, size_t count,
                           const EngineValue *args);
