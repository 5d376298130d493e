/* A scanner walks the events and groups them. Each of its moves reads a bounded distance ahead, so
 * a move is final once that much has arrived. The rest is scanned by a copy of the scanner, and
 * scanned again when more comes: a program that has gone quiet still shows all it did. */
#include "playback/steps.h"

#include "base/mem.h"
#include "base/text.h"
#include "playback/promise_news.h"
#include "playback/steps_scanner.h"
#include "storage/spool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct Steps {
    const Timeline *timeline;
    unsigned options;
    TracePart part;
    Step first;
    bool knows_of_dropped; /* a recording may be opened before its prologue has been read */
    Scanner scanner;
    Spool settled;
    Step *tail; /* steps that can still change, or that found no room on the disk */
    size_t tail_count, tail_capacity;
    uint32_t scanned_count, scanned_asides; /* the timeline's length when the tail was made */
};

Steps *steps_new(const Timeline *timeline, unsigned options) {
    return steps_new_within(timeline, options, 0);
}

/* A prologue has no steps: the first picture shows where it leads. */
static void start_over(Steps *steps) {
    const Timeline *timeline = steps->timeline;
    const TimelineDropped *dropped = timeline_dropped(timeline);
    uint32_t position = steps->part ? timeline_part(timeline, steps->part)->began_at : 0;
    uint32_t asides = timeline_first_aside_from(timeline, position);
    if (dropped && position <= dropped->position) {
        position = dropped->position;
        asides = dropped->asides;
    }
    steps->knows_of_dropped = dropped;
    steps->first = (Step){MAX(position, 1) - 1, position, TIMELINE_NEVER,
                          .type = steps->part ? STEP_PART_BEGIN : TRACE_BEGIN, .asides = asides};
    steps->scanner = (Scanner){.next = position,
                               .next_aside = steps->first.asides,
                               .site_at = TIMELINE_NEVER,
                               .last = steps->first};
    for (Held held = 0; held < HELD_COUNT; held++)
        steps->scanner.held[held] = TIMELINE_NEVER;
    steps->settled.len_bytes = steps->tail_count = 0;
}

Steps *steps_new_within(const Timeline *timeline, unsigned options, TracePart part) {
    Steps *steps = mem_alloc(1, sizeof *steps);
    *steps = (Steps){.timeline = timeline, .options = options, .part = part};
    spool_init(&steps->settled);
    start_over(steps);
    return steps;
}

void steps_free(Steps *steps) {
    if (!steps)
        return;
    spool_done(&steps->settled);
    free(steps->tail);
    free(steps);
}

static bool settle_one_move(Steps *steps) {
    Scanner before = steps->scanner;
    Move move = scanner_move(steps, &steps->scanner);
    if (!move.found_count)
        return true;
    Step *room = spool_grow(&steps->settled, move.found_count * sizeof(Step));
    if (!room) {
        steps->scanner = before;
        return false;
    }
    for (size_t i = 0; i < move.found_count; i++)
        room[i] = move.found[i];
    return true;
}

static void add_to_tail(Steps *steps, const Move *move) {
    for (size_t i = 0; i < move->found_count; i++) {
        steps->tail =
            mem_reserve(steps->tail, &steps->tail_capacity, steps->tail_count + 1, sizeof(Step));
        steps->tail[steps->tail_count++] = move->found[i];
    }
}

bool steps_update(Steps *steps, uint32_t max_events) {
    uint32_t count = timeline_count(steps->timeline);
    uint32_t asides = timeline_aside_count(steps->timeline);
    if (count == steps->scanned_count && asides == steps->scanned_asides)
        return true;
    if (timeline_dropped(steps->timeline) && !steps->knows_of_dropped)
        start_over(steps);
    steps->tail_count = 0;
    uint32_t began_at = steps->scanner.next;
    while (count - steps->scanner.next > SETTLED_EVENTS && settle_one_move(steps))
        if (steps->scanner.next - began_at >= max_events)
            return false;

    Scanner scanner = steps->scanner;
    while (scanner.next < count) {
        Move move = scanner_move(steps, &scanner);
        add_to_tail(steps, &move);
    }
    Move rest = scanner_rest(steps, &scanner);
    add_to_tail(steps, &rest);
    steps->scanned_count = count;
    steps->scanned_asides = asides;
    return true;
}

const Timeline *steps_timeline(const Steps *steps) {
    return steps->timeline;
}

unsigned steps_options(const Steps *steps) {
    return steps->options;
}

TracePart steps_part(const Steps *steps) {
    return steps->part;
}

void steps_add_time(Buf *out, const Steps *steps, int64_t time_us) {
    const TraceEvent *begin = timeline_begin(steps->timeline);
    if (steps->part || (begin && steps->options & STEPS_OWN_CLOCK)) {
        /* Before the first event there is no time. */
        time_us = MAX(time_us, begin ? begin->time_us : 0);
        time_us -=
            steps->part ? timeline_part(steps->timeline, steps->part)->began_us : begin->time_us;
        buf_putc(out, time_us < 0 ? '-' : '+');
    }
    text_add_duration(out, llabs(time_us));
}

uint32_t steps_last(const Steps *steps) {
    return (uint32_t)(steps->settled.len_bytes / sizeof(Step) + steps->tail_count);
}

bool steps_complete(const Steps *steps) {
    return timeline_finish(steps->timeline) &&
           steps->scanned_count == timeline_count(steps->timeline);
}

