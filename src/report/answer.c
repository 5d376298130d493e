#include "report/answer.h"

#include "base/mem.h"
#include "base/text.h"
#include "base/wrap.h"
#include "lang/grammar.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH_COLS = 79,
    INDENT_COLS = 2,
    /* Enough for any panel; a minified file may have lines of megabytes. */
    MAX_SOURCE_COLS = 200,
};

void answer_add(Answer *answer, AnswerRole role, uint32_t event, Buf *text) {
    /* A paragraph may open with a name such as "the main script", but never with a user's words. */
    if (role <= ANSWER_TEXT) {
        grammar_capitalise(text);
    }
    answer->lines =
        mem_reserve(answer->lines, &answer->capacity, answer->count + 1, sizeof *answer->lines);
    answer->lines[answer->count++] = (AnswerLine){role, buf_take(text), event};
}

void answer_add_blank(Answer *answer) {
    answer_add(answer, ANSWER_BLANK, TIMELINE_NEVER, &(Buf){0});
}

void answer_fill(Answer *answer, AnswerRole role, uint32_t event, const char *text,
                 const Slot *slots) {
    Buf filled = {0};
    lang_fill(&filled, text, slots);
    answer_add(answer, role, event, &filled);
}

void answer_printf(Answer *answer, AnswerRole role, uint32_t event, const char *format, ...) {
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    answer_add(answer, role, event, &text);
}

void answer_add_rest(Answer *answer, size_t count, size_t listed) {
    if (count > listed) {
        answer_say(answer, ANSWER_ITEM, TIMELINE_NEVER,
                   P_("and {count} more", "and {count} more", count - listed),
                   {"count", NUMBER(count - listed)});
    }
}

void answer_add_source(Answer *answer, const Timeline *timeline, TraceSite site, uint32_t event) {
    if (site.file == 0 || site.line == 0) {
        return;
    }
    TimelineText code = timeline_source_line(timeline, site.file, site.line);
    while (code.len > 0 && isspace((unsigned char)*code.text)) {
        code.text++;
        code.len--;
    }
    if (code.len > 0) {
        Buf text = {0};
        buf_printf(&text, "%3u | ", site.line);
        text_add_clipped(&text, code.text, code.len, MAX_SOURCE_COLS);
        answer_add(answer, ANSWER_SOURCE, event, &text);
    }
}

/* A copy in which a number is tied to its unit, and to "line". A translation has no-break spaces.
 */
static char *tie_numbers(const char *text) {
    char *tied = mem_strdup(text);
    for (char *space = tied; (space = strchr(space, ' ')); space++) {
        bool follows_line = space - tied >= 5 && strncmp(space - 5, " line", 5) == 0;
        if (strncmp(space, " ms", 3) == 0 || (follows_line && isdigit((unsigned char)space[1]))) {
            *space = '~';
        }
    }
    return tied;
}

/* A path or a schedule that is longer than a row stays whole, to be copied. */
static size_t row_bytes(const char *text, size_t width_cols) {
    size_t len = wrap_row_bytes(text, strlen(text), width_cols);
    while (isgraph((unsigned char)text[len - 1]) && isgraph((unsigned char)text[len])) {
        len++;
    }
    return len;
}

static void add_wrapped(Buf *out, const char *text, int indent_cols, int hang_cols) {
    char *tied = tie_numbers(text);
    for (size_t at = 0; text[at]; indent_cols = hang_cols) {
        size_t len = row_bytes(tied + at, (size_t)(WIDTH_COLS - indent_cols));
        while (len > 1 && text[at + len] && text[at + len - 1] == ' ') {
            len--;
        }
        buf_printf(out, "%s%*s%.*s", at ? "\n" : "", indent_cols, "", (int)len, text + at);
        at += len + strspn(text + at + len, " ");
    }
    free(tied);
}

int answer_field_bytes(const char *text, int width_cols) {
    size_t len = strlen(text);
    return width_cols + (int)len - (int)text_width(text, len);
}

void answer_add_text(Buf *out, const Answer *answer) {
    for (size_t i = 0; i < answer->count; i++) {
        const AnswerLine *line = &answer->lines[i];
        if (line->role == ANSWER_SOURCE) {
            buf_printf(out, "%*s", INDENT_COLS, "");
            text_add_clipped(out, line->text, strlen(line->text), WIDTH_COLS - INDENT_COLS);
        } else if (line->role == ANSWER_ITEM) {
            add_wrapped(out, line->text, INDENT_COLS, 2 * INDENT_COLS);
        } else {
            add_wrapped(out, line->text, 0, 0);
        }
        buf_putc(out, '\n');
    }
}

void answer_done(Answer *answer) {
    for (size_t i = 0; i < answer->count; i++) {
        free(answer->lines[i].text);
    }
    free(answer->lines);
    *answer = (Answer){0};
}
