#include "notes/anchor.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "notes/names.h"
#include "notes/typed.h"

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
    MAX_DIGITS = 9, /* any such number fits in 32 bits */
    CODE_MAX_LINES = 3,
    NAMESAKE_SEARCH_EVENTS = 100000,
    CODE_MAX_LINE_BYTES = 200,
};

static const char *const BLANKS = " \t";
static const char *const DIGITS = "0123456789";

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

static void add_not_an_event(Buf *out, const char *word) {
    lang_add(out, _("'{word}' is not an event: write \"@ CALLBACK: EVENT\" with one of {events}"),
             {"word", word},
             {"events", "begin, wait, enqueue, start, end, cancel, call, return, line, output, "
                        "error, drain, phase, clock, finish"});
}

/* Reads a number from 1 up. Returns 0 if there is none. */
static uint32_t take_number(const char **text) {
    size_t digits = strspn(*text, DIGITS);
    uint32_t number = digits && digits <= MAX_DIGITS ? (uint32_t)strtoul(*text, NULL, 10) : 0;
    if (number)
        *text += digits + strspn(*text + digits, BLANKS);
    return number;
}

/* EVENT DETAIL #OCCURRENCE */
static int parse_event(NotesAnchor *anchor, const char *text, Buf *error) {
    text += strspn(text, BLANKS);
    char *word = take_word(&text);
    *anchor = (NotesAnchor){.type = type_called(word), .occurrence = 1};
    if (anchor->type == TRACE_NONE)
        add_not_an_event(error, word ? word : text);
    free(word);
    if (anchor->type == TRACE_NONE)
        return -1;

    if (anchor->type == TRACE_LINE && isdigit((unsigned char)*text))
        anchor->line.line = take_number(&text);
    else if (*text != '#' && takes_detail(anchor->type))
        anchor->detail = take_word(&text);
    const char *mark = text;
    if (*mark == '#') {
        text++;
        anchor->occurrence = take_number(&text);
    }
    if (anchor->occurrence == 0)
        lang_add(error, _("'{text}' is not an occurrence: they count from #1"), {"text", mark});
    else if (*text != '\0' && takes_detail(anchor->type))
        lang_add(error,
                 _("unexpected '{text}' after the event: text with spaces goes in double quotes"),
                 {"text", text});
    else if (*text != '\0')
        lang_add(error, _("unexpected '{text}' after the event"), {"text", text});
    else
        return 0;
    notes_anchor_done(anchor);
    return -1;
}

/* The first `len` bytes of `text`, less any quotes around them. */
static char *callback_in(const char *text, size_t len) {
    while (len > 0 && strchr(BLANKS, text[len - 1]))
        len--;
    char *whole = mem_dup(text, len);
    const char *rest = whole;
    char *word = take_word(&rest);
    bool is_all = word && *rest == '\0';
    free(is_all ? whole : word);
    return is_all ? word : whole;
}

/* CALLBACK #OCCURRENCE */
static void parse_bare(NotesAnchor *anchor, const char *text) {
    const char *mark = strrchr(text, '#');
    const char *rest = mark ? mark + 1 : "";
    uint32_t occurrence = take_number(&rest);
    bool is_counted = occurrence && *rest == '\0';
    *anchor = (NotesAnchor){
        .callback = callback_in(text, is_counted ? (size_t)(mark - text) : strlen(text)),
        .is_bare = true,
        .type = TRACE_START,
        .occurrence = is_counted ? occurrence : 1};
}

static bool is_in_brackets(const char *text, const char *place) {
    int depth = 0;
    for (; text < place; text++)
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    return depth > 0;
}

/* A label may have colons of its own, as "timeout at db.js:3" has, so the one that ends it is the
 * first that an event follows. Another word after one is a mistake, unless it is in the label's
 * code, as in "() => log('got: x')". */
static int parse_in_full(NotesAnchor *anchor, const char *text, Buf *error) {
    if (parse_event(anchor, text, error) == 0)
        return 0;
    const char *rest = text;
    char *first = take_word(&rest);
    bool is_event = *rest != ':' && type_called(first) != TRACE_NONE;
    free(first);
    if (is_event || *text == '\0')
        return -1;
    buf_truncate(error, 0);
    Buf ignored = {0};
    for (const char *colon = strchr(rest, ':'); colon && !anchor->callback;
         colon = strchr(colon + 1, ':')) {
        bool is_word = isalpha((unsigned char)colon[1 + strspn(colon + 1, BLANKS)]);
        bool is_telling = is_word && !error->len && !is_in_brackets(text, colon);
        if (parse_event(anchor, colon + 1, is_telling ? error : &ignored) == 0)
            anchor->callback = callback_in(text, (size_t)(colon - text));
    }
    buf_done(&ignored);
    return anchor->callback ? 0 : -1;
}

