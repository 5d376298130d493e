#include "explore/held.h"

#include "base/text.h"
#include "lang/lang.h"

static void read_hold(HeldList *list, const Holds *holds, MemberId id, TraceEvent event,
                      uint32_t position) {
    const Hold *hold = holds_find(holds, event.sequence);
    if (event.reason == REASON_UNSUPPORTED && !list->obstacle.len) {
        Buf call = {0};
        text_add_safe(&call, event.text, event.text_len);
        lang_add(&list->obstacle,
                 _("this Node cannot be steered, since libuv's use of {call} is out of reach; name "
                   "another with --node=PATH"),
                 {"call", buf_text(&call)});
        buf_done(&call);
    }
    if (!hold || event.reason)
        return;
    Held *held = &list->items[hold - holds->items];
    if (event.stage == STAGE_BEGIN && !held->member)
        *held = (Held){id, event, position, INT64_MAX};
    else if (event.stage == STAGE_END && held->member == id)
        held->ended_us = event.time_us;
}

HeldList held_read(Family *family, const Holds *holds) {
    HeldList list = {.count = holds->count};
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        const Timeline *timeline = family_open(family, id);
        if (!timeline)
            continue;
        for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
            TraceEvent event = timeline_aside(timeline, nth);
            if (event.type == TRACE_HOLD)
                read_hold(&list, holds, id, event, timeline_aside_position(timeline, nth));
        }
        family_close(family, id);
    }
    return list;
}

void held_done(HeldList *list) {
    buf_done(&list->obstacle);
}

bool held_all(const HeldList *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].member)
            return false;
    }
    return true;
}

void held_add_misfit(Buf *out, Family *family, const char *schedule) {
    Holds holds;
    if (holds_parse(&holds, schedule, out) < 0)
        return;
    HeldList list = held_read(family, &holds);
    Holds missed = {0};
    for (size_t i = 0; i < list.count; i++) {
        if (!list.items[i].member)
            missed.items[missed.count++] = holds.items[i];
    }
    if (list.obstacle.len) {
        buf_puts(out, list.obstacle.data);
    } else if (missed.count) {
        Buf names = {0};
        holds_add_text(&names, &missed);
        lang_add(out,
                 _("the schedule does not fit this run: it never came to '{holds}'. Names change "
                   "with the code and with Node's release; explore it again"),
                 {"holds", names.data});
        buf_done(&names);
    }
    held_done(&list);
}
