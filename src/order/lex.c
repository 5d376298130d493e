#include "order/lex.h"

#include <ctype.h>
#include <string.h>

/* Words that a parenthesis may follow without any function of the script's being called at once. */
static const char known_objects[] = " console Promise Math JSON Date performance fs path ";
static const char known_methods[] = " then catch finally nextTick push join toString toFixed ";
static const char known_names[] =
    " if for while switch catch return await typeof function async Promise Error String Number "
    "Date require setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate "
    "queueMicrotask requestAnimationFrame ";

bool lex_is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

bool lex_is_word(TimelineText word, const char *text) {
    return word.len == strlen(text) && memcmp(word.text, text, word.len) == 0;
}

bool lex_has_at(TimelineText line, size_t at, const char *text) {
    size_t len = strlen(text);
    return at <= line.len && len <= line.len - at && memcmp(line.text + at, text, len) == 0;
}

bool lex_is_listed(TimelineText word, const char *list) {
    for (const char *at = list + 1; *at != '\0'; at = strchr(at, ' ') + 1) {
        if (strncmp(at, word.text, word.len) == 0 && at[word.len] == ' ') {
            return true;
        }
    }
    return false;
}

static size_t skip_blanks_back(TimelineText line, size_t end) {
    while (end > 0 && isspace((unsigned char)line.text[end - 1])) {
        end--;
    }
    return end;
}

TimelineText lex_word_before(TimelineText line, size_t *end) {
    size_t stop = skip_blanks_back(line, *end);
    size_t start = stop;
    while (start > 0 && lex_is_word_byte(line.text[start - 1])) {
        start--;
    }
    *end = start;
    return (TimelineText){line.text + start, stop - start};
}

bool lex_is_known_call(TimelineText line, size_t at, TimelineText *callee) {
    *callee = lex_word_before(line, &at);
    if (callee->len == 0) {
        return at == 0 || strchr(")].", line.text[at - 1]) == NULL;
    }
    if (at > 0 && line.text[at - 1] == '.') {
        at--;
        return lex_is_listed(*callee, known_methods) ||
               lex_is_listed(lex_word_before(line, &at), known_objects);
    }
    return lex_is_listed(*callee, known_names) ||
           lex_is_word(lex_word_before(line, &at), "function");
}

size_t lex_string_end(TimelineText text, size_t start) {
    for (size_t at = start + 1; at < text.len && text.text[at] != '\n'; at++) {
        if (text.text[at] == text.text[start]) {
            return at;
        }
        if (text.text[at] == '`' || lex_has_at(text, at, "${")) {
            break;
        }
        at += text.text[at] == '\\';
    }
    return start;
}

LexCursor lex_cursor_at(const Timeline *timeline, TraceSite site) {
    TimelineText line = {0};
    if (site.file != 0 && site.line != 0) {
        line = timeline_source_line(timeline, site.file, site.line);
    }
    if (site.column == 0 || site.column > line.len) {
        return (LexCursor){{"", 0}, 0};
    }
    TimelineText file = timeline_source(timeline, site.file);
    return (LexCursor){file, (size_t)(line.text - file.text) + site.column - 1};
}

static void skip_blanks(LexCursor *cursor) {
    while (cursor->at < cursor->file.len && isspace((unsigned char)cursor->file.text[cursor->at])) {
        cursor->at++;
    }
}

bool lex_take(LexCursor *cursor, const char *text) {
    skip_blanks(cursor);
    bool found = lex_has_at(cursor->file, cursor->at, text);
    cursor->at += found ? strlen(text) : 0;
    return found;
}

bool lex_take_back(LexCursor *cursor, const char *text) {
    size_t end = skip_blanks_back(cursor->file, cursor->at);
    bool found = end >= strlen(text) && lex_has_at(cursor->file, end - strlen(text), text);
    cursor->at = found ? end - strlen(text) : end;
    return found;
}

TimelineText lex_take_word(LexCursor *cursor) {
    skip_blanks(cursor);
    size_t start = cursor->at;
    while (cursor->at < cursor->file.len && lex_is_word_byte(cursor->file.text[cursor->at])) {
        cursor->at++;
    }
    return (TimelineText){cursor->file.text + start, cursor->at - start};
}

bool lex_is_same(TimelineText a, TimelineText b) {
    return a.len == b.len && a.len > 0 && memcmp(a.text, b.text, a.len) == 0;
}
