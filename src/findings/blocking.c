/* The `blocking` finding: work that was held up by one long callback. */
#include "base/mem.h"
#include "findings/delays.h"
#include "findings/profile.h"
#include "order/name.h"

#include <stdlib.h>

enum {
    MAX_NAMED_TIMERS = 3,
    MAX_NAMED_CALLERS = 5,
    /* The line that was running is looked for this many events back. */
    MAX_EVENTS_TO_LINE = 64,
    /* A limit that falls this early in a callback says more of the limit than of the callback. */
    MIN_ENDLESS_EVENTS = 1000,
    /* Longer than it takes to hear that a process has died, even on a busy machine. */
    STUCK_US = 500000,
    /* Whatever became ready during a callback has run by the end of the next turn but one. */
    TURNS_TO_CATCH_UP = 2,
};

typedef struct {
    uint32_t run;
    uint32_t ended_at; /* or the last event, for one that never returned */
    int64_t start_us, end_us;
    bool endless;
    uint32_t late[MAX_NAMED_TIMERS];
    uint32_t late_count;
    Profile profile;
    TracePart part;
} Block;

static void find_late_timers(const Inquiry *inquiry, Block *block) {
    uint32_t looked = 0;
    uint32_t node = block->run;
    while ((node = delays_next_waiting(inquiry->graph, node + 1, block->ended_at, &looked)) !=
           TIMELINE_NEVER) {
        if (order_is_timer(&inquiry->graph->nodes[node]) &&
            (block->endless || delays_due_us(inquiry, node) + LATE_US <= block->end_us)) {
            if (block->late_count < MAX_NAMED_TIMERS) {
                block->late[block->late_count] = node;
            }
            block->late_count++;
        }
    }
}

/* Moves `*event` back to the statement that was running then, if the trace shows one. */
static bool find_line(const Inquiry *inquiry, const Block *block, uint32_t *event) {
    uint32_t start = inquiry->graph->nodes[block->run].left_at;
    for (uint32_t at = *event; at-- > start && *event - at < MAX_EVENTS_TO_LINE;) {
        TraceType type = timeline_event(inquiry->timeline, at).type;
        if (type == TRACE_SKIP && block->profile.found) {
            break;
        }
        if (type == TRACE_LINE) {
            *event = at;
            return true;
        }
    }
    return false;
}

/* Where the samples point. A trace of every statement knows better than a sample that came late.
 * With no sample, it is the line that was running halfway through, or where the callback is. */
static TraceSite blocking_site(const Inquiry *inquiry, Block *block, uint32_t *event) {
    Profile *profile = &block->profile;
    uint32_t start = inquiry->graph->nodes[block->run].left_at;
    if (profile->found) {
        const TraceEvent *sample = &profile->sample;
        *event =
            timeline_event_at_time(inquiry->graph->timeline, sample->time_us - sample->delay_us / 2,
                                   start, block->ended_at);
        /* The built-in loop holds a shorter sample back, so its time says nothing. */
        if (sample->reason == REASON_NATIVE && sample->delay_us >= BLOCKING_US &&
            inquiry->graph->has_lines && find_line(inquiry, block, event)) {
            profile->sample.reason = REASON_COMPUTE;
            return timeline_event(inquiry->timeline, *event).site;
        }
        *event = profile->position - 1;
        return trace_frames_get(&profile->sample, profile->depth).site;
    }
    *event = block->endless ? block->ended_at
                            : timeline_event_at_time(inquiry->graph->timeline,
                                                     (block->start_us + block->end_us) / 2, start,
                                                     block->ended_at);
    if (find_line(inquiry, block, event)) {
        return timeline_event(inquiry->timeline, *event).site;
    }
    *event = start;
    if (profile->sample.type && block->part &&
        timeline_part(inquiry->timeline, block->part)->site.file) {
        return timeline_part(inquiry->timeline, block->part)->site;
    }
    const TimelineTask *task = findings_task(inquiry, block->run);
    return task->function_site.file != 0 && task->kind != KIND_AWAIT ? task->function_site
                                                                     : task->site;
}

static const char *frame_name(Inquiry *inquiry, TraceFrame frame) {
    if (profile_is_top_level(inquiry->timeline, frame)) {
        return _("top-level code");
    }
    return frame.name ? phrase_string(&inquiry->words, frame.name) : _("an anonymous function");
}

/* A nameless function that nothing of the user's called goes by its callback's label. */
static const char *culprit_name(Inquiry *inquiry, const Block *block) {
    const Profile *profile = &block->profile;
    if (profile->found) {
        TraceFrame frame = trace_frames_get(&profile->sample, profile->depth);
        bool nameless = !frame.name || profile_is_top_level(inquiry->timeline, frame);
        if (!nameless || block->part || profile->depth + 1 < trace_frames_count(&profile->sample)) {
            return frame_name(inquiry, frame);
        }
    }
    bool unknown = block->part && findings_task(inquiry, block->run)->internal;
    return unknown ? _("a callback") : findings_name(inquiry, block->run, block->run);
}

