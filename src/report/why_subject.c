#include "report/why_subject.h"

#include <string.h>

enum {
    /* The statement behind an event is looked for this many events back. */
    MAX_EVENTS_TO_STATEMENT = 4096
};

WhySubjectKind why_subject_kind(const Timeline *timeline, WhySubject subject) {
    TraceType type = timeline_event(timeline, subject.event).type;
    if (type == TRACE_OUTPUT || type == TRACE_ERROR) {
        return SUBJECT_LINE;
    }
    return type == TRACE_CALL ? SUBJECT_CALL : SUBJECT_CALLBACK;
}

TimelineText why_subject_line(const Timeline *timeline, WhySubject subject) {
    TraceEvent event = timeline_event(timeline, subject.event);
    if (subject.offset >= event.text_len) {
        return (TimelineText){"", 0};
    }
    TimelineText line = {event.text + subject.offset, event.text_len - subject.offset};
    const char *newline = memchr(line.text, '\n', line.len);
    line.len = newline != NULL ? (size_t)(newline - line.text) : line.len;
    return line;
}

TraceSite why_subject_site(const Timeline *timeline, WhySubject subject) {
    TraceEvent own = timeline_event(timeline, subject.event);
    if (own.type != TRACE_CALL && own.site.file != 0) {
        return own.site;
    }
    uint32_t finished = 0; /* calls that had returned, whose lines are not the one */
    for (uint32_t at = subject.event; at-- > 0 && subject.event - at < MAX_EVENTS_TO_STATEMENT;) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type == TRACE_START || event.type == TRACE_SKIP) {
            break;
        }
        if (event.type == TRACE_RETURN) {
            finished++;
        } else if (event.type == TRACE_CALL && finished > 0) {
            finished--;
        } else if ((event.type == TRACE_LINE || event.type == TRACE_CALL) && finished == 0 &&
                   event.site.file != 0 && !event.internal) {
            return event.site;
        }
    }
    return (TraceSite){0};
}

TracePart why_subject_part(const Timeline *timeline, WhySubject subject) {
    TraceEvent event = timeline_event(timeline, subject.event);
    if (event.type == TRACE_WAIT || event.type == TRACE_ENQUEUE) {
        return timeline_task(timeline, event.task)->part;
    }
    uint32_t at = subject.event;
    if (event.type == TRACE_START) {
        /* A runner or a server enters the part before it calls the function that names the run. */
        uint32_t named_at = timeline_task(timeline, event.task)->named_at;
        const TimelineRun *run = timeline_run(timeline, timeline_run_around(timeline, at));
        at = named_at > at && named_at < run->ended_at ? named_at : at;
    }
    return timeline_part_at(timeline, at);
}

/* Nodes are added from the last to the first, so the head is known only at the end. */
typedef struct {
    WhyEntry tail[WHY_LIST_TAIL];
    WhyEntry head[WHY_LIST_HEAD]; /* a ring */
    uint32_t count;
    uint32_t folded;
} Gathering;

static WhyEntry *entry_at(Gathering *list, uint32_t nth) {
    return nth < WHY_LIST_TAIL ? &list->tail[nth] : &list->head[nth % WHY_LIST_HEAD];
}

static void gather(Gathering *list, const OrderGraph *graph, uint32_t node, bool all) {
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[node].task);
    if (!all && task->internal) {
        list->folded++;
        return;
    }
    if (list->count > 0) {
        WhyEntry *last = entry_at(list, list->count - 1);
        const TimelineTask *like = timeline_task(graph->timeline, graph->nodes[last->node].task);
        if (like->kind == task->kind && like->name == task->name && like->api == task->api &&
            task->site.line != 0 && memcmp(&like->site, &task->site, sizeof task->site) == 0) {
            last->times++;
            return;
        }
    }
    *entry_at(list, list->count++) = (WhyEntry){node, 1};
}

static WhyList gathered(Gathering *from) {
    WhyList list = {.folded = from->folded};
    for (uint32_t i = from->count; i-- > 0;) {
        if (i < WHY_LIST_TAIL || list.count < WHY_LIST_HEAD) {
            list.entries[list.count++] = *entry_at(from, i);
        } else {
            list.left_out++;
        }
    }
    return list;
}

