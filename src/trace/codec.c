#include "trace/codec.h"

#include "base/mem.h"

#include <stddef.h>
#include <string.h>

/* About 140 years: beyond any run, and far enough from overflow to add and subtract freely. */
#define MAX_TIME_US (INT64_C(1) << 52)

/* Each field with its greatest value. A row's position is its bit, so rows are only ever appended;
 * the commonest come first, to keep the mask to a byte. */
// clang-format off
#define FIELDS(X) \
    X(task, UINT32_MAX) X(site.file, UINT32_MAX) X(site.line, UINT32_MAX) \
    X(site.column, UINT32_MAX) X(name, UINT32_MAX) X(run, UINT32_MAX) X(reason, REASON_COUNT - 1) \
    X(queue, QUEUE_COUNT - 1) X(kind, KIND_COUNT - 1) X(parent, UINT32_MAX) X(api, UINT32_MAX) \
    X(frame, UINT32_MAX) X(phase, PHASE_COUNT - 1) X(turn, UINT32_MAX) \
    X(resumed, 1) X(subscriber, UINT32_MAX) X(subscribed, 1) X(settler, UINT32_MAX) \
    X(settled, 1) X(inferred, 1) X(internal, 1) \
    X(text_len, TRACE_MAX_TEXT_BYTES) X(stream, STREAM_COUNT - 1) \
    X(ref, 1) X(due_us, MAX_TIME_US) X(delay_us, MAX_TIME_US) X(asked_us, MAX_TIME_US) \
    X(caught, 1) X(taken, UINT32_MAX) X(options, UINT32_MAX) \
    X(code, UINT32_MAX) X(signal, UINT8_MAX) X(limit, LIMIT_COUNT - 1) X(version, UINT32_MAX) \
    X(host, HOST_COUNT - 1) X(clock, TRACE_CLOCK_COUNT - 1) X(detail, DETAIL_COUNT - 1) \
    X(returned, 1) \
    X(part, UINT32_MAX) X(outer, UINT32_MAX) X(stage, STAGE_COUNT - 1) \
    X(part_kind, PART_KIND_COUNT - 1) X(verdict, VERDICT_COUNT - 1) X(sequence, UINT32_MAX) \
    X(promise, UINT32_MAX) X(result, UINT32_MAX) X(subscription, UINT32_MAX) \
    X(by, AGENT_COUNT - 1) X(outcome, OUTCOME_COUNT - 1) X(late, 1) X(caller, UINT32_MAX) \
    X(caller_site.file, UINT32_MAX) X(caller_site.line, UINT32_MAX) \
    X(caller_site.column, UINT32_MAX) \
    X(own, 1) X(excerpt, UINT32_MAX) X(exact, 1) X(threads, UINT16_MAX)
// clang-format on

enum {
    MAX_LENGTH_BYTES = 5,
    MAX_VARINT_BYTES = 10,
    /* Length, type, time and mask are written last, backwards from here. */
    FIELDS_AT = MAX_LENGTH_BYTES + 1 + 2 * MAX_VARINT_BYTES,
    /* Room for the fields that later versions may add. */
    MAX_RECORD_BYTES = TRACE_MAX_TEXT_BYTES + 4096,
};

/* Most fields are absent and most numbers take a byte. Saying so keeps those paths free of jumps,
 * which halves the cost of a record. */
#define RARELY(condition) __builtin_expect(!!(condition), 0)

static inline uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; RARELY(value >= 0x80); value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline uint8_t *put_varint_before(uint8_t *end, uint64_t value) {
    uint8_t *start = end - 1;
    for (uint64_t rest = value; RARELY(rest >= 0x80); rest >>= 7)
        start--;
    put_varint(start, value);
    return start;
}

static inline int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

void trace_encode(TraceHead *head, const TraceEvent *event, int64_t *time_us) {
    uint8_t *end = head->room + FIELDS_AT;
    uint64_t mask = 0;
    uint64_t bit = 1;
#define PUT(member, max)                                                        \
    if (RARELY(event->member)) {                                                \
        mask |= bit;                                                            \
        end = put_varint(end, (uint64_t)clamp((int64_t)event->member, 0, max)); \
    }                                                                           \
    bit <<= 1;
    FIELDS(PUT)
#undef PUT
    (void)bit;

    int64_t now_us = clamp(event->time_us, *time_us, MAX_TIME_US);
    uint8_t *start = put_varint_before(head->room + FIELDS_AT, mask);
    start = put_varint_before(start, (uint64_t)(now_us - *time_us));
    *--start = (uint8_t)event->type;
    start = put_varint_before(start, (uint64_t)(end - start) + event->text_len);
    *time_us = now_us;
    head->bytes = start;
    head->len = (size_t)(end - start);
}

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
} Input;

/* Fails on a number that is cut off, too long or above `max`, and then gives 0. */
static inline __attribute__((always_inline)) uint64_t take_varint(Input *in, uint64_t max) {
    if (!RARELY(in->at == in->end || *in->at >= 0x80 || *in->at > max))
        return *in->at++;
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80 && value <= max)
            return value;
        if (byte < 0x80)
            break;
    }
    in->failed = true;
    return 0;
}

typedef struct {
    uint64_t max;
    uint32_t offset;
    uint32_t size;
} Field;

#define DESCRIBE(member, max) {max, offsetof(TraceEvent, member), sizeof((TraceEvent){0}.member)},
static const Field TABLE[] = {FIELDS(DESCRIBE)};
#undef DESCRIBE
_Static_assert(COUNT_OF(TABLE) <= 64, "the mask has a bit for each field");

/* It goes from one set bit to the next, since most events under Node have a late field or two. */
static inline void take_fields(Input *in, TraceEvent *event) {
    uint64_t known = UINT64_MAX >> (64 - COUNT_OF(TABLE));
    for (uint64_t mask = take_varint(in, UINT64_MAX) & known; mask; mask &= mask - 1) {
        const Field *field = &TABLE[__builtin_ctzll(mask)];
        uint64_t value = take_varint(in, field->max);
        uint8_t *member = (uint8_t *)event + field->offset;
        if (field->size == sizeof(uint32_t))
            memcpy(member, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
        else if (field->size == sizeof(uint64_t))
            memcpy(member, &value, sizeof value);
        else
            *member = (uint8_t)value;
    }
}

ptrdiff_t trace_decode(const uint8_t *bytes, size_t len, TraceEvent *event, int64_t *time_us) {
    static const TraceEvent empty; /* copying this is quicker than the `rep stos` of a literal */
    if (len == 0)
        return TRACE_INCOMPLETE;
    Input in = {bytes, bytes + len, false};
    size_t body_len = take_varint(&in, MAX_RECORD_BYTES);
    if (in.failed)
        return len < MAX_LENGTH_BYTES ? TRACE_INCOMPLETE : TRACE_MALFORMED;
    if (body_len > (size_t)(in.end - in.at))
        return TRACE_INCOMPLETE;
    in.end = in.at + body_len;

    *event = empty;
    uint64_t type = take_varint(&in, UINT32_MAX);
    event->time_us = *time_us + (int64_t)take_varint(&in, (uint64_t)(MAX_TIME_US - *time_us));
    if (type < TRACE_TYPE_COUNT) {
        event->type = (TraceType)type;
        take_fields(&in, event);
    }
    if (in.failed || event->text_len > (size_t)(in.end - in.at))
        return TRACE_MALFORMED;
    event->text = (const char *)in.end - event->text_len;
    *time_us = event->time_us;
    return in.end - bytes;
}
