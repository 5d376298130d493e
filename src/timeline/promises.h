/* The promises of a timeline, and who waits on each. */
#pragma once

#include "storage/spool.h"
#include "timeline/timeline.h"

typedef struct {
    Spool promises;
    Spool subscriptions;
    Spool tries;
} Promises;

void promises_init(Promises *promises);
void promises_done(Promises *promises);
/* NULL if the aside can come next; otherwise what is wrong with it. */
const char *promises_check(const Promises *promises, const TraceEvent *aside);
/* Makes sure that there is room for the aside; false with errno set if not. */
bool promises_reserve(Promises *promises, const TraceEvent *aside);
void promises_apply(Promises *promises, const TraceEvent *aside, TimelineMoment now);

uint32_t promises_count(const Promises *promises);
TimelinePromise *promises_get(const Promises *promises, TracePromise promise);
uint32_t promises_subscription_count(const Promises *promises);
TimelineSubscription *promises_subscription(const Promises *promises,
                                            TraceSubscription subscription);
TimelineTry *promises_try(const Promises *promises, TimelineTryId id);
