/* The steps so far, one a line. */
#include "ui/panels/panels.h"

#include "narrate/narrate.h"

#include <stdio.h>

enum {
    TIME_COLS = 8,
    ENOUGH_COLS = 64,
    /* With this much, a step's rule has room to follow its fact. */
    COLS_FOR_RULES = 130,
    ENOUGH_ROWS = 3,
    WHOLE_ROWS = 5,
    /* A rule needs its step's state, and going back to a larger one than this takes too long. */
    MAX_ENTRIES_FOR_RULES = 1000,
};

static bool is_light(const State *state) {
    uint64_t count = (uint64_t)state->waiting.count + state->promise_count;
    for (TraceQueue queue = QUEUE_NONE; queue < QUEUE_COUNT; queue++)
        count += state->queues[queue].count;
    return count <= MAX_ENTRIES_FOR_RULES;
}

static const State *seek(const Scene *scene, uint32_t number) {
    Step step = steps_get(scene->steps, number);
    return cursor_seek_with(scene->cursor, step.position, step.asides);
}

static void draw_step(Scene *scene, Rect row, uint32_t number, int digits, bool has_rule) {
    Step step = steps_get(scene->steps, number);
    TraceEvent event = steps_event(scene->steps, number);
    ViewTarget target = {trace_type_has_task(event.type), event.task, step.event, event.site};
    Role role = ROLE_MUTED;
    if (event.type == TRACE_ERROR)
        role = ROLE_ERROR;
    else if (target.has_task && event.type != TRACE_END)
        role = scene_task_style(scene, event.task, false).role;
    else if (trace_type_is_of_page(event.type))
        role = event.type == TRACE_PAINT ? ROLE_CHECK : ROLE_IO;
    else if (trace_type_is_aside(event.type))
        role = ROLE_PROMISE;
    else if (event.type == TRACE_OUTPUT || event.type == TRACE_NONE || number == scene->number)
        role = ROLE_TEXT;

    int64_t time_us = steps_time_us(scene->steps, step);
    int x = 1;
    x += canvas_printf(scene->canvas, row.x + x, row.y, row.width - x, PLAIN(ROLE_BORDER),
                       "%*u %*s  ", digits, number, TIME_COLS, scene_time(scene, time_us));
    buf_truncate(&scene->text, 0);
    narrate_add_fact_within(&scene->text, scene->steps, number, row.width - x - 1);
    x += canvas_text(scene->canvas, row.x + x, row.y, row.width - x - 1,
                     number == scene->number ? BOLD(role) : PLAIN(role), buf_text(&scene->text)) +
         1;
    if (has_rule) {
        buf_truncate(&scene->text, 0);
        narrate_add_rule(&scene->text, scene->steps, number, seek(scene, number));
        canvas_text(scene->canvas, row.x + x, row.y, row.width - x - 1, PLAIN(ROLE_BORDER),
                    buf_text(&scene->text));
    }
    scene_add_item(scene, row, number - 1, target);
}

PanelNeed panel_log_need(Scene *scene) {
    (void)scene;
    return (PanelNeed){.enough = {ENOUGH_COLS, ENOUGH_ROWS}, .whole = {COLS_FOR_RULES, WHOLE_ROWS}};
}

void panel_log(Scene *scene, Rect area) {
    int64_t count = scene->number;
    if (count == 0)
        scene_put_empty(scene, area, _("no steps yet"));
    int64_t first = scene_scroll(scene, count, area.height, count, count - 1);
    int digits = snprintf(NULL, 0, "%2u", scene->number);
    bool has_rules = area.width >= COLS_FOR_RULES && is_light(scene->state);
    for (int y = 0; y < area.height && first + y < count; y++)
        draw_step(scene, (Rect){area.x, area.y + y, area.width, 1}, (uint32_t)(first + y + 1),
                  digits, has_rules);
    seek(scene, scene->number);
}
