#include "ui/input/editor.h"

#include "base/scan.h"
#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum {
    NUMBER_COLS = 5,
    PAGE_LINES = 10,
};

void editor_set(Editor *editor, const char *text) {
    buf_truncate(&editor->text, 0);
    buf_puts(&editor->text, text);
    editor->caret = editor->text.len;
}

void editor_done(Editor *editor) {
    buf_done(&editor->text);
    buf_done(&editor->cut);
    *editor = (Editor){0};
}

static size_t line_start(const Editor *editor, size_t at) {
    const char *text = buf_text(&editor->text);
    const char *newline = scan_last(text, '\n', at);
    return newline ? (size_t)(newline - text) + 1 : 0;
}

static size_t line_end(const Editor *editor, size_t at) {
    return at + strcspn(buf_text(&editor->text) + at, "\n");
}

static TextChar char_at(const Editor *editor, size_t at) {
    return text_next(editor->text.data + at, editor->text.len - at);
}

/* The next place for the caret, which never parts a combining mark from its base. */
static size_t after(const Editor *editor, size_t at) {
    while (at < editor->text.len) {
        at += (size_t)char_at(editor, at).len_bytes;
        if (at == editor->text.len || editor->text.data[at - 1] == '\n' ||
            char_at(editor, at).width_cols > 0)
            break;
    }
    return at;
}

static size_t before(const Editor *editor, size_t at) {
    size_t place = at ? line_start(editor, at - 1) : 0;
    while (at > 0 && after(editor, place) < at)
        place = after(editor, place);
    return place;
}

static int width_at(const Editor *editor, size_t at) {
    return editor->text.data[at] == '\t' ? TEXT_TAB_COLS : char_at(editor, at).width_cols;
}

static void splice(Editor *editor, size_t from, size_t to, const char *text) {
    editor->overflowed = editor->text.len - (to - from) + strlen(text) > EDITOR_MAX_BYTES;
    if (editor->overflowed)
        return;
    Buf tail = {0};
    buf_puts(&tail, buf_text(&editor->text) + to);
    buf_truncate(&editor->text, from);
    buf_puts(&editor->text, text);
    editor->caret = editor->text.len;
    buf_puts(&editor->text, buf_text(&tail));
    buf_done(&tail);
}

/* A typed Enter keeps the indentation; pasted text has its own. */
static void insert(Editor *editor, Key key) {
    Buf typed = {0};
    text_add_code(&typed, key.code);
    if (key.code == KEYCODE_ENTER && !key.pasted) {
        size_t start = line_start(editor, editor->caret);
        const char *line = buf_text(&editor->text) + start;
        buf_add(&typed, line, MIN(strspn(line, " \t"), editor->caret - start));
    }
    splice(editor, editor->caret, editor->caret, buf_text(&typed));
    buf_done(&typed);
}

static void move_lines(Editor *editor, int lines) {
    size_t start = line_start(editor, editor->caret);
    int columns = 0;
    for (size_t at = start; at < editor->caret; at = after(editor, at))
        columns += width_at(editor, at);
    for (; lines < 0 && start > 0; lines++)
        start = line_start(editor, start - 1);
    for (; lines > 0 && line_end(editor, start) < editor->text.len; lines--)
        start = line_end(editor, start) + 1;
    size_t end = line_end(editor, start);
    for (editor->caret = start; editor->caret < end && columns > 0;) {
        columns -= width_at(editor, editor->caret);
        editor->caret = after(editor, editor->caret);
    }
}

static bool move(Editor *editor, uint32_t code) {
    if (code == KEYCODE_LEFT)
        editor->caret = before(editor, editor->caret);
    else if (code == KEYCODE_RIGHT)
        editor->caret = after(editor, editor->caret);
    else if (code == KEYCODE_UP || code == KEYCODE_DOWN)
        move_lines(editor, code == KEYCODE_UP ? -1 : 1);
    else if (code == KEYCODE_PAGE_UP || code == KEYCODE_PAGE_DOWN)
        move_lines(editor, code == KEYCODE_PAGE_UP ? -PAGE_LINES : PAGE_LINES);
    else if (code == KEYCODE_HOME || code == KEYCODE_CTRL('a'))
        editor->caret = line_start(editor, editor->caret);
    else if (code == KEYCODE_END || code == KEYCODE_CTRL('e'))
        editor->caret = line_end(editor, editor->caret);
    else
        return false;
    return true;
}

