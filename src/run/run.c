#include "run/run.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "run/live.h"
#include "run/replay.h"
#include "window/turnover.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Long enough for a server to close its files and sockets. */
    STOP_GRACE_MS = 2000,
    /* Of 64 KiB each: a few milliseconds' work, so that a viewer stays responsive. */
    BLOCKS_PER_BATCH = 4,
};

static const int WATCHED_SIGNALS[] = {SIGINT,  SIGTERM, SIGHUP,  SIGTSTP,
                                      SIGQUIT, SIGUSR1, SIGUSR2, SIGWINCH};

struct Run {
    uv_loop_t *loop;
    Family *family;
    RunObserver *observer;
    RunMover *mover;
    void *context;
    bool pass_output;
    bool waiting; /* in run_wait() */

    Live *live; /* NULL for a recording */
    Replay replay;
    uv_idle_t replaying;
    uv_signal_t signals[COUNT_OF(WATCHED_SIGNALS)];
    size_t open_handles;
};

static int explain_fault(const Family *family, Buf *error) {
    const TraceEvent *finish = family_finish(family);
    if (!finish || finish->reason != REASON_FAULT)
        return 0;
    buf_add(error, finish->text, finish->text_len);
    return -1;
}

static void on_batch(void *context) {
    Run *run = context;
    if (run->waiting && family_finish(run->family))
        uv_stop(run->loop);
    if (run->observer)
        run->observer(run->context);
}

static Family *on_turnover(void *context, Family *next) {
    Run *run = context;
    if (run->mover) {
        run->family = next;
        run->mover(run->context, next);
    } else {
        family_swap(run->family, next);
        family_free(next);
    }
    return run->family;
}

static void on_replaying(uv_idle_t *idle) {
    Run *run = idle->data;
    replay_read(&run->replay, BLOCKS_PER_BATCH);
    if (family_finish(run->family))
        uv_idle_stop(idle);
    on_batch(run);
}

/* The first batch is read at once, so that a small damaged file is refused outright. */
static int start_replay(Run *run, const RunOptions *options, Buf *error) {
    if (replay_open(&run->replay, options, run->family, error) < 0)
        return -1;
    replay_read(&run->replay, BLOCKS_PER_BATCH);
    if (explain_fault(run->family, error) < 0)
        return -1;
    return uv_idle_start(&run->replaying, on_replaying);
}

Run *run_start(uv_loop_t *loop, const RunOptions *options, Family *family, RunObserver *observer,
               void *context, Buf *error) {
    Run *run = mem_alloc(1, sizeof *run);
    *run = (Run){.loop = loop,
                 .family = family,
                 .observer = observer,
                 .context = context,
                 .pass_output = options->pass_output};
    uv_idle_init(loop, &run->replaying);
    run->replaying.data = run;
    for (size_t i = 0; i < COUNT_OF(run->signals); i++) {
        uv_signal_init(loop, &run->signals[i]);
        run->signals[i].data = run;
    }

    if (options->notes) {
        TraceEvent notes = {
            .type = TRACE_NOTES, .text = options->notes, .text_len = strlen(options->notes)};
        timeline_append(family_main(family), &notes, error);
    }

    bool started = false;
    if (run_options_is_recording(options)) {
        started = start_replay(run, options, error) == 0;
    } else {
        run->live =
            live_start(loop, options, family, (LiveOwner){run, on_batch, on_turnover}, error);
        started = run->live != NULL;
    }
    if (started)
        return run;
    run_free(run);
    return NULL;
}

void run_set_mover(Run *run, RunMover *mover) {
    run->mover = mover;
}

void run_hold_at(Run *run, uint32_t count) {
    if (run->live)
        live_hold_at(run->live, count);
}

static void stop(Run *run, int signal, uint64_t grace_ms) {
    if (run->live)
        live_stop(run->live, signal, grace_ms);
    else
        replay_stop(&run->replay);
}

void run_stop(Run *run) {
    stop(run, SIGTERM, STOP_GRACE_MS);
}

double run_progress(const Run *run) {
    return run->live ? -1 : replay_progress(&run->replay);
}

static void on_closed(uv_handle_t *handle) {
    Run *run = handle->data;
    if (--run->open_handles == 0)
        free(run);
}

void run_free(Run *run) {
    if (!run)
        return;
    if (run->live)
        live_free(run->live);
    replay_done(&run->replay);
    run->open_handles = 1 + COUNT_OF(run->signals);
    uv_close((uv_handle_t *)&run->replaying, on_closed);
    for (size_t i = 0; i < COUNT_OF(run->signals); i++)
        uv_close((uv_handle_t *)&run->signals[i], on_closed);
}

void run_suspend_process(void) {
    live_suspend_all(true);
    raise(SIGSTOP);
    live_suspend_all(false);
}

/* The program has a session of its own, so the terminal's signals reach it only through us. One
 * that has the terminal to itself may take its time to stop, as it could under Node. */
static void on_signal(uv_signal_t *handle, int signal) {
    Run *run = handle->data;
    if (signal == SIGTSTP)
        run_suspend_process();
    else if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)
        stop(run, signal, run->pass_output ? 0 : STOP_GRACE_MS);
    else if (run->live)
        live_signal(run->live, signal);
}

int run_wait(Run *run, Buf *error) {
    for (size_t i = 0; i < COUNT_OF(run->signals); i++)
        uv_signal_start(&run->signals[i], on_signal, WATCHED_SIGNALS[i]);
    run->waiting = true;
    do
        uv_run(run->loop, UV_RUN_DEFAULT);
    while (!family_finish(run->family));
    run->waiting = false;
    for (size_t i = 0; i < COUNT_OF(run->signals); i++)
        uv_signal_stop(&run->signals[i]);
    return explain_fault(run->family, error);
}

int run_to_end(const RunOptions *options, Family *family, RunObserver *observer, void *context,
               Buf *error) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0) {
        lang_add(error, _("cannot start an event loop: {reason}"), {"reason", uv_strerror(status)});
        return -1;
    }
    Run *run = run_start(&loop, options, family, observer, context, error);
    status = run ? run_wait(run, error) : -1;
    run_free(run);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    if (status == 0 && options->last_us)
        turnover_keep_last(family, options->last_us);
    return status;
}

void run_aside(const RunOptions *options, Family *family) {
    uv_loop_t loop;
    if (uv_loop_init(&loop) < 0)
        return;
    Buf error = {0};
    Run *run = run_start(&loop, options, family, NULL, NULL, &error);
    while (run && !family_finish(family))
        uv_run(&loop, UV_RUN_ONCE);
    run_free(run);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buf_done(&error);
}
