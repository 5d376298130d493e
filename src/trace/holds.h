/* A schedule for real Node: which of its operations are held back, and for how long.
 *
 * "hold-3fa2c1d0:150,hold-77b0e412:150@test/a.js" holds two for 150 ms each, and runs only that
 * file of a test suite. With no hold it starts with "default". An operation's name comes from its
 * causal path, which the probe works out. docs/explore.md describes the operations. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    HOLDS_MAX = 8,
    HOLDS_MAX_MS = 60000,
};

// clang-format off
/* What an operation is. An `operation` event has this as its `code`. */
#define HOLD_SORTS(X) \
    X(WORK, "work")         /* a job of the thread pool, before it takes effect */ \
    X(RESULT, "result")     /* the same, after */ \
    X(EXIT, "exit")         /* of a child process */ \
    X(SOCKET, "socket")     /* or a pipe, has become ready */ \
    X(MESSAGE, "message")   /* is about to be sent */ \
    X(REPLY, "reply")       /* to that message, or to the start of a worker, is waited for */ \
    X(START, "start")       /* of a child process or a worker */ \
    X(TIMER, "timer")       /* is about to start counting */ \
    X(DEADLINE, "deadline") /* the same timer falls due */

#define X(id, word) HOLD_##id,
typedef enum { HOLD_NONE, HOLD_SORTS(X) HOLD_SORT_COUNT } HoldSort;
#undef X
// clang-format on

typedef struct {
    uint32_t name;
    uint32_t ms;
} Hold;

/* A zeroed one holds nothing. */
typedef struct {
    Hold items[HOLDS_MAX];
    size_t count;
    const char *file; /* borrowed; NULL for the whole command */
} Holds;

/* Whether `text` is meant as such a schedule, rather than as one for the built-in loop. */
bool holds_are_meant(const char *text);
/* Returns 0, or -1 with the reason in `error`. */
int holds_parse(Holds *holds, const char *text, Buf *error);
void holds_add_text(Buf *out, const Holds *holds);
/* NULL if that operation is not held. */
const Hold *holds_find(const Holds *holds, uint32_t name);

const char *hold_sort_word(HoldSort sort);

/* A job, a message and a timer can each be held at either end. One event stands for both: the later
 * end has the next sort and the next name. */
static inline bool hold_has_two_ends(HoldSort sort) {
    return sort == HOLD_WORK || sort == HOLD_MESSAGE || sort == HOLD_TIMER;
}
