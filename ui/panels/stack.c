#include "ui/panels/panels.h"

#include "base/mem.h"
#include "base/text.h"
#include "words/label.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    ENOUGH_ROWS = 6,
    WHOLE_ROWS = 16,
    WHOLE_ASYNC_ROWS = 4,
    LINE_COLS = sizeof " :99" - 1,
    ASYNC_COLS = sizeof " setTimeout in wait :99 " - 1,
};

/* A frame, a running task, or both: a callback's own frame goes by the callback's name. */
typedef struct {
    const StateFrame *frame;
    const StateRunning *running;
    bool is_callback;
} Row;

static bool is_own_frame(const Scene *scene, const StateRunning *running, const StateFrame *frame) {
    const TimelineTask *task = timeline_task(scene->timeline, running->task);
    if (task->kind == KIND_SCRIPT)
        return !frame->internal && frame->site.file &&
               (scene->host != HOST_NODE || frame->exact || !frame->name);
    return frame->name == task->name || (!frame->name && frame->site.file);
}

/* An event's task goes by its first listener, but outlasts it: the stack is empty before the next.
 */
static bool is_between_listeners(const Scene *scene, const StateRunning *running) {
    return running->has_returned && scene->host == HOST_BROWSER &&
           timeline_task(scene->timeline, running->task)->kind == KIND_EVENT;
}

/* Fills `rows` from the bottom of the stack up, and returns how many there are. */
static int64_t list_rows(const Scene *scene, Row *rows) {
    const State *state = scene->state;
    bool unfolded = steps_options(scene->steps) & STEPS_UNFOLDED;
    int64_t count = 0;
    uint32_t started = 0;
    const StateRunning *running = NULL;
    for (uint32_t depth = 0; depth <= state->frame_count; depth++) {
        for (; started < state->running_count && state->running[started].first_frame == depth;
             started++) {
            running = &state->running[started];
            if (!is_between_listeners(scene, running))
                rows[count++] = (Row){.running = running, .is_callback = true};
        }
        if (depth == state->frame_count || (state->frames[depth].internal && !unfolded))
            continue;
        const StateFrame *frame = &state->frames[depth];
        if (running && !is_between_listeners(scene, running) && !rows[count - 1].frame &&
            is_own_frame(scene, running, frame))
            rows[count - 1].frame = frame;
        else
            rows[count++] = (Row){frame, running, false};
    }
    return count;
}

static bool is_fresh(const Scene *scene, const Row *row) {
    if (row->is_callback && scene_is_about(scene, TRACE_START, row->running->task))
        return true;
    uint32_t before = scene->number ? steps_get(scene->steps, scene->number - 1).position : 0;
    return row->frame && row->frame->called_at >= before &&
           (scene->host != HOST_NODE || row->frame->exact);
}

/* Valid until the scene's text is next used. */
static const char *name_of(Scene *scene, const Row *row) {
    if (row->is_callback)
        return scene_label(scene, row->running->task);
    if (!row->frame ||
        (!row->frame->name && !timeline_event(scene->timeline, row->frame->called_at).text_len))
        return _("(anonymous)");
    buf_truncate(&scene->text, 0);
    label_add_call(&scene->text, scene->timeline, row->frame->name, row->frame->called_at);
    return buf_text(&scene->text);
}

static void draw_row(Scene *scene, Rect area, const Row *row) {
    const StateFrame *frame = row->frame;
    bool inferred = frame && frame->inferred;
    Style style = {frame && frame->internal ? ROLE_MUTED : ROLE_TEXT, inferred ? STYLE_ITALIC : 0};
    if (row->is_callback)
        style = scene_task_style(scene, row->running->task, inferred);
    const char *name = name_of(scene, row);
    char line[sizeof ":4294967295"] = "";
    int line_cols = 0;
    if (frame && frame->site.line)
        line_cols = snprintf(line, sizeof line, ":%u", frame->site.line);
    /* The source shows the line too, so it gives way to a name. */
    if ((int)text_width(name, strlen(name)) + line_cols + 3 > area.width)
        line_cols = 0;
    Rect text = rect_inset(area, 1, 0);
    canvas_text(scene->canvas, text.x + text.width - line_cols, text.y, line_cols,
                PLAIN(ROLE_MUTED), line);
    scene_put_name(scene, text.x, text.y, text.width - line_cols - (line_cols > 0), style, name);
    if (!is_fresh(scene, row))
        return;
    bool arriving = row->is_callback && scene->step.type == TRACE_START && row->running->task;
    if (arriving)
        scene->arrival = (ScenePoint){true, text.x, text.y};
    canvas_restyle(scene->canvas, area,
                   arriving && scene->settings->motion > 0 ? PLAIN(ROLE_BORDER) : LIT(style.role));
}

