/* A scanner walks the events and groups them. Each of its moves reads a bounded distance ahead, so
 * a move is final once that much has arrived. The rest is scanned by a copy of the scanner, and
 * scanned again when more comes: a program that has gone quiet still shows all it did. */
#include "timeline/steps.h"

#include "base/mem.h"
#include "base/spool.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* The most events that one step takes in. */
    MAX_STEP_EVENTS = 4096,
    /* With this many events after it, a move has seen all that it can depend on. */
    SETTLED_EVENTS = MAX_STEP_EVENTS + STEPS_LOOKAHEAD,
    /* Repeats shown one by one before the rest fold: enough to see the pattern. */
    SHOWN_REPEATS = 10,
    /* How many different callbacks a repeating pattern may have. */
    PATTERN_LENGTH = 4,
    /* How many callers' lines are remembered. Past that, a step may only repeat its line. */
    REMEMBERED_CALLERS = 16,
};

/* What makes two callbacks the same for folding. */
typedef struct {
    TraceKind kind;
    TraceSite site;
} Signature;

/* Moves of the loop that become steps only once something visible follows, in this order. That
 * folds any number of empty turns into "goes to poll", "sleeps", "comes round to timers". */
typedef enum {
    HELD_PHASE_BEFORE_SLEEP,
    HELD_SLEEP,
    HELD_PHASE,
    HELD_COUNT
} Held;

typedef struct {
    uint32_t next;
    uint32_t site_at;
    TraceSite marked;                      /* the line that the source panel points at */
    TraceSite callers[REMEMBERED_CALLERS]; /* where it goes back to, by depth */
    uint32_t depth;
    uint32_t held[HELD_COUNT];
    bool drain_due; /* a callback has been shown since the last drain */
    bool skipping;
    Signature pattern[PATTERN_LENGTH];
    uint32_t pattern_changes;
    uint32_t repeats; /* callbacks of the pattern in a row, with no output or sleep between */
    uint32_t streak;  /* steps in a row like the last one, with no other event between */
    Step last;
} Scanner;

struct Steps {
    const Timeline *timeline;
    unsigned options;
    Scanner scanner;
    Spool settled;
    Step *tail; /* steps that can still change, or that found no room on the disk */
    size_t tail_count, tail_capacity;
    uint32_t scanned_count; /* the timeline's length when the tail was made */
};

/* One move: the steps it yields, which are the held ones and then its own. */
typedef struct {
    const Steps *steps;
    Scanner *scanner;
    uint32_t limit;
    Step found[HELD_COUNT + 1];
    size_t found_count;
} Move;

static TraceEvent peek(const Move *move, uint32_t index) {
    return index < move->limit ? timeline_event(move->steps->timeline, index) : (TraceEvent){0};
}

static bool hides(const Move *move, const TraceEvent *event, uint32_t index) {
    return steps_hides(move->steps, event->task, index + STEPS_LOOKAHEAD);
}

/* Under Node the stack is sampled, so its frames are a backdrop to other steps. */
static bool frames_are_sampled(const Move *move) {
    const TraceEvent *begin = timeline_begin(move->steps->timeline);
    return begin && begin->host == HOST_NODE;
}

static void take(Move *move, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    if (event->type == TRACE_CALL) {
        scanner->callers[scanner->depth++ % REMEMBERED_CALLERS] = scanner->marked;
    } else if (event->type == TRACE_RETURN) {
        TraceSite *caller = &scanner->callers[--scanner->depth % REMEMBERED_CALLERS];
        scanner->marked = *caller;
        *caller = (TraceSite){0};
    }
    bool moves_marker = event->type == TRACE_LINE || event->type == TRACE_CALL;
    if (moves_marker && event->site.file && !event->internal) {
        scanner->site_at = scanner->next;
        scanner->marked = event->site;
    }
    scanner->next++;
}

/* Takes the events that only add detail to the one before, and returns the first that does not. */
static TraceEvent take_details(Move *move) {
    for (;;) {
        TraceEvent event = peek(move, move->scanner->next);
        if (event.type != TRACE_NAME && event.type != TRACE_VARIABLES &&
            event.type != TRACE_CHOICE &&
            (event.type != TRACE_CLOCK || event.reason != REASON_OUTPUT))
            return event;
        take(move, &event);
    }
}

