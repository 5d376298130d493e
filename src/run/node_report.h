/* What the node processes of a run said at the door, and the sentence made from that. */
#pragma once

#include "door/door.h"

/* All zeros is an empty one. */
typedef struct {
    DoorCall *calls;
    size_t count;
    size_t capacity;
    pid_t traced; /* the process that was given the ring, or 0 */
} NodeReport;

void node_report_note(NodeReport *report, const DoorCall *call, bool admitted);
void node_report_done(NodeReport *report);
/* Appends the first failure, with what to do about it, and returns true if there is one. */
bool node_report_add_failure(Buf *out, const NodeReport *report);
/* Appends which process was traced and which were left out, or that none was. */
void node_report_add_summary(Buf *out, const NodeReport *report);
