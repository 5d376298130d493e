#include "addon/stack.h"

#include "addon/probe.h"

/* When the stack is not shown, only the innermost of a package's frames is ever named. Finding
 * the line of another would have V8 parse its function again. */
static const Place SOME_PACKAGE = {.owner = OWNER_PACKAGE};

static void add_frame(Sample *sample, Place *place) {
    sample->top = sample->count ? sample->top : place;
    sample->frames[sample->count++] = place;
    if (places_is_user(place)) {
        sample->user = sample->user ? sample->user : place;
        sample->entry = place;
    }
}

/* With ticks about, Node runs the microtask queue from JavaScript, which is then below each job. */
static bool is_drain(Probe *probe, V8Handle *frame) {
    const Place *place = places_of_frame(probe, frame);
    return place && place->owner == OWNER_DRAIN;
}

static void take(Probe *probe, StackReach reach, int limit, Sample *sample) {
    const V8 *v8 = &probe->v8;
    V8Handle *stack = v8->current_stack(v8->isolate, limit, V8_ALL_CONTEXTS);
    int count = v8->stack_frame_count(stack);
    *sample = (Sample){.empty = true, .complete = count < limit};

    V8Handle *api = NULL;
    Place *callee = NULL;
    /* Below a job of a vm context's own queue lies the call that entered it, which is not the
     * job's. */
    bool is_nested = runs_top(probe) && runs_top(probe)->task->elsewhere;
    for (int i = 0; i < count; i++) {
        V8Handle *frame = v8->stack_frame(stack, v8->isolate, (uint32_t)i);
        Owner owner = places_owner_of_frame(probe, frame);
        if (owner == OWNER_PROBE)
            continue;
        if (owner == OWNER_LOADER && is_nested)
            break;
        if (owner == OWNER_SCHEDULER && sample->empty && reach == STACK_REACH_PROMISE &&
            is_drain(probe, frame))
            break;
        if (owner == OWNER_PACKAGE && sample->count && probe->detail != DETAIL_FULL) {
            sample->frames[sample->count++] = &SOME_PACKAGE;
            callee = NULL;
            continue;
        }
        Place *place = owner >= OWNER_PACKAGE ? places_of_frame(probe, frame) : NULL;
        if (place && api && !sample->count)
            sample->api = places_of_call(probe, api, frame);
        if (place)
            add_frame(sample, place);
        else if (!sample->count)
            api = frame;
        else if (owner == OWNER_LOADER && callee && !callee->name)
            callee->top_level = true;
        sample->empty = false;
        callee = place;
    }
    sample->is_new_call = sample->api && sample->api->owner == OWNER_SCHEDULER;
}

void stack_sample(Probe *probe, StackReach reach, Sample *sample) {
    take(probe, reach, probe->detail == DETAIL_FULL ? STACK_MAX_FRAMES : (int)reach, sample);
}

void stack_glance(Probe *probe, Sample *sample) {
    take(probe, STACK_REACH_PROMISE, STACK_REACH_PROMISE, sample);
}

void stack_learn_scripts(Probe *probe) {
    const V8 *v8 = &probe->v8;
    V8Handle *stack = v8->current_stack(v8->isolate, STACK_REACH_IO, V8_ALL_CONTEXTS);
    for (int i = 0; i < v8->stack_frame_count(stack); i++)
        places_owner_of_frame(probe, v8->stack_frame(stack, v8->isolate, (uint32_t)i));
}

static void push(Probe *probe, const Place *place, TraceEvent *call) {
    probe->stack.shown[probe->stack.count++] = place;
    call->type = TRACE_CALL;
    call->name = place->top_level ? trace_intern(probe->writer, "(script)") : place->name;
    call->site = place->site;
    probe_emit(probe, call);
}

static void pop_to(Probe *probe, int count, TraceReason reason) {
    for (; probe->stack.count > count; probe->stack.count--)
        probe_emit(probe, &(TraceEvent){.type = TRACE_RETURN, .reason = reason, .inferred = true});
}

static void move_to(Probe *probe, const Place *place) {
    probe->stack.shown[probe->stack.count - 1] = place;
    probe_emit(
        probe,
        &(TraceEvent){.type = TRACE_LINE, .site = place->site, .internal = !places_is_user(place)});
}

/* One call of Node's, such as console.log(), is often sampled several times. */
static bool is_same_call(const Stack *stack, const Sample *sample) {
    if (!sample->api || sample->is_new_call || stack->count != sample->count + 1)
        return false;
    for (int i = 0; i < sample->count; i++) {
        if (stack->shown[i] != sample->frames[sample->count - 1 - i])
            return false;
    }
    return stack->shown[sample->count]->name == sample->api->name;
}

/* The frames at the bottom that have not moved since the last sample are taken to be the same
 * calls. So is the first that has moved, if its function is the same. */
static void show_frames(Probe *probe, const Sample *sample) {
    const Stack *stack = &probe->stack;
    int last = sample->count - 1;
    int kept = 0;
    while (kept < stack->count && kept < last && stack->shown[kept] == sample->frames[last - kept])
        kept++;
    if (kept < stack->count && kept <= last) {
        const Place *before = stack->shown[kept];
        const Place *now = sample->frames[last - kept];
        if (before->name == now->name && before->site.file == now->site.file) {
            pop_to(probe, ++kept, REASON_RETURN);
            if (before != now)
                move_to(probe, now);
        }
    }
    pop_to(probe, kept, REASON_RETURN);
    for (; kept <= last; kept++) {
        const Place *place = sample->frames[last - kept];
        push(probe, place, &(TraceEvent){.internal = !places_is_user(place)});
        move_to(probe, place);
    }
    if (sample->api && sample->api->name)
        push(probe, sample->api, &(TraceEvent){.internal = !stack_user_asked(sample)});
}

void stack_show(Probe *probe, const Sample *sample) {
    if (sample->entry)
        runs_name(probe, sample);
    if (!sample->empty)
        runs_top(probe)->in_user_code = stack_user_asked(sample);
    if (probe->detail == DETAIL_FULL && !is_same_call(&probe->stack, sample))
        show_frames(probe, sample);
}

void stack_suspend(Probe *probe, uint32_t frame) {
    const Place *place = probe->stack.shown[--probe->stack.count];
    probe_emit(probe, &(TraceEvent){.type = TRACE_RETURN,
                                    .reason = REASON_AWAIT,
                                    .site = place->site,
                                    .frame = frame,
                                    .internal = !places_is_user(place)});
}

void stack_resume(Probe *probe, const Place *place, uint32_t frame) {
    TraceEvent call = {
        .resumed = true, .frame = frame, .inferred = true, .internal = !places_is_user(place)};
    push(probe, place, &call);
}

void stack_unwind(Probe *probe, TraceReason reason) {
    pop_to(probe, 0, reason);
}
