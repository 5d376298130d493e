/* A task as the probe knows it, and the events that move it between lists.
 *
 * A task gets its id with the first such event, so one that comes to nothing leaves no trace. */
#pragma once

#include "addon/stack.h"

typedef enum {
    TASK_UNLISTED,
    TASK_WAITING,
    TASK_QUEUED,
} TaskList;

/* What becomes of a task once it has run. */
typedef enum {
    TASK_ONCE,
    TASK_REPEATS, /* it waits again: an interval, or an open handle */
    TASK_SPAWNS,  /* never runs itself: each of its callbacks is a copy of it */
} TaskLife;

typedef struct Task Task;

struct Task {
    Task *next; /* in a TaskQueue */
    TraceTask id;
    bool announced;
    uint64_t async_id; /* its key in the probe's resources, or 0 */
    uint64_t promise;  /* for a job, the promise that V8's hooks will name; 0 if not known */

    TraceKind kind;
    TraceString name;
    TraceString excerpt;
    TraceString api;
    TraceSite site;
    TraceTask parent;
    TracePart part;
    uint64_t path;      /* see paths.h */
    bool asked_by_user; /* perhaps through a package */
    bool internal;
    bool inferred;
    bool site_inferred;
    bool named_for_good; /* its callback is known to be this function of the user's */
    /* The call of the user's that this task is a step of: fs.promises.readFile() takes many. */
    TraceString errand_api;
    TraceSite errand_site;

    TaskLife life;
    TaskList list;
    uint32_t run;
    bool running;
    bool ref;
    bool is_pooled;
    int64_t due_us, delay_us, asked_us;

    /* Sockets and their like. */
    bool assigned;      /* the preload has said whose it is, and no write has since */
    bool awaits_answer; /* it has been written to since it last called back */
    bool multiplexed;   /* two parts have waited on it at once */

    /* Promise jobs. */
    TraceTask subscriber, settler;
    bool subscribed, settled, returned;
    bool elsewhere; /* it is for the queue of a vm context that has its own */
    TraceReason outcome;
    const Place *on_fulfilled, *on_rejected;
    const Place *resumes; /* the await that it comes back to */
    uint32_t frame;       /* the id of the frame that paused there */
    uint64_t call;        /* the promise of the async call that it resumes, if known */
    TraceSubscription subscription;
    /* For a combinator's job: the promise that it may try to settle, and the outcome that it keeps
     * to itself instead. */
    uint64_t joins;
    TracePromise joins_number;
    TraceReason counts;
};

/* First in, first out. */
typedef struct {
    Task *first, *last;
    size_t count;
} TaskQueue;

/* An internal child of the running task. */
Task *task_new(Probe *probe, TraceKind kind);
/* Makes it a child of the running task, and a step of that one's errand if it has any. */
void task_set_parent(Probe *probe, Task *task);
/* Files it under an async id in the probe's resources, in place of any id that it had. */
void task_set_async_id(Probe *probe, Task *task, uint64_t async_id);
/* Frees it, unless it is running or in a list. */
void task_release(Probe *probe, Task *task);

/* Takes the site and the API from the stack of the code that asked for it. If that is all Node's,
 * it is carrying on the running task's work, and the site is that task's. */
void task_set_origin(Probe *probe, Task *task, const Sample *sample);
/* `callback` may be NULL. One of the user's makes the task the user's. */
void task_set_callback(Task *task, const Place *callback);

void task_wait(Probe *probe, Task *task);
void task_enqueue(Probe *probe, Task *task, TraceQueue queue, bool inferred);
/* Takes it out of its list for good, and releases it. */
void task_cancel(Probe *probe, Task *task, bool inferred);
/* Writes an event about the task, with its description if this is the first. */
void task_emit(Probe *probe, Task *task, TraceEvent *event);

void task_queue_push(TaskQueue *queue, Task *task);
/* NULL if it is empty. */
Task *task_queue_shift(TaskQueue *queue);
