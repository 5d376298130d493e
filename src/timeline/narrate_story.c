#include "timeline/narrate_story.h"

enum {
    US_PER_MS = 1000,
    /* How many entries of a queue are searched for one that is not folded away. */
    MAX_ENTRIES_SEARCHED = 64,
};

/* Looks for a visible task in the queues from `first` to `last`, to be the story's {other}. */
static bool find_other(Story *story, TraceQueue first, TraceQueue last) {
    for (TraceQueue queue = first; story->state && queue <= last; queue++) {
        const StateEntry *entry = story->state->queues[queue].first;
        for (int i = 0; entry && i < MAX_ENTRIES_SEARCHED; entry = entry->next, i++) {
            if (!steps_hides(story->steps, entry->task, steps_horizon(story->step))) {
                story->other = entry;
                return true;
            }
        }
    }
    return false;
}

static bool find_microtask(Story *story) {
    return find_other(story, QUEUE_TICK, QUEUE_MICROTASK);
}

static bool find_macrotask(Story *story) {
    return find_other(story, QUEUE_TIMERS, QUEUE_TASK);
}

const TimelineTask *story_task(const Story *story) {
    return timeline_task(story->timeline, story->event.task);
}

const TimelineRun *story_run(const Story *story) {
    return timeline_run(story->timeline, timeline_run_around(story->timeline, story->step.event));
}

bool story_is_unnamed(const Story *story) {
    const TimelineTask *task = story_task(story);
    bool known = task->named_at == TIMELINE_NEVER || task->named_at < steps_horizon(story->step);
    return !(known ? task->name : timeline_event(story->timeline, task->created_at).name);
}

bool story_runs_no_code(const Story *story) {
    const TraceEvent *begin = timeline_begin(story->timeline);
    const TimelineTask *task = story_task(story);
    if (begin->host == HOST_NODE || begin->detail != DETAIL_FULL ||
        task->first_run == TIMELINE_NEVER)
        return false;
    const TimelineRun *run = timeline_run(story->timeline, task->first_run);
    if (run->ended_at >= steps_horizon(story->step))
        return false;
    for (uint32_t at = run->started_at; at < run->ended_at; at++) {
        TraceType type = timeline_event(story->timeline, at).type;
        if (type == TRACE_CALL || type == TRACE_OUTPUT || type == TRACE_SKIP)
            return false;
    }
    return true;
}

static bool is_timer(const Story *story) {
    return story_task(story)->kind == KIND_TIMEOUT || story_task(story)->kind == KIND_INTERVAL;
}

static bool has_run(const Story *story) {
    uint32_t first_run = story_task(story)->first_run;
    return first_run != TIMELINE_NEVER &&
           timeline_run(story->timeline, first_run)->started_at < story->step.event;
}

int64_t story_lateness_us(const Story *story) {
    uint32_t waited_at = story_run(story)->waited_at;
    if (waited_at == TIMELINE_NEVER)
        return 0;
    return story->event.time_us - timeline_event(story->timeline, waited_at).due_us;
}

static Phrase choose_timer_wait(const Story *story) {
    const TraceEvent *event = &story->event;
    if (!event->kind)
        return story_task(story)->kind == KIND_INTERVAL && has_run(story) ? SAY_WAIT_INTERVAL
                                                                          : SAY_WAIT_RESTARTED;
    if (story->browser && event->delay_us > event->asked_us)
        return SAY_WAIT_CLAMPED;
    if (story->browser)
        return event->delay_us ? SAY_WAIT_TIMER : SAY_WAIT_ZERO_BROWSER;
    if (event->asked_us == event->delay_us || (!event->asked_us && event->delay_us > US_PER_MS))
        return SAY_WAIT_TIMER;
    return event->asked_us ? SAY_WAIT_COERCED : SAY_WAIT_ZERO;
}

static Phrase choose_wait(const Story *story) {
    if (!story->event.ref && !story->browser)
        return SAY_WAIT_UNREF;
    switch (story_task(story)->kind) {
    case KIND_TIMEOUT:
    case KIND_INTERVAL:
        return choose_timer_wait(story);
    case KIND_FS:
    case KIND_WORK:
    case KIND_DNS:
        return SAY_WAIT_POOL;
    case KIND_NET:
    case KIND_CHILD:
        return SAY_WAIT_SYSTEM;
    case KIND_FRAME:
        return SAY_WAIT_FRAME;
    case KIND_EVENT:
        return SAY_WAIT_EVENT;
    case KIND_CLOSE:
        return SAY_WAIT_CLOSE;
    default:
        return SAY_WAIT;
    }
}

static bool promise_job_is_running(const Story *story) {
    uint32_t run = timeline_run_around(story->timeline, story->step.event);
    return run != TIMELINE_NEVER && timeline_run(story->timeline, run)->queue == QUEUE_MICROTASK;
}

