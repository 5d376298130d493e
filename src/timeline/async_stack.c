#include "timeline/async_stack.h"

#include <string.h>

enum {
    /* Reading the frames of a moment means going back through its callback's events. */
    EVENTS_PER_CALLBACK = 64,
    /* How far back from a call to look for the one that made it. */
    NEARBY_PROMISES = 256,
};

typedef struct {
    const Timeline *timeline;
    AsyncStack stack;
    TracePart part;
    uint32_t callbacks_left;
    uint32_t events_left;
    TraceString skipped_awaits; /* earlier awaits of this function are no callers of it */
} Walk;

static Walk walk_new(const Timeline *timeline, TracePart part, uint32_t reach) {
    return (Walk){.timeline = timeline,
                  .part = part,
                  .callbacks_left = reach,
                  .events_left = reach * EVENTS_PER_CALLBACK};
}

static bool is_same_site(TraceSite a, TraceSite b) {
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

static void add(Walk *walk, AsyncFrame frame, TimelineMoment when) {
    AsyncStack *stack = &walk->stack;
    if (!frame.site.file)
        return;
    for (uint32_t i = 0; i < stack->count; i++) {
        AsyncFrame *known = &stack->frames[i];
        if (known->act == frame.act && is_same_site(known->site, frame.site)) {
            known->times++;
            return;
        }
    }
    if (stack->count == ASYNC_STACK_MAX_FRAMES) {
        stack->goes_on = true;
        return;
    }
    uint32_t last = timeline_count(walk->timeline) - 1;
    frame.event = when.position < last ? when.position : last;
    frame.time_us = when.time_us;
    frame.times = 1;
    stack->frames[stack->count++] = frame;
}

static bool is_foreign(const Walk *walk, TimelineMoment when) {
    return !timeline_part_within(walk->timeline, walk->part, when.part);
}

/* Adds `top`, named after the function that was running, and then that one's callers. */
static void add_with_callers(Walk *walk, AsyncFrame top, TimelineMoment when) {
    const Timeline *timeline = walk->timeline;
    bool has_frames = when.run != TIMELINE_NEVER && timeline_begin(timeline)->detail == DETAIL_FULL;
    uint32_t start = has_frames ? timeline_run(timeline, when.run)->started_at : when.position;
    bool is_top = true;
    uint32_t depth = 0;
    TraceSite line = {0};
    for (uint32_t at = when.position; at > start && walk->events_left; walk->events_left--) {
        TraceEvent event = timeline_event(timeline, --at);
        if (event.type == TRACE_SKIP)
            break;
        if (event.type == TRACE_RETURN) {
            depth++;
        } else if (event.type == TRACE_LINE && !depth && !line.file) {
            line = event.site;
        } else if (event.type == TRACE_CALL && depth) {
            depth--;
        } else if (event.type == TRACE_CALL) {
            if (event.site.file && !event.internal) {
                AsyncFrame frame =
                    is_top ? top : (AsyncFrame){.site = line.file ? line : event.site};
                frame.name = event.name;
                add(walk, frame, when);
                is_top = false;
            }
            line = (TraceSite){0};
        }
    }
    if (is_top)
        add(walk, top, when);
}

/* The async call that was running as `inner` was made, if that began in the same callback. */
static TracePromise enclosing_call(const Timeline *timeline, TracePromise inner) {
    const TimelinePromise *callee = timeline_promise(timeline, inner);
    for (TracePromise id = inner - 1; id && inner - id < NEARBY_PROMISES; id--) {
        const TimelinePromise *call = timeline_promise(timeline, id);
        if (call->made.run != callee->made.run)
            break;
        if (call->by == AGENT_ASYNC && call->name == callee->caller &&
            call->site.file == callee->caller_site.file &&
            call->site.line <= callee->caller_site.line &&
            call->settled.position > callee->made.position)
            return id;
    }
    return 0;
}

/* Each of these adds frames, and returns the run to go on from, or TIMELINE_NEVER. */

static uint32_t follow_callers(Walk *walk, TracePromise id) {
    TimelineMoment when = timeline_promise(walk->timeline, id)->made;
    if (is_foreign(walk, when))
        return TIMELINE_NEVER;
    for (; id; id = enclosing_call(walk->timeline, id)) {
        const TimelinePromise *call = timeline_promise(walk->timeline, id);
        add(walk, (AsyncFrame){.name = call->caller, .site = call->caller_site}, call->made);
    }
    return when.run;
}

static uint32_t follow_subscription(Walk *walk, const TimelineSubscription *wait) {
    bool has_call = wait->result && timeline_promise(walk->timeline, wait->result)->by;
    /* An await that was noticed late has no time, but its call has. */
    TimelineMoment when = wait->inferred && has_call
                              ? timeline_promise(walk->timeline, wait->result)->made
                              : wait->made;
    if (is_foreign(walk, when))
        return TIMELINE_NEVER;
    if (wait->by != AGENT_AWAIT) {
        if (!wait->internal)
            add_with_callers(walk, (AsyncFrame){ASYNC_SCHEDULE, wait->api, .site = wait->site},
                             wait->made);
        return wait->made.run;
    }
    if (!wait->internal)
        add(walk, (AsyncFrame){ASYNC_AWAIT, .name = wait->name, .site = wait->site}, when);
    if (!has_call)
        return wait->made.run;
    /* The promise of an async generator is made by the function that asks it for a value. */
    const TimelinePromise *call = timeline_promise(walk->timeline, wait->result);
    if (!call->internal && !wait->internal && call->name && call->name != wait->name)
        add(walk, (AsyncFrame){.name = call->name, .site = call->site}, call->made);
    return follow_callers(walk, wait->result);
}

static TimelineMoment moment_of(const Timeline *timeline, uint32_t event, uint32_t run) {
    return (TimelineMoment){event, run, timeline_part_at(timeline, event),
                            .time_us = timeline_event(timeline, event).time_us};
}

/* A job is made as its promise settles, which may be long after somebody asked for it. Where no
 * subscription says when that was, the nearest known moment is the start of the callback that did.
 */
static TimelineMoment when_asked(const Timeline *timeline, const TimelineTask *task) {
    TraceEvent first = timeline_event(timeline, task->created_at);
    if (!first.subscribed || first.subscriber == task->parent)
        return moment_of(timeline, task->created_at, task->parent_run);
    uint32_t run = timeline_task(timeline, first.subscriber)->first_run;
    if (run == TIMELINE_NEVER || timeline_run(timeline, run)->next != TIMELINE_NEVER)
        return moment_of(timeline, task->created_at, TIMELINE_NEVER);
    return moment_of(timeline, timeline_run(timeline, run)->started_at, run);
}

static uint32_t follow_task(Walk *walk, const TimelineTask *task) {
    const Timeline *timeline = walk->timeline;
    TraceString skipped_awaits = walk->skipped_awaits;
    walk->skipped_awaits = 0;
    if (task->subscription) {
        TimelineSubscription wait = *timeline_subscription(timeline, task->subscription);
        if (!wait.inferred || wait.result) {
            wait.internal |= task->kind == KIND_AWAIT && task->name && task->name == skipped_awaits;
            return follow_subscription(walk, &wait);
        }
    }
    /* Node's own sockets serve one request after another. */
    if (task->kind == KIND_SCRIPT || (task->kind == KIND_NET && task->born_internal))
        return TIMELINE_NEVER;
    TimelineMoment when = when_asked(timeline, task);
    if (is_foreign(walk, when))
        return TIMELINE_NEVER;
    /* A package's request has the place of the user's call that led to it, if there was one. */
    bool is_errand = task->api && task->kind >= KIND_FS && task->kind <= KIND_WORK &&
                     !strstr(timeline_string(timeline, task->site.file), "node_modules/");
    if ((task->born_internal && !is_errand) || task->kind == KIND_THENABLE)
        return when.run;
    if (task->kind != KIND_AWAIT) {
        add_with_callers(walk, (AsyncFrame){ASYNC_SCHEDULE, task->api, .site = task->site}, when);
        return when.run;
    }
    if (!task->name || task->name != skipped_awaits)
        add(walk, (AsyncFrame){ASYNC_AWAIT, .name = task->name, .site = task->site}, when);
    walk->skipped_awaits = task->name;
    return when.run;
}

static AsyncStack finish(Walk *walk, uint32_t run) {
    const Timeline *timeline = walk->timeline;
    while (run != TIMELINE_NEVER && !walk->stack.goes_on) {
        if (!walk->callbacks_left--) {
            walk->stack.goes_on = true;
            break;
        }
        uint32_t before =
            follow_task(walk, timeline_task(timeline, timeline_run(timeline, run)->task));
        run = before < run ? before : TIMELINE_NEVER;
    }
    return walk->stack;
}

AsyncStack async_stack_at(const Timeline *timeline, uint32_t event, uint32_t reach) {
    TraceEvent about = timeline_event(timeline, event);
    if (trace_type_has_task(about.type) && about.type != TRACE_START) {
        const TimelineTask *task = timeline_task(timeline, about.task);
        Walk walk = walk_new(timeline, task->part, reach);
        return finish(&walk, follow_task(&walk, task));
    }
    uint32_t run = timeline_run_around(timeline, event);
    if (run == TIMELINE_NEVER)
        run = timeline_first_run_from(timeline, event) - 1;
    Walk walk = walk_new(timeline, timeline_part_at(timeline, event), reach);
    return finish(&walk, run);
}

AsyncStack async_stack_of_subscription(const Timeline *timeline, TraceSubscription subscription) {
    const TimelineSubscription *wait = timeline_subscription(timeline, subscription);
    Walk walk = walk_new(timeline, wait->made.part, ASYNC_STACK_FAR);
    return finish(&walk, follow_subscription(&walk, wait));
}

AsyncStack async_stack_of_promise(const Timeline *timeline, TracePromise promise) {
    const TimelinePromise *made = timeline_promise(timeline, promise);
    Walk walk = walk_new(timeline, made->made.part, ASYNC_STACK_FAR);
    if (made->by != AGENT_ASYNC && !made->internal)
        add(&walk, (AsyncFrame){ASYNC_SCHEDULE, made->api, made->name, .site = made->site},
            made->made);
    return finish(&walk, follow_callers(&walk, promise));
}
