#include "ui/draw/canvas.h"

#include "base/mem.h"
#include "base/text.h"
#include "base/wrap.h"
#include "ui/draw/transcript.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <uninorm.h>

enum {
    ELLIPSIS = 0x2026
};

static const Cell blank = {.code = ' ', .width_cols = 1};

void canvas_reset(Canvas *canvas, int columns, int rows) {
    size_t count = (size_t)columns * (size_t)rows;
    Cell *cells = mem_resize(canvas->cells, count + 1, sizeof(Cell));
    for (size_t i = 0; i < count; i++)
        cells[i] = blank;
    *canvas = (Canvas){.columns = columns, .rows = rows, .cells = cells};
}

void canvas_done(Canvas *canvas) {
    free(canvas->cells);
    *canvas = (Canvas){0};
}

static Cell *cell_at(const Canvas *canvas, int x, int y) {
    if (!rect_contains((Rect){0, 0, canvas->columns, canvas->rows}, x, y))
        return NULL;
    return &canvas->cells[(size_t)y * (size_t)canvas->columns + (size_t)x];
}

const Cell *canvas_cell(const Canvas *canvas, int x, int y) {
    const Cell *cell = cell_at(canvas, x, y);
    return cell ? cell : &blank;
}

void canvas_add_cell_text(Buf *out, const Cell *cell) {
    if (cell->code)
        text_add_code(out, cell->code);
    for (int i = 0; i < CELL_MAX_MARKS && cell->marks[i]; i++)
        text_add_code(out, cell->marks[i]);
}

void canvas_add_text(Buf *out, const Canvas *canvas) {
    for (int y = 0; y < canvas->rows; y++) {
        int end = canvas->columns;
        while (end > 0 && canvas_cell(canvas, end - 1, y)->code == ' ')
            end--;
        for (int x = 0; x < end; x++)
            canvas_add_cell_text(out, canvas_cell(canvas, x, y));
        buf_putc(out, '\n');
    }
}

/* Half of a wide character cannot stay on its own. */
static void break_wide(Cell *cell) {
    if (cell->width_cols == 1)
        return;
    Cell *left = cell->width_cols ? cell : cell - 1;
    left[0] = left[1] = blank;
}

static Cell *put(Canvas *canvas, int x, int y, Style style, uint32_t code, int width_cols) {
    Cell *first = cell_at(canvas, x, y);
    Cell *last = cell_at(canvas, x + width_cols - 1, y);
    if (!first || !last)
        return NULL;
    break_wide(first);
    break_wide(last);
    *last = (Cell){.style = style};
    *first = (Cell){.code = code, .style = style, .width_cols = (uint8_t)width_cols};
    return first;
}

static void add_mark(Cell *base, uint32_t code) {
    for (int i = 0; base && i < CELL_MAX_MARKS; i++) {
        if (!base->marks[i]) {
            base->marks[i] = code;
            return;
        }
    }
}

/* The character at `text` as it is shown in column `column`: a tab is the blanks to the next stop.
 */
static TextChar next_shown(const char *text, size_t len, int column) {
    if (*text == '\t')
        return (TextChar){' ', 1, TEXT_TAB_COLS - column % TEXT_TAB_COLS};
    return text_next(text, len);
}

/* How many bytes of `text` fit in `width` columns. */
static size_t fitting_bytes(const char *text, size_t len, int width) {
    size_t at = 0;
    for (int used = 0; at < len;) {
        TextChar next = next_shown(text + at, len - at, used);
        used += next.width_cols;
        if (used > width)
            break;
        at += (size_t)next.len_bytes;
    }
    return at;
}

int canvas_cols(const char *text) {
    return (int)text_width(text, strlen(text));
}

