#include "findings/delays.h"

#include "base/mem.h"

#include <string.h>

enum {
    /* The search for who was waiting looks this many roots ahead. */
    MAX_LOOKAHEAD = 4096,
    /* The cost of tracing is told in lumps of up to this much, which fall on one short run in many.
     */
    MAX_DEBT_US = 4000,
    /* No host writes an event for a shorter sleep. */
    MIN_SLEEP_US = 500,
    /* Programs nest runs two or three deep. */
    MAX_NESTING = 8,
};

/* The innermost run that an aside at `position` is in. */
static uint32_t run_of_aside(const Timeline *timeline, uint32_t position) {
    uint32_t run = timeline_run_around(timeline, position);
    bool starts_next = run != TIMELINE_NEVER && timeline_run(timeline, run)->started_at == position;
    return starts_next ? timeline_run(timeline, run)->outer : run;
}

static void add_us(int64_t *sum_us, int64_t more_us) {
    if (__builtin_add_overflow(*sum_us, more_us, sum_us)) {
        *sum_us = INT64_MAX;
    }
}

/* Until split_times(), `own_us` holds the cost of tracing that was told just before the run. */
static void charge(Inquiry *inquiry, const TraceEvent *aside, uint32_t position) {
    const Timeline *timeline = inquiry->timeline;
    uint32_t run = run_of_aside(timeline, position);
    if (run == TIMELINE_NEVER && aside->reason == REASON_TRACING) {
        uint32_t next = timeline_first_run_from(timeline, position);
        if (next < inquiry->graph->run_count) {
            add_us(&inquiry->delays[next].own_us, aside->delay_us);
        }
    }
    for (int depth = 0; run != TIMELINE_NEVER && depth < MAX_NESTING; depth++) {
        Delay *delay = &inquiry->delays[run];
        add_us(aside->type == TRACE_SAMPLE       ? &delay->loading_us
               : aside->reason == REASON_COMPUTE ? &delay->arrears_us
                                                 : &delay->lost_us,
               aside->delay_us);
        run = timeline_run(timeline, run)->outer;
    }
}

static int64_t take_us(int64_t *from_us, int64_t most_us) {
    int64_t taken_us = *from_us < most_us ? *from_us : most_us;
    *from_us -= taken_us;
    return taken_us;
}

static void split_times(Inquiry *inquiry) {
    int64_t debt_us = 0;
    for (uint32_t i = 0; i < inquiry->graph->run_count; i++) {
        const TimelineRun *run = timeline_run(inquiry->timeline, i);
        Delay *delay = &inquiry->delays[i];
        add_us(&debt_us, delay->own_us);
        debt_us = debt_us < MAX_DEBT_US ? debt_us : MAX_DEBT_US;
        add_us(&debt_us, delay->lost_us);
        delay->start_us = findings_time_us(inquiry, run->started_at);
        delay->own_us = findings_time_us(inquiry, run->ended_at) - delay->start_us;
        delay->lost_us = take_us(&delay->own_us, debt_us);
        debt_us -= delay->lost_us;
        delay->loading_us = take_us(&delay->own_us, delay->loading_us);
        delay->arrears_us = take_us(&delay->own_us, delay->arrears_us);
    }
}

static bool follows_sleep(const Inquiry *inquiry, uint32_t index) {
    const Delay *before = &inquiry->delays[index - 1];
    if (inquiry->delays[index].start_us - before->start_us < MIN_SLEEP_US) {
        return false;
    }
    uint32_t end = timeline_run(inquiry->timeline, index)->started_at;
    for (uint32_t at = timeline_run(inquiry->timeline, index - 1)->ended_at; at < end; at++) {
        TraceEvent event = timeline_event(inquiry->timeline, at);
        if (event.type == TRACE_CLOCK && event.reason == REASON_SLEEP) {
            return true;
        }
    }
    return false;
}

/* Whether `run` began before the poll phase that lies `turns` turns before `later`. */
static bool precedes_poll(const TimelineRun *run, const TimelineRun *later, uint32_t turns) {
    uint64_t turn = (uint64_t)run->turn + turns;
    return turn < later->turn || (turn == later->turn && run->phase < PHASE_POLL);
}

/* What the loop hears of in one poll had not come by the poll before, nor by the end of a sleep. A
 * new connection takes one turn more: it is accepted in the first, and read in the second. */
static void find_unheard(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    uint32_t since[] = {0, 0};
    for (uint32_t i = 1; i < inquiry->graph->run_count; i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        bool slept = follows_sleep(inquiry, i);
        for (uint32_t back = 0; back < COUNT_OF(since); back++) {
            since[back] = slept ? i : since[back];
            while (since[back] < i &&
                   precedes_poll(timeline_run(timeline, since[back]), run, back + 1)) {
                since[back]++;
            }
        }
        bool is_new = inquiry->graph->nodes[i].kind == KIND_NET && run->run == 1;
        inquiry->delays[i].unheard_from = since[is_new];
    }
}

static uint32_t find_listening(const Timeline *timeline) {
    for (TraceTask id = 0; id < timeline_task_count(timeline); id++) {
        const TimelineTask *task = timeline_task(timeline, id);
        if (task->kind == KIND_NET &&
            strcmp(timeline_string(timeline, task->api), "Server.listen") == 0) {
            return task->created_at;
        }
    }
    return 0;
}

void delays_init(Inquiry *inquiry, Spool *storage) {
    const Timeline *timeline = inquiry->timeline;
    inquiry->delays = mem_check(spool_grow(storage, inquiry->graph->run_count * sizeof(Delay)));
    inquiry->metered = timeline_begin(timeline)->clock == TRACE_CLOCK_VIRTUAL;
    int64_t loading_in_parts_us = 0;
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        inquiry->metered |= aside.type == TRACE_LOST;
        if (aside.type == TRACE_LOST ||
            (aside.type == TRACE_SAMPLE && aside.reason == REASON_LOAD && !aside.inferred)) {
            charge(inquiry, &aside, timeline_aside_position(timeline, nth));
            add_us(&loading_in_parts_us, aside.part ? aside.delay_us : 0);
        }
    }
    if (loading_in_parts_us >= BLOCKING_US) {
        findings_note_gap(
            inquiry,
            _("the time that tests or requests spent loading modules is not counted as blocking"));
    }
    inquiry->listening_at = find_listening(timeline);
    split_times(inquiry);
    find_unheard(inquiry);
}

const char *delays_request_name(Inquiry *inquiry, const TimelinePart *request) {
    return phrase_text(&inquiry->words, request->name.text, request->name.len);
}

const TimelinePart *delays_request(const Inquiry *inquiry, TracePart part) {
    const TimelinePart *record = part ? timeline_part(inquiry->timeline, part) : NULL;
    return record && record->kind == PART_REQUEST ? record : NULL;
}

uint32_t delays_next_waiting(const OrderGraph *graph, uint32_t node, uint32_t at,
                             uint32_t *looked) {
    for (; node < graph->count; node++) {
        const OrderNode *info = &graph->nodes[node];
        if (info->made_at < at && info->left_at > at &&
            !timeline_task(graph->timeline, info->task)->internal) {
            return node;
        }
        if (++*looked == MAX_LOOKAHEAD && node < graph->run_count) {
            node = graph->run_count - 1;
        } else if (*looked == 2 * MAX_LOOKAHEAD) {
            break;
        }
    }
    return TIMELINE_NEVER;
}

int64_t delays_due_us(const Inquiry *inquiry, uint32_t node) {
    return timeline_event(inquiry->timeline, inquiry->graph->nodes[node].made_at).due_us;
}
