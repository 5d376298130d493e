#include "loop/net.h"

#include "base/mem.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

/* Task 0 is the main script, so no watch has this id. */
static const TraceTask NO_WATCH = 0;

struct NetStream {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_pipe_t pipe;
    } uv;
    Loop *loop;
    TraceTask input; /* the watch for connections, or for data */
    TraceTask closing;
    NetResult result;
};

/* Something asked of a stream that libuv answers once. */
typedef struct {
    union {
        uv_connect_t connect;
        uv_write_t write;
        uv_shutdown_t shutdown;
    } uv;
    NetStream *stream;
    TraceTask task;
    char bytes[];
} Request;

static bool is_unix(const NetStream *stream) {
    return stream->uv.handle.type == UV_NAMED_PIPE;
}

static void fire(NetStream *stream, TraceTask task, NetResult result, bool again) {
    stream->result = result;
    loop_fire(stream->loop, task, again);
}

NetStream *net_open(Loop *loop, bool unix_path) {
    NetStream *stream = mem_alloc(1, sizeof *stream);
    if (unix_path)
        uv_pipe_init(loop_uv(loop), &stream->uv.pipe, false);
    else
        uv_tcp_init(loop_uv(loop), &stream->uv.tcp);
    stream->uv.handle.data = stream;
    stream->loop = loop;
    loop_count_socket(loop, +1);
    return stream;
}

static void on_closed(uv_handle_t *handle) {
    NetStream *stream = handle->data;
    if (stream->closing != NO_WATCH)
        fire(stream, stream->closing, (NetResult){0}, false);
    free(stream);
}

static void cancel_input(NetStream *stream) {
    if (stream->input != NO_WATCH)
        loop_cancel(stream->loop, stream->input);
    stream->input = NO_WATCH;
}

void net_close(NetStream *stream, const NetWatch *watch) {
    cancel_input(stream);
    if (watch) {
        stream->closing = loop_watch(stream->loop, &watch->origin, watch->callback);
        loop_ready(stream->loop, stream->closing, QUEUE_CLOSE);
    }
    loop_count_socket(stream->loop, -1);
    uv_close(&stream->uv.handle, on_closed);
}

const NetResult *net_result(const NetStream *stream) {
    return &stream->result;
}

/* Input: connections and data. */

static int watch_input(NetStream *stream, const NetWatch *watch, int status) {
    if (status < 0)
        return status;
    stream->input = loop_watch(stream->loop, &watch->origin, watch->callback);
    if (!uv_has_ref(&stream->uv.handle))
        loop_set_ref(stream->loop, stream->input, false);
    return 0;
}

/* Also checks that `stream` can take the address: it is of that kind, and has none yet. */
static int parse_address(const NetStream *stream, const NetAddress *address,
                         struct sockaddr_storage *parsed) {
    uv_os_fd_t fd;
    if (uv_fileno(&stream->uv.handle, &fd) == 0)
        return UV_EISCONN;
    if (is_unix(stream) != (address->path != NULL))
        return UV_EINVAL;
    if (address->path) {
        /* libuv would cut a long path short, and so use another file. */
        return strlen(address->path) < sizeof((struct sockaddr_un){0}.sun_path) ? 0 : UV_EINVAL;
    }
    if (net_ip_version(address->ip) == 6)
        return uv_ip6_addr(address->ip, address->port, (struct sockaddr_in6 *)parsed);
    return uv_ip4_addr(address->ip, address->port, (struct sockaddr_in *)parsed);
}

static void on_connection(uv_stream_t *listener, int status) {
    NetStream *stream = listener->data;
    NetStream *accepted = NULL;
    if (status == 0) {
        accepted = net_open(stream->loop, is_unix(stream));
        status = uv_accept(listener, &accepted->uv.stream);
    }
    if (accepted && (status < 0 || loop_stopped(stream->loop))) {
        net_close(accepted, NULL);
        accepted = NULL;
    }
    fire(stream, stream->input, (NetResult){.status = status, .accepted = accepted}, true);
}

int net_listen(NetStream *stream, const NetAddress *address, int backlog, const NetWatch *watch) {
    struct sockaddr_storage parsed;
    int status = parse_address(stream, address, &parsed);
    if (status == 0) {
        status = is_unix(stream) ? uv_pipe_bind(&stream->uv.pipe, address->path)
                                 : uv_tcp_bind(&stream->uv.tcp, (struct sockaddr *)&parsed, 0);
    }
    if (status == 0)
        status = uv_listen(&stream->uv.stream, backlog, on_connection);
    return watch_input(stream, watch, status);
}

static void on_allocate(uv_handle_t *handle, size_t suggested_len, uv_buf_t *room) {
    (void)handle;
    *room = uv_buf_init(mem_resize(NULL, suggested_len, 1), (unsigned)suggested_len);
}

static void on_read(uv_stream_t *source, ssize_t count, const uv_buf_t *room) {
    NetStream *stream = source->data;
    TraceTask task = stream->input;
    if (count > 0) {
        fire(stream, task, (NetResult){.bytes = room->base, .len = (size_t)count}, true);
    } else if (count < 0) {
        stream->input = NO_WATCH;
        uv_read_stop(source);
        fire(stream, task, (NetResult){.status = (int)count}, false);
    }
    free(room->base);
}

