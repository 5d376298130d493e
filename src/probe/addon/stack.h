/* Samples of the call stack, and the call and return events that lead from one to the next.
 *
 * A frame in a sample was seen. That it returned is deduced from its absence in a later one, so
 * such returns are marked as inferred. Calls made between two samples leave no trace, unless the
 * code tells of them itself: lines.c puts those on the same stack. */
#pragma once

#include "addon/places.h"

/* Each frame costs about a microsecond. This many reach the bottom of a web framework's stack. */
enum {
    STACK_MAX_FRAMES = 64,
    /* Deeper than any stack worth drawing: this is runaway recursion. */
    STACK_MAX_DEPTH = 1000,
};

/* Told frames have ids from here up, as in preload/lines/frames.js. */
enum {
    STACK_FIRST_TOLD_ID = 1 << 29
};

/* How many frames to look at, Node's and the probe's included, when the stack is not shown. */
typedef enum {
    STACK_REACH_PROMISE = 3, /* the caller of catch(), below two of the probe's wrappers */
    STACK_REACH_TIMER = 10,  /* the caller of setTimeout() */
    STACK_REACH_IO = 32,     /* the caller of console.log() or http.get() */
} StackReach;

typedef struct {
    int count;
    Place *top;         /* frames[0] */
    const Place *api;   /* the function of Node's that frames[0] called, if it called one */
    const Place *user;  /* the innermost frame of the user's */
    const Place *entry; /* the outermost one */
    bool is_new_call;   /* `api` was called anew, even if the stack looks as it last did */
    bool empty;         /* no frame at all, not even one of Node's: the engine itself is at work */
    bool complete;      /* it reaches the bottom of the stack */
    const Place *frames[STACK_MAX_FRAMES]; /* those outside Node, innermost first */
} Sample;

typedef struct {
    const Place *place;
    bool is_told;       /* it is in rewritten code, and does not depend on samples */
    bool is_api_call;   /* it is a function of Node's that such code called */
    bool is_early;      /* its body has yet to begin */
    bool has_variables; /* since it was pushed */
    bool is_silent;     /* it is back from an await, and its code has yet to say so */
    uint32_t id;        /* the code's own, if that is known */
} Shown;

typedef struct {
    Shown shown[STACK_MAX_DEPTH + 2 * (STACK_MAX_FRAMES + 1)]; /* outermost first */
    int count;
    Map arguments; /* of the told calls that can pause, as strings, by id */
} Stack;

/* Looks at the stack and writes nothing. At full detail the reach is always STACK_MAX_FRAMES. */
void stack_sample(Probe *probe, StackReach reach, Sample *sample);
/* The same, of just the code that is making a promise and its caller, whatever the detail. */
void stack_glance(Probe *probe, Sample *sample);
/* Names the running task from the sample and, at full detail, shows its frames. */
void stack_show(Probe *probe, const Sample *sample);
/* Shows the frames below the function that is being entered. */
void stack_show_callers(Probe *probe);
/* How many frames there are up to the topmost that is told. */
int stack_told_count(const Stack *stack);
/* `call` needs only what `frame` does not say. */
void stack_push(Probe *probe, Shown frame, TraceEvent *call);
void stack_pop_to(Probe *probe, int count, TraceReason reason);
/* The top frame that is shown awaits at `place`. Returns an id for stack_resume(): its own, or
 * else `frame`. */
uint32_t stack_suspend(Probe *probe, const Place *place, uint32_t frame);
void stack_resume(Probe *probe, const Place *place, uint32_t frame);
/* The frame that paused under this id will never come back. */
void stack_forget(Probe *probe, uint32_t frame);
/* Pops every frame that is shown. */
void stack_unwind(Probe *probe, TraceReason reason);
/* The `nth` frame from the top that is not the probe's, or NULL. */
V8Handle *stack_caller(Probe *probe, int nth);
/* Makes the scripts near the top of the stack known to places.c, with the text that V8 compiled. */
void stack_learn_scripts(Probe *probe);

/* A `yield` in an async generator awaits first, and after that runs none of the generator's code.
 */
static inline bool stack_may_have_yielded(const Shown *frame) {
    return frame->is_silent && frame->place->function->yields_later;
}

/* Whether the nearest code outside Node is the user's, rather than a package's. */
static inline bool stack_user_asked(const Sample *sample) {
    return sample->count && places_is_user(sample->frames[0]);
}
