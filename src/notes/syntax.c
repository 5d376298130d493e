#include "notes/syntax.h"

#include "base/mem.h"
#include "base/scan.h"
#include "lang/lang.h"
#include "notes/typed.h"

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

static bool is_blank(TypedChar typed) {
    return isspace((unsigned char)typed.ascii);
}

static void trim(NotesSpan *span) {
    while (span->len > 0 && is_blank(typed_first(span->text, span->len)))
        skip(span, typed_first(span->text, span->len).len_bytes);
    while (span->len > 0 && is_blank(typed_last(span->text, span->len)))
        span->len -= typed_last(span->text, span->len).len_bytes;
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
    size_t len = typed_prefix_len(line->text, line->len, prefix);
    skip(line, len);
    if (len > 0)
        trim(line);
    return len > 0;
}

/* A sign and a blank. Those who type full-width signs leave the blank out, but "＃１" is a number.
 */
static bool take_sign(NotesSpan *line, char sign) {
    if (line->len == 0)
        return false;
    TypedChar first = typed_first(line->text, line->len);
    if (first.ascii != sign || first.len_bytes == line->len)
        return false;
    TypedChar next = typed_first(line->text + first.len_bytes, line->len - first.len_bytes);
    bool is_number = sign == '#' && isdigit((unsigned char)next.ascii);
    if (next.ascii != ' ' && (first.len_bytes == 1 || is_number))
        return false;
    skip(line, first.len_bytes);
    trim(line);
    return true;
}

static bool is_starred(NotesSpan inside) {
    for (NotesSpan line; notes_take_line(&inside, &line);)
        if (line.len > 0 && !notes_take_prefix(&line, "*"))
            return false;
    return true;
}

bool notes_take_block(NotesSpan *rest, NotesSpan *inside) {
    for (NotesSpan line; notes_take_line(rest, &line);) {
        notes_take_prefix(&line, "\xEF\xBB\xBF"); /* a byte-order mark */
        bool is_comment = line.len >= 2 && memcmp(line.text, "/*", 2) == 0;
        if (!is_comment || !notes_take_prefix(&line, "/*") ||
            !notes_take_prefix(&line, "loopscope") || line.len)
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
            Buf known = {0};
            for (row = 0; row < COUNT_OF(PANELS); row++)
                buf_printf(&known, "%s%s", row ? ", " : "", PANELS[row].word);
            lang_add(error, _("there is no panel '{word}'; choose from {panels}"), {"word", word},
                     {"panels", known.data});
            buf_done(&known);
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
        bool is_host = strcmp(word, "--browser") == 0 || strcmp(word, "--node") == 0;
        const char *value = is_host ? "" : strtok_r(NULL, SEPARATORS, &state);
        if (strcmp(word, "--node") == 0) {
            header->node = true;
        } else if (is_host || (value && strcmp(word, "--click") == 0 && add_click(header, value))) {
            header->browser = true;
        } else if (value && strcmp(word, "--detail") == 0 && strcmp(value, "tasks") == 0) {
            header->tasks_only = true;
        } else {
            lang_add(error,
                     _("unexpected '{word}': run takes --node, --browser, --detail tasks, and "
                       "--click ID up to "
                       "{most} times"),
                     {"word", word}, {"most", NUMBER(NOTES_MAX_CLICKS)});
            return -1;
        }
    }
    return 0;
}

static int parse_words(NotesHeader *header, NotesSpan line,
                       int (*parse)(NotesHeader *, char *, Buf *), Buf *error) {
    Buf words = {0};
    typed_add_plain(&words, line.text, line.len);
    char *text = buf_take(&words);
    int status = parse(header, text, error);
    free(text);
    return status;
}

/* The page reads these lines itself, and knows no other form of them. */
static bool is_for_page(NotesSpan line) {
    static const char WORD[] = "fetch:";
    return line.len >= strlen(WORD) && memcmp(line.text, WORD, strlen(WORD)) == 0;
}

static int parse_header_line(NotesHeader *header, NotesSpan line, Buf *error) {
    if (notes_take_prefix(&line, "panels:"))
        return parse_words(header, line, parse_panels, error);
    if (notes_take_prefix(&line, "run:"))
        return parse_words(header, line, parse_run, error);
    if (notes_take_prefix(&line, "title:")) {
        replace(&header->title, line);
    } else if (notes_take_prefix(&line, "about:")) {
        replace(&header->about, line);
    } else if (notes_take_prefix(&line, "section:")) {
        replace(&header->section, line);
    } else if (line.len > 0 && !is_for_page(line)) {
        buf_puts(error,
                 _("expected title:, about:, section:, panels:, run:, fetch: or the \"@\" line "
                   "of a note"));
        return -1;
    }
    return 0;
}

int notes_parse_header(NotesHeader *header, NotesSpan text, uint32_t *line, Buf *error) {
    int status = 0;
    Buf later_errors = {0};
    header->is_there = true;
    for (NotesSpan next; notes_take_line(&text, &next);) {
        if (parse_header_line(header, next, status ? &later_errors : error) != 0 && status == 0) {
            status = -1;
            *line = next.line;
        }
    }
    buf_done(&later_errors);
    return status;
}

void notes_read_header_as_written(NotesHeader *header, const char *source, size_t len) {
    *header = (NotesHeader){0};
    Buf ignored = {0};
    uint32_t line = 0;
    for (NotesSpan rest = notes_span(source, len), inside; notes_take_block(&rest, &inside);)
        notes_parse_header(header, notes_take_section(&inside), &line, &ignored);
    buf_done(&ignored);
}

