#include "timeline/outgoing.h"

#include <assert.h>
#include <sys/param.h>

uint32_t outgoing_count(const Spool *requests) {
    return (uint32_t)(requests->len_bytes / sizeof(TimelineOutgoing));
}

TimelineOutgoing *outgoing_get(const Spool *requests, uint32_t sequence) {
    assert(sequence >= 1 && sequence <= outgoing_count(requests));
    return (TimelineOutgoing *)requests->data + (sequence - 1);
}

const char *outgoing_check(const Spool *requests, const TraceEvent *event) {
    uint32_t count = outgoing_count(requests);
    if (event->stage == STAGE_BEGIN)
        return event->sequence == count + 1 ? NULL : "begins a request out of turn";
    bool is_waiting = event->sequence && event->sequence <= count &&
                      outgoing_get(requests, event->sequence)->ended_at == TIMELINE_NEVER;
    return is_waiting ? NULL : "is about no request that is waiting";
}

static void begin(Spool *requests, TimelineText name, TimelineMoment now) {
    uint32_t count = outgoing_count(requests);
    uint32_t oldest = count ? outgoing_get(requests, count)->oldest_waiting : 1;
    while (oldest <= count && outgoing_get(requests, oldest)->ended_at != TIMELINE_NEVER)
        oldest++;
    TimelineOutgoing *request = spool_grow(requests, sizeof *request);
    *request = (TimelineOutgoing){
        .name = name, .began = now, .ended_at = TIMELINE_NEVER, .oldest_waiting = oldest};
}

void outgoing_apply(Spool *requests, const TraceEvent *event, TimelineMoment now,
                    const char *text) {
    if (event->stage == STAGE_BEGIN)
        begin(requests, (TimelineText){text, event->text_len}, now);
    TimelineOutgoing *request = outgoing_get(requests, event->sequence);
    if (event->task)
        request->socket = event->task;
    if (event->stage == STAGE_END)
        request->ended_at = now.position;
}

static uint32_t count_begun_before(const Spool *requests, uint32_t position) {
    uint32_t low = 0;
    for (uint32_t high = outgoing_count(requests); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (outgoing_get(requests, middle + 1)->began.position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t outgoing_next_waiting(const Spool *requests, uint32_t position, uint32_t after) {
    uint32_t last = count_begun_before(requests, position);
    if (!last)
        return 0;
    for (uint32_t at = MAX(after + 1, outgoing_get(requests, last)->oldest_waiting); at <= last;
         at++)
        if (outgoing_get(requests, at)->ended_at >= position)
            return at;
    return 0;
}