/* A full-width sign is first taken for its ASCII twin, and then for part of a word. */
int notes_anchor_parse(NotesAnchor *anchor, const char *text, Buf *error) {
    Buf plain = {0};
    Buf mistake = {0};
    Buf ignored = {0};
    text += strspn(text, BLANKS);
    typed_add_plain(&plain, text, strlen(text));
    bool is_read = parse_in_full(anchor, buf_text(&plain), &mistake) == 0 ||
                   parse_in_full(anchor, text, &ignored) == 0;
    bool is_bare = !is_read && mistake.len == 0;
    if (is_bare)
        parse_bare(anchor, plain.data);
    else if (!is_read)
        buf_puts(error, mistake.data);
    buf_done(&plain);
    buf_done(&mistake);
    buf_done(&ignored);
    return is_read || is_bare ? 0 : -1;
}

bool notes_anchor_add_slip(Buf *out, const NotesAnchor *anchor) {
    if (!anchor->is_bare || anchor->occurrence > 1)
        return false;
    lang_add(
        out,
        _("'{word}' is neither an event nor a callback that runs: write \"@ CALLBACK: EVENT\", as "
          "in \"@ script: end\""),
        {"word", anchor->callback});
    return true;
}

static bool is_plain_word(const char *word) {
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_$.", *at))
            return false;
    return *word != '\0';
}

bool notes_anchor_has_label(const NotesAnchor *anchor) {
    return anchor->callback && !is_plain_word(anchor->callback);
}

static void add_word(Buf *out, const char *word) {
    if (is_plain_word(word)) {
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
    if (anchor->line.line)
        buf_printf(out, " %u", anchor->line.line);
    if (anchor->occurrence > 1)
        buf_printf(out, " #%u", anchor->occurrence);
}

void notes_anchor_done(NotesAnchor *anchor) {
    free(anchor->callback);
    free(anchor->detail);
    memset(anchor, 0, sizeof *anchor);
}

/* The frame of an API such as setTimeout has no site. */
static void follow_stack(NotesWalk *walk) {
    const TraceEvent *event = &walk->event;
    uint32_t top = MIN(walk->depth, NOTES_WALK_FRAMES);
    walk->function = top ? walk->functions[top - 1] : TIMELINE_NEVER;
    if (event->type == TRACE_CALL) {
        if (event->site.file)
            walk->function = walk->position;
        if (walk->depth++ < NOTES_WALK_FRAMES)
            walk->functions[top] = walk->function;
    } else if (event->type == TRACE_RETURN && walk->depth > 0) {
        walk->depth--;
    }
}

static void walk_read(NotesWalk *walk, TraceEvent event) {
    walk->event = event;
    follow_stack(walk);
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
    const TraceEvent *event = &walk->event;
    if (event->type == TRACE_CALL && !is_plain_word(detail))
        return names_fit_call(walk->timeline, walk->position - 1, names_is, detail);
    if (event->type == TRACE_PHASE && strcmp(detail, "idle/prepare") == 0)
        return event->phase == PHASE_IDLE;
    const char *word = detail_word(walk);
    if (word)
        return strcmp(word, detail) == 0;
    TimelineText text = {event->text, event->text_len};
    if (event->type == TRACE_LINE)
        text = timeline_source_line(walk->timeline, event->site.file, event->site.line);
    return typed_contains(text.text, text.len, detail);
}

static const TimelineTask *owner_of(const NotesWalk *walk) {
    bool known = walk->owner < timeline_task_count(walk->timeline);
    return known ? timeline_task(walk->timeline, walk->owner) : NULL;
}

static bool callback_matches(const NotesAnchor *anchor, const NotesWalk *walk) {
    const Timeline *timeline = walk->timeline;
    const char *callback = anchor->callback;
    if (anchor->is_function)
        return walk->function != TIMELINE_NEVER &&
               names_fit_call(timeline, walk->function, names_is, callback);
    const TimelineTask *task = owner_of(walk);
    return task && (strcmp(callback, timeline_string(timeline, task->name)) == 0 ||
                    strcmp(callback, trace_kind_word(task->kind)) == 0 ||
                    (notes_anchor_has_label(anchor) &&
                     names_fit_task(timeline, walk->owner, walk->position, names_is, callback)));
}

/* A function starts with its call, and ends with its return. */
static bool type_matches(const NotesAnchor *anchor, const NotesWalk *walk) {
    TraceType type = walk->event.type;
    if (anchor->is_function && anchor->type == TRACE_START)
        return type == TRACE_CALL && walk->function == walk->position - 1;
    if (anchor->is_function && (anchor->type == TRACE_END || anchor->type == TRACE_RETURN)) {
        uint32_t depth = walk->depth;
        return type == TRACE_RETURN && depth < NOTES_WALK_FRAMES &&
               (depth == 0 || walk->functions[depth - 1] != walk->function);
    }
    return type == anchor->type;
}

static bool line_matches(TraceSite line, TraceSite site) {
    return !line.line || (line.line == site.line && (!line.file || line.file == site.file));
}

bool notes_anchor_matches(const NotesAnchor *anchor, const NotesWalk *walk) {
    return type_matches(anchor, walk) && line_matches(anchor->line, walk->event.site) &&
           (!anchor->detail || detail_matches(anchor->detail, walk)) &&
           (!anchor->callback || callback_matches(anchor, walk));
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