int net_read_start(NetStream *stream, const NetWatch *watch) {
    return watch_input(stream, watch, uv_read_start(&stream->uv.stream, on_allocate, on_read));
}

void net_read_stop(NetStream *stream) {
    uv_read_stop(&stream->uv.stream);
    cancel_input(stream);
}

/* Requests. */

static Request *request_new(NetStream *stream, size_t len) {
    Request *request = mem_alloc(1, sizeof *request + len);
    request->stream = stream;
    return request;
}

/* Takes what libuv said on being asked. */
static int request_started(Request *request, const NetWatch *watch, int status) {
    if (status < 0) {
        free(request);
        return status;
    }
    request->task = loop_watch(request->stream->loop, &watch->origin, watch->callback);
    return 0;
}

static void request_finished(Request *request, int status) {
    fire(request->stream, request->task, (NetResult){.status = status}, false);
    free(request);
}

static void on_connected(uv_connect_t *request, int status) {
    request_finished((Request *)request, status);
}

static void on_written(uv_write_t *request, int status) {
    request_finished((Request *)request, status);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    request_finished((Request *)request, status);
}

int net_connect(NetStream *stream, const NetAddress *address, const NetWatch *watch) {
    Request *request = request_new(stream, 0);
    uv_connect_t *connect = &request->uv.connect;
    struct sockaddr_storage parsed;
    int status = parse_address(stream, address, &parsed);
    if (status == 0 && is_unix(stream))
        uv_pipe_connect(connect, &stream->uv.pipe, address->path, on_connected);
    else if (status == 0)
        status = uv_tcp_connect(connect, &stream->uv.tcp, (struct sockaddr *)&parsed, on_connected);
    return request_started(request, watch, status);
}

int net_try_write(NetStream *stream, const void *bytes, size_t len) {
    uv_buf_t piece = uv_buf_init((char *)bytes, (unsigned)len);
    int count = uv_try_write(&stream->uv.stream, &piece, 1);
    return count == UV_EAGAIN ? 0 : count;
}

int net_write(NetStream *stream, const void *bytes, size_t len, const NetWatch *watch) {
    Request *request = request_new(stream, len);
    uv_buf_t piece = uv_buf_init(memcpy(request->bytes, bytes, len), (unsigned)len);
    int status = uv_write(&request->uv.write, &stream->uv.stream, &piece, 1, on_written);
    return request_started(request, watch, status);
}

int net_shutdown(NetStream *stream, const NetWatch *watch) {
    Request *request = request_new(stream, 0);
    int status = uv_shutdown(&request->uv.shutdown, &stream->uv.stream, on_shut_down);
    return request_started(request, watch, status);
}

/* Settings and addresses. */

void net_set_ref(NetStream *stream, bool ref) {
    (ref ? uv_ref : uv_unref)(&stream->uv.handle);
    if (stream->input != NO_WATCH)
        loop_set_ref(stream->loop, stream->input, ref);
}

int net_set_no_delay(NetStream *stream, bool enable) {
    return is_unix(stream) ? UV_ENOTSUP : uv_tcp_nodelay(&stream->uv.tcp, enable);
}

int net_set_keep_alive(NetStream *stream, bool enable, unsigned delay_s) {
    return is_unix(stream) ? UV_ENOTSUP : uv_tcp_keepalive(&stream->uv.tcp, enable, delay_s);
}

int net_endpoint(const NetStream *stream, bool remote, NetEndpoint *endpoint) {
    if (is_unix(stream))
        return UV_ENOTSUP;
    struct sockaddr_in6 address; /* the larger of the two, with its port in the same place */
    int len = sizeof address;
    int status = (remote ? uv_tcp_getpeername
                         : uv_tcp_getsockname)(&stream->uv.tcp, (struct sockaddr *)&address, &len);
    if (status < 0)
        return status;
    endpoint->port = ntohs(address.sin6_port);
    return uv_ip_name((struct sockaddr *)&address, endpoint->ip, sizeof endpoint->ip);
}

int net_ip_version(const char *text) {
    struct in6_addr parsed;
    if (uv_inet_pton(AF_INET, text, &parsed) == 0)
        return 4;
    return uv_inet_pton(AF_INET6, text, &parsed) == 0 ? 6 : 0;
}

static void look_up(void *data) {
    NetLookup *lookup = data;
    struct addrinfo *found;
    int failure =
        getaddrinfo(lookup->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure) {
        lookup->status = failure == EAI_AGAIN ? UV_EAI_AGAIN : UV_EAI_NONAME;
        return;
    }
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    lookup->status = uv_ip_name(chosen->ai_addr, lookup->ip, sizeof lookup->ip);
    freeaddrinfo(found);
}

TraceTask net_lookup(Loop *loop, const LoopOrigin *origin, LoopCallback callback) {
    return loop_request(loop, origin, callback, (LoopWork){.work = look_up});
}
