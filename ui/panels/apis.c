/* Web APIs: what the host is looking after, with the time that each timer has left. */
#include "ui/panels/panels.h"

#include "base/text.h"
#include "words/label.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    US_PER_MS = 1000,
    TIME_COLS = sizeof " 999 ms" - 1,
};

static bool is_timer(const Scene *scene, const StateEntry *entry) {
    TraceKind kind = timeline_task(scene->timeline, entry->task)->kind;
    return entry->due_us || kind == KIND_TIMEOUT || kind == KIND_INTERVAL;
}

/* A timer's deadline is a whole millisecond, so a fresh one would show a little under its delay. */
static int64_t time_left_us(const Scene *scene, const StateEntry *entry) {
    int64_t left_us = entry->due_us - scene->time_us;
    return left_us <= 0 ? 0 : (left_us + US_PER_MS - 1) / US_PER_MS * US_PER_MS;
}

/* Writes a timer's time left at the right of `row`, and returns the rest of the row. */
static Rect draw_time_left(Scene *scene, Rect row, const StateEntry *entry) {
    int64_t left_us = time_left_us(scene, entry);
    const char *left = left_us ? scene_duration(scene, left_us) : "due";
    int cols = (int)strlen(left);
    canvas_text(scene->canvas, row.x + row.width - cols, row.y, cols,
                left_us ? PLAIN(ROLE_TEXT) : BOLD(ROLE_TEXT), left);
    row.width -= cols + 1;
    return row;
}

static void draw_bar(Scene *scene, Rect row, const StateEntry *entry) {
    int64_t whole_us = entry->delay_us ? entry->delay_us : entry->due_us - entry->since_us;
    double share = (double)time_left_us(scene, entry) / (double)MAX(whole_us, 1);
    canvas_fill(scene->canvas, row, PLAIN(ROLE_BORDER), "╌");
    row.width = (int)ceil(row.width * MIN(share, 1));
    canvas_fill(scene->canvas, row, scene_task_style(scene, entry->task, false), "━");
}

/* What made the task; or, if its label says that already, who is working on it. */
static const char *describe(const Scene *scene, TraceTask id) {
    static const char *const keepers[KIND_COUNT] = {
        [KIND_FS] = "thread pool", [KIND_DNS] = "thread pool",  [KIND_WORK] = "thread pool",
        [KIND_NET] = "the system", [KIND_CHILD] = "the system", [KIND_FRAME] = "next frame"};
    const TimelineTask *task = timeline_task(scene->timeline, id);
    if (keepers[task->kind] && !label_task_name(scene->timeline, id, steps_horizon(scene->step)))
        return keepers[task->kind];
    return task->api ? timeline_string(scene->timeline, task->api) : trace_kind_word(task->kind);
}

/* Given two rows, the second has a timer's bar, or says what anything else is. A long name then
 * leaves its time to that row too. */
static void draw_entry(Scene *scene, Rect area, const StateEntry *entry) {
    Rect name = {area.x, area.y, area.width, 1};
    Rect detail = {area.x, area.y + 1, area.height > 1 ? area.width : 0, 1};
    if (detail.width && !entry->ref && scene->host != HOST_BROWSER) {
        int cols = (int)strlen(" unref");
        detail.width -= cols;
        canvas_text(scene->canvas, detail.x + detail.width, detail.y, cols, PLAIN(ROLE_MUTED),
                    " unref");
    }
    if (is_timer(scene, entry)) {
        const char *label = scene_label(scene, entry->task);
        if (detail.width > TIME_COLS &&
            (int)text_width(label, strlen(label)) > name.width - TIME_COLS) {
            draw_time_left(scene, detail, entry);
            detail.width -= TIME_COLS;
        } else {
            name = draw_time_left(scene, name, entry);
        }
        draw_bar(scene, detail, entry);
    } else {
        canvas_printf(scene->canvas, detail.x, detail.y, detail.width, PLAIN(ROLE_MUTED), "↳ %s",
                      describe(scene, entry->task));
    }
    scene_put_entry(scene, name.x, name.y, name.width, entry);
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
        draw_entry(scene, (Rect){row.x, row.y, row.width, entry_rows}, entry);
        scene_add_item(scene, row, first + i, scene_entry_target(scene, entry));
    }
    scene_put_overflow(scene, first, count - first - room);
    note_departure(scene, area);
}
