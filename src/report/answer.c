#include "report/answer.h"

#include "base/mem.h"
#include "base/text.h"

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
    if (role <= ANSWER_TEXT && strncmp(buf_text(text), "the ", 4) == 0) {
        text->data[0] = 'T';
    }
    answer->lines =
        mem_reserve(answer->lines, &answer->capacity, answer->count + 1, sizeof *answer->lines);
    answer->lines[answer->count++] = (AnswerLine){role, buf_take(text), event};
}

void answer_add_blank(Answer *answer) {
    answer_add(answer, ANSWER_BLANK, TIMELINE_NEVER, &(Buf){0});
}

void answer_printf(Answer *answer, AnswerRole role, uint32_t event, const char *format, ...) {
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    answer_add(answer, role, event, &text);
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

/* Breaks between words. A number stays with its unit, and with "line". */
static void add_wrapped(Buf *out, const char *text, int indent_cols, int hang_cols) {
    size_t used_cols = (size_t)indent_cols;
    buf_printf(out, "%*s", indent_cols, "");
    for (const char *word = text; *word != '\0';) {
        size_t gap = strspn(word, " ");
        size_t len = gap + strcspn(word + gap, " ");
        if (strncmp(word + len, " ms", 3) == 0 ||
            (strncmp(word + gap, "line ", 5) == 0 && isdigit((unsigned char)word[len + 1]))) {
            len += 1 + strcspn(word + len + 1, " ");
        }
        size_t cols = text_width(word, len);
        size_t skipped = 0;
        if (word != text && used_cols + cols > WIDTH_COLS) {
            buf_printf(out, "\n%*s", hang_cols, "");
            used_cols = (size_t)hang_cols;
            skipped = gap;
        }
        buf_add(out, word + skipped, len - skipped);
        used_cols += cols - skipped;
        word += len;
    }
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
