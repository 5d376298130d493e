#include "playback/search.h"

#include "base/mem.h"
#include "base/text.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool is_number(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static Breakpoint parse(const char *spec, const char *file) {
    const char *colon = strrchr(spec, ':');
    const char *digits = colon ? colon + 1 : spec;
    /* "timeout:3" is the handle of a callback with no name, and a path has a dot. */
    if (is_number(digits) && (!colon || memchr(spec, '.', (size_t)(colon - spec)))) {
        char *path = colon ? mem_dup(spec, (size_t)(colon - spec)) : mem_strdup(file);
        unsigned long line = strtoul(digits, NULL, 10);
        return (Breakpoint){BREAK_LINE, path, .line = (uint32_t)MIN(line, UINT32_MAX)};
    }
    for (TracePhase phase = PHASE_TIMERS; phase < PHASE_COUNT; phase++)
        if (strcmp(spec, trace_phase_word(phase)) == 0)
            return (Breakpoint){BREAK_PHASE, mem_strdup(spec), .phase = phase};
    return (Breakpoint){.kind = BREAK_NAME, .text = mem_strdup(spec)};
}

static bool path_ends_with(const char *path, const char *end) {
    size_t len = strlen(path);
    size_t end_len = strlen(end);
    return len >= end_len && strcmp(path + len - end_len, end) == 0 &&
           (len == end_len || path[len - end_len - 1] == '/');
}

static bool is_on_line(const Breakpoint *breakpoint, const char *file, uint32_t line) {
    return breakpoint->kind == BREAK_LINE && breakpoint->line == line &&
           path_ends_with(file, breakpoint->text);
}

bool breakpoints_toggle(Breakpoints *breakpoints, const char *spec, const char *file) {
    Breakpoint wanted = parse(spec, file);
    for (size_t i = 0; i < breakpoints->count; i++) {
        Breakpoint *old = &breakpoints->items[i];
        if (old->kind == wanted.kind &&
            (old->kind == BREAK_LINE ? is_on_line(old, wanted.text, wanted.line)
                                     : strcmp(old->text, wanted.text) == 0)) {
            free(old->text);
            free(wanted.text);
            *old = breakpoints->items[--breakpoints->count];
            return false;
        }
    }
    breakpoints->items = mem_reserve(breakpoints->items, &breakpoints->capacity,
                                     breakpoints->count + 1, sizeof(Breakpoint));
    breakpoints->items[breakpoints->count++] = wanted;
    return true;
}

void breakpoints_done(Breakpoints *breakpoints) {
    for (size_t i = 0; i < breakpoints->count; i++)
        free(breakpoints->items[i].text);
    free(breakpoints->items);
    *breakpoints = (Breakpoints){0};
}

void breakpoints_describe(Buf *out, const Breakpoint *breakpoint) {
    size_t start = out->len;
    text_add_safe(out, breakpoint->text, strlen(breakpoint->text));
    if (breakpoint->kind == BREAK_LINE)
        buf_printf(out, ":%u", breakpoint->line);
    else if (breakpoint->kind == BREAK_PHASE)
        label_qualify(out, start, _("{label} phase"));
}

bool breakpoints_on_line(const Breakpoints *breakpoints, const char *file, uint32_t line) {
    for (size_t i = 0; i < breakpoints->count; i++)
        if (is_on_line(&breakpoints->items[i], file, line))
            return true;
    return false;
}

uint32_t breakpoints_last_line(const Breakpoint *breakpoint, const Timeline *timeline) {
    uint32_t last = 0;
    for (uint32_t i = 0; breakpoint->kind == BREAK_LINE && i < timeline_source_count(timeline);
         i++) {
        TraceString file = timeline_source_file(timeline, i);
        if (path_ends_with(timeline_string(timeline, file), breakpoint->text))
            last = MAX(last, timeline_source_line_count(timeline, file));
    }
    return last;
}

/* The name of the function that `event` calls; the label of the callback that it starts, or else
 * its handle; or "". */
