/* Streams: what their callbacks are told, and on which side of the check phase they run. */
#include "loop/net.h"

#include "io/scene.h"

#include <string.h>

typedef struct {
    NetAddress address;
    NetStream *listener;
    NetStream *client;
    NetStream *accepted;
} Link;

static NetWatch watch(LoopOutcome (*run)(void *context, void *data), void *data) {
    return (NetWatch){.origin.kind = KIND_NET, .callback = {.run = run, .data = data}};
}

static LoopOutcome log_status(void *context, void *stream) {
    Scene *scene = context;
    int status = net_result(stream)->status;
    buf_printf(&scene->log, "%s ", status < 0 ? uv_err_name(status) : "ok");
    return LOOP_RETURNED;
}

static LoopOutcome log_closed(void *context, void *data) {
    (void)data;
    buf_puts(&((Scene *)context)->log, "closed ");
    return LOOP_RETURNED;
}

static LoopOutcome on_data(void *context, void *data) {
    Scene *scene = context;
    const Link *link = data;
    const NetResult *result = net_result(link->accepted);
    if (result->status == 0) {
        buf_add(&scene->log, result->bytes, result->len);
        return LOOP_RETURNED;
    }
    NetWatch closed = watch(log_closed, NULL);
    net_close(link->accepted, &closed);
    net_close(link->client, NULL);
    scene_log_in_check(scene, "check");
    return log_status(context, link->accepted);
}

static LoopOutcome on_connection(void *context, void *data) {
    (void)context;
    Link *link = data;
    link->accepted = net_result(link->listener)->accepted;
    NetWatch reader = watch(on_data, link);
    assert_int_equal(net_read_start(link->accepted, &reader), 0);
    net_close(link->listener, NULL);
    return LOOP_RETURNED;
}

static LoopOutcome expect_success(void *context, void *stream) {
    (void)context;
    assert_int_equal(net_result(stream)->status, 0);
    return LOOP_RETURNED;
}

static LoopOutcome on_connect(void *context, void *client) {
    NetWatch done = watch(expect_success, client);
    assert_int_equal(net_try_write(client, "now ", 4), 4);
    assert_int_equal(net_write(client, "later ", 6, &done), 0);
    assert_int_equal(net_shutdown(client, &done), 0);
    return expect_success(context, client);
}

static void listen_on(const Scene *scene, Link *link) {
    link->listener = net_open(scene->loop, link->address.path);
    NetWatch listener = watch(on_connection, link);
    assert_int_equal(net_listen(link->listener, &link->address, 1, &listener), 0);
    NetEndpoint endpoint;
    if (net_endpoint(link->listener, false, &endpoint) == 0) {
        assert_string_equal(endpoint.ip, link->address.ip);
        link->address.port = endpoint.port;
    }
}

static LoopOutcome send_one_message(void *context, void *data) {
    const Scene *scene = context;
    Link *link = data;
    listen_on(scene, link);
    link->client = net_open(scene->loop, link->address.path);
    NetWatch connected = watch(on_connect, link->client);
    assert_int_equal(net_connect(link->client, &link->address, &connected), 0);
    return LOOP_RETURNED;
}

static void expect_message(Scene *scene, NetAddress address) {
    scene_run(scene, send_one_message, &(Link){.address = address});
    assert_string_equal(buf_text(&scene->log), "now later EOF check closed ");
}

static void tcp_carries_a_message(void **state) {
    expect_message(*state, (NetAddress){.ip = "127.0.0.1"});
}

static void a_unix_socket_carries_a_message(void **state) {
    expect_message(*state, (NetAddress){.path = "socket"});
}

static LoopOutcome connect_to_nothing(void *context, void *data) {
    Scene *scene = context;
    Link *link = data;
    scene_log_in_check(scene, "check");
    link->client = net_open(scene->loop, true);
    NetWatch failed = watch(log_status, link->client);
    assert_int_equal(net_connect(link->client, &link->address, &failed), 0);
    return LOOP_RETURNED;
}

static void a_missing_path_is_reported_before_check(void **state) {
    Scene *scene = *state;
    Link link = {.address.path = "missing"};
    scene_run(scene, connect_to_nothing, &link);
    net_close(link.client, NULL);
    assert_string_equal(buf_text(&scene->log), "ENOENT check ");
}

static LoopOutcome connect_and_close(void *context, void *data) {
    connect_to_nothing(context, data);
    NetWatch closed = watch(log_closed, NULL);
    net_close(((Link *)data)->client, &closed);
    return LOOP_RETURNED;
}

static void closing_cancels_a_request(void **state) {
    Scene *scene = *state;
    scene_run(scene, connect_and_close, &(Link){.address.path = "missing"});
    assert_string_equal(buf_text(&scene->log), "check ECANCELED closed ");
}

static int listen_status(const Scene *scene, NetAddress address) {
    NetStream *stream = net_open(scene->loop, address.path);
    NetWatch unused = watch(log_status, stream);
    int status = net_listen(stream, &address, 1, &unused);
    net_close(stream, NULL);
    return status;
}

static LoopOutcome listen_badly(void *context, void *data) {
    Link *link = data;
    listen_on(context, link);
    assert_int_equal(listen_status(context, link->address), UV_EADDRINUSE);
    char long_path[200] = {0};
    memset(long_path, 'x', sizeof long_path - 1);
    assert_int_equal(listen_status(context, (NetAddress){.path = long_path}), UV_EINVAL);
    NetWatch unused = watch(log_status, NULL);
    assert_int_equal(net_connect(link->listener, &link->address, &unused), UV_EISCONN);
    NetStream *other_kind = net_open(((Scene *)context)->loop, true);
    assert_int_equal(net_connect(other_kind, &link->address, &unused), UV_EINVAL);
    net_close(other_kind, NULL);
    /* The loop has to end with the listener still open. */
    net_set_ref(link->listener, false);
    return LOOP_RETURNED;
}

static void bad_addresses_are_refused_at_once(void **state) {
    Scene *scene = *state;
    Link link = {.address.ip = "127.0.0.1"};
    scene_run(scene, listen_badly, &link);
    net_close(link.listener, NULL);
    assert_string_equal(buf_text(&scene->log), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(tcp_carries_a_message),
        SCENE_TEST(a_unix_socket_carries_a_message),
        SCENE_TEST(a_missing_path_is_reported_before_check),
        SCENE_TEST(closing_cancels_a_request),
        SCENE_TEST(bad_addresses_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
