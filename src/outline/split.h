/* Where each request's time went. The three shares add up to its duration. */
#pragma once

#include "timeline/timeline.h"

typedef struct {
    int64_t busy_us; /* its own callbacks ran */
    int64_t loop_us; /* one of them was ready or due, and had to wait for its turn */
    int64_t io_us;   /* it waited for what it had asked for: I/O, a timer, another's promise */
    /* The share of `io_us` in which a result may have been there already. The loop looks for I/O
     * only when it polls, and does not learn how long ago that came. */
    int64_t unsure_us;
} Split;

typedef struct Splitter Splitter;

/* It is about the timeline as it is now, in which a request that has not ended counts up to
 * `now_us`. The timeline must outlive it. */
Splitter *split_start(const Timeline *timeline, int64_t now_us);
/* Goes through up to `*budget` events, and takes those off it. Returns NULL if there are more, and
 * otherwise a split for each of `*part_count` parts, by its number; those of tests are zero. */
const Split *split_advance(Splitter *splitter, size_t *budget, uint32_t *part_count);
void split_free(Splitter *splitter);
