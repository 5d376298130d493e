/* The finding for a callback that a test scheduled, and that ran after the test had ended.
 *
 * Being in the test's part is not enough. A server, a pooled socket or a queue that one test
 * happened to start goes on serving the others, and what it does is in that part too. So the search
 * follows only what the test itself left under way: its timers, immediates and one-off requests,
 * and whatever those lead to within the part. */
#include "findings/rules.h"

#include "base/mem.h"

#include <stdlib.h>

/* What a run is to the test in whose part it began. */
typedef enum {
    UNRELATED,
    TAIL, /* the test's own, or in a drain that began before it ended */
    LATE, /* what the test left behind, with none of the user's code in it so far */
} Standing;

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

static Standing standing_of(const Timeline *timeline, const uint8_t *standings, uint32_t index) {
    const TimelineRun *run = timeline_run(timeline, index);
    const TimelineTask *task = timeline_task(timeline, run->task);
    const TimelinePart *test = task->part ? timeline_part(timeline, task->part) : NULL;
    if (!test || test->kind != PART_TEST || !test->verdict || run->started_at < test->ended_at)
        return UNRELATED;

    Standing cause = UNRELATED;
    if (task->created_at < test->ended_at) {
        cause = TAIL;
    } else if (task->parent_run < index &&
               timeline_part_at(timeline, task->created_at) == task->part) {
        bool overlaps = timeline_run(timeline, task->parent_run)->started_at < test->ended_at;
        cause = overlaps ? TAIL : standings[task->parent_run];
    }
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

static const char *remedy(TraceKind kind) {
    switch (kind) {
    case KIND_TIMEOUT:
    case KIND_IMMEDIATE:
        return "Wait for it in the test, or clear it before the test ends.";
    case KIND_INTERVAL:
        return "Call clearInterval() before the test ends.";
    default:
        return "Await the call that led here, or return its promise from the test.";
    }
}

static void report(Inquiry *inquiry, const TimelineRun *run) {
    const Timeline *timeline = inquiry->timeline;
    const TimelineTask *task = timeline_task(timeline, run->task);
    TraceSite site = task->function_site.file && !task->own ? task->function_site : task->site;
    inquiry->part = task->part;
    if (!findings_is_new(inquiry, FINDING_OUTLIVED, site))
        return;
    Phrases *words = &inquiry->words;
    const TimelinePart *test = timeline_part(timeline, task->part);
    const TimelinePart *other = test_under_way(timeline, run->started_at);
    const char *callback = phrase_task(words, run->task);
    const char *name = phrase_text(words, test->name.text, test->name.len);
    int64_t late_us = findings_time_us(inquiry, run->started_at) - test->ended_us;

    Buf text = {0};
    buf_printf(&text, "It is %s, and ran %s after that test had ended. ",
               phrase_kind(words, run->task), phrase_duration(words, late_us));
    if (other)
        buf_printf(
            &text, "The test \"%s\"%s was running then, and may be blamed for what it does. ",
            phrase_text(words, other->name.text, other->name.len), phrase_at(words, other->site));
    else
        buf_puts(&text, "No test was running then, so none can check what it does. ");
    buf_puts(&text, remedy(task->kind));
    const char *title = phrase_printf(words, "%s outlived the test \"%s\"", callback, name);
    findings_add(inquiry, FINDING_OUTLIVED, site, run->started_at, title, &text);
}

void findings_seek_outlived(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    if (!timeline_part_count(timeline))
        return;
    uint8_t *standings = mem_alloc(timeline_run_count(timeline), sizeof *standings);
    for (uint32_t i = 0; i < timeline_run_count(timeline); i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        Standing standing = standing_of(timeline, standings, i);
        /* What a reported callback leads to is the same leak, and so stays unrelated. */
        if (standing == LATE && runs_users_function(timeline_task(timeline, run->task)))
            report(inquiry, run);
        else
            standings[i] = standing;
    }
    free(standings);
}
