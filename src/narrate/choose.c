#include "narrate/choose.h"

#include "base/mem.h"
#include "narrate/choose_promise.h"
#include "playback/pool.h"

#include <string.h>

enum {
    US_PER_MS = 1000,
    /* How many entries of a queue are searched for one that is not folded away. */
    MAX_ENTRIES_SEARCHED = 64,
};

/* Looks for a visible task from `entry` on, to be the story's {other}. */
static bool find_other_from(Story *story, const StateEntry *entry) {
    for (int i = 0; entry && i < MAX_ENTRIES_SEARCHED; entry = entry->next, i++) {
        if (!steps_hides(story->steps, entry->task, steps_horizon(story->step))) {
            story->other = entry;
            return true;
        }
    }
    return false;
}

/* The same in the queues from `first` to `last`. */
static bool find_other(Story *story, TraceQueue first, TraceQueue last) {
    for (TraceQueue queue = first; story->state && queue <= last; queue++)
        if (find_other_from(story, story->state->queues[queue].first))
            return true;
    return false;
}

static bool find_microtask(Story *story) {
    return find_other(story, QUEUE_TICK, QUEUE_MICROTASK);
}

static bool find_macrotask(Story *story) {
    return find_other(story, QUEUE_TIMERS, QUEUE_TASK);
}

static bool is_timer(const Story *story) {
    return story_task(story)->kind == KIND_TIMEOUT || story_task(story)->kind == KIND_INTERVAL;
}

static bool has_run(const Story *story) {
    uint32_t first_run = story_task(story)->first_run;
    return first_run != TIMELINE_NEVER &&
           timeline_run(story->timeline, first_run)->started_at < story->step.event;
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
    TraceEvent before = story->event.kind ? (TraceEvent){0} : story_previous_event(story);
    if (before.type == TRACE_WAIT && !before.ref && before.due_us == story->event.due_us)
        return SAY_WAIT_REF;
    switch (story_task(story)->kind) {
    case KIND_TIMEOUT:
    case KIND_INTERVAL:
        return choose_timer_wait(story);
    case KIND_FS:
    case KIND_WORK:
    case KIND_DNS:
        return story->event.threads && story->state && pool_load(story->state).waiting
                   ? SAY_WAIT_POOL_FULL
                   : SAY_WAIT_POOL;
    case KIND_NET:
    case KIND_CHILD:
        return SAY_WAIT_SYSTEM;
    case KIND_FRAME:
        return SAY_WAIT_FRAME;
    case KIND_EVENT:
        return SAY_WAIT_EVENT;
    case KIND_REPLY:
        return SAY_WAIT_REPLY;
    case KIND_CLOSE:
        return SAY_WAIT_CLOSE;
    default:
        return SAY_WAIT;
    }
}

