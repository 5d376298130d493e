/* What the process as a whole does: its output, its uncaught errors, and events such as 'exit'. */
#pragma once

#include "addon/task.h"
#include "base/buf.h"

/* `later`: the thread pool or a child writes it, at a moment that cannot be seen. */
void process_output(Probe *probe, TraceStream stream, const Buf *text, bool later);
/* `error` is the event to write. The throw has unwound whatever was running. */
void process_error(Probe *probe, TraceEvent *error);
/* The loop has run out of work. Unless this is `final`, a 'beforeExit' listener may revive it. */
void process_enter_exit(Probe *probe, bool final);
/* Node calls the listeners of the event named `api`; `listener` is the first of them. */
void process_start_hook(Probe *probe, TraceString api, napi_value listener);
void process_end_hook(Probe *probe);
/* The program has called process.exit(). */
void process_call_exit(Probe *probe);
/* The program draws its first random number, or reads the clock for the first time. */
void process_read_chance(Probe *probe, TraceReason reason);
