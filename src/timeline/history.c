#include "timeline/history.h"

#include "base/mem.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Far beyond what an engine allows, so only a broken producer gets here. */
    MAX_DEPTH = 1 << 16
};

void history_init(History *history) {
    *history = (History){0};
    spool_init(&history->tasks);
    spool_init(&history->runs);
}

void history_done(History *history) {
    spool_done(&history->tasks);
    spool_done(&history->runs);
    free(history->open);
    free(history->frames);
    namesakes_done(&history->namesakes);
}

uint32_t history_task_count(const History *history) {
    return (uint32_t)(history->tasks.len_bytes / sizeof(TimelineTask));
}

TimelineTask *history_task(const History *history, TraceTask task) {
    assert(task < history_task_count(history));
    return (TimelineTask *)history->tasks.data + task;
}

uint32_t history_run_count(const History *history) {
    return (uint32_t)(history->runs.len_bytes / sizeof(TimelineRun));
}

TimelineRun *history_run(const History *history, uint32_t index) {
    assert(index < history_run_count(history));
    return (TimelineRun *)history->runs.data + index;
}

uint32_t history_current_run(const History *history) {
    return history->open_count ? history->open[history->open_count - 1].run : TIMELINE_NEVER;
}

static size_t first_frame(const History *history) {
    return history->open_count ? history->open[history->open_count - 1].first_frame : 0;
}

static HistoryFrame top_frame(const History *history) {
    return history->frame_count > first_frame(history) ? history->frames[history->frame_count - 1]
                                                       : (HistoryFrame){0};
}

TimelineCall history_current_call(const History *history) {
    return top_frame(history).call;
}

TimelineCall history_call_of(const History *history, TraceString name) {
    HistoryFrame top = top_frame(history);
    TimelineCall call = name ? top.call : top.anonymous;
    return call.name == name ? call : (TimelineCall){0};
}

static const char *check_ids(const History *history, const TraceEvent *event) {
    uint32_t count = history_task_count(history);
    if (event->kind && (!trace_type_has_task(event->type) || trace_type_is_aside(event->type) ||
                        event->task != count))
        return "introduces a task out of turn";
    if (!event->kind && (event->task || trace_type_has_task(event->type)) && event->task >= count)
        return "is about an unknown task";
    uint32_t last_cause = count ? count - 1 : 0;
    if (event->parent > last_cause || event->subscriber > last_cause || event->settler > last_cause)
        return "names an unknown task as its cause";
    return NULL;
}

const char *history_check(const History *history, const TraceEvent *event) {
    const char *fault = check_ids(history, event);
    if (fault)
        return fault;
    switch (event->type) {
    case TRACE_PHASE:
        return event->phase ? NULL : "names no phase";
    case TRACE_ENQUEUE:
        return event->queue ? NULL : "names no queue";
    case TRACE_START:
        return history->open_count < MAX_DEPTH ? NULL : "nests too deeply";
    case TRACE_END:
        if (!history->open_count ||
            history_run(history, history_current_run(history))->task != event->task)
            return "ends a task that is not the one running";
        return NULL;
    case TRACE_CALL:
        return history->frame_count < MAX_DEPTH ? NULL : "nests too deeply";
    case TRACE_RETURN:
        return history->frame_count > first_frame(history) ? NULL : "returns from no call";
    default:
        return NULL;
    }
}

bool history_reserve(History *history) {
    return spool_reserve(&history->tasks, sizeof(TimelineTask)) &&
           spool_reserve(&history->runs, sizeof(TimelineRun));
}

static void add_task(History *history, const TraceEvent *event, uint32_t index) {
    TimelineTask *task = spool_grow(&history->tasks, sizeof *task);
    *task = (TimelineTask){
        .kind = event->kind,
        .name = event->name,
        .api = event->api,
        .site = event->site.file ? event->site : top_frame(history).site,
        .excerpt = event->excerpt,
        .call = event->internal ? (TimelineCall){0} : history_current_call(history),
        .parent = event->parent,
        .part = event->part,
        .parent_run = history_current_run(history),
        .created_at = index,
        .named_at = TIMELINE_NEVER,
        .cancelled_at = TIMELINE_NEVER,
        .last_wait_at = TIMELINE_NEVER,
        .last_enqueue_at = TIMELINE_NEVER,
        .first_run = TIMELINE_NEVER,
        .last_run = TIMELINE_NEVER,
        .internal = event->internal,
        .own = event->own,
        .born_internal = event->internal,
        .inferred = event->inferred,
    };
    namesakes_add(&history->namesakes, history_task(history, 0), event->task,
                  event->subscribed ? event->subscriber : event->parent);
}

