#include "ui/input/prompt.h"

#include "base/text.h"

#include <string.h>

void prompt_set(Prompt *prompt, const char *text) {
    buf_truncate(&prompt->text, 0);
    text_add_valid(&prompt->text, text, strlen(text));
    prompt->caret = prompt->text.len;
}

void prompt_done(Prompt *prompt) {
    buf_done(&prompt->text);
    prompt->caret = 0;
}

static size_t after(const Prompt *prompt, size_t at) {
    size_t left = prompt->text.len - at;
    return left ? at + (size_t)text_next(prompt->text.data + at, left).len_bytes : at;
}

static size_t before(const Prompt *prompt, size_t at) {
    size_t start = 0;
    while (after(prompt, start) < at)
        start = after(prompt, start);
    return start;
}

static size_t word_start(const Prompt *prompt) {
    size_t at = prompt->caret;
    while (at > 0 && prompt->text.data[at - 1] == ' ')
        at--;
    while (at > 0 && prompt->text.data[at - 1] != ' ')
        at--;
    return at;
}

/* Replaces the bytes from `start` to `end` with a character, or with nothing if `code` is 0. */
static void splice(Prompt *prompt, size_t start, size_t end, uint32_t code) {
    Buf text = {0};
    buf_add(&text, buf_text(&prompt->text), start);
    if (code)
        text_add_code(&text, code);
    prompt->caret = text.len;
    buf_puts(&text, buf_text(&prompt->text) + end);
    buf_done(&prompt->text);
    prompt->text = text;
}

PromptResult prompt_key(Prompt *prompt, Key key) {
    size_t caret = prompt->caret;
    if (key.pasted || key_is_printable(key)) {
        splice(prompt, caret, caret, key_is_printable(key) ? key.code : ' ');
        return PROMPT_EDITING;
    }
    switch (key.code) {
    case KEYCODE_ENTER:
        return PROMPT_ACCEPTED;
    case KEYCODE_ESCAPE:
        return PROMPT_CANCELLED;
    case KEYCODE_LEFT:
        prompt->caret = before(prompt, caret);
        break;
    case KEYCODE_RIGHT:
        prompt->caret = after(prompt, caret);
        break;
    case KEYCODE_HOME:
    case KEYCODE_CTRL('a'):
        prompt->caret = 0;
        break;
    case KEYCODE_END:
    case KEYCODE_CTRL('e'):
        prompt->caret = prompt->text.len;
        break;
    case KEYCODE_BACKSPACE:
        splice(prompt, before(prompt, caret), caret, 0);
        break;
    case KEYCODE_DELETE:
        splice(prompt, caret, after(prompt, caret), 0);
        break;
    case KEYCODE_CTRL('u'):
        splice(prompt, 0, caret, 0);
        break;
    case KEYCODE_CTRL('w'):
        splice(prompt, word_start(prompt), caret, 0);
        break;
    default:
        break;
    }
    return PROMPT_EDITING;
}

bool prompt_is_yes(const char *answer) {
    /* Translators: the ASCII letters that answer a question such as "(y/n)". */
    return *answer && strchr(C_("letters for yes", "yY"), *answer);
}

void prompt_draw(const Prompt *prompt, Canvas *canvas, Rect area, const char *label) {
    canvas_fill(canvas, (Rect){area.x, area.y, area.width, 1}, PLAIN(ROLE_TEXT), " ");
    int indent =
        canvas_text(canvas, area.x, area.y, area.width * 3 / 4, BOLD(ROLE_ACCENT), label) + 1;
    int width = area.width - indent;
    const char *text = buf_text(&prompt->text);
    size_t first = 0;
    int caret_cols = (int)text_width(text, prompt->caret);
    while (first < prompt->caret && caret_cols >= width - 1) {
        caret_cols -= text_next(text + first, prompt->caret - first).width_cols;
        first = after(prompt, first);
    }
    canvas_text(canvas, area.x + indent, area.y, width, PLAIN(ROLE_TEXT), text + first);
    canvas->has_caret = true;
    canvas->caret_x = area.x + indent + caret_cols;
    canvas->caret_y = area.y;
}
