#include "runtime/tracer.h"

#include "engine/promises.h"
#include "runtime/promises.h"
#include "trace/frames.h"

enum {
    /* Far more than anyone steps through, and about 10 ms of watching. */
    MAX_STEPS = 10000,
    /* The runtime's own calls cost as much as steps do, but show nothing: this is enough to print
     * a large object without losing the rest of the callback. */
    MAX_UNSEEN_CALLS = 100000,
    /* Deeper than any stack worth drawing: this is runaway recursion. */
    MAX_DEPTH = 1000,
};

TraceSite tracer_site(EngineSite site) {
    return (TraceSite){.file = site.file, .line = site.line, .column = site.column};
}

static void on_lost(void *context) {
    Tracer *tracer = context;
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_SKIP});
    tracer->api = 0;
    tracer->watching = false;
}

static bool within_budget(Tracer *tracer) {
    if (tracer->steps < MAX_STEPS && tracer->unseen_calls < MAX_UNSEEN_CALLS &&
        tracer->depth < MAX_DEPTH)
        return true;
    on_lost(tracer);
    return false;
}

static void name_task(Tracer *tracer, TraceString name, EngineSite site) {
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_NAME,
                                          .task = loop_current_task(tracer->loop),
                                          .name = name,
                                          .site = tracer_site(site)});
    tracer->wants_name = false;
}

static uint32_t on_intern(void *context, const char *name) {
    const Tracer *tracer = context;
    return trace_intern(tracer->writer, name);
}

static bool on_push(void *context, const EngineFrame *frame) {
    Tracer *tracer = context;
    if (tracer->wants_name && frame->site.file)
        name_task(tracer, frame->name, frame->site);
    if (!within_budget(tracer))
        return false;
    tracer->steps++;
    tracer->depth++;
    tracer->api = frame->site.file ? 0 : frame->name;
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_CALL,
                                          .name = frame->name,
                                          .site = tracer_site(frame->site),
                                          .resumed = frame->resumed,
                                          .frame = frame->id,
                                          .text = frame->arguments,
                                          .text_len = frame->arguments_len});
    return true;
}

static void on_pop(void *context, const EngineFrame *frame, EngineExit exit) {
    static const TraceReason reasons[] = {
        [ENGINE_EXIT_RETURN] = REASON_RETURN,
        [ENGINE_EXIT_THROW] = REASON_THROW,
        [ENGINE_EXIT_AWAIT] = REASON_AWAIT,
        [ENGINE_EXIT_YIELD] = REASON_YIELD,
    };
    Tracer *tracer = context;
    tracer->depth--;
    tracer->api = 0;
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_RETURN,
                                          .reason = reasons[exit],
                                          .site = tracer_site(frame->site),
                                          .frame = frame->id});
}

static bool on_step(void *context, EngineSite site) {
    Tracer *tracer = context;
    if (!within_budget(tracer))
        return false;
    tracer->steps++;
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_LINE, .site = tracer_site(site)});
    return true;
}

static void on_busy(void *context, bool begins) {
    const Tracer *tracer = context;
    if (begins)
        loop_pause_clock(tracer->loop);
    else
        loop_resume_clock(tracer->loop);
}

static bool on_unseen(void *context, uint32_t calls) {
    Tracer *tracer = context;
    /* These write no event, yet watching them is slow enough to add up to a long computation. */
    loop_end_stretch(tracer->loop);
    if (tracer->is_lenient)
        return true;
    tracer->unseen_calls += calls;
    return within_budget(tracer);
}

static void on_variables(void *context, const char *json, size_t len) {
    const Tracer *tracer = context;
    loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_VARIABLES, .text = json, .text_len = len});
}

static void start_watching(Tracer *tracer) {
    const EngineWatcher watcher = {
        .context = tracer,
        .intern = on_intern,
        .push = on_push,
        .pop = on_pop,
        .step = on_step,
        .unseen = on_unseen,
        .lost = on_lost,
        .variables = tracer->variables ? on_variables : NULL,
        .busy = on_busy,
    };
    loop_pause_clock(tracer->loop);
    engine_watch(tracer->engine, &watcher);
    loop_resume_clock(tracer->loop);
    tracer->watching = true;
}

void tracer_init(Tracer *tracer, Engine *engine, Loop *loop, TraceWriter *writer,
                 const JobOptions *options) {
    *tracer = (Tracer){
        .engine = engine,
        .loop = loop,
        .writer = writer,
        .detail = options->detail,
        .variables = options->variables,
    };
    if (tracer->detail == DETAIL_NONE)
        return;
    engine_describe_jobs(engine);
    promises_trace(tracer);
}

uint32_t tracer_begin(Tracer *tracer, EngineValue function) {
    if (tracer->detail == DETAIL_TASKS) {
        EngineSite site = engine_function_site(tracer->engine, function);
        if (site.file)
            name_task(tracer, on_intern(tracer, engine_function_name(tracer->engine, function)),
                      site);
    } else if (tracer->detail == DETAIL_FULL) {
        tracer->wants_name = function != ENGINE_NULL;
        tracer->steps = 0;
        tracer->unseen_calls = 0;
        /* Frames that were let go are still on the stack of a task that this one is nested in. */
        if (!tracer->watching && tracer->depth == 0)
            start_watching(tracer);
    }
    return tracer->depth;
}

void tracer_end(Tracer *tracer, uint32_t base_depth, bool threw) {
    engine_conclude_promises(tracer->engine);
    tracer->wants_name = false;
    for (; tracer->depth > base_depth; tracer->depth--)
        loop_emit(tracer->loop, &(TraceEvent){.type = TRACE_RETURN,
                                              .reason = threw ? REASON_THROW : REASON_RETURN,
                                              .inferred = true});
}

typedef struct {
    TraceWriter *writer;
    TraceFrame frames[TRACE_MAX_FRAMES];
    size_t count;
} Walk;

static bool visit_frame(void *context, const char *name, EngineSite site) {
    Walk *walk = context;
    walk->frames[walk->count++] = (TraceFrame){
        .name = trace_intern(walk->writer, name ? name : "(script)"), .site = tracer_site(site)};
    return walk->count < TRACE_MAX_FRAMES;
}

void tracer_add_stack(const Tracer *tracer, bool late, Buf *frames) {
    Walk walk = {.writer = tracer->writer};
    /* After a native call the engine is interrupted at the next loop, call or return, so the top
     * frame may have had no part in it. */
    engine_walk_stack(tracer->engine, late, visit_frame, &walk);
    if (late && !walk.count)
        engine_walk_stack(tracer->engine, false, visit_frame, &walk);
    /* The top level of a module or of a page's script looks like any anonymous function. */
    if (loop_current_task(tracer->loop) == 0 && walk.count && !walk.frames[walk.count - 1].name)
        walk.frames[walk.count - 1].name = trace_intern(tracer->writer, "(script)");
    for (size_t i = 0; i < walk.count; i++)
        trace_frames_add(frames, walk.frames[i]);
}
