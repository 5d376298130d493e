#include "addon/spots.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The user's frame can lie below a package that recurses, as a parser does. */
    MAX_DEPTH = 512,
    /* Enough for the one parameter of an arrow function. */
    MAX_TOKEN = 64,
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* What follows `folder` in `path`, or NULL. */
static const char *below(const char *path, const Buf *folder) {
    bool inside = folder->len && starts_with(path, folder->data) && path[folder->len] == '/';
    return inside ? path + folder->len : NULL;
}

static SpotSort sort_of(const Spots *spots, const char *name) {
    static const struct {
        const char *part;
        SpotSort sort;
    } sorts[] = {
        {"node:internal/async_hooks", SPOT_TRACING},
        {"node:internal/util", SPOT_HIDDEN}, /* promisify() would hide what it calls */
        {"node:internal/modules/", SPOT_LOADER},
        {"node:internal/bootstrap/realm", SPOT_LOADER},
        {"/node_modules/jest-runtime/", SPOT_LOADER},
        {"/node_modules/source-map-support/", SPOT_LOADER},
        {"node:internal/source_map/", SPOT_LOADER},
        {"/node_modules/", SPOT_PACKAGE},
        {"evalmachine.<anonymous>", SPOT_HIDDEN},
        {"node:", SPOT_NODE},
        {"wasm:", SPOT_HIDDEN},
    };
    /* Rewritten code calls frames.js so often that most of its own samples would land there. */
    const char *own = below(name, &spots->folder);
    if (own)
        return strcmp(own, "/lines/frames.js") == 0 ? SPOT_HIDDEN : SPOT_TRACING;
    const char *path = below(name, &spots->home) ? below(name, &spots->home) : name;
    for (size_t i = 0; i < COUNT_OF(sorts); i++) {
        const char *found = strstr(path, sorts[i].part);
        if (found && (found == path || *found == '/'))
            return sorts[i].sort;
    }
    return *path ? SPOT_USER : SPOT_HIDDEN;
}

/* The caller frees it. */
static char *path_of(const Buf *name) {
    static const char scheme[] = "file://";
    const char *text = buf_text(name);
    if (!starts_with(text, scheme))
        return mem_strdup(text);
    Buf path = {0};
    for (const char *at = text + strlen(scheme); *at && *at != '?' && *at != '#'; at++) {
        bool escaped = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        buf_putc(&path, (char)(escaped ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at));
        at += escaped ? 2 : 0;
    }
    return buf_take(&path);
}

/* NULL for code with no file. */
static SpotScript *script_of(Probe *probe, V8Handle *frame) {
    Spots *spots = &probe->stalls.spots;
    int id = probe->v8.frame_script_id(frame);
    SpotScript *script = id > 0 ? map_get(&spots->scripts, (uint64_t)id) : NULL;
    if (script || id <= 0)
        return script;
    Buf name = {0};
    js_to_bytes(probe->env, probe->v8.frame_script_name(frame), &name);
    if (!name.len) {
        buf_done(&name);
        return NULL;
    }
    script = mem_alloc(1, sizeof *script);
    *script = (SpotScript){.id = id, .name = name};
    char *path = path_of(&script->name);
    script->sort = sort_of(spots, path);
    free(path);
    if (script->sort == SPOT_USER) {
        js_to_bytes(probe->env, probe->v8.frame_script_source(frame), &script->source);
        js_to_bytes(probe->env, probe->v8.frame_map_url(frame), &script->map_url);
    }
    map_put(&spots->scripts, (uint64_t)id, script);
    return script;
}

static Spot *spot_of(Probe *probe, V8Handle *frame) {
    SpotScript *script = script_of(probe, frame);
    V8Location location = probe->v8.frame_location(frame);
    uint64_t key = places_key(script->id, location);
    Spot *spot = map_get(&probe->stalls.spots.spots, key);
    if (!spot) {
        spot = mem_alloc(1, sizeof *spot);
        *spot = (Spot){.script = script, .location = location};
        js_to_bytes(probe->env, probe->v8.frame_function_name(frame), &spot->function);
        map_put(&probe->stalls.spots.spots, key, spot);
    }
    return spot;
}

/* The source from the frame's position on. V8 counts columns in UTF-16. */
static void read_token(Probe *probe, V8Handle *frame, char token[static MAX_TOKEN]) {
    napi_value source = probe->v8.frame_script_source(frame);
    size_t len = 0;
    napi_get_value_string_utf16(probe->env, source, NULL, 0, &len);
    char16_t *text = mem_alloc(len + 1, sizeof *text);
    napi_get_value_string_utf16(probe->env, source, text, len + 1, &len);
    V8Location location = probe->v8.frame_location(frame);
    size_t at = 0;
    for (int line = 0; line < location.line && at < len; at++)
        line += text[at] == '\n';
    at += (size_t)location.column;
    for (size_t i = 0; i < MAX_TOKEN - 1 && at + i < len; i++)
        token[i] = (char)(text[at + i] < 0x80 ? text[at + i] : '_');
    free(text);
}

