#include "run/porter.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "platform/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

/* A connection whose call has not come whole yet. */
typedef struct Caller {
    LIST_ENTRY(Caller) link;
    Porter *porter;
    uv_poll_t poll;
    int socket;
    DoorCall call;
    size_t heard_bytes;
} Caller;

struct Porter {
    uv_poll_t poll;
    PlatformListener listener;
    Buf stranger;
    LIST_HEAD(, Caller) callers;
    PorterOnCall *on_call;
    void *context;
};

static void free_owner(uv_handle_t *handle) {
    free(handle->data);
}

static void forget(Caller *caller) {
    LIST_REMOVE(caller, link);
    uv_close((uv_handle_t *)&caller->poll, free_owner);
}

static void turn_away(int socket) {
    door_answer(socket, -1, (DoorPass){0});
    close(socket);
}

static bool is_stranger(const Caller *caller) {
    return caller->heard_bytes >= DOOR_VERSION_BYTES &&
           strncmp(caller->call.version, door_version(), DOOR_VERSION_BYTES) != 0;
}

static void hear(Caller *caller) {
    Porter *porter = caller->porter;
    DoorCall *call = &caller->call;
    ssize_t got = read(caller->socket, (char *)call + caller->heard_bytes,
                       sizeof *call - caller->heard_bytes);
    bool open = got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
    caller->heard_bytes += got > 0 ? (size_t)got : 0;
    bool whole = caller->heard_bytes == sizeof *call;
    if (open && !whole && !is_stranger(caller))
        return;

    forget(caller);
    if (is_stranger(caller)) {
        buf_truncate(&porter->stranger, 0);
        text_add_safe(&porter->stranger, call->version, strnlen(call->version, DOOR_VERSION_BYTES));
        whole = false;
    }
    call->text[DOOR_TEXT_BYTES - 1] = '\0';
    if (!whole || !porter->on_call(porter->context, call, caller->socket))
        turn_away(caller->socket);
}

static void on_caller_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    hear(poll->data);
}

static void stop_listening(Porter *porter) {
    uv_poll_stop(&porter->poll);
    platform_stop_listening(&porter->listener);
}

static void accept_callers(Porter *porter) {
    for (int socket = 0; (socket = platform_accept(porter->listener.socket)) >= 0;) {
        Caller *caller = mem_alloc(1, sizeof *caller);
        *caller = (Caller){.porter = porter, .socket = socket};
        uv_poll_init(porter->poll.loop, &caller->poll, socket);
        caller->poll.data = caller;
        uv_poll_start(&caller->poll, UV_READABLE, on_caller_readable);
        LIST_INSERT_HEAD(&porter->callers, caller, link);
        hear(caller);
    }
    /* With no descriptor to answer on, callers are better refused than left to wait. */
    if (errno == EMFILE || errno == ENFILE)
        stop_listening(porter);
}

static void on_listener_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    accept_callers(poll->data);
}

Porter *porter_open(uv_loop_t *loop, PorterOnCall *on_call, void *context, Buf *error) {
    PlatformListener listener;
    if (platform_listen(&listener) < 0) {
        lang_add(error, _("cannot open a socket for the program to reach: {reason}"),
                 {"reason", strerror(errno)});
        return NULL;
    }
    Porter *porter = mem_alloc(1, sizeof *porter);
    *porter = (Porter){.listener = listener, .on_call = on_call, .context = context};
    uv_poll_init(loop, &porter->poll, listener.socket);
    porter->poll.data = porter;
    uv_poll_start(&porter->poll, UV_READABLE, on_listener_readable);
    return porter;
}

const char *porter_address(const Porter *porter) {
    return porter->listener.address;
}

void porter_catch_up(Porter *porter) {
    for (Caller *caller = LIST_FIRST(&porter->callers), *next = NULL; caller; caller = next) {
        next = LIST_NEXT(caller, link);
        hear(caller);
    }
    accept_callers(porter);
}

const char *porter_stranger(const Porter *porter) {
    return porter->stranger.data;
}

void porter_close(Porter *porter) {
    if (!porter)
        return;
    while (!LIST_EMPTY(&porter->callers)) {
        Caller *caller = LIST_FIRST(&porter->callers);
        forget(caller);
        close(caller->socket);
    }
    stop_listening(porter);
    buf_done(&porter->stranger);
    uv_close((uv_handle_t *)&porter->poll, free_owner);
}