Step steps_get(const Steps *steps, uint32_t number) {
    if (number == 0)
        return steps->first;
    size_t settled_count = steps->settled.len_bytes / sizeof(Step);
    if (number <= settled_count)
        return ((const Step *)steps->settled.data)[number - 1];
    return steps->tail[number - 1 - settled_count];
}

TraceEvent steps_event(const Steps *steps, uint32_t number) {
    Step step = steps_get(steps, number);
    if (step.type < TRACE_TYPE_COUNT && trace_type_is_aside(step.type))
        return timeline_aside(steps->timeline, step.aside);
    return number && step.type < TRACE_TYPE_COUNT ? timeline_event(steps->timeline, step.event)
                                                  : (TraceEvent){0};
}

int64_t steps_time_us(const Steps *steps, Step step) {
    int64_t time_us =
        step.position ? timeline_event(steps->timeline, step.position - 1).time_us : 0;
    if (step.type == TRACE_PAINT || step.type == TRACE_INPUT)
        return timeline_aside(steps->timeline, step.aside).time_us;
    if (step.type != STEP_PART_BEGIN && step.type != STEP_PART_END)
        return time_us;
    const TimelinePart *part = timeline_part(steps->timeline, steps->part);
    return MAX(time_us, step.type == STEP_PART_END ? part->ended_us : part->began_us);
}

uint32_t steps_find(const Steps *steps, uint32_t index) {
    uint32_t low = 0;
    uint32_t high = steps_last(steps);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (steps_get(steps, middle).position > index)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

uint32_t steps_find_within(const Steps *steps, uint32_t position) {
    uint32_t number = steps_find(steps, position);
    return number - (number && steps_get(steps, number).position > position);
}

static bool is_await(const Timeline *timeline, uint32_t index) {
    TraceEvent event = timeline_event(timeline, index);
    return event.type == TRACE_RETURN && event.reason == REASON_AWAIT;
}

bool steps_follows_pause(const Timeline *timeline, uint32_t index) {
    TraceEvent event = timeline_event(timeline, index);
    if (event.type != TRACE_ENQUEUE || event.kind != KIND_AWAIT || !is_await(timeline, index - 1))
        return false;
    TraceSite site = timeline_event(timeline, index - 1).site;
    return memcmp(&site, &event.site, sizeof site) == 0;
}

bool steps_is_pause(const Steps *steps, Step step) {
    const Timeline *timeline = steps->timeline;
    if (step.folded || step.type >= TRACE_TYPE_COUNT || step.event >= step.position ||
        (trace_type_is_aside(step.type) && timeline_aside(timeline, step.aside).by != AGENT_AWAIT))
        return false;
    if (step.type != TRACE_ENQUEUE)
        return is_await(timeline, step.event);
    return steps_follows_pause(timeline, step.event) ||
           (step.event + 1 < step.position && is_await(timeline, step.event + 1));
}

uint32_t steps_horizon(Step step) {
    return step.position + STEPS_LOOKAHEAD;
}

bool steps_is_internal(const Steps *steps, TraceTask task, uint32_t horizon) {
    const TimelineTask *record = timeline_task(steps->timeline, task);
    return record->named_at < horizon ? record->internal : record->born_internal;
}

bool steps_hides(const Steps *steps, TraceTask task, uint32_t horizon) {
    return !(steps->options & STEPS_UNFOLDED) && steps_is_internal(steps, task, horizon);
}

typedef struct {
    uint16_t duration_ms, motion_ms;
} Pace;

/* What the loop does takes longer to follow than what the script does. */
static Pace pace_of(const Steps *steps, uint32_t number) {
    static const Pace paces[STEP_TYPE_COUNT] = {
        [TRACE_BEGIN] = {900, 0},        [TRACE_LINE] = {550, 0},
        [TRACE_CALL] = {750, 0},         [TRACE_RETURN] = {550, 0},
        [TRACE_OUTPUT] = {900, 0},       [TRACE_WAIT] = {1500, 350},
        [TRACE_ENQUEUE] = {1500, 350},   [TRACE_START] = {1500, 350},
        [TRACE_END] = {900, 0},          [TRACE_CANCEL] = {1200, 0},
        [TRACE_DRAIN] = {1200, 0},       [TRACE_PHASE] = {1200, 450},
        [TRACE_CLOCK] = {1800, 1100},    [TRACE_SKIP] = {1500, 0},
        [TRACE_ERROR] = {2500, 0},       [TRACE_FINISH] = {2500, 0},
        [STEP_PART_BEGIN] = {1500, 0},   [STEP_PART_END] = {2500, 0},
        [STEP_OTHERS] = {2500, 0},       [TRACE_PROMISE] = {1500, 0},
        [TRACE_SUBSCRIBE] = {1500, 350}, [TRACE_SETTLE] = {1500, 0},
        [TRACE_LISTENER] = {1500, 0},    [TRACE_INPUT] = {1200, 0},
        [TRACE_DISPATCH] = {750, 0},     [TRACE_PAINT] = {1500, 0},
    };
    TraceType news = promise_news_of(steps, number).type;
    return paces[news && news != TRACE_REACT ? news : steps_get(steps, number).type];
}

uint32_t steps_duration_ms(const Steps *steps, uint32_t number) {
    return pace_of(steps, number).duration_ms;
}

uint32_t steps_motion_ms(const Steps *steps, uint32_t number) {
    return pace_of(steps, number).motion_ms;
}
