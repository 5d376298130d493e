#include "ui/overview/picture.h"

#include "base/scan.h"
#include "base/text.h"
#include "lang/prose.h"
#include "words/label.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    MARGIN_COLS = 4, /* the pointer and the mark */
    RESULT_COLS = sizeof "unfinished" - 1,
    TIME_COLS = sizeof " 99.9 ms" - 1,
    LEAST_TIME_US = 100, /* a shorter one has too many digits for its column */
    GAP_COLS = 2,
    MAX_DEPTH_SHOWN = 6,
    COLUMNS_FOR_BARS = 100,
    MAX_NAME_COLS = 72, /* beside the bars */
    MIN_BAR_COLS = 20,
};

/* Where each column of the list starts. */
typedef struct {
    int name, name_cols, result, took, busy, id, bar, bar_cols;
} Columns;

typedef struct {
    Canvas *canvas;
    const Overview *overview;
    const Family *family;
    Rect area;
    Columns columns;
    Buf text;
} Painter;

static Buf *fresh_text(Painter *painter) {
    buf_truncate(&painter->text, 0);
    return &painter->text;
}

Rect picture_list_area(const Layout *layout) {
    return rect_inset(layout->body, 1, 1);
}

static Columns place_columns(const Overview *overview, Rect area) {
    int id_cols = MAX(overview->id_cols, (int)strlen("p1.t1"));
    int room = area.width - MARGIN_COLS - 1 - RESULT_COLS - 2 * TIME_COLS - GAP_COLS - id_cols - 1;
    Columns columns = {.name = area.x + MARGIN_COLS, .name_cols = room};
    if (area.width >= COLUMNS_FOR_BARS) {
        columns.name_cols = MIN(room - GAP_COLS - MIN_BAR_COLS, MAX_NAME_COLS);
        columns.bar_cols = room - GAP_COLS - columns.name_cols;
    }
    columns.result = columns.name + columns.name_cols + 1;
    columns.took = columns.result + RESULT_COLS;
    columns.busy = columns.took + TIME_COLS;
    columns.id = columns.busy + TIME_COLS + GAP_COLS;
    columns.bar = columns.id + id_cols + GAP_COLS;
    return columns;
}

static void put_right(Painter *painter, int x, int y, int width, Style style, const char *text) {
    int indent = MAX(width - canvas_cols(text), 0);
    canvas_text(painter->canvas, x + indent, y, width - indent, style, text);
}

static void put_time(Painter *painter, int x, int y, Style style, int64_t time_us) {
    if (time_us < LEAST_TIME_US)
        buf_puts(fresh_text(painter), "<0.1 ms");
    else
        text_add_duration(fresh_text(painter), time_us);
    put_right(painter, x, y, TIME_COLS, style, painter->text.data);
}

/* The top border heads the columns, so that they are named however far the list is scrolled. */
static void draw_column_names(Painter *painter, int y) {
    const Columns *columns = &painter->columns;
    Style style = PLAIN(ROLE_MUTED);
    canvas_text(painter->canvas, columns->result - 1, y, RESULT_COLS, style, _(" result "));
    put_right(painter, columns->took + 1, y, TIME_COLS, style, _(" took "));
    put_right(painter, columns->busy + 1, y, TIME_COLS, style, _(" busy "));
    canvas_text(painter->canvas, columns->id - 1, y, TIME_COLS, style, " id ");
    if (!columns->bar_cols)
        return;
    lang_add(fresh_text(painter), _(" when, in {time} "),
             {"time", DURATION(painter->overview->end_us)});
    canvas_text(painter->canvas, columns->bar - 1, y, columns->bar_cols, style, painter->text.data);
}

static void draw_heading(Painter *painter, int y, Section section) {
    static const char *const titles[SECTION_COUNT] = {[SECTION_WRONG] = N_("Went wrong"),
                                                      [SECTION_SLOWEST] = N_("Slowest"),
                                                      [SECTION_ALL] = N_("Everything")};
    const Overview *overview = painter->overview;
    buf_puts(fresh_text(painter), overview->filtered ? _("Matches") : _(titles[section]));
    if (section == SECTION_WRONG || overview->filtered)
        buf_printf(&painter->text, " (%zu)", overview->entry_counts[section]);
    canvas_text(painter->canvas, painter->area.x + 1, y, painter->area.width - 1,
                BOLD(section == SECTION_WRONG ? ROLE_ERROR : ROLE_TEXT), painter->text.data);
}

