#include "ui/scene/syntax.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    IN_MARKUP = '<',
    IN_TAG = 'T',
    IN_SCRIPT_TAG = 'S',
    IN_MARKUP_COMMENT = '!'
};

typedef struct {
    TraceString file;
    Buf opens; /* a SyntaxOpen for each line, as far as has been needed */
} File;

struct Syntax {
    const Timeline *timeline;
    File *files;
    size_t count, capacity;
};

static bool is_keyword(const char *word, size_t len) {
    static const char *const keywords[] = {
        "async",    "await",      "break",  "case", "catch",    "class",  "const",
        "continue", "default",    "delete", "do",   "else",     "export", "extends",
        "false",    "finally",    "for",    "from", "function", "if",     "import",
        "in",       "instanceof", "let",    "new",  "null",     "of",     "return",
        "static",   "super",      "switch", "this", "throw",    "true",   "try",
        "typeof",   "undefined",  "var",    "void", "while",    "yield",
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strlen(keywords[i]) == len && memcmp(keywords[i], word, len) == 0)
            return true;
    return false;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte > '~';
}

/* A slash starts a regular expression where a value is expected. */
static bool expects_value(TimelineText line, size_t at) {
    while (at > 0 && isspace((unsigned char)line.text[at - 1]))
        at--;
    return at == 0 || strchr("(,=:[!&|?{;>", line.text[at - 1]);
}

/* The rest of what is open, which is searched for its end from `from` on. */
static SyntaxToken rest_of_open(TimelineText line, size_t at, size_t from, SyntaxOpen *open) {
    if (*open == '*') {
        const char *end = memmem(line.text + from, line.len - from, "*/", 2);
        *open = end ? 0 : '*';
        return (SyntaxToken){end ? (size_t)(end - line.text) + 2 - at : line.len - at,
                             ROLE_COMMENT};
    }
    while (from < line.len && line.text[from] != *open)
        from += line.text[from] == '\\' ? 2 : 1;
    /* Only a template goes on past the end of its line. */
    if (from < line.len || *open != '`')
        *open = 0;
    return (SyntaxToken){(from < line.len ? from + 1 : line.len) - at, ROLE_STRING};
}

static bool has_at(TimelineText line, size_t at, const char *word) {
    return line.len - at >= strlen(word) && strncasecmp(line.text + at, word, strlen(word)) == 0;
}

/* The length of the text from `at` to the end of the first `closing` after `from`, or of the line.
 */
static size_t through(TimelineText line, size_t at, size_t from, const char *closing) {
    const char *end = memmem(line.text + from, line.len - from, closing, strlen(closing));
    return end ? (size_t)(end - line.text) + strlen(closing) - at : line.len - at;
}

static SyntaxToken next_in_markup(TimelineText line, size_t at, SyntaxOpen *open) {
    const char *text = line.text + at;
    size_t len = 1;
    if (*open == IN_MARKUP_COMMENT || (*open == IN_MARKUP && has_at(line, at, "<!--"))) {
        len = through(line, at, at, "-->");
        *open = len >= 3 && has_at(line, at + len - 3, "-->") ? IN_MARKUP : IN_MARKUP_COMMENT;
        return (SyntaxToken){len, ROLE_COMMENT};
    }
    if (*open == IN_MARKUP && *text == '<') {
        while (at + len < line.len &&
               (isalnum((unsigned char)text[len]) || strchr("/!-", text[len])))
            len++;
        if (len == 1)
            return (SyntaxToken){len, ROLE_TEXT};
        *open = len == strlen("<script") && has_at(line, at, "<script") ? IN_SCRIPT_TAG : IN_TAG;
        return (SyntaxToken){len, ROLE_KEYWORD};
    }
    if (*open != IN_MARKUP && *text == '>') {
        *open = *open == IN_TAG ? IN_MARKUP : 0;
        return (SyntaxToken){len, ROLE_KEYWORD};
    }
    if (*open != IN_MARKUP && (*text == '"' || *text == '\''))
        return (SyntaxToken){through(line, at, at + 1, (char[]){*text, '\0'}), ROLE_STRING};
    while (at + len < line.len && !strchr("<>\"'", text[len]))
        len++;
    return (SyntaxToken){len, ROLE_TEXT};
}

SyntaxToken syntax_next(TimelineText line, size_t at, SyntaxOpen *open) {
    if (!*open && has_at(line, at, "</script"))
        *open = IN_MARKUP;
    if (*open == IN_MARKUP || *open == IN_TAG || *open == IN_SCRIPT_TAG ||
        *open == IN_MARKUP_COMMENT)
        return next_in_markup(line, at, open);
    if (*open)
        return rest_of_open(line, at, at, open);
    const char *text = line.text + at;
    size_t left = line.len - at;
    if (left > 1 && (memcmp(text, "//", 2) == 0 || memcmp(text, "#!", 2) == 0))
        return (SyntaxToken){left, ROLE_COMMENT};
    if (left > 1 && memcmp(text, "/*", 2) == 0) {
        *open = '*';
        return rest_of_open(line, at, at + 2, open);
    }
    if (*text == '\'' || *text == '"' || *text == '`' ||
        (*text == '/' && expects_value(line, at))) {
        *open = *text;
        return rest_of_open(line, at, at + 1, open);
    }
    size_t len = 0;
    while (len < left && is_word_byte(text[len]))
        len++;
    if (len == 0)
        return (SyntaxToken){1, ROLE_TEXT};
    if (isdigit((unsigned char)*text))
        return (SyntaxToken){len, ROLE_NUMBER};
    bool is_property = at > 0 && text[-1] == '.';
    return (SyntaxToken){len, !is_property && is_keyword(text, len) ? ROLE_KEYWORD : ROLE_TEXT};
}

Syntax *syntax_new(const Timeline *timeline) {
    Syntax *syntax = mem_alloc(1, sizeof *syntax);
    syntax->timeline = timeline;
    return syntax;
}

void syntax_free(Syntax *syntax) {
    for (size_t i = 0; i < syntax->count; i++)
        buf_done(&syntax->files[i].opens);
    free(syntax->files);
    free(syntax);
}

/* No script opens with a tag. */
static bool is_markup(const Timeline *timeline, TraceString file) {
    TimelineText line = timeline_source_line(timeline, file, 1);
    size_t at = 0;
    while (at < line.len && isspace((unsigned char)line.text[at]))
        at++;
    return has_at(line, at, "<");
}

static Buf *opens_of(Syntax *syntax, TraceString file) {
    for (size_t i = 0; i < syntax->count; i++)
        if (syntax->files[i].file == file)
            return &syntax->files[i].opens;
    syntax->files = mem_reserve(syntax->files, &syntax->capacity, syntax->count + 1, sizeof(File));
    File *added = &syntax->files[syntax->count++];
    *added = (File){.file = file};
    buf_putc(&added->opens, is_markup(syntax->timeline, file) ? IN_MARKUP : 0);
    return &added->opens;
}

SyntaxOpen syntax_open_at(Syntax *syntax, TraceString file, uint32_t line) {
    Buf *opens = opens_of(syntax, file);
    while (opens->len < line) {
        SyntaxOpen open = opens->data[opens->len - 1];
        TimelineText text = timeline_source_line(syntax->timeline, file, (uint32_t)opens->len);
        for (size_t at = 0; at < text.len;)
            at += syntax_next(text, at, &open).len;
        buf_putc(opens, open);
    }
    return opens->data[line - 1];
}
