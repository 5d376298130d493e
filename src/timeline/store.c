#include "timeline/store.h"

#include "base/mem.h"
#include "trace/codec.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A random read decodes half a page on average; a mark costs half a byte an event. */
    PAGE_EVENTS = 32,
    /* Enough for several readers to walk the timeline at once without evicting each other. */
    CACHED_PAGES = 64,
};

typedef struct {
    size_t offset;
    int64_t time_us;
} Mark;

typedef struct {
    Mark mark;
    uint32_t position;
} Aside;

/* A page, decoded as far as it has been asked for. */
typedef struct {
    uint32_t number;
    uint32_t decoded;
    Mark next;
    TraceEvent events[PAGE_EVENTS];
} Page;

struct StoreCache {
    Page pages[CACHED_PAGES];
};

/* Progress is shown for work that knows nothing of it, and so has nothing to pass this in. */
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static volatile uint64_t *read_count;

void store_count_reads(volatile uint64_t *count) {
    read_count = count;
}

static void count_read(void) {
    if (read_count)
        *read_count += 1;
}

static bool is_indexed(TraceType type) {
    return type != TRACE_STRING && type != TRACE_SOURCE && !trace_type_is_aside(type);
}

void store_init(Store *store) {
    *store = (Store){.cache = mem_alloc(1, sizeof(StoreCache))};
    spool_init(&store->records);
    spool_init(&store->marks);
    spool_init(&store->asides);
}

void store_done(Store *store) {
    spool_done(&store->records);
    spool_done(&store->marks);
    spool_done(&store->asides);
    free(store->cache);
}

bool store_reserve(Store *store, const TraceEvent *event) {
    size_t record_bytes = TRACE_MAX_HEAD_BYTES + event->text_len;
    size_t mark_bytes = sizeof(Mark);
    if (event->type != TRACE_FINISH) {
        record_bytes += TRACE_MAX_HEAD_BYTES + STORE_FINISH_TEXT_BYTES;
        mark_bytes += sizeof(Mark);
    }
    if (trace_type_is_aside(event->type) && !spool_reserve(&store->asides, sizeof(Aside)))
        return false;
    return spool_reserve(&store->records, record_bytes) && spool_reserve(&store->marks, mark_bytes);
}

const char *store_append(Store *store, const TraceEvent *event) {
    if (is_indexed(event->type) && store->count++ % PAGE_EVENTS == 0) {
        Mark *mark = spool_grow(&store->marks, sizeof *mark);
        *mark = (Mark){store->records.len_bytes, store->time_us};
    } else if (trace_type_is_aside(event->type)) {
        Aside *aside = spool_grow(&store->asides, sizeof *aside);
        *aside = (Aside){{store->records.len_bytes, store->time_us}, store->count};
    }
    count_read();
    TraceHead head;
    trace_encode(&head, event, &store->time_us);
    char *record = spool_grow(&store->records, head.len + event->text_len);
    memcpy(record, head.bytes, head.len);
    if (event->text_len)
        memcpy(record + head.len, event->text, event->text_len);
    return record + head.len;
}

/* Decodes the record at `mark`, and moves that past it. */
static void decode_next(const Store *store, Mark *mark, TraceEvent *event) {
    ptrdiff_t len = trace_decode((const uint8_t *)store->records.data + mark->offset,
                                 store->records.len_bytes - mark->offset, event, &mark->time_us);
    assert(len > 0);
    count_read();
    mark->offset += (size_t)len;
}

TraceEvent store_event(const Store *store, uint32_t index) {
    assert(index < store->count);
    uint32_t number = index / PAGE_EVENTS;
    Page *page = &store->cache->pages[number % CACHED_PAGES];
    if (page->number != number || page->decoded == 0) {
        page->number = number;
        page->decoded = 0;
        page->next = ((const Mark *)store->marks.data)[number];
    }
    while (page->decoded <= index % PAGE_EVENTS) {
        TraceEvent *event = &page->events[page->decoded];
        decode_next(store, &page->next, event);
        page->decoded += is_indexed(event->type);
    }
    return page->events[index % PAGE_EVENTS];
}

uint32_t store_aside_count(const Store *store) {
    return (uint32_t)(store->asides.len_bytes / sizeof(Aside));
}

static const Aside *aside_at(const Store *store, uint32_t nth) {
    assert(nth < store_aside_count(store));
    return (const Aside *)store->asides.data + nth;
}

TraceEvent store_aside(const Store *store, uint32_t nth) {
    Mark mark = aside_at(store, nth)->mark;
    TraceEvent event;
    decode_next(store, &mark, &event);
    return event;
}

uint32_t store_aside_position(const Store *store, uint32_t nth) {
    return aside_at(store, nth)->position;
}
