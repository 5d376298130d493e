/* Groups events into steps, one move at a time. A scanner is a plain value, and may be copied. */
#pragma once

#include "playback/steps.h"

enum {
    /* The most events that one step takes in. */
    MAX_STEP_EVENTS = 4096,
    /* With this many events after it, a move has seen all that it can depend on. */
    SETTLED_EVENTS = MAX_STEP_EVENTS + STEPS_LOOKAHEAD,
    /* Repeats shown one by one before the rest fold: enough to see the pattern. */
    SHOWN_REPEATS = 10,
    /* The same for statements and calls that neither print nor schedule: enough for a small
     * recursion to be seen whole. */
    SHOWN_QUIET_STEPS = 64,
    /* How many different callbacks a repeating pattern may have. */
    PATTERN_LENGTH = 4,
    /* How many callers' lines are remembered. Past that, a step may only repeat its line. */
    REMEMBERED_CALLERS = 16,
};

/* What makes two callbacks the same for folding. */
typedef struct {
    TraceKind kind;
    TraceSite site;
} Signature;

/* Moves of the loop that become steps only once something visible follows, in this order. That
 * folds any number of empty turns into "goes to poll", "sleeps", "comes round to timers". */
typedef enum {
    HELD_PHASE_BEFORE_SLEEP,
    HELD_SLEEP,
    HELD_PHASE,
    HELD_COUNT
} Held;

typedef struct {
    uint32_t next;
    uint32_t next_aside;
    uint32_t site_at;
    TraceSite marked;                      /* the line that the source panel points at */
    TraceSite callers[REMEMBERED_CALLERS]; /* where it goes back to, by depth */
    uint32_t depth;
    uint32_t
        exit_depth; /* the frames that process.exit() was called under, and which never return */
    uint32_t held[HELD_COUNT];
    bool drain_due; /* a callback has been shown since the last drain */
    bool skipping;
    Signature pattern[PATTERN_LENGTH];
    uint32_t pattern_changes;
    uint32_t repeats;     /* callbacks of the pattern in a row, with no output or sleep between */
    uint32_t streak;      /* steps in a row like the last one, with no other event between */
    uint32_t quiet_steps; /* since a callback started, printed or handed something to the host */
    Step last;
    /* For the steps of a part. */
    Step others;     /* held back too, ahead of the rest; of TRACE_NONE if nobody has cut in */
    uint32_t end_at; /* the position of the part's end, once that has been a step; or 0 */
} Scanner;

/* One move: the steps it yields, which are the held ones and then its own. */
typedef struct {
    const Steps *steps;
    Scanner *scanner;
    uint32_t limit;
    Step found[HELD_COUNT + 2];
    size_t found_count;
} Move;

/* There must be an event left to read. */
Move scanner_move(const Steps *steps, Scanner *scanner);
/* The steps that a scanner which has read every event is holding back. */
Move scanner_rest(const Steps *steps, Scanner *scanner);
