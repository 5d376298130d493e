#include "explore/account.h"

#include "base/text.h"
#include "match/members.h"
#include "match/swap.h"
#include "report/async_stack.h"
#include "words/label.h"
#include "words/operation.h"
#include "words/phrase.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_FAILURES_SHOWN = 5,
    MAX_MESSAGE_LINES = 6,
    MAX_COMPLAINT_BYTES = 4096,
    MAX_FRAMES_SHOWN = 6,
    MAX_MEANWHILE_SHOWN = 3,
};

static void add_message(Answer *answer, const char *message) {
    for (int count = 0; *message && count < MAX_MESSAGE_LINES;) {
        int len = (int)strcspn(message, "\n");
        if (len && strncmp(message, "    at ", strlen("    at ")) != 0) {
            answer_printf(answer, ANSWER_SOURCE, TIMELINE_NEVER, "  %.*s", len, message);
            count++;
        }
        message += len + (message[len] == '\n');
    }
}

static size_t add_failures(Answer *answer, const Trial *trial, const Trial *usual, bool fails) {
    Phrases words = {0};
    size_t count = 0;
    for (size_t i = 0; i < trial->failure_count; i++) {
        const Failure *failure = &trial->failures[i];
        if ((usual && trial_has_failure(usual, failure->file, failure->name)) ||
            ++count > MAX_FAILURES_SHOWN)
            continue;
        Buf name = {0};
        text_add_safe(&name, failure->name, strlen(failure->name));
        const char *result =
            phrase_say(&words, fails ? _("\"{name}\" fails") : _("\"{name}\" passes"),
                       {"name", phrase_keep(&words, &name)});
        answer_printf(answer, ANSWER_ITEM, TIMELINE_NEVER, "%s",
                      *failure->place ? phrase_aside(&words, result, failure->place) : result);
        if (fails)
            add_message(answer, failure->message);
    }
    answer_add_rest(answer, count, MAX_FAILURES_SHOWN);
    phrase_done(&words);
    return count;
}

/* NULL if it needs none. */
static const char *headline(ExploreCause cause, const Trial *trial, bool quotes) {
    bool two = trial->holds.count > 1;
    switch (cause) {
    case CAUSE_RACE:
        return two ? _("A race: this happens when two operations are slow.")
                   : _("A race: this happens when one operation is slow.");
    case CAUSE_HANG:
        return two ? _("A hang: the program does not end when two operations are slow.")
                   : _("A hang: the program does not end when one operation is slow.");
    case CAUSE_TIMEOUT:
        return two ? _("A timeout: this happens when two operations are slower than a timer "
                       "allows.")
                   : _("A timeout: this happens when one operation is slower than a timer allows.");
    case CAUSE_UNHELD:
        return _("Unsteady: this happens in some runs with no hold at all.");
    case CAUSE_UNREPEATED:
        return _("Not confirmed: this came up in a run with a hold, but replays have not shown "
                 "that the hold is to blame.");
    default:
        if (trial->failure_count)
            return _("With no hold:");
        if (!quotes)
            return NULL;
        return trial->outcome.code ? _("With no hold, it fails (exit code {code}).")
                                   : _("With no hold, it passes (exit code {code}).");
    }
}

static const char *member_name(Phrases *words, const Family *family, MemberId id) {
    const Buf *name = &family_member(family, id)->name;
    Buf text = {0};
    label_add_part_name(&text, (TimelineText){buf_text(name), name->len}, 40);
    return phrase_keep(words, &text);
}

/* The main process goes without saying. */
static const char *in_member(Phrases *words, const char *what, const Family *family, MemberId id) {
    if (id == family_main_id(family))
        return what;
    return phrase_say(words, _("{what}, in `{process}`"), {"what", what},
                      {"process", member_name(words, family, id)});
}