/* V8 heeds an interrupt at a loop, inside a few built-in functions, and as it enters a function.
 * Only in the last case is the position that of a list of parameters, or of the `async` before it.
 */
static bool is_entering(Probe *probe, V8Handle *frame) {
    char token[MAX_TOKEN] = "";
    read_token(probe, frame, token);
    size_t word = 0;
    while (isalnum((uint8_t)token[word]) || token[word] == '_' || token[word] == '$')
        word++;
    return token[0] == '(' || (word == strlen("async") && starts_with(token, "async")) ||
           starts_with(token + word + strspn(token + word, " "), "=>");
}

static bool is_spawning(Probe *probe, V8Handle *frame) {
    if (strcmp(buf_text(&script_of(probe, frame)->name), "node:child_process") != 0)
        return false;
    return strcmp(buf_text(&spot_of(probe, frame)->function), "spawn") == 0;
}

static void keep(Probe *probe, SpotStack *stack, V8Handle *frame) {
    if (stack->count < TRACE_MAX_FRAMES)
        stack->frames[stack->count++] = spot_of(probe, frame);
    else
        stack->complete = false;
}

void spots_capture(Probe *probe, bool late, SpotStack *stack) {
    const V8 *v8 = &probe->v8;
    V8Handle *frames = v8->current_stack(v8->isolate, MAX_DEPTH, V8_ALL_CONTEXTS);
    int count = v8->stack_frame_count(frames);
    *stack = (SpotStack){.complete = count < MAX_DEPTH};
    V8Handle *api = NULL;
    V8Handle *package = NULL; /* the outermost, unless it is kept already */
    V8Handle *callee = NULL;  /* the frame before, if that is the user's */
    bool found_user = false;
    for (int i = 0; i < count; i++) {
        V8Handle *frame = v8->stack_frame(frames, v8->isolate, (uint32_t)i);
        const SpotScript *script = script_of(probe, frame);
        SpotSort sort = script ? script->sort : SPOT_HIDDEN;
        if (i == 0 && late && sort != SPOT_HIDDEN && is_entering(probe, frame))
            continue;
        if (sort == SPOT_TRACING) {
            stack->tracing |= i == 0 && !late;
        } else if (sort == SPOT_NODE && !stack->count) {
            api = frame;
            stack->spawning |= is_spawning(probe, frame);
        } else if (sort == SPOT_LOADER) {
            stack->loading |= !found_user;
            if (callee && !spot_of(probe, callee)->function.len)
                spot_of(probe, callee)->top_level = true;
        } else if (sort == SPOT_PACKAGE && stack->count) {
            package = frame;
        } else if (sort >= SPOT_PACKAGE) {
            if (package && !found_user)
                keep(probe, stack, package);
            keep(probe, stack, frame);
            found_user = sort == SPOT_USER;
        }
        callee = sort == SPOT_USER ? frame : NULL;
    }
    if (api && stack->count && !stack->loading)
        stack->api = spot_of(probe, api);
}

static TraceString guess_file(Probe *probe, const SpotScript *script) {
    const Spots *spots = &probe->stalls.spots;
    char *path = path_of(&script->name);
    const char *relative = below(path, &spots->home);
    TraceString file = strstr(path, "[eval")
                           ? spots->main_file
                           : trace_intern(probe->writer, relative ? relative + 1 : path);
    free(path);
    return file;
}

TraceFrame spots_guess_frame(Probe *probe, const Spot *spot) {
    SpotScript *script = spot->script;
    TraceFrame frame = {.name = trace_intern(probe->writer, spot->function.data),
                        .site.file = guess_file(probe, script),
                        .internal = script->sort != SPOT_USER};
    if (script->map_url.len)
        return frame;
    frame.site.line = (uint32_t)spot->location.line + 1;
    frame.site.column = (uint32_t)spot->location.column + 1;
    /* A script with inserts in it was sent as it began, without them. */
    if (!script->sent && script->source.len && !strstr(script->source.data, "\v\f")) {
        script->sent = true;
        probe_emit(probe, &(TraceEvent){.type = TRACE_SOURCE,
                                        .site.file = frame.site.file,
                                        .text = script->source.data,
                                        .text_len = script->source.len});
    }
    return frame;
}
