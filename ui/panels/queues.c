/* The microtask and macrotask panels: a lane for each queue, with its head at the left. */
#include "ui/panels/panels.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    NAME_COLS = 9,
    GAP_COLS = 2,
    /* A name is cut to no less than this for the sake of the names behind it. */
    MIN_ENTRY_COLS = 8,
    MARGIN_COLS = 2,
    WHOLE_LANE_COLS = 70,
    WHOLE_TIMELINE_COLS = 200,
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

/* Node's queues go by the names that its docs give them in every language. */
const char *panel_queue_name(TraceQueue queue) {
    /* Translators: the name of a lane has 8 columns. */
    static const char *const names[QUEUE_COUNT] = {[QUEUE_TICK] = "nextTick",
                                                   [QUEUE_MICROTASK] = NC_("lane", "promise"),
                                                   [QUEUE_TASK] = NC_("lane", "task"),
                                                   [QUEUE_FRAME] = NC_("lane", "frame")};
    return names[queue] ? _(names[queue]) : trace_queue_word(queue);
}

static int entry_cols(Scene *scene, const StateEntry *entry) {
    return scene_label_cols(scene, entry->task) + entry->inferred;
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
    /* First those that are never used, so that the rest hold still. */
    return panel_fit_lanes(panel_fit_lanes(all, used | scene->needs->queues, rows), used, rows);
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

static PanelNeed lanes_need(Scene *scene, bool micro) {
    PanelNeed need = {0};
    for (const TraceQueue *queue = panel_queues(scene->host); *queue; queue++) {
        if ((*queue <= QUEUE_MICROTASK) != micro)
            continue;
        const StateEntry *entry = scene_entry_at(scene, &scene->state->queues[*queue], 0);
        int cols = 0;
        for (int nth = 0; entry && cols < WHOLE_LANE_COLS; nth++) {
            cols += (nth ? GAP_COLS : 0) + entry_cols(scene, entry);
            entry = scene_next_entry(scene, entry);
            if (nth == 0)
                need.enough.cols = MAX(need.enough.cols, MIN(cols, SCENE_ENOUGH_LABEL_COLS) +
                                                             (entry ? (int)strlen(" +9") : 0));
        }
        need.whole.cols = MAX(need.whole.cols, MIN(cols, WHOLE_LANE_COLS));
    }
    need.enough.cols += NAME_COLS + MARGIN_COLS;
    need.whole.cols += NAME_COLS + MARGIN_COLS;
    return need;
}

PanelNeed panel_microtasks_need(Scene *scene) {
    return lanes_need(scene, true);
}

PanelNeed panel_macrotasks_need(Scene *scene) {
    return lanes_need(scene, false);
}

void panel_lanes_note_need(const Scene *scene, LayoutNeeds *needs) {
    bool shows_unused = !(steps_options(scene->steps) & STEPS_NO_PHASES);
    for (const TraceQueue *queue = panel_queues(scene->host); *queue; queue++) {
        bool is_used = needs->queues & QUEUE_BIT(*queue);
        bool is_micro = *queue <= QUEUE_MICROTASK;
        PanelNeed *panel = &needs->panels[is_micro ? PANEL_MICROTASKS : PANEL_MACROTASKS];
        panel->enough.rows += is_used;
        panel->whole.rows += is_used || is_micro || shows_unused;
        needs->panels[PANEL_TIMELINE].enough.rows += is_used;
    }
    needs->panels[PANEL_TIMELINE].enough.cols = WHOLE_LANE_COLS;
    needs->panels[PANEL_TIMELINE].whole.cols = WHOLE_TIMELINE_COLS;
}

void panel_microtasks(Scene *scene, Rect area) {
    draw_lanes(scene, area, true);
}

void panel_macrotasks(Scene *scene, Rect area) {
    draw_lanes(scene, area, false);
}
