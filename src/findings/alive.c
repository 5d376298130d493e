/* The finding for what the program was still waiting on when the run was stopped: requests that it
 * had not answered, requests of its own, and whatever else kept the loop alive. A request that got
 * no answer is accounted for however it, or the program, ended. */
#include "findings/rules.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A spawn's pipes, or a worker's ports, are made within this many tasks after it. */
    SPAWN_REACH = 16,
    MAX_NAMED_REQUESTS = 3,
    /* What a request waits for need not be its own, as with the rest of its body. */
    BRIEF_WAIT_US = 100 * 1000,
};

/* What an unanswered request was doing. */
typedef struct {
    TraceSite site; /* the await that it is held at, or else the last code of the user's */
    bool is_at_await;
    bool is_in_hand;      /* the trace stops with a callback of its running, or queued */
    bool waits_elsewhere; /* on a package's promise, or on one that did settle later */
    TraceTask waits_on;   /* a task of its own that is pending, or 0 */
    uint32_t outgoing;    /* a request that it has made and that is waiting, or 0 */
} Unanswered;

typedef struct {
    Inquiry *inquiry;
    const Timeline *timeline;
    Unanswered *requests; /* by part */
    bool *is_told;        /* by task: another finding, or a note, stands for it */
    bool was_stopped;     /* with its loop turning, and not by its parent */
    bool any_unanswered;
    bool is_server; /* it has served requests, and is no suite of tests that should have ended */
    bool is_open;   /* such a server still listens, so it is meant to go on, and to be busy */
    bool any_waiting;
} Search;

static bool is_unanswered(const Timeline *timeline, TracePart id) {
    const TimelinePart *part = id ? timeline_part(timeline, id) : NULL;
    return part && part->kind == PART_REQUEST && part->ended_at == TIMELINE_NEVER;
}

/* Whether it is unanswered, or was when its connection closed. */
static bool got_no_answer(const Timeline *timeline, TracePart id) {
    const TimelinePart *part = id ? timeline_part(timeline, id) : NULL;
    return part && part->kind == PART_REQUEST && part->code == 0;
}

/* The thread, or one of its ports. */
static bool is_worker(const Timeline *timeline, const TimelineTask *task) {
    return strcmp(timeline_string(timeline, task->api), "new Worker") == 0;
}

static bool is_listener(const Timeline *timeline, const TimelineTask *task) {
    return strcmp(timeline_string(timeline, task->api), "Server.listen") == 0;
}

/* Node makes it between callbacks, and gives the server as its cause. */
static bool is_accepted(const Timeline *timeline, const TimelineTask *task) {
    return task->kind == KIND_NET && task->parent_run == TIMELINE_NEVER &&
           is_listener(timeline, timeline_task(timeline, task->parent));
}

/* The spawn whose pipe or port this is; otherwise the task itself. */
static TraceTask owner_of(const Timeline *timeline, TraceTask id) {
    const TimelineTask *task = timeline_task(timeline, id);
    bool may_be_channel = (task->kind == KIND_NET || task->kind == KIND_MESSAGE) && task->api != 0;
    for (TraceTask back = 1; may_be_channel && back <= SPAWN_REACH && back < id; back++) {
        const TimelineTask *other = timeline_task(timeline, id - back);
        if (other->kind == KIND_CHILD && other->parent_run == task->parent_run &&
            other->api == task->api && memcmp(&other->site, &task->site, sizeof task->site) == 0) {
            return id - back;
        }
    }
    return id;
}

/* The {when} that a sentence opens with. */
static const char *stop_phrase(const Search *search) {
    if (!findings_was_cut_short(search->inquiry)) {
        return _("When the program exited");
    }
    return timeline_finish(search->timeline) && !timeline_is_cut(search->timeline)
               ? _("When the run was stopped")
               : _("At the end of the trace so far");
}

static const char *time_since(Search *search, int64_t time_us) {
    return phrase_duration(&search->inquiry->words, findings_us_since(search->inquiry, time_us));
}

static const char *name_phrase(Search *search, TimelineText name) {
    return phrase_text(&search->inquiry->words, name.text, name.len);
}

