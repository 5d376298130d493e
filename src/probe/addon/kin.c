#include "addon/kin.h"

#include "addon/parts.h"
#include "addon/probe.h"
#include "platform/platform.h"

#include <unistd.h>

/* An exit handler is passed no data. */
static const Probe *main_probe;

static void tell_exit(int code) {
    kin_tell(main_probe, (DoorCall){.purpose = DOOR_EXITED, .pid = getpid(), .code = code}, "");
}

bool kin_announce(Probe *probe, const char *address, DoorCall started, const char *name) {
    buf_puts(&probe->kin.address, address);
    probe->kin.thread = started.thread;
    started.purpose = DOOR_STARTED;
    started.pid = getpid();
    kin_tell(probe, started, name);
    if (started.thread == 0 && !main_probe) {
        main_probe = probe;
        return platform_on_exit(tell_exit) == 0;
    }
    return true;
}

void kin_tell(const Probe *probe, DoorCall call, const char *text) {
    door_tell(buf_text(&probe->kin.address), call, text);
}

bool kin_attach(Probe *probe, const char *file, Buf *error) {
    DoorPass pass = {0};
    probe->writer = door_enter(probe->kin.address.data, probe->kin.thread, file, &pass, error);
    probe->origin_ms = pass.origin_ms;
    return probe->writer != NULL;
}

void kin_claim_output(Probe *probe, uint32_t streams) {
    probe_observe(probe);
    if (streams) {
        Sample sample;
        stack_sample(probe, STACK_REACH_IO, &sample);
        stack_show(probe, &sample);
    }
    DoorCall call = {
        .purpose = DOOR_OUTPUT, .pid = getpid(), .thread = probe->kin.thread, .code = streams};
    door_tell_and_wait(probe->kin.address.data, call);
}

uint32_t kin_note_spawn(Probe *probe, bool is_worker, bool *by_user) {
    probe_observe(probe);
    Sample sample;
    stack_sample(probe, STACK_REACH_IO, &sample);
    *by_user = stack_user_asked(&sample);
    TraceEvent spawn = {
        .type = TRACE_SPAWN,
        .sequence = ++probe->kin.spawn_count,
        .part = parts_current(probe),
        .api = sample.api ? sample.api->name : 0,
        .site = sample.user ? sample.user->site : (TraceSite){0},
    };
    probe_emit(probe, &spawn);
    if (is_worker)
        operations_note_worker(probe, spawn.site);
    return spawn.sequence;
}

void kin_note_message(Probe *probe, TraceType type, const Buf *channel, uint32_t sequence) {
    probe_observe(probe);
    TraceEvent event = {.type = type,
                        .sequence = sequence,
                        .part = parts_current(probe),
                        .text = channel->data,
                        .text_len = channel->len};
    if (type == TRACE_SEND) {
        /* A test runner's workers send thousands, so the look at the stack is a short one. */
        Sample sample;
        stack_sample(probe, STACK_REACH_TIMER, &sample);
        event.name = sample.user ? sample.user->name : 0;
        event.site = sample.user ? sample.user->site : (TraceSite){0};
        operations_before_send(probe, event.site);
    }
    probe_emit(probe, &event);
}