static bool promise_job_is_running(const Story *story) {
    return story_run(story) && story_run(story)->queue == QUEUE_MICROTASK;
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

static bool line_has(TimelineText line, const char *word) {
    return line.len > 0 && memmem(line.text, line.len, word, strlen(word));
}

/* Whether the step's pause is an async generator's, on a line with no await in it. */
static bool await_is_unwritten(const Story *story) {
    TraceSite site = story->event.site;
    TimelineText line = timeline_source_line(story->timeline, site.file, site.line);
    return !line_has(line, "await") && (line_has(line, "yield") || line_has(line, "return"));
}

static Phrase choose_microtask_enqueue(const Story *story) {
    switch (story_task(story)->kind) {
    case KIND_AWAIT:
        if (steps_is_pause(story->steps, story->step))
            return await_is_unwritten(story) ? SAY_AWAIT_UNWRITTEN_READY : SAY_AWAIT_READY;
        return story_is_unnamed(story) ? SAY_QUEUE_AWAIT_UNNAMED : SAY_QUEUE_AWAIT;
    case KIND_THENABLE:
        if (story_run(story) && story_is_from(story, story_run(story)->task, "finally"))
            return SAY_QUEUE_THENABLE_FINALLY;
        return story_runs_no_code(story) ? SAY_QUEUE_THENABLE : SAY_QUEUE_THENABLE_ANY;
    case KIND_PROMISE:
        if (story->event.reason == REASON_REJECTION)
            return SAY_QUEUE_PROMISE_REJECTED;
        return story->event.reason ? SAY_QUEUE_PROMISE_FULFILLED : SAY_QUEUE_PROMISE;
    default:
        return SAY_QUEUE_MICROTASK;
    }
}

static Phrase choose_close_enqueue(Story *story) {
    const State *state = story->state;
    if (!state || story_task(story)->kind != KIND_CLOSE)
        return SAY_QUEUE_CLOSE;
    if (state->deferred_close == story->event.task)
        return SAY_QUEUE_CLOSE_NEXT;
    const StateEntry *head = state->queues[QUEUE_CLOSE].first;
    return head && head->task == story->event.task && find_other_from(story, head->next)
               ? SAY_QUEUE_CLOSE_AHEAD
               : SAY_QUEUE_CLOSE;
}

static Phrase choose_enqueue(Story *story) {
    const State *state = story->state;
    if (is_timer(story)) {
        if (story_previous_event(story).type == TRACE_ENQUEUE)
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
        return choose_microtask_enqueue(story);
    case QUEUE_CHECK:
        return state && state->phase == PHASE_CHECK ? SAY_QUEUE_IMMEDIATE_NEXT
                                                    : SAY_QUEUE_IMMEDIATE;
    case QUEUE_POLL:
        return SAY_QUEUE_POLL;
    case QUEUE_PENDING:
        return SAY_QUEUE_PENDING;
    case QUEUE_CLOSE:
        return choose_close_enqueue(story);
    case QUEUE_FRAME:
        return SAY_QUEUE_FRAME;
    default:
        return SAY_QUEUE_TASK;
    }
}

/* A promise job that calls none of the user's functions. */
static Phrase choose_hidden_job(const Story *story) {
    const TimelineTask *task = story_task(story);
    if (task->kind == KIND_THENABLE)
        return SAY_START_THENABLE;
    if (strncmp(timeline_string(story->timeline, task->api), "Promise.", strlen("Promise.")) == 0)
        return SAY_START_COMBINATOR;
    bool rejected = timeline_event(story->timeline, task->created_at).reason == REASON_REJECTION;
    return rejected ? SAY_START_PASS_REJECTION : SAY_START_PASS_VALUE;
}

static Phrase choose_start(Story *story) {
    const TimelineRun *run = story_run(story);
    if (story->step.folded) {
        bool in_drain = run->queue == QUEUE_TICK || run->queue == QUEUE_MICROTASK;
        return in_drain && find_macrotask(story) ? SAY_START_MANY_STARVING : SAY_START_MANY;
    }
    switch (run->queue) {
    case QUEUE_NONE:
        if (story_is_from(story, story->event.task, "beforeExit"))
            return SAY_START_BEFORE_EXIT;
        return story->event.task == 0 ? SAY_START_SCRIPT : SAY_START_HOOK;
    case QUEUE_TICK:
        if (find_other(story, QUEUE_MICROTASK, QUEUE_MICROTASK))
            return SAY_START_TICK_FIRST;
        return find_macrotask(story) ? SAY_START_TICK_AHEAD : SAY_START_TICK;
    case QUEUE_MICROTASK:
        if (story_task(story)->kind != KIND_MICROTASK && story_runs_no_code(story))
            return choose_hidden_job(story);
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

static Phrase choose_exit(Story *story) {
    const State *state = story->state;
    if (story->browser)
        return story_page_event(story).type ? SAY_PHASE_EXIT_LISTENING : SAY_PHASE_EXIT_BROWSER;
    if (!state)
        return SAY_PHASE_EXIT;
    if (state->console_count) {
        uint32_t last = timeline_console_event(story->timeline, state->console_count - 1);
        if (timeline_event(story->timeline, last).type == TRACE_ERROR)
            return SAY_PHASE_EXIT_FAILED;
    }
    if (state->running_count || find_other(story, QUEUE_TICK, QUEUE_FRAME))
        return SAY_PHASE_EXIT_EARLY;
    int searched = 0;
    for (const StateEntry *entry = state->waiting.first; entry && searched < MAX_ENTRIES_SEARCHED;
         entry = entry->next, searched++)
        if (entry->ref && !entry->internal)
            return SAY_PHASE_EXIT_EARLY;
    if (state->waiting.count > state->waiting.internal_count)
        return SAY_PHASE_EXIT_UNREF;
    for (int i = 0; i < STATE_MAX_PAUSES; i++)
        if (state->pauses[i].count)
            return SAY_PHASE_EXIT_PAUSED;
    return SAY_PHASE_EXIT;
}

static Phrase choose_phase(Story *story) {
    static const Phrase by_phase[PHASE_COUNT] = {
        [PHASE_TIMERS] = SAY_PHASE_TIMERS, [PHASE_PENDING] = SAY_PHASE_PENDING,
        [PHASE_IDLE] = SAY_PHASE_IDLE,     [PHASE_POLL] = SAY_PHASE_POLL,
        [PHASE_CHECK] = SAY_PHASE_CHECK,   [PHASE_CLOSE] = SAY_PHASE_CLOSE,
        [PHASE_TASK] = SAY_PHASE_TASK,     [PHASE_RENDER] = SAY_PHASE_RENDER,
    };
    return story->event.phase == PHASE_EXIT ? choose_exit(story) : by_phase[story->event.phase];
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

/* Calling a generator function pauses it at once, with no yield in sight. */
static bool only_makes_generator(const Story *story) {
    uint32_t call_at = story_find_call(story);
    if (call_at == TIMELINE_NEVER)
        return false;
    return !timeline_event(story->timeline, call_at).resumed;
}

/* An async generator has stopped, but its job keeps its place on the stack to settle a promise. */
static bool job_outlasts_function(const Story *story) {
    const TimelineRun *run = story_run(story);
    if (!run || run->ended_at < story->step.position ||
        timeline_task(story->timeline, run->task)->kind != KIND_AWAIT)
        return false;
    uint32_t first_call = run->started_at;
    while (first_call < story->step.event &&
           timeline_event(story->timeline, first_call).type != TRACE_CALL)
        first_call++;
    return story_find_call(story) == first_call;
}

static Phrase choose_return(const Story *story) {
    bool settling = job_outlasts_function(story);
    if (story->event.reason == REASON_YIELD && settling)
        return SAY_YIELD_SETTLING;
    if (story->event.reason == REASON_YIELD)
        return only_makes_generator(story) ? SAY_GENERATOR : SAY_YIELD;
    if (story->event.reason == REASON_THROW)
        return settling ? SAY_THROW_SETTLING : SAY_THROW;
    if (story->event.reason == REASON_AWAIT && await_is_unwritten(story))
        return settling ? SAY_AWAIT_UNWRITTEN_SETTLING : SAY_AWAIT_UNWRITTEN;
    if (story->event.reason == REASON_AWAIT)
        return settling ? SAY_AWAIT_SETTLING : SAY_AWAIT;
    if (settling)
        return SAY_RETURN_SETTLING;
    if (!story->state || story->state->frame_count)
        return SAY_RETURN;
    const TimelineRun *run = story_run(story);
    if (!run || timeline_task(story->timeline, run->task)->kind != KIND_PROMISE)
        return SAY_RETURN_LAST;
    return story_is_from(story, run->task, "finally") ? SAY_RETURN_FINALLY : SAY_RETURN_HANDLER;
}

static Phrase choose_end(const Story *story) {
    TraceEvent next = story_next_event(story);
    if (next.type == TRACE_ERROR && next.reason != REASON_REJECTION)
        return SAY_END_THROWN;
    if (story_run(story)->outer != TIMELINE_NEVER)
        return SAY_END_NESTED;
    if (story->event.task == 0)
        return SAY_END_SCRIPT;
    /* An async function may only have paused again, and a sampled stack cannot tell. */
    TraceEvent last = story_last_return(story);
    bool has_returned = last.reason == REASON_RETURN || last.reason == REASON_THROW;
    if (story_task(story)->kind == KIND_AWAIT &&
        (!has_returned || (timeline_begin(story->timeline)->host == HOST_NODE && !last.exact)))
        return SAY_END_STRETCH;
    return SAY_END;
}

static Phrase choose_call(const Story *story) {
    const TraceEvent *call = &story->event;
    if (call->resumed)
        return SAY_CALL_RESUMED;
    if (!call->site.file)
        return SAY_CALL_API;
    const State *state = story->state;
    if (state && state->frame_count == 1)
        return SAY_CALL_NEXT;
    if (!call->name)
        return SAY_CALL_ANONYMOUS;
    const StateFrame *caller =
        state && state->frame_count > 1 ? &state->frames[state->frame_count - 2] : NULL;
    if (!caller || caller->name != call->name)
        return SAY_CALL;
    TraceSite site = timeline_event(story->timeline, caller->called_at).site;
    return memcmp(&site, &call->site, sizeof site) == 0 ? SAY_CALL_ITSELF : SAY_CALL;
}

static Phrase choose_output(const Story *story) {
    TraceEvent call = story_find_event(story, TRACE_CALL, story->step.event);
    if (!call.type || call.site.file)
        return SAY_OUTPUT;
    return story_find_event(story, TRACE_CLOCK, story->step.position).type ? SAY_OUTPUT_FIRST
                                                                           : SAY_OUTPUT_CALL;
}

static bool has_ended_by_itself(const TraceEvent *finish) {
    return !finish->code && !finish->signal && !finish->limit && !finish->reason;
}

static Phrase choose_part_end(const TimelinePart *part) {
    static const Phrase by_verdict[VERDICT_COUNT] = {[VERDICT_NONE] = SAY_TEST_END,
                                                     [VERDICT_PASSED] = SAY_TEST_PASSED,
                                                     [VERDICT_FAILED] = SAY_TEST_FAILED,
                                                     [VERDICT_SKIPPED] = SAY_TEST_SKIPPED};
    if (part->kind == PART_TEST)
        return by_verdict[part->verdict];
    return part->code ? SAY_REQUEST_ANSWERED : SAY_REQUEST_DROPPED;
}

static Phrase choose_of_page(const Story *story) {
    /* By the event's phase, from 1, and by whether a listener waits there. */
    static const Phrase stops[][2] = {{SAY_DISPATCH_DOWN, SAY_DISPATCH_DOWN_HEARD},
                                      {SAY_DISPATCH_TARGET, SAY_DISPATCH_TARGET_HEARD},
                                      {SAY_DISPATCH_UP, SAY_DISPATCH_UP_HEARD}};
    const TraceEvent *event = &story->event;
    if (event->type == TRACE_INPUT)
        return strcmp(timeline_string(story->timeline, event->api), "click") == 0 ? SAY_INPUT_CLICK
                                                                                  : SAY_INPUT_TYPE;
    if (event->type != TRACE_DISPATCH)
        return event->type == TRACE_PAINT ? SAY_PAINT : SAY_LISTEN;
    if (event->stage == STAGE_END)
        return SAY_DISPATCH_STOPPED;
    return stops[(event->code - 1) % COUNT_OF(stops)][event->sequence > 0];
}

static Phrase choose_plainly(Story *story) {
    const TraceEvent *event = &story->event;
    bool many = story->step.folded > 0;
    switch (story->step.type) {
    case TRACE_LINE:
        return many ? SAY_LINE_MANY : SAY_LINE;
    case TRACE_CALL:
        return choose_call(story);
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
        return choose_end(story);
    case TRACE_DRAIN:
        return choose_drain(story);
    case TRACE_PHASE:
        return choose_phase(story);
    case TRACE_CLOCK:
        return event->reason == REASON_SLEEP ? SAY_SLEEP : SAY_COMPUTE;
    case TRACE_ERROR:
        return choose_error(story);
    case TRACE_FINISH:
        if (!story->browser || !has_ended_by_itself(event))
            return SAY_FINISH;
        return story_page_event(story).type ? SAY_FINISH_LISTENING : SAY_FINISH_BROWSER;
    case TRACE_LISTENER:
    case TRACE_INPUT:
    case TRACE_DISPATCH:
    case TRACE_PAINT:
        return choose_of_page(story);
    case STEP_PART_BEGIN:
        if (timeline_dropped(story->timeline) &&
            story_part(story)->began_us < timeline_dropped(story->timeline)->until_us)
            return SAY_DROPPED;
        return story_part(story)->kind == PART_TEST ? SAY_TEST_BEGIN : SAY_REQUEST_BEGIN;
    case STEP_PART_END:
        return choose_part_end(story_part(story));
    case STEP_OTHERS:
        return story->step.folded == UINT16_MAX ? SAY_OTHERS_COUNTLESS : SAY_OTHERS;
    default:
        return timeline_dropped(story->timeline) ? SAY_DROPPED : SAY_READY;
    }
}

Phrase narrate_choose(Story *story, Phrase *plain) {
    *plain = choose_plainly(story);
    return narrate_choose_promise(story, *plain);
}
