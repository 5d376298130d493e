#include "notes/notes.h"

#include "base/jsontext.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/lang.h"
#include "notes/anchor.h"
#include "notes/answer.h"
#include "notes/syntax.h"
#include "notes/translate.h"
#include "words/label.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NOTES = 1000, /* each is tried against every event until it matches */
    EXCERPT_COLS = 60,
};

typedef struct {
    NotesAnchor anchor;
    Note note;
    uint32_t seen;   /* the anchor's occurrences so far */
    bool by_code;    /* the anchor's code is still in the source, so only its events count */
    TraceSite place; /* of its "@" line; none for a note written in the viewer */
} Entry;

typedef struct {
    TraceString file;
    uint32_t first_line, last_line;
} Block;

struct Notes {
    const Timeline *timeline;
    NotesHeader header;
    NotesWalk walk;
    uint32_t sources_read;
    char *record; /* the notes record as it was read */
    Entry *entries;
    size_t entry_count, entry_capacity;
    size_t unplaced_count;
    size_t *shown; /* indexes of entries, in the order of their events */
    size_t shown_count, shown_capacity;
    Block *blocks;
    size_t block_count, block_capacity;
    Buf mistakes;
    size_t mistake_count;
    bool is_final; /* the trace has finished, and all that waited for that is done */
};

static void add_problem(const Notes *notes, Buf *out, TraceSite place, const char *message) {
    const char *file = place.file ? timeline_string(notes->timeline, place.file) : _("saved notes");
    text_add_safe(out, file, strlen(file));
    if (place.file)
        buf_printf(out, ":%u", place.line);
    buf_puts(out, ": ");
    text_add_safe(out, message, strlen(message));
    buf_putc(out, '\n');
}

static void add_mistake(Notes *notes, TraceSite place, const char *message) {
    add_problem(notes, &notes->mistakes, place, message);
    notes->mistake_count++;
}

/* Returns it, or NULL if it has a mistake. */
static Entry *add_entry(Notes *notes, const char *anchor, NotesSpan body, TraceSite place) {
    Entry entry = {.place = place};
    Buf error = {0};
    if (notes->entry_count == MAX_NOTES)
        lang_add(&error, _("a walkthrough can have at most {most} notes"),
                 {"most", NUMBER(MAX_NOTES)});
    if (error.len || notes_anchor_parse(&entry.anchor, anchor, &error) != 0 ||
        notes_parse_body(&entry.note, body, &place.line, &error) != 0) {
        add_mistake(notes, place, buf_text(&error));
        notes_anchor_done(&entry.anchor);
        buf_done(&error);
        return NULL;
    }
    entry.anchor.line.file = place.file;
    notes->entries =
        mem_reserve(notes->entries, &notes->entry_capacity, notes->entry_count + 1, sizeof entry);
    notes->entries[notes->entry_count] = entry;
    return &notes->entries[notes->entry_count++];
}

static void read_block(Notes *notes, TraceString file, NotesSpan inside) {
    Buf error = {0};
    TraceSite place = {.file = file};
    if (notes_parse_header(&notes->header, notes_take_section(&inside), &place.line, &error) != 0)
        add_mistake(notes, place, buf_text(&error));
    buf_done(&error);
    for (NotesSpan line; notes_take_line(&inside, &line);) {
        notes_take_prefix(&line, "@");
        char *anchor = mem_dup(line.text, line.len);
        place.line = line.line;
        add_entry(notes, anchor, notes_take_section(&inside), place);
        free(anchor);
    }
}

/* Returns whether the file has any notes. */
static bool read_source(Notes *notes, TraceString file) {
    TimelineText source = timeline_source(notes->timeline, file);
    size_t blocks_before = notes->block_count;
    for (NotesSpan rest = notes_span(source.text, source.len), inside;
         notes_take_block(&rest, &inside);) {
        notes->blocks = mem_reserve(notes->blocks, &notes->block_capacity, notes->block_count + 1,
                                    sizeof(Block));
        notes->blocks[notes->block_count++] = (Block){file, inside.line - 1, rest.line};
        read_block(notes, file, inside);
    }
    return notes->block_count > blocks_before;
}

static void read_item(Notes *notes, json_t *item) {
    const char *anchor = NULL;
    const char *body = NULL;
    json_int_t code[4] = {0};
    if (json_unpack(item, "{sssss?[IIII]}", "at", &anchor, "text", &body, "code", &code[0],
                    &code[1], &code[2], &code[3]) != 0) {
        add_mistake(notes, (TraceSite){0}, _("one of them is damaged and cannot be read"));
        return;
    }
    Entry *entry = add_entry(notes, anchor, notes_span(body, strlen(body)), (TraceSite){0});
    if (entry) {
        entry->anchor.code = (uint32_t)code[0];
        entry->anchor.code_occurrence = (uint32_t)code[1];
        entry->anchor.code_before = (uint32_t)code[2];
        entry->anchor.code_after = (uint32_t)code[3];
    }
}