static const char *name_entered(Buf *scratch, const Steps *steps, const TraceEvent *event,
                                bool as_handle) {
    const Timeline *timeline = steps_timeline(steps);
    if (event->type == TRACE_CALL && !event->internal)
        return timeline_string(timeline, event->name);
    buf_truncate(scratch, 0);
    if (event->type != TRACE_START || steps_hides(steps, event->task, TIMELINE_NEVER))
        return "";
    if (as_handle)
        label_add_task_handle(scratch, timeline, event->task);
    else
        label_add_task(scratch, timeline, event->task, TIMELINE_NEVER);
    return buf_text(scratch);
}

/* A step stands for every event since the step before, folded ones included. */
static uint32_t first_event(const Steps *steps, uint32_t number) {
    return steps_get(steps, number ? number - 1 : 0).position;
}

/* Where lines are not traced, a line is known by what it calls or schedules. */
static bool visits_line(const Timeline *timeline, const TraceEvent *event) {
    if (event->type != TRACE_CALL && !event->kind)
        return event->type == TRACE_LINE;
    const TraceEvent *begin = timeline_begin(timeline);
    return begin->host == HOST_NODE || begin->detail != DETAIL_FULL;
}

static bool meets(const Breakpoint *breakpoint, const Steps *steps, const TraceEvent *event,
                  Buf *scratch) {
    switch (breakpoint->kind) {
    case BREAK_LINE:
        return visits_line(steps_timeline(steps), event) &&
               is_on_line(breakpoint, timeline_string(steps_timeline(steps), event->site.file),
                          event->site.line);
    case BREAK_NAME:
        return strcmp(name_entered(scratch, steps, event, true), breakpoint->text) == 0 ||
               strcmp(name_entered(scratch, steps, event, false), breakpoint->text) == 0;
    default:
        return event->type == TRACE_PHASE && event->phase == breakpoint->phase;
    }
}

const Breakpoint *breakpoints_hit(const Breakpoints *breakpoints, const Steps *steps,
                                  uint32_t number) {
    const Breakpoint *hit = NULL;
    Buf scratch = {0};
    Step step = steps_get(steps, number);
    for (uint32_t at = first_event(steps, number); breakpoints->count && !hit && at < step.position;
         at++) {
        TraceEvent event = timeline_event(steps_timeline(steps), at);
        /* Every turn passes through every phase: stop only where the loop has business in it. */
        if (event.type == TRACE_PHASE && at != step.event)
            continue;
        for (size_t i = 0; !hit && i < breakpoints->count; i++)
            if (meets(&breakpoints->items[i], steps, &event, &scratch))
                hit = &breakpoints->items[i];
    }
    buf_done(&scratch);
    return hit;
}

bool search_contains(const char *haystack, const char *text) {
    bool has_capital = strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
    return (has_capital ? strstr(haystack, text) : strcasestr(haystack, text)) != NULL;
}

bool search_matches(const Steps *steps, uint32_t number, const char *text) {
    const Timeline *timeline = steps_timeline(steps);
    Step step = steps_get(steps, number);
    Buf scratch = {0};
    bool found = false;
    for (uint32_t at = first_event(steps, number); !found && at < step.position; at++) {
        TraceEvent event = timeline_event(timeline, at);
        buf_truncate(&scratch, 0);
        if (event.type == TRACE_OUTPUT || event.type == TRACE_ERROR)
            buf_add(&scratch, event.text, event.text_len);
        else if (at == step.event && (event.type == TRACE_WAIT || event.type == TRACE_ENQUEUE))
            label_add_task(&scratch, timeline, event.task, TIMELINE_NEVER);
        found = search_contains(
            scratch.len ? scratch.data : name_entered(&scratch, steps, &event, false), text);
    }
    buf_done(&scratch);
    return found;
}

bool search_is_on_line(const Steps *steps, uint32_t number, TraceSite site) {
    const Timeline *timeline = steps_timeline(steps);
    uint32_t end = steps_get(steps, number).position;
    for (uint32_t at = first_event(steps, number); at < end; at++) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.site.line == site.line && event.site.file == site.file &&
            visits_line(timeline, &event))
            return true;
    }
    return false;
}
