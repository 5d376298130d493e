/* One process or worker thread of a run, as it looks from outside. */
#pragma once

#include "base/buf.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Members are numbered in the order they were first seen, so a parent comes before its children. */
typedef uint32_t MemberId;

enum {
    /* No process: its timeline has all that the command printed, whoever printed it. */
    MEMBER_TERMINAL = 0,
    /* The process that loopscope started. */
    MEMBER_ROOT = 1,
};

// clang-format off
#define MEMBER_FATES(X) \
    X(RUNNING, "running") \
    X(EXITED, "exited")     /* with `code` */ \
    X(KILLED, "killed")     /* by `signal`, if anybody saw which */ \
    X(STOPPED, "stopped")   /* along with the whole run */ \
    X(OUTLIVED, "outlived") /* the command, or as a thread its process, and so was ended */ \
    X(DETACHED, "detached") /* it left the command's group, and was still running at the end */ \
    X(UNSEEN, "unseen")     /* it ended, and had no probe to say how */

#define X(id, word) FATE_##id,
typedef enum { MEMBER_FATES(X) FATE_COUNT } Fate;
#undef X
// clang-format on

/* All zeros is an empty one. The texts may hold any bytes. */
typedef struct {
    Buf name; /* its command line, shortened to what a person would recognise */
    Buf file; /* the first of the user's files that it ran, if any */
    Buf gap;  /* why the trace may lack some or all of what it did, as a clause; usually empty */
    bool traced;
    bool has_probe; /* it is a node that loaded the probe; known only while it is being recorded */
    int32_t pid;
    uint32_t thread; /* 0 for a process's main thread */
    MemberId parent; /* the nearest that led to it; 0 for the root */
    uint32_t spawn;  /* the `sequence` of the spawn event in the parent's timeline, or 0 */
    int64_t started_us, ended_us;
    Fate fate;
    uint32_t code, signal;
} Member;

void member_done(Member *member);
Member member_copy(const Member *member);
const char *member_fate_word(Fate fate);
/* Appends "p3", or "terminal". */
void member_add_id(Buf *out, MemberId id);

/* Whether a trace could have this time. */
bool member_is_time(json_int_t us);
json_t *member_to_json(const Member *member);
/* Fills an empty member from JSON that need not be trusted. Returns false if it is not one. */
bool member_from_json(Member *member, MemberId id, json_t *object);