static void add_callers(Inquiry *inquiry, const Profile *profile, Buf *text) {
    TraceFrame callee = trace_frames_get(&profile->sample, profile->depth);
    const char *callers = NULL;
    unsigned count = 0;
    for (size_t i = profile->depth + 1; i < trace_frames_count(&profile->sample); i++) {
        TraceFrame frame = trace_frames_get(&profile->sample, i);
        bool recurs =
            frame.name && frame.name == callee.name && frame.site.file == callee.site.file;
        callee = frame;
        if (frame.internal || recurs || ++count > MAX_NAMED_CALLERS) {
            continue;
        }
        const char *caller = phrase_placed(&inquiry->words, frame_name(inquiry, frame), frame.site);
        callers = callers ? phrase_say(&inquiry->words, _("{callers}, and that by {caller}"),
                                       {"callers", callers}, {"caller", caller})
                          : caller;
    }
    if (callers) {
        prose_add(text,
                  count > MAX_NAMED_CALLERS ? _("It was called by {callers}, and so on.")
                                            : _("It was called by {callers}."),
                  {"callers", callers});
    }
}

/* What the line was doing, where that is more than running its own code. */
static void add_callee(Inquiry *inquiry, const Profile *profile, Buf *text) {
    Phrases *words = &inquiry->words;
    const TraceEvent *sample = &profile->sample;
    size_t above = profile->found ? profile->depth : trace_frames_count(sample);
    if (above > 0) {
        TraceFrame callee = trace_frames_get(sample, above - 1);
        prose_add(text, _("The time went to {function}."),
                  {"function", phrase_placed(words, frame_name(inquiry, callee), callee.site)});
    } else if (sample->api) {
        prose_add(text, _("The time went to {api}()."), {"api", phrase_string(words, sample->api)});
    } else if (sample->reason == REASON_NATIVE) {
        prose_add(
            text,
            profile->found
                ? _("The time went to a native call just before this point, such as JSON.parse(), "
                    "readFileSync() or a sort, or else to collecting garbage.")
                : _("The time went to a native call just before it returned, such as JSON.parse(), "
                    "readFileSync() or a sort, or else to collecting garbage."));
    } else if (sample->reason == REASON_SLEEP) {
        prose_add(text, _("It was asleep, as in Atomics.wait()."));
    }
}

/* Whether a later run could have come during the block: it was due, or its result may have come. */
static bool was_kept_out(const Inquiry *inquiry, const Block *block, uint32_t run) {
    uint32_t root = inquiry->graph->nodes[run].root;
    return root > block->run && order_is_timer(&inquiry->graph->nodes[root])
               ? delays_due_us(inquiry, root) < block->end_us
               : inquiry->delays[root].unheard_from <= block->run;
}

/* By part, the first run soon after the block that is in it; or 0. The caller frees it. */
static uint32_t *find_next_runs(const Timeline *timeline, const Block *block) {
    uint32_t *next = mem_alloc((size_t)timeline_part_count(timeline) + 1, sizeof *next);
    uint32_t last_turn = timeline_run(timeline, block->run)->turn + TURNS_TO_CATCH_UP;
    for (uint32_t i = timeline_first_run_from(timeline, block->ended_at);
         i < timeline_run_count(timeline) && timeline_run(timeline, i)->turn <= last_turn; i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        /* The HTTP parser's callback enters a request midway. */
        TracePart parts[] = {timeline_event(timeline, run->started_at).part,
                             timeline_part_at(timeline, run->ended_at)};
        for (size_t each = 0; each < COUNT_OF(parts); each++) {
            next[parts[each]] = next[parts[each]] ? next[parts[each]] : i;
        }
    }
    return next;
}

/* Whether the request had a callback that was kept out, or may have come in during the block. */
static bool was_held_up(const Inquiry *inquiry, const Block *block, const TimelinePart *request,
                        uint32_t next_run) {
    if (request->began_at > block->ended_at) {
        uint32_t run = timeline_run_around(inquiry->timeline, request->began_at);
        return run != TIMELINE_NEVER && was_kept_out(inquiry, block, run);
    }
    return request->ended_at > block->ended_at &&
           (next_run ? was_kept_out(inquiry, block, next_run) : block->endless);
}