/* The record is {"title": …, "notes": [{"at": anchor, "text": body, "code": […]}, …]}, with the
 * anchor's four `code` fields in that list. */
static void read_record(Notes *notes) {
    TimelineText text = timeline_notes(notes->timeline);
    free(notes->record);
    notes->record = mem_dup(text.len ? text.text : "", text.len);
    if (text.len == 0)
        return;
    json_t *record = json_loads(notes->record, 0, NULL);
    const json_t *items = json_object_get(record, "notes");
    if (!json_is_array(items))
        add_mistake(notes, (TraceSite){0}, _("they are damaged and cannot be read"));
    const char *title = json_string_value(json_object_get(record, "title"));
    if (title) {
        free(notes->header.title);
        notes->header.title = mem_strdup(title);
    }
    for (size_t i = 0; i < json_array_size(items); i++)
        read_item(notes, json_array_get(items, i));
    json_decref(record);
}

static bool seeks_code(const Entry *entry) {
    return entry->anchor.code && !entry->by_code;
}

/* Returns whether the file has the code of any note that was without it so far. */
static bool find_code(Notes *notes, TraceString file) {
    size_t sought = 0;
    for (size_t i = 0; i < notes->entry_count; i++)
        sought += seeks_code(&notes->entries[i]);
    size_t found = 0;
    uint32_t lines = timeline_source_line_count(notes->timeline, file);
    for (uint32_t line = 1; found < sought && line <= lines; line++) {
        uint32_t code = notes_code_at(notes->timeline, file, line);
        for (size_t i = 0; i < notes->entry_count; i++) {
            Entry *entry = &notes->entries[i];
            if (seeks_code(entry) && entry->anchor.code == code) {
                entry->by_code = true;
                found++;
            }
        }
    }
    return found > 0;
}

static void forget(Notes *notes) {
    for (size_t i = 0; i < notes->entry_count; i++) {
        notes_anchor_done(&notes->entries[i].anchor);
        notes_body_done(&notes->entries[i].note);
    }
    notes_header_done(&notes->header);
    buf_done(&notes->mistakes);
    free(notes->record);
    free(notes->entries);
    free(notes->shown);
    free(notes->blocks);
    const Timeline *timeline = notes->timeline;
    memset(notes, 0, sizeof *notes);
    notes->timeline = notes->walk.timeline = timeline;
}

/* The viewer's notes are read last, so that they can take the place of the script's. */
static void read_all(Notes *notes) {
    forget(notes);
    while (notes->sources_read < timeline_source_count(notes->timeline))
        read_source(notes, timeline_source_file(notes->timeline, notes->sources_read++));
    for (size_t i = 0; i < notes->entry_count; i++)
        notes_translate_note(&notes->entries[i].note, &notes->header);
    notes_translate_header(&notes->header);
    read_record(notes);
    for (uint32_t i = 0; i < notes->sources_read; i++)
        find_code(notes, timeline_source_file(notes->timeline, i));
    notes->unplaced_count = notes->entry_count;
}

static bool is_stale(Notes *notes) {
    while (notes->sources_read < timeline_source_count(notes->timeline)) {
        TraceString file = timeline_source_file(notes->timeline, notes->sources_read++);
        if (read_source(notes, file) || find_code(notes, file))
            return true;
    }
    TimelineText record = timeline_notes(notes->timeline);
    return !notes->record || record.len != strlen(notes->record) ||
           (record.len > 0 && memcmp(record.text, notes->record, record.len) != 0);
}

static void place_entry(Notes *notes, size_t index) {
    Entry *entry = &notes->entries[index];
    entry->note.at = notes->walk.position - 1;
    notes->unplaced_count--;
    /* The script's notes on this event were placed first, and give way to the viewer's. */
    while (!entry->place.file && notes->shown_count > notes_before(notes, entry->note.at) &&
           notes->entries[notes->shown[notes->shown_count - 1]].place.file)
        notes->shown_count--;
    if (*entry->note.written == '\0')
        return;
    notes->shown =
        mem_reserve(notes->shown, &notes->shown_capacity, notes->shown_count + 1, sizeof(size_t));
    notes->shown[notes->shown_count++] = index;
}

/* Counts the walk's event if it is one of the entry's, and returns whether it is the very one. */
static bool arrives(Entry *entry, const NotesWalk *walk) {
    const NotesAnchor *anchor = &entry->anchor;
    if (entry->note.at != TIMELINE_NEVER || !notes_anchor_matches(anchor, walk))
        return false;
    if (entry->by_code)
        return notes_walk_code(walk) == anchor->code && ++entry->seen == anchor->code_occurrence;
    if (++entry->seen != anchor->occurrence)
        return false;
    uint32_t code = anchor->code ? notes_walk_code(walk) : 0;
    return !code || (code != anchor->code_before && code != anchor->code_after);
}

