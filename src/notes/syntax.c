#include "notes/syntax.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    NotesPanel panel;
} PANELS[] = {
    {"stack", NOTES_PANEL_STACK},
    {"heap", NOTES_PANEL_HEAP},
    {"apis", NOTES_PANEL_APIS},
    {"macrotasks", NOTES_PANEL_MACROTASKS},
    {"microtasks", NOTES_PANEL_MICROTASKS},
    {"ring", NOTES_PANEL_RING},
    {"page", NOTES_PANEL_PAGE},
    {"promises", NOTES_PANEL_PROMISES},
};

static const char *const SEPARATORS = " \t,";

NotesSpan notes_span(const char *text, size_t len) {
    return (NotesSpan){.text = text, .len = len, .line = 1};
}

static void skip(NotesSpan *span, size_t len) {
    for (size_t i = 0; i < len; i++)
        span->line += span->text[i] == '\n';
    span->text += len;
    span->len -= len;
}

static void trim(NotesSpan *span) {
    while (span->len > 0 && isspace((unsigned char)span->text[0]))
        skip(span, 1);
    while (span->len > 0 && isspace((unsigned char)span->text[span->len - 1]))
        span->len--;
}

static void replace(char **field, NotesSpan text) {
    free(*field);
    *field = mem_dup(text.text, text.len);
}

bool notes_take_line(NotesSpan *rest, NotesSpan *line) {
    if (rest->len == 0)
        return false;
    const char *newline = memchr(rest->text, '\n', rest->len);
    *line = *rest;
    line->len = newline ? (size_t)(newline - rest->text) : rest->len;
    skip(rest, line->len + (newline != NULL));
    trim(line);
    if (rest->starred)
        notes_take_prefix(line, "*");
    return true;
}

bool notes_take_prefix(NotesSpan *line, const char *prefix) {
    size_t len = strlen(prefix);
    if (line->len < len || memcmp(line->text, prefix, len) != 0)
        return false;
    skip(line, len);
    trim(line);
    return true;
}

static bool is_starred(NotesSpan inside) {
    for (NotesSpan line; notes_take_line(&inside, &line);)
        if (line.len > 0 && line.text[0] != '*')
            return false;
    return true;
}

bool notes_take_block(NotesSpan *rest, NotesSpan *inside) {
    for (NotesSpan line; notes_take_line(rest, &line);) {
        notes_take_prefix(&line, "\xEF\xBB\xBF"); /* a byte-order mark */
        if (!notes_take_prefix(&line, "/*") || !notes_take_prefix(&line, "loopscope") || line.len)
            continue;
        const char *end = memmem(rest->text, rest->len, "*/", 2);
        if (!end)
            return false; /* the engine reports a comment that never ends */
        *inside = *rest;
        inside->len = (size_t)(end - rest->text);
        inside->starred = is_starred(*inside);
        skip(rest, inside->len + 2);
        return true;
    }
    return false;
}

NotesSpan notes_take_section(NotesSpan *rest) {
    NotesSpan section = *rest;
    NotesSpan ahead = *rest;
    for (NotesSpan line; notes_take_line(&ahead, &line) && !notes_take_prefix(&line, "@");)
        *rest = ahead;
    section.len -= rest->len;
    return section;
}

static int parse_panels(NotesHeader *header, char *words, Buf *error) {
    unsigned panels = 0;
    char *state = NULL;
    for (char *word = strtok_r(words, SEPARATORS, &state); word;
         word = strtok_r(NULL, SEPARATORS, &state)) {
        size_t row = 0;
        while (row < COUNT_OF(PANELS) && strcmp(word, PANELS[row].word) != 0)
            row++;
        if (row == COUNT_OF(PANELS)) {
            buf_printf(error, "there is no panel '%s'; choose from", word);
            for (row = 0; row < COUNT_OF(PANELS); row++)
                buf_printf(error, "%s %s", row ? "," : "", PANELS[row].word);
            return -1;
        }
        panels |= PANELS[row].panel;
    }
    header->panels = panels;
    return 0;
}

static bool add_click(NotesHeader *header, const char *id) {
    size_t count = 0;
    while (header->clicks[count])
        count++;
    if (count == NOTES_MAX_CLICKS)
        return false;
    header->clicks[count] = mem_strdup(id);
    return true;
}

static int parse_run(NotesHeader *header, char *words, Buf *error) {
    char *state = NULL;
    for (char *word = strtok_r(words, SEPARATORS, &state); word;
         word = strtok_r(NULL, SEPARATORS, &state)) {
        const char *value =
            strcmp(word, "--browser") == 0 ? "" : strtok_r(NULL, SEPARATORS, &state);
        if (value && (!*value || (strcmp(word, "--click") == 0 && add_click(header, value)))) {
            header->browser = true;
        } else if (value && strcmp(word, "--detail") == 0 && strcmp(value, "tasks") == 0) {
            header->tasks_only = true;
        } else {
            buf_printf(error,
                       "unexpected '%s': run takes --browser, --detail tasks, and --click ID up to "
                       "%d times",
                       word, NOTES_MAX_CLICKS);
            return -1;
        }
    }
    return 0;
}