static void add_held_requests(Inquiry *inquiry, const Block *block, Buf *text) {
    const TimelinePart *first = NULL;
    uint32_t count = 0;
    uint32_t *next_runs = find_next_runs(inquiry->timeline, block);
    for (TracePart part = 1; part <= timeline_part_count(inquiry->timeline); part++) {
        const TimelinePart *request = delays_request(inquiry, part);
        if (request && part != block->part &&
            was_held_up(inquiry, block, request, next_runs[part])) {
            first = count++ ? first : request;
        }
    }
    free(next_runs);
    if (first) {
        prose_add(text,
                  P_("The request {request} had to wait.",
                     "{count} requests had to wait, among them {request}.", count),
                  {"count", NUMBER(count)}, {"request", delays_request_name(inquiry, first)});
    }
}

static const char *lateness(Inquiry *inquiry, uint32_t node, const char *name) {
    const OrderNode *timer = &inquiry->graph->nodes[node];
    if (node < inquiry->graph->run_count) {
        int64_t late_us = findings_time_us(inquiry, timer->left_at) - delays_due_us(inquiry, node);
        return phrase_say(&inquiry->words, _("{timer} ran {time} late"), {"timer", name},
                          {"time", DURATION(late_us)});
    }
    bool known = timeline_finish(inquiry->timeline) && !timeline_is_cut(inquiry->timeline);
    return phrase_say(&inquiry->words,
                      known || timer->flags & NODE_CANCELLED
                          ? _("{timer} never ran")
                          : _("{timer} had not run where the trace ends"),
                      {"timer", name});
}

static void add_late_timers(Inquiry *inquiry, const Block *block, Buf *text) {
    if (block->late_count == 0) {
        return;
    }
    Phrases *words = &inquiry->words;
    bool says_timer = order_name_woken(inquiry->graph, block->late[0]) != TIMELINE_NEVER;
    Buf fates = {0};
    for (uint32_t i = 0; i < block->late_count && i < MAX_NAMED_TIMERS; i++) {
        const char *name = findings_name(inquiry, block->late[i], block->late[i]);
        if (i == 0 && !says_timer) {
            /* Translators: it is the {timer} that a sentence opens with. */
            name = phrase_say(words, _("The timer {name}"), {"name", name});
        }
        prose_join_clause(&fates, lateness(inquiry, block->late[i], name));
    }
    if (block->late_count > MAX_NAMED_TIMERS) {
        uint32_t more = block->late_count - MAX_NAMED_TIMERS;
        prose_join_clause(&fates,
                          phrase_say(words,
                                     P_("and so did {count} more", "and so did {count} more", more),
                                     {"count", NUMBER(more)}));
    }
    prose_add(text, says_timer ? _("So {sentence}.") : _("{sentence}."),
              {"sentence", phrase_keep(words, &fates)});
}

static void report_blocking(Inquiry *inquiry, Block *block) {
    uint32_t event;
    TraceSite site = blocking_site(inquiry, block, &event);
    inquiry->part = block->part;
    if (!findings_is_new(inquiry, FINDING_BLOCKING, site)) {
        return;
    }
    Phrases *words = &inquiry->words;
    const Delay *delay = &inquiry->delays[block->run];
    const char *name = culprit_name(inquiry, block);
    Buf text = {0};
    if (block->profile.found) {
        add_callers(inquiry, &block->profile, &text);
    }
    add_callee(inquiry, &block->profile, &text);
    prose_add(&text, block->endless ? _("Nothing else can run until a callback returns, and this "
                                        "one had not when the run was stopped.")
                                    : _("Nothing else can run until a callback returns."));
    add_late_timers(inquiry, block, &text);
    add_held_requests(inquiry, block, &text);
    if (!block->endless && delay->lost_us + delay->loading_us >= LATE_US) {
        prose_add(&text,
                  delay->lost_us > delay->loading_us
                      ? _("It took {time} in all, with what went to a busy machine or to tracing.")
                      : _("It took {time} in all, with what went to loading modules."),
                  {"time", DURATION(block->end_us - block->start_us)});
    }
    prose_add(
        &text,
        block->endless
            ? _("Look for a loop that cannot end: it may be waiting for a callback that it is "
                "itself keeping out.")
            : _("Cut the work into pieces that give the loop a turn, or move it to a worker."));
    bool returned = timeline_run(inquiry->timeline, block->run)->ended_at != TIMELINE_NEVER ||
                    !findings_was_cut_short(inquiry);
    const char *title =
        phrase_say(words,
                   block->endless ? _("{function} blocked the loop and never returned")
                   : returned     ? _("{function} blocked the loop for {time}")
                                  : _("{function} blocked the loop for at least {time}"),
                   {"function", name}, {"time", DURATION(delay->own_us)});
    findings_add(inquiry, FINDING_BLOCKING, site, event, title, &text);
}

