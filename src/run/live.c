#include "run/live.h"

#include "base/mem.h"
#include "lang/stored.h"
#include "run/child.h"
#include "run/echo.h"
#include "run/hosts.h"
#include "run/janitor.h"
#include "run/porter.h"
#include "run/roster.h"
#include "run/tap.h"
#include "words/label.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

enum {
    /* Some 100,000 events: how far a held program can get ahead. */
    VIRTUAL_RING_BYTES = 1 << 20,
    /* On a real clock a full ring would retime the program, so it must outlast our longest pause.
     */
    REAL_RING_BYTES = 16 << 20,
    /* A few milliseconds' work, so that a viewer stays responsive. */
    PIECES_PER_BATCH = 16,
    /* After a batch we look again by the clock, which spares a busy producer a system call to wake
     * us for every few events. The larger ring allows the longer nap. */
    VIRTUAL_NAP_MS = 2,
    REAL_NAP_MS = 10,
    /* Less than any node takes to start and end, so that one without the probe is seen… */
    LOOK_EVERY_MS = 20,
    /* …unless the machine has so many processes that looking would take more of our time than this.
     */
    LOOK_SHARE = 50,
};

struct Live {
    LIST_ENTRY(Live) link;
    Launch launch;
    Porter *porter;
    Child *child;
    Family *family;
    RunLimits limits;
    Roster roster; /* only under Node */
    Echo echo;
    /* For the main timeline, if that is of the process that we started, and so ends as the run
     * does. It has no ring until that comes for one. */
    Tap *main;
    LIST_HEAD(, Tap) others;
    uint64_t traced_count;
    bool main_has_retired; /* the main timeline was another process's, which has ended */
    LiveOwner owner;
    Janitor *janitor; /* NULL if all of the past is kept */

    uv_idle_t busy;
    uv_timer_t nap;
    uv_timer_t look;
    uv_timer_t deadline; /* the time limit, or the end of the grace after a stop */
    int open_handles;

    uint64_t heard_at_ms; /* when the main ring last had anything in it… */
    int64_t heard_us;     /* …and the program's clock then */
    bool news;            /* of members, which the observer has not been told */
    bool may_hold;
    bool may_move; /* to another host */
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
    return family_finish(live->family) != NULL;
}