static void find_places(Search *search) {
    const Timeline *timeline = search->timeline;
    for (uint32_t i = 0; i < timeline_run_count(timeline); i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        const TimelineTask *task = timeline_task(timeline, run->task);
        if (!task->internal) {
            search->requests[timeline_part_at(timeline, run->ended_at)].site =
                task->function_site.file != 0 ? task->function_site : task->site;
        }
    }
    /* The innermost await is the one that waits for no other function of the user's. */
    for (TraceSubscription id = timeline_subscription_count(timeline); id > 0; id--) {
        const TimelineSubscription *wait = timeline_subscription(timeline, id);
        if (wait->by == AGENT_AWAIT && !wait->internal && wait->site.file != 0 &&
            wait->promise != 0 && timeline_is_pending(timeline_promise(timeline, wait->promise))) {
            const TimelinePromise *awaited = timeline_promise(timeline, wait->promise);
            if (search->requests[wait->made.part].is_at_await && awaited->by == AGENT_ASYNC &&
                !awaited->internal) {
                continue;
            }
            search->requests[wait->made.part].site = wait->site;
            search->requests[wait->made.part].is_at_await = true;
        }
    }
}

/* Whether a one-off had yet to run by then, or one that repeats had yet to be closed. */
static bool was_pending(const Timeline *timeline, const TimelineTask *task, uint32_t position) {
    if (task->created_at >= position || task->cancelled_at < position ||
        task->last_wait_at == TIMELINE_NEVER ||
        (task->internal && !timeline_event(timeline, task->last_wait_at).ref)) {
        return false;
    }
    if (task->last_run == TIMELINE_NEVER) {
        return true;
    }
    uint32_t ran_at = timeline_run(timeline, task->last_run)->started_at;
    return ran_at >= position || ran_at < task->last_wait_at;
}

static bool is_still_queued(const Timeline *timeline, const TimelineTask *task) {
    return task->last_enqueue_at != TIMELINE_NEVER && task->cancelled_at == TIMELINE_NEVER &&
           (task->last_run == TIMELINE_NEVER ||
            timeline_run(timeline, task->last_run)->started_at < task->last_enqueue_at);
}

/* A stop can come at any instruction, even between a response's last byte and its 'finish'. */
static void note_in_hand(Search *search, TracePart id) {
    if (is_unanswered(search->timeline, id) && findings_was_cut_short(search->inquiry)) {
        search->requests[id].is_in_hand = true;
    }
}

/* What each request with no answer had under way at its end, or at that of the trace. */
static void find_own_work(Search *search) {
    const Timeline *timeline = search->timeline;
    if (timeline_run_around(timeline, TIMELINE_NEVER) != TIMELINE_NEVER) {
        note_in_hand(search, timeline_part_at(timeline, TIMELINE_NEVER));
    }
    for (TraceTask id = 1; id < timeline_task_count(timeline); id++) {
        const TimelineTask *task = timeline_task(timeline, id);
        if (is_still_queued(timeline, task)) {
            note_in_hand(search, task->part);
        }
        if (got_no_answer(timeline, task->part) && !is_accepted(timeline, task) &&
            search->requests[task->part].waits_on == 0 &&
            was_pending(timeline, task, timeline_part(timeline, task->part)->ended_at)) {
            search->requests[task->part].waits_on = id;
        }
    }
    for (TracePart id = timeline_part_count(timeline); id > 0; id--) {
        uint32_t end = timeline_part(timeline, id)->ended_at;
        for (uint32_t at = 0;
             got_no_answer(timeline, id) && (at = timeline_next_outgoing(timeline, end, at));) {
            if (timeline_outgoing(timeline, at)->began.part == id) {
                search->requests[id].outgoing = at;
            }
        }
    }
    for (TraceSubscription id = timeline_subscription_count(timeline); id > 0; id--) {
        const TimelineSubscription *wait = timeline_subscription(timeline, id);
        if (wait->internal || !wait->promise || !got_no_answer(timeline, wait->made.part)) {
            continue;
        }
        const TimelinePromise *promise = timeline_promise(timeline, wait->promise);
        uint32_t end = timeline_part(timeline, wait->made.part)->ended_at;
        search->requests[wait->made.part].waits_elsewhere |=
            wait->made.position < end && promise->settled.position >= end &&
            (promise->internal || !timeline_is_pending(promise));
    }
}

static const char *open_for(const Unanswered *request) {
    if (request->outgoing || request->waits_on || request->is_in_hand)
        return request->is_at_await ? _("{when}, it had been open for {time}, held at this await.")
                                    : _("{when}, it had been open for {time}.");
    return request->is_at_await
               ? _("{when}, it had been open for {time}, held at this await, with no timer or I/O "
                   "of its own pending.")
               : _("{when}, it had been open for {time}, with no timer or I/O of its own pending.");
}