static void release_held(Move *move) {
    Scanner *scanner = move->scanner;
    for (Held held = 0; held < HELD_COUNT; held++) {
        uint32_t index = scanner->held[held];
        if (index != TIMELINE_NEVER)
            move->found[move->found_count++] =
                (Step){index, index + 1, scanner->last.site_at,
                       .type = held == HELD_SLEEP ? TRACE_CLOCK : TRACE_PHASE};
        scanner->held[held] = TIMELINE_NEVER;
    }
}

/* Yields a step about event `index` that shows all that has been taken. */
static void yield(Move *move, uint32_t index, TraceType type, uint32_t folded) {
    Scanner *scanner = move->scanner;
    release_held(move);
    take_details(move);
    bool continues = scanner->last.type == type && scanner->last.position == index;
    scanner->streak = continues ? scanner->streak + 1 : 0;
    scanner->last = (Step){index, scanner->next, scanner->site_at, (uint16_t)folded, (uint8_t)type};
    move->found[move->found_count++] = scanner->last;
}

/* Yields the event just taken. After a long streak of its like, the rest of them go with it. */
static void yield_streak(Move *move, uint32_t index, const TraceEvent *first) {
    Scanner *scanner = move->scanner;
    uint32_t folded = 0;
    if (!(move->steps->options & STEPS_UNFOLDED) && scanner->streak + 1 >= SHOWN_REPEATS &&
        scanner->last.type == first->type && scanner->last.position == index) {
        for (;; folded++) {
            TraceEvent event = peek(move, scanner->next);
            if (event.type != first->type || event.queue != first->queue)
                break;
            take(move, &event);
        }
    }
    yield(move, index, first->type, folded);
}

static Signature signature_of(const Move *move, TraceTask task) {
    const TimelineTask *record = timeline_task(move->steps->timeline, task);
    return (Signature){record->kind, record->site};
}

static bool in_pattern(const Scanner *scanner, Signature signature) {
    for (int i = 0; i < PATTERN_LENGTH; i++) {
        const Signature *known = &scanner->pattern[i];
        if (known->kind == signature.kind && known->site.file == signature.site.file &&
            known->site.line == signature.site.line && known->site.column == signature.site.column)
            return true;
    }
    return false;
}

static bool is_sleep(const TraceEvent *event) {
    return event->type == TRACE_CLOCK && event->reason == REASON_SLEEP;
}

/* Folds the whole callbacks from `index` on that only repeat the pattern, if there are several. */
static bool fold_repeats(Move *move, uint32_t index) {
    uint32_t count = 0;
    uint32_t end = index;
    uint32_t depth = 0;
    for (uint32_t at = index; at < move->limit; at++) {
        TraceEvent event = peek(move, at);
        if (event.type == TRACE_OUTPUT || event.type == TRACE_ERROR || is_sleep(&event))
            break;
        if (event.type == TRACE_START) {
            if (!in_pattern(move->scanner, signature_of(move, event.task)) &&
                !hides(move, &event, at))
                break;
            depth++;
        } else if (event.type == TRACE_END) {
            if (depth-- == 0)
                break;
            if (depth == 0 && !hides(move, &event, at)) {
                count++;
                end = at + 1;
            }
        }
    }
    if (count < 2)
        return false;
    move->scanner->next = end;
    yield(move, index, TRACE_START, count - 1);
    return true;
}

static void scan_start(Move *move, uint32_t index, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    Signature signature = signature_of(move, event->task);
    scanner->drain_due = true;
    if (!in_pattern(scanner, signature)) {
        scanner->pattern[scanner->pattern_changes++ % PATTERN_LENGTH] = signature;
        scanner->repeats = 0;
    } else if (++scanner->repeats >= SHOWN_REPEATS && !(move->steps->options & STEPS_UNFOLDED) &&
               fold_repeats(move, index)) {
        return;
    }
    TraceEvent next = take_details(move);
    if (next.type == TRACE_CALL && !frames_are_sampled(move) && next.site.file)
        take(move, &next);
    yield(move, index, TRACE_START, 0);
}

