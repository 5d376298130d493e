/* The binding behind js/node/net. JavaScript knows a stream by its number, and forgets the number
 * on closing it. See js/node/net/types.d.ts. */
#include "loop/net.h"

#include "base/mem.h"
#include "lang/stored.h"
#include "runtime/binding.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    NetStream *stream; /* NULL where the number is free */
    TraceSite site;    /* the line that opened it, for tasks that no line of the user's asks for */
} Slot;

typedef struct {
    Runtime *runtime;
    Slot *slots;
    size_t count;
    size_t capacity;
} Net;

/* The data of a stream's task. */
typedef struct {
    Net *net;
    Slot slot;
    EngineRef function;
} Listener;

typedef struct {
    NetLookup lookup;
    EngineRef function;
} Lookup;

static EngineValue add_slot(Net *net, Slot slot) {
    size_t number = 0;
    while (number < net->count && net->slots[number].stream)
        number++;
    if (number == net->count)
        net->slots = mem_reserve(net->slots, &net->capacity, ++net->count, sizeof slot);
    net->slots[number] = slot;
    return engine_number(runtime_engine(net->runtime), (double)number);
}

/* The stream whose number is the first argument. */
static Slot *slot_of(const EngineCall *call) {
    const Net *net = call->data;
    size_t number = (size_t)engine_to_integer(call->engine, call->args[0]);
    assert(number < net->count && net->slots[number].stream);
    return &net->slots[number];
}

static LoopOutcome tell(Runtime *runtime, EngineRef function, int status, EngineValue value) {
    Engine *engine = runtime_engine(runtime);
    EngineValue args[] = {engine_number(engine, status), value};
    return runtime_invoke(runtime, engine_deref(engine, function), ENGINE_UNDEFINED, COUNT_OF(args),
                          args);
}

static LoopOutcome run_listener(void *context, void *data) {
    const Listener *listener = data;
    const NetResult *result = net_result(listener->slot.stream);
    Engine *engine = runtime_engine(context);
    EngineMark mark = engine_mark(engine);
    EngineValue value = ENGINE_UNDEFINED;
    if (result->accepted)
        value = add_slot(listener->net, (Slot){result->accepted, listener->slot.site});
    else if (result->len > 0)
        value = engine_bytes(engine, result->bytes, result->len);
    LoopOutcome outcome = tell(context, listener->function, result->status, value);
    engine_release(engine, mark);
    return outcome;
}

static void release_listener(void *context, void *data) {
    Listener *listener = data;
    engine_unref(runtime_engine(context), listener->function);
    free(listener);
}

/* A task for the function that is the second argument. It takes its name from the first of the
 * user's listeners that it calls. */
static NetWatch make_watch(const EngineCall *call, TraceKind kind, const char *api) {
    Net *net = call->data;
    Listener *listener = mem_alloc(1, sizeof *listener);
    *listener = (Listener){net, *slot_of(call), engine_ref(call->engine, call->args[1])};
    LoopOrigin origin = runtime_origin(net->runtime, kind, api, ENGINE_UNDEFINED);
    if (origin.site.file == 0)
        origin.site = listener->slot.site;
    return (NetWatch){origin, {run_listener, release_listener, listener}};
}

/* Passes on the `status` of starting `watch`. */
static EngineValue started(const EngineCall *call, const NetWatch *watch, int status) {
    const Net *net = call->data;
    if (status < 0)
        release_listener(net->runtime, watch->callback.data);
    return engine_number(call->engine, status);
}

/* From the third and fourth arguments: an IP address and a port, or a path alone. */
static NetAddress address_of(const EngineCall *call) {
    const char *text = engine_to_string(call->engine, call->args[2], NULL);
    if (engine_is_nullish(call->engine, call->args[3]))
        return (NetAddress){.path = text};
    return (NetAddress){.ip = text, .port = (int)engine_to_integer(call->engine, call->args[3])};
}

static EngineValue open_stream(const EngineCall *call) {
    Net *net = call->data;
    bool unix_path = engine_to_bool(call->engine, call->args[0]);
    TraceSite site = runtime_origin(net->runtime, KIND_NET, "net", ENGINE_UNDEFINED).site;
    return add_slot(net, (Slot){net_open(runtime_loop(net->runtime), unix_path), site});
}

static EngineValue close_stream(const EngineCall *call) {
    Slot *slot = slot_of(call);
    if (engine_is_nullish(call->engine, call->args[1])) {
        net_close(slot->stream, NULL);
    } else {
        NetWatch watch = make_watch(call, KIND_CLOSE, "socket.destroy");
        net_close(slot->stream, &watch);
    }
    slot->stream = NULL;
    return ENGINE_UNDEFINED;
}

static void note_socket(const EngineCall *call) {
    const Net *net = call->data;
    runtime_note_effect(net->runtime, S_("used a socket"));
}

static EngineValue listen_on(const EngineCall *call) {
    note_socket(call);
    NetWatch watch = make_watch(call, KIND_NET, "server.listen");
    NetAddress address = address_of(call);
    int backlog = (int)engine_to_integer(call->engine, call->args[4]);
    return started(call, &watch, net_listen(slot_of(call)->stream, &address, backlog, &watch));
}

