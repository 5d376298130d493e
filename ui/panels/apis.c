/* Web APIs: what the host is looking after, with the time that each timer has left. */
#include "ui/panels/panels.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static bool is_timer(const Scene *scene, const StateEntry *entry) {
    TraceKind kind = timeline_task(scene->timeline, entry->task)->kind;
    return entry->due_us || kind == KIND_TIMEOUT || kind == KIND_INTERVAL;
}

/* A timer's deadline is a whole millisecond, so a fresh one would show a little under its delay. */
static int64_t time_left_us(const Scene *scene, const StateEntry *entry) {
    enum {
        US_PER_MS = 1000
    };
    int64_t left_us = entry->due_us - scene->time_us;
    return left_us <= 0 ? 0 : (left_us + US_PER_MS - 1) / US_PER_MS * US_PER_MS;
}

static void draw_name_row(Scene *scene, Rect row, const StateEntry *entry) {
    int right_cols = 0;
    if (is_timer(scene, entry)) {
        int64_t left_us = time_left_us(scene, entry);
        const char *left = left_us ? scene_duration(scene, left_us) : "due";
        right_cols = (int)text_width(left, strlen(left));
        canvas_text(scene->canvas, row.x + row.width - right_cols, row.y, right_cols,
                    left_us ? PLAIN(ROLE_TEXT) : BOLD(ROLE_TEXT), left);
    }
    scene_put_entry(scene, row.x, row.y, row.width - right_cols - (right_cols > 0), entry);
}

/* A timer's bar runs down; anything else says what it is. */
static void draw_detail_row(Scene *scene, Rect row, const StateEntry *entry) {
    const TimelineTask *task = timeline_task(scene->timeline, entry->task);
    if (!entry->ref && scene->host != HOST_BROWSER) {
        int cols = (int)strlen(" unref");
        row.width -= cols;
        canvas_text(scene->canvas, row.x + row.width, row.y, cols, PLAIN(ROLE_MUTED), " unref");
    }
    if (!is_timer(scene, entry)) {
        canvas_printf(scene->canvas, row.x, row.y, row.width, PLAIN(ROLE_MUTED), "↳ %s",
                      task->api ? timeline_string(scene->timeline, task->api)
                                : trace_kind_word(task->kind));
        return;
    }
    int64_t whole_us = entry->delay_us ? entry->delay_us : entry->due_us - entry->since_us;
    double share = (double)time_left_us(scene, entry) / (double)MAX(whole_us, 1);
    canvas_fill(scene->canvas, row, PLAIN(ROLE_BORDER), "╌");
    row.width = (int)ceil(row.width * MIN(share, 1));
    canvas_fill(scene->canvas, row, scene_task_style(scene, entry->task, false), "━");
}

static void note_departure(Scene *scene, Rect area) {
    bool queued = scene->step.type == TRACE_ENQUEUE && !scene->event.kind;
    if (scene->step.folded || (!queued && scene->step.type != TRACE_CANCEL))
        return;
    TraceTask task = scene->event.task;
    scene_put_remark(scene, false, scene_task_style(scene, task, false), "%s %s",
                     queued ? "↓" : "×", scene_label(scene, task));
    if (queued)
        scene->departure = (ScenePoint){true, area.x, area.y};
}

void panel_apis(Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    const StateList *list = &scene->state->waiting;
    int64_t count = scene_count_entries(scene, list);
    if (count == 0)
        scene_put_empty(scene, area, "nothing waits");
    int entry_rows = count * 2 <= area.height ? 2 : 1;
    int room = area.height / entry_rows;
    int64_t current = scene->step.type == TRACE_WAIT ? count - 1 : 0;
    int64_t first = scene_scroll(scene, count, room, current, current);

    const StateEntry *entry = scene_entry_at(scene, list, (uint32_t)first);
    for (int i = 0; entry && i < room; i++, entry = scene_next_entry(scene, entry)) {
        Rect row = {area.x, area.y + i * entry_rows, area.width, 1};
        draw_name_row(scene, row, entry);
        if (entry_rows > 1)
            draw_detail_row(scene, (Rect){row.x, row.y + 1, row.width, 1}, entry);
        scene_add_item(scene, row, first + i, scene_entry_target(scene, entry));
    }
    scene_put_overflow(scene, first, count - first - room);
    note_departure(scene, area);
}