static void add_slowness(Buf *out, Family *family, const Held *held) {
    Phrases words = {0};
    Buf name = {0};
    Buf hold = {0};
    operation_add_name(&name, family_open(family, held->member), &held->event);
    family_close(family, held->member);
    operation_add_hold(&hold, &held->event);
    lang_add(out, _("{operation}: {clause}"),
             {"operation", in_member(&words, phrase_keep(&words, &name), family, held->member)},
             {"clause", phrase_keep(&words, &hold)});
    phrase_done(&words);
}

void account_add_because(Buf *out, const Trial *trial) {
    for (size_t i = 0; i < trial->held.count; i++) {
        if (!trial->held.items[i].member)
            continue;
        add_slowness(out, trial->family, &trial->held.items[i]);
        buf_putc(out, '\n');
    }
}

static void add_hold(Answer *answer, Family *family, const Held *held) {
    const TraceEvent *event = &held->event;
    const Timeline *timeline = family_open(family, held->member);
    Buf text = {0};
    add_slowness(&text, family, held);
    answer_add_blank(answer);
    answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER, _("Slow:"));
    answer_add(answer, ANSWER_ITEM, TIMELINE_NEVER, &text);
    answer_add_source(answer, timeline, event->site, TIMELINE_NEVER);
    if (event->code != HOLD_START && timeline_task_count(timeline)) {
        uint32_t at =
            event->inferred ? held->position - 1 : timeline_task(timeline, event->task)->created_at;
        AsyncStack stack = async_stack_at(timeline, at, ASYNC_STACK_FAR);
        async_stack_add_answer(answer, timeline, &stack, MAX_FRAMES_SHOWN);
    }
    family_close(family, held->member);
}

static void add_timeout(Answer *answer, const Trial *trial) {
    const Timeline *timeline = family_open(trial->family, trial->timeout_member);
    Phrases words = {.timeline = timeline};
    const char *timer =
        phrase_placed(&words, phrase_kind(&words, trial->timeout.task), trial->timeout.site);
    answer_add_blank(answer);
    answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER, _("Timed out:"));
    answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER,
               _("{timer}, which usually has no effect, falls due meanwhile"),
               {"timer", in_member(&words, timer, trial->family, trial->timeout_member)});
    answer_add_source(answer, timeline, trial->timeout.site, TIMELINE_NEVER);
    phrase_done(&words);
    family_close(trial->family, trial->timeout_member);
}

/* Its runs go to whichever listeners there are, so the task alone does not say whose they are. */
static bool has_listeners(TraceKind kind) {
    return kind == KIND_NET || kind == KIND_CHILD || kind == KIND_MESSAGE || kind == KIND_OTHER;
}

/* The first function of the user's that a run is seen to call. Its site is empty if there is none.
 */
static TraceEvent find_listener(const Timeline *timeline, const TimelineRun *run) {
    uint32_t end = MIN(run->ended_at, timeline_count(timeline));
    for (uint32_t at = run->started_at; at < end; at++) {
        TraceEvent event = timeline_event(timeline, at);
        if (event.type == TRACE_CALL && event.site.file && !event.internal)
            return event;
    }
    return (TraceEvent){0};
}

static bool is_unheard(const Timeline *timeline, uint32_t index) {
    const TimelineRun *run = timeline_run(timeline, index);
    return has_listeners(timeline_task(timeline, run->task)->kind) &&
           timeline_begin(timeline)->detail == DETAIL_FULL &&
           !find_listener(timeline, run).site.file;
}

/* `text` is a message about a {callback}, and may have a {count}. */
static void add_callback(Answer *answer, const Timeline *timeline, uint32_t index, const char *text,
                         uint32_t count) {
    Phrases words = {.timeline = timeline};
    const TimelineRun *run = timeline_run(timeline, index);
    const TimelineTask *task = timeline_task(timeline, run->task);
    TraceSite site = task->function_site.file ? task->function_site : task->site;
    const char *label = phrase_run(&words, run->task, run->run);
    TraceEvent call = has_listeners(task->kind) ? find_listener(timeline, run) : (TraceEvent){0};
    if (call.site.file) {
        site = call.site;
        label = phrase_function(&words, call.name);
        label = *label ? label : phrase_placed(&words, _("the listener"), site);
    }
    answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER, text, {"count", NUMBER(count)},
               {"callback",
                phrase_aside(&words, label, phrase_kind_beside(&words, run->task, site, label))});
    answer_add_source(answer, timeline, site, TIMELINE_NEVER);
    phrase_done(&words);
}

