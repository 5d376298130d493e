/* Fills in the phrase that choose.c picks. */
#include "narrate/narrate.h"

#include "base/scan.h"
#include "base/text.h"
#include "lang/grammar.h"
#include "lang/prose.h"
#include "narrate/choose.h"
#include "playback/promise_news.h"
#include "playback/share.h"
#include "words/label.h"
#include "words/phrase.h"
#include "words/promise_label.h"

#include <string.h>
#include <sys/param.h>

static const struct {
    const char *fact[2]; /* the second for a plural */
    const char *rule;
} phrases[] = {
#define X(id, fact, rule) {{fact}, rule},
    NARRATE_PHRASES(X)
#undef X
};

enum {
    QUOTED_OUTPUT_COLS = 40,
    QUOTED_ERROR_COLS = 70,
    MESSAGE_COLS = 300,
    OWNER_COLS = 28,
    PROMISE_COLS = 28,
    VALUE_COLS = 34,
    /* Two of them and a rule then fit two rows. */
    LABEL_COLS = 32,
    OTHER_LABEL_COLS = 22,
    QUOTED_ENTRIES = 2,
    MAX_SLOTS = 8,
};

/* Puts quotation marks round what `out` has from byte `start` on. */
static void quote(Buf *out, size_t start) {
    label_qualify(out, start, _("“{label}”"));
}

static void add_name(Buf *out, const char *name) {
    text_add_clipped(out, name, strlen(name), QUOTED_OUTPUT_COLS);
}

static void add_task(Buf *out, const Story *story, TraceTask id, size_t width_cols) {
    Buf label = {0};
    label_add_task(&label, story->timeline, id, steps_horizon(story->step));
    /* A label that is a clause of its own needs setting off from the sentence. */
    bool is_clause =
        timeline_task(story->timeline, id)->kind == KIND_THENABLE && strchr(buf_text(&label), ' ');
    size_t start = out->len;
    label_add_cut(out, buf_text(&label), story->has_room ? SIZE_MAX : width_cols);
    if (is_clause)
        quote(out, start);
    buf_done(&label);
}

static void add_running(Buf *out, const Story *story) {
    const TimelineRun *run = story_run(story);
    if (run && run->task)
        add_task(out, story, run->task, LABEL_COLS);
    else
        /* Translators: these nouns need no capital: a sentence gets one if it opens with them. */
        buf_puts(out, run ? _("The main script") : _("The code"));
}

/* Whether that call is the first of its run, and so the callback itself. */
static bool is_callbacks_own(const Story *story, uint32_t call_at) {
    uint32_t at = call_at - 1;
    while (timeline_event(story->timeline, at).type == TRACE_NAME)
        at--;
    return timeline_event(story->timeline, at).type == TRACE_START;
}

static void add_function(Buf *out, const Story *story) {
    uint32_t call_at = story_find_call(story);
    if (call_at == TIMELINE_NEVER) {
        buf_puts(out, _("The function"));
        return;
    }
    TraceEvent call = timeline_event(story->timeline, call_at);
    const char *name = timeline_string(story->timeline, call.name);
    /* "(script)" and "(module)" are what a file's own frame is called. */
    if (*name == '(') {
        size_t start = out->len;
        add_name(out, scan_file_name(timeline_string(story->timeline, call.site.file)));
        label_qualify(out, start, _("The top level of {label}"));
    } else if (*name) {
        add_name(out, name);
    } else if (promise_news_is_executor(story->timeline, call_at)) {
        buf_puts(out, _("The executor"));
    } else if (is_callbacks_own(story, call_at)) {
        add_running(out, story);
    } else {
        lang_add(out, _("The anonymous function on line {line}"), {"line", NUMBER(call.site.line)});
    }
}

static void add_api(Buf *out, const Story *story) {
    const TimelineTask *task = story_task(story);
    add_name(out,
             task->api ? timeline_string(story->timeline, task->api) : trace_kind_word(task->kind));
}

/* An error's message, or the first line of output that is not empty. */
static TimelineText headline(const TraceEvent *event) {
    if (event->type == TRACE_ERROR && event->reason != REASON_SYNTAX)
        return phrase_error_message(event);
    TimelineText line = {event->text, event->text_len};
    for (; line.len && *line.text == '\n'; line.len--)
        line.text++;
    const char *newline = line.len ? memchr(line.text, '\n', line.len) : NULL;
    return newline ? (TimelineText){line.text, (size_t)(newline - line.text)} : line;
}