static EngineValue connect_to(const EngineCall *call) {
    note_socket(call);
    NetWatch watch = make_watch(call, KIND_NET, "net.connect");
    NetAddress address = address_of(call);
    return started(call, &watch, net_connect(slot_of(call)->stream, &address, &watch));
}

static EngineValue start_reading(const EngineCall *call) {
    NetWatch watch = make_watch(call, KIND_NET, "socket.read");
    return started(call, &watch, net_read_start(slot_of(call)->stream, &watch));
}

static EngineValue stop_reading(const EngineCall *call) {
    net_read_stop(slot_of(call)->stream);
    return ENGINE_UNDEFINED;
}

static EngineValue try_write(const EngineCall *call) {
    size_t len;
    const uint8_t *bytes = engine_to_bytes(call->engine, call->args[1], &len);
    return engine_number(call->engine, net_try_write(slot_of(call)->stream, bytes, len));
}

static EngineValue write_later(const EngineCall *call) {
    NetWatch watch = make_watch(call, KIND_NET, "socket.write");
    size_t len;
    const uint8_t *bytes = engine_to_bytes(call->engine, call->args[2], &len);
    return started(call, &watch, net_write(slot_of(call)->stream, bytes, len, &watch));
}

static EngineValue shut_down(const EngineCall *call) {
    NetWatch watch = make_watch(call, KIND_NET, "socket.end");
    return started(call, &watch, net_shutdown(slot_of(call)->stream, &watch));
}

static EngineValue set_ref(const EngineCall *call) {
    net_set_ref(slot_of(call)->stream, engine_to_bool(call->engine, call->args[1]));
    return ENGINE_UNDEFINED;
}

static EngineValue set_no_delay(const EngineCall *call) {
    net_set_no_delay(slot_of(call)->stream, engine_to_bool(call->engine, call->args[1]));
    return ENGINE_UNDEFINED;
}

static EngineValue set_keep_alive(const EngineCall *call) {
    net_set_keep_alive(slot_of(call)->stream, engine_to_bool(call->engine, call->args[1]),
                       (unsigned)engine_to_integer(call->engine, call->args[2]));
    return ENGINE_UNDEFINED;
}

static EngineValue get_endpoint(const EngineCall *call) {
    Engine *engine = call->engine;
    NetEndpoint endpoint;
    if (net_endpoint(slot_of(call)->stream, engine_to_bool(engine, call->args[1]), &endpoint) < 0)
        return ENGINE_UNDEFINED;
    const char *family = net_ip_version(endpoint.ip) == 6 ? "IPv6" : "IPv4";
    EngineValue object = engine_object(engine);
    engine_set(engine, object, "address", engine_string(engine, endpoint.ip));
    engine_set(engine, object, "family", engine_string(engine, family));
    engine_set(engine, object, "port", engine_number(engine, endpoint.port));
    return object;
}

static EngineValue ip_version(const EngineCall *call) {
    const char *text = engine_to_string(call->engine, call->args[0], NULL);
    return engine_number(call->engine, net_ip_version(text));
}

static LoopOutcome run_lookup(void *context, void *data) {
    const Lookup *request = data;
    Engine *engine = runtime_engine(context);
    EngineMark mark = engine_mark(engine);
    EngineValue ip = engine_string(engine, request->lookup.ip);
    LoopOutcome outcome = tell(context, request->function, request->lookup.status, ip);
    engine_release(engine, mark);
    return outcome;
}

static void release_lookup(void *context, void *data) {
    Lookup *request = data;
    engine_unref(runtime_engine(context), request->function);
    free(request->lookup.host);
    free(request);
}

static EngineValue look_up(const EngineCall *call) {
    const Net *net = call->data;
    Lookup *request = mem_alloc(1, sizeof *request);
    request->lookup.host = mem_strdup(engine_to_string(call->engine, call->args[0], NULL));
    request->function = engine_ref(call->engine, call->args[1]);
    LoopOrigin origin = runtime_origin(net->runtime, KIND_DNS, "dns.lookup", ENGINE_UNDEFINED);
    net_lookup(runtime_loop(net->runtime), &origin,
               (LoopCallback){run_lookup, release_lookup, request});
    return ENGINE_UNDEFINED;
}

static void *open_binding(Runtime *runtime) {
    Net *net = mem_alloc(1, sizeof *net);
    net->runtime = runtime;
    return net;
}

static void close_streams(void *data) {
    const Net *net = data;
    for (size_t i = 0; i < net->count; i++) {
        if (net->slots[i].stream)
            net_close(net->slots[i].stream, NULL);
    }
}

static void close_binding(void *data) {
    Net *net = data;
    free(net->slots);
    free(net);
}

static const EngineFunction FUNCTIONS[] = {
    {"open", open_stream},
    {"close", close_stream},
    {"listen", listen_on},
    {"connect", connect_to},
    {"startReading", start_reading},
    {"stopReading", stop_reading},
    {"tryWrite", try_write},
    {"write", write_later},
    {"shutdown", shut_down},
    {"setRef", set_ref},
    {"setNoDelay", set_no_delay},
    {"setKeepAlive", set_keep_alive},
    {"endpoint", get_endpoint},
    {"ipVersion", ip_version},
    {"lookup", look_up},
    {0},
};

const Binding net_binding = {
    .name = "net",
    .functions = FUNCTIONS,
    .open = open_binding,
    .stop = close_streams,
    .close = close_binding,
};
