#include "ui/panels/panels.h"

#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum {
    MAX_BYTES_PER_CELL = 4,
    MARGIN_COLS = 2,
    ENOUGH_COLS = 20,
    WHOLE_COLS = 80,
    ENOUGH_ROWS = 5,
    WHOLE_ROWS = 14,
};

/* Drops the sequences that set colours or move the cursor: Esc, "[", parameters and a letter. */
static void drop_control_sequences(Buf *line) {
    size_t kept = 0;
    for (size_t at = 0; at < line->len; at++) {
        if (strncmp(line->data + at, "\033[", 2) == 0)
            at += 2 + strspn(line->data + at + 2, "0123456789:;?");
        else
            line->data[kept++] = line->data[at];
    }
    buf_truncate(line, kept);
}

/* Puts a line in the scene's text, as much as could fill the panel, and returns its event. */
static uint32_t load_line(Scene *scene, Rect area, int64_t nth) {
    buf_truncate(&scene->text, 0);
    size_t max_bytes = (size_t)area.width * (size_t)area.height * MAX_BYTES_PER_CELL;
    uint32_t index = console_lines_add(&scene->text, scene->console, (size_t)nth,
                                       scene->state->console_count, max_bytes);
    for (size_t i = 0; i < scene->text.len; i++)
        if (scene->text.data[i] == '\0')
            scene->text.data[i] = ' ';
    if (scene->settings->is_terminal)
        drop_control_sequences(&scene->text);
    return index;
}

static int line_rows(Scene *scene, Rect area, int64_t nth) {
    load_line(scene, area, nth);
    return MAX(canvas_wrap(NULL, area, PLAIN(ROLE_TEXT), buf_text(&scene->text)), 1);
}

/* The earliest line, from `first` on, that leaves room for all of those up to `last`. */
static int64_t first_that_fits(Scene *scene, Rect area, int64_t first, int64_t last) {
    int rows = line_rows(scene, area, last);
    for (; last > first; last--) {
        rows += line_rows(scene, area, last - 1);
        if (rows > area.height)
            break;
    }
    return last;
}

/* The newest lines show. But an error says what matters first, so it shows from its top. */
static int64_t line_to_show(Scene *scene, Rect area, int64_t count) {
    uint32_t entry = scene->state->console_count - 1;
    uint32_t index = timeline_console_event(scene->timeline, entry);
    if (timeline_event(scene->timeline, index).type != TRACE_ERROR)
        return count - 1;
    int64_t top = (int64_t)console_lines_count(scene->console, entry);
    int64_t last = MIN(top, count - 1);
    for (int rows = line_rows(scene, area, last); last + 1 < count; last++) {
        rows += line_rows(scene, area, last + 1);
        if (rows > area.height)
            break;
    }
    return last;
}

PanelNeed panel_console_need(Scene *scene) {
    int64_t count = (int64_t)console_lines_count(scene->console, scene->state->console_count);
    int cols = 0;
    for (int64_t nth = MAX(count - ENOUGH_ROWS, 0); nth < count; nth++) {
        load_line(scene, (Rect){.width = WHOLE_COLS, .height = 1}, nth);
        cols = MAX(cols, (int)text_width(buf_text(&scene->text), scene->text.len));
    }
    return (PanelNeed){
        .enough = {MIN(cols, ENOUGH_COLS) + MARGIN_COLS, (int)MIN(count, ENOUGH_ROWS)},
        .whole = {MIN(cols, WHOLE_COLS) + MARGIN_COLS + 1, (int)MIN(count, WHOLE_ROWS)}};
}

/* Draws a line at the top of `rest`, which is what remains of `text`. Returns the rows it takes. */
static int draw_line(Scene *scene, Rect text, Rect rest, int64_t nth) {
    uint32_t index = load_line(scene, text, nth);
    TraceEvent event = timeline_event(scene->timeline, index);
    bool fresh = scene->step.type == STEP_OTHERS
                     ? index >= scene->step.event
                     : timeline_is_console_event(&scene->event) && index == scene->step.event;
    Style style = {event.type == TRACE_ERROR ? ROLE_ERROR : ROLE_TEXT, fresh ? STYLE_BOLD : 0};
    if (!fresh && scene_is_other_part(scene, timeline_part_at(scene->timeline, index)))
        style.role = ROLE_MUTED;
    int rows = canvas_wrap(scene->canvas, rest, style, buf_text(&scene->text));
    Rect item = {rest.x - MARGIN_COLS, rest.y, rest.width + MARGIN_COLS,
                 MIN(MAX(rows, 1), rest.height)};
    ViewTarget target = {.event = index};
    uint32_t run = timeline_run_around(scene->timeline, index);
    Role role = ROLE_TEXT;
    if (run != TIMELINE_NEVER) {
        target.has_task = true;
        target.task = timeline_run(scene->timeline, run)->task;
        role = scene_task_style(scene, target.task, false).role;
    }
    /* The margin has the hue of the callback that printed the line. */
    if (fresh || event.stream == STREAM_STDERR || role != ROLE_TEXT)
        canvas_text(scene->canvas, item.x, item.y, 1, PLAIN(role),
                    fresh ? "▸" : (event.stream == STREAM_STDERR ? "!" : "·"));
    scene_add_item(scene, item, nth, target);
    return item.height;
}

void panel_console_line(Scene *scene, Rect row, int64_t nth) {
    Rect text = {row.x + MARGIN_COLS, row.y, row.width - MARGIN_COLS, row.height};
    draw_line(scene, text, text, nth);
}

void panel_console(Scene *scene, Rect area) {
    int64_t count = (int64_t)console_lines_count(scene->console, scene->state->console_count);
    if (count == 0) {
        scene_put_empty(scene, area, _("no output yet"));
        return;
    }
    Rect text = {area.x + MARGIN_COLS, area.y, area.width - MARGIN_COLS, area.height};
    int64_t shown = line_to_show(scene, text, count);
    int64_t first = scene_scroll(scene, count, text.height, shown + 1 - text.height, shown);
    if (scene_selected(scene) != VIEW_NO_ITEM)
        shown = scene_selected(scene);
    first = first_that_fits(scene, text, first, shown);

    int64_t nth = first;
    for (Rect rest = text; nth < count && rest.height > 0; nth++) {
        int rows = draw_line(scene, text, rest, nth);
        rest.y += rows;
        rest.height -= rows;
    }
    scene_put_overflow(scene, first, count - nth);
}
