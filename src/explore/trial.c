#include "explore/trial.h"

#include "base/mem.h"
#include "base/text.h"
#include "words/label.h"

#include <stdlib.h>
#include <string.h>

static void read_streams(Trial *trial) {
    const Timeline *timeline = family_open(trial->family, MEMBER_TERMINAL);
    if (!timeline)
        return;
    for (uint32_t i = 0; i < timeline_console_count(timeline); i++) {
        TraceEvent event = timeline_event(timeline, timeline_console_event(timeline, i));
        buf_add(&trial->streams[event.stream != STREAM_STDOUT].text, event.text, event.text_len);
    }
    family_close(trial->family, MEMBER_TERMINAL);
}

static Failure read_failure(const Trial *trial, MemberId id, const Timeline *timeline,
                            TracePart nth) {
    const TimelinePart *part = timeline_part(timeline, nth);
    const char *script = buf_text(&family_member(trial->family, id)->file);
    bool runs_script = timeline_task_count(timeline) && !timeline_task(timeline, 0)->internal;
    Buf place = {0};
    Buf message = {0};
    label_add_site(&place, timeline, part->site);
    if (part->verdict)
        text_add_safe_lines(&message, part->message.text, part->message.len);
    else
        buf_puts(&message, _("It never ends."));
    return (Failure){
        .name = mem_dup(part->name.text, part->name.len),
        .file = mem_strdup(runs_script ? script : timeline_string(timeline, part->site.file)),
        .place = buf_take(&place),
        .message = buf_take(&message),
        .member = id,
        .part = nth,
    };
}

static void read_tests(Trial *trial, MemberId id, const Timeline *timeline, size_t *capacity) {
    for (TracePart nth = 1; nth <= timeline_part_count(timeline); nth++) {
        const TimelinePart *part = timeline_part(timeline, nth);
        trial->has_tests |= part->kind == PART_TEST;
        if (part->kind != PART_TEST || (part->verdict && part->verdict != VERDICT_FAILED))
            continue;
        trial->failures =
            mem_reserve(trial->failures, capacity, trial->failure_count + 1, sizeof(Failure));
        trial->failures[trial->failure_count++] = read_failure(trial, id, timeline, nth);
    }
}

static bool is_followers(const Timeline *timeline, const bool *follows, uint32_t event) {
    uint32_t run =
        event < timeline_count(timeline) ? timeline_run_around(timeline, event) : TIMELINE_NEVER;
    return run != TIMELINE_NEVER && follows[timeline_run(timeline, run)->task];
}

/* Whether a timer led to the user's code, to output, or to the end of a test or of the process.
 * Node and the runners have many that only tidy up, or send a report. */
static bool had_effect(const Timeline *timeline, TraceTask timer) {
    bool *follows = mem_alloc(timeline_task_count(timeline), sizeof *follows);
    bool found = false;
    for (TraceTask id = timer; !found && id < timeline_task_count(timeline); id++) {
        const TimelineTask *task = timeline_task(timeline, id);
        follows[id] = id == timer || (follows[task->parent] && task->kind != KIND_HOOK);
        found = follows[id] && !task->internal;
    }
    for (uint32_t nth = 0; !found && nth < timeline_console_count(timeline); nth++)
        found = is_followers(timeline, follows, timeline_console_event(timeline, nth));
    for (uint32_t nth = 0; !found && nth < timeline_aside_count(timeline); nth++) {
        TraceEvent aside = timeline_aside(timeline, nth);
        found = (aside.type == TRACE_EXIT || aside.verdict == VERDICT_FAILED) &&
                is_followers(timeline, follows, timeline_aside_position(timeline, nth) - 1);
    }
    free(follows);
    return found;
}

static void check_timer(Trial *trial, MemberId id, const Timeline *timeline,
                        const TraceEvent *operation) {
    const TimelineTask *timer = timeline_task(timeline, operation->task);
    if (timer->first_run == TIMELINE_NEVER)
        return;
    const TimelineRun *run = timeline_run(timeline, timer->first_run);
    uint32_t waited_at = run->waited_at;
    int64_t due_us = waited_at == TIMELINE_NEVER ? 0 : timeline_event(timeline, waited_at).due_us;
    for (size_t i = 0; i < trial->held.count; i++) {
        const Held *held = &trial->held.items[i];
        int64_t after_us = due_us - held->event.time_us;
        if (held->member && after_us > -1000 && due_us <= held->ended_us &&
            (!trial->timeout_member || after_us < trial->timeout_us) &&
            had_effect(timeline, operation->task)) {
            trial->timeout_member = id;
            trial->timeout = *operation;
            trial->timeout_us = after_us;
        }
    }
}