int canvas_bytes(Canvas *canvas, int x, int y, int width, Style style, const char *text,
                 size_t len) {
    if (width <= 0)
        return 0;
    bool cut = fitting_bytes(text, len, width) < len;
    if (cut)
        len = fitting_bytes(text, len, width - 1);
    int used = 0;
    Cell *base = NULL;
    for (size_t at = 0; at < len;) {
        TextChar next = next_shown(text + at, len - at, used);
        if (next.code == ' ')
            canvas_fill(canvas, (Rect){x + used, y, next.width_cols, 1}, style, " ");
        else if (next.width_cols == 0)
            add_mark(base, next.code);
        else
            base = put(canvas, x + used, y, style, next.code, next.width_cols);
        used += next.width_cols;
        at += (size_t)next.len_bytes;
    }
    if (cut)
        put(canvas, x + used++, y, style, ELLIPSIS, 1);
    if (canvas->transcript) {
        Piece piece = {.area = {x, y, used - cut, 1}, .style = style};
        transcript_add(canvas->transcript, piece, text, len);
        piece.area = (Rect){x + used - 1, y, 1, 1};
        transcript_add(canvas->transcript, piece, "…", cut ? strlen("…") : 0);
    }
    return used;
}

int canvas_text(Canvas *canvas, int x, int y, int width, Style style, const char *text) {
    return canvas_bytes(canvas, x, y, width, style, text, strlen(text));
}

int canvas_printf(Canvas *canvas, int x, int y, int width, Style style, const char *format, ...) {
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    int used = canvas_text(canvas, x, y, width, style, buf_text(&text));
    buf_done(&text);
    return used;
}

int canvas_message(Canvas *canvas, int x, int y, int width, Style style, const char *text,
                   const Slot *slots) {
    Buf filled = {0};
    lang_fill(&filled, text, slots);
    int used = canvas_text(canvas, x, y, width, style, filled.data);
    buf_done(&filled);
    return used;
}

/* What is left of a text that is being broken into rows. */
typedef struct {
    const char *rest;
    const char *line_end; /* found once for each line, however many rows that takes */
} Wrapping;

/* Moves on by a row, and returns the bytes of it that are shown. */
static size_t take_row(Wrapping *text, int width) {
    if (!text->line_end || text->line_end < text->rest)
        text->line_end = text->rest + strcspn(text->rest, "\n");
    size_t len =
        wrap_row_bytes(text->rest, (size_t)(text->line_end - text->rest), (size_t)MAX(width, 0));
    text->rest += len;
    text->rest += *text->rest == ' ' || *text->rest == '\n';
    return len;
}

int canvas_wrap(Canvas *canvas, Rect area, Style style, const char *text) {
    int row = 0;
    for (Wrapping wrapping = {.rest = text}; *wrapping.rest; row++) {
        const char *start = wrapping.rest;
        size_t len = take_row(&wrapping, area.width);
        /* The last row takes all that is left of the line, and so shows that it was cut. */
        if (canvas && row < area.height)
            canvas_bytes(canvas, area.x, area.y + row, area.width, style, start,
                         row == area.height - 1 ? (size_t)(wrapping.line_end - start) : len);
    }
    return row;
}

const char *canvas_wrap_skip(const char *text, int width, int rows) {
    Wrapping wrapping = {.rest = text};
    for (; rows > 0 && *wrapping.rest; rows--)
        take_row(&wrapping, width);
    return wrapping.rest;
}

void canvas_fill(Canvas *canvas, Rect area, Style style, const char *glyph) {
    uint32_t code = text_next(glyph, strlen(glyph)).code;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            put(canvas, x, y, style, code, 1);
}

void canvas_bar(Canvas *canvas, Rect row, Style style, double share) {
    if (canvas->transcript && row.width > 0)
        transcript_add(canvas->transcript,
                       (Piece){.kind = PIECE_BAR, .area = row, .style = style, .share = share}, "",
                       0);
    canvas_fill(canvas, row, PLAIN(ROLE_BORDER), "╌");
    row.width = (int)ceil(row.width * share);
    canvas_fill(canvas, row, style, "━");
}

void canvas_paste(Canvas *canvas, int x, int y, const Canvas *source) {
    for (int i = 0; i < source->columns * source->rows; i++) {
        const Cell *from = &source->cells[i];
        Cell *to = from->width_cols ? put(canvas, x + i % source->columns, y + i / source->columns,
                                          from->style, from->code, from->width_cols)
                                    : NULL;
        if (to)
            *to = *from;
    }
}

static Style changed_style(Style old, Style style, bool keep) {
    return keep ? (Style){old.role, old.flags | style.flags} : style;
}

