#include "ui/session/sheet.h"

#include "base/mem.h"
#include "ui/session/internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Longer lines are hard to read. */
    MAX_SHEET_COLS = 104,
    MARGIN_COLS = 2,
    NO_LINE = -1,
};

typedef struct {
    SheetLine line;
    char *text, *beside;
    int y, rows; /* on the whole page, as last laid out */
} Paragraph;

struct Sheet {
    char *title;
    SheetOwner owner;
    Paragraph *paragraphs;
    size_t count, capacity;
    int selected;
    int top;       /* the page's first row in view */
    int page_rows; /* as last laid out… */
    Rect inside;   /* …and drawn */
};

void sheet_clear(Sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) {
        free(sheet->paragraphs[i].text);
        free(sheet->paragraphs[i].beside);
    }
    sheet->count = 0;
}

void sheet_add(Sheet *sheet, SheetLine line) {
    sheet->paragraphs =
        mem_reserve(sheet->paragraphs, &sheet->capacity, sheet->count + 1, sizeof(Paragraph));
    if (line.chosen && sheet->selected == NO_LINE)
        sheet->selected = (int)sheet->count;
    sheet->paragraphs[sheet->count++] = (Paragraph){
        line, mem_strdup(line.text), .beside = line.beside ? mem_strdup(line.beside) : NULL};
}

void sheet_add_text(Sheet *sheet, Style style, const char *text) {
    sheet_add(sheet, (SheetLine){.text = text, .style = style});
}

void sheet_add_answer(Sheet *sheet, const Answer *answer) {
    static const SheetLine looks[] = {
        [ANSWER_HEADLINE] = {.style = {ROLE_TEXT, STYLE_BOLD}},
        [ANSWER_VERDICT] = {.style = {ROLE_ACCENT, STYLE_BOLD}},
        [ANSWER_HEADING] = {.style = {ROLE_TEXT, STYLE_BOLD}},
        [ANSWER_ITEM] = {.indent = 2},
        [ANSWER_SOURCE] = {.style = {ROLE_MUTED, 0}, .indent = 4, .clipped = true},
        [ANSWER_BLANK] = {0},
    };
    for (size_t i = 0; i < answer->count; i++) {
        const AnswerLine *source = &answer->lines[i];
        SheetLine line = looks[source->role];
        line.text = source->text ? source->text : "";
        line.chosen = source->event != TIMELINE_NEVER && source->role != ANSWER_SOURCE;
        line.value = source->event;
        sheet_add(sheet, line);
    }
}

/* Draws a paragraph at its place on the page, or with a NULL page measures it. */
static int put_paragraph(Canvas *page, const Paragraph *paragraph, int y, int width) {
    const SheetLine *line = &paragraph->line;
    int split = width;
    if (paragraph->beside)
        split = line->beside_x ? line->beside_x : width / 2;
    bool one_row = line->clipped || paragraph->beside;
    Rect area = {line->indent, y, split - line->indent - (split < width),
                 one_row ? 1 : paragraph->rows};
    int rows = canvas_wrap(page, area, line->style, paragraph->text);
    if (page && paragraph->beside)
        canvas_text(page, split, y, width - split, line->beside_style, paragraph->beside);
    return one_row ? 1 : MAX(rows, 1);
}

static void lay_out(Sheet *sheet, int width) {
    sheet->page_rows = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        Paragraph *paragraph = &sheet->paragraphs[i];
        paragraph->y = sheet->page_rows;
        paragraph->rows = put_paragraph(NULL, paragraph, 0, width);
        sheet->page_rows += paragraph->rows;
    }
}

static bool is_in_view(const Sheet *sheet, int nth) {
    int y = sheet->paragraphs[nth].y - sheet->top;
    return y >= 0 && y < sheet->inside.height;
}

