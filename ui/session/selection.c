/* Focus, the selected item, and jumping from it. Items are known from drawing them, so these
 * functions draw first: several keys may have come since the last frame. */
#include "ui/session/internal.h"

#include <sys/param.h>

enum {
    WHEEL_ITEMS = 3,
    SHIFT_COLS = 16,
};

static const ViewMap *fresh_map(Session *session) {
    session_draw(session);
    return session->map;
}

void session_focus(Session *session, PanelId panel) {
    ViewSettings *settings = &session->settings;
    settings->focus = panel;
    settings->selected = VIEW_NO_ITEM;
    if (settings->layout.zoomed)
        settings->layout.zoomed = panel;
}

void session_cycle_focus(Session *session, bool forward) {
    const Layout *layout = &fresh_map(session)->layout;
    PanelId panel = session->settings.focus;
    do
        panel = (panel + (forward ? 1 : PANEL_COUNT - 1)) % PANEL_COUNT;
    while (panel && !layout->panels[panel].width && !session->settings.layout.zoomed);
    session_focus(session, panel);
}

void session_move_selection(Session *session, int64_t by) {
    const ViewMap *map = fresh_map(session);
    if (map->selected == VIEW_NO_ITEM)
        return;
    session->settings.selected = MAX(map->selected + by, 0);
    session->settings.first_item = map->first_item;
}

/* Moves the view together with the selection. */
static void scroll(Session *session, int64_t by) {
    session_move_selection(session, by);
    session->settings.first_item += by;
}

void session_page(Session *session, bool down) {
    if (!session->settings.focus)
        session_focus(session, PANEL_SOURCE);
    int rows = MAX(fresh_map(session)->layout.panels[session->settings.focus].height - 3, 1);
    scroll(session, down ? rows : -rows);
}

void session_shift_source(Session *session, bool right) {
    const ViewMap *map = fresh_map(session);
    if (!map->max_shift_cols && !map->shift_cols) {
        session_tell(session, _("No line of the source is cut off."));
        return;
    }
    int wanted = map->shift_cols + (right ? SHIFT_COLS : -SHIFT_COLS);
    session->settings.shifted = true;
    session->settings.shift_cols = MAX(MIN(wanted, map->max_shift_cols), 0);
}

void session_toggle_panel(Session *session, PanelId panel) {
    ViewSettings *settings = &session->settings;
    settings->layout.zoomed = PANEL_NONE;
    if (settings->layout.guest != panel && fresh_map(session)->layout.panels[panel].width) {
        session_focus(session, settings->focus == panel ? PANEL_NONE : panel);
        return;
    }
    settings->layout.guest = settings->layout.guest == panel ? PANEL_NONE : panel;
    session_focus(session, PANEL_NONE);
}

static const ViewItem *selected_item(Session *session) {
    const ViewMap *map = fresh_map(session);
    for (size_t i = 0; i < map->item_count; i++)
        if (map->items[i].panel == session->settings.focus && map->items[i].index == map->selected)
            return &map->items[i];
    return NULL;
}

TraceSite session_shown_site(Session *session) {
    const ViewItem *item = selected_item(session);
    if (item && item->panel == PANEL_SOURCE)
        return item->target.site;
    const TraceEvent *begin = timeline_begin(session->timeline);
    return session->map->source.file || !begin ? session->map->source : begin->site;
}

ViewTarget session_target(Session *session) {
    const ViewItem *item = selected_item(session);
    if (item)
        return item->target;
    if (session->step == 0 && !steps_part(session->steps))
        return (ViewTarget){0};
    const Timeline *timeline = session->timeline;
    uint32_t index = steps_get(session->steps, session->step).event;
    TraceEvent event = timeline_event(timeline, index);
    ViewTarget target = {trace_type_has_task(event.type), event.task, index, event.site};
    uint32_t run = timeline_run_around(timeline, index);
    if (!target.has_task && run != TIMELINE_NEVER) {
        target.has_task = true;
        target.task = timeline_run(timeline, run)->task;
    }
    return target;
}

