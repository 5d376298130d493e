#include "explore/census.h"

#include "base/mem.h"
#include "explore/rivals.h"
#include "lang/lang.h"
#include "words/operation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What each of these adds to a candidate's rank. */
enum {
    /* Each time that the count doubles: of those before it at its place, and of earlier tests. */
    COST_OF_REPEAT = 2,
    COST_OF_ANOTHER_TEST = 1,
    COST_OF_LEFTOVER = 1000,
    COST_OF_PACKAGE = 1,
};
static const uint32_t RIVAL_COSTS[] = {[RIVAL_NONE] = 8, [RIVAL_POSSIBLE] = 1, [RIVAL_CERTAIN] = 0};
/* A job can be late in its effect as well. A stall moves little, and programs have many timers. */
static const uint32_t SORT_COSTS[HOLD_SORT_COUNT] = {
    [HOLD_RESULT] = 1, [HOLD_EXIT] = 1,  [HOLD_SOCKET] = 1, [HOLD_MESSAGE] = 1,
    [HOLD_REPLY] = 3,  [HOLD_START] = 2, [HOLD_TIMER] = 4,  [HOLD_DEADLINE] = 4,
};

enum {
    SHORT_TIMER_US = 5000
};

typedef struct {
    Census *census;
    size_t capacity, timeout_capacity, test_capacity;
    Family *family;
    int64_t slack_us;
    const CensusTest **tests_of_members; /* the one in which each was started */

    /* Of the member that is being read. */
    MemberId id;
    const Timeline *timeline;
    Rivals *rivals;
    const CensusTest **tests_of_parts;
    bool *is_listed; /* by task: it has an operation */
    bool *came_late; /* by task: it led to a try at a promise that was settled already */
} Reading;

static const CensusTest *add_test(Reading *reading, TimelineText name, const char *file) {
    Census *census = reading->census;
    CensusTest *test = mem_alloc(1, sizeof *test);
    *test = (CensusTest){mem_dup(name.text, name.len), mem_strdup(file)};
    census->has_many_files |= census->test_count && strcmp(census->tests[0]->file, file) != 0;
    census->tests = mem_reserve(census->tests, &reading->test_capacity, census->test_count + 1,
                                sizeof(CensusTest *));
    return census->tests[census->test_count++] = test;
}

static bool runs_a_script(const Reading *reading) {
    return timeline_task_count(reading->timeline) && !timeline_task(reading->timeline, 0)->internal;
}

/* A process that a test started belongs to that test, whatever parts it has. */
static void read_tests(Reading *reading) {
    const Timeline *timeline = reading->timeline;
    const CensusTest *outer = reading->tests_of_members[reading->id];
    const CensusTest **tests = reading->tests_of_parts;
    const char *script = buf_text(&family_member(reading->family, reading->id)->file);
    tests[0] = outer;
    for (TracePart id = 1; id <= timeline_part_count(timeline); id++) {
        const TimelinePart *part = timeline_part(timeline, id);
        if (outer || part->kind != PART_TEST) {
            tests[id] = outer;
            continue;
        }
        if (runs_a_script(reading) && !tests[0])
            tests[0] = add_test(reading, (TimelineText){"", 0}, script);
        const char *file = tests[0] ? script : timeline_string(timeline, part->site.file);
        tests[id] = add_test(reading, part->name, file);
    }
    /* A request belongs to the test that was the last to begin, if that had not ended. */
    for (TracePart id = 1, latest = 0; id <= timeline_part_count(timeline); id++) {
        const TimelinePart *part = timeline_part(timeline, id);
        if (part->kind == PART_TEST)
            latest = id;
        else if (latest && timeline_part(timeline, latest)->ended_at > part->began_at)
            tests[id] = tests[latest];
    }
}

static void read_spawn(Reading *reading, const TraceEvent *spawn) {
    for (MemberId id = reading->id + 1; id < family_count(reading->family); id++) {
        const Member *member = family_member(reading->family, id);
        if (member->parent == reading->id && member->spawn == spawn->sequence)
            reading->tests_of_members[id] = reading->tests_of_parts[spawn->part];
    }
}

/* Blames the macrotask, and not the job of it that made the try. */
static void read_late_try(Reading *reading, uint32_t position) {
    const Timeline *timeline = reading->timeline;
    for (uint32_t run = timeline_first_run_from(timeline, position); run-- > 0;) {
        TraceQueue queue = timeline_run(timeline, run)->queue;
        TraceTask task = timeline_run(timeline, run)->task;
        bool was_marked = reading->came_late[task];
        reading->came_late[task] = true;
        if (was_marked || (queue != QUEUE_TICK && queue != QUEUE_MICROTASK))
            return;
    }
}