static void draw_bar(Painter *painter, int y, const OutlineRow *row, Role role) {
    const Columns *columns = &painter->columns;
    if (!columns->bar_cols)
        return;
    double cols_per_us = columns->bar_cols / (double)MAX(painter->overview->end_us, 1);
    int from = MIN((int)((double)MAX(row->time_us, 0) * cols_per_us), columns->bar_cols - 1);
    int width = MAX((int)((double)row->duration_us * cols_per_us + 0.5), 1);
    canvas_fill(painter->canvas,
                (Rect){columns->bar + from, y, MIN(width, columns->bar_cols - from), 1},
                PLAIN(role), row->traced ? "━" : "╌");
}

static void draw_name(Painter *painter, int y, const OverviewLine *line, Style style) {
    const OutlineRow *row = line->row;
    const Columns *columns = &painter->columns;
    bool in_tree = line->section == SECTION_ALL && !painter->overview->filtered;
    int used = in_tree ? (int)MIN(row->depth, MAX_DEPTH_SHOWN) * (columns->bar_cols ? 2 : 1) : 0;
    int width = columns->name_cols - used;
    label_add_part_name(fresh_text(painter), (TimelineText){row->name, strlen(row->name)},
                        (size_t)width);
    used += canvas_text(painter->canvas, columns->name + used, y, width, style,
                        buf_text(&painter->text));
    const char *place = scan_file_name(row->place);
    if (row->kind && used + GAP_COLS + canvas_cols(place) <= columns->name_cols)
        canvas_text(painter->canvas, columns->name + used + GAP_COLS, y, columns->name_cols,
                    PLAIN(ROLE_MUTED), place);
}

static void draw_entry(Painter *painter, int y, const OverviewLine *line) {
    const OutlineRow *row = line->row;
    const Columns *columns = &painter->columns;
    Canvas *canvas = painter->canvas;
    bool wrong = overview_is_wrong(painter->overview, row);
    Role role = row->traced && row->status != OUTLINE_SKIPPED ? ROLE_TEXT : ROLE_MUTED;
    draw_name(painter, y, line, PLAIN(role));
    if (row->scope.member == MEMBER_TERMINAL)
        return;
    if (wrong)
        canvas_text(canvas, columns->name - 2, y, 1, BOLD(ROLE_ERROR), "✗");
    overview_add_result(fresh_text(painter), painter->overview, row);
    canvas_text(canvas, columns->result, y, RESULT_COLS,
                wrong ? BOLD(ROLE_ERROR) : PLAIN(ROLE_MUTED), painter->text.data);
    put_time(painter, columns->took, y, PLAIN(role), row->duration_us);
    if (row->traced)
        put_time(painter, columns->busy, y, PLAIN(ROLE_MUTED), row->busy_us);
    canvas_text(canvas, columns->id, y, painter->area.width, PLAIN(ROLE_MUTED), row->id);
    Role hue = row->kind ? ROLE_ACCENT : ROLE_BORDER;
    draw_bar(painter, y, row, wrong ? ROLE_ERROR : hue);
}

static void draw_line(Painter *painter, int y, int64_t nth) {
    const OverviewLine *line = &painter->overview->lines[nth];
    const Columns *columns = &painter->columns;
    Rect area = painter->area;
    if (line->kind == LINE_HEADING)
        draw_heading(painter, y, line->section);
    else if (line->kind == LINE_ENTRY)
        draw_entry(painter, y, line);
    else
        canvas_printf(painter->canvas, columns->name, y, area.width - MARGIN_COLS - 1,
                      PLAIN(ROLE_MUTED), "↳ %s", line->row->remark);
    if (nth != painter->overview->selected)
        return;
    canvas_text(painter->canvas, area.x, y, 1, PLAIN(ROLE_TEXT), "▶");
    canvas_restyle(painter->canvas,
                   (Rect){area.x, y, columns->bar_cols ? columns->bar - 1 - area.x : area.width, 1},
                   (Style){ROLE_ACCENT, STYLE_REVERSE});
}