static void walk_on(Notes *notes) {
    while (notes->unplaced_count > 0 && notes_walk_next(&notes->walk)) {
        for (size_t i = 0; i < notes->entry_count; i++)
            if (arrives(&notes->entries[i], &notes->walk))
                place_entry(notes, i);
    }
}

static void walk_again(Notes *notes) {
    for (size_t i = 0; i < notes->entry_count; i++) {
        notes->entries[i].note.at = TIMELINE_NEVER;
        notes->entries[i].seen = 0;
    }
    notes->shown_count = 0;
    notes->unplaced_count = notes->entry_count;
    notes->walk = (NotesWalk){.timeline = notes->timeline};
    walk_on(notes);
}

/* Only now is it known what every label is, and that a name is no callback's. */
static void place_for_good(Notes *notes) {
    bool has_label = false;
    for (size_t i = 0; i < notes->entry_count; i++)
        has_label = has_label || notes_anchor_has_label(&notes->entries[i].anchor);
    (has_label ? walk_again : walk_on)(notes);
    bool has_function = false;
    for (size_t i = 0; i < notes->entry_count; i++) {
        Entry *entry = &notes->entries[i];
        entry->anchor.is_function = entry->place.file && entry->anchor.callback && !entry->seen;
        has_function = has_function || entry->anchor.is_function;
    }
    if (has_function)
        walk_again(notes);
}

static void report_if_unplaced(Notes *notes, const Entry *entry) {
    const char *written = entry->note.written;
    if (entry->note.at != TIMELINE_NEVER || *written == '\0')
        return;
    bool is_cut = timeline_is_cut(notes->timeline);
    Buf message = {0};
    if (is_cut || !notes_anchor_add_slip(&message, &entry->anchor)) {
        Buf anchor = {0};
        Buf excerpt = {0};
        notes_anchor_add(&anchor, &entry->anchor);
        text_add_clipped(&excerpt, written, strcspn(written, "\n"), EXCERPT_COLS);
        lang_add(&message,
                 is_cut ? _("the trace is cut off before anything matches \"@ {anchor}\", so this "
                            "note is not shown: {note}")
                        : _("nothing in this run matches \"@ {anchor}\", so this note is not "
                            "shown: {note}"),
                 {"anchor", anchor.data}, {"note", buf_text(&excerpt)});
        buf_done(&anchor);
        buf_done(&excerpt);
    }
    add_mistake(notes, entry->place, buf_text(&message));
    buf_done(&message);
}

static void report_if_doubtful(Notes *notes, const Entry *entry) {
    TraceTask next = 0;
    if (!notes_answer_is_doubtful(notes->timeline, &entry->note, &next))
        return;
    const char *marked = entry->note.choices[entry->note.answer];
    Buf answer = {0};
    Buf label = {0};
    Buf message = {0};
    text_add_clipped(&answer, marked, strlen(marked), EXCERPT_COLS);
    label_add_task(&label, notes->timeline, next, TIMELINE_NEVER);
    lang_add(&message,
             next ? _("the marked answer is \"{answer}\", but {task} runs next. If the question is "
                      "about something else, mark it [x!]")
                  : _("the marked answer is \"{answer}\", but no callback runs after this. If the "
                      "question is about something else, mark it [x!]"),
             {"answer", buf_text(&answer)}, {"task", label.data});
    add_mistake(notes, entry->place, buf_text(&message));
    buf_done(&answer);
    buf_done(&label);
    buf_done(&message);
}

void notes_update(Notes *notes) {
    if (is_stale(notes))
        read_all(notes);
    if (!timeline_finish(notes->timeline)) {
        walk_on(notes);
    } else if (!notes->is_final) {
        notes->is_final = true;
        place_for_good(notes);
        for (size_t i = 0; i < notes->entry_count; i++)
            report_if_unplaced(notes, &notes->entries[i]);
        for (size_t i = 0; i < notes->shown_count; i++)
            report_if_doubtful(notes, &notes->entries[notes->shown[i]]);
    }
}

Notes *notes_new(const Timeline *timeline) {
    Notes *notes = mem_alloc(1, sizeof *notes);
    notes->timeline = timeline;
    notes_update(notes);
    return notes;
}

void notes_free(Notes *notes) {
    if (notes)
        forget(notes);
    free(notes);
}

const NotesHeader *notes_header(const Notes *notes) {
    return &notes->header;
}

size_t notes_count(const Notes *notes) {
    return notes->shown_count;
}

const Note *notes_get(const Notes *notes, size_t nth) {
    return &notes->entries[notes->shown[nth]].note;
}

