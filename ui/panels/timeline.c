/* The callbacks in the order they run, from left to right, each in the lane of its queue. A dotted
 * line leads from where one was queued to where it ran. */
#include "ui/panels/panels.h"

#include "playback/share.h"

#include <string.h>
#include <sys/param.h>

enum {
    NAME_COLS = 10,
    /* A label may take this share of the panel, so that several always fit. */
    LABEL_SHARE = 3,
    MAX_BLOCKS = 128,
    /* How many runs are searched each way for those that are not folded away. */
    MAX_RUNS_SEARCHED = 4096,
};

typedef struct {
    const TimelineRun *run;
    int x, width;
} Block;

/* The columns of a run's block, or 0 if it has none. */
static int block_cols(Scene *scene, const TimelineRun *run) {
    if (!run->queue || steps_hides(scene->steps, run->task, steps_horizon(scene->step)))
        return 0;
    int cols = scene_label_cols(scene, run->task);
    return MIN(cols, scene->frame.width / LABEL_SHARE);
}

/* Lays out the runs around the present, with most of the room going to the past. */
static int list_blocks(Scene *scene, Rect area, Block *blocks) {
    const Timeline *timeline = scene->timeline;
    uint32_t now = timeline_first_run_from(timeline, scene->step.position);
    /* What is to come would give the answer away, so it shows only to someone who is moving here.
     */
    bool future = scene->settings->focus == PANEL_TIMELINE && !scene->settings->no_spoilers;
    uint32_t first = now;
    /* A part's own start is in the run before the first to start after it. */
    uint32_t least =
        MAX(timeline_first_run_from(timeline, steps_get(scene->steps, 0).position), 1) - 1;
    for (int cols = 0; first > least && now - first < MAX_RUNS_SEARCHED; first--) {
        int width = block_cols(scene, timeline_run(timeline, first - 1));
        cols += width + (width > 0);
        if (cols > MIN(future ? area.width * 3 / 4 : area.width + 1, 2 * MAX_BLOCKS))
            break;
    }
    uint32_t end = future ? timeline_first_run_from(timeline, steps_horizon(scene->step)) : now;
    int count = 0;
    int x = area.x;
    for (uint32_t i = first; i < end && count < MAX_BLOCKS; i++) {
        const TimelineRun *run = timeline_run(timeline, i);
        int width = block_cols(scene, run);
        if (x + width > area.x + area.width)
            break;
        if (width) {
            blocks[count++] = (Block){run, x, width};
            x += width + 1;
        }
    }
    return count;
}

static void draw_wait(Scene *scene, const Block *blocks, int nth, int y) {
    const TimelineRun *run = blocks[nth].run;
    if (run->enqueued_at >= scene->step.position)
        return;
    int from = nth;
    while (from > 0 && blocks[from - 1].run->ended_at > run->enqueued_at)
        from--;
    for (int x = blocks[from].x; x < blocks[nth].x; x++) {
        const Cell *cell = canvas_cell(scene->canvas, x, y);
        if (cell->code == ' ' && cell->style.role == ROLE_TEXT && !cell->style.flags)
            canvas_text(scene->canvas, x, y, 1, PLAIN(theme_queue_role(run->queue)), "·");
    }
}

static void draw_block(Scene *scene, const Block *block, int nth, int y) {
    const TimelineRun *run = block->run;
    Style style = PLAIN(ROLE_BORDER);
    if (run->started_at < scene->step.position) {
        style = scene_task_style(scene, run->task, false);
        if (scene_is_other_part(scene, share_owner(scene->timeline, run->started_at)))
            style.role = ROLE_MUTED;
        style.flags = STYLE_REVERSE | (run->ended_at >= scene->step.position ? STYLE_BOLD : 0);
    }
    Rect area = {block->x, y, block->width, 1};
    scene_put_name(scene, area.x, y, area.width, style, scene_label(scene, run->task));
    TraceSite site = timeline_task(scene->timeline, run->task)->site;
    scene_add_item(scene, area, nth, (ViewTarget){true, run->task, run->started_at, site});
}

/* The bottom border is the axis: it has the time wherever that has changed and there is room. */
static void draw_axis(Scene *scene, const Block *blocks, int count) {
    Rect frame = scene->frame;
    Buf last = {0};
    int free_x = 0;
    for (int i = 0; i < count && blocks[i].run->started_at < scene->step.position; i++) {
        int64_t time_us = timeline_event(scene->timeline, blocks[i].run->started_at).time_us;
        const char *time = scene_time(scene, time_us);
        int x = blocks[i].x - 1;
        int width = (int)strlen(time) + 2;
        if (x < free_x || x + width >= frame.x + frame.width || strcmp(time, buf_text(&last)) == 0)
            continue;
        canvas_printf(scene->canvas, x, frame.y + frame.height - 1, width, PLAIN(ROLE_MUTED),
                      " %s ", time);
        free_x = x + width;
        buf_truncate(&last, 0);
        buf_puts(&last, time);
    }
    buf_done(&last);
}

static void draw_lane(Scene *scene, Rect row, TraceQueue queue, const Block *blocks, int count) {
    canvas_text(scene->canvas, row.x, row.y, NAME_COLS, PLAIN(ROLE_MUTED), panel_queue_name(queue));
    for (int i = 0; i < count; i++) {
        if (blocks[i].run->queue == queue) {
            draw_wait(scene, blocks, i, row.y);
            draw_block(scene, &blocks[i], i, row.y);
        }
    }
}

void panel_timeline(Scene *scene, Rect area) {
    area = rect_inset(area, 1, 0);
    Block blocks[MAX_BLOCKS];
    int count = list_blocks(
        scene, (Rect){area.x + NAME_COLS, area.y, area.width - NAME_COLS, area.height}, blocks);
    int current = 0;
    while (current + 1 < count && blocks[current + 1].run->started_at < scene->step.position)
        current++;
    scene_scroll(scene, count, count, 0, current);

    QueueSet used = 0;
    for (int i = 0; i < count; i++)
        used |= QUEUE_BIT(blocks[i].run->queue);
    QueueSet all = 0;
    for (const TraceQueue *queue = panel_queues(scene->host); *queue; queue++)
        all |= QUEUE_BIT(*queue);
    all = panel_fit_lanes(all, used | scene->needs->queues, area.height);
    QueueSet lanes = panel_fit_lanes(all, used, area.height);
    int y = 0;
    for (const TraceQueue *queue = panel_queues(scene->host); *queue; queue++) {
        if (!(lanes & QUEUE_BIT(*queue)))
            continue;
        if (y < area.height)
            draw_lane(scene, (Rect){area.x, area.y + y, area.width, 1}, *queue, blocks, count);
        y++;
    }
    scene_put_overflow(scene, 0, y - area.height);
    draw_axis(scene, blocks, count);
}
