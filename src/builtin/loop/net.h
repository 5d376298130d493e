/* Servers and sockets on TCP and Unix paths, as libuv streams.
 *
 * Each thing that a stream waits for is a task, which runs in whichever phase libuv reports it:
 * mostly poll, but pending for what libuv settles at once and defers, and close for a closing.
 * Errors are libuv's negative codes; after one, the callback is neither run nor released. */
#pragma once

#include "loop/io.h"

#include <netinet/in.h>

typedef struct NetStream NetStream;

/* What a stream's callback is being told. */
typedef struct {
    int status;        /* 0 or an error, which is UV_EOF at the end of the input */
    const char *bytes; /* what a read brought */
    size_t len;
    NetStream *accepted; /* a listener's new connection, which the callback has to close in time */
} NetResult;

typedef struct {
    const char *path; /* of a Unix socket; NULL for TCP */
    const char *ip;   /* in figures, version 4 or 6 */
    int port;
} NetAddress;

typedef struct {
    char ip[INET6_ADDRSTRLEN];
    int port;
} NetEndpoint;

typedef struct {
    LoopOrigin origin;
    LoopCallback callback;
} NetWatch;

NetStream *net_open(Loop *loop, bool unix_path);
/* Ends every wait, with UV_ECANCELED for requests. `watch`, unless NULL, runs in the close phase;
 * the stream is freed after that. Every stream must be closed, once, before loop_free(). */
void net_close(NetStream *stream, const NetWatch *watch);
/* Valid while one of the stream's callbacks runs. */
const NetResult *net_result(const NetStream *stream);

/* `watch` runs for each connection. */
int net_listen(NetStream *stream, const NetAddress *address, int backlog, const NetWatch *watch);
int net_connect(NetStream *stream, const NetAddress *address, const NetWatch *watch);
/* `watch` runs for each piece of input, and last for its end or an error. */
int net_read_start(NetStream *stream, const NetWatch *watch);
void net_read_stop(NetStream *stream);
/* Returns how many bytes the kernel took at once, which may be 0, or an error. */
int net_try_write(NetStream *stream, const void *bytes, size_t len);
/* Sends a copy of `bytes`. */
int net_write(NetStream *stream, const void *bytes, size_t len, const NetWatch *watch);
/* Ends the output, once all of it has been sent. */
int net_shutdown(NetStream *stream, const NetWatch *watch);

/* Whether listening or reading keeps the loop alive. */
void net_set_ref(NetStream *stream, bool ref);
/* These three are for TCP. */
int net_set_no_delay(NetStream *stream, bool enable);
int net_set_keep_alive(NetStream *stream, bool enable, unsigned delay_s);
int net_endpoint(const NetStream *stream, bool remote, NetEndpoint *endpoint);

/* 4 or 6 for an address in figures, and 0 for any other text. */
int net_ip_version(const char *text);

typedef struct {
    char *host;
    int status;
    char ip[INET6_ADDRSTRLEN]; /* version 4 where the host has both */
} NetLookup;

/* Looks `host` up on the thread pool, then runs `callback` in the poll phase. Its `data` must point
 * to the NetLookup, which may be the first member of something larger. */
TraceTask net_lookup(Loop *loop, const LoopOrigin *origin, LoopCallback callback);
