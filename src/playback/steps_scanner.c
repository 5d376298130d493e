#include "playback/steps_scanner.h"

#include "playback/promise_news.h"
#include "playback/share.h"

#include <string.h>
#include <sys/param.h>

static TraceEvent peek(const Move *move, uint32_t index) {
    return index < move->limit ? timeline_event(steps_timeline(move->steps), index)
                               : (TraceEvent){0};
}

static bool hides(const Move *move, const TraceEvent *event, uint32_t index) {
    return steps_hides(move->steps, event->task, index + STEPS_LOOKAHEAD);
}

static bool is_under_node(const Move *move) {
    const TraceEvent *begin = timeline_begin(steps_timeline(move->steps));
    return begin && begin->host == HOST_NODE;
}

/* Frames that were only sampled are a backdrop to other steps. */
static bool is_sampled(const Move *move, const TraceEvent *event) {
    return !event->exact && is_under_node(move);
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

static bool is_others(const Move *move, const TraceEvent *event, uint32_t index);

/* Whether an aside lies between the events that have been taken and the next. */
static bool has_aside(Move *move) {
    const Timeline *timeline = steps_timeline(move->steps);
    Scanner *scanner = move->scanner;
    for (; scanner->next_aside < timeline_aside_count(timeline); scanner->next_aside++) {
        uint32_t position = timeline_aside_position(timeline, scanner->next_aside);
        if (position >= scanner->next)
            return position == scanner->next;
    }
    return false;
}

/* Like statements, promises and listeners stop being steps once a callback has gone on for long
 * with no other news. */
static bool tells_small_news(const Move *move) {
    return timeline_begin(steps_timeline(move->steps))->detail == DETAIL_FULL &&
           (move->scanner->quiet_steps < SHOWN_QUIET_STEPS ||
            steps_options(move->steps) & STEPS_UNFOLDED);
}

static bool is_page_news(const Move *move, const TraceEvent *aside) {
    if (!trace_type_is_of_page(aside->type) || steps_options(move->steps) & STEPS_NO_PAGE)
        return false;
    return aside->type != TRACE_LISTENER || (aside->stage == STAGE_BEGIN && tells_small_news(move));
}

/* The first of those asides that should be told, or TIMELINE_NEVER. */
static uint32_t find_news(Move *move) {
    const Timeline *timeline = steps_timeline(move->steps);
    const Scanner *scanner = move->scanner;
    if (!has_aside(move) || !scanner->next)
        return TIMELINE_NEVER;
    bool of_promises = !(steps_options(move->steps) & STEPS_NO_PROMISES) && tells_small_news(move);
    bool of_page = timeline_begin(timeline)->host == HOST_BROWSER;
    if (!(of_promises || of_page) || is_others(move, &(TraceEvent){0}, scanner->next - 1))
        return TIMELINE_NEVER;
    for (uint32_t nth = scanner->next_aside;
         nth < timeline_aside_count(timeline) &&
         timeline_aside_position(timeline, nth) == scanner->next;
         nth++) {
        TraceEvent aside = of_page ? timeline_aside(timeline, nth) : (TraceEvent){0};
        if (is_page_news(move, &aside) || (of_promises && promise_news_is_step(timeline, nth)))
            return nth;
    }
    return TIMELINE_NEVER;
}

/* Takes the asides that read as one thing with `subject`. */
static void take_asides(Move *move, const TraceEvent *subject) {
    const Timeline *timeline = steps_timeline(move->steps);
    for (; has_aside(move); move->scanner->next_aside++) {
        TraceEvent aside = timeline_aside(timeline, move->scanner->next_aside);
        if (is_page_news(move, &aside) || !promise_news_goes_with(timeline, subject, &aside))
            break;
    }
}

/* Takes the events that only add detail to the one before, and returns the first that does not; or
 * none, if news of a promise or of the page comes first. */
static TraceEvent take_details(Move *move) {
    for (;;) {
        if (find_news(move) != TIMELINE_NEVER)
            return (TraceEvent){0};
        TraceEvent event = peek(move, move->scanner->next);
        if (event.type != TRACE_NAME && event.type != TRACE_VARIABLES &&
            event.type != TRACE_CHOICE &&
            (event.type != TRACE_CLOCK || event.reason != REASON_OUTPUT))
            return event;
        take(move, &event);
    }
}

static const TimelinePart *part_of(const Move *move) {
    TracePart part = steps_part(move->steps);
    return part ? timeline_part(steps_timeline(move->steps), part) : NULL;
}

static bool is_past_part(const Move *move) {
    return part_of(move) && move->scanner->end_at == part_of(move)->ended_at;
}

/* Whether the event is left out of a part's own steps. */
static bool is_others(const Move *move, const TraceEvent *event, uint32_t index) {
    if (!part_of(move) ||
        (steps_options(move->steps) & STEPS_OTHERS_UNFOLDED && !is_past_part(move)))
        return false;
    if (event->type == TRACE_FINISH)
        return is_past_part(move);
    bool is_the_loops = event->type == TRACE_PHASE || event->type == TRACE_DRAIN ||
                        (event->type == TRACE_CLOCK && event->reason == REASON_SLEEP);
    return !is_the_loops &&
           !share_has_event(steps_timeline(move->steps), steps_part(move->steps), index);
}

static void release_others(Move *move) {
    Step *others = &move->scanner->others;
    if (others->type) {
        others->asides = timeline_first_aside_from(steps_timeline(move->steps), others->position);
        move->found[move->found_count++] = *others;
    }
    move->scanner->others = (Step){0};
}

static void release_held(Move *move) {
    Scanner *scanner = move->scanner;
    release_others(move);
    for (Held held = 0; held < HELD_COUNT; held++) {
        uint32_t index = scanner->held[held];
        if (index != TIMELINE_NEVER)
            move->found[move->found_count++] =
                (Step){index, index + 1, scanner->last.site_at,
                       .type = held == HELD_SLEEP ? TRACE_CLOCK : TRACE_PHASE,
                       .asides = timeline_first_aside_from(steps_timeline(move->steps), index + 1)};
        scanner->held[held] = TIMELINE_NEVER;
    }
}

/* Yields a step about event `index` that shows all that has been taken. */
static void yield(Move *move, uint32_t index, TraceType type, uint32_t folded) {
    Scanner *scanner = move->scanner;
    release_held(move);
    if (!trace_type_is_aside(type)) {
        take_details(move);
        TraceEvent subject = peek(move, index);
        take_asides(move, &subject);
    }
    bool continues = scanner->last.type == type && scanner->last.position == index;
    scanner->streak = continues ? scanner->streak + 1 : 0;
    bool is_news =
        type == TRACE_START || type == TRACE_OUTPUT || type == TRACE_WAIT || type == TRACE_DISPATCH;
    scanner->quiet_steps = is_news ? 0 : scanner->quiet_steps + 1;
    scanner->last = (Step){index,
                           scanner->next,
                           scanner->site_at,
                           (uint16_t)folded,
                           (uint8_t)type,
                           .asides = scanner->next_aside};
    move->found[move->found_count++] = scanner->last;
}

/* Yields the event just taken. After a long streak of its like, the rest of them go with it. */
static void yield_streak(Move *move, uint32_t index, const TraceEvent *first) {
    Scanner *scanner = move->scanner;
    uint32_t folded = 0;
    if (!(steps_options(move->steps) & STEPS_UNFOLDED) && scanner->streak + 1 >= SHOWN_REPEATS &&
        scanner->last.type == first->type && scanner->last.position == index) {
        for (;; folded++) {
            TraceEvent event = peek(move, scanner->next);
            if (event.type != first->type || event.queue != first->queue ||
                is_others(move, &event, scanner->next))
                break;
            take(move, &event);
        }
    }
    yield(move, index, first->type, folded);
}

static Signature signature_of(const Move *move, TraceTask task) {
    const TimelineTask *record = timeline_task(steps_timeline(move->steps), task);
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
            bool repeats = in_pattern(move->scanner, signature_of(move, event.task)) &&
                           !is_others(move, &event, at);
            if (!repeats && !hides(move, &event, at))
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
    move->scanner->drain_due = false;
    yield(move, index, TRACE_START, count - 1);
    return true;
}

/* A first statement on the function's own line is no step, so the call brings its variables. */
static void take_first_statement(Move *move, const TraceEvent *call) {
    TraceEvent next = take_details(move);
    if (next.type == TRACE_LINE && next.site.file == call->site.file &&
        next.site.line == call->site.line && !call->resumed)
        take(move, &next);
}

static void scan_start(Move *move, uint32_t index, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    Signature signature = signature_of(move, event->task);
    scanner->drain_due = true;
    /* 'beforeExit' is no business of the phase that the last turn happened to end in. */
    if (event->kind == KIND_HOOK && peek(move, scanner->held[HELD_PHASE]).phase != PHASE_EXIT)
        scanner->held[HELD_PHASE] = TIMELINE_NEVER;
    if (!in_pattern(scanner, signature)) {
        scanner->pattern[scanner->pattern_changes++ % PATTERN_LENGTH] = signature;
        scanner->repeats = 0;
    } else if (++scanner->repeats >= SHOWN_REPEATS &&
               !(steps_options(move->steps) & STEPS_UNFOLDED) && fold_repeats(move, index)) {
        return;
    }
    TraceEvent next = take_details(move);
    if (next.type == TRACE_CALL && !is_sampled(move, &next) && next.site.file) {
        take(move, &next);
        take_first_statement(move, &next);
    }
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
        take_first_statement(move, call);
        yield(move, index, TRACE_CALL, 0);
        return;
    }
    uint32_t output_at = move->scanner->next;
    take(move, &next);
    scan_output(move, output_at, TRACE_OUTPUT);
}

