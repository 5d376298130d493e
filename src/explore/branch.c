/* Most choices only move the clock by a few milliseconds, and most timers are much further than
 * that from anything else. So a run is first searched for contests: two things that were both
 * outstanding, one of them a timer, and the margin by which the first won. A timer that lost is
 * compared with the macrotask just before it, as it would have to pass that one first. A choice
 * that cannot move the clock by the margin of any later contest is not worth a run.
 *
 * A stall, a lag or a reply holds one request back by the whole slack. That is a rare event, so it
 * is tried alone, and never together with other departures. */
#include "explore/branch.h"

#include "base/mem.h"
#include "lang/prose.h"
#include "trace/schedule.h"
#include "words/label.h"
#include "words/phrase.h"

#include <stdlib.h>

/* Further than any margin: the reach of a choice that does more than move the clock. */
static const int64_t BOUNDLESS_US = INT64_C(1) << 56;
static const int64_t NO_CONTEST_US = INT64_MAX;
/* The least that another departure can add: one millisecond's end. */
static const int64_t MILLISECOND_US = 1000;

typedef struct {
    uint32_t at;            /* its event */
    uint32_t nth;           /* among those of its name */
    int64_t margin_us;      /* of the closest contest that is decided after it */
    int64_t later_reach_us; /* the most that one later choice can move the clock */
    bool has_untimed_rival; /* something other than a timer was outstanding beside its task */
} Point;

typedef struct {
    Point *items;
    size_t count, capacity;
} Points;

/* A macrotask that has been asked for. */
typedef struct {
    uint32_t since_at;
    bool outstanding;
    bool ref;
    int64_t due_us; /* 0 for all but timers */
    int64_t delay_us;
} Claim;

typedef struct {
    Point *points;
    size_t passed;  /* how many of them */
    Claim *claims;  /* by task */
    size_t untimed; /* how many of those outstanding are not timers */
    /* The macrotask that started last. */
    Claim last;
    uint32_t last_at;
    int64_t last_us;
    size_t passed_before_last;
} Scan;

static void add_point(Points *points, const Timeline *timeline, uint32_t at, uint32_t *counts) {
    points->items = mem_reserve(points->items, &points->capacity, points->count + 1, sizeof(Point));
    points->items[points->count++] = (Point){
        .at = at, .nth = ++counts[timeline_event(timeline, at).name], .margin_us = NO_CONTEST_US};
}

static Points find_points(const Timeline *timeline) {
    Points points = {0};
    uint32_t *counts = NULL; /* by name */
    size_t known = 0;
    for (uint32_t at = 0; at < timeline_count(timeline); at++) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type != TRACE_CHOICE)
            continue;
        if (event.name >= known)
            counts = mem_resize(counts, (size_t)event.name + 1, sizeof *counts);
        while (known <= event.name)
            counts[known++] = 0;
        add_point(&points, timeline, at, counts);
    }
    free(counts);
    return points;
}

static void add_departure(Buf *out, const Timeline *timeline, const Point *point, uint32_t option) {
    TraceString name = timeline_event(timeline, point->at).name;
    buf_printf(out, "%s%u:%u", timeline_string(timeline, name), point->nth, option);
}

static void add_because(Buf *out, const Timeline *timeline, const TraceEvent *choice) {
    Phrases words = {.timeline = timeline};
    Buf text = {0};
    label_add_task(&text, timeline, choice->task, TIMELINE_NEVER);
    const char *name = phrase_keep(&words, &text);
    TraceSite site = timeline_task(timeline, choice->task)->site;
    if (choice->task != 0 && site.file)
        name = phrase_aside(&words, name, phrase_site(&words, site));
    label_add_reason(&text, choice);
    prose_add_line(out, _("{operation}: {clause}"), {"operation", name},
                   {"clause", phrase_keep(&words, &text)});
    phrase_done(&words);
}

