/* Links each task to the others that would go by the same words, so that a label can be told from
 * theirs without a search. */
#pragma once

#include "timeline/timeline.h"

typedef struct {
    uint64_t likeness; /* 0 in a free slot */
    TraceTask last;
    uint32_t count;
} NamesakeGroup;

/* Zeros are ready for use. */
typedef struct {
    NamesakeGroup *groups;
    size_t count, capacity;
} Namesakes;

void namesakes_done(Namesakes *namesakes);
/* `tasks[id]` is the newest, and `asker` the task that scheduled or awaited it. */
void namesakes_add(Namesakes *namesakes, TimelineTask *tasks, TraceTask id, TraceTask asker);