/* Folds a long computation, up to the last statement before anything else happens. */
static bool fold_statements(Move *move, uint32_t index) {
    Scanner *scanner = move->scanner;
    if (scanner->quiet_steps < SHOWN_QUIET_STEPS || (steps_options(move->steps) & STEPS_UNFOLDED))
        return false;
    uint32_t count = 0;
    uint32_t end = index;
    for (uint32_t at = scanner->next; at < move->limit; at++) {
        TraceType type = peek(move, at).type;
        if (type == TRACE_LINE) {
            count++;
            end = at;
        } else if (type != TRACE_CALL && type != TRACE_RETURN && type != TRACE_VARIABLES) {
            break;
        }
    }
    if (count < SHOWN_REPEATS)
        return false;
    while (scanner->next < end) {
        TraceEvent event = peek(move, scanner->next);
        take(move, &event);
    }
    yield(move, index, TRACE_LINE, count - 1);
    return true;
}

/* A line is one step with an API that it calls at once or with news of a promise, and none if the
 * marker would not move. */
static void scan_line(Move *move, uint32_t index, const TraceEvent *line, TraceSite marked) {
    TraceEvent next = take_details(move);
    bool moves_marker = line->site.file != marked.file || line->site.line != marked.line;
    if ((moves_marker || next.type == TRACE_CALL) && fold_statements(move, index))
        return;
    if (next.type == TRACE_CALL && !next.site.file) {
        uint32_t call_at = move->scanner->next;
        take(move, &next);
        scan_call(move, call_at, &next);
    } else if (moves_marker && find_news(move) == TIMELINE_NEVER) {
        yield(move, index, TRACE_LINE, 0);
    }
}

