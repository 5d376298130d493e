/* The binding behind js/node/fs: plain objects in, plain objects out. See js/node/fs/types.d.ts. */
#include "loop/fs.h"

#include "base/mem.h"
#include "lang/stored.h"
#include "runtime/binding.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FsCall call;
    Engine *engine;
    EngineRef done;
    EngineRef abort; /* an object whose `aborted` is plain data, or 0 */
} Request;

static char *path_field(Engine *engine, EngineValue object, const char *key) {
    EngineValue path = engine_get(engine, object, key);
    return engine_is_nullish(engine, path) ? NULL
                                           : mem_strdup(engine_to_string(engine, path, NULL));
}

static int64_t integer_field(Engine *engine, EngineValue object, const char *key, int64_t absent) {
    EngineValue number = engine_get(engine, object, key);
    return engine_is_nullish(engine, number) ? absent : engine_to_integer(engine, number);
}

/* Returns false, with an exception pending, for an unknown operation. */
static bool read_call(Engine *engine, EngineValue object, FsCall *call) {
    const char *name = engine_to_string(engine, engine_get(engine, object, "operation"), NULL);
    *call = (FsCall){.operation = fs_operation(name)};
    if (!call->operation) {
        engine_throw(engine, "unknown file operation");
        return false;
    }
    call->path = path_field(engine, object, "path");
    call->dest = path_field(engine, object, "dest");
    call->fd = (uv_file)integer_field(engine, object, "fd", -1);
    call->flags = (int)integer_field(engine, object, "flags", 0);
    call->mode = (int)integer_field(engine, object, "mode", 0);
    call->position = integer_field(engine, object, "position", -1);
    call->length = integer_field(engine, object, "length", 0);
    call->atime_s = engine_to_number(engine, engine_get(engine, object, "atime"));
    call->mtime_s = engine_to_number(engine, engine_get(engine, object, "mtime"));
    size_t len = 0;
    const uint8_t *bytes = engine_to_bytes(engine, engine_get(engine, object, "bytes"), &len);
    if (len > 0)
        buf_add(&call->bytes, bytes, len);
    return true;
}

/* The same, for a call that is about to be made. */
static bool accept_call(const EngineCall *native, FsCall *call) {
    if (!read_call(native->engine, native->args[0], call))
        return false;
    const char *effect = fs_changes_files(call) ? S_("changed a file")
                         : fs_takes_input(call) ? S_("read input that will not come again")
                                                : NULL;
    if (effect)
        runtime_note_effect(native->data, effect);
    return true;
}