uint32_t session_run_of(const Session *session, ViewTarget target) {
    if (!target.has_task)
        return TIMELINE_NEVER;
    TraceType type = timeline_event(session->timeline, target.event).type;
    bool is_ahead = type == TRACE_WAIT || type == TRACE_ENQUEUE;
    uint32_t index = timeline_task(session->timeline, target.task)->first_run;
    while (index != TIMELINE_NEVER) {
        const TimelineRun *run = timeline_run(session->timeline, index);
        if ((is_ahead ? run->started_at : run->ended_at) >= target.event)
            return run->started_at;
        index = run->next;
    }
    return TIMELINE_NEVER;
}

void session_jump_to_run(Session *session) {
    ViewTarget target = session_target(session);
    PanelId focus = session->settings.focus;
    if (focus == PANEL_PAGE)
        session_use_page(session, session->map->selected);
    else if (!focus && steps_get(session->steps, session->step).type == STEP_OTHERS)
        session_enter_other(session);
    else if ((focus == PANEL_SOURCE || focus == PANEL_APIS) && !target.has_task && target.site.file)
        session_seek_line(session, target.site);
    else if (target.event && (focus == PANEL_CONSOLE || focus == PANEL_LOG))
        session_jump(session, target.event);
    else if (session_run_of(session, target) != TIMELINE_NEVER)
        session_jump(session, session_run_of(session, target));
    else if (!target.has_task)
        session_tell(session,
                     _("No callback is selected. Tab enters a panel, and ↑↓ select there."));
    else if (timeline_is_cut(session->timeline))
        session_tell(session, _("The trace is cut off before any run of that callback."));
    else
        session_tell(session, timeline_finish(session->timeline)
                                  ? _("That callback never runs.")
                                  : _("That callback has not run yet."));
}

void session_jump_to_origin(Session *session) {
    ViewTarget target = session_target(session);
    if (!target.has_task) {
        session_tell(session,
                     _("No callback is selected. Tab enters a panel, and ↑↓ select there."));
        return;
    }
    const TimelineTask *task = timeline_task(session->timeline, target.task);
    /* Already at its origin, go on up the chain of causes. */
    if (steps_find(session->steps, task->created_at) == session->step && !session->settings.focus)
        target.task = task->parent;
    if (target.task == 0)
        session_tell(session, _("That is the main script, which nothing scheduled."));
    else
        session_jump(session, timeline_task(session->timeline, target.task)->created_at);
}

/* A click selects; a click on what is selected jumps, or on a source line sets a breakpoint. */
static void click(Session *session, PanelId panel, Key key) {
    const ViewMap *map = session->map;
    for (size_t i = 0; i < map->item_count; i++) {
        ViewItem item = map->items[i];
        if (!rect_contains(item.area, key.x, key.y))
            continue;
        bool again = session->settings.focus == panel && map->selected == item.index;
        int64_t first = item.index;
        for (size_t k = 0; k < map->item_count; k++)
            if (map->items[k].panel == panel)
                first = MIN(first, map->items[k].index);
        session_focus(session, panel);
        session->settings.selected = item.index;
        session->settings.first_item = first;
        if (again)
            session_key(session,
                        (Key){.code = keys_binding(panel == PANEL_SOURCE ? ACTION_BREAKPOINT
                                                                         : ACTION_TO_RUN)
                                          ->codes[0]});
        return;
    }
    session_focus(session, panel);
}

void session_mouse(Session *session, Key key) {
    const Layout *layout = &fresh_map(session)->layout;
    PanelId panel = PANEL_COUNT - 1;
    while (panel && !rect_contains(layout->panels[panel], key.x, key.y))
        panel--;
    bool down = key.code == KEYCODE_WHEEL_DOWN;
    if (key.code == KEYCODE_CLICK && session_click_page(session, panel, key))
        return;
    session_go(session, session->step);
    if (key.code == KEYCODE_CLICK) {
        click(session, panel, key);
    } else if (!panel) {
        session_go(session, down ? session->step + 1 : MAX(session->step, 1) - 1);
    } else {
        if (session->settings.focus != panel)
            session_focus(session, panel);
        scroll(session, down ? WHEEL_ITEMS : -WHEEL_ITEMS);
    }
}