/* A callback's last return is one step with its end, told as the return if that is the news. */
static void scan_return(Move *move, uint32_t index, const TraceEvent *event) {
    TraceEvent next = peek(move, move->scanner->next);
    if (next.type == TRACE_ENQUEUE && steps_follows_pause(steps_timeline(move->steps), index + 1) &&
        !hides(move, &next, index + 1))
        return; /* it is one step with that */
    if (next.type != TRACE_END) {
        /* The main script's own return is left for its end to tell. */
        if (move->scanner->depth > 0 || event->reason != REASON_RETURN ||
            timeline_run_around(steps_timeline(move->steps), index) != 0)
            yield_streak(move, index, event);
        return;
    }
    take(move, &next);
    if (event->reason == REASON_AWAIT || event->reason == REASON_THROW)
        yield(move, index, TRACE_RETURN, 0);
    else
        yield(move, index + 1, TRACE_END, 0);
}

static void scan_frame_event(Move *move, uint32_t index, const TraceEvent *event,
                             TraceSite marked) {
    const Scanner *scanner = move->scanner;
    bool only_balances = scanner->skipping || scanner->depth < scanner->exit_depth;
    if (is_sampled(move, event) || (only_balances && event->type == TRACE_RETURN))
        return;
    if (event->type == TRACE_LINE)
        scan_line(move, index, event, marked);
    else if (event->type == TRACE_CALL)
        scan_call(move, index, event);
    else
        scan_return(move, index, event);
}

/* An await of what is ready queues the rest of its function and pauses, in either order: that is
 * one move. */
static void scan_enqueue(Move *move, uint32_t index, const TraceEvent *event) {
    TraceEvent next = peek(move, move->scanner->next);
    if (event->kind == KIND_AWAIT && next.type == TRACE_RETURN && next.reason == REASON_AWAIT &&
        memcmp(&next.site, &event->site, sizeof next.site) == 0) {
        take(move, &next);
    } else if (!steps_follows_pause(steps_timeline(move->steps), index)) {
        yield_streak(move, index, event);
        return;
    }
    next = peek(move, move->scanner->next);
    if (next.type == TRACE_END)
        take(move, &next);
    yield(move, index, TRACE_ENQUEUE, 0);
}