static bool is_held(const Live *live) {
    return live->may_hold && !live->stopping &&
           !(live->may_move && hosts_is_leaving(live->family)) &&
           timeline_count(family_main(live->family)) >= live->hold_at;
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

static void on_tap_wake(void *context) {
    read_soon(context);
}

static bool give_ring(Live *live, Tap *tap, int socket) {
    size_t capacity = live->may_hold ? VIRTUAL_RING_BYTES : REAL_RING_BYTES;
    int memory_fd = tap_connect(tap, live->busy.loop, socket, capacity);
    if (memory_fd < 0) {
        intake_finish(&tap->intake, (TraceEvent){.reason = REASON_FAULT},
                      "cannot make the ring buffer: %s", strerror(errno));
        return false;
    }
    if (live->janitor)
        tap->intake.relay = relay_new(tap->intake.timeline);
    door_answer(socket, memory_fd, (DoorPass){live->roster.origin_ms, live->launch.job_fd});
    close(memory_fd);
    return true;
}

/* Returns the tap for a member that has come to the user's code, or NULL if it is to run untraced.
 */
static Tap *admit(Live *live, MemberId id, const DoorCall *call) {
    Member *member = family_member(live->family, id);
    if (member->file.len || member->fate != FATE_RUNNING)
        return NULL;
    buf_puts(&member->file, call->text);
    if (live->limits.processes && live->traced_count == live->limits.processes) {
        lang_add(&member->gap,
                 S_("it came after the limit of {count} traced (raise it with --max-processes)"),
                 {"count", NUMBER(live->limits.processes)});
        return NULL;
    }
    bool is_main = live->traced_count++ == 0;
    if (is_main)
        family_set_main(live->family, id);
    /* A script's time counts from when it is about to run, as on the built-in loop. */
    if (is_main && !live->launch.whole_command)
        live->roster.origin_ms = call->time_us / 1000;
    if (is_main && id == MEMBER_ROOT)
        return live->main;
    Timeline *timeline = is_main ? family_main(live->family) : family_begin(live->family, id);
    Tap *tap = tap_new(timeline, live->limits, on_tap_wake, live);
    tap->member = id;
    LIST_INSERT_HEAD(&live->others, tap, link);
    return tap;
}

static Tap *find_tap(const Live *live, MemberId id) {
    for (Tap *tap = LIST_FIRST(&live->others); tap; tap = LIST_NEXT(tap, link))
        if (tap->member == id)
            return tap;
    return id == MEMBER_ROOT && live->main->ring ? live->main : NULL;
}

/* The caller is waiting, so all that came before is in its ring and in the pipes. */
static void claim_output(Live *live, Tap *tap, uint32_t streams) {
    tap_drain(tap);
    child_catch_up(live->child);
    tap->claimed_streams = streams;
}

static bool on_call(void *context, const DoorCall *call, int socket) {
    Live *live = context;
    if (is_finished(live))
        return false;
    Tap *tap = live->main->ring ? NULL : live->main;
    if (family_is_known(live->family)) {
        MemberId id = roster_hear(&live->roster, call);
        tap = id && call->purpose == DOOR_RING ? admit(live, id, call) : NULL;
        if (call->purpose == DOOR_OUTPUT && find_tap(live, id))
            claim_output(live, find_tap(live, id), call->code);
        live->news = true;
    }
    read_soon(live);
    return tap && give_ring(live, tap, socket);
}

static void on_look(uv_timer_t *timer) {
    Live *live = timer->data;
    clock_t start = clock();
    roster_look_around(&live->roster);
    clock_t pause_ms = (clock() - start) * LOOK_SHARE * 1000 / CLOCKS_PER_SEC;
    uv_timer_start(timer, on_look, MAX(LOOK_EVERY_MS, pause_ms), 0);
    /* After, so that a process that has just exited is not left as killed. */
    porter_catch_up(live->porter);
    if (!LIST_EMPTY(&live->others))
        read_soon(live);
}

static void offer_output(Tap *tap, const TraceEvent *output) {
    if (tap->claimed_streams & 1U << output->stream)
        intake_take(&tap->intake, output);
}

static void on_output(void *context, TraceStream stream, const char *bytes, size_t len) {
    Live *live = context;
    if (is_finished(live))
        return;
    /* Before a script's time has begun, all is at 0. */
    bool timed = live->launch.whole_command || live->traced_count;
    TraceEvent output = {.type = TRACE_OUTPUT,
                         .time_us = timed ? roster_now_us(&live->roster) : 0,
                         .stream = stream,
                         .text = bytes,
                         .text_len = len};
    echo_add(&live->echo, &output);
    /* Another process may be printing too. */
    output.inferred = true;
    offer_output(live->main, &output);
    for (Tap *tap = LIST_FIRST(&live->others); tap; tap = LIST_NEXT(tap, link))
        offer_output(tap, &output);
    live->news = true;
    read_soon(live);
}

static void close_roster(Live *live, uint32_t code, uint32_t signal) {
    uv_timer_stop(&live->look);
    porter_catch_up(live->porter);
    if (family_is_known(live->family))
        roster_close(&live->roster, code, signal);
}

static void on_child_exit(void *context) {
    Live *live = context;
    const ChildExit *exit = child_exit(live->child);
    if (!is_finished(live))
        close_roster(live, (uint32_t)exit->code, (uint32_t)exit->signal);
    read_soon(live);
}

static void on_time_limit(uv_timer_t *timer);

/* Starts or stops the time limit's clock, to match what the program is doing now. */
static void update_timing(Live *live) {
    const RunLimits *limits = &live->limits;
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
    if (!live->timing || live->used_ms < live->limits.time_ms)
        return;
    uv_timer_stop(timer);
    live->stopping = live->roster.stopping = live->out_of_time = true;
    child_signal(live->child, SIGKILL);
}

/* The program's clock. A callback that never returns shows only as the silence since its last
 * event.
 */
static int64_t clock_us(const Live *live) {
    const Timeline *timeline = family_main(live->family);
    if (timeline_count(timeline) == 0 || (live->may_hold && !live->out_of_time))
        return timeline_time_us(timeline);
    int64_t silent_ms = (int64_t)(uv_now(live->deadline.loop) - live->heard_at_ms);
    return MAX(live->heard_us + silent_ms * 1000, timeline_time_us(timeline));
}

/* How the command ended. `text` holds the event's. */
static TraceEvent finish_of_command(Live *live, const ChildExit *exit, Buf *text) {
    TraceEvent finish = {.code = (uint32_t)exit->code, .signal = (uint32_t)exit->signal};
    const char *stranger = porter_stranger(live->porter);
    if (live->out_of_time) {
        finish = (TraceEvent){.limit = LIMIT_TIME};
        buf_printf(text, "%g s", (double)live->limits.time_ms / 1000);
    } else if (!live->main->ring && !live->traced_count) {
        finish.reason = REASON_FAULT;
        if (stranger)
            lang_add(text,
                     _("{program} is version {version}, and loopscope is {ours}; install loopscope "
                       "again"),
                     {"program", live->launch.producer}, {"version", stranger},
                     {"ours", door_version()});
        else
            live->launch.explain_absence(&live->launch, live->family, exit->complaint, text);
    }
    if (live->stopping && !live->out_of_time)
        finish.reason = REASON_STOPPED;
    if (live->traced_count && !live->main->ring)
        finish.time_us = family_member(live->family, MEMBER_ROOT)->ended_us;
    else if (live->stopping)
        finish.time_us = clock_us(live);
    finish.text = buf_text(text);
    finish.text_len = text->len;
    return finish;
}

/* A member's trace is over: the member has ended, or the trace has met a limit of its own. */
static void retire(Live *live, Tap *tap) {
    tap_drain(tap);
    const TraceEvent *early = timeline_finish(tap->intake.timeline);
    live->main_has_retired |= !early && tap->member == family_main_id(live->family);
    if (early && tap->member != family_main_id(live->family)) {
        Buf *gap = &family_member(live->family, tap->member)->gap;
        buf_puts(gap, "its trace ");
        const Language *before = lang_use(ENGLISH); /* a recording keeps this */
        label_add_finish(gap, early);
        lang_use(before);
    } else {
        TraceEvent finish = roster_finish_of(&live->roster, tap->member);
        intake_finish(&tap->intake, finish, "%s", finish.text);
    }
    family_close(live->family, tap->member);
    LIST_REMOVE(tap, link);
    tap_free(tap);
    live->news = true;
}

static void conclude(Live *live, TraceEvent finish) {
    if (!child_exit(live->child)) {
        live->roster.stopping = true;
        close_roster(live, 0, SIGKILL);
        child_signal(live->child, SIGKILL);
    }
    while (!LIST_EMPTY(&live->others))
        retire(live, LIST_FIRST(&live->others));
    intake_finish(&live->main->intake, finish, "%.*s", (int)finish.text_len, finish.text);
    if (!live->main_has_retired)
        finish = *timeline_finish(family_main(live->family));
    echo_finish(&live->echo, finish);
    uv_timer_stop(&live->deadline);
    janitor_free(live->janitor);
    live->janitor = NULL;
    family_end(live->family, &finish);
}

/* A limit that the main timeline meets stops the whole run. */
static void conclude_if_over(Live *live, bool main_is_drained) {
    const TraceEvent *early = timeline_finish(family_main(live->family));
    if (early && !live->main_has_retired) {
        conclude(live, *early);
    } else if (main_is_drained && child_exit(live->child)) {
        Buf text = {0};
        conclude(live, finish_of_command(live, child_exit(live->child), &text));
        buf_done(&text);
    }
}

/* These return the most pieces that they took from one ring. */
static int read_main(Live *live) {
    int count = 0;
    while (count < PIECES_PER_BATCH && !is_held(live) && tap_read(live->main)) {
        count++;
        live->heard_at_ms = uv_now(live->deadline.loop);
        live->heard_us = timeline_time_us(family_main(live->family));
    }
    return count;
}

static int read_others(Live *live) {
    int most = 0;
    for (Tap *tap = LIST_FIRST(&live->others), *next = NULL; tap; tap = next) {
        next = LIST_NEXT(tap, link);
        int count = 0;
        while (count < PIECES_PER_BATCH && tap_read(tap))
            count++;
        most = MAX(most, count);
        bool ended = tap->hung_up && family_member(live->family, tap->member)->fate != FATE_RUNNING;
        if ((ended && count < PIECES_PER_BATCH) || timeline_finish(tap->intake.timeline))
            retire(live, tap);
    }
    return most;
}

/* Returns false instead if a ring has something to read. */
static bool sleep_on_all(Live *live) {
    bool asleep = tap_sleep(live->main);
    for (Tap *tap = LIST_FIRST(&live->others); tap; tap = LIST_NEXT(tap, link))
        asleep &= tap_sleep(tap);
    return asleep;
}

static void read_batch(Live *live) {
    uv_timer_stop(&live->nap);
    int count = read_others(live);
    int main_count = read_main(live);
    count = MAX(count, main_count);
    conclude_if_over(live, main_count < PIECES_PER_BATCH && !is_held(live));
    uv_idle_stop(&live->busy);
    if (is_finished(live) || is_held(live)) {
        /* Nothing to do, or not until live_hold_at(). */
    } else if (count == PIECES_PER_BATCH || (count == 0 && !sleep_on_all(live))) {
        read_soon(live);
    } else if (count > 0) {
        uv_timer_start(&live->nap, on_nap, live->may_hold ? VIRTUAL_NAP_MS : REAL_NAP_MS, 0);
    }
    update_timing(live);
    bool news = count > 0 || live->news || is_finished(live);
    live->news = false;
    if (news && live->janitor)
        janitor_wake(live->janitor);
    /* Last, because the observer may free the run. */
    if (news)
        live->owner.observer(live->owner.context);
}

static int64_t tell_time(void *context) {
    const Live *live = context;
    bool by_roster = live->launch.whole_command || live->traced_count;
    return by_roster ? roster_now_us(&live->roster) : clock_us(live);
}

static void move_intake(Intake *intake, MemberId old_id, Family *next, const Turnover *turnover) {
    intake->timeline = family_open(next, turnover_member(turnover, old_id));
    if (intake->relay)
        relay_follow(intake->relay, turnover_relay(turnover, old_id));
}

static Family *move_to(void *context, Family *next, Turnover *turnover) {
    Live *live = context;
    move_intake(&live->main->intake, family_main_id(live->family), next, turnover);
    if (live->echo.intake.timeline)
        move_intake(&live->echo.intake, MEMBER_TERMINAL, next, turnover);
    for (Tap *tap = LIST_FIRST(&live->others); tap; tap = LIST_NEXT(tap, link)) {
        move_intake(&tap->intake, tap->member, next, turnover);
        tap->member = turnover_member(turnover, tap->member);
    }
    turnover_free(turnover);
    /* Those that are gone no longer count towards the limit. */
    if (live->traced_count) {
        live->traced_count = 0;
        for (MemberId id = MEMBER_ROOT; id < family_count(next); id++)
            live->traced_count += family_member(next, id)->traced;
    }
    live->family = live->owner.turn_over(live->owner.context, next);
    return live->roster.family = live->echo.family = live->family;
}

static void release(Live *live) {
    launch_done(&live->launch);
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
    ChildOwner owner = {live, on_child_exit, options->host == HOST_NODE ? on_output : NULL};
    live->child = child_spawn(loop, &live->launch, options, owner, error);
    if (live->child && options->host == HOST_NODE)
        roster_start(&live->roster, live->family, child_pid(live->child), live->launch.argv.items);
    return live->child ? 0 : -1;
}

Live *live_start(uv_loop_t *loop, const RunOptions *options, Family *family, LiveOwner owner,
                 Buf *error) {
    Live *live = mem_alloc(1, sizeof *live);
    *live = (Live){
        .family = family,
        .limits = options->limits,
        .echo = {.family = family, .intake.limits = options->limits},
        .owner = owner,
        .may_hold = options->host != HOST_NODE && options->clock == TRACE_CLOCK_VIRTUAL,
        .may_move = hosts_may_move(options, family),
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
    uv_timer_init(loop, &live->look);
    uv_timer_init(loop, &live->deadline);
    live->busy.data = live->nap.data = live->look.data = live->deadline.data = live;
    live->main = tap_new(family_main(family), options->limits, on_tap_wake, live);
    if (options->last_us)
        live->janitor =
            janitor_new(loop, family, options->last_us, (JanitorOwner){live, tell_time, move_to});
    /* Nobody asks `run` what it has seen. */
    if (options->host == HOST_NODE && !options->pass_output)
        uv_timer_start(&live->look, on_look, LOOK_EVERY_MS, 0);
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
    live->stopping = live->roster.stopping = true;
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
                              (uv_handle_t *)&live->deadline, (uv_handle_t *)&live->look};
    LIST_REMOVE(live, link);
    janitor_free(live->janitor);
    child_free(live->child);
    porter_close(live->porter);
    tap_free(live->main);
    for (Tap *tap = LIST_FIRST(&live->others), *next = NULL; tap; tap = next) {
        next = LIST_NEXT(tap, link);
        tap_free(tap);
    }
    live->open_handles = COUNT_OF(handles);
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        uv_close(handles[i], on_closed);
}
