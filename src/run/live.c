#include "run/live.h"

#include "base/mem.h"
#include "run/child.h"
#include "run/intake.h"
#include "run/porter.h"
#include "trace/ring.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    /* Some 100,000 events: how far a held program can get ahead. */
    VIRTUAL_RING_BYTES = 1 << 20,
    /* On a real clock a full ring would retime the program, so it must outlast our longest pause.
     */
    REAL_RING_BYTES = 16 << 20,
    PIECE_BYTES = 16 << 10,
    /* A few milliseconds' work, so that a viewer stays responsive. */
    PIECES_PER_BATCH = 16,
    /* After a batch we look again by the clock, which spares a busy producer a system call to wake
     * us for every few events. The larger ring allows the longer nap. */
    VIRTUAL_NAP_MS = 2,
    REAL_NAP_MS = 10,
};

struct Live {
    LIST_ENTRY(Live) link;
    Launch launch;
    Porter *porter;
    RingReader *ring; /* NULL until the producer comes for it */
    Child *child;
    Intake intake;
    RunObserver *observer;
    void *context;

    uv_poll_t doorbell; /* only with the ring */
    uv_idle_t busy;
    uv_timer_t nap;
    uv_timer_t deadline; /* the time limit, or the end of the grace after a stop */
    int open_handles;

    uint64_t heard_at_ms; /* when the ring last had anything in it */
    bool may_hold;
    uint32_t hold_at;
    bool stopping;
    bool out_of_time;
    bool suspended;
    bool timing; /* the time limit's clock is running… */
    uint64_t timing_since_ms;
    uint64_t used_ms; /* …and had reached this when it started */
};

/* Job control is for the whole process, which may have several programs running. */
static LIST_HEAD(, Live) all_live;

static void read_batch(Live *live);

static bool is_finished(const Live *live) {
    return timeline_finish(live->intake.timeline) != NULL;
}

static bool is_held(const Live *live) {
    return live->may_hold && !live->stopping &&
           timeline_count(live->intake.timeline) >= live->hold_at;
}

static void on_busy(uv_idle_t *idle) {
    read_batch(idle->data);
}

static void on_nap(uv_timer_t *timer) {
    read_batch(timer->data);
}

static void read_soon(Live *live) {
    if (!is_finished(live))
        uv_idle_start(&live->busy, on_busy);
}

static void on_doorbell(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    Live *live = poll->data;
    if (!ring_reader_wake(live->ring))
        uv_poll_stop(poll);
    read_soon(live);
}

static bool give_ring(Live *live, int socket) {
    int memory_fd = -1;
    size_t capacity = live->may_hold ? VIRTUAL_RING_BYTES : REAL_RING_BYTES;
    live->ring = ring_reader_new(capacity, socket, &memory_fd);
    read_soon(live);
    if (!live->ring) {
        intake_finish(&live->intake, (TraceEvent){.reason = REASON_FAULT},
                      "cannot make the ring buffer: %s", strerror(errno));
        return false;
    }
    door_answer(socket, memory_fd, live->launch.job_fd);
    close(memory_fd);
    uv_poll_init(live->busy.loop, &live->doorbell, socket);
    live->doorbell.data = live;
    uv_poll_start(&live->doorbell, UV_READABLE, on_doorbell);
    return true;
}

static bool on_call(void *context, const DoorCall *call, int socket) {
    Live *live = context;
    bool admitted = call->purpose == DOOR_RING && !live->ring && give_ring(live, socket);
    if (live->launch.hear)
        live->launch.hear(&live->launch, call, admitted);
    return admitted;
}

static void on_child_exit(void *context) {
    Live *live = context;
    porter_catch_up(live->porter);
    read_soon(live);
}

static void on_time_limit(uv_timer_t *timer);