static void scan_task_event(Move *move, uint32_t index, const TraceEvent *event) {
    if (event->type == TRACE_END)
        move->scanner->skipping = false;
    if (hides(move, event, index) || move->scanner->depth < move->scanner->exit_depth)
        return;
    /* The drain after an event's last listener has shown that its task is over. */
    if (event->type == TRACE_END && peek(move, index - 1).type == TRACE_DRAIN)
        return;
    if (event->type == TRACE_START)
        scan_start(move, index, event);
    else if (event->type == TRACE_END)
        yield(move, index, TRACE_END, 0);
    else if (event->type == TRACE_ENQUEUE)
        scan_enqueue(move, index, event);
    else
        yield_streak(move, index, event);
}

static void scan_loop_event(Move *move, uint32_t index, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    unsigned options = steps_options(move->steps);
    if (event->type == TRACE_PHASE) {
        if (event->phase == PHASE_EXIT && !is_under_node(move))
            scanner->exit_depth = scanner->depth;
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

/* Adds the event just taken to the step for those who cut in. The loop's moves so far led to them,
 * and are dropped. */
static void scan_others(Move *move, uint32_t index, const TraceEvent *event) {
    Scanner *scanner = move->scanner;
    Step *others = &scanner->others;
    bool is_run = event->type == TRACE_START || event->type == TRACE_END;
    if (is_run ? hides(move, event, index) : !timeline_is_console_event(event))
        return;
    if (event->type == TRACE_START && others->folded == UINT16_MAX && !is_past_part(move))
        release_others(move);
    if (others->type)
        others->folded += event->type == TRACE_START && others->folded < UINT16_MAX;
    else if (event->type != TRACE_END)
        *others = (Step){index, .site_at = scanner->site_at, .type = STEP_OTHERS};
    others->position = index + 1;
    scanner->drain_due = false;
    for (Held held = 0; held < HELD_COUNT; held++)
        scanner->held[held] = TIMELINE_NEVER;
}

/* The end of a part is an aside, so it is a step between two events. Returns whether it is next. */
static bool scan_part_end(Move *move) {
    Scanner *scanner = move->scanner;
    if (!part_of(move) || is_past_part(move) || scanner->next < part_of(move)->ended_at)
        return false;
    release_held(move);
    scanner->end_at = part_of(move)->ended_at;
    scanner->drain_due = false;
    scanner->last = (Step){
        MAX(scanner->next, 1) - 1, scanner->next, scanner->site_at, .type = STEP_PART_END,
        .asides = MAX(scanner->next_aside,
                      timeline_first_aside_from(steps_timeline(move->steps), scanner->next))};
    move->found[move->found_count++] = scanner->last;
    return true;
}

/* Returns whether there was news before the next event. A new promise is one step with the call of
 * its executor. */
static bool scan_news(Move *move) {
    const Timeline *timeline = steps_timeline(move->steps);
    Scanner *scanner = move->scanner;
    uint32_t nth = find_news(move);
    if (nth == TIMELINE_NEVER)
        return false;
    uint32_t index = scanner->next;
    TraceEvent news = timeline_aside(timeline, nth);
    TraceEvent next = peek(move, index);
    scanner->next_aside = nth + 1;
    if (next.type == TRACE_CALL && !is_sampled(move, &next) &&
        promise_news_is_executor(timeline, index) && find_news(move) == TIMELINE_NEVER) {
        take(move, &next);
        scan_call(move, index, &next);
        return true;
    }
    take_asides(move, &news);
    yield(move, index - 1, news.type, 0);
    move->found[move->found_count - 1].aside = nth;
    return true;
}

Move scanner_rest(const Steps *steps, Scanner *scanner) {
    Move move = {.steps = steps, .scanner = scanner};
    if (!scan_part_end(&move) && !is_past_part(&move))
        release_held(&move);
    return move;
}

Move scanner_move(const Steps *steps, Scanner *scanner) {
    uint32_t index = scanner->next;
    uint32_t left = timeline_count(steps_timeline(steps)) - index;
    Move move = {.steps = steps, .scanner = scanner, .limit = index + MIN(left, MAX_STEP_EVENTS)};
    if (scan_news(&move) || scan_part_end(&move))
        return move;
    TraceEvent event = peek(&move, index);
    if (is_others(&move, &event, index)) {
        scanner->next++;
        scan_others(&move, index, &event);
        return move;
    }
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
