/* Keeps a family's members up to date: from what processes say at the door, and from a look now and
 * then at those that say nothing. */
#pragma once

#include "door/door.h"
#include "family/family.h"

typedef struct {
    Family *family;
    uint64_t origin_ms; /* the monotonic clock at the family's time 0 */
    bool closing;
    bool stopping; /* whoever ends from now on was stopped by us */
} Roster;

/* `argv` is the root's command, and ends with NULL. */
void roster_start(Roster *roster, Family *family, pid_t root, char *const *argv);
int64_t roster_now_us(const Roster *roster);
/* Takes in a call. Returns the member that it is about, or 0 if that is not listed. */
MemberId roster_hear(Roster *roster, const DoorCall *call);
/* Notices the members that have gone without a word, and the nodes that the probe has not reached.
 */
void roster_look_around(Roster *roster);
/* The root has ended, and nobody else has been killed for that yet. Gives every member its fate. */
void roster_close(Roster *roster, uint32_t code, uint32_t signal);
/* The finish event for a member that has ended. Its text is static. */
TraceEvent roster_finish_of(const Roster *roster, MemberId id);
