#include "addon/stalls.h"

#include "addon/probe.h"
#include "base/mem.h"

#include <string.h>

enum {
    /* Every sample of this many in a row is written at once, in case the callback never returns. */
    GUESS_EVERY = 12,
    /* A shorter callback is sampled in one run and not in the next, and must look alike in both. */
    NAMING_US = 30000,
    /* As many as Node gives V8. */
    HELPER_THREADS = 4,
};

static void write_losses(Probe *probe) {
    for (TraceEvent lost; meter_take_loss(&probe->stalls.dog.meter, &lost);)
        probe_emit(probe, &lost);
}

static TraceFrame place_frame(Probe *probe, const Spot *spot) {
    const Place *place =
        places_owner_of_spot(probe, spot) >= OWNER_PACKAGE ? places_of_spot(probe, spot) : NULL;
    return place ? (TraceFrame){place->name, place->site, !places_is_user(place)} : (TraceFrame){0};
}

static void write_sample(Probe *probe, const HeldSample *held, bool guess) {
    const SpotStack *stack = &held->stack;
    Buf frames = {0};
    Place entry = {0};
    for (size_t i = 0; i < stack->count; i++) {
        const Spot *spot = stack->frames[i];
        TraceFrame frame = guess ? spots_guess_frame(probe, spot) : place_frame(probe, spot);
        if (!frame.site.file)
            continue;
        if (!frame.internal)
            entry = (Place){.owner = OWNER_USER,
                            .name = frame.name,
                            .site = frame.site,
                            .top_level = spot->top_level};
        if (spot->top_level)
            frame.name = trace_intern(probe->writer, "(script)");
        trace_frames_add(&frames, frame);
    }
    TraceEvent event = {.type = TRACE_SAMPLE,
                        .reason = held->reason,
                        .part = held->part,
                        .delay_us = held->spent_us,
                        .inferred = guess,
                        .text = frames.data,
                        .text_len = frames.len};
    if (stack->api)
        event.api = guess ? trace_intern(probe->writer, stack->api->function.data)
                          : places_name_of_call(probe, stack->api, stack->frames[0]);
    probe_emit(probe, &event);
    buf_done(&frames);
    if (entry.owner == OWNER_USER && !stack->loading && probe->stalls.sampled_us >= NAMING_US)
        runs_name(probe, &(Sample){.entry = &entry, .complete = stack->complete});
}

void stalls_write(Probe *probe) {
    Stalls *stalls = &probe->stalls;
    watchdog_enter(&stalls->dog);
    write_losses(probe);
    napi_handle_scope scope = NULL;
    napi_open_handle_scope(probe->env, &scope);
    for (size_t i = 0; i < stalls->count; i++)
        write_sample(probe, &stalls->held[i], false);
    napi_close_handle_scope(probe->env, scope);
    stalls->count = stalls->taken = 0;
    stalls->unwritten_us = 0;
    watchdog_leave(&stalls->dog);
}

/* A run that started quietly may yet be taken back, unless it has got to the user's code. */
static void write_guess(Probe *probe, HeldSample held) {
    const SpotStack *stack = &held.stack;
    if (!runs_top(probe)->shown &&
        (!stack->count || stack->frames[stack->count - 1]->script->sort != SPOT_USER))
        return;
    runs_show(probe);
    probe->now_us = meter_now_us(&probe->stalls.dog.meter) - (int64_t)probe->origin_ms * 1000;
    held.spent_us = probe->stalls.unwritten_us;
    probe->stalls.unwritten_us = 0;
    write_losses(probe);
    write_sample(probe, &held, true);
}

static bool are_alike(const HeldSample *one, const HeldSample *other) {
    return one->reason == other->reason && one->stack.api == other->stack.api &&
           one->stack.count == other->stack.count &&
           memcmp((const void *)one->stack.frames, (const void *)other->stack.frames,
                  sizeof one->stack.frames) == 0;
}

