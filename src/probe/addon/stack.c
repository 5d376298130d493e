#include "addon/stack.h"

#include "addon/probe.h"

#include <stdlib.h>
#include <string.h>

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

/* Returns false if a frame could not be placed, for want of stack. */
static bool look(Probe *probe, StackReach reach, int limit, bool is_nested, Sample *sample) {
    const V8 *v8 = &probe->v8;
    V8Handle *stack = v8->current_stack(v8->isolate, limit, V8_ALL_CONTEXTS);
    int count = v8->stack_frame_count(stack);
    *sample = (Sample){.empty = true, .complete = count < limit};

    V8Handle *api = NULL;
    Place *callee = NULL;
    unsigned failures = probe->failed_calls;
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
    return failures == probe->failed_calls;
}

static void take(Probe *probe, StackReach reach, int limit, Sample *sample) {
    /* Below a job of a vm context's own queue lies the call that entered it, which is not the
     * job's. */
    bool is_nested = runs_top(probe) && runs_top(probe)->task->elsewhere;
    uint64_t key = 0;
    if (!recall_find(probe, limit, 2 * reach + is_nested, &key, sample) &&
        look(probe, reach, limit, is_nested, sample))
        recall_keep(probe, key, sample);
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

V8Handle *stack_caller(Probe *probe, int nth) {
    const V8 *v8 = &probe->v8;
    V8Handle *stack = v8->current_stack(v8->isolate, STACK_REACH_TIMER + nth, V8_ALL_CONTEXTS);
    for (int i = 0; i < v8->stack_frame_count(stack); i++) {
        V8Handle *frame = v8->stack_frame(stack, v8->isolate, (uint32_t)i);
        if (places_owner_of_frame(probe, frame) != OWNER_PROBE && nth-- == 0)
            return frame;
    }
    return NULL;
}

static bool is_exact(const Shown *frame) {
    return frame->is_told || frame->is_api_call;
}

int stack_told_count(const Stack *stack) {
    int count = stack->count;
    while (count && !stack->shown[count - 1].is_told)
        count--;
    return count;
}

void stack_push(Probe *probe, Shown frame, TraceEvent *call) {
    const Place *place = frame.place;
    probe->stack.shown[probe->stack.count++] = frame;
    call->type = TRACE_CALL;
    call->name = frame.is_told      ? place->function->name
                 : place->top_level ? trace_intern(probe->writer, "(script)")
                                    : place->name;
    call->site = place->site;
    call->exact = is_exact(&frame);
    if (call->resumed && frame.id && (call->text = map_get(&probe->stack.arguments, frame.id)))
        call->text_len = strlen(call->text);
    probe_emit(probe, call);
}

void stack_pop_to(Probe *probe, int count, TraceReason reason) {
    for (Stack *stack = &probe->stack; stack->count > count;) {
        const Shown *frame = &stack->shown[--stack->count];
        TraceEvent event = {
            .type = TRACE_RETURN, .reason = reason, .inferred = true, .exact = is_exact(frame)};
        if (reason == REASON_RETURN && stack_may_have_yielded(frame)) {
            event.reason = REASON_YIELD;
            event.site = frame->place->site;
            event.frame = frame->id;
        }
        probe_emit(probe, &event);
    }
}

static void move_to(Probe *probe, const Place *place) {
    probe->stack.shown[probe->stack.count - 1].place = place;
    probe_emit(
        probe,
        &(TraceEvent){.type = TRACE_LINE, .site = place->site, .internal = !places_is_user(place)});
}

/* The innermost `count` frames of a sample, which are to stand on the first `base` that are shown.
 */
typedef struct {
    const Sample *sample;
    int count;
    int base;
} Layer;

static Layer layer_of(const Probe *probe, const Sample *sample) {
    Layer layer = {sample, sample->count, 0};
    if (!lines_are_followed(&probe->lines))
        return layer;
    layer.base = stack_told_count(&probe->stack);
    layer.count = 0;
    while (layer.count < sample->count && !sample->frames[layer.count]->is_rewritten)
        layer.count++;
    return layer;
}

/* Counts from the layer's outermost frame. */
static const Place *frame_of(const Layer *layer, int nth) {
    return layer->sample->frames[layer->count - 1 - nth];
}

/* One call of Node's, such as console.log(), is often sampled several times. */
static bool is_same_call(const Stack *stack, const Layer *layer) {
    const Sample *sample = layer->sample;
    const Shown *shown = &stack->shown[layer->base];
    if (!sample->api || stack->count != layer->base + layer->count + 1)
        return false;
    for (int i = 0; i < layer->count; i++) {
        if (shown[i].place != frame_of(layer, i))
            return false;
    }
    /* Told code would have spoken between two calls, unless one statement makes both. */
    const Shown *api = &shown[layer->count];
    bool is_new = sample->is_new_call && (!api->is_api_call || sample->api->owner != OWNER_NODE);
    return !is_new && api->place->name == sample->api->name;
}

/* The frames at the bottom that have not moved since the last sample are taken to be the same
 * calls. So is the first that has moved, if its function is the same. */
static void show_frames(Probe *probe, const Layer *layer) {
    const Sample *sample = layer->sample;
    const Shown *shown = &probe->stack.shown[layer->base];
    int had = probe->stack.count - layer->base;
    int kept = 0;
    while (kept < had && kept < layer->count - 1 && shown[kept].place == frame_of(layer, kept))
        kept++;
    if (kept < had && kept < layer->count) {
        const Place *before = shown[kept].place;
        const Place *now = frame_of(layer, kept);
        if (before->name == now->name && before->site.file == now->site.file) {
            stack_pop_to(probe, layer->base + ++kept, REASON_RETURN);
            if (before != now)
                move_to(probe, now);
        }
    }
    stack_pop_to(probe, layer->base + kept, REASON_RETURN);
    for (; kept < layer->count; kept++) {
        const Place *place = frame_of(layer, kept);
        stack_push(probe, (Shown){.place = place},
                   &(TraceEvent){.internal = !places_is_user(place)});
        move_to(probe, place);
    }
    if (sample->api && sample->api->name)
        stack_push(probe,
                   (Shown){.place = sample->api, .is_api_call = layer->base && !layer->count},
                   &(TraceEvent){.internal = !stack_user_asked(sample)});
}

void stack_show(Probe *probe, const Sample *sample) {
    if (sample->entry)
        runs_name(probe, sample);
    if (!sample->empty)
        runs_top(probe)->in_user_code = stack_user_asked(sample);
    if (probe->detail != DETAIL_FULL)
        return;
    Layer layer = layer_of(probe, sample);
    if (!is_same_call(&probe->stack, &layer))
        show_frames(probe, &layer);
}

void stack_show_callers(Probe *probe) {
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    if (!sample.count)
        return;
    sample.count--;
    for (int i = 0; i < sample.count; i++)
        sample.frames[i] = sample.frames[i + 1];
    if (sample.entry && !sample.entry->is_rewritten)
        runs_name(probe, &sample);
    Layer layer = layer_of(probe, &sample);
    show_frames(probe, &layer);
}

static bool is_followed(const Probe *probe, const Place *place) {
    return place->is_rewritten && lines_are_followed(&probe->lines);
}

uint32_t stack_suspend(Probe *probe, const Place *place, uint32_t frame) {
    Stack *stack = &probe->stack;
    frame %= STACK_FIRST_TOLD_ID;
    if (is_followed(probe, place)) {
        if (!place->function)
            return frame;
        /* An async generator can be asked to go on, and await again, without running any code. */
        const Shown *top = stack->count ? &stack->shown[stack->count - 1] : NULL;
        if (!top || top->place->function != place->function)
            stack_resume(probe, place, frame);
    }
    if (!stack->count)
        return frame;
    const Shown *top = &stack->shown[--stack->count];
    frame = top->id ? top->id : frame;
    probe_emit(probe, &(TraceEvent){.type = TRACE_RETURN,
                                    .reason = REASON_AWAIT,
                                    .site = place->site,
                                    .frame = frame,
                                    .exact = top->is_told,
                                    .internal = !places_is_user(place)});
    return frame;
}

void stack_resume(Probe *probe, const Place *place, uint32_t frame) {
    bool is_told = is_followed(probe, place);
    if (is_told && !place->function)
        return;
    uint32_t id = is_told && frame >= STACK_FIRST_TOLD_ID ? frame : 0;
    stack_push(probe, (Shown){.place = place, .is_told = is_told, .is_silent = is_told, .id = id},
               &(TraceEvent){.resumed = true,
                             .frame = frame,
                             .inferred = !is_told,
                             .internal = !places_is_user(place)});
}

void stack_forget(Probe *probe, uint32_t frame) {
    free(map_take(&probe->stack.arguments, frame));
}

void stack_unwind(Probe *probe, TraceReason reason) {
    stack_pop_to(probe, 0, reason);
}