static void report_unanswered(Search *search, TracePart id) {
    Inquiry *inquiry = search->inquiry;
    Phrases *words = &inquiry->words;
    const TimelinePart *part = timeline_part(search->timeline, id);
    const Unanswered *request = &search->requests[id];
    bool aborted = part->ended_at != TIMELINE_NEVER;
    const char *title = phrase_say(
        words, aborted ? _("{request} was never answered") : _("{request} is unanswered"),
        {"request", name_phrase(search, part->name)});
    inquiry->part = id;
    if (!findings_is_new_title(inquiry, FINDING_ALIVE, title)) {
        return;
    }
    Buf text = {0};
    prose_add(&text, open_for(request),
              {"when", aborted ? _("When its connection closed") : stop_phrase(search)},
              {"time", aborted ? DURATION(part->ended_us - part->began_us)
                               : time_since(search, part->began_us)});
    if (request->outgoing != 0) {
        TimelineText name = timeline_outgoing(search->timeline, request->outgoing)->name;
        prose_add(&text, _("It was waiting for the answer to {request}."),
                  {"request", name_phrase(search, name)});
    } else if (request->waits_on != 0) {
        TraceTask task = request->waits_on;
        prose_add(&text, _("It was waiting on {kind}{at}."), {"kind", phrase_kind(words, task)},
                  {"at", phrase_at(words, timeline_task(search->timeline, task)->site)});
    } else if (request->is_in_hand) {
        prose_add(&text, _("One of its callbacks was running, or about to."));
    } else {
        prose_add(&text, _("Look for a path that never ends the response, or a wait that only "
                           "other work could end."));
    }
    findings_add(inquiry, FINDING_ALIVE, request->site, part->began_at, title, &text);
}

static void report_outgoing(Search *search, const TimelineOutgoing *request) {
    Inquiry *inquiry = search->inquiry;
    const char *title = phrase_say(&inquiry->words, _("the answer to {request} has not come"),
                                   {"request", name_phrase(search, request->name)});
    inquiry->part = request->began.part;
    if (!findings_is_new_title(inquiry, FINDING_ALIVE, title)) {
        return;
    }
    TraceSite site = timeline_task(search->timeline, request->socket)->site;
    if ((request->socket == 0 || site.file == 0) && request->began.run != TIMELINE_NEVER) {
        site = findings_users_site(inquiry, request->began.run);
    }
    Buf text = {0};
    prose_add(&text,
              _("{when}, the program had waited {time} for all of it. Give the request a time "
                "limit, as with AbortSignal.timeout()."),
              {"when", stop_phrase(search)}, {"time", time_since(search, request->began.time_us)});
    findings_add(inquiry, FINDING_ALIVE, site, request->began.position, title, &text);
}

/* Whether the program asked this of itself, and an `await` finding says why there is no answer. */
static bool is_explained(const Search *search, TimelineText asked) {
    for (TracePart id = timeline_part_count(search->timeline); id > 0; id--) {
        const TimelinePart *part = timeline_part(search->timeline, id);
        const char *path = memchr(part->name.text, '/', part->name.len);
        if (!search->inquiry->is_stuck[id] || part->kind != PART_REQUEST || path == NULL ||
            asked.len < part->name.len) {
            continue;
        }
        size_t method_len = (size_t)(path - part->name.text);
        size_t path_len = part->name.len - method_len;
        if (memcmp(asked.text, part->name.text, method_len) == 0 &&
            memcmp(asked.text + asked.len - path_len, path, path_len) == 0) {
            return true;
        }
    }
    return false;
}

static void seek_outgoing(Search *search) {
    const Timeline *timeline = search->timeline;
    for (uint32_t at = 0; (at = timeline_next_outgoing(timeline, TIMELINE_NEVER, at)) != 0;) {
        const TimelineOutgoing *request = timeline_outgoing(timeline, at);
        search->is_told[request->socket] = search->any_waiting = true;
        int64_t open_us = findings_us_since(search->inquiry, request->began.time_us);
        bool is_recent = search->is_open && open_us < FINDINGS_LONG_WAIT_US;
        if (!is_recent && !is_unanswered(timeline, request->began.part) &&
            !is_explained(search, request->name)) {
            report_outgoing(search, request);
        }
    }
}

static const char *remedy(const Timeline *timeline, const OrderNode *node) {
    /* A page has no unref(). */
    if (timeline_begin(timeline)->host == HOST_BROWSER &&
        (node->kind == KIND_INTERVAL || node->kind == KIND_TIMEOUT))
        return _("Clear it when it is no longer needed.");
    switch (node->kind) {
    case KIND_INTERVAL:
        return _("An interval repeats until clearInterval() is called, or unref() lets the program "
                 "end without it.");
    case KIND_TIMEOUT:
        return _(
            "Clear it when it is no longer needed, or unref() it to let the program end sooner.");
    case KIND_IMMEDIATE:
    case KIND_FRAME:
    case KIND_MESSAGE:
        return _("If each one schedules the next, the chain needs a way to end.");
    case KIND_NET:
        return _("A server or socket holds the loop open until it is closed or unref()'d.");
    default:
        return _("The loop waits for whatever it has been asked to do.");
    }
}