static void change_styles(Canvas *canvas, Rect area, Style style, bool keep) {
    for (size_t i = 0; canvas->transcript && i < canvas->transcript->count; i++) {
        Piece *piece = &canvas->transcript->pieces[i];
        if (rect_contains(area, piece->area.x, piece->area.y))
            piece->style = changed_style(piece->style, style, keep);
    }
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            Cell *cell = cell_at(canvas, x, y);
            if (cell)
                cell->style = changed_style(cell->style, style, keep);
        }
    }
}

void canvas_restyle(Canvas *canvas, Rect area, Style style) {
    change_styles(canvas, area, style, false);
}

void canvas_add_flags(Canvas *canvas, Rect area, uint8_t flags) {
    change_styles(canvas, area, (Style){.flags = flags}, true);
}

Rect canvas_box(Canvas *canvas, Rect area, Style border, const char *title) {
    int right = area.x + area.width - 1;
    int bottom = area.y + area.height - 1;
    canvas_fill(canvas, area, border, "─");
    canvas_fill(canvas, rect_inset(area, 0, 1), border, "│");
    canvas_fill(canvas, rect_inset(area, 1, 1), PLAIN(ROLE_TEXT), " ");
    canvas_text(canvas, area.x, area.y, 1, border, "╭");
    canvas_text(canvas, right, area.y, 1, border, "╮");
    canvas_text(canvas, area.x, bottom, 1, border, "╰");
    canvas_text(canvas, right, bottom, 1, border, "╯");
    if (title) {
        Style style = BOLD(border.role == ROLE_BORDER ? ROLE_TEXT : border.role);
        int used = canvas_printf(canvas, area.x + 2, area.y, area.width - 4, style, " %s", title);
        canvas_text(canvas, area.x + 2 + used, area.y, 1, style, " ");
    }
    return rect_inset(area, 1, 1);
}

int canvas_hints(Canvas *canvas, int x, int y, int width, const char *hints) {
    int used = 0;
    while (*hints) {
        size_t len = strcspn(hints, "\t");
        int start = used ? used + CANVAS_HINT_GAP_COLS : 0;
        if (start + (int)text_width(hints, len) <= width) {
            used = start + canvas_bytes(canvas, x + start, y, width, PLAIN(ROLE_MUTED), hints, len);
            canvas_bytes(canvas, x + start, y, width, BOLD(ROLE_ACCENT), hints,
                         strcspn(hints, " \t"));
        }
        hints += len + (hints[len] == '\t');
    }
    return used;
}

static uint32_t ascii_twin(uint32_t code) {
    /* Each row is a twin, then the glyphs that it stands for. */
    static const char *const twins[] = {
        "-─–—╌",  "|│‖▏┃┆", "+├┤┬┴┼", ".╭╮·░", "'╰╯‘’", ">▶▸→›↳", "<◀◂←‹", "^▲↑",       "v▼↓▾",
        "*●◆•★✓", "o○◇◌",   "#█■▌▮",  "=━═",   "x×✗",   "\"“”«»", "~≈…",   " \u00a0¿¡",
    };
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    if (lang_current() != ENGLISH && uc_canonical_decomposition(code, parts) > 0 && parts[0] <= '~')
        return parts[0];
    Buf glyph = {0};
    text_add_code(&glyph, code);
    uint32_t twin = '?';
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (strstr(twins[i], buf_text(&glyph)))
            twin = (uint32_t)twins[i][0];
    buf_done(&glyph);
    return twin;
}

void canvas_make_ascii(Canvas *canvas) {
    for (int i = 0; i < canvas->columns * canvas->rows; i++) {
        Cell *cell = &canvas->cells[i];
        uint32_t code = cell->code ? cell->code : '?';
        *cell = (Cell){
            .code = code <= '~' ? code : ascii_twin(code), .style = cell->style, .width_cols = 1};
    }
}

Rect rect_inset(Rect rect, int columns, int rows) {
    return (Rect){rect.x + columns, rect.y + rows, MAX(rect.width - 2 * columns, 0),
                  MAX(rect.height - 2 * rows, 0)};
}

bool rect_contains(Rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}