/* The first to overtake starts the trouble, and one of the last is often where it shows. */
static void add_pair(Answer *answer, const Match *match, const Swap *swap) {
    const Timeline *failing = match_timeline(match, SWAP_FAILING);
    uint32_t end = MIN(swap->late[SWAP_FAILING], timeline_run_count(failing));
    uint32_t first = swap->early[SWAP_FAILING];
    uint32_t last = 0;
    uint32_t count = 0;
    for (uint32_t run = first + 1; run < end; run++) {
        uint32_t partner = match_run(match, SWAP_FAILING, run);
        const TimelineRun *its = timeline_run(failing, run);
        if (partner == TIMELINE_NEVER || partner <= swap->late[SWAP_PASSING] ||
            its->phase == PHASE_EXIT || !match_is_callback(failing, its->task) ||
            is_unheard(failing, run))
            continue;
        if (is_unheard(failing, first)) {
            first = run;
        } else {
            count++;
            last = run;
        }
    }
    /* Translators: the sentence goes on in the next item, "before {callback}…". */
    add_callback(answer, failing, first, _("{callback} now runs"), 0);
    add_callback(answer, match_timeline(match, SWAP_PASSING), swap->late[SWAP_PASSING],
                 swap->late[SWAP_FAILING] == TIMELINE_NEVER
                     ? _("before {callback}, which usually comes first and now never runs")
                     : _("before {callback}, which usually comes first"),
                 0);
    if (count)
        add_callback(answer, failing, last,
                     P_("So does {callback}", "So do {count} more, up to {callback}", count),
                     count);
}

static bool add_swap(Answer *answer, const Trial *trial, const Trial *usual, MemberId id,
                     MemberId partner, SwapFocus focus) {
    if (!partner)
        return false;
    const Timeline *passing = family_open(usual->family, partner);
    const Timeline *failing = family_open(trial->family, id);
    Match *match = match_new(passing, failing);
    Swap swap;
    bool found = swap_find(match, focus, &swap);
    if (found) {
        Phrases words = {0};
        answer_add_blank(answer);
        answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER,
                   id == family_main_id(trial->family) ? _("Swapped:")
                                                       : _("Swapped, in `{process}`:"),
                   {"process", member_name(&words, trial->family, id)});
        phrase_done(&words);
        add_pair(answer, match, &swap);
    }
    match_free(match);
    family_close(trial->family, id);
    family_close(usual->family, partner);
    return found;
}

/* It looks first at what follows from a held operation, and then at the tests that fail. */
static bool add_first_swap(Answer *answer, const Trial *trial, const Trial *usual) {
    MemberMatch members = members_match(usual->family, trial->family, NULL);
    const MemberId *partners = members.partners[SWAP_FAILING];
    bool found = false;
    for (size_t i = 0; !found && i < trial->held.count; i++) {
        const Held *held = &trial->held.items[i];
        SwapFocus focus = SWAP_ANYWHERE;
        focus.held = held->event.task;
        found = held->member && !held->event.inferred &&
                add_swap(answer, trial, usual, held->member, partners[held->member], focus);
    }
    for (size_t i = 0; !found && i < trial->failure_count && i < MAX_FAILURES_SHOWN; i++) {
        const Failure *failure = &trial->failures[i];
        SwapFocus focus = SWAP_ANYWHERE;
        focus.parts[SWAP_FAILING] = failure->part;
        found = add_swap(answer, trial, usual, failure->member, partners[failure->member], focus);
    }
    for (MemberId id = MEMBER_ROOT; !found && !trial->has_tests && id < family_count(trial->family);
         id++)
        found = add_swap(answer, trial, usual, id, partners[id], SWAP_ANYWHERE);
    members_done(&members);
    return found;
}