static void read_timeouts(Trial *trial, MemberId id, const Timeline *timeline,
                          const Census *baseline) {
    for (uint32_t nth = 0; nth < timeline_aside_count(timeline); nth++) {
        TraceEvent event = timeline_aside(timeline, nth);
        if (event.type == TRACE_OPERATION && event.code == HOLD_TIMER &&
            census_is_timeout(baseline, event.sequence))
            check_timer(trial, id, timeline, &event);
    }
}

static int by_test(const void *left, const void *right) {
    const Failure *one = left;
    const Failure *other = right;
    int order = strcmp(one->file, other->file);
    return order ? order : strcmp(one->name, other->name);
}

Trial *trial_new(const Search *search, Family *family, const Holds *holds, const Census *baseline) {
    Trial *trial = mem_alloc(1, sizeof *trial);
    *trial = (Trial){.family = family,
                     .holds = *holds,
                     .held = held_read(family, holds),
                     .outcome = search_read_outcome(search, family),
                     .hung = family_finish(family)->limit != LIMIT_NONE};
    holds_add_text(&trial->outcome.schedule, holds);
    read_streams(trial);
    size_t capacity = 0;
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        const Timeline *timeline = family_open(family, id);
        if (!timeline)
            continue;
        read_tests(trial, id, timeline, &capacity);
        if (baseline && holds->count)
            read_timeouts(trial, id, timeline, baseline);
        family_close(family, id);
    }
    if (trial->failure_count)
        qsort(trial->failures, trial->failure_count, sizeof(Failure), by_test);
    for (size_t i = 0; i < trial->failure_count; i++)
        buf_add(&trial->outcome.failed, trial->failures[i].name,
                strlen(trial->failures[i].name) + 1);
    return trial;
}

void trial_let_go(Trial *trial) {
    family_free(trial->family);
    trial->family = NULL;
}

void trial_free(Trial *trial) {
    if (!trial)
        return;
    trial_let_go(trial);
    held_done(&trial->held);
    search_outcome_done(&trial->outcome);
    for (size_t i = 0; i < COUNT_OF(trial->streams); i++)
        likeness_done(&trial->streams[i]);
    for (size_t i = 0; i < trial->failure_count; i++) {
        free(trial->failures[i].name);
        free(trial->failures[i].file);
        free(trial->failures[i].place);
        free(trial->failures[i].message);
    }
    free(trial->failures);
    free(trial);
}

bool trial_has_failure(const Trial *trial, const char *file, const char *name) {
    Failure wanted = {.name = (char *)name, .file = (char *)file};
    return trial->failure_count &&
           bsearch(&wanted, trial->failures, trial->failure_count, sizeof wanted, by_test);
}

/* Whether `other` has each failure of `one`'s that it ran the test for. */
static bool shares_failures(const Trial *one, const Trial *other) {
    for (size_t i = 0; i < one->failure_count; i++) {
        const Failure *failure = &one->failures[i];
        bool ran = !other->holds.file || strcmp(other->holds.file, failure->file) == 0;
        if (ran && !trial_has_failure(other, failure->file, failure->name))
            return false;
    }
    return true;
}

/* A failure in one file is not another's outcome just because neither ran the other's file. */
static bool may_compare(const Trial *trial, const Trial *known) {
    return !known->holds.file || !trial->holds.file ||
           strcmp(known->holds.file, trial->holds.file) == 0;
}

bool trial_ends_like(const Trial *trial, const Trial *known) {
    /* Some runners exit with the number of failures. */
    bool by_code = !trial->failure_count && !known->failure_count;
    bool fails_unasked = !trial->failure_count && trial->outcome.code && trial->holds.file;
    return trial->hung == known->hung && may_compare(trial, known) &&
           shares_failures(trial, known) && shares_failures(known, trial) &&
           (by_code ? trial->hung || trial->outcome.code == known->outcome.code : !fails_unasked);
}

bool trial_prints_like(const Trial *trial, const Trial *known) {
    return likeness_matches(&known->streams[0], &trial->streams[0].text) &&
           likeness_matches(&known->streams[1], &trial->streams[1].text);
}

bool trial_learn_output(Trial *known, const Trial *trial, Buf *example) {
    return likeness_learn(&known->streams[0], &trial->streams[0].text, example) &&
           likeness_learn(&known->streams[1], &trial->streams[1].text, example);
}

bool trial_went_wrong(const Trial *trial) {
    return trial->hung || trial->failure_count || trial->outcome.code;
}