static double milliseconds(uv_timespec_t time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static EngineValue make_stat(Engine *engine, const uv_stat_t *stat) {
    const struct {
        const char *key;
        double value;
    } fields[] = {
        {"dev", (double)stat->st_dev},
        {"mode", (double)stat->st_mode},
        {"nlink", (double)stat->st_nlink},
        {"uid", (double)stat->st_uid},
        {"gid", (double)stat->st_gid},
        {"rdev", (double)stat->st_rdev},
        {"blksize", (double)stat->st_blksize},
        {"ino", (double)stat->st_ino},
        {"size", (double)stat->st_size},
        {"blocks", (double)stat->st_blocks},
        {"atimeMs", milliseconds(stat->st_atim)},
        {"mtimeMs", milliseconds(stat->st_mtim)},
        {"ctimeMs", milliseconds(stat->st_ctim)},
        {"birthtimeMs", milliseconds(stat->st_birthtim)},
    };
    EngineValue object = engine_object(engine);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        engine_set(engine, object, fields[i].key, engine_number(engine, fields[i].value));
    return object;
}

static EngineValue make_entries(Engine *engine, const FsCall *call) {
    EngineValue array = engine_array(engine);
    for (size_t i = 0; i < call->entry_count; i++) {
        EngineValue entry = engine_object(engine);
        const char *name = call->entries[i].name;
        engine_set(engine, entry, "name", engine_bytes(engine, name, strlen(name)));
        engine_set(engine, entry, "type", engine_number(engine, call->entries[i].type));
        engine_push(engine, array, entry);
    }
    return array;
}

static EngineValue make_outcome(Engine *engine, const FsCall *call) {
    EngineValue outcome = engine_object(engine);
    engine_set(engine, outcome, "result", engine_number(engine, (double)call->result));
    if (call->result < 0) {
        engine_set(engine, outcome, "syscall", engine_string(engine, call->syscall));
        return outcome;
    }
    engine_set(engine, outcome, "bytes",
               engine_bytes(engine, buf_text(&call->bytes), call->bytes.len));
    engine_set(engine, outcome, "entries", make_entries(engine, call));
    if (call->stat.st_mode != 0)
        engine_set(engine, outcome, "stat", make_stat(engine, &call->stat));
    return outcome;
}

static EngineValue run_now(const EngineCall *native) {
    FsCall call;
    if (!accept_call(native, &call))
        return ENGINE_THROWN;
    fs_run(&call);
    EngineValue outcome = make_outcome(native->engine, &call);
    fs_call_done(&call);
    return outcome;
}

static LoopOutcome deliver(void *context, void *data) {
    const Request *request = data;
    Engine *engine = runtime_engine(context);
    EngineMark mark = engine_mark(engine);
    EngineValue outcome = make_outcome(engine, &request->call);
    LoopOutcome ending =
        runtime_invoke(context, engine_deref(engine, request->done), ENGINE_UNDEFINED, 1, &outcome);
    engine_release(engine, mark);
    return ending;
}

static void release(void *context, void *data) {
    Request *request = data;
    engine_unref(runtime_engine(context), request->done);
    engine_unref(runtime_engine(context), request->abort);
    fs_call_done(&request->call);
    free(request);
}

static bool is_aborted(const FsCall *call) {
    const Request *request = (const Request *)call;
    Engine *engine = request->engine;
    EngineMark mark = engine_mark(engine);
    EngineValue abort = engine_deref(engine, request->abort);
    bool aborted = engine_to_bool(engine, engine_get(engine, abort, "aborted"));
    engine_release(engine, mark);
    return aborted;
}

static EngineValue start_request(const EngineCall *native) {
    Engine *engine = native->engine;
    Runtime *runtime = native->data;
    FsCall call;
    if (!accept_call(native, &call))
        return ENGINE_THROWN;
    Request *request = mem_alloc(1, sizeof *request);
    *request = (Request){.call = call, .engine = engine};
    request->done = engine_ref(engine, native->args[3]);
    if (!engine_is_nullish(engine, native->args[4])) {
        request->abort = engine_ref(engine, native->args[4]);
        request->call.is_aborted = is_aborted;
    }
    const char *api = engine_to_string(engine, native->args[1], NULL);
    LoopOrigin origin = runtime_origin(runtime, KIND_FS, api, native->args[2]);
    fs_request(runtime_loop(runtime), &origin, (LoopCallback){deliver, release, request});
    return ENGINE_UNDEFINED;
}

static EngineValue describe_error(const EngineCall *native) {
    Engine *engine = native->engine;
    int error = (int)engine_to_integer(engine, native->args[0]);
    char text[128];
    EngineValue description = engine_object(engine);
    engine_set(engine, description, "code",
               engine_string(engine, uv_err_name_r(error, text, sizeof text)));
    engine_set(engine, description, "text",
               engine_string(engine, uv_strerror_r(error, text, sizeof text)));
    return description;
}

/* Their values differ from one processor to the next. */
static EngineValue open_flags(const EngineCall *native) {
#define FLAG(name) \
    { #name, UV_FS_##name }
    static const struct {
        const char *name;
        int value;
    } flags[] = {FLAG(O_RDONLY),    FLAG(O_WRONLY),   FLAG(O_RDWR),   FLAG(O_CREAT),
                 FLAG(O_EXCL),      FLAG(O_NOCTTY),   FLAG(O_TRUNC),  FLAG(O_APPEND),
                 FLAG(O_DIRECTORY), FLAG(O_NOFOLLOW), FLAG(O_SYNC),   FLAG(O_DSYNC),
                 FLAG(O_NONBLOCK),  FLAG(O_DIRECT),   FLAG(O_NOATIME)};
#undef FLAG
    EngineValue object = engine_object(native->engine);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        engine_set(native->engine, object, flags[i].name,
                   engine_number(native->engine, flags[i].value));
    return object;
}

static const EngineFunction FUNCTIONS[] = {
    {"run", run_now},
    {"request", start_request},
    {"describeError", describe_error},
    {"openFlags", open_flags},
    {0},
};

const Binding fs_binding = {.name = "fs", .functions = FUNCTIONS};
