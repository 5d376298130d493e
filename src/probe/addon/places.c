#include "addon/places.h"

#include "addon/js.h"
#include "addon/probe.h"
#include "base/mem.h"
#include "trace/excerpt.h"

#include <stdlib.h>

typedef struct {
    Owner owner;
    bool has_source; /* only a frame gives the text that V8 compiled; a function gives a name */
} Script;

/* A key is a script id above these two. Lines of minified code are long, and few. */
enum {
    LINE_BITS = 20,
    COLUMN_BITS = 24
};

/* Any large odd number: it spreads one key over all 64 bits before another is mixed in. */
static const uint64_t KEY_MIXER = 0xff51afd7ed558ccdU;

uint64_t places_key(int script_id, V8Location location) {
    uint64_t line = (uint64_t)script_id << LINE_BITS ^ (uint32_t)location.line;
    return line << COLUMN_BITS ^ (uint32_t)location.column;
}

/* Code from eval() and `new Function`. A program may make it without end, so nothing is kept by the
 * id of its script. */
static const Script NAMELESS = {OWNER_PROBE, true};

static const Script *describe(Probe *probe, V8Script seen, napi_value source) {
    int id = seen.id;
    size_t name_len = 0;
    napi_get_value_string_utf16(probe->env, seen.name, NULL, 0, &name_len);
    if (!name_len)
        return &NAMELESS;
    napi_value args[] = {js_number(probe->env, id), seen.name, source, seen.map_url};
    napi_value owner = probe_call(probe, probe->places.describe, COUNT_OF(args), args);
    if (!owner)
        return NULL;
    Script *script = mem_alloc(1, sizeof *script);
    *script = (Script){(Owner)js_to_id(probe->env, owner), source != NULL};
    free(map_take(&probe->places.scripts, (uint64_t)id));
    map_put(&probe->places.scripts, (uint64_t)id, script);
    return script;
}

void places_learn_script(Probe *probe, V8Script script, napi_value source) {
    describe(probe, script, source);
}

static Place *locate(Probe *probe, int script_id, V8Location location, napi_value name) {
    napi_env env = probe->env;
    napi_value args[] = {js_number(env, script_id), js_number(env, location.line),
                         js_number(env, location.column), name};
    napi_value found = probe_call(probe, probe->places.locate, COUNT_OF(args), args);
    if (!found)
        return NULL;
    Place *place = mem_alloc(1, sizeof *place);
    place->owner = (Owner)js_to_id(env, js_field(env, found, "owner"));
    place->name = probe_intern(probe, js_field(env, found, "name"));
    place->site.file = probe_intern(probe, js_field(env, found, "file"));
    place->site.line = (uint32_t)js_to_id(env, js_field(env, found, "line"));
    place->site.column = (uint32_t)js_to_id(env, js_field(env, found, "column"));
    place->is_rewritten = js_to_bool(env, js_field(env, found, "isRewritten"));
    place->function = places_kept(probe, js_to_id(env, js_field(env, found, "within")));
    return place;
}

Owner places_owner_of_frame(Probe *probe, V8Handle *frame) {
    const V8 *v8 = &probe->v8;
    int id = v8->frame_script_id(frame);
    const Script *script = map_get(&probe->places.scripts, (uint64_t)id);
    if (id > 0 && (!script || !script->has_source)) {
        V8Script seen = {
            .id = id, .name = v8->frame_script_name(frame), .map_url = v8->frame_map_url(frame)};
        script = describe(probe, seen, v8->frame_script_source(frame));
    }
    return script ? script->owner : OWNER_PROBE;
}

Place *places_of_frame(Probe *probe, V8Handle *frame) {
    const V8 *v8 = &probe->v8;
    int script_id = v8->frame_script_id(frame);
    V8Location location = v8->frame_location(frame);
    uint64_t key = places_key(script_id, location);
    Place *place = map_get(&probe->places.frames, key);
    if (!place && (place = locate(probe, script_id, location, v8->frame_function_name(frame))))
        map_put(&probe->places.frames, key, place);
    return place;
}

static napi_value name_call(Probe *probe, int script_id, napi_value function, int caller_id,
                            V8Location call) {
    napi_env env = probe->env;
    napi_value args[] = {js_number(env, script_id), function, js_number(env, caller_id),
                         js_number(env, call.line), js_number(env, call.column)};
    return probe_call(probe, probe->places.name_call, COUNT_OF(args), args);
}