/* Starts or stops the time limit's clock, to match what the program is doing now. */
static void update_timing(Live *live) {
    const RunLimits *limits = &live->intake.limits;
    if (live->stopping || !limits->time_ms)
        return;
    uv_update_time(live->deadline.loop);
    uint64_t now_ms = uv_now(live->deadline.loop);
    if (live->timing)
        live->used_ms += now_ms - live->timing_since_ms;
    live->timing_since_ms = now_ms;
    live->timing =
        !is_held(live) && !live->suspended && !is_finished(live) && !child_exit(live->child);
    if (live->timing && limits->time_is_cpu)
        live->used_ms = child_cpu_ms(live->child);
    uint64_t left_ms = live->used_ms < limits->time_ms ? limits->time_ms - live->used_ms : 0;
    if (live->timing)
        uv_timer_start(&live->deadline, on_time_limit, left_ms, 0);
    else
        uv_timer_stop(&live->deadline);
}

static void on_time_limit(uv_timer_t *timer) {
    Live *live = timer->data;
    update_timing(live);
    if (!live->timing || live->used_ms < live->intake.limits.time_ms)
        return;
    uv_timer_stop(timer);
    live->stopping = live->out_of_time = true;
    child_signal(live->child, SIGKILL);
}

/* The program's clock when we stopped it. A callback that never returns shows only as this silence.
 */
static int64_t stop_time_us(const Live *live) {
    const Timeline *timeline = live->intake.timeline;
    uint32_t count = timeline_count(timeline);
    if (count == 0 || (live->may_hold && !live->out_of_time))
        return 0;
    int64_t silent_ms = (int64_t)(uv_now(live->deadline.loop) - live->heard_at_ms);
    return timeline_event(timeline, count - 1).time_us + silent_ms * 1000;
}

static void finish_after_exit(Live *live, const ChildExit *exit) {
    if (live->out_of_time) {
        intake_finish(&live->intake,
                      (TraceEvent){.limit = LIMIT_TIME, .time_us = stop_time_us(live)}, "%g s",
                      (double)live->intake.limits.time_ms / 1000);
        return;
    }
    TraceEvent finish = {.code = (uint32_t)exit->code, .signal = (uint32_t)exit->signal};
    Launch *launch = &live->launch;
    Buf remark = {0};
    const char *stranger = porter_stranger(live->porter);
    if (stranger && !live->ring)
        buf_printf(&remark, "%s is version %s, and loopscope is %s; install loopscope again",
                   launch->producer, stranger, door_version());
    else
        launch->conclude(launch, live->ring != NULL, exit->complaint, &remark);
    if (!live->ring)
        finish.reason = REASON_FAULT;
    if (live->stopping) {
        finish.reason = REASON_STOPPED;
        finish.time_us = stop_time_us(live);
    }
    intake_finish(&live->intake, finish, "%s", buf_text(&remark));
    buf_done(&remark);
}

/* Returns how many pieces it took from the ring. */
static int read_pieces(Live *live) {
    int count = 0;
    for (; count < PIECES_PER_BATCH && !is_held(live) && !is_finished(live); count++) {
        const void *bytes = NULL;
        ptrdiff_t len = live->ring ? ring_reader_peek(live->ring, &bytes) : 0;
        if (len < 0)
            intake_finish(&live->intake, (TraceEvent){.reason = REASON_FAULT},
                          "the program overwrote the ring buffer");
        if (len == 0 && child_exit(live->child))
            finish_after_exit(live, child_exit(live->child));
        if (len <= 0)
            break;
        size_t piece = len < PIECE_BYTES ? (size_t)len : PIECE_BYTES;
        trace_reader_feed(&live->intake.reader, bytes, piece);
        ring_reader_consume(live->ring, piece);
        live->heard_at_ms = uv_now(live->deadline.loop);
        intake_drain(&live->intake);
    }
    return count;
}