/* A pool's worker waits for its next job so: asleep in a package, with no code of the user's. */
static bool ended_idle(const Timeline *timeline, const TimelineRun *run) {
    for (uint32_t nth = timeline_aside_count(timeline);
         nth-- > 0 && timeline_aside_position(timeline, nth) > run->started_at;) {
        TraceEvent sample = timeline_aside(timeline, nth);
        /* One that is taken as the thread winds down has no stack. */
        if (sample.type != TRACE_SAMPLE || trace_frames_count(&sample) == 0) {
            continue;
        }
        bool is_idle = sample.reason == REASON_SLEEP;
        for (size_t i = 0; i < trace_frames_count(&sample); i++) {
            is_idle &= trace_frames_get(&sample, i).internal;
        }
        return is_idle;
    }
    return false;
}

/* Whether the run was stopped inside this callback, and the callback was the reason. */
static bool is_endless(const Inquiry *inquiry, uint32_t index) {
    const TimelineRun *run = timeline_run(inquiry->timeline, index);
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    if (run->ended_at != TIMELINE_NEVER || finish == NULL || !findings_was_stopped(inquiry)) {
        return false;
    }
    if (finish->reason == REASON_KILLED && ended_idle(inquiry->timeline, run)) {
        return false;
    }
    uint32_t count = timeline_count(inquiry->timeline);
    bool brief = finish->limit == LIMIT_EVENTS && count - run->started_at < MIN_ENDLESS_EVENTS;
    return (run->started_at < count / 2 && !brief) || inquiry->delays[index].own_us >= BLOCKING_US;
}

/* Tests are callbacks, even where their runner calls them all in one go. */
static bool has_callbacks(const Timeline *timeline) {
    if (timeline_part_count(timeline) > 0) {
        return true;
    }
    for (TraceTask task = 1; task < timeline_task_count(timeline); task++) {
        if (!timeline_task(timeline, task)->internal) {
            return true;
        }
    }
    return false;
}

/* Starting up takes what it takes, as does a tool's work on its own account. Either is trouble only
 * if a timer was kept waiting. But a function of the user's counts wherever it runs, unless the
 * script has no use for the loop at all; and so does all that is done for a request. */
static bool is_users_doing(const Inquiry *inquiry, const Block *block) {
    const OrderGraph *graph = inquiry->graph;
    const Profile *profile = &block->profile;
    bool starting =
        graph->nodes[block->run].root == 0 || !order_graph_may_be_users(graph, block->run);
    if (delays_request(inquiry, block->part)) {
        return true;
    }
    if (block->run == 0 && !block->part && !has_callbacks(inquiry->timeline)) {
        return false;
    }
    int64_t rest_us = inquiry->delays[block->run].own_us - profile->others_us -
                      (starting ? profile->top_level_us : 0);
    bool in_test = profile->sample.type && block->part;
    return rest_us >= BLOCKING_US && (!starting || in_test || profile->functions_us >= rest_us / 2);
}

/* Under Node every long callback is sampled, at the latest as it ends. If this one was not, the
 * watchdog stood still as well: a hypervisor can take time that the kernel never hears of. One that
 * did not end is stuck in a native call, or else the time is that of the process dying. */
static bool went_unseen(const Inquiry *inquiry, const Block *block) {
    if (!inquiry->metered || inquiry->graph->host != HOST_NODE || block->profile.sample.type) {
        return false;
    }
    const TraceEvent *finish = timeline_finish(inquiry->timeline);
    if (!block->endless) {
        return true;
    }
    bool tool_killed = finish->reason != REASON_STOPPED && !finish->limit &&
                       findings_task(inquiry, block->run)->internal;
    return finish->limit != LIMIT_EVENTS &&
           (tool_killed || inquiry->delays[block->run].own_us < STUCK_US);
}

void findings_seek_blocking(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    uint32_t last_event = timeline_count(timeline) - 1;
    for (uint32_t i = 0; i < inquiry->graph->run_count; i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        bool endless = is_endless(inquiry, i);
        if (run->outer != TIMELINE_NEVER || (!endless && inquiry->delays[i].own_us < BLOCKING_US)) {
            continue;
        }
        Block block = {.run = i,
                       .ended_at = run->ended_at < last_event ? run->ended_at : last_event,
                       .start_us = inquiry->delays[i].start_us,
                       .end_us = findings_time_us(inquiry, run->ended_at),
                       .endless = endless,
                       .profile = profile_of_run(timeline, run)};
        block.part = block.profile.sample.type ? block.profile.sample.part
                                               : timeline_part_at(timeline, block.ended_at);
        if (went_unseen(inquiry, &block)) {
            continue;
        }
        find_late_timers(inquiry, &block);
        bool booting = delays_is_booting(inquiry, i) &&
                       inquiry->delays[i].own_us - block.profile.others_us < BLOCKING_US;
        if ((block.late_count > 0 && !booting) || endless || is_users_doing(inquiry, &block)) {
            report_blocking(inquiry, &block);
        }
        inquiry->loop_stuck |= endless;
    }
    inquiry->part = 0;
}