static void cut(Editor *editor, size_t from, size_t to) {
    if (from == to)
        return;
    buf_truncate(&editor->cut, 0);
    buf_add(&editor->cut, editor->text.data + from, to - from);
    splice(editor, from, to, "");
}

bool editor_key(Editor *editor, Key key) {
    size_t caret = editor->caret;
    if (key.pasted || key_is_printable(key) || key.code == KEYCODE_ENTER || key.code == KEYCODE_TAB)
        insert(editor, key);
    else if (key.code == KEYCODE_BACKSPACE)
        splice(editor, before(editor, caret), caret, "");
    else if (key.code == KEYCODE_DELETE)
        splice(editor, caret, after(editor, caret), "");
    else if (key.code == KEYCODE_CTRL('k'))
        cut(editor, caret, MAX(line_end(editor, caret), after(editor, caret)));
    else if (key.code == KEYCODE_CTRL('u'))
        cut(editor, line_start(editor, caret), caret);
    else if (key.code == KEYCODE_CTRL('x'))
        cut(editor, 0, editor->text.len);
    else if (key.code == KEYCODE_CTRL('y'))
        splice(editor, caret, caret, buf_text(&editor->cut));
    else
        return move(editor, key.code);
    return true;
}

void editor_go(Editor *editor, uint32_t line, uint32_t column) {
    editor->caret = 0;
    move_lines(editor, (int)MIN(line, EDITOR_MAX_BYTES) - 1);
    size_t end = line_end(editor, editor->caret);
    for (; column > 1 && editor->caret < end; column--)
        editor->caret = after(editor, editor->caret);
}

/* A place in the folded text. */
typedef struct {
    size_t at;
    uint32_t line;
    int x, row;
} Pen;

static void advance(const Editor *editor, Pen *pen, int width) {
    bool newline = editor->text.data[pen->at] == '\n';
    pen->x += width_at(editor, pen->at);
    pen->at = after(editor, pen->at);
    pen->line += newline;
    int next_cols = pen->at < editor->text.len ? width_at(editor, pen->at) : 1;
    if (newline || pen->x + next_cols > width) {
        pen->x = 0;
        pen->row++;
    }
}

static void draw_number(Canvas *canvas, int x, int y, uint32_t line, EditorLook look) {
    bool marked = line == look.marked_line;
    canvas_printf(canvas, x, y, NUMBER_COLS, marked ? BOLD(ROLE_ERROR) : PLAIN(ROLE_MUTED), "%s%3u",
                  marked ? "▶" : " ", line);
}

void editor_draw(Editor *editor, Canvas *canvas, Rect area, EditorLook look) {
    int left = area.x + (look.numbered ? NUMBER_COLS : 0);
    int width = area.x + area.width - left;
    Pen caret = {.line = 1};
    while (caret.at < editor->caret)
        advance(editor, &caret, width);
    editor->first_row = MAX(MIN(editor->first_row, caret.row), caret.row - area.height + 1);

    for (Pen pen = {.line = 1}; pen.row < editor->first_row + area.height;) {
        int y = area.y + pen.row - editor->first_row;
        bool starts_line = pen.at == 0 || editor->text.data[pen.at - 1] == '\n';
        if (y >= area.y && look.numbered && starts_line)
            draw_number(canvas, area.x, y, pen.line, look);
        if (pen.at == editor->text.len)
            break;
        const char *text = editor->text.data + pen.at;
        if (y >= area.y && *text != '\n')
            canvas_bytes(canvas, left + pen.x, y, width - pen.x, PLAIN(ROLE_TEXT), text,
                         after(editor, pen.at) - pen.at);
        advance(editor, &pen, width);
    }
    canvas->has_caret = look.focused;
    canvas->caret_x = left + caret.x;
    canvas->caret_y = area.y + caret.row - editor->first_row;
}
