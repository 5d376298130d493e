/* From what the user typed to a moment of the trace. */
#include "report/why_subject.h"

#include "base/mem.h"
#include "base/text.h"
#include "words/label.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_LISTED = 12,
    /* A longer line is offered by its start, which finds it as well. */
    MAX_OFFERED_BYTES = 60,
};

typedef struct {
    const Timeline *timeline;
    TracePart part; /* the only one to look in, or 0 */
    TimelineText name;
    uint32_t wanted; /* which match, from 1; 0 for the only one */
    uint32_t count;
    uint32_t dropped; /* the matches in a past that is gone, which `wanted` counts too */
    WhySubject listed[MAX_LISTED];
    WhySubject chosen;
    WhySubject until;     /* if this is found… */
    uint32_t count_until; /* …which match it is */
    Buf label;            /* scratch */
} Search;

static bool is_within(const Timeline *timeline, WhySubject subject, TracePart part) {
    if (part == 0) {
        return true;
    }
    if (timeline_event(timeline, subject.event).type == TRACE_START) {
        return timeline_run_touches(timeline, timeline_run_around(timeline, subject.event), part);
    }
    return timeline_part_within(timeline, why_subject_part(timeline, subject), part);
}

/* Answers number the runs of an interval from the program's start. */
static uint32_t count_dropped_runs(const Timeline *timeline, WhySubject first) {
    TraceEvent event = timeline_event(timeline, first.event);
    return timeline_dropped(timeline) && event.type == TRACE_START && event.run ? event.run - 1 : 0;
}

static void found(Search *search, WhySubject subject) {
    if (!is_within(search->timeline, subject, search->part)) {
        return;
    }
    if (search->count == 0 && search->part == 0) {
        search->dropped = count_dropped_runs(search->timeline, subject);
    }
    if (search->count < MAX_LISTED) {
        search->listed[search->count] = subject;
    }
    search->count++;
    if (subject.event == search->until.event && subject.offset == search->until.offset) {
        search->count_until = search->count;
    }
    if (search->dropped + search->count == search->wanted || search->count == 1) {
        search->chosen = subject;
    }
}

static TimelineText trimmed(TimelineText text) {
    while (text.len > 0 && isspace((unsigned char)text.text[text.len - 1])) {
        text.len--;
    }
    while (text.len > 0 && isspace((unsigned char)text.text[0])) {
        text = (TimelineText){text.text + 1, text.len - 1};
    }
    return text;
}

static bool is_name(const Search *search, const char *text, size_t len) {
    return len == search->name.len && memcmp(text, search->name.text, len) == 0;
}

static bool is_named(const Search *search, TraceString string) {
    const char *text = timeline_string(search->timeline, string);
    return is_name(search, text, strlen(text));
}

/* Moves to the next line of the console. `nth` and `line` start as zeros. */
static bool next_line(const Timeline *timeline, uint32_t *nth, WhySubject *line) {
    if (*nth > 0) {
        line->offset += (uint32_t)why_subject_line(timeline, *line).len + 1;
        if (line->offset < timeline_event(timeline, line->event).text_len) {
            return true;
        }
    }
    if (*nth == timeline_console_count(timeline)) {
        return false;
    }
    *line = (WhySubject){timeline_console_event(timeline, (*nth)++), 0};
    return true;
}

static void seek_lines(Search *search, bool whole) {
    WhySubject line = {0};
    for (uint32_t nth = 0; next_line(search->timeline, &nth, &line);) {
        TimelineText text = trimmed(why_subject_line(search->timeline, line));
        if (whole ? is_name(search, text.text, text.len)
                  : memmem(text.text, text.len, search->name.text, search->name.len) != NULL) {
            found(search, line);
        }
    }
}

static void seek_whole_lines(Search *search) {
    seek_lines(search, true);
}

static void seek_parts_of_lines(Search *search) {
    seek_lines(search, false);
}