static void add_less_blank_end(Buf *out, const char *text, size_t len) {
    while (len > 0 && isspace((unsigned char)text[len - 1]))
        len--;
    buf_add(out, text, len);
    if (len > 0)
        buf_putc(out, '\n');
}

void notes_add_code(Buf *out, const char *source, size_t len) {
    Buf responses = {0};
    NotesSpan rest = notes_span(source, len);
    for (NotesSpan inside; notes_take_block(&rest, &inside); source = rest.text) {
        const char *slash = scan_last(source, '/', (size_t)(inside.text - source));
        add_less_blank_end(out, source, (size_t)(slash - source));
        NotesSpan header = notes_take_section(&inside);
        for (NotesSpan line; notes_take_line(&header, &line);)
            if (is_for_page(line))
                buf_printf(&responses, "%.*s\n", (int)line.len, line.text);
    }
    add_less_blank_end(out, source, (size_t)(rest.text + rest.len - source));
    if (responses.len > 0)
        buf_printf(out, "\n/* loopscope\n%s*/\n", responses.data);
    buf_done(&responses);
}

void notes_header_done(NotesHeader *header) {
    free(header->title);
    free(header->about);
    free(header->section);
    for (char **click = header->clicks; *click; click++)
        free(*click);
    *header = (NotesHeader){0};
}

typedef struct {
    Note *note;
    Buf text;
    Buf question;
    Buf keys; /* what follows [viewer] */
    bool in_keys;
    uint32_t question_line; /* 0 until there is one */
    bool paragraph_ended;
} Body;

/* Each function on a Body returns the mistake, or NULL. */
static const char *add_choice(Body *body, NotesSpan line, bool right) {
    Note *note = body->note;
    if (!body->question_line)
        return _("a choice needs a \"? question\" line above it");
    if (note->choice_count == NOTES_MAX_CHOICES)
        return _("a question can have at most 9 choices");
    if (right && note->answer >= 0)
        return _("only one choice can be marked [x]");
    if (right)
        note->answer = note->choice_count;
    replace(&note->choices[note->choice_count++], line);
    return NULL;
}

static void join(Buf *prose, NotesSpan line, bool is_new_paragraph) {
    if (prose->len > 0 && is_new_paragraph)
        buf_putc(prose, '\n');
    else if (prose->len > 0 && line.len > 0 &&
             typed_break_is_space(prose->data, prose->len, line.text, line.len))
        buf_putc(prose, ' ');
    buf_add(prose, line.text, line.len);
}

static void add_prose(Body *body, NotesSpan line) {
    bool is_asking = body->question_line && !body->note->choice_count;
    Buf *prose = body->in_keys ? &body->keys : is_asking ? &body->question : &body->text;
    join(prose, line, body->paragraph_ended);
    body->paragraph_ended = false;
}

static const char *add_line(Body *body, NotesSpan line) {
    /* A task list of Markdown's has this dash before each box. */
    NotesSpan item = line;
    if (body->question_line && notes_take_prefix(&item, "-") && item.len &&
        typed_first(item.text, item.len).ascii == '[')
        line = item;
    if (notes_take_prefix(&line, "[ ]") || notes_take_prefix(&line, "[]"))
        return add_choice(body, line, false);
    if (notes_take_prefix(&line, "[x]") || notes_take_prefix(&line, "[X]") ||
        notes_take_prefix(&line, "[×]"))
        return add_choice(body, line, true);
    if (notes_take_prefix(&line, "[x!]") || notes_take_prefix(&line, "[X!]")) {
        body->note->is_sure = true;
        return add_choice(body, line, true);
    }
    if (notes_take_prefix(&line, "[viewer]")) {
        if (body->question_line && !body->note->choice_count)
            return _("a [viewer] line goes after the choices");
        body->in_keys = true;
        add_prose(body, line);
    } else if (take_sign(&line, '#')) {
        if (body->note->chapter)
            return _("a note can start only one chapter");
        replace(&body->note->chapter, line);
    } else if (take_sign(&line, '?')) {
        if (body->question_line)
            return _("a note can ask only one question");
        if (body->text.len > 0 || body->in_keys)
            return _("the question comes first: the text after its choices explains the answer");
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
        mistake = written_len > NOTES_MAX_BYTES ? _("a note can be at most 64 KiB long")
                                                : add_line(&body, next);
    }
    if (!mistake && body.question_line && (note->choice_count < 2 || note->answer < 0)) {
        *line = body.question_line;
        mistake = _("a question needs choices: \"[x] the right one\" and \"[ ] another\"");
    }
    note->written = mem_dup(buf_text(&written), written_len);
    note->text = body.text.len ? mem_strdup(body.text.data) : NULL;
    note->question = body.question.len ? mem_strdup(body.question.data) : NULL;
    note->viewer_text = body.keys.len ? mem_strdup(body.keys.data) : NULL;
    buf_done(&body.keys);
    buf_done(&written);
    buf_done(&body.text);
    buf_done(&body.question);
    if (!mistake)
        return 0;
    buf_puts(error, mistake);
    notes_body_done(note);
    return -1;
}

void notes_add_viewer_text(Buf *out, const Note *note) {
    buf_puts(out, note->text ? note->text : "");
    if (note->viewer_text)
        join(out, notes_span(note->viewer_text, strlen(note->viewer_text)), false);
}

void notes_body_done(Note *note) {
    free(note->chapter);
    free(note->text);
    free(note->viewer_text);
    free(note->question);
    free(note->written);
    for (int i = 0; i < note->choice_count; i++)
        free(note->choices[i]);
    *note = (Note){0};
}