static void scan_output(Move *move, uint32_t index, TraceType type) {
    move->scanner->repeats = 0;
    yield(move, index, type, 0);
}

/* A call such as console.log is one step with what it prints. */
static void scan_call(Move *move, uint32_t index, const TraceEvent *call) {
    TraceEvent next = take_details(move);
    if (call->site.file || next.type != TRACE_OUTPUT) {
        yield(move, index, TRACE_CALL, 0);
        return;
    }
    uint32_t output_at = move->scanner->next;
    take(move, &next);
    scan_output(move, output_at, TRACE_OUTPUT);
}

/* A line is one step with an API that it calls at once, and none if the marker would not move. */
static void scan_line(Move *move, uint32_t index, const TraceEvent *line, TraceSite marked) {
    TraceEvent next = take_details(move);
    if (next.type == TRACE_CALL && !next.site.file) {
        uint32_t call_at = move->scanner->next;
        take(move, &next);
        scan_call(move, call_at, &next);
    } else if (line->site.file != marked.file || line->site.line != marked.line) {
        yield(move, index, TRACE_LINE, 0);
    }
}

/* A callback's last return is one step with its end. */
static void scan_return(Move *move, uint32_t index, const TraceEvent *event) {
    TraceEvent next = peek(move, move->scanner->next);
    if (next.type != TRACE_END) {
        yield_streak(move, index, event);
        return;
    }
    take(move, &next);
    if (event->reason == REASON_AWAIT)
        yield(move, index, TRACE_RETURN, 0);
    else
        yield(move, index + 1, TRACE_END, 0);
}

static void scan_frame_event(Move *move, uint32_t index, const TraceEvent *event,
                             TraceSite marked) {
    if (frames_are_sampled(move) || (move->scanner->skipping && event->type == TRACE_RETURN))
        return;
    if (event->type == TRACE_LINE)
        scan_line(move, index, event, marked);
    else if (event->type == TRACE_CALL)
        scan_call(move, index, event);
    else
        scan_return(move, index, event);
}

static void scan_task_event(Move *move, uint32_t index, const TraceEvent *event) {
    if (event->type == TRACE_END)
        move->scanner->skipping = false;
    if (hides(move, event, index))
        return;
    if (event->type == TRACE_START)
        scan_start(move, index, event);
    else if (event->type == TRACE_END)
        yield(move, index, TRACE_END, 0);
    else
        yield_streak(move, index, event);
}

static void scan_loop_event(Move *move, uint32_t index, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    unsigned options = move->steps->options;
    if (event->type == TRACE_PHASE) {
        if (event->phase != PHASE_MAIN && !(options & STEPS_NO_PHASES))
            scanner->held[HELD_PHASE] = index;
    } else if (event->type == TRACE_DRAIN) {
        if (scanner->drain_due && !(options & STEPS_NO_DRAINS))
            yield(move, index, TRACE_DRAIN, 0);
        scanner->drain_due = false;
    } else if (is_sleep(event)) {
        if (scanner->held[HELD_SLEEP] == TIMELINE_NEVER)
            scanner->held[HELD_PHASE_BEFORE_SLEEP] = scanner->held[HELD_PHASE];
        scanner->held[HELD_SLEEP] = index;
        scanner->held[HELD_PHASE] = TIMELINE_NEVER;
        scanner->repeats = 0;
    } else if (event->reason == REASON_COMPUTE) {
        yield(move, index, TRACE_CLOCK, 0);
    }
}

