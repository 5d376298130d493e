/* Finding, reading and compiling the user's files, for js/core/. */
#include "base/mem.h"
#include "base/text.h"
#include "runtime/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unistr.h>

static char *make_absolute(const char *given) {
    Buf path = {0};
    char *directory = given[0] == '/' ? NULL : getcwd(NULL, 0);
    if (directory)
        buf_printf(&path, "%s/", strcmp(directory, "/") == 0 ? "" : directory);
    buf_puts(&path, given);
    free(directory);
    return buf_take(&path);
}

char *sources_main_path(const JobOptions *options) {
    char *real = options->in_file ? realpath(options->path, NULL) : NULL;
    return real ? real : make_absolute(options->path);
}

char *sources_display_name(const char *path) {
    char *directory = getcwd(NULL, 0);
    size_t len = directory && strcmp(directory, "/") != 0 ? strlen(directory) : 0;
    bool is_below = directory && strncmp(path, directory, len) == 0 && path[len] == '/';
    free(directory);
    return mem_strdup(is_below ? path + len + 1 : path);
}

static EngineValue describe_file(Engine *engine, const char *path, const char *bytes, size_t len) {
    const uint8_t *bad = u8_check((const uint8_t *)bytes, len);
    char *name = sources_display_name(path);
    EngineValue file = engine_object(engine);
    engine_set(engine, file, "path", engine_string(engine, path));
    engine_set(engine, file, "name", engine_string(engine, name));
    engine_set(engine, file, "text", engine_string_bytes(engine, bytes, len));
    if (bad) {
        size_t good_len = (size_t)(bad - (const uint8_t *)bytes);
        engine_set(engine, file, "goodText", engine_string_bytes(engine, bytes, good_len));
        engine_set(engine, file, "badByte", engine_number(engine, *bad));
    }
    free(name);
    return file;
}

static EngineValue read_main(const EngineCall *call) {
    const JobOptions *options = runtime_options(call->data);
    char *path = sources_main_path(options);
    EngineValue file = describe_file(call->engine, path, options->source, options->source_len);
    engine_set(call->engine, file, "given", engine_string(call->engine, options->path));
    char *typed = make_absolute(options->typed_path ? options->typed_path : options->path);
    engine_set(call->engine, file, "typed", engine_string(call->engine, typed));
    free(typed);
    engine_set(call->engine, file, "inFile", engine_bool(options->in_file));
    engine_set(call->engine, file, "isPage", engine_bool(options->is_page));
    free(path);
    return file;
}

static EngineValue read_file(const EngineCall *call) {
    uint64_t limit = runtime_options(call->data)->max_script_bytes;
    const char *path = engine_to_string(call->engine, call->args[0], NULL);
    Buf bytes = {0};
    Buf error = {0};
    int status = buf_read_file(&bytes, path, limit ? limit : SIZE_MAX);
    if (status == -EFBIG)
        buf_printf(&error, "%s is over the limit of %" PRIu64 " bytes; --max-script raises it",
                   path, limit);
    else if (status < 0)
        buf_printf(&error, "cannot read %s: %s", path, strerror(-status));
    EngineValue file = status < 0 ? engine_throw(call->engine, error.data)
                                  : describe_file(call->engine, path, buf_text(&bytes), bytes.len);
    buf_done(&bytes);
    buf_done(&error);
    return file;
}

static EngineValue find_file(const EngineCall *call) {
    size_t len = 0;
    const char *path = engine_to_string(call->engine, call->args[0], &len);
    char *real = strlen(path) == len ? realpath(path, NULL) : NULL;
    struct stat info;
    bool is_file = real && stat(real, &info) == 0 && S_ISREG(info.st_mode);
    EngineValue found = is_file ? engine_string(call->engine, real) : ENGINE_UNDEFINED;
    free(real);
    return found;
}

static EngineValue announce(const EngineCall *call) {
    Runtime *runtime = call->data;
    const char *name = engine_to_string(call->engine, call->args[0], NULL);
    TraceEvent event = {.type = TRACE_SOURCE, .site.file = trace_intern(runtime->writer, name)};
    if (runtime_traces(runtime)) {
        event.text = engine_to_string(call->engine, call->args[1], &event.text_len);
        loop_emit(runtime->loop, &event);
    }
    return engine_number(call->engine, event.site.file);
}

static EngineValue compile(const EngineCall *call) {
    const Runtime *runtime = call->data;
    Engine *engine = call->engine;
    const char *form = engine_to_string(engine, call->args[0], NULL);
    EngineSource source = {.name = engine_to_string(engine, call->args[1], NULL),
                           .id = (uint32_t)engine_to_integer(engine, call->args[3])};
    source.text = engine_to_string(engine, call->args[2], &source.len);
    loop_pause_clock(runtime->loop);
    EngineValue compiled = engine_compile(engine, &source,
                                          strcmp(form, "module") == 0     ? ENGINE_MODULE
                                          : strcmp(form, "commonjs") == 0 ? ENGINE_COMMONJS
                                                                          : ENGINE_SCRIPT);
    loop_resume_clock(runtime->loop);
    return compiled;
}

static EngineValue width(const EngineCall *call) {
    size_t len = 0;
    const char *text = engine_to_string(call->engine, call->args[0], &len);
    return engine_number(call->engine, (double)text_width(text, len));
}

static const EngineFunction functions[] = {
    {"readMain", read_main},
    {"read", read_file},
    {"find", find_file},
    {"announce", announce},
    {"compile", compile},
    {"width", width},
    {0},
};

const Binding sources_binding = {.name = "sources", .functions = functions};
