#include "addon/lines.h"

#include "addon/probe.h"
#include "base/mem.h"
#include "lang/stored.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Far more than anyone steps through. */
    MAX_STEPS = 10000,
    /* About half a second of tracing, and 20 MB; after that, 1% of the time. */
    BUDGET = 1000000,
    REFILL_PER_MS = 20,
};

void lines_start(Probe *probe, napi_value following) {
    Lines *lines = &probe->lines;
    napi_ref forever = NULL;
    napi_create_reference(probe->env, following, 1, &forever);
    napi_get_typedarray_info(probe->env, following, NULL, NULL, (void **)&lines->following, NULL,
                             NULL);
    lines->left = BUDGET;
    lines->filled_at_us = probe->now_us;
    lines_begin_run(probe);
}

void lines_stop(Probe *probe) {
    if (probe->lines.following)
        *probe->lines.following = 0;
    probe->lines.following = NULL;
}

void lines_begin_run(Probe *probe) {
    Lines *lines = &probe->lines;
    if (!lines->following)
        return;
    int64_t elapsed_ms = (probe->now_us - lines->filled_at_us) / 1000;
    lines->filled_at_us += elapsed_ms * 1000;
    lines->left = MIN(lines->left - lines->steps + elapsed_ms * REFILL_PER_MS, BUDGET);
    lines->steps = 0;
    /* Once it has stopped, it waits until it can go on for a while. */
    *lines->following = lines->left > (*lines->following ? 0 : MAX_STEPS);
    if (*lines->following || lines->has_run_dry)
        return;
    static const char why[] =
        S_("so many have run that from here on only some callbacks have them");
    lines->has_run_dry = true;
    lines_tell_sampled(probe, 0, &(Buf){.data = (char *)why, .len = strlen(why)});
}

void lines_tell_sampled(Probe *probe, TraceString file, const Buf *why) {
    probe_emit(probe, &(TraceEvent){.type = TRACE_UNSEEN,
                                    .reason = REASON_SAMPLED,
                                    .site.file = file,
                                    .text = why->data,
                                    .text_len = why->len});
}

/* Begins an observation, and returns whether the callback is still followed. */
static bool observe(Probe *probe) {
    /* With no queue to measure, an observation would take a getter of `then` to have returned. */
    if (!probe->v8.queue_length && probe->promises.resolving_count && runs_top(probe))
        probe_read_clock(probe);
    else
        probe_observe(probe);
    return lines_are_followed(&probe->lines);
}

static bool spend_step(Probe *probe) {
    Stack *stack = &probe->stack;
    if (probe->lines.steps < MAX_STEPS && stack->count < STACK_MAX_DEPTH) {
        probe->lines.steps++;
        return true;
    }
    probe_emit(probe, &(TraceEvent){.type = TRACE_SKIP, .exact = true});
    *probe->lines.following = 0;
    for (int i = 0; i < stack->count; i++)
        stack->shown[i] = (Shown){.place = stack->shown[i].place};
    return false;
}

static Shown *top_of(Stack *stack) {
    return stack->count ? &stack->shown[stack->count - 1] : NULL;
}

static bool is_frame(const Shown *frame, uint32_t id, const Place *place) {
    return frame->id ? frame->id == id
                     : frame->is_told && frame->place->function == place->function;
}

/* Makes the frame the top one. If it is not on the stack, it is back from a pause. */
static Shown *bring_to_top(Probe *probe, uint32_t id, const Place *place) {
    Stack *stack = &probe->stack;
    int count = stack->count;
    while (count && !is_frame(&stack->shown[count - 1], id, place))
        count--;
    if (!count) {
        stack_pop_to(probe, stack_told_count(stack), REASON_RETURN);
        if (!spend_step(probe))
            return NULL;
        stack_push(probe, (Shown){.place = place, .id = id, .is_told = true},
                   &(TraceEvent){.resumed = true, .frame = id});
        return top_of(stack);
    }
    /* One of ours that had returned would have said so. */
    while (stack->count > count)
        stack_pop_to(probe, stack->count - 1,
                     top_of(stack)->is_told ? REASON_THROW : REASON_RETURN);
    top_of(stack)->id = id;
    top_of(stack)->is_silent = false;
    return top_of(stack);
}

/* What has called the user's code, unless that was the user's code, takes a sample to tell. */
static void show_callers(Probe *probe, const Place *function) {
    const Shown *top = top_of(&probe->stack);
    if (top ? !top->is_told : runs_wants_name(probe))
        stack_show_callers(probe);
    runs_name(probe, &(Sample){.entry = function, .complete = true});
    runs_top(probe)->in_user_code = true;
}

void lines_enter(Probe *probe, uint32_t id, const Place *function, const Buf *arguments) {
    if (!function || !observe(probe))
        return;
    Stack *stack = &probe->stack;
    int told = stack_told_count(stack);
    if (told && stack->shown[told - 1].is_early && stack->shown[told - 1].place == function) {
        stack_pop_to(probe, told, REASON_RETURN);
        top_of(stack)->id = id;
        top_of(stack)->is_early = !id;
        return;
    }
    show_callers(probe, function);
    if (!spend_step(probe))
        return;
    stack_push(probe, (Shown){.place = function, .id = id, .is_told = true, .is_early = !id},
               &(TraceEvent){.frame = function->pauses ? id : 0,
                             .text = arguments->data,
                             .text_len = arguments->len});
    if (function->pauses && id && arguments->len)
        map_put(&stack->arguments, id, mem_strdup(arguments->data));
    pledges_report_made(probe);
}

bool lines_step(Probe *probe, uint32_t id, const Place *statement) {
    Shown *frame = statement && observe(probe) ? bring_to_top(probe, id, statement) : NULL;
    if (!frame || !spend_step(probe))
        return false;
    frame->place = statement;
    runs_top(probe)->in_user_code = true;
    probe_emit(probe, &(TraceEvent){.type = TRACE_LINE, .site = statement->site, .exact = true});
    return !frame->has_variables;
}

void lines_resume(Probe *probe, uint32_t id, TraceReason reason, const Place *place) {
    if (!place || !observe(probe))
        return;
    /* With another request waiting, an async generator goes on in the job that it yielded in. */
    const Shown *top = top_of(&probe->stack);
    if (reason == REASON_YIELD && top && stack_may_have_yielded(top) &&
        top->place->function == place->function)
        stack_pop_to(probe, probe->stack.count - 1, REASON_RETURN);
    bring_to_top(probe, id, place);
}

uint32_t lines_leave(Probe *probe, uint32_t id, TraceReason reason, const Place *place) {
    if (!place || !observe(probe) || !bring_to_top(probe, id, place))
        return 0;
    TraceEvent event = {.type = TRACE_RETURN, .reason = reason, .exact = true};
    if (reason == REASON_YIELD) {
        event.site = place->site;
        event.frame = id;
    } else if (place->function->pauses) {
        stack_forget(probe, id);
    }
    probe->stack.count--;
    probe_emit(probe, &event);
    const Shown *top = top_of(&probe->stack);
    return top ? top->id : 0;
}

void lines_show_variables(Probe *probe, uint32_t id, const Buf *json) {
    Shown *top = top_of(&probe->stack);
    if (!top || top->id != id)
        return;
    top->has_variables = true;
    probe_emit(probe,
               &(TraceEvent){.type = TRACE_VARIABLES, .text = json->data, .text_len = json->len});
}
