/* The parts of a run, as a list: its processes and threads, each followed by its tests and requests
 * and then by those that it started. */
#pragma once

#include "family/family.h"

/* One part of a run: a member, or with a `part` one test or request of that member's. */
typedef struct {
    MemberId member;
    TracePart part;
} Scope;

typedef enum {
    OUTLINE_UNFINISHED, /* still going; or it was killed, or never answered */
    OUTLINE_CODE,       /* a process's exit code, or a request's HTTP status */
    OUTLINE_PASSED,
    OUTLINE_FAILED,
    OUTLINE_SKIPPED,
} OutlineStatus;

/* The texts are safe to print, hold no newline, and are never NULL. */
typedef struct {
    Scope scope;
    TracePartKind kind; /* NONE for a process or a thread */
    uint32_t depth;
    char *id; /* "p2", "p2.t1", "p2.r7" */
    char *name;
    char *place;    /* where a test is, or the line that started a process: "a.js:3" */
    char *remark;   /* why a test failed; how a process ended, or why it is not traced */
    bool traced;    /* there is a timeline to look at */
    bool dismissed; /* see timeline_was_dismissed() */
    /* The kind of the uncaught error that ended it, which is then its remark; or REASON_NONE. */
    TraceReason crash;
    int64_t time_us, duration_us, busy_us;
    /* The rest of a request's duration, as split.h has it, after outline_split_requests().
     * While a timeline grows, these catch up only now and then. */
    int64_t io_us, loop_us, unsure_us;
    bool aborted; /* a request whose connection closed before all of the answer was sent */
    /* A request in a process that has tests. They may have asked for an error, so they judge. */
    bool among_tests;
    OutlineStatus status;
    uint32_t code;
} OutlineRow;

typedef struct Outline Outline;

/* `family` must outlive it. It is up to date as it is made. */
Outline *outline_new(Family *family);
/* The same, but it has no rows until it is updated. */
Outline *outline_new_empty(Family *family);
void outline_free(Outline *outline);
/* Catches up with a family that is growing, and makes the rows that were handed out invalid. What
 * had finished before is not read again. */
void outline_update(Outline *outline);
/* The same, as far as it comes by reading about `max_events`; every member has its own row in any
 * case. Returns whether it has caught up. */
bool outline_advance(Outline *outline, size_t max_events);

/* From the next update on, requests have their time split. That reads every event, so it waits to
 * be asked. */
void outline_split_requests(Outline *outline);

Family *outline_family(const Outline *outline);
size_t outline_count(const Outline *outline);
const OutlineRow *outline_row(const Outline *outline, size_t index);
/* NULL for the terminal, and for what has come since the last update. */
const OutlineRow *outline_find(const Outline *outline, Scope scope);

/* The word for JSON: "passed", "unfinished" and so on; "" for OUTLINE_CODE. */
const char *outline_status_word(OutlineStatus status);
/* The same for a person. */
const char *outline_status_label(OutlineStatus status);
/* Whether it failed, or ended with an error of its own. */
bool outline_went_wrong(const OutlineRow *row);
/* Appends "p2 `node a.js`", or the like for a test or a request. */
void outline_add_title(Buf *out, const OutlineRow *row);
/* Appends a member's id and its tool, its file or else its name: "p2 mocha", "p3 a.test.js". */
void outline_add_short_title(Buf *out, const Outline *outline, MemberId id);
