/* Traces the two facts from which run/hosts.c chooses a host: what the script lacks here, and
 * whether it has done anything that must not be done twice. See js/core/bindings.d.ts. */
#include "runtime/internal.h"

#include <string.h>

void runtime_note_effect(Runtime *runtime, const char *what) {
    if (!runtime->has_acted) {
        TraceSite site = runtime_origin(runtime, KIND_OTHER, "", ENGINE_UNDEFINED).site;
        loop_report(runtime->loop, &(TraceEvent){.type = TRACE_EFFECT,
                                                 .site = site,
                                                 .text = what,
                                                 .text_len = strlen(what)});
    }
    runtime->has_acted = true;
}

static TraceHost host_from(const EngineCall *call) {
    const char *word = engine_to_string(call->engine, call->args[0], NULL);
    TraceHost host = HOST_COUNT - 1;
    while (host && strcmp(word, trace_host_word(host)) != 0)
        host--;
    return host;
}

static EngineValue report_lack(const EngineCall *call) {
    Runtime *runtime = call->data;
    Engine *engine = call->engine;
    EngineValue details = call->args[1];
    TraceEvent event = {
        .type = TRACE_LACK,
        .host = host_from(call),
        .site = runtime_site_from(runtime, call->args[2]),
        .caught = engine_to_bool(engine, call->args[3]),
        .inferred = engine_to_bool(engine, engine_get(engine, details, "isShared")),
        .reason = REASON_SYNTAX,
    };
    EngineValue unparsed = engine_get(engine, details, "unparsed");
    if (!engine_is_nullish(engine, unparsed))
        event.name = trace_intern(runtime->writer, engine_to_string(engine, unparsed, NULL));
    EngineValue what = engine_get(engine, details, "what");
    if (!engine_is_nullish(engine, what)) {
        event.reason = REASON_UNSUPPORTED;
        event.text = engine_to_string(engine, what, &event.text_len);
    }
    loop_report(runtime->loop, &event);
    return ENGINE_UNDEFINED;
}

static EngineValue moves_to(const EngineCall *call) {
    const Runtime *runtime = call->data;
    return engine_bool(!runtime->has_acted &&
                       (runtime->options->moves_to & HOST_BIT(host_from(call))));
}

static EngineValue has_failed(const EngineCall *call) {
    return engine_bool(runtime_options(call->data)->failed_hosts & HOST_BIT(host_from(call)));
}

static EngineValue host_key(const EngineCall *call) {
    return engine_string(call->engine, (char[]){runtime_options(call->data)->host_key, '\0'});
}

static EngineValue called_as(const EngineCall *call) {
    return engine_string(call->engine, runtime_options(call->data)->called_as);
}

static EngineValue unbound_errors(const EngineCall *call) {
    return engine_unbound_errors(call->engine);
}

static EngineValue is_rehearsal(const EngineCall *call) {
    return engine_bool(runtime_options(call->data)->is_rehearsal);
}

static const EngineFunction FUNCTIONS[] = {
    {"reportLack", report_lack},       {"movesTo", moves_to},
    {"hasFailed", has_failed},         {"key", host_key},
    {"calledAs", called_as},           {"isRehearsal", is_rehearsal},
    {"unboundErrors", unbound_errors}, {0},
};

const Binding hosts_binding = {.name = "hosts", .functions = FUNCTIONS};