static void add_text(Buf *out, const TraceEvent *event) {
    TimelineText line = headline(event);
    if (event->reason == REASON_SYNTAX || event->reason == REASON_UNSUPPORTED) {
        Buf message = {0};
        label_add_error_line(&message, event, line);
        text_add_clipped(out, buf_text(&message), message.len, MESSAGE_COLS);
        buf_done(&message);
        return;
    }
    if (!line.len && event->type == TRACE_OUTPUT) {
        buf_puts(out, _("an empty line"));
        return;
    }
    size_t start = out->len;
    text_add_clipped(out, line.text, line.len,
                     event->type == TRACE_ERROR ? QUOTED_ERROR_COLS : QUOTED_OUTPUT_COLS);
    bool goes_on =
        event->type == TRACE_OUTPUT && line.text + line.len + 1 < event->text + event->text_len;
    quote(out, start);
    if (goes_on)
        label_qualify(out, start, _("{label} and more"));
}

static TraceEvent choice_of(const Story *story) {
    return story_find_event(story, TRACE_CHOICE, story->step.position);
}

static void add_choice(Buf *out, const Story *story) {
    TraceEvent choice = choice_of(story);
    label_add_reason(out, &choice);
}

static const char *name_queue(TraceQueue queue) {
    static const char *const names[QUEUE_COUNT] = {
        [QUEUE_TICK] = N_("the tick queue"),     [QUEUE_MICROTASK] = N_("the microtask queue"),
        [QUEUE_TIMERS] = N_("the timers queue"), [QUEUE_PENDING] = N_("the pending queue"),
        [QUEUE_POLL] = N_("the poll queue"),     [QUEUE_CHECK] = N_("the check queue"),
        [QUEUE_CLOSE] = N_("the close queue"),   [QUEUE_TASK] = N_("the task queue"),
        [QUEUE_FRAME] = N_("the frame queue"),
    };
    return names[queue] ? _(names[queue]) : "";
}

static int64_t span_us(const Story *story) {
    if (story->event.reason != REASON_SLEEP) {
        const TimelineRun *run = story_run(story);
        return run ? story->event.time_us - timeline_event(story->timeline, run->started_at).time_us
                   : story->event.delay_us;
    }
    uint32_t position = steps_get(story->steps, story->number - 1).position;
    return story->event.time_us -
           timeline_event(story->timeline, position ? position - 1 : 0).time_us;
}

/* A request's name speaks for itself, but a test's is a sentence that needs setting off. */
static void add_part(Buf *out, const Timeline *timeline, TracePart id, size_t width_cols) {
    const TimelinePart *part = timeline_part(timeline, id);
    size_t start = out->len;
    label_add_part_name(out, part->name, width_cols);
    if (part->kind == PART_TEST)
        quote(out, start);
}

static void add_others(Buf *out, const Story *story) {
    ShareOthers others = share_others(story->steps, story->step);
    if (!others.part) {
        buf_puts(out, _("Other code"));
        return;
    }
    size_t start = out->len;
    add_part(out, story->timeline, others.part, QUOTED_OUTPUT_COLS);
    if (others.uncounted)
        label_qualify(out, start, _("{label} and others"));
    else if (others.more)
        label_qualify(out, start,
                      P_("{label} and {count} more", "{label} and {count} more", others.more),
                      {"count", NUMBER(others.more)});
    else if (others.has_partless)
        label_qualify(out, start, _("{label} and other code"));
}

static void add_printed(Buf *out, const Story *story) {
    uint32_t first = 0;
    uint32_t end = share_console_range(story->timeline, story->step, &first);
    Buf list = {0};
    for (uint32_t nth = first; nth < MIN(end, first + QUOTED_ENTRIES); nth++) {
        TraceEvent event =
            timeline_event(story->timeline, timeline_console_event(story->timeline, nth));
        Buf text = {0};
        add_text(&text, &event);
        prose_join_name(&list, buf_text(&text));
        buf_done(&text);
    }
    prose_count_rest(&list, end - first, QUOTED_ENTRIES);
    lang_add(out, end > first ? _("That printed {text}.") : _("That printed nothing."),
             {"text", buf_text(&list)});
    buf_done(&list);
}

static void add_message(Buf *out, TimelineText message) {
    TimelineText line = headline(&(TraceEvent){.text = message.text, .text_len = message.len});
    if (!line.len)
        return;
    size_t start = out->len;
    text_add_clipped(out, line.text, line.len, MESSAGE_COLS);
    quote(out, start);
}

static bool is_field(const char *text, const char *field) {
    return strncmp(text, field, strlen(field)) == 0;
}

