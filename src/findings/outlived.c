/* The finding for a callback that a test scheduled, and that ran after the test had ended.
 *
 * Being in the test's part is not enough. A server, a pooled socket or a queue that one test
 * happened to start goes on serving the others, and what it does is in that part too. So the search
 * follows only what the test itself left under way: its timers, immediates and one-off requests,
 * and whatever those lead to within the part. */
#include "findings/rules.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    /* A test's own words come last, after those of its suites. */
    NAME_COLS = 160
};

/* What a run is to the test in whose part it began. */
typedef enum {
    UNRELATED,
    TAIL, /* the test's own, or in a drain that began before it ended */
    LATE, /* what the test left behind, with none of the user's code in it so far */
} Standing;

typedef struct {
    const Timeline *timeline;
    uint8_t *standings; /* by run */
} Search;

static bool is_job(TraceKind kind) {
    return kind == KIND_TICK || kind == KIND_MICROTASK || kind == KIND_PROMISE ||
           kind == KIND_AWAIT || kind == KIND_THENABLE;
}

/* Unlike a socket, a child process or a port, these call back for whoever asked. */
static bool is_errand(const TimelineTask *task) {
    switch (task->kind) {
    case KIND_TIMEOUT:
    case KIND_INTERVAL:
    case KIND_IMMEDIATE:
    case KIND_DNS:
    case KIND_WORK:
        return true;
    case KIND_FS: /* but not a watcher, which waits again after it has run */
        return task->last_wait_at == task->created_at && task->cancelled_at == TIMELINE_NEVER;
    default:
        return false;
    }
}

static bool runs_users_function(const TimelineTask *task) {
    return !task->internal && (task->own || task->named_at != TIMELINE_NEVER);
}

/* The standing of the code that was running at `event`, which was in run `cause` if in any. */
static Standing standing_at(const Search *search, TracePart part, uint32_t event, uint32_t cause) {
    const Timeline *timeline = search->timeline;
    uint32_t ended_at = timeline_part(timeline, part)->ended_at;
    if (event < ended_at)
        return TAIL;
    if (cause == TIMELINE_NEVER || timeline_part_at(timeline, event) != part)
        return UNRELATED;
    return timeline_run(timeline, cause)->started_at < ended_at ? TAIL : search->standings[cause];
}

static bool ran_between(const Timeline *timeline, TraceTask task, uint32_t from, uint32_t to) {
    for (uint32_t i = timeline_first_run_from(timeline, from);
         i < timeline_run_count(timeline) && timeline_run(timeline, i)->started_at < to; i++) {
        if (timeline_run(timeline, i)->task == task)
            return true;
    }
    return false;
}

/* Whether this run of a socket brings the answer to an HTTP request that the test did not wait for.
 * One that had begun to answer in time is a stream, which later tests may be meant to read. */
static bool brings_late_answer(const Search *search, const TimelineRun *run, TracePart part) {
    const Timeline *timeline = search->timeline;
    for (uint32_t id = 0; (id = timeline_next_outgoing(timeline, run->started_at, id));) {
        const TimelineOutgoing *request = timeline_outgoing(timeline, id);
        if (request->socket != run->task)
            continue;
        TimelineMoment sent = request->began;
        uint32_t ended_at = timeline_part(timeline, part)->ended_at;
        if (sent.position > ended_at)
            return standing_at(search, part, sent.position, sent.run) != UNRELATED;
        return sent.part == part && !ran_between(timeline, run->task, sent.position, ended_at);
    }
    return false;
}

static Standing standing_of(const Search *search, const TimelineRun *run, TracePart part) {
    const TimelineTask *task = timeline_task(search->timeline, run->task);
    const TimelinePart *test = part ? timeline_part(search->timeline, part) : NULL;
    if (!test || test->kind != PART_TEST || !test->verdict || run->started_at < test->ended_at)
        return UNRELATED;
    if (task->kind == KIND_NET)
        return brings_late_answer(search, run, part) ? LATE : UNRELATED;
    Standing cause = standing_at(search, part, task->created_at, task->parent_run);
    if (is_job(task->kind))
        return cause;
    return cause != UNRELATED && is_errand(task) ? LATE : UNRELATED;
}

/* The innermost test that was under way at that event, or NULL. */
static const TimelinePart *test_under_way(const Timeline *timeline, uint32_t event) {
    for (TracePart id = timeline_part_count(timeline); id > 0; id--) {
        const TimelinePart *part = timeline_part(timeline, id);
        if (part->kind == PART_TEST && part->began_at <= event && event < part->ended_at)
            return part;
    }
    return NULL;
}

static const char *name_of(Phrases *words, const TimelinePart *test) {
    Buf name = {0};
    text_add_clipped(&name, test->name.text, test->name.len, NAME_COLS);
    return phrase_keep(words, &name);
}

static const char *remedy(TraceKind kind) {
    switch (kind) {
    case KIND_TIMEOUT:
    case KIND_IMMEDIATE:
        return _("Wait for it in the test, or clear it before the test ends.");
    case KIND_INTERVAL:
        return _("Call clearInterval() before the test ends.");
    default:
        return _("Await the call that led here, or return its promise from the test.");
    }
}

static void report(Inquiry *inquiry, const TimelineRun *run, TracePart part) {
    const Timeline *timeline = inquiry->timeline;
    const TimelineTask *task = timeline_task(timeline, run->task);
    TraceSite site = task->function_site.file && !task->own ? task->function_site : task->site;
    inquiry->part = part;
    if (!findings_is_new(inquiry, FINDING_OUTLIVED, site))
        return;
    Phrases *words = &inquiry->words;
    const TimelinePart *test = timeline_part(timeline, part);
    const TimelinePart *other = test_under_way(timeline, run->started_at);
    int64_t late_us = findings_time_us(inquiry, run->started_at) - test->ended_us;

    Buf text = {0};
    prose_add(&text, _("It is {kind}, and ran {time} after that test had ended."),
              {"kind", phrase_kind(words, run->task)}, {"time", DURATION(late_us)});
    if (other)
        prose_add(
            &text,
            _("The test \"{name}\"{at} was running then, and may be blamed for what it does."),
            {"name", name_of(words, other)}, {"at", phrase_at(words, other->site)});
    else
        prose_add(&text, _("No test was running then, so none can check what it does."));
    prose_add(&text, remedy(task->kind));
    const char *title =
        phrase_say(words, _("{task} outlived the test \"{name}\""),
                   {"task", phrase_task(words, run->task)}, {"name", name_of(words, test)});
    findings_add(inquiry, FINDING_OUTLIVED, site, run->started_at, title, &text);
}

void findings_seek_outlived(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    if (!timeline_part_count(timeline))
        return;
    Search search = {timeline, mem_alloc(timeline_run_count(timeline), sizeof *search.standings)};
    for (uint32_t i = 0; i < timeline_run_count(timeline); i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        TracePart part = timeline_part_at(timeline, run->started_at);
        Standing standing = standing_of(&search, run, part);
        /* What a reported callback leads to is the same leak, and so stays unrelated. */
        if (standing == LATE && runs_users_function(timeline_task(timeline, run->task)))
            report(inquiry, run, part);
        else
            search.standings[i] = standing;
    }
    inquiry->part = 0;
    free(search.standings);
}