/* The first name counts, unless a later one shows that Node's own task runs the user's code. */
static void name_task(TimelineTask *task, const TraceEvent *event, uint32_t index) {
    if (task->named_at != TIMELINE_NEVER && (!task->internal || event->internal))
        return;
    task->named_at = index;
    /* A task of Node's that turns out to call the user's function goes by that, even if nameless.
     */
    if (event->name || (task->internal && !event->internal))
        task->name = event->name;
    task->internal = event->internal;
    if (event->site.file)
        task->function_site = event->site;
}

/* `at`, if it came after `since`; otherwise it belongs to an earlier run. */
static uint32_t if_after(uint32_t at, uint32_t since) {
    return since == TIMELINE_NEVER || at > since ? at : TIMELINE_NEVER;
}

static void start_run(History *history, const TraceEvent *event, uint32_t index) {
    TimelineTask *task = history_task(history, event->task);
    uint32_t number = history_run_count(history);
    uint32_t previous_start = TIMELINE_NEVER;
    if (task->last_run == TIMELINE_NEVER) {
        task->first_run = number;
    } else {
        TimelineRun *previous = history_run(history, task->last_run);
        previous->next = number;
        previous_start = previous->started_at;
    }
    task->last_run = number;

    uint32_t enqueued_at = if_after(task->last_enqueue_at, previous_start);
    bool waited_since = task->last_wait_at != TIMELINE_NEVER && task->last_wait_at > enqueued_at;
    TimelineRun *run = spool_grow(&history->runs, sizeof *run);
    *run = (TimelineRun){
        .task = event->task,
        .run = event->run,
        .waited_at = waited_since ? TIMELINE_NEVER : task->last_wait_at,
        .enqueued_at = enqueued_at,
        .started_at = index,
        .ended_at = TIMELINE_NEVER,
        .outer = history_current_run(history),
        .next = TIMELINE_NEVER,
        .turn = history->turn,
        .phase = history->phase,
        .queue = enqueued_at == TIMELINE_NEVER ? QUEUE_NONE : task->last_queue,
    };
    history->open = mem_reserve(history->open, &history->open_capacity, history->open_count + 1,
                                sizeof *history->open);
    history->open[history->open_count++] = (HistoryOpenRun){number, history->frame_count};
}

static uint32_t hash_arguments(const TraceEvent *call) {
    uint32_t hash = 0;
    for (size_t i = 0; i < call->text_len; i++)
        hash = (hash ^ (uint8_t)call->text[i]) * 16777619U;
    return hash;
}

static void push_frame(History *history, const Texts *texts, const TraceEvent *call,
                       uint32_t index) {
    HistoryFrame frame = top_frame(history);
    frame.anonymous = (TimelineCall){0};
    if (call->site.file && !call->internal) {
        /* What the host passes to a callback is no call of the user's. */
        bool is_users_call = frame.site.file || call->resumed;
        frame.site = call->site;
        TimelineCall own = {call->name, frame.call.name, index,
                            is_users_call ? hash_arguments(call) : 0};
        /* The frame of a file's top level is called "(script)" or "(module)". */
        if (!call->name)
            frame.anonymous = own;
        else if (*texts_string(texts, call->name) != '(')
            frame.call = own;
    }
    history->frames = mem_reserve(history->frames, &history->frame_capacity,
                                  history->frame_count + 1, sizeof *history->frames);
    history->frames[history->frame_count++] = frame;
}

void history_apply(History *history, const Texts *texts, const TraceEvent *event, uint32_t index) {
    if (event->kind)
        add_task(history, event, index);
    switch (event->type) {
    case TRACE_PHASE:
        history->phase = event->phase;
        history->turn = event->turn;
        break;
    case TRACE_WAIT:
        history_task(history, event->task)->last_wait_at = index;
        break;
    case TRACE_ENQUEUE:
        history_task(history, event->task)->last_enqueue_at = index;
        history_task(history, event->task)->last_queue = event->queue;
        break;
    case TRACE_CANCEL:
        history_task(history, event->task)->cancelled_at = index;
        break;
    case TRACE_NAME:
        name_task(history_task(history, event->task), event, index);
        break;
    case TRACE_REACT:
        history_task(history, event->task)->subscription = event->subscription;
        break;
    case TRACE_START:
        start_run(history, event, index);
        break;
    case TRACE_END:
        history_run(history, history_current_run(history))->ended_at = index;
        history->frame_count = first_frame(history);
        history->open_count--;
        break;
    case TRACE_CALL:
        push_frame(history, texts, event, index);
        break;
    case TRACE_RETURN:
        history->frame_count--;
        break;
    case TRACE_LINE:
        if (history->frame_count)
            history->frames[history->frame_count - 1].site = event->site;
        break;
    default:
        break;
    }
}
