/* Page: the elements and their text, as of the last frame that was painted. */
#include "ui/panels/panels.h"

#include "base/text.h"
#include "words/page.h"

#include <string.h>
#include <sys/param.h>

enum {
    ENOUGH_ROWS = 4,
    WHOLE_ROWS = 16,
    ENOUGH_COLS = 20,
    WHOLE_COLS = 50,
    GAP_COLS = 2,
};

static json_t *read_rows(const Scene *scene) {
    TraceEvent paint = timeline_last_paint(scene->timeline, scene->state->asides);
    return page_read_rows(&paint);
}

static const char *look_of(Scene *scene, PageRow row) {
    buf_truncate(&scene->text, 0);
    page_add_look(&scene->text, row);
    return buf_text(&scene->text);
}

static const char *say_empty(const json_t *rows) {
    return rows ? C_("page", "blank") : _("not painted yet");
}

PanelNeed panel_page_need(Scene *scene) {
    json_t *rows = read_rows(scene);
    int count = (int)MIN(json_array_size(rows), WHOLE_ROWS);
    int look_cols = count ? 0 : canvas_cols(say_empty(rows));
    int cols = look_cols;
    for (int i = 0; i < count; i++) {
        PageRow row = page_row(rows, (size_t)i);
        int own_cols = row.depth + canvas_cols(look_of(scene, row));
        look_cols = MAX(look_cols, own_cols);
        cols = MAX(cols, own_cols + GAP_COLS + canvas_cols(row.label));
    }
    json_decref(rows);
    return (PanelNeed){.enough = {MIN(look_cols, ENOUGH_COLS) + 2, MIN(count, ENOUGH_ROWS)},
                       .whole = {MIN(cols, WHOLE_COLS) + 2, count}};
}

/* Whether the step's input or event is at an element of that label. */
static bool is_reached(const Scene *scene, const char *label) {
    const TraceEvent *event = &scene->event;
    if (event->type == TRACE_INPUT)
        return strcmp(timeline_string(scene->timeline, event->name), label) == 0;
    return event->type == TRACE_DISPATCH && event->text_len == strlen(label) &&
           memcmp(event->text, label, event->text_len) == 0;
}

/* The label goes at the right, if it fits there; or first, for an element with nothing to show. */
static void draw_row(Scene *scene, Rect area, PageRow row) {
    area.x += row.depth;
    area.width -= row.depth;
    bool reached = is_reached(scene, row.label);
    Style style = row.role == PAGE_TEXT ? PLAIN(ROLE_TEXT) : BOLD(ROLE_TEXT);
    int used = canvas_text(scene->canvas, area.x, area.y, area.width,
                           reached ? LIT(ROLE_IO) : style, look_of(scene, row));
    int x = used ? area.width - canvas_cols(row.label) : 0;
    if (!used || x > used)
        canvas_text(scene->canvas, area.x + x, area.y, area.width - x,
                    reached ? BOLD(ROLE_IO) : PLAIN(ROLE_MUTED), row.label);
}

/* The element that was used last, or else the first that is meant to be. */
static int64_t find_likeliest(const Scene *scene, const json_t *rows) {
    const char *used = scene->settings->used_selector;
    int64_t found = 0;
    for (size_t i = json_array_size(rows); i-- > 0;) {
        PageRow row = page_row(rows, i);
        if (used && strcmp(row.selector, used) == 0)
            return (int64_t)i;
        found = row.role == PAGE_TEXT ? found : (int64_t)i;
    }
    return found;
}

void panel_page(Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    json_t *rows = read_rows(scene);
    int64_t count = (int64_t)json_array_size(rows);
    if (count == 0)
        scene_put_empty(scene, area, say_empty(rows));
    int64_t first = scene_scroll(scene, count, area.height, 0, find_likeliest(scene, rows));
    for (int i = 0; i < area.height && first + i < count; i++) {
        Rect row = {area.x, area.y + i, area.width, 1};
        draw_row(scene, row, page_row(rows, (size_t)(first + i)));
        scene_add_item(scene, row, first + i, (ViewTarget){0});
    }
    scene_put_overflow(scene, first, count - first - area.height);
    if (scene->event.type == TRACE_PAINT)
        scene_put_remark(scene, true, LIT(ROLE_CHECK), "%s", C_("page", "painted"));
    json_decref(rows);
}
