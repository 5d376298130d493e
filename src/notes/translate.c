#include "notes/translate.h"

#include "base/mem.h"
#include "lang/lang.h"
#include "notes/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *lesson;
    NotesVisit *visit;
    void *context;
} Visitor;

static void visit_text(const Visitor *visitor, const char *role, char **text) {
    if (visitor->lesson && *text && **text)
        visitor->visit(visitor->context, visitor->lesson, role, text);
}

/* The title is last, since the visitor may be borrowing it. */
static void visit_header(const Visitor *visitor, NotesHeader *header) {
    visit_text(visitor, "a heading in the list of lessons", &header->section);
    visit_text(visitor, "what the lesson is about", &header->about);
    visit_text(visitor, "its title", &header->title);
}

static void visit_note(const Visitor *visitor, Note *note) {
    visit_text(visitor, "a chapter's name", &note->chapter);
    visit_text(visitor, "a question", &note->question);
    for (int i = 0; i < note->choice_count; i++) {
        const char *stop = strrchr(note->choices[i], '.');
        if (stop && !stop[1])
            visit_text(visitor, "one of its choices", &note->choices[i]);
    }
    visit_text(visitor, note->question ? "the reason for its answer" : "a note", &note->text);
    visit_text(visitor, "follows that, in the viewer only", &note->viewer_text);
}

void notes_visit_prose(const char *source, size_t len, NotesVisit *visit, void *context) {
    NotesHeader header;
    notes_read_header_as_written(&header, source, len);
    char *lesson = header.title ? mem_strdup(header.title) : NULL;
    Visitor visitor = {lesson, visit, context};
    visit_header(&visitor, &header);
    Buf ignored = {0};
    for (NotesSpan rest = notes_span(source, len), inside; notes_take_block(&rest, &inside);) {
        notes_take_section(&inside);
        for (NotesSpan anchor; notes_take_line(&inside, &anchor);) {
            Note note;
            notes_parse_body(&note, notes_take_section(&inside), &anchor.line, &ignored);
            visit_note(&visitor, &note);
            notes_body_done(&note);
        }
    }
    buf_done(&ignored);
    free(lesson);
    notes_header_done(&header);
}

static void translate(void *has_changed, const char *lesson, const char *role, char **text) {
    (void)role;
    const char *translation = lang_text_in(lesson, *text);
    if (translation == *text)
        return;
    free(*text);
    *text = mem_strdup(translation);
    *(bool *)has_changed = true;
}

static void add_line(Buf *out, const char *mark, const char *text) {
    if (text)
        buf_printf(out, "%s%s%s", out->len ? "\n" : "", mark, text);
}

/* What the reader edits is what they were reading. */
static void rewrite(Note *note) {
    Buf written = {0};
    add_line(&written, "# ", note->chapter);
    add_line(&written, "? ", note->question);
    const char *right = note->is_sure ? "[x!] " : "[x] ";
    for (int i = 0; i < note->choice_count; i++)
        add_line(&written, i == note->answer ? right : "[ ] ", note->choices[i]);
    add_line(&written, "", note->text);
    add_line(&written, "[viewer] ", note->viewer_text);
    free(note->written);
    note->written = buf_take(&written);
}

void notes_translate_note(Note *note, const NotesHeader *header) {
    bool has_changed = false;
    visit_note(&(Visitor){header->title, translate, &has_changed}, note);
    if (has_changed)
        rewrite(note);
}

void notes_translate_header(NotesHeader *header) {
    visit_header(&(Visitor){header->title, translate, &(bool){false}}, header);
}

void notes_header_read(NotesHeader *header, const char *source, size_t len) {
    notes_read_header_as_written(header, source, len);
    notes_translate_header(header);
}