static void read_batch(Live *live) {
    uv_idle_stop(&live->busy);
    uv_timer_stop(&live->nap);
    int count = read_pieces(live);
    if (is_finished(live)) {
        child_signal(live->child, SIGKILL);
        uv_timer_stop(&live->deadline);
    } else if (is_held(live) || !live->ring) {
        /* Nothing to do until live_hold_at(), or a call at the door. */
    } else if (count == PIECES_PER_BATCH || (count == 0 && !ring_reader_sleep(live->ring))) {
        read_soon(live);
    } else if (count > 0) {
        uv_timer_start(&live->nap, on_nap, live->may_hold ? VIRTUAL_NAP_MS : REAL_NAP_MS, 0);
    }
    update_timing(live);
    /* Last, because the observer may free the run. */
    if (count > 0 || is_finished(live))
        live->observer(live->context);
}

static void release(Live *live) {
    launch_done(&live->launch);
    ring_reader_free(live->ring);
    intake_done(&live->intake);
    free(live);
}

static int start_child(Live *live, uv_loop_t *loop, const RunOptions *options, Buf *error) {
    live->porter = porter_open(loop, on_call, live, error);
    if (!live->porter)
        return -1;
    const char *address = porter_address(live->porter);
    if ((options->host == HOST_NODE ? launch_node(&live->launch, options, address, error)
                                    : launch_builtin(&live->launch, options, address, error)) < 0)
        return -1;
    live->child = child_spawn(loop, &live->launch, options, on_child_exit, live, error);
    return live->child ? 0 : -1;
}

Live *live_start(uv_loop_t *loop, const RunOptions *options, Timeline *timeline,
                 RunObserver *observer, void *context, Buf *error) {
    Live *live = mem_alloc(1, sizeof *live);
    *live = (Live){
        .intake = {.timeline = timeline, .limits = options->limits, .fault_prefix = ""},
        .observer = observer,
        .context = context,
        .may_hold = options->host != HOST_NODE && options->clock == TRACE_CLOCK_VIRTUAL,
        .hold_at = TIMELINE_NEVER,
    };
    launch_init(&live->launch);
    if (start_child(live, loop, options, error) < 0) {
        porter_close(live->porter);
        release(live);
        return NULL;
    }
    uv_idle_init(loop, &live->busy);
    uv_timer_init(loop, &live->nap);
    uv_timer_init(loop, &live->deadline);
    live->busy.data = live->nap.data = live->deadline.data = live;
    LIST_INSERT_HEAD(&all_live, live, link);
    read_soon(live);
    return live;
}

void live_hold_at(Live *live, uint32_t count) {
    bool was_held = is_held(live);
    live->hold_at = count;
    if (was_held != is_held(live))
        read_soon(live);
}

static void on_grace_over(uv_timer_t *timer) {
    Live *live = timer->data;
    child_signal(live->child, SIGKILL);
}

void live_stop(Live *live, int signal, uint64_t grace_ms) {
    if (is_finished(live))
        return;
    child_signal(live->child, live->stopping ? SIGKILL : signal);
    live->stopping = true;
    uv_timer_stop(&live->deadline);
    if (grace_ms)
        uv_timer_start(&live->deadline, on_grace_over, grace_ms, 0);
    read_soon(live);
}

void live_signal(const Live *live, int signal) {
    child_signal(live->child, signal);
}

void live_suspend_all(bool suspended) {
    for (Live *live = LIST_FIRST(&all_live); live; live = LIST_NEXT(live, link)) {
        live->suspended = suspended;
        child_signal(live->child, suspended ? SIGSTOP : SIGCONT);
        update_timing(live);
    }
}

static void on_closed(uv_handle_t *handle) {
    Live *live = handle->data;
    if (--live->open_handles == 0)
        release(live);
}

void live_free(Live *live) {
    uv_handle_t *handles[] = {(uv_handle_t *)&live->busy, (uv_handle_t *)&live->nap,
                              (uv_handle_t *)&live->deadline, (uv_handle_t *)&live->doorbell};
    LIST_REMOVE(live, link);
    child_free(live->child);
    porter_close(live->porter);
    size_t count = COUNT_OF(handles) - !live->ring;
    live->open_handles = (int)count;
    for (size_t i = 0; i < count; i++)
        uv_close(handles[i], on_closed);
}