static int parse_header_line(NotesHeader *header, NotesSpan line, Buf *error) {
    int status = 0;
    char *words = NULL;
    if (notes_take_prefix(&line, "title:")) {
        replace(&header->title, line);
    } else if (notes_take_prefix(&line, "about:")) {
        replace(&header->about, line);
    } else if (notes_take_prefix(&line, "panels:")) {
        replace(&words, line);
        status = parse_panels(header, words, error);
    } else if (notes_take_prefix(&line, "run:")) {
        replace(&words, line);
        status = parse_run(header, words, error);
    } else if (line.len > 0 && !notes_take_prefix(&line, "fetch:")) { /* the page reads those */
        buf_puts(error,
                 "expected title:, about:, panels:, run:, fetch: or the \"@\" line of a note");
        status = -1;
    }
    free(words);
    return status;
}

int notes_parse_header(NotesHeader *header, NotesSpan text, uint32_t *line, Buf *error) {
    int status = 0;
    Buf later_errors = {0};
    for (NotesSpan next; notes_take_line(&text, &next);) {
        if (parse_header_line(header, next, status ? &later_errors : error) != 0 && status == 0) {
            status = -1;
            *line = next.line;
        }
    }
    buf_done(&later_errors);
    return status;
}

void notes_header_read(NotesHeader *header, const char *source, size_t len) {
    *header = (NotesHeader){0};
    Buf ignored = {0};
    uint32_t line = 0;
    for (NotesSpan rest = notes_span(source, len), inside; notes_take_block(&rest, &inside);)
        notes_parse_header(header, notes_take_section(&inside), &line, &ignored);
    buf_done(&ignored);
}

void notes_header_done(NotesHeader *header) {
    free(header->title);
    free(header->about);
    for (char **click = header->clicks; *click; click++)
        free(*click);
    *header = (NotesHeader){0};
}

typedef struct {
    Note *note;
    Buf text;
    Buf question;
    uint32_t question_line; /* 0 until there is one */
    bool paragraph_ended;
} Body;

/* Each function on a Body returns the mistake, or NULL. */
static const char *add_choice(Body *body, NotesSpan line, bool right) {
    Note *note = body->note;
    if (!body->question_line)
        return "a choice needs a \"? question\" line above it";
    if (note->choice_count == NOTES_MAX_CHOICES)
        return "a question can have at most 9 choices";
    if (right && note->answer >= 0)
        return "only one choice can be marked [x]";
    if (right)
        note->answer = note->choice_count;
    replace(&note->choices[note->choice_count++], line);
    return NULL;
}

static void add_prose(Body *body, NotesSpan line) {
    Buf *prose = body->question_line && !body->note->choice_count ? &body->question : &body->text;
    if (prose->len > 0)
        buf_putc(prose, body->paragraph_ended ? '\n' : ' ');
    buf_add(prose, line.text, line.len);
    body->paragraph_ended = false;
}

static const char *add_line(Body *body, NotesSpan line) {
    if (notes_take_prefix(&line, "[ ]") || notes_take_prefix(&line, "[]"))
        return add_choice(body, line, false);
    if (notes_take_prefix(&line, "[x]") || notes_take_prefix(&line, "[X]"))
        return add_choice(body, line, true);
    if (notes_take_prefix(&line, "# ")) {
        if (body->note->chapter)
            return "a note can start only one chapter";
        replace(&body->note->chapter, line);
    } else if (notes_take_prefix(&line, "? ")) {
        if (body->question_line)
            return "a note can ask only one question";
        if (body->text.len > 0)
            return "the question comes first: the text after its choices explains the answer";
        body->question_line = line.line;
        add_prose(body, line);
    } else if (line.len == 0) {
        body->paragraph_ended = true;
    } else {
        add_prose(body, line);
    }
    return NULL;
}

int notes_parse_body(Note *note, NotesSpan text, uint32_t *line, Buf *error) {
    *note = (Note){.at = TIMELINE_NEVER, .answer = -1};
    Body body = {.note = note};
    Buf written = {0};
    size_t written_len = 0; /* without the empty lines at its end */
    const char *mistake = NULL;
    for (NotesSpan next; !mistake && notes_take_line(&text, &next);) {
        if (written.len > 0)
            buf_putc(&written, '\n');
        buf_add(&written, next.text, next.len);
        written_len = next.len > 0 ? written.len : written_len;
        *line = next.line;
        mistake = written_len > NOTES_MAX_BYTES ? "a note can be at most 64 KiB long"
                                                : add_line(&body, next);
    }
    if (!mistake && body.question_line && (note->choice_count < 2 || note->answer < 0)) {
        *line = body.question_line;
        mistake = "a question needs choices: \"[x] the right one\" and \"[ ] another\"";
    }
    note->written = mem_dup(buf_text(&written), written_len);
    note->text = body.text.len ? mem_strdup(body.text.data) : NULL;
    note->question = body.question.len ? mem_strdup(body.question.data) : NULL;
    buf_done(&written);
    buf_done(&body.text);
    buf_done(&body.question);
    if (!mistake)
        return 0;
    buf_puts(error, mistake);
    notes_body_done(note);
    return -1;
}

void notes_body_done(Note *note) {
    free(note->chapter);
    free(note->text);
    free(note->question);
    free(note->written);
    for (int i = 0; i < note->choice_count; i++)
        free(note->choices[i]);
    *note = (Note){0};
}
