/* Fills in the phrase that narrate_story.c picks. */
#include "timeline/narrate.h"

#include "base/text.h"
#include "timeline/label.h"
#include "timeline/narrate_story.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *fact, *rule;
} phrases[] = {
#define X(id, fact, rule) {fact, rule},
    NARRATE_PHRASES(X)
#undef X
};

enum {
    QUOTED_OUTPUT_COLS = 40,
    QUOTED_ERROR_COLS = 70,
    MESSAGE_COLS = 300,
};

static void add_name(Buf *out, const Story *story, TraceString id, const char *otherwise) {
    const char *name = id ? timeline_string(story->timeline, id) : otherwise;
    /* "(script)" and "(module)" are what a file's own frame is called. */
    if (*name == '(')
        name = "The top level of the file";
    text_add_clipped(out, name, strlen(name), QUOTED_OUTPUT_COLS);
}

/* A return does not say which function it leaves, so look back for the call, but not for ever. */
static TraceString function_name(const Story *story) {
    uint32_t depth = 0;
    uint32_t at = story->step.event;
    for (; at > 0 && story->step.event - at < STEPS_LOOKAHEAD; at--) {
        TraceEvent event = timeline_event(story->timeline, at);
        if (event.type == TRACE_RETURN)
            depth++;
        else if (event.type == TRACE_CALL && depth-- <= 1)
            return event.name;
    }
    return 0;
}

/* The line of an error's text that says what went wrong: Node prints the place above it. */
static TimelineText headline(const TraceEvent *event) {
    TimelineText first = {0};
    const char *end = event->text + event->text_len;
    for (const char *line = event->text; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        TimelineText text = {line, (size_t)((newline ? newline : end) - line)};
        size_t word = 0;
        while (word < text.len && (isalnum((unsigned char)line[word]) || line[word] == '_'))
            word++;
        if (event->type == TRACE_ERROR && word < text.len && strchr(": ", line[word]) &&
            memmem(line, word, "Error", strlen("Error")))
            return text;
        if (!first.len)
            first = text;
        line += text.len + 1;
    }
    return first;
}

static void add_text(Buf *out, const Story *story) {
    const TraceEvent *event = &story->event;
    TimelineText line = headline(event);
    if (event->reason == REASON_SYNTAX || event->reason == REASON_UNSUPPORTED) {
        text_add_clipped(out, line.text, line.len, MESSAGE_COLS);
        return;
    }
    buf_puts(out, "“");
    text_add_clipped(out, line.text, line.len,
                     event->type == TRACE_ERROR ? QUOTED_ERROR_COLS : QUOTED_OUTPUT_COLS);
    buf_puts(out, "”");
}

static void add_choice(Buf *out, const Story *story) {
    TraceEvent choice = story_find_event(story, TRACE_CHOICE, story->step.position);
    buf_puts(out, "for ");
    label_add_task(out, story->timeline, choice.task, steps_horizon(story->step));
    buf_puts(out, ", ");
    text_add_safe(out, choice.text, choice.text_len);
}

static int64_t span_us(const Story *story) {
    if (story->event.reason != REASON_SLEEP)
        return story->event.delay_us;
    uint32_t position = steps_get(story->steps, story->number - 1).position;
    return story->event.time_us -
           timeline_event(story->timeline, position ? position - 1 : 0).time_us;
}

static bool is_field(const char *text, const char *field) {
    return strncmp(text, field, strlen(field)) == 0;
}

/* Appends what the placeholder at the start of `field` stands for. */
static void add_field(Buf *out, const Story *story, const char *field) {
    const TraceEvent *event = &story->event;
    uint32_t horizon = steps_horizon(story->step);
    if (is_field(field, "{task}"))
        label_add_task(out, story->timeline, event->task, horizon);
    else if (is_field(field, "{other}") && story->other)
        label_add_task(out, story->timeline, story->other->task, horizon);
    else if (is_field(field, "{api}"))
        add_name(out, story, story_task(story)->api, trace_kind_word(story_task(story)->kind));
    else if (is_field(field, "{function}"))
        add_name(out, story, function_name(story), "A function");
    else if (is_field(field, "{delay}"))
        text_add_duration(out, event->delay_us);
    else if (is_field(field, "{due}"))
        text_add_duration(out, event->due_us);
    else if (is_field(field, "{late}"))
        text_add_duration(out, story_lateness_us(story));
    else if (is_field(field, "{span}"))
        text_add_duration(out, span_us(story));
    else if (is_field(field, "{queue}"))
        buf_puts(out, trace_queue_word(event->queue ? event->queue : story_run(story)->queue));
    else if (is_field(field, "{count}"))
        buf_printf(out, "%u", story->step.folded + 1U);
    else if (is_field(field, "{line}"))
        buf_printf(out, "%u", event->site.line);
    else if (is_field(field, "{text}"))
        add_text(out, story);
    else if (is_field(field, "{ending}"))
        label_add_finish(out, event);
    else if (is_field(field, "{choice}"))
        add_choice(out, story);
}

static void add_filled(Buf *out, const Story *story, const char *phrase) {
    for (const char *field; (field = strchr(phrase, '{')); phrase = strchr(field, '}') + 1) {
        buf_add(out, phrase, (size_t)(field - phrase));
        add_field(out, story, field);
    }
    buf_puts(out, phrase);
}

static Story story_of(const Steps *steps, uint32_t number, const State *state) {
    Story story = {.steps = steps,
                   .timeline = steps_timeline(steps),
                   .number = number,
                   .step = steps_get(steps, number),
                   .state = state};
    if (number) {
        story.event = timeline_event(story.timeline, story.step.event);
        const TraceEvent *begin = timeline_begin(story.timeline);
        story.browser = begin && begin->host == HOST_BROWSER;
    }
    return story;
}

void narrate_add_fact(Buf *out, const Steps *steps, uint32_t number) {
    Story story = story_of(steps, number, NULL);
    Phrase phrase = story_choose(&story);
    while (phrases[phrase].fact == SAME)
        phrase--;
    add_filled(out, &story, phrases[phrase].fact);
    if (story.event.inferred && out->data[out->len - 1] == '.') {
        buf_truncate(out, out->len - 1);
        buf_puts(out, " (inferred).");
    }
}

void narrate_add_rule(Buf *out, const Steps *steps, uint32_t number, const State *state) {
    Story story = story_of(steps, number, state);
    bool varied = number && story_find_event(&story, TRACE_CHOICE, story.step.position).type;
    Phrase phrase = varied ? SAY_CHOICE : story_choose(&story);
    add_filled(out, &story, phrases[phrase].rule);
}
