/* What the searches for findings share. */
#pragma once

#include "findings/findings.h"
#include "lang/prose.h"
#include "order/order.h"
#include "words/phrase.h"

enum {
    /* A request that has waited less may simply have been caught by the end. */
    FINDINGS_LONG_WAIT_US = 1000 * 1000
};

typedef struct {
    const Timeline *timeline;
    Order *order;
    const OrderGraph *graph;
    Phrases words;
    Findings findings;
    TracePart only; /* 0 for all */
    /* The test or request that the finding in hand is about. A search sets it before it asks
     * findings_is_new(). */
    TracePart part;
    size_t kept[FINDING_KIND_COUNT];
    struct Delay *delays;  /* by run; see delays.h */
    bool metered;          /* the trace tells the program's own time from what it lost */
    uint32_t listening_at; /* the event at which its first server began to listen, or 0 */
    bool loop_stuck;       /* the run was stopped in a callback or a drain that would not end */
    bool *is_stuck;        /* by part: an `await` finding says why it did not finish */
} Inquiry;

/* Counts one occurrence. Returns true if it is the first at its line and there is room for it: the
 * caller then words it with findings_add(). */
bool findings_is_new(Inquiry *inquiry, FindingKind kind, TraceSite site);
/* The same for a finding that its title tells from others, as many requests share a line. */
bool findings_is_new_title(Inquiry *inquiry, FindingKind kind, const char *title);
/* Copies the title, and takes the contents of `explanation`. The result is valid until the next,
 * and has the async stack of `event`. */
Finding *findings_add(Inquiry *inquiry, FindingKind kind, TraceSite site, uint32_t event,
                      const char *title, Buf *explanation);

/* Notes something that could not be looked for in full, as a clause. */
void findings_note_gap(Inquiry *inquiry, const char *clause);

const char *findings_name(Inquiry *inquiry, uint32_t node, uint32_t beside);
const TimelineTask *findings_task(const Inquiry *inquiry, uint32_t node);
/* The time of an event, or of the last one for TIMELINE_NEVER. */
int64_t findings_time_us(const Inquiry *inquiry, uint32_t event);
/* From then to the last event. */
int64_t findings_us_since(const Inquiry *inquiry, int64_t time_us);
/* Whether the program was still going where the trace ends. */
bool findings_was_cut_short(const Inquiry *inquiry);
/* Whether, besides, it was the program that was stopped there, or has come no further yet. Only
 * then is what was under way at the end a sign of trouble: a trace can be cut off anywhere. */
bool findings_was_stopped(const Inquiry *inquiry);
/* The user's line that a node goes back to: Node opens a server's socket from a tick of its own. */
TraceSite findings_users_site(const Inquiry *inquiry, uint32_t index);
bool findings_keeps_alive(const OrderNode *node);
/* The event at which the program began to exit, or TIMELINE_NEVER. */
uint32_t findings_exit_phase_at(const Timeline *timeline);

void findings_seek_starvation(Inquiry *inquiry);
void findings_seek_blocking(Inquiry *inquiry);
void findings_seek_lag(Inquiry *inquiry);
void findings_seek_races(Inquiry *inquiry);
void findings_seek_rejections(Inquiry *inquiry);
void findings_seek_awaits(Inquiry *inquiry);
void findings_seek_alive(Inquiry *inquiry);
void findings_seek_outlived(Inquiry *inquiry);
void findings_note_unseen(Inquiry *inquiry);