size_t notes_before(const Notes *notes, uint32_t position) {
    size_t count = notes->shown_count;
    while (count > 0 && notes_get(notes, count - 1)->at >= position)
        count--;
    return count;
}

const char *notes_chapter(const Notes *notes, uint32_t position) {
    for (size_t count = notes_before(notes, position); count > 0; count--)
        if (notes_get(notes, count - 1)->chapter)
            return notes_get(notes, count - 1)->chapter;
    return NULL;
}

bool notes_may_grow(const Notes *notes) {
    return !notes->is_final && (notes->sources_read == 0 || notes->unplaced_count > 0);
}

size_t notes_add_problems(const Notes *notes, Buf *out) {
    buf_puts(out, buf_text(&notes->mistakes));
    return notes->mistake_count;
}

void notes_print_problems(const Notes *notes, FILE *out) {
    Buf problems = {0};
    notes_add_problems(notes, &problems);
    fputs(buf_text(&problems), out);
    buf_done(&problems);
}

TimelineText notes_source_line(const Notes *notes, TraceString file, uint32_t line) {
    TimelineText text = timeline_source_line(notes->timeline, file, line);
    for (size_t i = 0; i < notes->block_count; i++) {
        const Block *block = &notes->blocks[i];
        if (block->file != file || line < block->first_line || line > block->last_line)
            continue;
        const char *end = line == block->last_line ? memmem(text.text, text.len, "*/", 2) : NULL;
        size_t hidden = end ? (size_t)(end + 2 - text.text) : text.len;
        while (hidden < text.len && isblank((unsigned char)text.text[hidden]))
            hidden++;
        text = (TimelineText){text.text + hidden, text.len - hidden};
    }
    return text;
}

static bool is_blank(TimelineText line) {
    while (line.len > 0 && isblank((unsigned char)line.text[line.len - 1]))
        line.len--;
    return line.len == 0;
}

uint32_t notes_source_line_count(const Notes *notes, TraceString file) {
    uint32_t count = timeline_source_line_count(notes->timeline, file);
    while (notes->block_count > 0 && count > 0 && is_blank(notes_source_line(notes, file, count)))
        count--;
    return count;
}

static void append_item(json_t *items, const NotesAnchor *anchor, const char *written) {
    Buf at = {0};
    notes_anchor_add(&at, anchor);
    json_array_append_new(
        items, json_pack("{sosos[IIII]}", "at", jsontext_string(at.data, at.len), "text",
                         jsontext_string(written, strlen(written)), "code",
                         (json_int_t)anchor->code, (json_int_t)anchor->code_occurrence,
                         (json_int_t)anchor->code_before, (json_int_t)anchor->code_after));
    buf_done(&at);
}

/* The viewer's notes with that of event `at` replaced. Those that match nothing are kept. */
static json_t *items_with(const Notes *notes, uint32_t at, const char *written) {
    json_t *items = mem_check(json_array());
    bool hides_script_note = false;
    for (size_t i = 0; i < notes->entry_count; i++) {
        const Entry *entry = &notes->entries[i];
        if (entry->note.at == at)
            hides_script_note = hides_script_note || entry->place.file;
        else if (!entry->place.file)
            append_item(items, &entry->anchor, entry->note.written);
    }
    if (*written || hides_script_note) {
        NotesAnchor anchor = notes_anchor_of(notes->timeline, at);
        append_item(items, &anchor, written);
        notes_anchor_done(&anchor);
    }
    return items;
}

int notes_write(Notes *notes, Timeline *timeline, uint32_t at, const char *written, Buf *error) {
    NotesSpan body = notes_span(written, strlen(written));
    NotesSpan after_title = body;
    NotesSpan title;
    bool titled = notes_take_line(&after_title, &title) && notes_take_prefix(&title, "title:");
    Note note;
    uint32_t line = 0;
    Buf mistake = {0};
    if (notes_parse_body(&note, titled ? after_title : body, &line, &mistake) != 0) {
        lang_add(error, _("{mistake} (line {line})"), {"mistake", mistake.data},
                 {"line", NUMBER(line)});
        buf_done(&mistake);
        return -1;
    }

    json_t *old = json_loads(notes->record, 0, NULL);
    json_t *name = titled ? (title.len ? jsontext_string(title.text, title.len) : NULL)
                          : json_incref(json_object_get(old, "title"));
    json_t *record =
        json_pack("{so*so}", "title", name, "notes", items_with(notes, at, note.written));
    char *text = mem_check(json_dumps(record, JSON_COMPACT));
    TraceEvent event = {.type = TRACE_NOTES, .text = text, .text_len = strlen(text)};
    TimelineStatus status = timeline_append(timeline, &event, error);
    free(text);
    json_decref(record);
    json_decref(old);
    notes_body_done(&note);
    notes_update(notes);
    return status == TIMELINE_OK ? 0 : -1;
}
