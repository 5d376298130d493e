#include "trace/writer.h"

#include "base/mem.h"
#include "trace/codec.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *text; /* NULL in an empty slot */
    size_t len;
    uint32_t hash;
    TraceString id;
} Interned;

struct TraceWriter {
    TraceSink *sink;
    void *context;
    RingWriter *ring;
    bool orphaned;
    int64_t time_us;
    Interned *slots; /* open addressing, at most half full */
    size_t slot_count;
    uint32_t string_count;
};

enum {
    FIRST_SLOT_COUNT = 256
};

TraceWriter *trace_writer_new(TraceSink *sink, void *context) {
    TraceWriter *writer = mem_alloc(1, sizeof *writer);
    writer->sink = sink;
    writer->context = context;
    writer->slot_count = FIRST_SLOT_COUNT;
    writer->slots = mem_alloc(writer->slot_count, sizeof(Interned));
    return writer;
}

static void write_to_ring(void *context, const void *bytes, size_t len) {
    TraceWriter *writer = context;
    writer->orphaned = !ring_write(writer->ring, bytes, len);
}

TraceWriter *trace_writer_on_ring(RingWriter *ring) {
    TraceWriter *writer = trace_writer_new(write_to_ring, NULL);
    writer->context = writer;
    writer->ring = ring;
    return writer;
}

void trace_writer_free(TraceWriter *writer) {
    if (!writer)
        return;
    for (size_t i = 0; i < writer->slot_count; i++)
        free(writer->slots[i].text);
    free(writer->slots);
    ring_writer_free(writer->ring);
    free(writer);
}

static void write_record(TraceWriter *writer, const TraceEvent *event) {
    TraceHead head;
    trace_encode(&head, event, &writer->time_us);
    writer->sink(writer->context, head.bytes, head.len);
    if (event->text_len)
        writer->sink(writer->context, event->text, event->text_len);
}

void trace_write_one(TraceSink *sink, void *context, const TraceEvent *event) {
    write_record(&(TraceWriter){.sink = sink, .context = context}, event);
}

void trace_write(TraceWriter *writer, const TraceEvent *event) {
    if (event->text_len <= TRACE_MAX_TEXT_BYTES) {
        write_record(writer, event);
        return;
    }
    TraceEvent piece = *event;
    size_t left = event->text_len;
    do {
        piece.text_len = left < TRACE_MAX_TEXT_BYTES ? left : TRACE_MAX_TEXT_BYTES;
        write_record(writer, &piece);
        piece.text += piece.text_len;
        left -= piece.text_len;
    } while (left > 0 && event->type == TRACE_OUTPUT);
}

/* FNV-1a. */
static uint32_t hash_bytes(const char *text, size_t len) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < len; i++)
        hash = (hash ^ (uint8_t)text[i]) * 16777619U;
    return hash;
}

/* The slot that holds this text, or the empty one where it belongs. */
static Interned *find_slot(const TraceWriter *writer, const char *text, size_t len, uint32_t hash) {
    for (size_t at = hash;; at++) {
        Interned *slot = &writer->slots[at & (writer->slot_count - 1)];
        if (!slot->text ||
            (slot->hash == hash && slot->len == len && memcmp(slot->text, text, len) == 0))
            return slot;
    }
}

static void double_slots(TraceWriter *writer) {
    Interned *old = writer->slots;
    size_t old_count = writer->slot_count;
    writer->slot_count *= 2;
    writer->slots = mem_alloc(writer->slot_count, sizeof(Interned));
    for (size_t i = 0; i < old_count; i++)
        if (old[i].text)
            *find_slot(writer, old[i].text, old[i].len, old[i].hash) = old[i];
    free(old);
}

TraceString trace_intern_bytes(TraceWriter *writer, const char *text, size_t len) {
    if (len == 0)
        return 0;
    uint32_t hash = hash_bytes(text, len);
    Interned *slot = find_slot(writer, text, len, hash);
    if (slot->text)
        return slot->id;

    *slot = (Interned){mem_dup(text, len), len, hash, ++writer->string_count};
    trace_write(writer, &(TraceEvent){.type = TRACE_STRING, .text = text, .text_len = len});
    if (writer->string_count > writer->slot_count / 2)
        double_slots(writer);
    return writer->string_count;
}

TraceString trace_intern(TraceWriter *writer, const char *text) {
    return text ? trace_intern_bytes(writer, text, strlen(text)) : 0;
}

bool trace_writer_orphaned(const TraceWriter *writer) {
    return writer->orphaned;
}
