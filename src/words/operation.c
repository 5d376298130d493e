#include "words/operation.h"

#include "base/text.h"
#include "trace/holds.h"
#include "words/label.h"

#include <string.h>

static const char *const SLOWNESS[HOLD_SORT_COUNT] = {
    [HOLD_NONE] = N_("it is held, for {time}"),
    [HOLD_WORK] = N_("the thread pool gets to it late, by {time}"),
    [HOLD_RESULT] = N_("its work is done at once, but its result comes late, by {time}"),
    [HOLD_EXIT] = N_("the child's exit is seen late, by {time}"),
    [HOLD_SOCKET] = N_("what comes in on it arrives late, by {time}"),
    [HOLD_MESSAGE] = N_("its sender stalls just before it, for {time}"),
    [HOLD_REPLY] = N_("the thread stalls just after it, so that messages pile up, for {time}"),
    [HOLD_START] = N_("it stalls before its first line, for {time}"),
    [HOLD_TIMER] = N_("the thread stalls as the timer is set, for {time}"),
    [HOLD_DEADLINE] = N_("the thread stalls as the timer falls due, for {time}"),
};

static const char *noun_for(const Timeline *timeline, const TraceEvent *operation) {
    switch ((HoldSort)operation->code) {
    case HOLD_START:
        return _("the start of a child process or worker");
    case HOLD_MESSAGE:
    case HOLD_REPLY:
        return operation->code == HOLD_REPLY && operation->sequence % 2 == 0 ? "new Worker"
                                                                             : _("a message");
    default:
        break;
    }
    if (operation->inferred || !timeline_task_count(timeline))
        return _("an addon's job for the thread pool");
    const TimelineTask *task = timeline_task(timeline, operation->task);
    if (task->api)
        return timeline_string(timeline, task->api);
    switch (task->kind) {
    case KIND_FS:
        return operation->site.file ? _("a file request")
                                    : _("a read of Node's own, as for an import");
    case KIND_DNS:
        return _("a lookup");
    case KIND_WORK:
        return _("a job for the thread pool");
    case KIND_NET:
        return _("a socket");
    case KIND_CHILD:
        return _("a child process");
    default:
        return _("a timer");
    }
}

void operation_add_name(Buf *out, const Timeline *timeline, const TraceEvent *operation) {
    const char *noun = noun_for(timeline, operation);
    size_t start = out->len;
    text_add_safe(out, noun, strlen(noun));
    Buf place = {0};
    label_add_site(&place, timeline, operation->site);
    if (place.len)
        label_qualify(out, start, _("{label} at {place}"), {"place", place.data});
    buf_done(&place);
}

void operation_add_hold(Buf *out, const TraceEvent *hold) {
    lang_add(out, _(SLOWNESS[hold->code]), {"time", DURATION(hold->delay_us)});
}