static void report_connection(Search *search, uint32_t index) {
    Inquiry *inquiry = search->inquiry;
    TraceSite site = findings_users_site(inquiry, index);
    if (!findings_is_new(inquiry, FINDING_ALIVE, site)) {
        return;
    }
    Buf text = {0};
    prose_add(&text,
              _("{when}, this server had been closed, but a connection that it had accepted was "
                "still open. close() waits for those: end them, as closeAllConnections() does."),
              {"when", stop_phrase(search)});
    findings_add(inquiry, FINDING_ALIVE, site, inquiry->graph->nodes[index].made_at,
                 _("a connection is keeping the loop alive"), &text);
}

static void report_task(Search *search, uint32_t index) {
    Inquiry *inquiry = search->inquiry;
    const OrderNode *node = &inquiry->graph->nodes[index];
    const TimelineTask *task = findings_task(inquiry, index);
    TraceSite site = findings_users_site(inquiry, index);
    if (!findings_is_new(inquiry, FINDING_ALIVE, site)) {
        return;
    }
    Phrases *words = &inquiry->words;
    const char *kind =
        node->kind == KIND_NET ? _("a server or socket") : phrase_kind(words, node->task);
    uint32_t runs =
        task->last_run == TIMELINE_NEVER ? 0 : timeline_run(inquiry->timeline, task->last_run)->run;
    const char *source = phrase_say(words, _("{kind}, from {api}"), {"kind", kind},
                                    {"api", phrase_string(words, task->api)});
    Buf text = {0};
    prose_add(&text,
              runs
                  ? P_("{when}, the loop was still waiting on {task}, which had run {count} time.",
                       "{when}, the loop was still waiting on {task}, which had run {count} times.",
                       runs)
                  : _("{when}, the loop was still waiting on {task}."),
              {"when", stop_phrase(search)}, {"task", task->api ? source : kind},
              {"count", NUMBER(runs)});
    prose_add(&text, remedy(inquiry->timeline, node));
    bool nameless = node->kind == KIND_NET && task->name == 0 && task->api == 0;
    const char *title = phrase_say(words, _("{task} is keeping the loop alive"),
                                   {"task", nameless ? kind : phrase_task(words, node->task)});
    findings_add(inquiry, FINDING_ALIVE, site, node->made_at, title, &text);
}

/* Reports a node that keeps the loop alive, unless something else stands for it. */
static void consider(Search *search, uint32_t index) {
    const Timeline *timeline = search->timeline;
    Inquiry *inquiry = search->inquiry;
    const TimelineTask *task = findings_task(inquiry, index);
    TraceTask owner = owner_of(timeline, inquiry->graph->nodes[index].task);
    search->any_waiting = true;
    if (search->is_told[owner]) {
        return;
    }
    search->is_told[owner] = true;
    inquiry->part = task->part;
    if (is_unanswered(timeline, task->part)) {
        search->requests[task->part].waits_on = inquiry->graph->nodes[index].task;
    } else if (is_accepted(timeline, task)) {
        bool is_closed = timeline_task(timeline, task->parent)->cancelled_at != TIMELINE_NEVER;
        if (is_closed && !search->any_unanswered) {
            report_connection(search, index);
        }
    } else if (search->is_open) {
        findings_note_gap(inquiry,
                          _("what a server that was still listening would have done next"));
    } else if (search->is_server && is_worker(timeline, task)) {
        findings_note_gap(inquiry, _("what a worker of a server would have been asked to do next"));
    } else {
        report_task(search, index);
    }
}

static void seek_tasks(Search *search) {
    const OrderGraph *graph = search->inquiry->graph;
    for (uint32_t i = graph->run_count; i < graph->count; i++) {
        if (graph->nodes[i].root == i && findings_keeps_alive(&graph->nodes[i])) {
            consider(search, i);
        }
    }
    /* The run may have been stopped just when the culprit was running rather than waiting. */
    uint32_t running = graph->nodes[graph->run_count - 1].root;
    const TimelineTask *task = findings_task(search->inquiry, running);
    const TraceEvent *finish = timeline_finish(search->timeline);
    bool killed = finish != NULL && finish->signal != 0 && finish->reason == REASON_NONE;
    bool repeats = task->kind == KIND_INTERVAL && task->cancelled_at == TIMELINE_NEVER &&
                   timeline_run(search->timeline, running)->waited_at == task->last_wait_at;
    if (running != 0 && (repeats || (!search->any_waiting && !killed)) &&
        findings_keeps_alive(&graph->nodes[running]) && !task->internal) {
        consider(search, running);
    }
}

