#include "addon/phases.h"

#include "addon/probe.h"

/* A shorter stay in poll is the cost of asking the kernel, not a sleep. */
enum {
    SLEEP_MIN_US = 500
};

/* Poll also runs work that calls no JavaScript, such as V8's collections. That is no sleep, and
 * libuv tells them apart. */
static int64_t idle_us(Probe *probe) {
    return (int64_t)(uv_metrics_idle_time(probe->loop) / 1000);
}

void phases_note_wake(Probe *probe) {
    Phases *phases = &probe->phases;
    int64_t slept_us = probe->now_us - phases->poll_since_us;
    if (phases->poll_since_us && slept_us >= SLEEP_MIN_US &&
        idle_us(probe) - phases->idle_us >= SLEEP_MIN_US) {
        probe_emit(probe, &(TraceEvent){
                              .type = TRACE_CLOCK, .reason = REASON_SLEEP, .delay_us = slept_us});
        timers_queue_due(probe);
    }
    phases->poll_since_us = 0;
}

PROBE_HOT_EVENT static void set_phase(Probe *probe, TracePhase phase, bool inferred) {
    Phases *phases = &probe->phases;
    phases->current = phase;
    phases->turn += phase == PHASE_TIMERS;
    probe_emit(probe, &(TraceEvent){.type = TRACE_PHASE,
                                    .phase = phase,
                                    .turn = phases->turn,
                                    .inferred = inferred});
}

void phases_enter(Probe *probe, TracePhase phase, bool inferred) {
    Phases *phases = &probe->phases;
    phases_note_wake(probe);
    while (phases->current != phase) {
        bool mid_turn = phases->current >= PHASE_TIMERS && phases->current < PHASE_CLOSE;
        TracePhase next = mid_turn ? phases->current + 1 : PHASE_TIMERS;
        if (phase == PHASE_EXIT)
            next = PHASE_EXIT;
        set_phase(probe, next, inferred || next != phase);
    }
    if (phase == PHASE_TIMERS)
        timers_queue_due(probe);
}

TraceQueue phases_queue(const Probe *probe) {
    static const TraceQueue queues[PHASE_COUNT] = {
        [PHASE_TIMERS] = QUEUE_TIMERS, [PHASE_PENDING] = QUEUE_PENDING, [PHASE_POLL] = QUEUE_POLL,
        [PHASE_CHECK] = QUEUE_CHECK,   [PHASE_CLOSE] = QUEUE_CLOSE,
    };
    return queues[probe->phases.current];
}

TraceQueue phases_admit(Probe *probe, const Task *task) {
    phases_note_wake(probe);
    if (runs_top(probe))
        return phases_queue(probe);
    if (task->kind == KIND_TIMEOUT || task->kind == KIND_INTERVAL)
        phases_enter(probe, PHASE_TIMERS, false);
    else if (task->kind == KIND_IMMEDIATE)
        phases_enter(probe, PHASE_CHECK, false);
    else if (task->kind == KIND_CLOSE)
        phases_enter(probe, PHASE_CLOSE, false);
    else if (probe->phases.current == PHASE_TIMERS || !phases_queue(probe))
        phases_enter(probe, PHASE_PENDING, true);
    return phases_queue(probe);
}

static void mark(Probe *probe, TracePhase phase) {
    probe_boundary(probe, false);
    /* No run outlasts a phase, even if its `after` hook was lost. */
    runs_end_all(probe, REASON_RETURN);
    phases_enter(probe, phase, false);
}

static void on_timers(uv_timer_t *handle) {
    mark(handle->data, PHASE_TIMERS);
}

static void on_before_poll(uv_prepare_t *handle) {
    Probe *probe = handle->data;
    mark(probe, PHASE_IDLE);
    phases_enter(probe, PHASE_POLL, false);
    probe->phases.poll_since_us = probe->now_us;
    probe->phases.idle_us = idle_us(probe);
    /* Still waiting, as it is when the probe starts in mid-turn, it would keep poll awake. */
    uv_timer_stop(&probe->phases.in_timers);
}

static void on_before_check(uv_check_t *handle) {
    mark(handle->data, PHASE_CHECK);
}

static void on_after_check(uv_check_t *handle) {
    Probe *probe = handle->data;
    mark(probe, PHASE_CLOSE);
    uv_timer_start(&probe->phases.in_timers, on_timers, 0, 0);
}

/* Check handles run newest first, so one that is started anew moves to the front. */
static void move_check_ahead(uv_handle_t *handle, void *data) {
    if (handle->type != UV_CHECK || !uv_is_active(handle) || handle->data == data)
        return;
    uv_check_t *check = (uv_check_t *)handle;
    uv_check_cb callback = check->check_cb;
    uv_check_stop(check);
    uv_check_start(check, callback);
}

static void adopt(Probe *probe, uv_handle_t *handle) {
    handle->data = probe;
    uv_unref(handle);
}

void phases_start(Probe *probe) {
    Phases *phases = &probe->phases;
    uv_timer_init(probe->loop, &phases->in_timers);
    uv_prepare_init(probe->loop, &phases->before_poll);
    uv_check_init(probe->loop, &phases->before_check);
    uv_check_init(probe->loop, &phases->after_check);
    adopt(probe, (uv_handle_t *)&phases->in_timers);
    adopt(probe, (uv_handle_t *)&phases->before_poll);
    adopt(probe, (uv_handle_t *)&phases->before_check);
    adopt(probe, (uv_handle_t *)&phases->after_check);

    uv_timer_start(&phases->in_timers, on_timers, 0, 0);
    uv_prepare_start(&phases->before_poll, on_before_poll);
    uv_check_start(&phases->after_check, on_after_check);
    uv_walk(probe->loop, move_check_ahead, probe);
    uv_check_start(&phases->before_check, on_before_check);
    set_phase(probe, PHASE_MAIN, false);
}

void phases_stop(Probe *probe) {
    Phases *phases = &probe->phases;
    /* Closing them instead would keep the loop alive for a turn. */
    uv_timer_stop(&phases->in_timers);
    uv_prepare_stop(&phases->before_poll);
    uv_check_stop(&phases->before_check);
    uv_check_stop(&phases->after_check);
}

void phases_close(Probe *probe) {
    Phases *phases = &probe->phases;
    uv_close((uv_handle_t *)&phases->in_timers, NULL);
    uv_close((uv_handle_t *)&phases->before_poll, NULL);
    uv_close((uv_handle_t *)&phases->before_check, NULL);
    uv_close((uv_handle_t *)&phases->after_check, NULL);
}
