/* Finding steps: by text, and by breakpoint. */
#pragma once

#include "playback/steps.h"

typedef enum {
    BREAK_LINE,
    BREAK_NAME, /* a callback starts or a function is called */
    BREAK_PHASE,
} BreakKind;

typedef struct {
    BreakKind kind;
    char *text; /* the name; or the file's path, of which the end is enough */
    uint32_t line;
    TracePhase phase;
} Breakpoint;

/* They hold names rather than ids, so they outlast a run. All zeros is none. */
typedef struct {
    Breakpoint *items;
    size_t count, capacity;
} Breakpoints;

/* Sets the breakpoint that `spec` describes, or clears it if it was set, and returns whether it is
 * set now, as the last item. A spec is "12" (a line of `file`), "lib.js:12", a phase, or else a
 * name. */
bool breakpoints_toggle(Breakpoints *breakpoints, const char *spec, const char *file);
void breakpoints_done(Breakpoints *breakpoints);
void breakpoints_describe(Buf *out, const Breakpoint *breakpoint);
bool breakpoints_on_line(const Breakpoints *breakpoints, const char *file, uint32_t line);
/* The last line of the longest file that a line breakpoint names, or 0 if none has been loaded. */
uint32_t breakpoints_last_line(const Breakpoint *breakpoint, const Timeline *timeline);
/* The first breakpoint that step `number` meets, or NULL. */
const Breakpoint *breakpoints_hit(const Breakpoints *breakpoints, const Steps *steps,
                                  uint32_t number);

/* Case counts only if `text` has a capital. */
bool search_contains(const char *haystack, const char *text);
/* Whether the step prints `text`, or is about a callback or function with it in its name. */
bool search_matches(const Steps *steps, uint32_t number, const char *text);
/* Whether a breakpoint on the line of `site` would stop at the step. */
bool search_is_on_line(const Steps *steps, uint32_t number, TraceSite site);