/* The order that followed tells an ES module from CommonJS, whoever traced it. */
static bool main_module_is_running(const Story *story) {
    const Timeline *timeline = story->timeline;
    if (timeline_run_around(timeline, story->step.event) != 0)
        return false;
    for (uint32_t i = 1; i < timeline_run_count(timeline); i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        if (run->started_at >= steps_horizon(story->step) || run->queue)
            return run->started_at < steps_horizon(story->step) && run->queue == QUEUE_MICROTASK;
    }
    return false;
}

static bool was_queued_already(const Story *story) {
    for (uint32_t at = story->step.event; at > 0 && story->step.event - at < STEPS_LOOKAHEAD;
         at--) {
        TraceEvent event = timeline_event(story->timeline, at - 1);
        if (trace_type_has_task(event.type) && event.task == story->event.task)
            return event.type == TRACE_ENQUEUE;
    }
    return false;
}

static Phrase choose_enqueue(Story *story) {
    const State *state = story->state;
    TraceKind kind = story_task(story)->kind;
    if (is_timer(story)) {
        if (was_queued_already(story))
            return SAY_QUEUE_TIMER_OVERTAKEN;
        if (state && state->running_count)
            return SAY_QUEUE_TIMER_BUSY;
        return find_microtask(story) ? SAY_QUEUE_TIMER_BEHIND : SAY_QUEUE_TIMER;
    }
    switch (story->event.queue) {
    case QUEUE_TICK:
        if (main_module_is_running(story))
            return SAY_QUEUE_TICK_MODULE;
        return promise_job_is_running(story) ? SAY_QUEUE_TICK_BEHIND : SAY_QUEUE_TICK;
    case QUEUE_MICROTASK:
        if (kind == KIND_AWAIT)
            return story_is_unnamed(story) ? SAY_QUEUE_AWAIT_UNNAMED : SAY_QUEUE_AWAIT;
        if (kind == KIND_THENABLE)
            return SAY_QUEUE_THENABLE;
        return kind == KIND_PROMISE ? SAY_QUEUE_PROMISE : SAY_QUEUE_MICROTASK;
    case QUEUE_CHECK:
        return state && state->phase == PHASE_CHECK ? SAY_QUEUE_IMMEDIATE_NEXT
                                                    : SAY_QUEUE_IMMEDIATE;
    case QUEUE_POLL:
        return SAY_QUEUE_POLL;
    case QUEUE_PENDING:
        return SAY_QUEUE_PENDING;
    case QUEUE_CLOSE:
        return SAY_QUEUE_CLOSE;
    case QUEUE_FRAME:
        return SAY_QUEUE_FRAME;
    default:
        return SAY_QUEUE_TASK;
    }
}

static Phrase choose_start(Story *story) {
    const TimelineRun *run = story_run(story);
    if (story->step.folded) {
        bool in_drain = run->queue == QUEUE_TICK || run->queue == QUEUE_MICROTASK;
        return in_drain && find_macrotask(story) ? SAY_START_MANY_STARVING : SAY_START_MANY;
    }
    switch (run->queue) {
    case QUEUE_NONE:
        return story->event.task == 0 ? SAY_START_SCRIPT : SAY_START_HOOK;
    case QUEUE_TICK:
        return find_other(story, QUEUE_MICROTASK, QUEUE_TASK) ? SAY_START_TICK_FIRST
                                                              : SAY_START_TICK;
    case QUEUE_MICROTASK:
        if (story_task(story)->kind != KIND_MICROTASK && story_runs_no_code(story))
            return story_task(story)->kind == KIND_THENABLE ? SAY_START_THENABLE
                                                            : SAY_START_MICROTASK_EMPTY;
        if (story->browser && run->outer != TIMELINE_NEVER)
            return SAY_START_MICROTASK_NESTED;
        if (find_other(story, QUEUE_TICK, QUEUE_TICK))
            return run == timeline_run(story->timeline, 1) ? SAY_START_MICROTASK_MODULE
                                                           : SAY_START_MICROTASK_NO_TICK;
        return find_macrotask(story) ? SAY_START_MICROTASK_FIRST : SAY_START_MICROTASK;
    default:
        if (!is_timer(story))
            return SAY_START;
        return story_lateness_us(story) >= US_PER_MS ? SAY_START_TIMER_LATE : SAY_START_TIMER;
    }
}

static Phrase choose_drain(Story *story) {
    bool busy = find_microtask(story);
    if (story->browser)
        return busy ? SAY_DRAIN_BROWSER_BUSY : SAY_DRAIN_BROWSER;
    const State *state = story->state;
    if (!busy && state && state->queues[QUEUE_TICK].count + state->queues[QUEUE_MICROTASK].count)
        return SAY_DRAIN_INTERNAL;
    if (!busy)
        return SAY_DRAIN;
    return find_macrotask(story) ? SAY_DRAIN_AHEAD : SAY_DRAIN_BUSY;
}

