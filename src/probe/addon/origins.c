#include "addon/origins.h"

#include "addon/probe.h"
#include "base/mem.h"

enum {
    /* What a program does while it sets up, such as listen(), it does no more often than this. */
    FOREIGN_SAMPLES = 16,
    /* More than anyone steps through, so that only hot loops are deduced. */
    STREAK_TO_TRUST = 1000,
    /* A prime, so that the checks do not fall in step with a short cycle of places. */
    CHECK_EVERY = 31,
};

/* What is known of one function's schedulings. */
typedef struct {
    uint64_t count; /* for the user's, those in a row that had this origin */
    TraceSite site;
    TraceString api;
} Habit;

static Habit *habit_of(Probe *probe, const Place *callback) {
    Habit *habit = map_get(&probe->habits, (uintptr_t)callback);
    if (!habit) {
        habit = mem_alloc(1, sizeof *habit);
        map_put(&probe->habits, (uintptr_t)callback, habit);
    }
    return habit;
}

static void sample_origin(Probe *probe, Task *task) {
    Sample sample;
    stack_sample(probe, STACK_REACH_TIMER, &sample);
    stack_show(probe, &sample);
    task_set_origin(probe, task, &sample);
    task->internal =
        !stack_user_asked(&sample) || !sample.api || sample.api->owner != OWNER_SCHEDULER;
}

/* The sample names no task, or the first few runs of a listener would unfold and the rest not. */
static void find_foreign(Probe *probe, Task *task, Habit *habit) {
    if (habit->count++ >= FOREIGN_SAMPLES)
        return;
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    task_set_origin(probe, task, &sample);
}

static bool follows_habit(const Task *task, const Habit *habit) {
    return task->api == habit->api && task->site.file == habit->site.file &&
           task->site.line == habit->site.line && task->site.column == habit->site.column;
}

static void find_users(Probe *probe, Task *task, Habit *habit) {
    habit->count++;
    if (habit->count > STREAK_TO_TRUST && habit->count % CHECK_EVERY && !runs_wants_name(probe)) {
        task->site = habit->site;
        task->api = habit->api;
        task->site_inferred = true;
        return;
    }
    sample_origin(probe, task);
    if (!follows_habit(task, habit))
        *habit = (Habit){.count = 1, .site = task->site, .api = task->api};
}

void origins_find(Probe *probe, Task *task, const Place *callback) {
    if (probe->detail == DETAIL_FULL || !callback)
        sample_origin(probe, task);
    else if (places_is_user(callback))
        find_users(probe, task, habit_of(probe, callback));
    else
        find_foreign(probe, task, habit_of(probe, callback));
}
