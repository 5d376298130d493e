/* The messages of a MessagePort. In Chromium they come through a pipe, which is looked at again
 * only after a delivery: so a message that finds its port busy lets other tasks overtake it. */
#include "base/mem.h"
#include "loop/internal.h"

#include <stdlib.h>

/* It exists only while it has a message queued or running. */
typedef struct {
    TableNode entry;
    size_t under_way;
    Chain backlog;
} Port;

typedef struct {
    Task task;
    Port *port;
} Message;

static void send_on(Loop *loop, Message *message, const LoopOrigin *origin) {
    message->port->under_way++;
    task_enqueue(loop, &message->task, origin, QUEUE_TASK, &loop->page.tasks);
}

static void forget(Loop *loop, Port *port) {
    table_remove(&loop->page.ports, &port->entry);
    free(port);
}

TraceTask loop_post_message(Loop *loop, const LoopOrigin *origin, LoopCallback callback,
                            uint32_t port) {
    Message *message = (Message *)task_new(loop, sizeof *message, TASK_MESSAGE, callback);
    message->port = ITEM_OF(table_find(&loop->page.ports, port), Port, entry);
    if (message->port) {
        message->task.ref = true;
        task_wait(loop, &message->task, origin, (TraceEvent){0});
        chain_append(&message->port->backlog, &message->task.link);
    } else {
        message->port = mem_alloc(1, sizeof(Port));
        message->port->entry.key = port;
        table_add(&loop->page.ports, &message->port->entry);
        send_on(loop, message, origin);
    }
    return message->task.entry.key;
}

void ports_deliver(Loop *loop, Task *message) {
    Port *port = ((Message *)message)->port;
    task_run_last(loop, message, NULL);
    loop_checkpoint(loop);
    if (loop->stopped)
        return;
    while (port->backlog.first)
        send_on(loop, (Message *)task_first(&port->backlog), NULL);
    if (--port->under_way == 0)
        forget(loop, port);
}

void ports_done(Loop *loop) {
    size_t cursor = 0;
    for (TableNode *node; (node = table_any(&loop->page.ports, &cursor));)
        forget(loop, ITEM_OF(node, Port, entry));
    table_done(&loop->page.ports);
}
