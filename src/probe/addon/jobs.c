#include "addon/jobs.h"

#include "addon/probe.h"

bool jobs_is_job(const Task *task) {
    switch (task->kind) {
    case KIND_TICK:
    case KIND_MICROTASK:
    case KIND_PROMISE:
    case KIND_AWAIT:
    case KIND_THENABLE:
        return true;
    default:
        return false;
    }
}

static bool is_nameless(const Task *job) {
    return job && !job->promise && !job->async_id;
}

static Task *new_nameless(Probe *probe) {
    Task *job = task_new(probe, KIND_PROMISE);
    job->internal = !runs_in_user_code(probe);
    job->inferred = true;
    return job;
}

static void add_microtask(Probe *probe, Task *job, bool inferred) {
    task_queue_push(&probe->jobs.microtasks, job);
    task_enqueue(probe, job, QUEUE_MICROTASK, inferred);
}

void jobs_add_tick(Probe *probe, Task *tick) {
    task_queue_push(&probe->jobs.ticks, tick);
    task_enqueue(probe, tick, QUEUE_TICK, false);
}

void jobs_expect(Probe *probe, Task *job) {
    task_set_parent(probe, job);
    if (!job->elsewhere) {
        task_queue_push(&probe->jobs.expected, job);
        return;
    }
    Task *earlier = map_take(&probe->jobs.elsewhere, job->promise);
    if (earlier)
        task_release(probe, earlier);
    if (job->promise)
        map_put(&probe->jobs.elsewhere, job->promise, job);
    else
        task_release(probe, job);
}

bool jobs_have_surplus(const Probe *probe, bool job_taken) {
    const Jobs *jobs = &probe->jobs;
    intptr_t real = v8_queued_microtasks(&probe->v8);
    return real < 0 || (size_t)real + job_taken > jobs->microtasks.count + jobs->expected.count;
}

void jobs_sync(Probe *probe, bool job_taken) {
    Jobs *jobs = &probe->jobs;
    promises_sync(probe, job_taken);
    intptr_t real = v8_queued_microtasks(&probe->v8);
    size_t wanted = real < 0 ? jobs->microtasks.count + jobs->expected.count
                             : (size_t)real + (job_taken ? 1 : 0);
    while (jobs->microtasks.count < wanted) {
        Task *job = task_queue_shift(&jobs->expected);
        add_microtask(probe, job ? job : new_nameless(probe), real < 0);
    }
}

void jobs_conclude(Probe *probe) {
    promises_conclude(probe);
    while (probe->jobs.expected.count)
        task_release(probe, task_queue_shift(&probe->jobs.expected));
}

static Run *start_head(Probe *probe, TaskQueue *queue) {
    runs_drain(probe);
    Task *job = task_queue_shift(queue);
    Run *run = runs_start(probe, job, QUEUE_NONE);
    if (job->resumes)
        stack_resume(probe, job->resumes, job->frame);
    if (job->joins)
        pledges_start_job(probe, job);
    return run;
}

static void pass_head(Probe *probe) {
    probe->jobs.microtasks.first->inferred = true;
    start_head(probe, &probe->jobs.microtasks);
    runs_end(probe, true);
}

/* Mends a queue that had its order wrong, by moving every other job behind this one. */
static void bring_to_head(Probe *probe, TaskQueue *queue, Task *job) {
    if (queue->first == job)
        return;
    TaskQueue others = *queue;
    *queue = (TaskQueue){0};
    TaskQueue behind = {0};
    for (Task *other; (other = task_queue_shift(&others));)
        task_queue_push(other == job ? queue : &behind, other);
    for (Task *other; (other = task_queue_shift(&behind));) {
        task_queue_push(queue, other);
        task_enqueue(probe, other, job->kind == KIND_TICK ? QUEUE_TICK : QUEUE_MICROTASK, true);
    }
}

static void start_microtask(Probe *probe, Task *job) {
    TaskQueue *queue = &probe->jobs.microtasks;
    /* Nameless jobs ahead of it are those that fire no hook, such as Node's own. */
    while (queue->first != job && is_nameless(queue->first))
        pass_head(probe);
    bring_to_head(probe, queue, job);
    start_head(probe, queue);
}

void jobs_start(Probe *probe, Task *job) {
    if (job->kind == KIND_TICK) {
        bring_to_head(probe, &probe->jobs.ticks, job);
        start_head(probe, &probe->jobs.ticks);
    } else {
        start_microtask(probe, job);
    }
}

void jobs_start_promise(Probe *probe, uint64_t promise) {
    TaskQueue *queue = &probe->jobs.microtasks;
    /* With as many jobs as V8 has, none can have run unseen, and a nameless head is this one. */
    bool in_step = (intptr_t)queue->count == v8_queued_microtasks(&probe->v8) + 1;
    Task *job = queue->first;
    if (!in_step || !is_nameless(job)) {
        Task *nameless = NULL;
        for (; job && job->promise != promise; job = job->next)
            nameless = !nameless && is_nameless(job) ? job : nameless;
        job = job ? job : nameless;
    }
    if (!job) {
        job = new_nameless(probe);
        add_microtask(probe, job, true);
    }
    start_microtask(probe, job);
}

void jobs_start_elsewhere(Probe *probe, uint64_t promise) {
    Task *job = map_take(&probe->jobs.elsewhere, promise);
    job = job ? job : new_nameless(probe);
    job->elsewhere = true;
    add_microtask(probe, job, true);
    bring_to_head(probe, &probe->jobs.microtasks, job);
    start_head(probe, &probe->jobs.microtasks);
}

bool jobs_start_unseen(Probe *probe) {
    TaskQueue *queue = &probe->jobs.microtasks;
    if (!probe->v8.is_running_microtasks(probe->v8.isolate))
        return false;
    if (!is_nameless(queue->first)) {
        Task *job = new_nameless(probe);
        add_microtask(probe, job, true);
        bring_to_head(probe, queue, job);
    }
    start_head(probe, queue)->open_ended = true;
    jobs_sync(probe, false);
    return true;
}

void jobs_flush(Probe *probe) {
    while (probe->jobs.microtasks.count)
        pass_head(probe);
}
