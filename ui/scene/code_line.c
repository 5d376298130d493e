#include "ui/scene/code_line.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* What stays in sight to the left of the place: enough for "…() => ". */
    CONTEXT_COLS = 7,
    /* A line that would take more is minified, or data. */
    MAX_WRAPPED_ROWS = 4,
    HANGING_COLS = 2,
};

static size_t place_at(const CodeLine *line) {
    size_t at = 0;
    for (uint32_t column = 1; column < line->column && at < line->text.len; column++)
        at += (size_t)text_next(line->text.text + at, line->text.len - at).len_bytes;
    return at;
}

int code_line_cols(const CodeLine *line, int max_cols) {
    size_t len = MIN(line->text.len, (size_t)max_cols * MB_LEN_MAX);
    return (int)MIN(text_width(line->text.text, len), (size_t)max_cols);
}

int code_line_code_cols(const CodeLine *line, int max_cols) {
    TimelineText text = {line->text.text, MIN(line->text.len, (size_t)max_cols * MB_LEN_MAX)};
    SyntaxOpen open = line->open;
    size_t end = 0;
    for (size_t at = 0; at < text.len;) {
        SyntaxToken token = syntax_next(text, at, &open);
        at += token.len;
        if (token.role != ROLE_COMMENT)
            end = at;
    }
    return (int)MIN(text_width(text.text, end), (size_t)max_cols);
}

int code_line_max_shift(const CodeLine *line, int width) {
    return MAX((int)text_width(line->text.text, line->text.len) - width, 0);
}

int code_line_shift(const CodeLine *line, int width) {
    int place_cols = (int)text_width(line->text.text, place_at(line));
    if (place_cols <= width / 3)
        return 0;
    return MIN(MAX(place_cols - CONTEXT_COLS, 0), code_line_max_shift(line, width));
}

/* The first byte that lies wholly past `hidden_cols`. */
static size_t first_shown(TimelineText text, int hidden_cols) {
    size_t at = 0;
    for (int cols = 0; at < text.len;) {
        TextChar next = text_next(text.text + at, text.len - at);
        if (cols >= hidden_cols && next.width_cols)
            break;
        cols += text.text[at] == '\t' ? TEXT_TAB_COLS - cols % TEXT_TAB_COLS : next.width_cols;
        at += (size_t)next.len_bytes;
    }
    return at;
}

/* The cells of bytes `start` to `end`, in a row that shows `text` from byte `from` on. */
static Rect cells_of(Rect row, TimelineText text, size_t from, size_t start, size_t end) {
    int left = (int)text_width(text.text + from, MAX(start, from) - from);
    int right = (int)text_width(text.text + from, end - from);
    return (Rect){row.x + left, row.y, MIN(right, row.width) - left, 1};
}

static bool is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static void underline_place(Canvas *canvas, Rect row, const CodeLine *line, size_t from,
                            size_t to) {
    TimelineText text = line->text;
    size_t start = place_at(line);
    /* An earlier arrow, statement, block or call on the line. */
    bool has_rival = false;
    for (size_t at = 0; at < start && !has_rival; at++)
        has_rival = is_one_of(text.text[at], ">;{)");
    if (!has_rival || start < from || start >= to)
        return;
    size_t end = start + 1;
    while (end < to && !is_one_of(text.text[end], " \t(;,"))
        end++;
    canvas_add_flags(canvas, cells_of(row, text, from, start, end), STYLE_UNDERLINE);
}

static void draw_bytes(Canvas *canvas, Rect row, const CodeLine *line, size_t from, size_t to) {
    TimelineText text = line->text;
    row.width = canvas_bytes(canvas, row.x, row.y, row.width, PLAIN(ROLE_TEXT), text.text + from,
                             to - from);
    SyntaxOpen open = line->open;
    for (size_t at = 0; at < text.len;) {
        SyntaxToken token = syntax_next(text, at, &open);
        at += token.len;
        if (at <= from)
            continue;
        Rect cells = cells_of(row, text, from, at - token.len, at);
        canvas_restyle(canvas, cells, PLAIN(token.role));
        if (cells.x + cells.width >= row.x + row.width)
            break;
    }
    underline_place(canvas, row, line, from, to);
}

void code_line_draw(Canvas *canvas, Rect row, const CodeLine *line, int shift_cols) {
    size_t from = 0;
    if (shift_cols > 0 && line->text.len) {
        from = first_shown(line->text, shift_cols + 1);
        canvas_text(canvas, row.x++, row.y, 1, PLAIN(ROLE_MUTED), "…");
        row.width--;
    }
    draw_bytes(canvas, row, line, from, line->text.len);
}

/* Where a row that starts at byte `from` ends: after a space in its second half, or failing that a
 * bracket. */
static size_t row_end(TimelineText text, size_t from, int width) {
    size_t at = from;
    size_t space = 0;
    size_t bracket = 0;
    for (int cols = 0; at < text.len;) {
        TextChar next = text_next(text.text + at, text.len - at);
        cols += text.text[at] == '\t' ? TEXT_TAB_COLS - cols % TEXT_TAB_COLS : next.width_cols;
        if (cols > width && at > from)
            return space ? space : bracket ? bracket : at;
        at += (size_t)next.len_bytes;
        if (cols > width / 2 && text.text[at - 1] == ' ')
            space = at;
        else if (cols > width / 2 && text.text[at - 1] == '(')
            bracket = at;
    }
    return at;
}

/* How far in its later rows begin. */
static int hanging_cols(TimelineText text, int width) {
    size_t indent = 0;
    while (indent < text.len && indent < (size_t)width && is_one_of(text.text[indent], " \t"))
        indent++;
    return MIN((int)text_width(text.text, indent) + HANGING_COLS, width / 3);
}

int code_line_rows(TimelineText text, int width) {
    int later_width = width - hanging_cols(text, width);
    int rows = 1;
    for (size_t at = row_end(text, 0, width); at < text.len; at = row_end(text, at, later_width))
        if (++rows > MAX_WRAPPED_ROWS)
            return 1;
    return rows;
}

void code_line_draw_wrapped(Canvas *canvas, Rect area, const CodeLine *line) {
    size_t from = 0;
    for (int y = 0; y < area.height; y++) {
        int indent = y ? hanging_cols(line->text, area.width) : 0;
        Rect row = {area.x + indent, area.y + y, area.width - indent, 1};
        size_t to = y + 1 < area.height ? row_end(line->text, from, row.width) : line->text.len;
        draw_bytes(canvas, row, line, from, to);
        from = to;
    }
}