uint32_t explore_describe(const Timeline *timeline, Buf *schedule, Buf *because) {
    Points points = find_points(timeline);
    uint32_t departures = 0;
    for (size_t i = 0; i < points.count; i++) {
        TraceEvent choice = timeline_event(timeline, points.items[i].at);
        if (!choice.taken)
            continue;
        if (departures++)
            buf_putc(schedule, ',');
        add_departure(schedule, timeline, &points.items[i], choice.taken);
        add_because(because, timeline, &choice);
    }
    if (!departures)
        buf_puts(schedule, "default");
    free(points.items);
    return departures;
}

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greatest(int64_t left, int64_t right) {
    return left > right ? left : right;
}

/* Notes a contest that was decided once the first `passed` choices had been made. */
static void note_contest(Scan *scan, size_t passed, int64_t margin_us) {
    if (passed > 0)
        scan->points[passed - 1].margin_us = least(scan->points[passed - 1].margin_us, margin_us);
}

static void open_claim(Scan *scan, Claim *claim, Claim opened) {
    *claim = opened;
    claim->outstanding = true;
    scan->untimed += !claim->due_us;
}

static void close_claim(Scan *scan, Claim *claim) {
    claim->outstanding = false;
    scan->untimed -= !claim->due_us;
}

/* The claim will never be met. It lost to the macrotask that calls it off, or if it does not keep
 * the loop alive, perhaps to the program's end. */
static void give_up(Scan *scan, Claim *claim, int64_t now_us) {
    if (!claim->outstanding)
        return;
    note_contest(scan, claim->ref ? scan->passed_before_last : scan->passed,
                 claim->due_us - now_us);
    close_claim(scan, claim);
}

static void take_wait(Scan *scan, Claim *claim, const TraceEvent *wait, uint32_t at) {
    if (claim->outstanding && claim->due_us == wait->due_us) {
        claim->ref = wait->ref;
        return;
    }
    give_up(scan, claim, wait->time_us); /* a refresh calls off the old deadline */
    open_claim(
        scan, claim,
        (Claim){
            .since_at = at, .ref = wait->ref, .due_us = wait->due_us, .delay_us = wait->delay_us});
}

static void take_start(Scan *scan, Claim *next, int64_t now_us, uint32_t at) {
    const Claim *last = &scan->last;
    bool one_list = last->due_us && last->delay_us == next->delay_us;
    if (next->due_us && next->since_at < scan->last_at && !one_list)
        note_contest(scan, scan->passed_before_last,
                     next->due_us - (last->due_us ? last->due_us : scan->last_us));
    /* What has no deadline may have been only just behind: an immediate, a request, or for an
     * unref'd timer the program's end. */
    if (next->due_us && (scan->untimed > 0 || !next->ref))
        note_contest(scan, scan->passed, 0);
    close_claim(scan, next);
    scan->last = *next;
    scan->last_at = at;
    scan->last_us = now_us;
    scan->passed_before_last = scan->passed;
}

static void take_event(Scan *scan, const Timeline *timeline, uint32_t at) {
    TraceEvent event = timeline_event(timeline, at);
    Claim *claim = &scan->claims[event.task];
    switch (event.type) {
    case TRACE_CHOICE:
        scan->points[scan->passed++].has_untimed_rival = scan->untimed > 1;
        break;
    case TRACE_WAIT:
        take_wait(scan, claim, &event, at);
        break;
    case TRACE_ENQUEUE:
        if (!claim->outstanding && event.queue != QUEUE_TICK && event.queue != QUEUE_MICROTASK)
            open_claim(scan, claim, (Claim){.since_at = at});
        break;
    case TRACE_START:
        if (claim->outstanding)
            take_start(scan, claim, event.time_us, at);
        break;
    case TRACE_CANCEL:
        give_up(scan, claim, event.time_us);
        break;
    case TRACE_FINISH:
        for (TraceTask task = 0; task < timeline_task_count(timeline); task++)
            give_up(scan, &scan->claims[task], event.time_us);
        break;
    default:
        break;
    }
}