static void add_part_field(Buf *out, const Story *story, const char *field) {
    const TimelinePart *part = story_part(story);
    if (is_field(field, "{part}"))
        add_part(out, story->timeline, steps_part(story->steps), QUOTED_ERROR_COLS);
    else if (is_field(field, "{took}"))
        text_add_duration(out, MAX(part->ended_us - part->began_us, 0));
    else if (is_field(field, "{busy}"))
        text_add_duration(out, part->busy_us);
    else if (is_field(field, "{status}"))
        buf_printf(out, "%u", part->code);
    else if (is_field(field, "{message}"))
        add_message(out, part->message);
    else if (is_field(field, "{others}"))
        add_others(out, story);
    else if (is_field(field, "{printed}"))
        add_printed(out, story);
}

static void add_value(Buf *out, const Story *story) {
    const TraceEvent *news = &story->news;
    TimelineText value = news->late ? (TimelineText){news->text, news->text_len}
                                    : label_promise_value(story->timeline, news->promise);
    if (value.len)
        text_add_clipped(out, value.text, value.len, VALUE_COLS);
    else
        buf_puts(out, "…");
}

/* Returns whether the field is one of these. */
static bool add_promise_field(Buf *out, const Story *story, const char *field) {
    const Timeline *timeline = story->timeline;
    const TraceEvent *news = &story->news;
    uint32_t horizon = steps_horizon(story->step);
    TracePromise joined = news->result ? news->result : news->promise;
    Buf label = {0};
    if (is_field(field, "{promise}"))
        label_add_promise_origin(&label, timeline, news->promise, horizon);
    else if (is_field(field, "{waiter}") && story_subscription_id(story))
        label_add_waiter(&label, timeline, story_subscription_id(story), horizon);
    else if (is_field(field, "{value}"))
        add_value(out, story);
    else if (is_field(field, "{method}"))
        add_name(out, timeline_string(timeline, news->api ? news->api : story_promise(story)->api));
    else if (is_field(field, "{inputs}"))
        buf_printf(out, "%u", timeline_promise(timeline, joined)->source_count);
    else if (is_field(field, "{arrived}") && story->state &&
             state_find_promise(story->state, joined))
        buf_printf(out, "%u", state_find_promise(story->state, joined)->arrived);
    else
        return false;
    label_add_cut(out, buf_text(&label), story->has_room ? SIZE_MAX : PROMISE_COLS);
    buf_done(&label);
    return true;
}

static void add_target(Buf *out, const Story *story) {
    TraceEvent event = story_page_event(story);
    if (event.type == TRACE_INPUT)
        add_name(out, timeline_string(story->timeline, event.name));
    else
        text_add_clipped(out, event.text, event.text_len, LABEL_COLS);
}

/* Appends what the placeholder at the start of `field` stands for. */
static void add_field(Buf *out, const Story *story, const char *field) {
    const TraceEvent *event = &story->event;
    if (story->news.type && add_promise_field(out, story, field))
        return;
    if (is_field(field, "{task}"))
        add_task(out, story, event->task, LABEL_COLS);
    else if (is_field(field, "{running}"))
        add_running(out, story);
    else if (is_field(field, "{other}") && story->other)
        add_task(out, story, story->other->task, OTHER_LABEL_COLS);
    else if (is_field(field, "{api}"))
        add_api(out, story);
    else if (is_field(field, "{function}"))
        add_function(out, story);
    else if (is_field(field, "{delay}"))
        text_add_duration(out, event->delay_us);
    else if (is_field(field, "{due}"))
        steps_add_time(out, story->steps, event->due_us);
    else if (is_field(field, "{late}"))
        text_add_duration(out, story_lateness_us(story));
    else if (is_field(field, "{span}"))
        text_add_duration(out, span_us(story));
    else if (is_field(field, "{queue}"))
        buf_puts(out, name_queue(event->queue ? event->queue : story_run(story)->queue));
    else if (is_field(field, "{count}"))
        buf_printf(out, "%u", story->step.folded + 1U);
    else if (is_field(field, "{line}"))
        buf_printf(out, "%u", event->site.line);
    else if (is_field(field, "{text}"))
        add_text(out, event);
    else if (is_field(field, "{ending}"))
        label_add_finish(out, event);
    else if (is_field(field, "{event}"))
        add_name(out, timeline_string(story->timeline, story_page_event(story).api));
    else if (is_field(field, "{target}"))
        add_target(out, story);
    else if (is_field(field, "{choice}"))
        add_choice(out, story);
    else if (is_field(field, "{chosen}"))
        label_add_task(out, story->timeline, choice_of(story).task, steps_horizon(story->step));
    else if (steps_part(story->steps))
        add_part_field(out, story, field);
}