/* Draws the part of the page that starts at row `top`. */
static void draw_column(const Sheet *sheet, Canvas *canvas, Rect area, int top) {
    Canvas page = {0};
    canvas_reset(&page, area.width, area.height);
    for (int i = 0; i < (int)sheet->count; i++) {
        const Paragraph *paragraph = &sheet->paragraphs[i];
        int y = paragraph->y - top;
        if (y + paragraph->rows > 0 && y < area.height)
            put_paragraph(&page, paragraph, y, area.width);
        if (i == sheet->selected && is_in_view(sheet, i))
            canvas_text(canvas, area.x - MARGIN_COLS, area.y + y, 1, BOLD(ROLE_ACCENT), "▶");
    }
    canvas_paste(canvas, area.x, area.y, &page);
    canvas_done(&page);
}

static void draw(void *self, Session *session, Canvas *canvas, const Layout *layout) {
    (void)session;
    Sheet *sheet = self;
    int column_cols = sheet->owner.column_cols;
    int columns = column_cols && 2 * (column_cols + MARGIN_COLS) + 2 <= canvas->columns ? 2 : 1;
    int width = columns > 1 ? columns * (column_cols + MARGIN_COLS) + 2
                            : MIN(canvas->columns, MAX_SHEET_COLS);
    int text_cols = columns > 1 ? column_cols : width - 2 - 2 * MARGIN_COLS;
    lay_out(sheet, text_cols);
    Rect room = {0, layout->body.y, canvas->columns, layout->body.height + layout->caption.height};
    int height = MIN((sheet->page_rows + columns - 1) / columns + 2, room.height);
    /* It sits low, so that the source stays in sight. */
    Rect frame = {(room.width - width) / 2, room.y + room.height - height, width, height};
    canvas_restyle(canvas, room, PLAIN(ROLE_BORDER));
    canvas_fill(canvas, (Rect){0, frame.y, room.width, height}, PLAIN(ROLE_TEXT), " ");
    Rect inside = sheet->inside = canvas_box(canvas, frame, BOLD(ROLE_ACCENT), sheet->title);
    int unseen = sheet->page_rows - columns * inside.height;
    sheet->top = MAX(MIN(sheet->top, unseen), 0);
    for (int i = 0; i < columns; i++)
        draw_column(sheet, canvas,
                    (Rect){inside.x + MARGIN_COLS + i * (text_cols + MARGIN_COLS), inside.y,
                           text_cols, inside.height},
                    sheet->top + i * inside.height);
    if (unseen > sheet->top)
        canvas_say(canvas, frame.x + 2, frame.y + height - 1, text_cols, BOLD(ROLE_ACCENT),
                   P_(" ↓ {count} more ", " ↓ {count} more ", unseen - sheet->top),
                   {"count", NUMBER(unseen - sheet->top)});
}

static void configure(void *self, Session *session, const Canvas *canvas, ViewSettings *settings) {
    (void)session;
    (void)canvas;
    const Sheet *sheet = self;
    if (sheet->selected == NO_LINE)
        settings->hints = _("↑↓ scroll\tEsc close");
    else
        settings->hints =
            sheet->owner.hints ? sheet->owner.hints : _("↑↓ select\tEnter go there\tEsc close");
}

/* Selects the next line that can be, if that is in view; until it is, scrolls. */
static void move(Sheet *sheet, int direction) {
    int next = sheet->selected + direction;
    while (next >= 0 && next < (int)sheet->count && !sheet->paragraphs[next].line.chosen)
        next += direction;
    bool exists = next >= 0 && next < (int)sheet->count;
    if (!exists || !is_in_view(sheet, next))
        sheet->top += direction;
    if (exists && is_in_view(sheet, next))
        sheet->selected = next;
}

static void choose(Sheet *sheet, Session *session) {
    bool selected = sheet->selected != NO_LINE && sheet->selected < (int)sheet->count;
    SheetLine line = selected ? sheet->paragraphs[sheet->selected].line : (SheetLine){0};
    if (selected && sheet->owner.choose) {
        sheet->owner.choose(sheet->owner.self, session, line.value);
        return;
    }
    session_remove(session, sheet);
    if (line.is_anywhere)
        session_visit(session, line.scope, line.value);
    else if (selected)
        session_jump(session, line.value);
}