/* A timer is ready once it is due, whenever the loop comes to notice. */
static void find_ready(const OrderGraph *graph, uint32_t index, WhyHistory *history) {
    const Timeline *timeline = graph->timeline;
    const OrderNode *node = &graph->nodes[index];
    uint32_t queued_at = index < graph->run_count
                             ? timeline_run(timeline, index)->enqueued_at
                             : timeline_task(timeline, node->task)->last_enqueue_at;
    history->ready_at = queued_at >= node->made_at ? queued_at : TIMELINE_NEVER;
    if (history->ready_at == TIMELINE_NEVER) {
        return;
    }
    history->ready_us = timeline_event(timeline, queued_at).time_us;
    int64_t due_us = timeline_event(timeline, node->made_at).due_us;
    if (order_is_timer(node) && due_us < history->ready_us) {
        history->ready_at = timeline_event_at_time(timeline, due_us, node->made_at, queued_at);
        history->ready_us = due_us;
    }
}

WhyHistory why_history(const OrderGraph *graph, uint32_t node, bool all) {
    WhyHistory history = {0};
    Gathering causes = {0};
    for (uint32_t at = node; at != TIMELINE_NEVER; at = graph->nodes[at].maker) {
        gather(&causes, graph, at, all || at == node);
    }
    history.causes = gathered(&causes);

    find_ready(graph, node, &history);
    Gathering ahead = {0};
    for (uint32_t run = node < graph->run_count ? node : graph->run_count; run-- > 0;) {
        const TimelineRun *info = timeline_run(graph->timeline, run);
        if (info->ended_at < history.ready_at || history.ready_at == TIMELINE_NEVER) {
            break;
        }
        if (info->started_at < graph->nodes[node].left_at) {
            gather(&ahead, graph, run, all);
        }
    }
    history.ahead = gathered(&ahead);
    return history;
}

const char *why_subject_name(Phrases *words, const OrderGraph *graph, WhySubject subject,
                             uint32_t beside) {
    WhySubjectKind kind = why_subject_kind(graph->timeline, subject);
    if (kind == SUBJECT_LINE) {
        TimelineText line = why_subject_line(graph->timeline, subject);
        return phrase_say(words, _("\"{text}\""),
                          {"text", phrase_text(words, line.text, line.len)});
    }
    if (kind == SUBJECT_CALL) {
        TraceString name = timeline_event(graph->timeline, subject.event).name;
        return phrase_printf(words, "%s()", phrase_string(words, name));
    }
    return order_name(words, graph, order_graph_node_at(graph, subject.event), beside);
}

TraceSite why_node_site(const OrderGraph *graph, uint32_t node) {
    const TimelineTask *task = timeline_task(graph->timeline, graph->nodes[node].task);
    return task->site.file != 0 || task->kind == KIND_AWAIT ? task->site : task->function_site;
}

const char *why_node_origin(Phrases *words, const OrderGraph *graph, uint32_t node) {
    const OrderNode *info = &graph->nodes[node];
    const TimelineTask *task = timeline_task(graph->timeline, info->task);
    const char *kind = phrase_kind(words, info->task);
    const char *api = phrase_string(words, task->api);
    if (info->kind == KIND_HOOK) {
        return phrase_say(words, _("a listener for {event}"), {"event", api});
    }
    if (info->kind == KIND_EVENT && graph->host == HOST_BROWSER && task->site.file == 0) {
        return _("an event that the browser fires, not the script");
    }
    uint32_t by = order_is_reaction(info) ? info->subscriber : task->parent_run;
    if (by >= graph->run_count) {
        return phrase_placed(words, kind, why_node_site(graph, node));
    }
    const char *text = info->kind == KIND_AWAIT
                           ? _("the code after an await{at}, reached in {callback}")
                       : task->api ? _("{kind}, scheduled by {callback} with {api}(){at}")
                                   : _("{kind}, scheduled by {callback}{at}");
    return phrase_say(words, text, {"kind", kind}, {"callback", order_name(words, graph, by, node)},
                      {"api", api}, {"at", phrase_at(words, task->site)});
}

bool why_is_before(const Order *order, WhySubject a, WhySubject b) {
    if (a.event == b.event) {
        return a.offset < b.offset;
    }
    return order_observed(order_moment(order, a.event), order_moment(order, b.event));
}

WhyVerdict why_verdict(const OrderGraph *graph, const OrderDecision *decision) {
    if (!decision->guaranteed || decision->second.node >= graph->run_count) {
        return WHY_NOT_GUARANTEED;
    }
    return decision->unless.count > 0 ? WHY_UNLESS : WHY_GUARANTEED;
}