const Place *places_of_call(Probe *probe, V8Handle *frame, V8Handle *caller) {
    const V8 *v8 = &probe->v8;
    int script_id = v8->frame_script_id(frame);
    int caller_id = v8->frame_script_id(caller);
    V8Location call = v8->frame_location(caller);
    uint64_t key =
        places_key(caller_id, call) * KEY_MIXER ^ places_key(script_id, v8->frame_location(frame));
    Place *place = map_get(&probe->places.calls, key);
    if (place)
        return place;

    napi_value name = name_call(probe, script_id, v8->frame_function_name(frame), caller_id, call);
    if (!name)
        return NULL;
    place = mem_alloc(1, sizeof *place);
    *place =
        (Place){.owner = places_owner_of_frame(probe, frame), .name = probe_intern(probe, name)};
    map_put(&probe->places.calls, key, place);
    return place;
}

Owner places_owner_of_spot(Probe *probe, const Spot *spot) {
    const SpotScript *noted = spot->script;
    const Script *script = map_get(&probe->places.scripts, (uint64_t)noted->id);
    if (!script || (!script->has_source && noted->source.len)) {
        V8Script seen = {.id = noted->id,
                         .name = js_string(probe->env, &noted->name),
                         .map_url = js_string(probe->env, &noted->map_url)};
        script = describe(probe, seen, js_string(probe->env, &noted->source));
    }
    return script ? script->owner : OWNER_PROBE;
}

Place *places_of_spot(Probe *probe, const Spot *spot) {
    uint64_t key = places_key(spot->script->id, spot->location);
    Place *place = map_get(&probe->places.frames, key);
    if (!place && (place = locate(probe, spot->script->id, spot->location,
                                  js_string(probe->env, &spot->function))))
        map_put(&probe->places.frames, key, place);
    return place;
}

TraceString places_name_of_call(Probe *probe, const Spot *spot, const Spot *caller) {
    places_owner_of_spot(probe, spot);
    napi_value function = js_string(probe->env, &spot->function);
    return probe_intern(
        probe, name_call(probe, spot->script->id, function, caller->script->id, caller->location));
}

static const Script *script_of_function(Probe *probe, int id, napi_value function) {
    const Script *script = map_get(&probe->places.scripts, (uint64_t)id);
    if (!script) {
        stack_learn_scripts(probe);
        script = map_get(&probe->places.scripts, (uint64_t)id);
    }
    if (script)
        return script;
    return describe(probe, v8_script_of(&probe->v8, probe->v8.function_origin(function)), NULL);
}

static TraceString excerpt_of(Probe *probe, napi_value function) {
    Buf text = {0};
    js_to_bytes(probe->env, probe_call(probe, probe->places.text_of, 1, &function), &text);
    TraceString excerpt = trace_intern_excerpt(probe->writer, buf_text(&text), text.len);
    buf_done(&text);
    return excerpt;
}

static const Place *find_function(Probe *probe, napi_value function) {
    const V8 *v8 = &probe->v8;
    int script_id = 0;
    while (js_type(probe->env, function) == napi_function &&
           (script_id = v8->function_script_id(function)) <= 0)
        function = v8->function_bound_target(function);
    if (script_id <= 0)
        return NULL;

    const Script *script = script_of_function(probe, script_id, function);
    /* Each half is a search through the script's lines. In Node's own code one will do. */
    V8Location location = {.line = v8->function_line(function)};
    if (script && script->owner >= OWNER_PACKAGE)
        location.column = v8->function_column(function);
    uint64_t key = script == &NAMELESS ? 1 + probe_intern(probe, v8->function_name(function))
                                       : places_key(script_id, location);
    Place *place = map_get(&probe->places.functions, key);
    if (place || !script)
        return place;
    place = locate(probe, script_id, location, v8->function_name(function));
    if (places_is_user(place) && !place->name)
        place->excerpt = excerpt_of(probe, function);
    if (place)
        map_put(&probe->places.functions, key, place);
    return place;
}

const Place *places_of_function(Probe *probe, napi_value function) {
    if (!function)
        return NULL;
    KnownFunction facts = {v8_address(function), probe->v8.collections.all, NULL};
    KnownFunction *known = &probe->places.recent[facts.address / sizeof(void *) % PLACES_RECENT];
    if (known->address == facts.address && known->collections == facts.collections)
        return known->place;
    unsigned failures = probe->failed_calls;
    facts.place = find_function(probe, function);
    if (failures == probe->failed_calls)
        *known = facts;
    return facts.place;
}

uint32_t places_add(Probe *probe, Place facts) {
    Place *place = mem_alloc(1, sizeof *place);
    *place = facts;
    if (place->function)
        place->name = place->function->name;
    else
        place->function = place;
    map_put(&probe->places.kept, probe->places.kept.count + 1, place);
    return (uint32_t)probe->places.kept.count;
}

const Place *places_kept(Probe *probe, uint64_t number) {
    return number ? map_get(&probe->places.kept, number) : NULL;
}