static void add_runs(Search *search, TraceTask id) {
    const TimelineTask *task = timeline_task(search->timeline, id);
    if (task->first_run == TIMELINE_NEVER) {
        found(search, (WhySubject){task->created_at, 0});
    }
    for (uint32_t run = task->first_run; run != TIMELINE_NEVER;) {
        found(search, (WhySubject){timeline_run(search->timeline, run)->started_at, 0});
        run = timeline_run(search->timeline, run)->next;
    }
}

/* The number that ends `text` after `mark`, with the length of what precedes the mark. */
static bool split_number(TimelineText text, char mark, size_t *rest_len, uint32_t *number) {
    size_t start = text.len;
    while (start > 0 && isdigit((unsigned char)text.text[start - 1])) {
        start--;
    }
    if (start == 0 || start == text.len || text.text[start - 1] != mark) {
        return false;
    }
    unsigned long long value = strtoull(text.text + start, NULL, 10);
    *number = value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
    *rest_len = start - 1;
    return true;
}

static bool is_scratch_label(const Search *search, TraceTask task) {
    if (is_name(search, buf_text(&search->label), search->label.len)) {
        return true;
    }
    /* Answers call these by a phrase, which may be given back. */
    TraceKind kind = timeline_task(search->timeline, task)->kind;
    if (kind != KIND_AWAIT && kind != KIND_SCRIPT) {
        return false;
    }
    Buf phrase = {0};
    lang_add(&phrase, kind == KIND_AWAIT ? _("the rest of {function}") : _("the main script"),
             {"function", buf_text(&search->label)});
    /* It has a capital where it opens a sentence, but the name in it is exact. */
    TimelineText name = search->name;
    bool same = phrase.len == name.len && strncasecmp(phrase.data, name.text, name.len) == 0 &&
                memmem(name.text, name.len, buf_text(&search->label), search->label.len);
    buf_done(&phrase);
    return same;
}

static bool is_labelled(Search *search, TraceTask task) {
    buf_truncate(&search->label, 0);
    label_add_task_handle(&search->label, search->timeline, task);
    if (is_scratch_label(search, task)) {
        return true;
    }
    buf_truncate(&search->label, 0);
    label_add_task(&search->label, search->timeline, task, TIMELINE_NEVER);
    return is_scratch_label(search, task);
}

/* "handler@12" as answers write it, whatever the words before the id. */
static void seek_labelled_id(Search *search) {
    size_t label_len;
    uint32_t task;
    if (split_number(search->name, '@', &label_len, &task) &&
        task < timeline_task_count(search->timeline)) {
        add_runs(search, task);
    }
}

static void seek_id(Search *search) {
    if (search->name.text[0] == '@') {
        seek_labelled_id(search);
    }
}

typedef bool TaskTest(Search *search, TraceTask task);

/* Callbacks in the order they ran, then those that never did. The user's own hide any of Node's. */
static void seek_tasks(Search *search, TaskTest *fits) {
    const Timeline *timeline = search->timeline;
    for (int internal = 0; internal <= 1 && search->count == 0; internal++) {
        for (uint32_t i = 0; i < timeline_run_count(timeline); i++) {
            const TimelineRun *run = timeline_run(timeline, i);
            if (timeline_task(timeline, run->task)->internal == internal &&
                fits(search, run->task)) {
                found(search, (WhySubject){run->started_at, 0});
            }
        }
        for (TraceTask id = 0; id < timeline_task_count(timeline); id++) {
            const TimelineTask *task = timeline_task(timeline, id);
            if (task->first_run == TIMELINE_NEVER && task->internal == internal &&
                fits(search, id)) {
                add_runs(search, id);
            }
        }
    }
}

/* A name means the same in every language. */
static void seek_callbacks(Search *search) {
    const Language *shown = lang_use(ENGLISH);
    seek_tasks(search, is_labelled);
    lang_use(shown);
}

/* But one that means nothing else may have been read off the screen. */
static void seek_translated_labels(Search *search) {
    if (lang_current() != ENGLISH) {
        seek_tasks(search, is_labelled);
    }
}

