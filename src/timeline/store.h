/* The events of a timeline, kept encoded (some 9 bytes each) and reached by index. */
#pragma once

#include "storage/spool.h"
#include "trace/event.h"

typedef struct StoreCache StoreCache;

typedef struct {
    Spool records; /* a valid stream, as a recording holds it */
    Spool marks;   /* where each page of events starts in it */
    Spool asides;  /* where each aside is */
    uint32_t count;
    int64_t time_us;
    StoreCache *cache;
} Store;

void store_init(Store *store);
void store_done(Store *store);
/* Makes sure that store_append() has room for `event`; false with errno set if it cannot. There is
 * always room for one finish event with up to STORE_FINISH_TEXT_BYTES of text. */
bool store_reserve(Store *store, const TraceEvent *event);
/* Returns the stored copy of the event's text. String and source records get no index, and asides
 * one of their own. */
const char *store_append(Store *store, const TraceEvent *event);
TraceEvent store_event(const Store *store, uint32_t index);
uint32_t store_aside_count(const Store *store);
TraceEvent store_aside(const Store *store, uint32_t nth);
/* How many events came before it. */
uint32_t store_aside_position(const Store *store, uint32_t nth);
/* See timeline_count_reads(). */
void store_count_reads(volatile uint64_t *count);

enum {
    STORE_FINISH_TEXT_BYTES = 8192
};
