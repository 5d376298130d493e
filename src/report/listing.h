/* The text of `trace`: the callbacks in the order they ran, each with what it printed. It is made a
 * piece at a time, while the timeline is still growing. */
#pragma once

#include "base/buf.h"
#include "timeline/timeline.h"

enum {
    LISTING_OTHERS_NAMED = 3
};

/* Set the first four and zero the rest. */
typedef struct {
    const Timeline *timeline;
    bool all;                 /* list the work of Node and node_modules too */
    TracePart only;           /* unless 0, what runs outside this part is summed up in a line */
    const TraceEvent *finish; /* how to say that the program ended, if not as the timeline does */
    uint32_t position;        /* how many events it has been through */
    uint32_t aside;           /* and how many asides */
    uint32_t run_count;
    uint32_t listed_count;
    uint32_t folded_count;
    /* The callbacks of other parts since the last row, and a few of those parts. */
    uint32_t others_count;
    TracePart others[LISTING_OTHERS_NAMED + 1];
    uint32_t last_row; /* the run that the last row was about, plus 1 */
    bool mid_line;     /* the last output did not end its line */
} Listing;

/* Appends the text for the next event. Returns false if there is none yet, or if it is better to
 * wait for a callback's name. */
bool listing_advance(Listing *listing, Buf *out);