/* Only the slots that `phrase` has are worked out: the others may make no sense at this step. */
static void add_filled(Buf *out, const Story *story, const char *phrase) {
    Phrases words = {0};
    Slot slots[MAX_SLOTS + 1] = {0};
    const char *field = strchr(phrase, '{');
    for (Slot *slot = slots; field && slot < slots + MAX_SLOTS; slot++) {
        Buf text = {0};
        buf_add(&text, field + 1, strcspn(field + 1, "}"));
        slot->name = phrase_keep(&words, &text);
        add_field(&text, story, field);
        slot->value = phrase_keep(&words, &text);
        field = strchr(field + 1, '{');
    }
    lang_fill(out, phrase, slots);
    phrase_done(&words);
}

static void mark_inferred(Buf *fact) {
    const char *stop = strchr(_("{sentence}."), '}') + 1;
    if (fact->len < strlen(stop) || strcmp(fact->data + fact->len - strlen(stop), stop) != 0)
        return;
    buf_truncate(fact, fact->len - strlen(stop));
    label_qualify(fact, 0, _("{label} (inferred)."));
}

static void add_fact(Buf *out, const Steps *steps, uint32_t number, bool has_room) {
    Story story = story_of(steps, number, NULL);
    story.has_room = has_room;
    Phrase plain = SAY_READY;
    Phrase phrase = narrate_choose(&story, &plain);
    while (phrases[phrase].fact[0] == SAME)
        phrase--;
    const char *const *forms = phrases[phrase].fact;
    Buf fact = {0};
    add_filled(&fact, &story,
               forms[1] ? P_(forms[0], forms[1], story.step.folded + 1U) : _(forms[0]));
    if (lang_current() != ENGLISH)
        grammar_capitalise(&fact);
    if (story.event.inferred)
        mark_inferred(&fact);
    TracePart owner = story.event.type ? share_owner(story.timeline, story.step.event) : 0;
    Buf part = {0};
    if (owner && owner != steps_part(steps) && !story.step.folded) {
        add_part(&part, story.timeline, owner, OWNER_COLS);
        label_qualify(&fact, 0, _("In {part}: {label}"), {"part", buf_text(&part)});
    }
    buf_puts(out, buf_text(&fact));
    buf_done(&part);
    buf_done(&fact);
}

void narrate_add_fact(Buf *out, const Steps *steps, uint32_t number) {
    add_fact(out, steps, number, false);
}

void narrate_add_fact_within(Buf *out, const Steps *steps, uint32_t number, int room_cols) {
    size_t start = out->len;
    add_fact(out, steps, number, true);
    if ((int)text_width(buf_text(out) + start, out->len - start) <= room_cols)
        return;
    buf_truncate(out, start);
    narrate_add_fact(out, steps, number);
}

void narrate_add_rule(Buf *out, const Steps *steps, uint32_t number, const State *state) {
    Story story = story_of(steps, number, state);
    bool varied = number && story_find_event(&story, TRACE_CHOICE, story.step.position).type;
    Phrase plain = SAY_CHOICE;
    Phrase phrase = varied ? SAY_CHOICE : narrate_choose(&story, &plain);
    add_filled(out, &story,
               _(phrases[strcmp(phrases[phrase].rule, USUAL) == 0 ? plain : phrase].rule));
}

void narrate_add_keys(Buf *out, const Steps *steps, uint32_t number, const State *state) {
    Story story = story_of(steps, number, state);
    Phrase plain = SAY_READY;
    Phrase phrase = narrate_choose(&story, &plain);
    if (phrase == SAY_PHASE_EXIT_LISTENING || phrase == SAY_FINISH_LISTENING)
        buf_puts(out, _("To click or type, press I or use the mouse in the Page panel."));
}

void narrate_add_gloss(Buf *out, const Steps *steps, uint32_t number) {
    Story story = story_of(steps, number, NULL);
    if (story.step.type == TRACE_RETURN && steps_is_pause(steps, story.step))
        buf_puts(out, _("(‖ marks the place.)"));
    if (story.event.kind && !story.step.folded && story_is_unnamed(&story) &&
        timeline_known_by(story_task(&story)) == KNOWN_BY_CALL)
        buf_puts(out, _("(A callback with no name goes by the call that led to it.)"));
}