/* Where the runs differ so much that no pair is in both, this much is still known. */
static void add_meanwhile(Answer *answer, const Trial *trial) {
    const Held *held = &trial->held.items[0];
    const Timeline *timeline = family_open(trial->family, held->member);
    uint32_t shown = 0;
    answer_add_blank(answer);
    for (uint32_t index = timeline_first_run_from(timeline, held->position);
         index < timeline_run_count(timeline) && shown < MAX_MEANWHILE_SHOWN; index++) {
        const TimelineRun *run = timeline_run(timeline, index);
        if (timeline_event(timeline, run->started_at).time_us >= held->ended_us)
            break;
        if (!match_is_callback(timeline, run->task))
            continue;
        if (!shown++)
            answer_say(answer, ANSWER_HEADING, TIMELINE_NEVER, _("Ran while it was held:"));
        add_callback(answer, timeline, index, "{callback}", 0);
    }
    if (!shown)
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER,
                   _("No callback of yours ran in that thread meanwhile, and none was seen to "
                     "change places. What differs may be the time that passed."));
    family_close(trial->family, held->member);
}

/* With no test to name, the command's own words are the best there is: the start of its errors, or
 * else the end of its output. */
static void add_complaint(Answer *answer, const Trial *trial) {
    const Buf *errors = &trial->streams[1].text;
    const Buf *stream = errors->len ? errors : &trial->streams[0].text;
    size_t from = errors->len ? 0 : stream->len;
    for (int lines = 0; from && lines <= MAX_MESSAGE_LINES; from--)
        lines += stream->data[from - 1] == '\n';
    Buf text = {0};
    text_add_safe_lines(&text, buf_text(stream) + from,
                        MIN(stream->len - from, MAX_COMPLAINT_BYTES));
    add_message(answer, buf_text(&text) + (from && text.len ? strcspn(text.data, "\n") : 0));
    buf_done(&text);
}

static bool holds_a_socket(const Trial *trial) {
    for (size_t i = 0; i < trial->held.count; i++) {
        const Held *held = &trial->held.items[i];
        if (held->member && held->event.code == HOLD_SOCKET)
            return true;
    }
    return false;
}

void account_write(ExploreOutcome *outcome, const Trial *trial, const Trial *usual, bool quotes) {
    Answer *answer = &outcome->account;
    account_add_because(&outcome->because, trial);
    const char *text = headline(outcome->cause, trial, quotes);
    if (text)
        answer_say(answer, ANSWER_HEADLINE, TIMELINE_NEVER, text,
                   {"code", NUMBER(trial->outcome.code)});
    size_t named = add_failures(answer, trial, usual, true);
    if (!usual) {
        if (!named && trial->outcome.code && quotes)
            add_complaint(answer, trial);
        return;
    }
    named += trial->hung ? 0 : add_failures(answer, usual, trial, false);
    if (!named && !trial->hung && trial->outcome.code != usual->outcome.code)
        answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER,
                   _("It exits with code {code} rather than {usual}."),
                   {"code", NUMBER(trial->outcome.code)}, {"usual", NUMBER(usual->outcome.code)});
    if (!named && trial->outcome.code && quotes)
        add_complaint(answer, trial);
    for (size_t i = 0; i < trial->held.count; i++) {
        if (trial->held.items[i].member)
            add_hold(answer, trial->family, &trial->held.items[i]);
    }
    if (outcome->cause == CAUSE_TIMEOUT) {
        add_timeout(answer, trial);
    } else if (!add_first_swap(answer, trial, usual) && outcome->cause >= CAUSE_TIMEOUT) {
        add_meanwhile(answer, trial);
    }
    if (outcome->cause >= CAUSE_TIMEOUT && holds_a_socket(trial)) {
        answer_add_blank(answer);
        answer_say(answer, ANSWER_TEXT, TIMELINE_NEVER,
                   _("Node allows this order. Between sockets or pipes of one machine it may be "
                     "rare or never come; over a network it does."));
    }
}