static void hold(Stalls *stalls, const HeldSample *held) {
    stalls->taken++;
    stalls->sampled_us += held->spent_us;
    stalls->unwritten_us += held->spent_us;
    if (stalls->count && are_alike(&stalls->held[stalls->count - 1], held)) {
        stalls->held[stalls->count - 1].spent_us += held->spent_us;
        return;
    }
    stalls->held = mem_reserve(stalls->held, &stalls->capacity, stalls->count + 1, sizeof *held);
    stalls->held[stalls->count++] = *held;
}

/* Below a call of Node's, the caller's line is right however late the sample is. */
static TraceReason reason_of(const WatchdogSample *due, const SpotStack *stack) {
    if (stack->loading)
        return REASON_LOAD;
    if (due->late && !stack->api)
        return REASON_NATIVE;
    return due->slept_us > due->spent_us / 2 ? REASON_SLEEP : REASON_COMPUTE;
}

/* Some sleeps are waits for another that is itself waiting for a core. spawn() waits so for its
 * child to start. V8 waits for its helper threads, and how long those were kept off their cores is
 * judged by how long this one was. */
static int64_t sleep_for_a_core_us(const WatchdogSample *due, const SpotStack *stack) {
    if (stack->spawning)
        return due->slept_us;
    int64_t most_us = due->late && !stack->api ? HELPER_THREADS * due->away_us : 0;
    return due->slept_us < most_us ? due->slept_us : most_us;
}

static void take_sample(Probe *probe) {
    Stalls *stalls = &probe->stalls;
    WatchdogSample due;
    if (!watchdog_answer(&stalls->dog, &due))
        return;
    HeldSample held = {.spent_us = due.spent_us, .part = runs_top(probe)->part};
    spots_capture(probe, due.late, &held.stack);
    if (held.stack.tracing) {
        /* The probe's JavaScript never sleeps, so a sleep just before it was the program's. */
        meter_charge(&stalls->dog.meter, REASON_TRACING, due.spent_us - due.slept_us);
        return;
    }
    int64_t starved_us = sleep_for_a_core_us(&due, &held.stack);
    meter_charge(&stalls->dog.meter, REASON_MACHINE, starved_us);
    held.spent_us = due.spent_us -= starved_us;
    due.slept_us -= starved_us;
    held.reason = reason_of(&due, &held.stack);
    hold(stalls, &held);
    if (stalls->taken % GUESS_EVERY == 0)
        write_guess(probe, held);
}

/* A native call can be the last thing that a promise job does, with no JavaScript to follow. So the
 * watchdog is answered at whichever comes first: its interrupt, or a call on the probe. */
void stalls_enter(Probe *probe) {
    Watchdog *dog = &probe->stalls.dog;
    watchdog_enter(dog);
    if (watchdog_is_asking(dog))
        take_sample(probe);
}

void stalls_leave(Probe *probe) {
    watchdog_leave(&probe->stalls.dog);
}

static void on_interrupt(V8Isolate *isolate, void *data) {
    (void)isolate;
    stalls_enter(data);
    stalls_leave(data);
}

static void ask(void *context) {
    Probe *probe = context;
    probe->v8.request_interrupt(probe->v8.isolate, on_interrupt, probe);
}

void stalls_start(Probe *probe, TraceString main_file) {
    probe->stalls.spots.main_file = main_file;
    watchdog_start(&probe->stalls.dog, true, ask, probe);
    write_losses(probe);
}

void stalls_stop(Probe *probe) {
    watchdog_stop(&probe->stalls.dog);
}

void stalls_begin(Probe *probe) {
    probe->stalls.sampled_us = 0;
    watchdog_begin(&probe->stalls.dog);
}

/* Samples are left only by a run that is taken back, or ends with no reading of the clock. */
void stalls_end(Probe *probe) {
    Stalls *stalls = &probe->stalls;
    stalls->count = stalls->taken = 0;
    stalls->unwritten_us = 0;
    watchdog_end(&stalls->dog);
}
