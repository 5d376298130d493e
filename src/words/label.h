/* What a task or a place is called, alike in every panel and report. The text is safe to print, and
 * in the language in use. */
#pragma once

#include "base/buf.h"
#include "lang/lang.h"
#include "timeline/async_stack.h"

/* The name of a task's function going by the events before `horizon`, or 0 if it has none. */
TraceString label_task_name(const Timeline *timeline, TraceTask task, uint32_t horizon);
/* "foo", "wait(300)", "() => log('a')" or "timeout on line 3"; and if a namesake waits at the same
 * time, what tells them apart: "wait(300) in boil", "foo (2nd)". What came at event `horizon` or
 * later is not used; pass TIMELINE_NEVER for all that is known. */
void label_add_task(Buf *out, const Timeline *timeline, TraceTask id, uint32_t horizon);
/* What scripts may call the task, in any language: its function's name, or else its kind and line
 * ("timeout:3"). Several can have one handle. */
void label_add_task_handle(Buf *out, const Timeline *timeline, TraceTask id);
/* "wait(300)" for the call event `called_at`; only the name if it has no arguments. */
void label_add_call(Buf *out, const Timeline *timeline, TraceString name, uint32_t called_at);
/* False for no name, and for what the frame of a file's top level is called, such as "(module)". */
bool label_is_function(const Timeline *timeline, TraceString name);
/* "await in load", "setTimeout in retry", "called from main". */
void label_add_async_frame(Buf *out, const Timeline *timeline, const AsyncFrame *frame);
/* Puts the label that `out` has from byte `start` on into `text`, a message with {label} and the
 * other slots given. */
#define label_qualify(out, start, text, ...) \
    label_refill(out, start, text, (Slot[]){{"label", ""}, __VA_ARGS__ __VA_OPT__(, ){0}})
void label_refill(Buf *out, size_t start, const char *text, Slot *slots);
/* The same for "{label} in {function}". */
void label_qualify_in(Buf *out, size_t start, const Timeline *timeline, TraceString function);
/* "app.js:12", or nothing for an unknown place. */
void label_add_site(Buf *out, const Timeline *timeline, TraceSite site);
/* The name of a test, a request or a process in at most `width_cols`. It is cut near its start,
 * since those that belong together differ at their ends. */
void label_add_part_name(Buf *out, TimelineText name, size_t width_cols);
/* A label in at most `width_cols`, cut likewise unless its end is missing already. An arrow
 * function loses its head, "then(…log(1))", or else its end. */
void label_add_cut(Buf *out, const char *label, size_t width_cols);
/* The text of a `choice` or a `finish`, which a trace keeps in English. */
void label_add_reason(Buf *out, const TraceEvent *event);
/* The first line of an error, translated if it is a hint of loopscope's own, such as on what a host
 * lacks. It is not yet safe to print. */
void label_add_error_line(Buf *out, const TraceEvent *error, TimelineText line);
/* How the run ended, as what is said of it, of no gender: "exited with code 1", "stopped at the
 * limit of …". */
void label_add_finish(Buf *out, const TraceEvent *finish);
/* A sentence on what an answer from this trace leaves out; nothing if the trace is complete. */
void label_add_gap(Buf *out, const Timeline *timeline);