static Phrase choose_phase(Story *story) {
    static const Phrase by_phase[PHASE_COUNT] = {
        [PHASE_TIMERS] = SAY_PHASE_TIMERS, [PHASE_PENDING] = SAY_PHASE_PENDING,
        [PHASE_IDLE] = SAY_PHASE_IDLE,     [PHASE_POLL] = SAY_PHASE_POLL,
        [PHASE_CHECK] = SAY_PHASE_CHECK,   [PHASE_CLOSE] = SAY_PHASE_CLOSE,
        [PHASE_EXIT] = SAY_PHASE_EXIT,     [PHASE_TASK] = SAY_PHASE_TASK,
        [PHASE_RENDER] = SAY_PHASE_RENDER,
    };
    const State *state = story->state;
    if (story->event.phase == PHASE_EXIT && state &&
        (state->running_count || state->waiting.count > state->waiting.internal_count ||
         find_other(story, QUEUE_TICK, QUEUE_FRAME)))
        return SAY_PHASE_EXIT_EARLY;
    return by_phase[story->event.phase];
}

static Phrase choose_error(const Story *story) {
    if (story->event.reason == REASON_SYNTAX)
        return SAY_ERROR_SYNTAX;
    if (story->event.caught)
        return SAY_ERROR_CAUGHT;
    if (story->event.reason == REASON_UNSUPPORTED)
        return SAY_ERROR_UNSUPPORTED;
    if (story->browser)
        return SAY_ERROR_BROWSER;
    return story->event.reason == REASON_REJECTION ? SAY_ERROR_REJECTION : SAY_ERROR;
}

static Phrase choose_return(const Story *story) {
    static const Phrase by_reason[REASON_COUNT] = {
        [REASON_THROW] = SAY_THROW, [REASON_AWAIT] = SAY_AWAIT, [REASON_YIELD] = SAY_YIELD};
    Phrase phrase = by_reason[story->event.reason];
    if (phrase)
        return phrase;
    if (!story->state || story->state->frame_count)
        return SAY_RETURN;
    uint32_t run = timeline_run_around(story->timeline, story->step.event);
    if (run == TIMELINE_NEVER)
        return SAY_RETURN_LAST;
    TraceTask task = timeline_run(story->timeline, run)->task;
    bool is_handler = timeline_task(story->timeline, task)->kind == KIND_PROMISE;
    return is_handler ? SAY_RETURN_HANDLER : SAY_RETURN_LAST;
}

TraceEvent story_find_event(const Story *story, TraceType type, uint32_t end) {
    uint32_t first = steps_get(story->steps, story->number - 1).position;
    for (uint32_t at = end; at > first && end - at < STEPS_LOOKAHEAD; at--) {
        TraceEvent event = timeline_event(story->timeline, at - 1);
        if (event.type == type && (type != TRACE_CHOICE || event.taken))
            return event;
    }
    return (TraceEvent){0};
}

static Phrase choose_output(const Story *story) {
    TraceEvent call = story_find_event(story, TRACE_CALL, story->step.event);
    if (!call.type || call.site.file)
        return SAY_OUTPUT;
    return story->state && story->state->console_count == 1 ? SAY_OUTPUT_FIRST : SAY_OUTPUT_CALL;
}

Phrase story_choose(Story *story) {
    const TraceEvent *event = &story->event;
    bool many = story->step.folded > 0;
    switch (story->step.type) {
    case TRACE_LINE:
        return SAY_LINE;
    case TRACE_CALL:
        if (event->resumed)
            return SAY_CALL_RESUMED;
        return event->site.file ? SAY_CALL : SAY_CALL_API;
    case TRACE_RETURN:
        return many ? SAY_RETURN_MANY : choose_return(story);
    case TRACE_OUTPUT:
        return choose_output(story);
    case TRACE_SKIP:
        return SAY_SKIP;
    case TRACE_WAIT:
        return many ? SAY_WAIT_MANY : choose_wait(story);
    case TRACE_CANCEL:
        if (many)
            return SAY_CANCEL_MANY;
        return has_run(story) ? SAY_CANCEL_DONE : SAY_CANCEL;
    case TRACE_ENQUEUE:
        return many ? SAY_QUEUE_MANY : choose_enqueue(story);
    case TRACE_START:
        return choose_start(story);
    case TRACE_END:
        if (story_run(story)->outer != TIMELINE_NEVER)
            return SAY_END_NESTED;
        return event->task == 0 ? SAY_END_SCRIPT : SAY_END;
    case TRACE_DRAIN:
        return choose_drain(story);
    case TRACE_PHASE:
        return choose_phase(story);
    case TRACE_CLOCK:
        return event->reason == REASON_SLEEP ? SAY_SLEEP : SAY_COMPUTE;
    case TRACE_ERROR:
        return choose_error(story);
    case TRACE_FINISH:
        return SAY_FINISH;
    default:
        return SAY_READY;
    }
}
