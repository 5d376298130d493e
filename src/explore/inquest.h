/* Whether a hold is to blame for an outcome that is new.
 *
 * Node's timing also varies by itself. So the outcome must come again in replays, and stay away
 * from the controls that go between them: runs of the same command with no hold. */
#pragma once

#include "explore/ledger.h"

typedef struct {
    Ledger *ledger;
    Trial *suspect; /* NULL unless one is under way */
    Trial *control; /* the latest that came out as usual */
    bool wants_replay;
    uint32_t controls, replays, misses;
    bool is_spoilt; /* by full detail */
    /* For INQUEST_TIMEOUT: how long after the hold began the timer fell due. */
    int64_t timeout_us;
} Inquest;

typedef enum {
    INQUEST_OPEN,
    INQUEST_CLOSED,    /* any news is in the ledger */
    INQUEST_FAILURE,   /* likewise, and it is that the hold makes the program fail */
    INQUEST_TIMEOUT,   /* likewise, by a timeout */
    INQUEST_OVERLONG,  /* the suspect had to be stopped, but its replays end */
    INQUEST_NOT_ALONE, /* its file does not behave by itself as it does among the rest */
} InquestResult;

/* Takes over `suspect`. */
void inquest_open(Inquest *inquest, Ledger *ledger, Trial *suspect);
/* The holds of the run that it wants next, and whether in full detail. */
Holds inquest_next_holds(const Inquest *inquest);
bool inquest_wants_detail(const Inquest *inquest);
/* Takes over that run. */
InquestResult inquest_take(Inquest *inquest, Trial *trial);
/* Ends any that is under way, with its outcome left as doubtful. */
void inquest_abandon(Inquest *inquest);
