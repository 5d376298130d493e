/* The async stack: the awaits and scheduling calls that led to some code, innermost first.
 *
 * It follows who asked, never who answered: an await leads to its own function's callers, whatever
 * settled the promise. The work of Node and of packages is passed over. It ends where it would
 * enter another test or request, and at a socket that the user did not open. */
#pragma once

#include "timeline/timeline.h"

enum {
    ASYNC_STACK_MAX_FRAMES = 12,
    /* How many callbacks to go back through: for an answer, and for a picture that must be quick.
     */
    ASYNC_STACK_FAR = 20000,
    ASYNC_STACK_NEAR = 64,
};

typedef enum {
    ASYNC_CALL, /* it called the function of the frame above */
    ASYNC_AWAIT,
    ASYNC_SCHEDULE, /* it handed a callback to `api` */
} AsyncAct;

typedef struct {
    AsyncAct act;
    TraceString api;
    TraceString name; /* the function that did it; 0 if anonymous or not known */
    TraceSite site;
    uint32_t event; /* the moment to look at */
    int64_t time_us;
    uint32_t times; /* a loop comes by here again and again; the moment is the latest */
} AsyncFrame;

typedef struct {
    AsyncFrame frames[ASYNC_STACK_MAX_FRAMES];
    uint32_t count;
    bool goes_on; /* there is more below */
} AsyncStack;

/* Of the task that the event is about, or else of the one that is running or ran last. */
AsyncStack async_stack_at(const Timeline *timeline, uint32_t event, uint32_t reach);
/* Of code that is waiting. */
AsyncStack async_stack_of_subscription(const Timeline *timeline, TraceSubscription subscription);
/* Of the code that made a promise. */
AsyncStack async_stack_of_promise(const Timeline *timeline, TracePromise promise);
