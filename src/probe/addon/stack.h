/* Samples of the call stack, and the call and return events that lead from one to the next.
 *
 * A frame in a sample was seen. That it returned is deduced from its absence in a later one, so
 * such returns are marked as inferred. Calls made between two samples leave no trace. */
#pragma once

#include "addon/places.h"

/* Each frame costs about a microsecond. This many reach the bottom of a web framework's stack. */
enum {
    STACK_MAX_FRAMES = 64
};

/* How many frames to look at, Node's and the probe's included, when the stack is not shown. */
typedef enum {
    STACK_REACH_PROMISE = 3, /* the caller of catch(), below two of the probe's wrappers */
    STACK_REACH_TIMER = 10,  /* the caller of setTimeout() */
    STACK_REACH_IO = 32,     /* the caller of console.log() or http.get() */
} StackReach;

typedef struct {
    const Place *frames[STACK_MAX_FRAMES]; /* those outside Node, innermost first */
    int count;
    Place *top;         /* frames[0] */
    const Place *api;   /* the function of Node's that frames[0] called, if it called one */
    const Place *user;  /* the innermost frame of the user's */
    const Place *entry; /* the outermost one */
    bool is_new_call;   /* `api` was called anew, even if the stack looks as it last did */
    bool empty;         /* no frame at all, not even one of Node's: the engine itself is at work */
    bool complete;      /* it reaches the bottom of the stack */
} Sample;

typedef struct {
    const Place *shown[STACK_MAX_FRAMES + 1]; /* outermost first; the last may be an API */
    int count;
} Stack;

/* Looks at the stack and writes nothing. At full detail the reach is always STACK_MAX_FRAMES. */
void stack_sample(Probe *probe, StackReach reach, Sample *sample);
/* The same, of just the code that is making a promise and its caller, whatever the detail. */
void stack_glance(Probe *probe, Sample *sample);
/* Names the running task from the sample and, at full detail, shows its frames. */
void stack_show(Probe *probe, const Sample *sample);
/* The top frame that is shown awaits. `frame` is an id for stack_resume(). */
void stack_suspend(Probe *probe, uint32_t frame);
void stack_resume(Probe *probe, const Place *place, uint32_t frame);
/* Pops every frame that is shown. */
void stack_unwind(Probe *probe, TraceReason reason);
/* Makes the scripts near the top of the stack known to places.c, with the text that V8 compiled. */
void stack_learn_scripts(Probe *probe);

/* Whether the nearest code outside Node is the user's, rather than a package's. */
static inline bool stack_user_asked(const Sample *sample) {
    return sample->count && places_is_user(sample->frames[0]);
}
