#include "notes/anchor.h"

#include "base/mem.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zlib.h>

enum {
    /* A promise job is named when it runs. A walk waits this many events for that, and no longer,
     * so that a starved job cannot hold back the notes after it. */
    NAME_WAIT_EVENTS = 1024,
    MAX_OCCURRENCE_DIGITS = 9, /* any such number fits in 32 bits */
    CODE_MAX_LINES = 3,
    NAMESAKE_SEARCH_EVENTS = 100000,
    CODE_MAX_LINE_BYTES = 200,
};

static const char *const BLANKS = " \t";

/* Reads a word, or a string in double quotes. Returns NULL if there is neither. */
static char *take_word(const char **text) {
    const char *start = *text;
    size_t len = strcspn(start, " \t:");
    char *word = NULL;
    if (*start == '"') {
        json_error_t end;
        json_t *string = json_loads(start, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
        if (!string)
            return NULL;
        word = mem_strdup(json_string_value(string));
        len = (size_t)end.position;
        json_decref(string);
    } else if (len > 0) {
        word = mem_dup(start, len);
    }
    *text = start + len + strspn(start + len, BLANKS);
    return word;
}

static TraceType type_called(const char *word) {
    for (TraceType type = TRACE_BEGIN; word && type < TRACE_STRING; type++)
        if (strcmp(word, trace_type_word(type)) == 0)
            return type;
    return TRACE_NONE;
}

static bool takes_detail(TraceType type) {
    return type == TRACE_CALL || type == TRACE_RETURN || type == TRACE_LINE ||
           type == TRACE_OUTPUT || type == TRACE_ERROR || type == TRACE_PHASE ||
           type == TRACE_CLOCK;
}

static int parse_parts(NotesAnchor *anchor, const char *text, Buf *error) {
    text += strspn(text, BLANKS);
    char *word = take_word(&text);
    if (word && *text == ':') {
        anchor->callback = word;
        text += 1 + strspn(text + 1, BLANKS);
        word = take_word(&text);
    }
    anchor->type = type_called(word);
    if (anchor->callback && word && isdigit((unsigned char)*word))
        buf_printf(error,
                   "a label such as %s:%s changes with its line: give the function a name, or "
                   "go by its kind and occurrence, as in \"@ promise: start #2\"",
                   anchor->callback, word);
    else if (anchor->type == TRACE_NONE)
        buf_printf(error,
                   "'%s' is not an event: write \"@ CALLBACK: EVENT\" with begin, wait, enqueue, "
                   "start, end, cancel, call, return, line, output, error, drain, phase, clock or "
                   "finish",
                   word ? word : text);
    free(word);
    if (anchor->type == TRACE_NONE)
        return -1;

    if (anchor->type == TRACE_LINE && isdigit((unsigned char)*text)) {
        buf_puts(error,
                 "a line goes by its text, since its number may change: write line \"TEXT\"");
        return -1;
    }
    if (*text != '#' && takes_detail(anchor->type))
        anchor->detail = take_word(&text);
    if (*text == '#') {
        size_t digits = strspn(text + 1, "0123456789");
        anchor->occurrence =
            digits <= MAX_OCCURRENCE_DIGITS ? (uint32_t)strtoul(text + 1, NULL, 10) : 0;
        if (digits == 0 || anchor->occurrence == 0) {
            buf_printf(error, "'%s' is not an occurrence: they count from #1", text);
            return -1;
        }
        text += 1 + digits + strspn(text + 1 + digits, BLANKS);
    }
    if (*text == '\0')
        return 0;
    buf_printf(error, "unexpected '%s' after the event%s", text,
               takes_detail(anchor->type) ? ": text with spaces goes in double quotes" : "");
    return -1;
}

int notes_anchor_parse(NotesAnchor *anchor, const char *text, Buf *error) {
    *anchor = (NotesAnchor){.occurrence = 1};
    int status = parse_parts(anchor, text, error);
    if (status != 0)
        notes_anchor_done(anchor);
    return status;
}

static void add_word(Buf *out, const char *word) {
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_$.", *at));
    if (plain) {
        buf_puts(out, word);
        return;
    }
    json_t *string = json_string(word);
    char *quoted = string ? json_dumps(string, JSON_ENCODE_ANY) : NULL;
    buf_puts(out, quoted ? quoted : "\"\""); /* a name that is not UTF-8 cannot be written */
    free(quoted);
    json_decref(string);
}

void notes_anchor_add(Buf *out, const NotesAnchor *anchor) {
    if (anchor->callback) {
        add_word(out, anchor->callback);
        buf_puts(out, ": ");
    }
    buf_puts(out, trace_type_word(anchor->type));
    if (anchor->detail) {
        buf_putc(out, ' ');
        add_word(out, anchor->detail);
    }
    if (anchor->occurrence > 1)
        buf_printf(out, " #%u", anchor->occurrence);
}

void notes_anchor_done(NotesAnchor *anchor) {
    free(anchor->callback);
    free(anchor->detail);
    *anchor = (NotesAnchor){0};
}

static void walk_read(NotesWalk *walk, TraceEvent event) {
    walk->event = event;
    if (event.type == TRACE_START) {
        walk->latest = event.task;
        walk->statement = timeline_task(walk->timeline, event.task)->site;
    } else if (event.type == TRACE_LINE) {
        walk->statement = event.site;
    }
    walk->owner = trace_type_has_task(event.type) ? event.task : walk->latest;
    if (event.type == TRACE_END) {
        uint32_t run = timeline_run_around(walk->timeline, walk->position);
        uint32_t outer = run == TIMELINE_NEVER ? run : timeline_run(walk->timeline, run)->outer;
        if (outer != TIMELINE_NEVER)
            walk->latest = timeline_run(walk->timeline, outer)->task;
    }
    walk->position++;
}

static bool awaits_name(const Timeline *timeline, const TraceEvent *event, uint32_t index) {
    if (!trace_type_has_task(event->type) || timeline_finish(timeline) ||
        timeline_count(timeline) - index > NAME_WAIT_EVENTS)
        return false;
    const TimelineTask *task = timeline_task(timeline, event->task);
    if (task->name || task->last_enqueue_at == TIMELINE_NEVER ||
        task->cancelled_at != TIMELINE_NEVER)
        return false;
    return task->first_run == TIMELINE_NEVER ||
           timeline_run(timeline, task->first_run)->ended_at == TIMELINE_NEVER;
}

bool notes_walk_next(NotesWalk *walk) {
    if (walk->position >= timeline_count(walk->timeline))
        return false;
    TraceEvent event = timeline_event(walk->timeline, walk->position);
    if (awaits_name(walk->timeline, &event, walk->position))
        return false;
    walk_read(walk, event);
    return true;
}

/* The detail that is one word, for the events that have such. */
static const char *detail_word(const NotesWalk *walk) {
    switch (walk->event.type) {
    case TRACE_CALL:
        return timeline_string(walk->timeline, walk->event.name);
    case TRACE_PHASE:
        return trace_phase_word(walk->event.phase);
    case TRACE_RETURN:
    case TRACE_CLOCK:
        return trace_reason_word(walk->event.reason);
    default:
        return NULL;
    }
}

static bool detail_matches(const char *detail, const NotesWalk *walk) {
    const char *word = detail_word(walk);
    if (word)
        return strcmp(word, detail) == 0;
    const TraceEvent *event = &walk->event;
    TimelineText text = {event->text, event->text_len};
    if (event->type == TRACE_LINE)
        text = timeline_source_line(walk->timeline, event->site.file, event->site.line);
    return text.len > 0 && memmem(text.text, text.len, detail, strlen(detail));
}

static const TimelineTask *owner_of(const NotesWalk *walk) {
    bool known = walk->owner < timeline_task_count(walk->timeline);
    return known ? timeline_task(walk->timeline, walk->owner) : NULL;
}

static bool callback_matches(const char *callback, const NotesWalk *walk) {
    const TimelineTask *task = owner_of(walk);
    return task && (strcmp(callback, timeline_string(walk->timeline, task->name)) == 0 ||
                    strcmp(callback, trace_kind_word(task->kind)) == 0);
}

bool notes_anchor_matches(const NotesAnchor *anchor, const NotesWalk *walk) {
    return walk->event.type == anchor->type &&
           (!anchor->callback || callback_matches(anchor->callback, walk)) &&
           (!anchor->detail || detail_matches(anchor->detail, walk));
}

/* A line such as `setTimeout(() => {` says little, so one that opens something goes on. */
uint32_t notes_code_at(const Timeline *timeline, TraceString file, uint32_t line) {
    uLong sum = 0;
    char last = '{';
    for (uint32_t i = 0; i < CODE_MAX_LINES && (last == '{' || last == '(' || last == '>'); i++) {
        TimelineText text = timeline_source_line(timeline, file, line + i);
        for (size_t at = 0; at < text.len && at < CODE_MAX_LINE_BYTES; at++) {
            if (!strchr(" \t'\"`;", text.text[at])) {
                last = text.text[at];
                sum = crc32(sum, (const Bytef *)&last, 1);
            }
        }
    }
    return (uint32_t)sum;
}

uint32_t notes_walk_code(const NotesWalk *walk) {
    TraceSite site = trace_type_has_task(walk->event.type) ? owner_of(walk)->site : walk->statement;
    return site.file ? notes_code_at(walk->timeline, site.file, site.line) : 0;
}

/* Printed text and source text are left out of the detail: they are where typos get mended. */
NotesAnchor notes_anchor_of(const Timeline *timeline, uint32_t at) {
    NotesWalk walk = {.timeline = timeline};
    while (walk.position <= at)
        walk_read(&walk, timeline_event(timeline, walk.position));

    NotesAnchor anchor = {.type = walk.event.type};
    const TimelineTask *task = owner_of(&walk);
    if (task && anchor.type != TRACE_BEGIN && anchor.type != TRACE_FINISH) {
        bool named = task->name && task->kind != KIND_SCRIPT;
        anchor.callback =
            mem_strdup(named ? timeline_string(timeline, task->name) : trace_kind_word(task->kind));
    }
    const char *word = detail_word(&walk);
    if (word && *word)
        anchor.detail = mem_strdup(word);

    anchor.code = anchor.callback ? notes_walk_code(&walk) : 0;

    uint32_t end = MIN(timeline_count(timeline), at + NAMESAKE_SEARCH_EVENTS);
    for (walk = (NotesWalk){.timeline = timeline}; walk.position < end && !anchor.code_after;) {
        walk_read(&walk, timeline_event(timeline, walk.position));
        if (!notes_anchor_matches(&anchor, &walk))
            continue;
        uint32_t code = notes_walk_code(&walk);
        bool before = walk.position <= at + 1;
        anchor.occurrence += before;
        if (code == anchor.code)
            anchor.code_occurrence += before;
        else if (before)
            anchor.code_before = code;
        else
            anchor.code_after = code;
    }
    return anchor;
}