static void draw_async_frame(Scene *scene, Rect text, const AsyncFrame *frame) {
    char line[sizeof ":4294967295"] = "";
    int line_cols = frame->site.line ? snprintf(line, sizeof line, ":%u", frame->site.line) : 0;
    Buf label = {0};
    label_add_async_frame(&label, scene->timeline, frame);
    canvas_text(scene->canvas, text.x + text.width - line_cols, text.y, line_cols,
                PLAIN(ROLE_MUTED), line);
    canvas_text(scene->canvas, text.x, text.y, text.width - line_cols - 1, PLAIN(ROLE_MUTED),
                buf_text(&label));
    buf_done(&label);
}

/* A lesson that leaves out panels is for those who would take these rows for frames. */
static bool shows_async_stack(const Scene *scene) {
    return !scene->settings->layout.panels;
}

/* Draws what led to the running callback at the foot of `area`, in at most half of it and only in
 * rows that the real frames leave. Returns how many it took. */
static int draw_async_stack(Scene *scene, Rect area, int64_t real_count) {
    const State *state = scene->state;
    int room = (int)MIN(area.height / 2, area.height - real_count);
    if (!state->running_count || room < 2 || !shows_async_stack(scene))
        return 0;
    uint32_t started_at = state->running[state->running_count - 1].started_at;
    AsyncStack stack = async_stack_at(scene->timeline, started_at, ASYNC_STACK_NEAR);
    int shown = MIN((int)stack.count, room - 1);
    if (!shown)
        return 0;
    Rect text = rect_inset(area, 1, 0);
    text.y += text.height - shown - 1;
    canvas_text(scene->canvas, text.x, text.y, text.width, PLAIN(ROLE_BORDER), _("async stack:"));
    for (int i = 0; i < shown; i++) {
        text.y++;
        draw_async_frame(scene, text, &stack.frames[i]);
    }
    return shown + 1;
}

PanelNeed panel_stack_need(Scene *scene) {
    const State *state = scene->state;
    Row *rows = mem_alloc(state->frame_count + state->running_count + 1, sizeof *rows);
    int count = (int)MIN(list_rows(scene, rows), WHOLE_ROWS);
    int cols = 0;
    for (int i = 0; i < count; i++) {
        const char *name = name_of(scene, &rows[i]);
        cols = MAX(cols, (int)text_width(name, strlen(name)));
    }
    free(rows);
    int async_rows = 0;
    if (scene->step.type == TRACE_START && shows_async_stack(scene))
        async_rows =
            (int)async_stack_at(scene->timeline, scene->step.event, ASYNC_STACK_NEAR).count;
    async_rows = MIN(async_rows + (async_rows > 0), WHOLE_ASYNC_ROWS);
    return (PanelNeed){.enough = {MIN(cols, SCENE_ENOUGH_LABEL_COLS) + 2, MIN(count, ENOUGH_ROWS)},
                       .whole = {MAX(cols + 2 + LINE_COLS, async_rows ? ASYNC_COLS : 0),
                                 MAX(count, 2 * async_rows)}};
}

void panel_stack(Scene *scene, Rect area) {
    const State *state = scene->state;
    Row *rows = mem_alloc(state->frame_count + state->running_count + 1, sizeof *rows);
    int64_t count = list_rows(scene, rows);
    if (count == 0)
        scene_put_empty(scene, area, C_("stack", "empty"));
    else
        area.height -= draw_async_stack(scene, area, count);

    /* Items count from the top of the stack, which stands on the panel's floor. */
    int64_t first = scene_scroll(scene, count, area.height, 0, 0);
    int shown = count < area.height ? (int)count : area.height;
    for (int i = 0; i < shown; i++) {
        const Row *row = &rows[count - 1 - first - i];
        Rect line = {area.x, area.y + area.height - shown + i, area.width, 1};
        draw_row(scene, line, row);
        ViewTarget target = {.site = row->frame ? row->frame->site : (TraceSite){0}};
        if (row->running)
            target = (ViewTarget){true, row->running->task, row->running->started_at, target.site};
        scene_add_item(scene, line, first + i, target);
        if (i == 0)
            scene->departure = (ScenePoint){true, line.x + 1, line.y};
    }
    /* A callback that has just left an empty stack leaves from its floor. */
    if (count == 0 && (!scene->event.kind || scene->event.kind == KIND_AWAIT))
        scene->departure = (ScenePoint){true, area.x + 1, area.y + area.height - 1};
    if (count > shown)
        scene_put_overflow(scene, first, count - first - shown);
    else if (state->skipping)
        scene_put_remark(scene, false, PLAIN(ROLE_MUTED), "%s", _("steps skipped"));
    free(rows);
}