/* Whether the name is "app.js:12" for this site, with as much of the path as the user liked. */
static bool is_at(const Search *search, TraceSite site) {
    size_t len;
    uint32_t line;
    if (!split_number(search->name, ':', &len, &line) || site.file == 0 || site.line != line) {
        return false;
    }
    const char *path = timeline_string(search->timeline, site.file);
    const char *tail = path + strlen(path) - (len < strlen(path) ? len : strlen(path));
    return len > 0 && strncmp(tail, search->name.text, len) == 0 &&
           (tail == path || tail[-1] == '/');
}

/* Jobs of the engine's own share the line of the then() that they serve. */
static bool is_scheduled_at(Search *search, TraceTask id) {
    const TimelineTask *task = timeline_task(search->timeline, id);
    bool hidden = (task->kind == KIND_PROMISE || task->kind == KIND_THENABLE) && task->name == 0 &&
                  task->function_site.file == 0;
    return !task->internal && !hidden && is_at(search, task->site);
}

/* What a line printed, or else the callbacks that it scheduled. */
static void seek_place(Search *search) {
    size_t len;
    uint32_t number;
    if (!split_number(search->name, ':', &len, &number)) {
        return;
    }
    for (uint32_t nth = 0; nth < timeline_console_count(search->timeline); nth++) {
        WhySubject line = {timeline_console_event(search->timeline, nth), 0};
        if (is_at(search, why_subject_site(search->timeline, line))) {
            found(search, line);
        }
    }
    seek_tasks(search, is_scheduled_at);
}

static void seek_calls(Search *search) {
    for (uint32_t at = 0, count = timeline_count(search->timeline); at < count; at++) {
        TraceEvent event = timeline_event(search->timeline, at);
        if (event.type == TRACE_CALL && !event.resumed && event.site.file != 0 &&
            is_named(search, event.name)) {
            found(search, (WhySubject){at, 0});
        }
    }
}

/* The first way of reading the name that finds anything is the one that counts. */
static Search seek(const Timeline *timeline, TracePart part, TimelineText name, uint32_t wanted) {
    static void (*const readings[])(Search *) = {
        seek_id,    seek_whole_lines,    seek_callbacks,   seek_calls,
        seek_place, seek_parts_of_lines, seek_labelled_id, seek_translated_labels};
    Search search = {.timeline = timeline, .part = part, .name = name, .wanted = wanted};
    for (size_t i = 0; i < COUNT_OF(readings) && search.count == 0 && name.len > 0; i++) {
        readings[i](&search);
    }
    buf_done(&search.label);
    return search;
}

WhySubject why_find_alike(const Timeline *timeline, WhySubject subject, const Timeline *other) {
    bool is_call = why_subject_kind(timeline, subject) == SUBJECT_CALL;
    const char *called = timeline_string(timeline, timeline_event(timeline, subject.event).name);
    TimelineText name = is_call ? (TimelineText){called, strlen(called)}
                                : trimmed(why_subject_line(timeline, subject));
    void (*reading)(Search *) = is_call ? seek_calls : seek_whole_lines;
    Search here = {.timeline = timeline, .name = name, .until = subject};
    reading(&here);
    Search there = {.timeline = other, .name = name, .wanted = here.count_until};
    reading(&there);
    return there.count >= there.wanted && there.count > 0 ? there.chosen
                                                          : (WhySubject){TIMELINE_NEVER, 0};
}

/* What tells one run of a function from another better than its time: what it printed. NULL if
 * it printed nothing. */
static const char *first_output(Phrases *words, uint32_t start) {
    const Timeline *timeline = words->timeline;
    for (uint32_t at = start + 1; at < timeline_count(timeline); at++) {
        TraceType type = timeline_event(timeline, at).type;
        if (type == TRACE_OUTPUT) {
            TimelineText line = why_subject_line(timeline, (WhySubject){at, 0});
            return phrase_text(words, line.text, line.len);
        }
        if (type == TRACE_END) {
            break;
        }
    }
    return NULL;
}