static void note_timeout(Reading *reading, const TraceEvent *operation) {
    Census *census = reading->census;
    const TimelineTask *timer = timeline_task(reading->timeline, operation->task);
    bool had_no_effect = timer->first_run == TIMELINE_NEVER
                             ? timer->cancelled_at != TIMELINE_NEVER || operation->own
                             : reading->came_late[operation->task];
    if (!had_no_effect)
        return;
    census->timeouts = mem_reserve(census->timeouts, &reading->timeout_capacity,
                                   census->timeout_count + 1, sizeof(uint32_t));
    census->timeouts[census->timeout_count++] = operation->sequence;
}

static void note_early_timer(Reading *reading, const TraceEvent *operation) {
    const Timeline *timeline = reading->timeline;
    const TimelineTask *timer = timeline_task(timeline, operation->task);
    if (!operation->own || timer->first_run == TIMELINE_NEVER ||
        timer->parent_run == TIMELINE_NEVER)
        return;
    const TimelineRun *run = timeline_run(timeline, timer->first_run);
    const TimelineRun *setter = timeline_run(timeline, timer->parent_run);
    bool was_before_poll = setter->phase > PHASE_MAIN && setter->phase < PHASE_POLL;
    if (run->turn <= setter->turn + !was_before_poll &&
        timeline_event(timeline, timer->created_at).delay_us < SHORT_TIMER_US &&
        rivals_are_quick(reading->rivals, run->started_at) && !reading->census->first_too_early.len)
        operation_add_name(&reading->census->first_too_early, timeline, operation);
}

static Rival find_rival(Reading *reading, const TraceEvent *operation, uint32_t position) {
    TraceTask task = operation->inferred ? TIMELINE_NEVER : operation->task;
    uint32_t end = position;
    if (task != TIMELINE_NEVER && hold_has_two_ends(operation->code))
        end = rivals_next_start(reading->rivals, task, position);
    end = MIN(end, timeline_count(reading->timeline));
    Rival rival = rivals_waiting(reading->rivals, end, task);
    /* Whoever started this process goes on beside it. */
    bool has_company = family_member(reading->family, reading->id)->spawn != 0 ||
                       rivals_ran(reading->rivals, position, end);
    return MAX(rival, has_company ? RIVAL_POSSIBLE : RIVAL_NONE);
}

/* It goes by the English name, so that the search takes the same course in every language. */
static uint64_t key_of(const Timeline *timeline, const TraceEvent *operation, uint64_t key) {
    Buf name = {0};
    const Language *shown = lang_use(ENGLISH);
    operation_add_name(&name, timeline, operation);
    lang_use(shown);
    for (size_t i = 0; i < name.len; i++)
        key = (key ^ (unsigned char)name.data[i]) * UINT64_C(0x100000001B3);
    buf_done(&name);
    return key;
}

static void read_operation(Reading *reading, const TraceEvent *operation, uint32_t position) {
    Census *census = reading->census;
    const CensusTest *test = reading->tests_of_parts[operation->part];
    reading->is_listed[operation->task] |= !operation->inferred;
    if (operation->code == HOLD_TIMER) {
        note_timeout(reading, operation);
        note_early_timer(reading, operation);
        if (timeline_task(reading->timeline, operation->task)->first_run == TIMELINE_NEVER)
            return;
    }
    if (!operation->own && !test && !operation->part && !runs_a_script(reading)) {
        census->foreign++;
        return;
    }
    Rival rival = find_rival(reading, operation, position);
    uint32_t ends = rival && hold_has_two_ends(operation->code) ? 2 : 1;
    for (uint32_t end = 0; end < ends; end++) {
        Buf what = {0};
        operation_add_name(&what, reading->timeline, operation);
        Candidate candidate = {
            .name = operation->sequence + end,
            .sort = operation->code + end,
            .place = key_of(reading->timeline, operation,
                            (operation->code + end) * (RIVAL_CERTAIN + 1) + rival),
            .rank = RIVAL_COSTS[rival] + SORT_COSTS[operation->code + end] +
                    (operation->own ? 0 : COST_OF_PACKAGE),
            .has_rival = rival != RIVAL_NONE,
            .order = (uint32_t)census->count,
            .test = test,
            .what = buf_take(&what),
        };
        census->candidates = mem_reserve(census->candidates, &reading->capacity, census->count + 1,
                                         sizeof candidate);
        census->candidates[census->count++] = candidate;
    }
}

