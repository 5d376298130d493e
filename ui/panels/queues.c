/* The microtask and macrotask panels: a lane for each queue, with its head at the left. */
#include "ui/panels/panels.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    NAME_COLS = 9,
    GAP_COLS = 2,
    /* A name is cut to no less than this for the sake of the names behind it. */
    MIN_ENTRY_COLS = 8,
};

typedef struct {
    TraceQueue queue;
    uint32_t count;
} Lane;

const TraceQueue *panel_queues(TraceHost host) {
    static const TraceQueue node[] = {QUEUE_TICK, QUEUE_MICROTASK, QUEUE_TIMERS, QUEUE_PENDING,
                                      QUEUE_POLL, QUEUE_CHECK,     QUEUE_CLOSE,  QUEUE_NONE};
    static const TraceQueue browser[] = {QUEUE_MICROTASK, QUEUE_TASK, QUEUE_FRAME, QUEUE_NONE};
    return host == HOST_BROWSER ? browser : node;
}

const char *panel_queue_name(TraceQueue queue) {
    if (queue == QUEUE_TICK || queue == QUEUE_MICROTASK)
        return queue == QUEUE_TICK ? "nextTick" : "promise";
    return trace_queue_word(queue);
}

static int entry_cols(Scene *scene, const StateEntry *entry) {
    const char *label = scene_label(scene, entry->task);
    return (int)text_width(label, strlen(label)) + entry->inferred;
}

/* Draws entries from the `first` on, and counts the rest. `base` is the item number of the head. */
static void draw_entries(Scene *scene, Rect area, const Lane *lane, uint32_t first, int64_t base) {
    const StateEntry *entry = scene_entry_at(scene, &scene->state->queues[lane->queue], first);
    int x = first ? canvas_text(scene->canvas, area.x, area.y, 2, PLAIN(ROLE_MUTED), "… ") : 0;
    int y = 0;
    for (uint32_t i = first; entry; i++, entry = scene_next_entry(scene, entry)) {
        int wanted = entry_cols(scene, entry);
        if (x > 0 && i > first && x + wanted > area.width && y + 1 < area.height) {
            x = 0;
            y++;
        }
        uint32_t behind = lane->count - 1 - i;
        int room = area.width - x;
        if (behind && y + 1 == area.height)
            room -= snprintf(NULL, 0, " +%u", behind);
        if (i > first && room < MIN(wanted, MIN_ENTRY_COLS)) {
            const StateEntry *last = scene->state->queues[lane->queue].last;
            bool grew = scene->step.type == TRACE_ENQUEUE && last->since_at >= scene->step.event;
            x -= x > 0;
            canvas_printf(scene->canvas, area.x + x, area.y + y, area.width - x,
                          grew ? LIT(theme_queue_role(lane->queue)) : PLAIN(ROLE_MUTED), "+%u",
                          behind + 1);
            return;
        }
        Rect place = {area.x + x, area.y + y, 0, 1};
        place.width = scene_put_entry(scene, place.x, place.y, room, entry);
        scene_add_item(scene, place, base + i, scene_entry_target(scene, entry));
        x += place.width + GAP_COLS;
    }
}

/* The queue that this step took a task from, or QUEUE_NONE. */
static TraceQueue queue_left(const Scene *scene) {
    if (scene->step.type != TRACE_START || scene->step.folded)
        return QUEUE_NONE;
    uint32_t run = timeline_run_around(scene->timeline, scene->step.event);
    return timeline_run(scene->timeline, run)->queue;
}

static void draw_lane(Scene *scene, Rect area, const Lane *lane, int64_t base) {
    Role role = theme_queue_role(lane->queue);
    canvas_text(scene->canvas, area.x, area.y, NAME_COLS,
                PLAIN(lane->count ? ROLE_TEXT : ROLE_MUTED), panel_queue_name(lane->queue));
    area.x += NAME_COLS;
    area.width -= NAME_COLS;
    if (queue_left(scene) == lane->queue) {
        scene->departure = (ScenePoint){true, area.x, area.y};
        scene_put_remark(scene, true, PLAIN(role), "↑ %s", scene_label(scene, scene->event.task));
    }
    if (lane->count == 0) {
        canvas_text(scene->canvas, area.x, area.y, 1, PLAIN(ROLE_BORDER), "–");
        return;
    }
    /* Scroll only as far as the selected entry needs. */
    int64_t selected = scene_selected(scene) - base;
    int64_t sure_to_fit = MAX(area.width / (2 * MIN_ENTRY_COLS), 1) * (int64_t)area.height;
    bool scrolled = selected >= sure_to_fit && selected < lane->count;
    draw_entries(scene, area, lane, scrolled ? (uint32_t)selected : 0, base);
}

QueueSet panel_fit_lanes(QueueSet lanes, QueueSet used, int rows) {
    static const TraceQueue rarest[] = {QUEUE_PENDING, QUEUE_CLOSE, QUEUE_POLL,   QUEUE_CHECK,
                                        QUEUE_FRAME,   QUEUE_TICK,  QUEUE_TIMERS, QUEUE_NONE};
    for (const TraceQueue *queue = rarest; *queue && __builtin_popcount(lanes) > rows; queue++)
        lanes &= used | ~QUEUE_BIT(*queue);
    return lanes;
}

/* Where rows are short, or a lesson has yet to come to the phases, empty lanes make way. */
static QueueSet choose_lanes(const Scene *scene, const Lane *lanes, int count, int rows) {
    QueueSet all = 0;
    QueueSet used = QUEUE_BIT(queue_left(scene));
    for (int i = 0; i < count; i++) {
        all |= QUEUE_BIT(lanes[i].queue);
        used |= lanes[i].count ? QUEUE_BIT(lanes[i].queue) : 0;
    }
    if (steps_options(scene->steps) & STEPS_NO_PHASES)
        all = panel_fit_lanes(all, used | QUEUE_BIT(QUEUE_TICK) | QUEUE_BIT(QUEUE_TIMERS), 1);
    return panel_fit_lanes(all, used, rows);
}

static void draw_lanes(Scene *scene, Rect area, bool micro) {
    Lane lanes[QUEUE_COUNT];
    int count = 0;
    int64_t total = 0;
    for (const TraceQueue *queue = panel_queues(scene->host); *queue; queue++) {
        if ((*queue <= QUEUE_MICROTASK) != micro)
            continue;
        lanes[count] = (Lane){*queue, scene_count_entries(scene, &scene->state->queues[*queue])};
        total += lanes[count++].count;
    }
    area = rect_inset(area, 1, 0);
    scene_scroll(scene, total, 1, 0, 0);
    QueueSet shown = choose_lanes(scene, lanes, count, area.height);
    int lane_rows = MAX(area.height / MAX(__builtin_popcount(shown), 1), 1);
    int64_t base = 0;
    int y = 0;
    for (int i = 0; i < count && y < area.height; i++) {
        if (!(shown & QUEUE_BIT(lanes[i].queue)))
            continue;
        draw_lane(scene, (Rect){area.x, area.y + y, area.width, lane_rows}, &lanes[i], base);
        base += lanes[i].count;
        y += lane_rows;
    }
    scene_put_overflow(scene, 0, total - base);
}

void panel_microtasks(Scene *scene, Rect area) {
    draw_lanes(scene, area, true);
}

void panel_macrotasks(Scene *scene, Rect area) {
    draw_lanes(scene, area, false);
}
