/* The HTTP requests that the program makes. Each is an aside of its own, for it is no task: it may
 * wait for a socket, and a socket carries many. */
#pragma once

#include "addon/task.h"

/* `event` has the stage and what goes with it, and its sequence unless it begins one. `socket_id`
 * is the async id of the socket that carries the request, or 0. Returns the sequence. */
uint32_t outgoing_note(Probe *probe, TraceEvent *event, uint64_t socket_id);
