#include "words/operation.h"

#include "base/text.h"
#include "trace/holds.h"
#include "words/label.h"

#include <string.h>

/* Each is followed by how long. */
static const char *const SLOWNESS[HOLD_SORT_COUNT] = {
    [HOLD_NONE] = "it is held, for",
    [HOLD_WORK] = "the thread pool gets to it late, by",
    [HOLD_RESULT] = "its work is done at once, but its result comes late, by",
    [HOLD_EXIT] = "the child's exit is seen late, by",
    [HOLD_SOCKET] = "what comes in on it arrives late, by",
    [HOLD_MESSAGE] = "its sender stalls just before it, for",
    [HOLD_REPLY] = "the thread stalls just after it, so that messages pile up, for",
    [HOLD_START] = "it stalls before its first line, for",
    [HOLD_TIMER] = "the thread stalls as the timer is set, for",
    [HOLD_DEADLINE] = "the thread stalls as the timer falls due, for",
};

static const char *noun_for(const Timeline *timeline, const TraceEvent *operation) {
    switch ((HoldSort)operation->code) {
    case HOLD_START:
        return "the start of a child process or worker";
    case HOLD_MESSAGE:
    case HOLD_REPLY:
        return operation->code == HOLD_REPLY && operation->sequence % 2 == 0 ? "new Worker"
                                                                             : "a message";
    default:
        break;
    }
    if (operation->inferred || !timeline_task_count(timeline))
        return "an addon's job for the thread pool";
    const TimelineTask *task = timeline_task(timeline, operation->task);
    if (task->api)
        return timeline_string(timeline, task->api);
    switch (task->kind) {
    case KIND_FS:
        return operation->site.file ? "a file request" : "a read of Node's own, as for an import";
    case KIND_DNS:
        return "a lookup";
    case KIND_WORK:
        return "a job for the thread pool";
    case KIND_NET:
        return "a socket";
    case KIND_CHILD:
        return "a child process";
    default:
        return "a timer";
    }
}

void operation_add_name(Buf *out, const Timeline *timeline, const TraceEvent *operation) {
    const char *noun = noun_for(timeline, operation);
    text_add_safe(out, noun, strlen(noun));
    if (operation->site.file) {
        buf_puts(out, " at ");
        label_add_site(out, timeline, operation->site);
    }
}

void operation_add_hold(Buf *out, const TraceEvent *hold) {
    buf_printf(out, "%s ", SLOWNESS[hold->code]);
    text_add_duration(out, hold->delay_us);
}
