/* A schedule: how a run on the virtual clock settles each point where real timing would decide.
 *
 * Every such choice has a default, option 0. A schedule is written as its departures from the
 * defaults, "timer2:1,late1:3": option 1 at the second `timer` choice, and option 3 at the first
 * `late` one. With no departure it is "default". docs/explore.md describes the choices. */
#pragma once

#include "base/buf.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
/* The word, and whether option N does nothing but put something off, or bring it on, by N ms at most. */
#define SCHEDULE_CHOICES(X) \
    X(TIMER, "timer", true)     /* a millisecond ends just before a timer starts */ \
    X(TURN, "turn", true)       /* a millisecond ends just before the timers phase */ \
    X(STARTUP, "startup", true) /* the loop starts with no delay after the main script */ \
    X(QUICK, "quick", true)     /* the first output takes N ms less than usual */ \
    X(SLOW, "slow", true)       /* the first output takes N ms more */ \
    X(LATE, "late", false)      /* a request misses N polls */ \
    X(ORDER, "order", false)    /* a result overtakes N others */ \
    X(POOL, "pool", false)      /* the thread pool answers quickly from here on */ \
    X(FRAME, "frame", false)    /* a browser's first frame comes at once */ \
    X(STALL, "stall", true)     /* a trip to the thread pool starts N ms late */ \
    X(LAG, "lag", true)         /* a request has done its work, but its result comes N ms late */ \
    X(REPLY, "reply", true)     /* a page's simulated response comes N ms late */ \
    /* Only `why` tries the rest, of which Node has the first four too. */ \
    X(RANDOM, "random", false)  /* the first random numbers lean to an end of their range */ \
    X(CLOCK, "clock", false)    /* N ms pass before the first readings of the clock, and after one */ \
    X(TARDY, "tardy", false)    /* every timer takes N ms longer */ \
    X(LINGER, "linger", false)  /* the machine pauses for N ms after each of the first file requests */ \
    X(PAUSE, "pause", false)    /* the machine pauses for N ms just before a timer starts */ \
    X(DWELL, "dwell", false)    /* or just after */

#define X(id, word, shifts) CHOICE_##id,
typedef enum { SCHEDULE_CHOICES(X) CHOICE_COUNT } Choice;
#undef X
// clang-format on

/* The `options` of a choice that may be of any length. */
#define SCHEDULE_ANY_MS UINT32_MAX

typedef struct {
    Choice choice;
    uint32_t nth; /* from 1, among the choices of its sort */
    uint32_t option;
    bool taken;
} ScheduleDeparture;

/* A zeroed one takes every default. */
typedef struct {
    ScheduleDeparture *departures;
    size_t count;
    uint32_t met[CHOICE_COUNT];
} Schedule;

/* Returns 0, or -1 with `schedule` left zeroed and the reason in `error`. */
int schedule_parse(Schedule *schedule, const char *text, Buf *error);
void schedule_done(Schedule *schedule);
/* Settles the next choice of this sort: returns one of `options`, from 0. */
uint32_t schedule_take(Schedule *schedule, Choice choice, uint32_t options);
/* After a run: returns 0 if it took every departure, or else -1 naming one in `error`. */
int schedule_check_taken(const Schedule *schedule, Buf *error);

enum {
    /* The options of `random`: all low, all high, and by turns, from either end. */
    SCHEDULE_RANDOM_OPTIONS = 5,
    /* How many numbers it affects, or readings `clock` does, or requests `linger` does. A loop
     * that waits for a new one then ends. */
    SCHEDULE_TURNED_READINGS = 16,
};

/* What becomes of the `nth` random number, from 0, under that option of `random`. */
double schedule_lean(uint32_t option, uint64_t nth, double number);

const char *schedule_choice_word(Choice choice);
bool schedule_choice_only_shifts(Choice choice);
/* Appends what a departure means, as a clause. "It" is the task that the choice concerns. */
void schedule_describe(Buf *out, Choice choice, uint32_t option);
