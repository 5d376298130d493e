/* One run from start to finish: joins the engine to the loop, and hands both to js/main.js. */
#include "engine/promises.h"
#include "runtime/internal.h"
#include "runtime/memory_watch.h"
#include "trace/excerpt.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_UNUSABLE = 2,       /* loopscope's code for wrong usage */
    EXIT_HANDLER_FAILED = 7, /* Node's, when reporting an error fails in its turn */
    EXIT_OUT_OF_MEMORY = 134 /* Node aborts */
};

EngineValue runtime_exit(Runtime *runtime, int code) {
    runtime->exit_code = code;
    runtime->exited = true;
    loop_stop(runtime->loop);
    return ENGINE_THROWN;
}

/* Ends the run for a reason that the JavaScript side cannot report. */
static void fail(Runtime *runtime, const Buf *message, int code) {
    TraceEvent event = {.type = TRACE_FINISH,
                        .reason = REASON_FAULT,
                        .code = (uint32_t)code,
                        .text = buf_text(message),
                        .text_len = message->len};
    trace_write(runtime->writer, &event);
    runtime->exit_code = code;
    runtime->exited = true;
    if (runtime->loop)
        loop_stop(runtime->loop);
}

void runtime_fail(Runtime *runtime) {
    Engine *engine = runtime->engine;
    EngineValue error = engine_catch(engine);
    if (runtime->exited)
        return;
    const char *stack = engine_to_string(engine, engine_get(engine, error, "stack"), NULL);
    engine_catch(engine);
    Buf message = {0};
    if (error == ENGINE_THROWN)
        buf_puts(&message, "the JavaScript engine stopped the script and gave no reason");
    else
        buf_printf(&message, "an error was thrown inside the built-in runtime: %s", stack);
    fail(runtime, &message, EXIT_HANDLER_FAILED);
    buf_done(&message);
}

EngineValue runtime_call_main(Runtime *runtime, const char *name, EngineValue args) {
    if (runtime->exited)
        return ENGINE_THROWN;
    Engine *engine = runtime->engine;
    EngineValue main = engine_deref(engine, runtime->main);
    EngineValue result = engine_apply(engine, engine_get(engine, main, name), main, args);
    if (result == ENGINE_THROWN)
        runtime_fail(runtime);
    return result;
}

static void notify_main(Runtime *runtime, const char *name, EngineRef args) {
    EngineMark mark = engine_mark(runtime->engine);
    runtime_call_main(runtime, name, engine_deref(runtime->engine, args));
    engine_release(runtime->engine, mark);
}

static void on_uncaught(void *context) {
    Runtime *runtime = context;
    EngineRef thrown = runtime->thrown;
    runtime->thrown = 0;
    notify_main(runtime, "uncaught", thrown);
    engine_unref(runtime->engine, thrown);
}

static void on_before_exit(void *context) {
    notify_main(context, "beforeExit", 0);
}

/* For the runtime's own work between tasks, which is no part of the last one's. */
static void notify_page(Runtime *runtime, const char *name) {
    runtime->tracer.is_lenient = true;
    loop_note_own_work(runtime->loop, true);
    notify_main(runtime, name, 0);
    loop_note_own_work(runtime->loop, false);
    runtime->tracer.is_lenient = false;
}

static void on_paint(void *context) {
    notify_page(context, "paint");
}

static void on_input(void *context) {
    notify_page(context, "input");
}

static uint32_t current_task(void *context) {
    const Runtime *runtime = context;
    return loop_current_task(runtime->loop);
}

static EngineValue running_job(void *context) {
    const Runtime *runtime = context;
    return engine_deref(runtime->engine, runtime->job);
}

static EngineSite running_job_site(void *context, const char **method) {
    const Runtime *runtime = context;
    if (!*method)
        *method = runtime->job_method;
    return runtime->job_site;
}

static uint32_t intern_excerpt(void *context, const char *text, size_t len) {
    const Runtime *runtime = context;
    return trace_intern_excerpt(runtime->writer, text, len);
}

static void on_own_work(void *context, bool begins) {
    const Runtime *runtime = context;
    if (!runtime->exited)
        loop_note_own_work(runtime->loop, begins);
}

static void interrupt(void *context) {
    const Runtime *runtime = context;
    engine_interrupt(runtime->engine);
}

static void on_interrupted(void *context) {
    const Runtime *runtime = context;
    if (!runtime->exited)
        loop_answer_interrupt(runtime->loop);
}

static void add_stack(void *context, bool late, Buf *frames) {
    const Runtime *runtime = context;
    tracer_add_stack(&runtime->tracer, late, frames);
}