static const char *describe(Phrases *words, WhySubject subject) {
    const Timeline *timeline = words->timeline;
    TraceEvent event = timeline_event(timeline, subject.event);
    uint32_t around = timeline_run_around(timeline, subject.event);
    const char *when = phrase_duration(words, event.time_us);
    if (why_subject_kind(timeline, subject) == SUBJECT_CALLBACK) {
        const char *output = event.type == TRACE_START ? first_output(words, subject.event) : NULL;
        const char *text = output ? _("@{id}, scheduled{at}, ran at {time}, printed \"{text}\"")
                           : event.type == TRACE_START ? _("@{id}, scheduled{at}, ran at {time}")
                                                       : _("@{id}, scheduled{at}, never ran");
        return phrase_say(words, text, {"id", NUMBER(event.task)},
                          {"at", phrase_at(words, timeline_task(timeline, event.task)->site)},
                          {"time", when}, {"text", output});
    }
    const TimelineRun *run = around != TIMELINE_NEVER ? timeline_run(timeline, around) : NULL;
    const char *by = run != NULL ? phrase_run(words, run->task, run->run) : _("the host");
    if (event.type == TRACE_CALL) {
        return phrase_say(words, _("called during {callback}, at {time}"), {"callback", by},
                          {"time", when});
    }
    TimelineText line = why_subject_line(timeline, subject);
    return phrase_say(words, _("\"{text}\", printed by {callback} at {time}"),
                      {"text", phrase_text(words, line.text, line.len)}, {"callback", by},
                      {"time", when});
}

static void add_candidate(Buf *error, const char *name, const char *description) {
    buf_puts(error, "\n  ");
    text_add_shell_word(error, name);
    buf_printf(error, "%s%s", *description != '\0' ? "   " : "", description);
}

static void list_matches(Buf *error, const Search *search) {
    Phrases words = {.timeline = search->timeline};
    const char *name = phrase_printf(&words, "%.*s", (int)search->name.len, search->name.text);
    lang_add(error,
             P_("'{name}' matches {count} moment; say which:",
                "'{name}' matches {count} moments; say which:", search->count),
             {"name", name}, {"count", NUMBER(search->count)});
    for (uint32_t i = 0; i < search->count && i < MAX_LISTED; i++) {
        add_candidate(error, phrase_printf(&words, "%s#%u", name, search->dropped + i + 1),
                      describe(&words, search->listed[i]));
    }
    if (search->count > MAX_LISTED) {
        buf_puts(error, "\n  ");
        lang_add(error, _("and so on, up to #{last}"),
                 {"last", NUMBER(search->dropped + search->count)});
    }
    phrase_done(&words);
}

/* Distinct names to offer. */
typedef struct {
    Buf *error;
    Phrases words;
    const char *names[MAX_LISTED];
    size_t count;
    bool overflowed;
    const char *like; /* which they must contain, in capitals or not */
} Offer;

static bool contains(TimelineText text, const char *part) {
    size_t len = strlen(part);
    for (size_t at = 0; at + len <= text.len; at++) {
        if (strncasecmp(text.text + at, part, len) == 0) {
            return true;
        }
    }
    return false;
}

static void offer_name(Offer *offer, const char *heading, TimelineText name) {
    if (!contains(name, offer->like)) {
        return;
    }
    for (size_t i = 0; i < offer->count; i++) {
        if (strlen(offer->names[i]) == name.len &&
            memcmp(offer->names[i], name.text, name.len) == 0) {
            return;
        }
    }
    if (offer->count == MAX_LISTED) {
        buf_printf(offer->error, "\n  %s", _("and more: loopscope trace lists them all"));
        offer->overflowed = true;
    } else if (name.len > 0) {
        if (offer->count == 0) {
            buf_printf(offer->error, "\n%s", heading);
        }
        offer->names[offer->count] = phrase_printf(&offer->words, "%.*s", (int)name.len, name.text);
        add_candidate(offer->error, offer->names[offer->count++], "");
    }
}

/* As much of a line as can be typed back: up to a control character, and not too long. */
static TimelineText typable(TimelineText line) {
    size_t len = 0;
    while (len < line.len && len < MAX_OFFERED_BYTES && !iscntrl((unsigned char)line.text[len])) {
        len += (size_t)text_next(line.text + len, line.len - len).len_bytes;
    }
    return (TimelineText){line.text, len};
}

