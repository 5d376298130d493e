/* The functions behind js/core/native.d.ts, and the start of the embedded JavaScript. */
#include "base/mem.h"
#include "platform/embedded.h"
#include "runtime/internal.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

extern const Embedded runtime_scripts[];

static const double US_PER_MS = 1000;

int native_pass_output(const Runtime *runtime, int fd, const void *bytes, size_t len) {
    const char *rest = bytes;
    while (runtime->options->pass_output && len > 0) {
        ssize_t written = write(fd, rest, len);
        if (written >= 0) {
            rest += written;
            len -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return -errno;
        }
    }
    return 0;
}

int native_output(const Runtime *runtime, int fd, const char *text, size_t len) {
    bool is_stderr = fd == STDERR_FILENO;
    if (runtime_traces(runtime) && len > 0)
        loop_emit(runtime->loop, &(TraceEvent){.type = TRACE_OUTPUT,
                                               .stream = is_stderr ? STREAM_STDERR : STREAM_STDOUT,
                                               .text = text,
                                               .text_len = len});
    int status = native_pass_output(runtime, is_stderr ? STDERR_FILENO : STDOUT_FILENO, text, len);
    loop_note_output(runtime->loop);
    return status;
}

static EngineValue write_output(const EngineCall *call) {
    size_t len = 0;
    const char *text = (const char *)engine_to_bytes(call->engine, call->args[1], &len);
    if (!text)
        text = engine_to_string(call->engine, call->args[1], &len);
    int fd = (int)engine_to_integer(call->engine, call->args[0]);
    Runtime *runtime = call->data;
    int status = native_output(runtime, fd, text, len);
    if (status == 0 || !runtime->options->browser)
        return engine_number(call->engine, status);
    /* A page has no stream to report it on. */
    dprintf(STDERR_FILENO, "loopscope: cannot write the output: %s\n", strerror(-status));
    return runtime_exit(runtime, 1);
}

static void report_chance(Runtime *runtime, TraceReason reason) {
    if (runtime_traces(runtime))
        loop_report(runtime->loop,
                    &(TraceEvent){.type = TRACE_CHANCE,
                                  .reason = reason,
                                  .site = tracer_site(engine_current_site(runtime->engine))});
}

int64_t native_time_us(Runtime *runtime) {
    bool first = false;
    int64_t time_us = loop_tell_time_us(runtime->loop, &first);
    if (first)
        report_chance(runtime, REASON_CLOCK);
    return time_us;
}

static EngineValue now(const EngineCall *call) {
    return engine_number(call->engine, (double)native_time_us(call->data) / US_PER_MS);
}

static EngineValue stamp(const EngineCall *call) {
    const Runtime *runtime = call->data;
    return engine_number(call->engine, (double)loop_read_clock_us(runtime->loop) / US_PER_MS);
}

static EngineValue draw(const EngineCall *call) {
    bool first = false;
    double number = loop_random(runtime_loop(call->data), &first);
    if (first)
        report_chance(call->data, REASON_RANDOM);
    return engine_number(call->engine, number);
}

static EngineValue api(const EngineCall *call) {
    const Runtime *runtime = call->data;
    const char *name = engine_to_string(call->engine, call->args[0], NULL);
    bool is_shown = runtime->options->detail == DETAIL_FULL;
    return engine_api(call->engine, name, is_shown ? trace_intern(runtime->writer, name) : 0,
                      call->args[1]);
}

static EngineValue encode_utf8(const EngineCall *call) {
    size_t len = 0;
    const char *text = engine_to_string(call->engine, call->args[0], &len);
    return engine_bytes(call->engine, text, len);
}

static EngineValue decode_utf8(const EngineCall *call) {
    size_t len = 0;
    const uint8_t *bytes = engine_to_bytes(call->engine, call->args[0], &len);
    return engine_string_bytes(call->engine, (const char *)bytes, len);
}

static EngineValue compile_embedded(Engine *engine, const char *name) {
    const char *text = embedded_find(runtime_scripts, name);
    if (!text)
        return ENGINE_UNDEFINED;
    Buf url = {0};
    buf_printf(&url, "loopscope:%s", name);
    EngineSource source = {.name = url.data, .text = text, .len = strlen(text)};
    EngineValue function = engine_compile(engine, &source, ENGINE_COMMONJS);
    buf_done(&url);
    return function;
}

/* Loading the runtime is no work of the script's, so it takes no time on the virtual clock. */
static EngineValue run_embedded(const EngineCall *call) {
    const Runtime *runtime = call->data;
    Engine *engine = call->engine;
    loop_pause_clock(runtime->loop);
    EngineValue function = compile_embedded(engine, engine_to_string(engine, call->args[0], NULL));
    EngineValue result = engine_apply(engine, function, ENGINE_UNDEFINED, call->args[1]);
    loop_resume_clock(runtime->loop);
    return result;
}

static EngineValue has_embedded(const EngineCall *call) {
    const char *name = engine_to_string(call->engine, call->args[0], NULL);
    return engine_bool(embedded_find(runtime_scripts, name) != NULL);
}

static const EngineFunction functions[] = {
    {"binding", binding_open},
    {"write", write_output},
    {"now", now},
    {"api", api},
    {"encodeUtf8", encode_utf8},
    {"decodeUtf8", decode_utf8},
    {"runEmbedded", run_embedded},
    {"hasEmbedded", has_embedded},
    {"random", draw},
    {"stamp", stamp},
    {0},
};

EngineValue native_boot(Runtime *runtime) {
    Engine *engine = runtime->engine;
    EngineValue native = engine_functions(engine, functions, runtime);
    engine_set(engine, native, "browser", engine_bool(runtime->options->browser));
    engine_set(engine, native, "drawsRandom",
               engine_bool(loop_pinned(runtime->loop) || runtime_traces(runtime)));
    EngineValue exports = engine_object(engine);
    if (engine_call(engine, compile_embedded(engine, "boot.js"), exports, 1, &exports) ==
        ENGINE_THROWN)
        return ENGINE_THROWN;
    const EngineValue args[] = {native, engine_intrinsics(engine)};
    return engine_call(engine, engine_get(engine, exports, "boot"), exports, COUNT_OF(args), args);
}