static void click(Sheet *sheet, Session *session, Key key) {
    if (!rect_contains(rect_inset(sheet->inside, -1, -1), key.x, key.y)) {
        session_remove(session, sheet);
        return;
    }
    int y = key.y - sheet->inside.y + sheet->top;
    for (int i = 0; i < (int)sheet->count; i++) {
        const Paragraph *paragraph = &sheet->paragraphs[i];
        if (paragraph->line.chosen && y >= paragraph->y && y < paragraph->y + paragraph->rows) {
            sheet->selected = i;
            choose(sheet, session);
            return;
        }
    }
}

static bool take_key(void *self, Session *session, Key key) {
    Sheet *sheet = self;
    Action action = keys_action(key);
    session_draw(session); /* for the rows as they are now */
    if (action == ACTION_DOWN || key.code == KEYCODE_WHEEL_DOWN)
        move(sheet, 1);
    else if (action == ACTION_UP || key.code == KEYCODE_WHEEL_UP)
        move(sheet, -1);
    else if (action == ACTION_PAGE_DOWN || action == ACTION_PLAY || action == ACTION_PAGE_UP)
        sheet->top += (action == ACTION_PAGE_UP ? -1 : 1) * (sheet->inside.height - 1);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        sheet->top = action == ACTION_FIRST ? 0 : sheet->page_rows;
    else if (action == ACTION_TO_RUN)
        choose(sheet, session);
    else if (key.code == KEYCODE_CLICK)
        click(sheet, session, key);
    else if (action == ACTION_LEAVE || action == ACTION_QUIT || action == ACTION_HELP)
        session_remove(session, sheet);
    return true;
}

static void changed(void *self, Session *session, bool anew) {
    Sheet *sheet = self;
    if (anew)
        session_remove(session, sheet);
    else if (sheet->owner.grown)
        sheet->owner.grown(sheet->owner.self, session);
}

static void release(void *self) {
    Sheet *sheet = self;
    if (sheet->owner.free)
        sheet->owner.free(sheet->owner.self);
    sheet_clear(sheet);
    free(sheet->paragraphs);
    free(sheet->title);
    free(sheet);
}

Sheet *sheet_open(Session *session, const char *title, SheetOwner owner) {
    static const Mode mode = {configure, draw, take_key, NULL, changed, release};
    Sheet *sheet = mem_alloc(1, sizeof *sheet);
    *sheet = (Sheet){.title = mem_strdup(title), .owner = owner, .selected = NO_LINE};
    session_go(session, session_step(session));
    session_push(session, &mode, sheet);
    return sheet;
}

static void pack_text(Buf *out, const char *text) {
    buf_add(out, text, strlen(text) + 1);
}

void sheet_pack(Buf *out, const Sheet *sheet) {
    buf_add(out, &sheet->count, sizeof sheet->count);
    pack_text(out, sheet->title);
    for (size_t i = 0; i < sheet->count; i++) {
        const Paragraph *paragraph = &sheet->paragraphs[i];
        buf_add(out, &paragraph->line, sizeof paragraph->line);
        pack_text(out, paragraph->text);
        if (paragraph->beside)
            pack_text(out, paragraph->beside);
    }
}

static const char *unpack_text(const char **bytes) {
    const char *text = *bytes;
    *bytes += strlen(text) + 1;
    return text;
}

void sheet_unpack(Session *session, const char *bytes) {
    size_t count = 0;
    memcpy(&count, bytes, sizeof count);
    bytes += sizeof count;
    Sheet *sheet = sheet_open(session, unpack_text(&bytes), (SheetOwner){0});
    while (count--) {
        SheetLine line;
        memcpy(&line, bytes, sizeof line);
        bytes += sizeof line;
        line.text = unpack_text(&bytes);
        line.beside = line.beside ? unpack_text(&bytes) : NULL;
        sheet_add(sheet, line);
    }
}