static void draw_list(Painter *painter, Rect frame, const char *filter) {
    const Overview *overview = painter->overview;
    Rect area = painter->area;
    canvas_box(painter->canvas, frame, PLAIN(ROLE_BORDER), _("Outline"));
    draw_column_names(painter, frame.y);
    int64_t below = (int64_t)overview->count - overview->top;
    for (int y = 0; y < area.height && below > 0; y++, below--)
        draw_line(painter, area.y + y, overview->top + y);
    if (overview->count == 0)
        canvas_say(painter->canvas, area.x + 1, area.y, area.width - 2, PLAIN(ROLE_MUTED),
                   _("No process, test or request has “{text}” in it."), {"text", filter});
    int bottom = frame.y + frame.height - 1;
    if (*filter)
        canvas_say(painter->canvas, area.x + 1, bottom, area.width / 2, BOLD(ROLE_ACCENT),
                   _(" only “{text}” "), {"text", filter});
    Buf *text = fresh_text(painter);
    if (overview->top > 0)
        buf_printf(text, " ↑%" PRId64, overview->top);
    if (below > 0)
        buf_printf(text, " ↓%" PRId64, below);
    if (text->len) {
        buf_putc(text, ' ');
        put_right(painter, area.x, bottom, area.width - 1, PLAIN(ROLE_MUTED), text->data);
    }
}

static void add_whereabouts(Buf *out, const Painter *painter, const OutlineRow *row) {
    const Member *member = family_member(painter->family, row->scope.member);
    if (row->scope.member == MEMBER_TERMINAL) {
        buf_puts(out, _("What every process wrote, traced or not, as it came."));
        return;
    }
    const char *words =
        *row->place ? _("Started at {time}, from {place}.") : _("Started at {time}.");
    Buf process = {0};
    if (row->kind) {
        words = *row->place ? _("Began at {time}, at {place}, in {process}.")
                            : _("Began at {time}, in {process}.");
        outline_add_short_title(&process, painter->overview->outline, row->scope.member);
    }
    lang_add(out, words, {"time", DURATION(row->time_us)}, {"place", row->place},
             {"process", buf_text(&process)});
    buf_done(&process);
    if (!row->traced && !member->gap.len)
        prose_add(out, _("It ran none of your code."));
}

/* The name in full, and then what went wrong or else where it is from. */
static void draw_selection(Painter *painter, Rect area) {
    const OutlineRow *row = overview_selection(painter->overview);
    if (!row)
        return;
    Rect name = {area.x, area.y, area.width, *row->remark ? 1 : area.height - 1};
    int rows = MIN(canvas_wrap(painter->canvas, name, BOLD(ROLE_TEXT), row->name), name.height);
    Rect rest = {area.x, area.y + rows, area.width, area.height - rows};
    if (*row->remark) {
        Role role = overview_is_wrong(painter->overview, row) ? ROLE_ERROR : ROLE_TEXT;
        rows = canvas_wrap(painter->canvas, rest, PLAIN(role), row->remark);
        rest.y += rows;
        rest.height -= rows;
    }
    add_whereabouts(fresh_text(painter), painter, row);
    if (rest.height > 0)
        canvas_wrap(painter->canvas, rest, PLAIN(ROLE_MUTED), painter->text.data);
}

static void draw_status(Painter *painter, Rect area, const char *status) {
    const Overview *overview = painter->overview;
    Canvas *canvas = painter->canvas;
    put_right(painter, area.x, area.y, area.width, BOLD(ROLE_ACCENT), status);
    int end = area.x + area.width - canvas_cols(status) - GAP_COLS;
    int x = area.x;
    x += canvas_text(canvas, x, area.y, end - x, BOLD(ROLE_ACCENT), "loopscope  ");
    Buf failed = {0};
    if (overview->failed_count)
        lang_add(&failed, P_(", {count} failed", ", {count} failed", overview->failed_count),
                 {"count", NUMBER(overview->failed_count)});
    x += canvas_text(canvas, x, area.y, end - x - canvas_cols(buf_text(&failed)), PLAIN(ROLE_TEXT),
                     buf_text(&overview->counts));
    canvas_text(canvas, x, area.y, end - x, BOLD(ROLE_ERROR), buf_text(&failed));
    buf_done(&failed);
}

void picture_draw(Canvas *canvas, const Layout *layout, const Overview *overview,
                  PictureLabels labels) {
    Painter painter = {.canvas = canvas,
                       .overview = overview,
                       .family = outline_family(overview->outline),
                       .area = picture_list_area(layout)};
    painter.columns = place_columns(overview, painter.area);
    canvas_fill(canvas, (Rect){0, 0, canvas->columns, layout->hints.y}, PLAIN(ROLE_TEXT), " ");
    draw_status(&painter, rect_inset(layout->status, 1, 0), labels.status);
    draw_list(&painter, layout->body, labels.filter);
    draw_selection(&painter, rect_inset(layout->caption, 1, 0));
    buf_done(&painter.text);
}