static void list_names(Buf *error, const Timeline *timeline, TracePart part, const char *like) {
    Offer offer = {.error = error, .like = like, .words = {.timeline = timeline}};
    WhySubject line = {0};
    for (uint32_t nth = 0; !offer.overflowed && next_line(timeline, &nth, &line);) {
        if (is_within(timeline, line, part)) {
            offer_name(&offer, _("Printed lines:"),
                       typable(trimmed(why_subject_line(timeline, line))));
        }
    }
    offer.count = 0;
    offer.overflowed = false;
    Buf label = {0};
    for (TraceTask task = 0; !offer.overflowed && task < timeline_task_count(timeline); task++) {
        const TimelineTask *known = timeline_task(timeline, task);
        if (!known->internal && timeline_part_within(timeline, known->part, part)) {
            buf_truncate(&label, 0);
            const Language *shown = lang_use(ENGLISH); /* it is to be copied into a command */
            label_add_task(&label, timeline, task, TIMELINE_NEVER);
            lang_use(shown);
            offer_name(&offer, _("Callbacks:"), (TimelineText){buf_text(&label), label.len});
        }
    }
    buf_done(&label);
    phrase_done(&offer.words);
}

/* Offers what is nearly the name, or failing that everything. */
static void list_unknown(Buf *error, const Timeline *timeline, TracePart part, const char *name) {
    const char *scope = !part                                              ? _("this run")
                        : timeline_part(timeline, part)->kind == PART_TEST ? _("this test")
                                                                           : _("this request");
    lang_add(
        error,
        timeline_is_complete(timeline) && !timeline_dropped(timeline)
            ? _("nothing in {part} printed '{name}' or has that name.")
            : _("nothing in {part}, as far as the trace goes, printed '{name}' or has that name."),
        {"part", scope}, {"name", name});
    size_t len = error->len;
    list_names(error, timeline, part, name);
    if (error->len == len) {
        list_names(error, timeline, part, "");
    }
}

/* Where `foo` opens by printing "foo", both readings are of one moment, and its name reads best. */
static WhySubject as_callback(const Search *search) {
    const Timeline *timeline = search->timeline;
    WhySubject line = search->chosen;
    uint32_t index = timeline_run_around(timeline, line.event);
    if (why_subject_kind(timeline, line) != SUBJECT_LINE || line.offset != 0 ||
        index == TIMELINE_NEVER) {
        return line;
    }
    const TimelineRun *run = timeline_run(timeline, index);
    for (uint32_t at = run->started_at + 1; at < line.event; at++) {
        TraceType type = timeline_event(timeline, at).type;
        if (type == TRACE_OUTPUT || type == TRACE_START) {
            return line;
        }
    }
    bool named = is_named(search, timeline_task(timeline, run->task)->name);
    return named ? (WhySubject){run->started_at, 0} : line;
}

WhyMatch why_find(const Timeline *timeline, TracePart part, const char *name, WhySubject *subject,
                  Buf *error) {
    if (timeline_run_count(timeline) == 0) {
        buf_puts(error, _("nothing ran, so there is nothing to explain"));
        return WHY_UNKNOWN;
    }
    TimelineText text = trimmed((TimelineText){name, strlen(name)});
    Search search = seek(timeline, part, text, 0);
    uint32_t wanted;
    if (search.count == 0 && split_number(text, '#', &text.len, &wanted) && wanted > 0) {
        search = seek(timeline, part, text, wanted);
    }
    if (search.count == 0) {
        list_unknown(error, timeline, part, name);
        return WHY_UNKNOWN;
    }
    bool is_there =
        search.wanted > search.dropped && search.wanted - search.dropped <= search.count;
    if (search.wanted == 0 ? search.count > 1 : !is_there) {
        list_matches(error, &search);
        return WHY_AMBIGUOUS;
    }
    *subject = as_callback(&search);
    return WHY_FOUND;
}

int why_resolve(const Timeline *timeline, const char *name, WhySubject *subject, Buf *error) {
    return why_find(timeline, 0, name, subject, error) == WHY_FOUND ? 0 : -1;
}