static void survey_parts(Search *search) {
    bool has_tests = false;
    for (TracePart id = 1; id <= timeline_part_count(search->timeline); id++) {
        has_tests |= timeline_part(search->timeline, id)->kind == PART_TEST;
        search->any_unanswered |= is_unanswered(search->timeline, id);
    }
    /* Its requests may all lie in a past that was dropped. */
    bool may_have_served =
        timeline_part_count(search->timeline) > 0 || timeline_dropped(search->timeline);
    search->is_server = may_have_served && !has_tests;
    const OrderGraph *graph = search->inquiry->graph;
    for (uint32_t i = graph->run_count; search->is_server && i < graph->count; i++) {
        search->is_open |= findings_keeps_alive(&graph->nodes[i]) &&
                           is_listener(search->timeline, findings_task(search->inquiry, i));
    }
}

static bool is_at_fault(const Search *search, TracePart id) {
    const Inquiry *inquiry = search->inquiry;
    const TimelinePart *part = timeline_part(search->timeline, id);
    const Unanswered *request = &search->requests[id];
    bool has_work =
        request->is_in_hand || request->waits_on || request->outgoing || request->waits_elsewhere;
    if (part->ended_at != TIMELINE_NEVER) {
        return part->ended_us - part->began_us >= FINDINGS_LONG_WAIT_US && !has_work &&
               !timeline_is_cut(search->timeline);
    }
    int64_t open_us = findings_us_since(inquiry, part->began_us);
    if (search->was_stopped) {
        return !search->is_open || open_us >= (has_work ? FINDINGS_LONG_WAIT_US : BRIEF_WAIT_US);
    }
    return open_us >= FINDINGS_LONG_WAIT_US && !inquiry->loop_stuck &&
           (!findings_was_cut_short(inquiry) || timeline_is_cut(search->timeline));
}

/* Each request with no answer is a finding, or else a gap. */
static void seek_requests(Search *search) {
    Inquiry *inquiry = search->inquiry;
    const Timeline *timeline = search->timeline;
    Buf names = {0};
    uint32_t seen = 0, unjudged = 0;
    for (TracePart id = 1; id <= timeline_part_count(timeline); id++) {
        if (!got_no_answer(timeline, id) || inquiry->is_stuck[id] ||
            !timeline_part_within(timeline, id, inquiry->only)) {
            continue;
        }
        if (seen++ == 0) {
            find_places(search);
            find_own_work(search);
        }
        if (is_at_fault(search, id)) {
            report_unanswered(search, id);
        } else if (unjudged++ < MAX_NAMED_REQUESTS) {
            prose_join_name(&names, name_phrase(search, timeline_part(timeline, id)->name));
        }
    }
    if (unjudged > 0) {
        prose_count_rest(&names, unjudged, MAX_NAMED_REQUESTS);
        findings_note_gap(
            inquiry,
            phrase_say(&inquiry->words,
                       P_("whether {requests} would have been answered, given more time",
                          "whether {requests} would have been answered, given more time", unjudged),
                       {"requests", names.data}));
    }
    buf_done(&names);
}

void findings_seek_alive(Inquiry *inquiry) {
    const Timeline *timeline = inquiry->timeline;
    const TraceEvent *finish = timeline_finish(timeline);
    bool loop_began = timeline_run(timeline, 0)->ended_at != TIMELINE_NEVER;
    /* A pool ends its idle workers so, and a parent the helper that it has done with. */
    bool was_killed = finish != NULL && finish->reason == REASON_KILLED;
    Search search = {.inquiry = inquiry,
                     .timeline = timeline,
                     .requests =
                         mem_alloc((size_t)timeline_part_count(timeline) + 1, sizeof(Unanswered)),
                     .is_told = mem_alloc(timeline_task_count(timeline), sizeof(bool)),
                     .was_stopped = loop_began && findings_was_stopped(inquiry) && !was_killed &&
                                    !inquiry->loop_stuck};
    survey_parts(&search);
    /* A program that exits when it is told to has let go of all but what it owes its clients. */
    if (search.was_stopped && findings_exit_phase_at(timeline) == TIMELINE_NEVER) {
        seek_outgoing(&search);
        seek_tasks(&search);
    }
    seek_requests(&search);
    inquiry->part = 0;
    free(search.requests);
    free(search.is_told);
}
