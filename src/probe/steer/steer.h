/* Holds operations back below libuv, where only the system could have been slow. Whatever order
 * follows is thus one that Node could give by itself. This knows libuv, and nothing of Node.
 *
 * A hold counts idle time: that which the loop spends waiting, with no other request under way. A
 * busy machine then slows the hold along with all that is meant to overtake it. A loop that is
 * never idle ends it after STEER_PATIENCE times its length. */
#pragma once

#include "platform/wakeup.h"
#include "trace/holds.h"

#include <uv.h>

enum {
    STEER_PATIENCE = 10
};

typedef struct {
    const Hold *hold; /* NULL to let it be */
    bool after_work;
    bool is_lookup; /* those have a queue of their own */
} SteerJob;

/* All are called on the loop's thread, from inside libuv, so none may run JavaScript. */
typedef struct {
    void *context;
    SteerJob (*on_job)(void *context);
    /* These two return the hold to begin, or NULL. */
    const Hold *(*on_ready)(void *context, int fd);
    const Hold *(*on_exit)(void *context, pid_t pid);
    void (*on_release)(void *context, const Hold *hold);
    /* The loop is about to wait. Returns in how many ms to be called again, or -1. */
    int (*before_wait)(void *context);
} SteerClient;

typedef enum {
    HELD_JOB,
    HELD_DESCRIPTOR,
    HELD_CHILD,
} HeldThing;

typedef struct {
    const Hold *hold;
    HeldThing thing;
    int number;      /* of the descriptor or the child */
    bool is_request; /* libuv counts it as one that is under way */
    enum {
        HELD_BACK,
        HELD_RELEASED,
        HELD_REPORTED
    } stage;
    uint64_t began_ns, idle_ns;
    Wakeup go; /* for a job's thread */
} Held;

/* One for each thread that is steered. It must last as long as the process. */
typedef struct {
    SteerClient client;
    uv_loop_t *loop;
    Held held[HOLDS_MAX];
    size_t held_count;
    bool has_hidden; /* the last wait left a descriptor out */
} Steer;

/* Starts to steer the calling thread's loop. Returns NULL, or what of libuv's is out of reach. */
const char *steer_start(Steer *steer, uv_loop_t *loop, SteerClient client);
/* The same for the thread pool, which this starts. So it waits until the program needs one, and
 * has had its chance to set the size. */
const char *steer_start_pool(void);
/* The descriptor is now another's. */
void steer_forget(Steer *steer, int fd);