static Move scan(const Steps *steps, Scanner *scanner) {
    uint32_t index = scanner->next;
    uint32_t left = timeline_count(steps->timeline) - index;
    Move move = {.steps = steps, .scanner = scanner, .limit = index + MIN(left, MAX_STEP_EVENTS)};
    TraceEvent event = peek(&move, index);
    TraceSite marked = scanner->marked;
    take(&move, &event);
    switch (event.type) {
    case TRACE_WAIT:
    case TRACE_ENQUEUE:
    case TRACE_CANCEL:
    case TRACE_START:
    case TRACE_END:
        scan_task_event(&move, index, &event);
        break;
    case TRACE_LINE:
    case TRACE_CALL:
    case TRACE_RETURN:
        scan_frame_event(&move, index, &event, marked);
        break;
    case TRACE_PHASE:
    case TRACE_DRAIN:
    case TRACE_CLOCK:
        scan_loop_event(&move, index, &event);
        break;
    case TRACE_OUTPUT:
    case TRACE_ERROR:
    case TRACE_FINISH:
        scan_output(&move, index, event.type);
        break;
    case TRACE_SKIP:
        scanner->skipping = true;
        yield(&move, index, TRACE_SKIP, 0);
        break;
    default:
        break;
    }
    return move;
}

static const Step first_step = {.site_at = TIMELINE_NEVER, .type = TRACE_BEGIN};

Steps *steps_new(const Timeline *timeline, unsigned options) {
    Steps *steps = mem_alloc(1, sizeof *steps);
    steps->timeline = timeline;
    steps->options = options;
    steps->scanner = (Scanner){.site_at = TIMELINE_NEVER, .last = first_step};
    for (Held held = 0; held < HELD_COUNT; held++)
        steps->scanner.held[held] = TIMELINE_NEVER;
    spool_init(&steps->settled);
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
    Move move = scan(steps, &steps->scanner);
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
    if (count == steps->scanned_count)
        return true;
    steps->tail_count = 0;
    uint32_t began_at = steps->scanner.next;
    while (count - steps->scanner.next > SETTLED_EVENTS && settle_one_move(steps))
        if (steps->scanner.next - began_at >= max_events)
            return false;

    Scanner scanner = steps->scanner;
    while (scanner.next < count) {
        Move move = scan(steps, &scanner);
        add_to_tail(steps, &move);
    }
    Move rest = {.steps = steps, .scanner = &scanner};
    release_held(&rest);
    add_to_tail(steps, &rest);
    steps->scanned_count = count;
    return true;
}

const Timeline *steps_timeline(const Steps *steps) {
    return steps->timeline;
}

unsigned steps_options(const Steps *steps) {
    return steps->options;
}

uint32_t steps_last(const Steps *steps) {
    return (uint32_t)(steps->settled.len_bytes / sizeof(Step) + steps->tail_count);
}

bool steps_complete(const Steps *steps) {
    return steps_get(steps, steps_last(steps)).type == TRACE_FINISH;
}

Step steps_get(const Steps *steps, uint32_t number) {
    if (number == 0)
        return first_step;
    size_t settled_count = steps->settled.len_bytes / sizeof(Step);
    if (number <= settled_count)
        return ((const Step *)steps->settled.data)[number - 1];
    return steps->tail[number - 1 - settled_count];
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
    static const Pace paces[TRACE_TYPE_COUNT] = {
        [TRACE_BEGIN] = {900, 0},      [TRACE_LINE] = {550, 0},     [TRACE_CALL] = {750, 0},
        [TRACE_RETURN] = {550, 0},     [TRACE_OUTPUT] = {900, 0},   [TRACE_WAIT] = {1500, 350},
        [TRACE_ENQUEUE] = {1500, 350}, [TRACE_START] = {1500, 350}, [TRACE_END] = {900, 0},
        [TRACE_CANCEL] = {1200, 0},    [TRACE_DRAIN] = {1200, 0},   [TRACE_PHASE] = {1200, 450},
        [TRACE_CLOCK] = {1800, 1100},  [TRACE_SKIP] = {1500, 0},    [TRACE_ERROR] = {2500, 0},
        [TRACE_FINISH] = {2500, 0},
    };
    return paces[steps_get(steps, number).type];
}

uint32_t steps_duration_ms(const Steps *steps, uint32_t number) {
    return pace_of(steps, number).duration_ms;
}

uint32_t steps_motion_ms(const Steps *steps, uint32_t number) {
    return pace_of(steps, number).motion_ms;
}