static void note_unheld(Reading *reading) {
    const Timeline *timeline = reading->timeline;
    Buf *first = &reading->census->first_out_of_reach;
    for (TraceTask id = 0; !first->len && id < timeline_task_count(timeline); id++) {
        const TimelineTask *task = timeline_task(timeline, id);
        if ((task->kind == KIND_FS || task->kind == KIND_DNS) && task->api &&
            !task->born_internal && task->first_run != TIMELINE_NEVER && !reading->is_listed[id])
            operation_add_name(first, timeline, &(TraceEvent){.task = id, .site = task->site});
    }
}

static void read_member(Reading *reading) {
    const Timeline *timeline = reading->timeline;
    reading->rivals = rivals_new(timeline, reading->slack_us);
    reading->tests_of_parts = mem_alloc(timeline_part_count(timeline) + 1, sizeof(CensusTest *));
    reading->came_late = mem_alloc(timeline_task_count(timeline), sizeof(bool));
    reading->is_listed = mem_alloc(timeline_task_count(timeline), sizeof(bool));
    read_tests(reading);
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        if (aside.type == TRACE_SPAWN)
            read_spawn(reading, &aside);
        else if (aside.type == TRACE_SETTLE && aside.late)
            read_late_try(reading, timeline_aside_position(timeline, nth));
    }
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        if (aside.type == TRACE_OPERATION)
            read_operation(reading, &aside, timeline_aside_position(timeline, nth));
    }
    note_unheld(reading);
    rivals_free(reading->rivals);
    free(reading->is_listed);
    free(reading->tests_of_parts);
    free(reading->came_late);
}

static int compare(uint64_t one, uint64_t other) {
    return (one > other) - (one < other);
}

static int by_name(const void *left, const void *right) {
    return compare(*(const uint32_t *)left, *(const uint32_t *)right);
}

static int by_place(const void *left, const void *right) {
    const Candidate *one = left;
    const Candidate *other = right;
    int order = compare(one->place, other->place);
    return order ? order : compare(one->order, other->order);
}

static int by_rank(const void *left, const void *right) {
    const Candidate *one = left;
    const Candidate *other = right;
    int order = compare(one->rank, other->rank);
    order = order ? order : compare(one->sort, other->sort);
    return order ? order : compare(one->order, other->order);
}

static uint32_t count_doublings(uint32_t count) {
    uint32_t doublings = 0;
    for (; count; count /= 2)
        doublings++;
    return doublings;
}

static void rank(Census *census) {
    Candidate *all = census->candidates;
    qsort(all, census->count, sizeof *all, by_place);
    census->likely_count = census->count;
    uint32_t earlier_tests = 0;
    for (size_t i = 1; i < census->count; i++) {
        if (all[i].place != all[i - 1].place)
            earlier_tests = 0;
        else if (all[i].test != all[i - 1].test)
            earlier_tests++;
        else
            all[i].nth = all[i - 1].nth + 1;
        all[i].rank += count_doublings(all[i].nth) * COST_OF_REPEAT +
                       count_doublings(earlier_tests) * COST_OF_ANOTHER_TEST;
        if (all[i].nth && !all[i].has_rival) {
            all[i].rank += COST_OF_LEFTOVER;
            census->likely_count--;
        }
    }
    qsort(all, census->count, sizeof *all, by_rank);
}

Census census_take(Family *family, uint32_t slack_ms) {
    Census census = {0};
    Reading reading = {
        .census = &census,
        .family = family,
        .slack_us = (int64_t)slack_ms * 1000,
        .tests_of_members = mem_alloc(family_count(family), sizeof(CensusTest *)),
    };
    for (reading.id = MEMBER_ROOT; reading.id < family_count(family); reading.id++) {
        const CensusTest **test = &reading.tests_of_members[reading.id];
        if (!*test)
            *test = reading.tests_of_members[family_member(family, reading.id)->parent];
        reading.timeline = family_open(family, reading.id);
        if (reading.timeline && timeline_task_count(reading.timeline))
            read_member(&reading);
        if (reading.timeline)
            family_close(family, reading.id);
    }
    free(reading.tests_of_members);
    if (census.count)
        rank(&census);
    if (census.timeout_count)
        qsort(census.timeouts, census.timeout_count, sizeof(uint32_t), by_name);
    return census;
}

void census_done(Census *census) {
    for (size_t i = 0; i < census->count; i++)
        free(census->candidates[i].what);
    for (size_t i = 0; i < census->test_count; i++) {
        free(census->tests[i]->name);
        free(census->tests[i]->file);
        free(census->tests[i]);
    }
    buf_done(&census->first_too_early);
    buf_done(&census->first_out_of_reach);
    free(census->candidates);
    free(census->timeouts);
    free(census->tests);
    *census = (Census){0};
}

bool census_is_timeout(const Census *census, uint32_t name) {
    return census->timeout_count &&
           bsearch(&name, census->timeouts, census->timeout_count, sizeof name, by_name);
}