static bool is_hold(const TraceEvent *choice) {
    return choice->options == SCHEDULE_ANY_MS;
}

static int64_t reach_us(const TraceEvent *choice, uint32_t option) {
    return choice->delay_us ? choice->delay_us * option : BOUNDLESS_US;
}

/* The run's choices, each knowing what lies after it. */
static Points weigh_points(const Timeline *timeline) {
    Points found = find_points(timeline);
    if (found.count == 0)
        return found;
    Point *points = found.items;
    Scan scan = {.points = points,
                 .claims = mem_alloc(timeline_task_count(timeline), sizeof(Claim))};
    for (uint32_t at = 0; at < timeline_count(timeline); at++)
        take_event(&scan, timeline, at);
    for (size_t i = found.count - 1; i > 0; i--) {
        TraceEvent choice = timeline_event(timeline, points[i].at);
        points[i - 1].margin_us = least(points[i - 1].margin_us, points[i].margin_us);
        points[i - 1].later_reach_us = greatest(
            points[i].later_reach_us, is_hold(&choice) ? 0 : reach_us(&choice, choice.options - 1));
    }
    free(scan.claims);
    return found;
}

static bool visit_option(const Timeline *timeline, const Point *point, uint32_t option,
                         ExploreVisitor *visit, void *context) {
    Buf departure = {0};
    add_departure(&departure, timeline, point, option);
    bool more = visit(context, buf_text(&departure));
    buf_done(&departure);
    return more;
}

static bool visit_point(const Timeline *timeline, const Point *point, uint32_t spare,
                        ExploreVisitor *visit, void *context) {
    TraceEvent choice = timeline_event(timeline, point->at);
    /* Only one choice of a run, the first output, reaches further than a millisecond. */
    int64_t spare_us =
        spare ? greatest(point->later_reach_us, MILLISECOND_US) + (spare - 1) * MILLISECOND_US : 0;
    bool more = true;
    for (uint32_t option = 1; more && !is_hold(&choice) && option < choice.options; option++) {
        if (!choice.delay_us || reach_us(&choice, option) + spare_us >= point->margin_us)
            more = visit_option(timeline, point, option, visit, context);
    }
    return more;
}

static void visit_holds(const Timeline *timeline, const Points *points, uint32_t slack_ms,
                        ExploreVisitor *visit, void *context) {
    for (size_t i = 0; i < points->count; i++) {
        const Point *point = &points->items[i];
        TraceEvent choice = timeline_event(timeline, point->at);
        /* Margins tell nothing of two replies with one delay, the very case of a stale one. */
        bool matters = point->has_untimed_rival ||
                       timeline_task(timeline, choice.task)->kind == KIND_REPLY ||
                       reach_us(&choice, slack_ms) + MILLISECOND_US >= point->margin_us;
        if (is_hold(&choice) && matters && !visit_option(timeline, point, slack_ms, visit, context))
            return;
    }
}

void explore_branch(const Timeline *timeline, uint32_t spare, uint64_t slack_ms,
                    ExploreVisitor *visit, void *context) {
    Points points = weigh_points(timeline);
    size_t next = points.count;
    while (next > 0 && !timeline_event(timeline, points.items[next - 1].at).taken)
        next--;
    bool is_default = next == 0;
    TraceEvent last =
        is_default ? (TraceEvent){0} : timeline_event(timeline, points.items[next - 1].at);
    while (!is_hold(&last) && next < points.count &&
           visit_point(timeline, &points.items[next], spare, visit, context))
        next++;
    if (is_default)
        visit_holds(timeline, &points,
                    slack_ms < SCHEDULE_ANY_MS ? (uint32_t)slack_ms : SCHEDULE_ANY_MS - 1, visit,
                    context);
    free(points.items);
}
