/* The tick queue and the microtask queue, kept in step with Node's.
 *
 * Node reports every tick. V8 reports no microtask as it is queued: hooks only say that one is
 * about to be, and miss some. So a job is first `expected`, and enters the queue once the real
 * queue has grown to make room for it. Growth that nobody expected is a job without a name, and
 * what is still expected when the callback ends never was. Where the real queue's length cannot be
 * read, expectations are trusted, and marked as inferred.
 *
 * A vm context may have a queue of its own, which drains inside the call that entered it. A trace
 * has one microtask queue, so such a job is kept aside, and goes to the head as it starts. */
#pragma once

#include "addon/task.h"

typedef struct {
    TaskQueue ticks;
    TaskQueue microtasks;
    TaskQueue expected;
    Map elsewhere; /* the jobs that are kept aside, by promise */
} Jobs;

/* Whether the task belongs to one of the two queues. */
bool jobs_is_job(const Task *task);

/* The queues own the tasks that they are given. */
void jobs_add_tick(Probe *probe, Task *tick);
void jobs_expect(Probe *probe, Task *job);
/* Queues what the real queue has gained. `job_taken`: V8 has taken a job that has yet to start. */
void jobs_sync(Probe *probe, bool job_taken);
/* Whether the real queue has gained more than is expected. True if that cannot be known. */
bool jobs_have_surplus(const Probe *probe, bool job_taken);
/* After jobs_sync(), where nothing can be half done: gives up on what has not been queued. */
void jobs_conclude(Probe *probe);

/* Starts a tick, or a callback of queueMicrotask(). */
void jobs_start(Probe *probe, Task *job);
/* Starts the job that V8 names by this promise. */
void jobs_start_promise(Probe *probe, uint64_t promise);
/* The same for a job of a vm context's own queue. */
void jobs_start_elsewhere(Probe *probe, uint64_t promise);
/* If V8 is running a job that fired no hook, starts it and returns true. */
bool jobs_start_unseen(Probe *probe);
/* The real microtask queue is empty, so whatever is left in ours has run. */
void jobs_flush(Probe *probe);
