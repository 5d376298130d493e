/* This thread among the other processes and threads of a run: what it says at loopscope's door, and
 * the events that link it to those it starts. */
#pragma once

#include "addon/task.h"
#include "door/door.h"

typedef struct {
    Buf address;
    uint32_t thread;
    uint32_t spawn_count;
} Kin;

/* `started` has the thread and its parent. A main thread will also tell its exit code, unless this
 * returns false. A process that outlives loopscope has nobody to tell, and that is no failure. */
bool kin_announce(Probe *probe, const char *address, DoorCall started, const char *name);
void kin_tell(const Probe *probe, DoorCall call, const char *text);
/* Asks for a ring. Returns false if there is none for us, or with the reason in `error`. */
bool kin_attach(Probe *probe, const char *file, Buf *error);
/* As DOOR_OUTPUT says. */
void kin_claim_output(Probe *probe, uint32_t streams);
/* The running code is about to start a process or a thread. Returns the event's sequence number. */
uint32_t kin_note_spawn(Probe *probe, bool is_worker, bool *by_user);
/* The running code sends a message, or is handed one. `type` is TRACE_SEND or TRACE_DELIVER. */
void kin_note_message(Probe *probe, TraceType type, const Buf *channel, uint32_t sequence);
