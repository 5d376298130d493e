/* What became of every task: the tables of tasks and runs that a timeline builds as events come. */
#pragma once

#include "storage/spool.h"
#include "timeline/namesakes.h"
#include "timeline/texts.h"

typedef struct {
    uint32_t run;
    size_t first_frame;
} HistoryOpenRun;

/* Both are the innermost at or below a frame. */
typedef struct {
    TraceSite site;
    TimelineCall call;
    TimelineCall anonymous; /* its own call, if it is a function of the user's with no name */
} HistoryFrame;

typedef struct {
    Spool tasks;
    Spool runs;
    TracePhase phase;
    uint32_t turn;
    HistoryOpenRun *open; /* the runs that have started and not ended */
    size_t open_count, open_capacity;
    HistoryFrame *frames;
    size_t frame_count, frame_capacity;
    Namesakes namesakes;
} History;

void history_init(History *history);
void history_done(History *history);
/* NULL if `event` can come next; otherwise what is wrong with it. */
const char *history_check(const History *history, const TraceEvent *event);
/* Makes sure that there is room for one more event; false with errno set if not. */
bool history_reserve(History *history);
void history_apply(History *history, const Texts *texts, const TraceEvent *event, uint32_t index);

uint32_t history_task_count(const History *history);
TimelineTask *history_task(const History *history, TraceTask task);
uint32_t history_run_count(const History *history);
TimelineRun *history_run(const History *history, uint32_t index);
TimelineCall history_current_call(const History *history);
/* That call, if it has this name; for no name, the top frame's if it has none. Otherwise zeros. */
TimelineCall history_call_of(const History *history, TraceString name);
/* The innermost run that has started and not ended, or TIMELINE_NEVER. */
uint32_t history_current_run(const History *history);
