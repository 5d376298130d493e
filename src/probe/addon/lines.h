/* The calls and statements that the user's own code tells of, once preload/lines/ has rewritten it.
 *
 * They go on the same stack as samples, which then add only what lies above the user's code, or
 * below all of it. The code says nothing as it awaits: the promise hook sees that. Whatever it
 * fails to say is mended when it next speaks, since it names its frame every time.
 *
 * Each callback has the built-in loop's budget, past which it is sampled. The thread has one too,
 * which comes back with time: a busy program is slowed little, and an idle server is always
 * followed.
 */
#pragma once

#include "addon/places.h"

typedef struct {
    bool are_wanted;
    int32_t *following; /* shared with frames.js; NULL if nothing is rewritten */
    uint32_t steps;     /* spent by the running callback */
    int64_t left;       /* of the thread's budget */
    int64_t filled_at_us;
    bool has_run_dry;
} Lines;

static inline bool lines_are_followed(const Lines *lines) {
    return lines->following && *lines->following;
}

/* `following` is an Int32Array. */
void lines_start(Probe *probe, napi_value following);
void lines_stop(Probe *probe);
/* The outermost run has begun. */
void lines_begin_run(Probe *probe);

/* `id` is 0 for a function whose parameters are still being worked out: its body enters it again.
 */
void lines_enter(Probe *probe, uint32_t id, const Place *function, const Buf *arguments);
/* Returns whether the frame has yet to be given variables. */
bool lines_step(Probe *probe, uint32_t id, const Place *statement);
/* The frame is back from a pause, for the `reason` of an await or a yield. */
void lines_resume(Probe *probe, uint32_t id, TraceReason reason, const Place *place);
/* Returns the id of the frame that is then on top, or 0. */
uint32_t lines_leave(Probe *probe, uint32_t id, TraceReason reason, const Place *place);
void lines_show_variables(Probe *probe, uint32_t id, const Buf *json);
/* Says that a file of the user's runs as it is, and why. */
void lines_tell_sampled(Probe *probe, TraceString file, const Buf *why);