static int64_t date_us(void *context) {
    Runtime *runtime = context;
    return loop_epoch_us(runtime->loop) + native_time_us(runtime);
}

static void on_out_of_memory(void *context) {
    const Runtime *runtime = context;
    loop_emit(runtime->loop, &(TraceEvent){.type = TRACE_FINISH, .limit = LIMIT_MEMORY});
    _exit(EXIT_OUT_OF_MEMORY);
}

static bool start(Runtime *runtime, Buf *error) {
    const JobOptions *options = runtime->options;
    const LoopOptions loop_options = {
        .browser = options->browser,
        .clock = options->clock,
        .schedule = options->schedule,
        .writer = runtime->writer,
        .detail = options->detail,
        .choices = options->choices,
        .host = {.context = runtime,
                 .uncaught = on_uncaught,
                 .rejections = rejections_report,
                 .before_exit = on_before_exit,
                 .paint = on_paint,
                 .input = on_input,
                 .interrupt = interrupt,
                 .stack = add_stack},
    };
    const EngineHost host = {
        .context = runtime,
        .queue_job = tasks_queue_job,
        .rejection = rejections_note,
        .current_task = current_task,
        .running_job = running_job,
        .running_job_site = running_job_site,
        .excerpt = intern_excerpt,
        .own_work = on_own_work,
        .interrupted = on_interrupted,
        .date_us = date_us,
        .out_of_memory = on_out_of_memory,
    };
    runtime->loop = loop_new(&loop_options, error);
    runtime->engine = runtime->loop ? engine_new(&host, error) : NULL;
    return runtime->engine != NULL;
}

static LoopOutcome run_script(void *context, void *data) {
    const EngineValue *script = data;
    return runtime_apply(context, *script, ENGINE_UNDEFINED, ENGINE_UNDEFINED, ENGINE_NULL);
}

static void run(Runtime *runtime) {
    Engine *engine = runtime->engine;
    tracer_init(&runtime->tracer, engine, runtime->loop, runtime->writer, runtime->options);
    EngineValue main = native_boot(runtime);
    if (main == ENGINE_THROWN) {
        runtime_fail(runtime);
        return;
    }
    runtime->main = engine_ref(engine, main);
    EngineValue script = runtime_call_main(runtime, "prepare", ENGINE_UNDEFINED);
    if (script == ENGINE_THROWN)
        return;
    LoopOrigin origin = {.kind = KIND_SCRIPT};
    loop_run(runtime->loop, &origin, (LoopCallback){.run = run_script, .data = &script});
    if (!runtime->exited)
        engine_find_awaits(engine);
    notify_main(runtime, "end", 0);
}

static void warn_of_unused_schedule(const Runtime *runtime) {
    Buf warning = {0};
    buf_puts(&warning, "loopscope: ");
    if (loop_check_schedule(runtime->loop, &warning) < 0) {
        buf_putc(&warning, '\n');
        native_output(runtime, STDERR_FILENO, warning.data, warning.len);
    }
    buf_done(&warning);
}

static void write_begin(const Runtime *runtime) {
    const JobOptions *options = runtime->options;
    char *path = sources_main_path(options);
    char *name = sources_display_name(path);
    const char *version = engine_version();
    TraceEvent begin = {
        .type = TRACE_BEGIN,
        .late = true,
        .version = TRACE_VERSION,
        .host = options->browser ? HOST_BROWSER : HOST_BUILTIN,
        .clock = options->clock,
        .detail = options->detail,
        .site.file = trace_intern(runtime->writer, name),
        .text = version,
        .text_len = strlen(version),
    };
    trace_write(runtime->writer, &begin);
    free(name);
    free(path);
}

int runtime_main(const JobOptions *options, TraceWriter *writer) {
    Runtime runtime = {.options = options, .writer = writer};
    Buf error = {0};
    /* As in Node, writing to a closed socket is an error for the script to handle. */
    signal(SIGPIPE, options->browser ? SIG_DFL : SIG_IGN);
    write_begin(&runtime);
    if (start(&runtime, &error)) {
        MemoryWatch *watch = memory_watch_start(runtime.engine, options->max_memory_bytes);
        run(&runtime);
        memory_watch_stop(watch);
        warn_of_unused_schedule(&runtime);
    } else {
        fail(&runtime, &error, EXIT_UNUSABLE);
    }
    buf_done(&error);

    runtime.exited = true;
    binding_stop_all(&runtime);
    if (runtime.loop)
        loop_free(runtime.loop);
    binding_close_all(&runtime);
    free(runtime.rejections);
    if (runtime.engine)
        engine_free(runtime.engine);
    return runtime.exit_code;
}
