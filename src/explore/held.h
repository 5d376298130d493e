/* What became of a schedule's holds, in a run on Node. */
#pragma once

#include "family/family.h"
#include "trace/holds.h"

typedef struct {
    MemberId member;  /* 0 if the run never came to that operation */
    TraceEvent event; /* the one that began it; without its text */
    uint32_t position;
    int64_t ended_us;
} Held;

typedef struct {
    Held items[HOLDS_MAX]; /* in the schedule's order */
    size_t count;
    Buf obstacle; /* why this Node cannot be steered, safe to print; usually empty */
} HeldList;

HeldList held_read(Family *family, const Holds *holds);
void held_done(HeldList *list);
bool held_all(const HeldList *list);

/* Appends a sentence if the run could not keep to `schedule`, which is one for Node. */
void held_add_misfit(Buf *out, Family *family, const char *schedule);
