#include "narrate/story.h"

#include "playback/promise_news.h"
#include "words/label.h"

#include <string.h>

Story story_of(const Steps *steps, uint32_t number, const State *state) {
    Story story = {.steps = steps,
                   .timeline = steps_timeline(steps),
                   .number = number,
                   .step = steps_get(steps, number),
                   .state = state};
    if (number) {
        story.event = steps_event(steps, number);
        story.news = promise_news_of(steps, number);
        const TraceEvent *begin = timeline_begin(story.timeline);
        story.browser = begin && begin->host == HOST_BROWSER;
    }
    return story;
}

const TimelinePart *story_part(const Story *story) {
    return timeline_part(story->timeline, steps_part(story->steps));
}

const TimelineTask *story_task(const Story *story) {
    return timeline_task(story->timeline, story->event.task);
}

const TimelinePromise *story_promise(const Story *story) {
    return timeline_promise(story->timeline, story->news.promise);
}

TraceSubscription story_subscription_id(const Story *story) {
    return story->news.subscription ? story->news.subscription : story_promise(story)->first_source;
}

const TimelineSubscription *story_subscription(const Story *story) {
    TraceSubscription id = story_subscription_id(story);
    return id ? timeline_subscription(story->timeline, id) : NULL;
}

bool story_is_unnamed(const Story *story) {
    return !label_task_name(story->timeline, story->event.task, steps_horizon(story->step));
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

bool story_is_from(const Story *story, TraceTask task, const char *api) {
    const Timeline *timeline = story->timeline;
    return strcmp(timeline_string(timeline, timeline_task(timeline, task)->api), api) == 0;
}

const TimelineRun *story_run(const Story *story) {
    uint32_t run = timeline_run_around(story->timeline, story->step.event);
    return run == TIMELINE_NEVER ? NULL : timeline_run(story->timeline, run);
}

TraceEvent story_page_event(const Story *story) {
    if (trace_type_is_of_page(story->event.type))
        return story->event;
    if (steps_options(story->steps) & STEPS_NO_PAGE)
        return (TraceEvent){0};
    return timeline_find_usable_listener(story->timeline, story->step.position);
}

int64_t story_lateness_us(const Story *story) {
    uint32_t waited_at = story_run(story)->waited_at;
    if (waited_at == TIMELINE_NEVER)
        return 0;
    return story->event.time_us - timeline_event(story->timeline, waited_at).due_us;
}

static uint32_t earliest_event(const Story *story) {
    return story->step.event > STEPS_LOOKAHEAD ? story->step.event - STEPS_LOOKAHEAD : 0;
}

TraceEvent story_find_event(const Story *story, TraceType type, uint32_t end) {
    uint32_t first = steps_get(story->steps, story->number - 1).position;
    for (uint32_t at = end; at > first && at > earliest_event(story); at--) {
        TraceEvent event = timeline_event(story->timeline, at - 1);
        if (event.type == type && (type != TRACE_CHOICE || event.taken) &&
            (type != TRACE_CLOCK || event.reason == REASON_OUTPUT))
            return event;
    }
    return (TraceEvent){0};
}

TraceEvent story_previous_event(const Story *story) {
    for (uint32_t at = story->step.event; at-- > earliest_event(story);) {
        TraceEvent event = timeline_event(story->timeline, at);
        if (trace_type_has_task(event.type) && event.task == story->event.task)
            return event;
    }
    return (TraceEvent){0};
}

TraceEvent story_next_event(const Story *story) {
    uint32_t next = story->step.position;
    return next < timeline_count(story->timeline) ? timeline_event(story->timeline, next)
                                                  : (TraceEvent){0};
}

TraceEvent story_last_return(const Story *story) {
    for (uint32_t at = story->step.event; at-- > earliest_event(story);) {
        TraceEvent event = timeline_event(story->timeline, at);
        if (event.type == TRACE_RETURN)
            return event;
        if (event.type == TRACE_START)
            break;
    }
    return (TraceEvent){0};
}

uint32_t story_find_call(const Story *story) {
    if (story->event.type == TRACE_CALL)
        return story->step.event;
    uint32_t depth = 0;
    uint32_t from = story->step.event - steps_follows_pause(story->timeline, story->step.event);
    for (uint32_t at = from; at-- > earliest_event(story);) {
        TraceType type = timeline_event(story->timeline, at).type;
        if (type == TRACE_RETURN)
            depth++;
        else if (type == TRACE_CALL && depth-- == 0)
            return at;
    }
    return TIMELINE_NEVER;
}
